//! The figures of a round between two sides: the clock, who is on which side, and the banners.

use ejecta_session::scene::Scene;
use ejecta_shared::contest::{BREAK_TICKS, Contest};
use ejecta_shared::pilot::{Outcome, Side};
use ejecta_shared::time::Tick;
use macroquad::prelude::{Color, Vec2, vec2};

use super::frame::Frame;
use super::headline;
use super::shapes::{self, Pose};
use super::{Align, Canvas, Stroke, TextStyle, clock, palette, ships};

const BANNER_SECONDS: f32 = 3.2;
const FADE_SECONDS: f32 = 0.3;
const URGENT_SECONDS: f64 = 20.0;
const EMBLEM_PITCH: f32 = 19.0;
const MOST_EMBLEMS: usize = 16;

/// Remembers since when the viewer has been on their side.
#[derive(Default)]
pub(super) struct Banner {
    /// When the round began, and the side.
    of: Option<(Tick, Side)>,
    seconds: f32,
}

impl Banner {
    pub fn advance(&mut self, scene: &Scene, seconds: f32) {
        let now = scene.contest.as_ref().map(|contest| contest.began).zip(scene.own_side());
        self.seconds = if now.is_some() && now != self.of { 0.0 } else { self.seconds + seconds };
        self.of = now.or(self.of);
    }

    pub fn draw(&self, canvas: &mut Canvas, scene: &Scene) {
        let Some(contest) = scene.contest.as_ref().filter(|_| scene.round.outcome == Outcome::Open)
        else {
            return;
        };
        let (side, words, age, lasts) = match (contest.ended, self.of) {
            (Some((ended, winner)), _) => {
                let age = Tick(scene.world.tick).seconds_since(ended) as f32;
                let lasts = (ended + BREAK_TICKS).seconds_since(ended) as f32;
                (winner, verdict(scene, contest, winner), age, lasts)
            }
            (None, Some((_, side))) => {
                (side, orders(scene, contest, side), self.seconds, BANNER_SECONDS)
            }
            (None, None) => return,
        };
        let opacity = (age.min(lasts - age) / FADE_SECONDS).min(1.0);
        if opacity > 0.0 {
            let colour = side_colour(side);
            let top = headline::draw_headline(canvas, words.0, [colour; 2], opacity, age / lasts);
            headline::draw_subhead(canvas, &words.1, top, opacity);
        }
    }
}

fn orders(scene: &Scene, contest: &Contest, side: Side) -> (&'static str, String) {
    let is_convert = scene.you.is_some_and(|you| contest.converts.contains(&you));
    let (headline, line) = match side {
        Side::Pursuers if is_convert => {
            ("CAUGHT", "You are a pursuer now. Steer any way; fire lunges.")
        }
        Side::Pursuers => ("YOU HUNT", "Catch every pilot. Steer any way; fire lunges."),
        _ => ("YOU FLY", "Clear the field before the impact. Dodge the red lines."),
    };
    (headline, line.to_owned())
}

fn verdict(scene: &Scene, contest: &Contest, winner: Side) -> (&'static str, String) {
    let (headline, why) = match winner {
        Side::Pursuers if contest.clock(Tick(scene.world.tick)) == 0.0 => {
            ("PURSUERS WIN", "The clock ran out")
        }
        Side::Pursuers => ("PURSUERS WIN", "No pilot is left"),
        _ => ("PILOTS WIN", "The field is clear"),
    };
    (
        headline,
        format!("{why}. Next: round {} of {}.", scene.world.wave.saturating_add(1), contest.rounds),
    )
}

pub(super) fn side_colour(side: Side) -> Color {
    if side == Side::Pursuers { palette::PURSUER } else { palette::ACCENT }
}

/// A small ship in its pilot's colour, or a saw with an eye of that colour.
pub(super) fn draw_side(canvas: &mut Canvas, at: Vec2, side: Side, colour: Color) {
    if side == Side::Pursuers {
        let stroke = Stroke::new(palette::PURSUER.with_alpha(colour.a), 1.2);
        canvas.outline(&shapes::saw(at, 8.5, 0.0), stroke);
        canvas.dot(at, Stroke::new(colour, 4.5));
    } else {
        let pose = Pose { at: at + Vec2::Y * 1.5, ahead: Vec2::NEG_Y * 0.55 };
        canvas
            .outline(&ships::outline().map(|corner| pose.place(corner)), Stroke::new(colour, 1.4));
    }
}

/// Below it stand the pilots, and then the pursuers.
pub(super) fn draw_clock(canvas: &mut Canvas, frame: &Frame, at: Vec2) {
    let Some(seconds) = frame.scene.world.clock else { return };
    let alarm = if seconds < URGENT_SECONDS { 0.5 + 0.5 * frame.pulse(1.0) } else { 0.0 };
    let colour = palette::mix(palette::TEXT, palette::DANGER, alarm);
    let label = TextStyle::new(14.0, colour.with_alpha(0.8)).spaced(0.15).align(Align::Right);
    canvas.text("IMPACT", at + vec2(-4.0, 4.0), label);
    canvas.text(&clock(seconds.ceil()), at + Vec2::X * 4.0, TextStyle::new(30.0, colour).bold());

    let players =
        frame.scene.roster.iter().filter_map(|it| Some((frame.scene.side_of(it)?, it.seat)));
    let mut players: Vec<_> = players.take(MOST_EMBLEMS).collect();
    players.sort_by_key(|&(side, _)| side == Side::Pursuers);
    for (index, &(side, seat)) in players.iter().enumerate() {
        let x = EMBLEM_PITCH * (index as f32 - (players.len() - 1) as f32 / 2.0);
        draw_side(canvas, at + vec2(x, 31.0), side, palette::seat(seat));
    }
}
