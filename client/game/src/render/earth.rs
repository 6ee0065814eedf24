//! Earth: a globe that scars, small over the arena and large at a campaign's end.

use ejecta_session::scene::Scene;
use ejecta_shared::defence::{Defence, EARTH_HEALTH, ENDING_TICKS};
use ejecta_shared::pilot::Outcome;
use ejecta_shared::time::TICK_SECONDS;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::frame::Frame;
use super::headline;
use super::{Align, Canvas, Stroke, TextStyle, palette, shapes};

/// Each is convex, in radii, with y down.
const LANDS: [&[[f32; 2]]; 6] = [
    &[[-0.8, -0.42], [-0.52, -0.74], [-0.2, -0.66], [-0.24, -0.36], [-0.5, -0.08], [-0.7, -0.16]],
    &[[-0.46, 0.02], [-0.14, 0.14], [-0.1, 0.36], [-0.32, 0.82], [-0.5, 0.3]],
    &[[0.12, -0.62], [0.46, -0.78], [0.76, -0.52], [0.86, -0.26], [0.5, -0.24], [0.16, -0.38]],
    &[[0.14, -0.16], [0.42, -0.2], [0.66, 0.08], [0.5, 0.62], [0.36, 0.56], [0.12, 0.08]],
    &[[-0.1, -0.9], [0.1, -0.92], [0.02, -0.72]],
    &[[0.68, 0.36], [0.82, 0.3], [0.74, 0.54]],
];
const HEALTH_PER_SCAR: u8 = 5;
/// Scars lie on a sunflower's spiral, so that any number of them is spread evenly.
const GOLDEN_ANGLE: f32 = 2.4;
const GAUGE_RADIUS: f32 = 21.0;
const HEALTH_BAR: Vec2 = vec2(104.0, 5.0);
const BOSS_BAR: Vec2 = vec2(240.0, 6.0);
const LOW_HEALTH: u8 = 30;
const BLOW_SECONDS: f32 = 1.4;
const RISE_SECONDS: f32 = 2.5;
/// The last explosion plays out, an ending fades, and a finger leaves the trigger, before the figures come.
pub(crate) const SUMMARY_DELAY_SECONDS: f64 = 1.2;
/// How long a campaign's ending has the screen before that.
pub(crate) const ENDING_SECONDS: f64 = ENDING_TICKS as f64 * TICK_SECONDS;
/// By then an ending's words have faded.
pub(crate) const LAST_WORDS_SECONDS: f64 = ENDING_SECONDS + SUMMARY_DELAY_SECONDS;

/// Remembers the last blow, and how long ago the campaign ended.
#[derive(Default)]
pub(super) struct Earth {
    health: Option<u8>,
    /// The health lost or regained, and the seconds since.
    change: Option<(i16, f32)>,
    over_for: f32,
}

impl Earth {
    pub fn advance(&mut self, scene: &Scene, seconds: f32) {
        let before = std::mem::replace(&mut self.health, scene.world.earth);
        let change =
            self.health.zip(before).map(|(now, before)| i16::from(now) - i16::from(before));
        let fading =
            self.change.map(|(by, age)| (by, age + seconds)).filter(|it| it.1 < BLOW_SECONDS);
        let is_news = |by: &i16| *by != 0 && scene.round.seconds > 1.0;
        self.change = change.filter(is_news).map(|by| (by, 0.0)).or(fading);
        self.over_for =
            if scene.round.outcome == Outcome::Open { 0.0 } else { self.over_for + seconds };
    }

    /// `at` is the middle of the gauge.
    pub fn draw(&self, canvas: &mut Canvas, frame: &Frame, defence: &Defence, at: Vec2) {
        if frame.scene.round.outcome != Outcome::Open {
            return self.draw_ending(canvas, frame, defence);
        }
        let (globe, left) = (at - Vec2::X * 58.0, at.x - 26.0);
        let alarm = if defence.earth <= LOW_HEALTH { 0.5 + 0.5 * frame.pulse(1.0) } else { 0.0 };
        let colour = palette::mix(palette::GOOD, palette::DANGER, alarm);
        draw_globe(canvas, globe, GAUGE_RADIUS, defence.earth);
        canvas.text(
            "EARTH",
            vec2(left, at.y - 6.0),
            TextStyle::new(14.0, palette::TEXT).spaced(0.15),
        );
        let figure = TextStyle::new(20.0, colour).bold().align(Align::Right);
        canvas.text(&defence.earth.to_string(), vec2(left + HEALTH_BAR.x, at.y - 7.0), figure);
        draw_bar(canvas, vec2(left, at.y + 8.0), HEALTH_BAR, defence.earth, colour);
        if let Some(left) = defence.boss {
            draw_bar(canvas, at + vec2(-BOSS_BAR.x / 2.0, 29.0), BOSS_BAR, left, palette::WARNING);
        }
        let Some((by, age)) = self.change else { return };
        let colour = if by < 0 { palette::DANGER } else { palette::GOOD }
            .with_alpha(1.0 - age / BLOW_SECONDS);
        canvas.circle(globe, GAUGE_RADIUS + 50.0 * age, Stroke::new(colour, 2.0).glow(6.0));
        canvas.text(
            &format!("{by:+}"),
            vec2(left + HEALTH_BAR.x + 10.0, at.y - 4.0),
            TextStyle::new(24.0, colour).bold(),
        );
        if by < 0 && frame.effects.flashes {
            canvas.fill(frame.camera.port, colour.with_alpha(0.2 * colour.a.powi(3)));
        }
    }

    /// Earth rises as the crew has left it: at dawn, or on fire.
    fn draw_ending(&self, canvas: &mut Canvas, frame: &Frame, defence: &Defence) {
        let (size, risen) =
            (canvas.size(), 1.0 - (1.0 - (self.over_for / RISE_SECONDS).min(1.0)).powi(3));
        let is_won = frame.scene.round.outcome == Outcome::Won;
        let (headline, colour, line) = ending(frame.scene.round.outcome, defence);
        canvas.fill(Rect::new(0.0, 0.0, size.x, size.y), palette::SPACE.with_alpha(0.8 * risen));
        let radius = size.min_element() * 0.42;
        let centre = vec2(size.x / 2.0, size.y + radius - (radius + size.y * 0.1) * risen);
        let light = if is_won { palette::WARNING } else { palette::DANGER };
        canvas.halo(
            centre + vec2(0.7, -0.72) * radius * f32::from(is_won),
            radius * 1.7,
            light.with_alpha(0.7),
        );
        // With the crew gone, nothing stops the rest.
        let health =
            if is_won { defence.earth } else { (f32::from(defence.earth) * (1.0 - risen)) as u8 };
        draw_globe(canvas, centre, radius, health);
        // The words make way for the results, which would show them through their panel.
        let opacity = risen.min(LAST_WORDS_SECONDS as f32 - self.over_for);
        if opacity > 0.0 {
            let top = headline::draw_headline(canvas, &headline, [colour; 2], opacity, risen);
            headline::draw_subhead(canvas, line, top, opacity);
        }
    }
}

pub(crate) fn shows_ending(scene: &Scene) -> bool {
    scene.defence.is_some() && scene.round.outcome != Outcome::Open
}

/// The headline, its colour, and the last line of the story.
pub(crate) fn ending(outcome: Outcome, defence: &Defence) -> (String, Color, &'static str) {
    let line = match (outcome, defence.earth) {
        (Outcome::Won, 90..) => "Most people slept through a fine night of shooting stars.",
        (Outcome::Won, 40..) => "The craters will fill with rain, and be named after you.",
        (Outcome::Won, _) => "It burned, and it is still there. So are they. Come home.",
        (_, 0) => "One rock too many got through. Nobody answers.",
        _ => "The last pod is quiet, and the rocks fall unopposed.",
    };
    let colour = if outcome == Outcome::Won { palette::GOOD } else { palette::DANGER };
    (defence.fate(outcome).to_uppercase(), colour, line)
}

fn draw_bar(canvas: &mut Canvas, at: Vec2, size: Vec2, hundredths: u8, colour: Color) {
    let bar = Rect::new(at.x, at.y, size.x, size.y);
    canvas.fill(bar, palette::DIM.with_alpha(0.3));
    canvas.fill(Rect { w: bar.w * f32::from(hundredths.min(100)) / 100.0, ..bar }, colour);
}

fn draw_globe(canvas: &mut Canvas, at: Vec2, radius: f32, health: u8) {
    let ruin = 1.0 - f32::from(health) / f32::from(EARTH_HEALTH);
    let ash = |colour| palette::mix(colour, palette::ASH, ruin * ruin);
    canvas.fill_convex(&shapes::regular::<48>(at, radius, 0.0), ash(palette::OCEAN));
    for land in LANDS {
        let corners: Vec<Vec2> =
            land.iter().map(|&corner| at + Vec2::from(corner) * radius).collect();
        canvas.fill_convex(&corners, palette::mix(ash(palette::LAND), palette::DIM, 0.1));
    }
    for scar in 0..EARTH_HEALTH.saturating_sub(health).div_ceil(HEALTH_PER_SCAR) {
        let out = (f32::from((scar * 7 + 3) % 20) / 20.0 + 0.03).sqrt() * 0.82;
        let place = at + Vec2::from_angle(GOLDEN_ANGLE * f32::from(scar) - 1.2) * out * radius;
        let size = radius * (0.07 + 0.025 * f32::from(scar % 3));
        canvas.halo(place, size * 3.0, palette::DANGER);
        canvas.fill_convex(&shapes::regular::<7>(place, size, scar.into()), palette::SPACE);
        canvas.outline(
            &shapes::regular::<7>(place, size, scar.into()),
            Stroke::new(palette::FLAME, 1.0 + size / 12.0),
        );
    }
    let air = palette::mix(palette::ACCENT, palette::DANGER, ruin);
    canvas.circle(at, radius, Stroke::new(air, 1.4).glow(3.0 + radius / 12.0));
}
