//! The figures over the picture: score, lives, hyperspace, wave, and the announcements.

use ejecta_session::scene::Scene;
use ejecta_shared::flight::HYPERSPACE_TICKS;
use ejecta_shared::pilot::Outcome;
use ejecta_shared::state::RosterEntry;
use ejecta_shared::time::seconds;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::frame::Frame;
use super::shapes::{self, Pose};
use super::threats::SAW_HERTZ;
use super::{Align, Canvas, Stroke, TextStyle, palette, ships};

pub(super) const MARGIN: f32 = 24.0;
/// The middles of the three rows of figures.
const ROWS: [f32; 3] = [30.0, 60.0, 83.0];
const FIGURE: TextStyle = TextStyle::new(30.0, palette::TEXT).bold().spaced(0.04);
const LABEL: TextStyle = TextStyle::new(14.0, palette::TEXT.with_alpha(0.8)).spaced(0.15);
/// More lives than this are shown as a number.
const MAX_LIFE_ICONS: u32 = 6;
const LIFE_PITCH: f32 = 21.0;
const CHARGE_BAR: Vec2 = vec2(58.0, 4.0);
const FIGURES_WIDTH: f32 = 190.0;
/// The foot of the window, where the screens put their key hints.
const FOOT_HEIGHT: f32 = 34.0;
const WARNING_HALF_WIDTH: f32 = 138.0;
const ANNOUNCEMENT_SECONDS: f32 = 2.6;
const ANNOUNCEMENT_FADE_SECONDS: f32 = 0.5;

/// Remembers when the wave began.
#[derive(Default)]
pub(super) struct Dashboard {
    wave: u32,
    wave_seconds: f32,
}

impl Dashboard {
    /// A cut into the middle of a round announces nothing.
    pub fn advance(&mut self, scene: &Scene, seconds: f32) {
        self.wave_seconds += seconds;
        let since_start = scene.round.seconds as f32;
        if self.wave != scene.world.wave {
            self.wave_seconds = if self.wave == 0 { since_start } else { 0.0 };
            self.wave = scene.world.wave;
        }
        self.wave_seconds = self.wave_seconds.min(since_start);
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let scene = frame.scene;
        let watched = scene.followed.and_then(|ship| scene.pilot(ship));
        if let Some(pilot) = watched.or_else(|| scene.own_pilot()) {
            draw_pilot(canvas, frame, pilot);
        }
        draw_progress(canvas, scene);
        if scene.round.outcome == Outcome::Open {
            self.draw_announcement(canvas, scene);
            if let Some(seconds) = scene.round.pursuer_in {
                draw_warning(canvas, frame, seconds);
            }
        }
    }

    fn draw_announcement(&self, canvas: &mut Canvas, scene: &Scene) {
        let headline = scene.fill_in(&scene.objective.announcement);
        let nearest_end = self.wave_seconds.min(ANNOUNCEMENT_SECONDS - self.wave_seconds);
        let opacity = (nearest_end / ANNOUNCEMENT_FADE_SECONDS).min(1.0);
        if opacity <= 0.0 || headline.is_empty() {
            return;
        }
        let progress = self.wave_seconds / ANNOUNCEMENT_SECONDS;
        let at = canvas.size() * vec2(0.5, 0.25);
        let size = (canvas.size().x / 15.0).min(48.0);
        let style = TextStyle::new(size, palette::TEXT.with_alpha(opacity)).bold();
        let width =
            canvas.text(&headline, at, style.align(Align::Centre).spaced(0.2 + 0.1 * progress));
        let rule = Stroke::new(palette::ACCENT, 1.5).glow(8.0).faded(opacity);
        for side in [-1.0, 1.0] {
            let start = at + Vec2::X * side * (width / 2.0 + 28.0);
            canvas.streak(start, start + Vec2::X * side * 170.0 * opacity, rule);
        }
    }
}

fn draw_pilot(canvas: &mut Canvas, frame: &Frame, pilot: &RosterEntry) {
    let colour = palette::seat(pilot.seat);
    let width = canvas.text(&grouped(pilot.tally.score), vec2(MARGIN, ROWS[0]), FIGURE);
    let beside = vec2(MARGIN + width + 14.0, ROWS[0] + 5.0);
    if frame.scene.you != Some(pilot.ship) {
        canvas.text(&pilot.name, beside, TextStyle::new(16.0, colour));
    } else if pilot.tally.cheated {
        canvas.text("UNRANKED", beside, TextStyle { colour: palette::WARNING, ..LABEL });
    }
    draw_lives(canvas, pilot.tally.lives, colour);
    let ship = frame.scene.world.ship(pilot.ship).filter(|ship| ship.alive);
    if let Some(ship) = ship.filter(|_| frame.scene.rules.allows_hyperspace()) {
        draw_charge(canvas, 1.0 - (ship.hyperspace_in / seconds(HYPERSPACE_TICKS)) as f32, colour);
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

fn draw_charge(canvas: &mut Canvas, charge: f32, ready_colour: Color) {
    let colour = if charge >= 1.0 { ready_colour } else { palette::DIM };
    let bar = Rect::new(MARGIN, ROWS[2] - CHARGE_BAR.y / 2.0, CHARGE_BAR.x, CHARGE_BAR.y);
    canvas.fill(bar, palette::DIM.with_alpha(0.25));
    canvas.fill(Rect { w: bar.w * charge.clamp(0.0, 1.0), ..bar }, colour);
    let style = TextStyle { size: if canvas.is_compact() { 13.0 } else { 11.0 }, colour, ..LABEL };
    canvas.text("HYPERSPACE", vec2(bar.right() + 9.0, ROWS[2]), style);
}

fn draw_progress(canvas: &mut Canvas, scene: &Scene) {
    let title = scene.fill_in(&scene.objective.heading);
    let rocks = match scene.round.rocks_left {
        1 => "1 ROCK LEFT".to_owned(),
        count => format!("{} ROCKS LEFT", grouped(count)),
    };
    let right = canvas.size().x - MARGIN;
    let style = TextStyle { size: 24.0, ..FIGURE }.spaced(0.1);
    canvas.text(&title, vec2(right, ROWS[0]), style.align(Align::Right));
    canvas.text(&rocks, vec2(right, ROWS[1] - 3.0), LABEL.align(Align::Right));
}

/// It has no panel, which would hide a part of the arena.
fn draw_warning(canvas: &mut Canvas, frame: &Frame, seconds: f64) {
    let y = if canvas.is_narrow() { ROWS[2] + 40.0 } else { ROWS[0] + 12.0 };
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
    if scene.round.pursuer_in.is_some() {
        let half = WARNING_HALF_WIDTH + MARGIN;
        areas.push(area(canvas.x / 2.0 - half, 2.0 * half, 1));
    }
    areas
}

/// With a comma between the thousands.
pub(crate) fn grouped(number: u32) -> String {
    match number {
        0..1_000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1_000), number % 1_000),
    }
}
