//! The figures over the picture: score, lives, hyperspace, the wave's progress, and the announcements.

use ejecta_session::scene::Scene;
use ejecta_shared::flight::HYPERSPACE_TICKS;
use ejecta_shared::pilot::{Outcome, Side};
use ejecta_shared::state::RosterEntry;
use ejecta_shared::time::{Tick, seconds};
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::contest::{self, Banner};
use super::earth::Earth;
use super::frame::Frame;
use super::headline::{FIGURES_WIDTH, MARGIN, draw_headline, draw_subhead};
use super::introductions::Introductions;
use super::pursuers::{self, SAW_HERTZ};
use super::shapes::{self, Pose};
use super::{
    Align, Canvas, Stroke, TextStyle, grouped, leaders, palette, percent, reward, salvage, ships,
};
use crate::waves::ClearedWave;

/// The middles of the three rows of figures.
const ROWS: [f32; 3] = [30.0, 60.0, 83.0];
const FIGURE: TextStyle = TextStyle::new(30.0, palette::TEXT).bold().spaced(0.04);
const LABEL: TextStyle = TextStyle::new(14.0, palette::TEXT.with_alpha(0.8)).spaced(0.15);
/// More lives than this are shown as a number.
const MAX_LIFE_ICONS: u32 = 6;
const LIFE_PITCH: f32 = 21.0;
const CHARGE_BAR: Vec2 = vec2(58.0, 4.0);
const PROGRESS_BAR: Vec2 = vec2(140.0, 4.0);
/// What the bar lags behind falls by a factor of e in this long.
const PROGRESS_SECONDS: f32 = 0.15;
/// The foot of the window, where the screens put their key hints.
const FOOT_HEIGHT: f32 = 34.0;
const WARNING_HALF_WIDTH: f32 = 138.0;
const ANNOUNCEMENT_SECONDS: f32 = 2.6;
/// With its name and its line.
const NAMED_WAVE_SECONDS: f32 = 4.5;
const ANNOUNCEMENT_FADE_SECONDS: f32 = 0.5;

/// Remembers when the wave began, and how far its bar has come.
#[derive(Default)]
pub(super) struct Dashboard {
    wave: u32,
    wave_seconds: f32,
    progress: f32,
    banner: Banner,
    earth: Earth,
    introductions: Introductions,
}

impl Dashboard {
    /// A cut into the middle of a round announces nothing.
    pub fn advance(&mut self, scene: &Scene, cleared: Option<&ClearedWave>, seconds: f32) {
        self.banner.advance(scene, seconds);
        self.wave_seconds += seconds;
        let (since_start, progress) = (scene.round.seconds as f32, scene.round.cleared);
        let goal = progress.unwrap_or_default();
        let lag = if self.wave == 0 { 0.0 } else { (-seconds / PROGRESS_SECONDS).exp() };
        self.progress = goal + (self.progress - goal) * lag;
        if self.wave != scene.world.wave {
            self.wave_seconds = if self.wave == 0 { since_start } else { 0.0 };
            self.wave = scene.world.wave;
        }
        self.wave_seconds = self.wave_seconds.min(since_start);
        // A wave's announcement waits for the last one's reward.
        if cleared.is_some_and(|it| it.wave != self.wave && it.age < reward::SECONDS) {
            self.wave_seconds = 0.0;
        }
        self.earth.advance(scene, seconds);
        let is_resting = scene.defence.as_ref().is_some_and(|it| it.cleared_at.is_some());
        self.introductions.advance(
            scene,
            is_resting || self.wave_seconds < NAMED_WAVE_SECONDS,
            seconds,
        );
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: &Frame, cleared: Option<&ClearedWave>) {
        let scene = frame.scene;
        let watched = scene.followed.and_then(|id| scene.player_of(id));
        if let Some(pilot) = watched.or_else(|| scene.own_pilot()) {
            draw_pilot(canvas, frame, pilot);
        }
        leaders::draw(canvas, frame);
        self.draw_progress(canvas, scene);
        // The warning has the same place, for the moment that it lasts.
        if scene.round.pursuer_in.is_none() {
            let y = if canvas.is_narrow() { ROWS[2] + 120.0 } else { ROWS[0] };
            contest::draw_clock(canvas, frame, vec2(canvas.size().x / 2.0, y));
        }
        self.banner.draw(canvas, scene);
        let top =
            vec2(canvas.size().x / 2.0, if canvas.is_narrow() { ROWS[2] + 120.0 } else { ROWS[0] });
        if let Some(defence) = &scene.defence {
            self.earth.draw(canvas, frame, defence, top);
        }
        if scene.round.outcome == Outcome::Open {
            self.introductions.draw(canvas, scene, top + Vec2::Y * 82.0);
            match cleared.filter(|cleared| cleared.age < reward::SECONDS) {
                Some(cleared) => reward::draw(canvas, cleared),
                None => self.draw_announcement(canvas, scene),
            }
            if let Some(seconds) = scene.round.pursuer_in {
                draw_warning(canvas, frame, seconds);
            }
        }
    }

    fn draw_announcement(&self, canvas: &mut Canvas, scene: &Scene) {
        let named = scene.defence.as_ref().filter(|defence| !defence.name.is_empty());
        let (headline, lasts) = match named {
            Some(defence) => (defence.name.to_uppercase(), NAMED_WAVE_SECONDS),
            None => (scene.fill_in(&scene.objective.announcement), ANNOUNCEMENT_SECONDS),
        };
        let nearest_end = self.wave_seconds.min(lasts - self.wave_seconds);
        let opacity = (nearest_end / ANNOUNCEMENT_FADE_SECONDS).min(1.0);
        if opacity > 0.0 && !headline.is_empty() {
            let (colours, progress) = ([palette::TEXT, palette::ACCENT], self.wave_seconds / lasts);
            let at = draw_headline(canvas, &headline, colours, opacity, progress);
            named.inspect(|defence| draw_subhead(canvas, &defence.line, at, opacity));
        }
    }

    /// The count of rocks goes up as they split, so it is shown only where nothing better is known.
    fn draw_progress(&self, canvas: &mut Canvas, scene: &Scene) {
        let right = canvas.size().x - MARGIN;
        let style = TextStyle { size: 24.0, ..FIGURE }.spaced(0.1).align(Align::Right);
        let last = scene
            .contest
            .as_ref()
            .map(|it| it.rounds)
            .or(scene.defence.as_ref().map(|it| it.waves));
        let of = last.map_or(String::new(), |last| format!("/{last}"));
        canvas.text(&(scene.fill_in(&scene.objective.heading) + &of), vec2(right, ROWS[0]), style);
        let label = LABEL.align(Align::Right);
        let Some(cleared) = scene.round.cleared else {
            let rocks = match scene.round.rocks_left {
                1 => "1 ROCK".to_owned(),
                count => format!("{} ROCKS", grouped(count)),
            };
            canvas.text(&rocks, vec2(right, ROWS[1] - 3.0), label);
            return;
        };
        let bar = Rect::new(right - PROGRESS_BAR.x, ROWS[0] + 16.0, PROGRESS_BAR.x, PROGRESS_BAR.y);
        canvas.fill(bar, palette::DIM.with_alpha(0.3));
        let colour = if cleared >= 1.0 { palette::GOOD } else { palette::ACCENT };
        canvas.fill(Rect { w: bar.w * self.progress, ..bar }, colour);
        canvas.text(&format!("{} CLEARED", percent(cleared)), vec2(right, ROWS[1] + 3.0), label);
    }
}

fn draw_pilot(canvas: &mut Canvas, frame: &Frame, pilot: &RosterEntry) {
    let colour = palette::seat(pilot.seat);
    let width = canvas.text(&grouped(pilot.tally.score), vec2(MARGIN, ROWS[0]), FIGURE);
    let mut beside = vec2(MARGIN + width + 14.0, ROWS[0] + 5.0);
    let ship = frame.scene.world.ship(pilot.ship).filter(|ship| ship.alive);
    if let Some(multiplier) = ship.and_then(|ship| ship.multiplier) {
        let style = TextStyle::new(22.0, palette::WARNING).bold();
        beside.x += canvas.text(&format!("×{multiplier}"), beside - Vec2::Y * 3.0, style) + 10.0;
    }
    if frame.scene.you != Some(pilot.ship) {
        canvas.text(&pilot.name, beside, TextStyle::new(16.0, colour));
    } else if pilot.tally.cheated {
        canvas.text("UNRANKED", beside, TextStyle { colour: palette::WARNING, ..LABEL });
    }
    if let Some(side) = frame.scene.side_of(pilot) {
        contest::draw_side(canvas, vec2(MARGIN + 8.0, ROWS[1]), side, colour);
        let style = TextStyle::new(18.0, contest::side_colour(side)).bold().spaced(0.15);
        let name = if side == Side::Pursuers { "PURSUER" } else { "PILOT" };
        canvas.text(name, vec2(MARGIN + 24.0, ROWS[1]), style);
    } else {
        draw_lives(
            canvas,
            frame.scene.world.crew_lives.map_or(pilot.tally.lives, u32::from),
            colour,
        );
    }
    if let Some(pursuer) = frame.scene.world.pursuer_of(pilot.ship) {
        draw_charge(canvas, "LUNGE", pursuers::charge(pursuer), colour);
    }
    if let Some((item, until)) = ship.and_then(|ship| ship.gear.weapon) {
        let (at, left) = (
            vec2(MARGIN + 146.0, ROWS[1] + 2.0),
            until.seconds_since(Tick(frame.scene.world.tick)),
        );
        salvage::draw_sign(canvas, item, at, 0.8, Stroke::new(palette::GOOD, 1.8));
        let style = TextStyle { colour: palette::GOOD, ..LABEL };
        canvas.text(
            &format!("{} {}", salvage::name_of(item), left.ceil().max(0.0)),
            at + Vec2::X * 15.0,
            style,
        );
    }
    if let Some(ship) = ship.filter(|_| frame.scene.rules.allows_hyperspace()) {
        let charge = 1.0 - (ship.hyperspace_in / seconds(HYPERSPACE_TICKS)) as f32;
        draw_charge(canvas, "HYPERSPACE", charge, colour);
    }
}

fn draw_lives(canvas: &mut Canvas, lives: u32, colour: Color) {
    let icons = if lives > MAX_LIFE_ICONS { 1 } else { lives };
    for life in 0..icons {
        let at = vec2(MARGIN + 7.0 + life as f32 * LIFE_PITCH, ROWS[1] + 2.0);
        let pose = Pose { at, ahead: Vec2::NEG_Y * 0.62 };
        let hull = ships::outline().map(|corner| pose.place(corner));
        canvas.outline(&hull, Stroke::new(colour, 1.4));
    }
    if icons < lives {
        let at = vec2(MARGIN + LIFE_PITCH, ROWS[1]);
        canvas.text(&format!("× {lives}"), at, TextStyle::new(18.0, colour));
    }
}

fn draw_charge(canvas: &mut Canvas, name: &str, charge: f32, ready_colour: Color) {
    let colour = if charge >= 1.0 { ready_colour } else { palette::DIM };
    let bar = Rect::new(MARGIN, ROWS[2] - CHARGE_BAR.y / 2.0, CHARGE_BAR.x, CHARGE_BAR.y);
    canvas.fill(bar, palette::DIM.with_alpha(0.25));
    canvas.fill(Rect { w: bar.w * charge.clamp(0.0, 1.0), ..bar }, colour);
    let style = TextStyle { size: if canvas.is_compact() { 13.0 } else { 11.0 }, colour, ..LABEL };
    canvas.text(name, vec2(bar.right() + 9.0, ROWS[2]), style);
}

/// It has no panel, which would hide a part of the arena.
fn draw_warning(canvas: &mut Canvas, frame: &Frame, seconds: f64) {
    let y = if canvas.is_narrow() { ROWS[2] + 40.0 } else { ROWS[0] + 12.0 };
    // Earth has the top.
    let y = if frame.scene.defence.is_some() && !canvas.is_narrow() { ROWS[2] } else { y };
    let (at, pulse) = (vec2(canvas.size().x / 2.0, y), frame.pulse(2.0));
    let colour = palette::mix(palette::PURSUER, palette::TEXT, 0.15 + 0.3 * pulse);
    let style = TextStyle::new(24.0, colour).bold().spaced(0.15).align(Align::Centre);
    canvas.text(&format!("PURSUER IN {}", seconds.ceil().max(1.0)), at, style);
    for side in [-1.0, 1.0] {
        let beside = at + Vec2::X * side * WARNING_HALF_WIDTH;
        canvas.halo(beside, 40.0, palette::PURSUER.with_alpha(0.3 + 0.4 * pulse));
        let saw = shapes::saw(beside, 14.0, frame.spin(SAW_HERTZ));
        canvas.outline(&saw, Stroke::new(palette::PURSUER, 1.6).glow(3.0));
    }
}

/// The parts of the canvas that the figures, the warning and the key hints take up.
pub(super) fn areas(canvas: Vec2, scene: &Scene) -> Vec<Rect> {
    let area = |left, width, row: usize| Rect::new(left, 0.0, width, ROWS[row] + 8.0);
    let mut areas = vec![
        area(0.0, FIGURES_WIDTH, 2),
        area(canvas.x - FIGURES_WIDTH, FIGURES_WIDTH, 1),
        Rect::new(0.0, canvas.y - FOOT_HEIGHT, canvas.x, FOOT_HEIGHT),
    ];
    if scene.round.pursuer_in.is_some() || scene.contest.is_some() || scene.defence.is_some() {
        let half = WARNING_HALF_WIDTH + MARGIN;
        areas.push(area(canvas.x / 2.0 - half, 2.0 * half, 1));
    }
    areas
}
