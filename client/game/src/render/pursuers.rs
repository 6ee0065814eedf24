//! Pursuers: what each is doing, who flies it, and the line of its lunge.

use std::f32::consts::TAU;

use ejecta_shared::course::Motion;
use ejecta_shared::geometry::{Vec2 as Place, direction};
use ejecta_shared::lunge::{self, DASH_LENGTH, DASH_SPEED, RECHARGE_TICKS, WIND_UP_TICKS};
use ejecta_shared::pilot::{PursuerState, PursuerView};
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_shared::time::seconds;
use macroquad::prelude::{Color, Vec2, vec2};

use super::frame::Frame;
use super::shapes::{self, Pose};
use super::{Canvas, palette};

pub(super) const SAW_HERTZ: f64 = 0.5;
const HALO: f32 = 70.0;
const RADIUS: f32 = PURSUER_RADIUS as f32;
/// Of the ring in its player's colour.
pub(super) const BADGE_RADIUS: f32 = 29.0;
const WAKE: f64 = 130.0;
const SIGHT_MARKS: u32 = 6;

/// They lie under the ships, which they are aimed at.
pub(super) fn draw_lines(canvas: &mut Canvas, frame: &Frame) {
    frame.scene.world.pursuers.iter().for_each(|pursuer| draw_line(canvas, frame, pursuer));
    let can_lunge = |own: &&PursuerView| frame.scene.rules.pursuer.lunge && own.lunge.is_ready();
    if let Some(own) = frame.scene.own_pursuer().filter(can_lunge) {
        draw_sight(canvas, frame, own);
    }
}

/// An eye in a whirling saw, which looks where the pursuer is heading.
pub(super) fn draw(canvas: &mut Canvas, frame: &Frame, pursuer: &PursuerView) {
    let zoom = frame.camera.zoom;
    let (colour, spin, light) = match pursuer.state {
        PursuerState::Stunned => (palette::mix(palette::PURSUER, palette::DIM, 0.75), 0.0, 0.15),
        PursuerState::Winding | PursuerState::Lunging => {
            (palette::mix(palette::PURSUER, palette::TEXT, 0.35), frame.spin(3.0), 1.0)
        }
        _ => (palette::PURSUER, frame.spin(SAW_HERTZ), 0.45 + 0.25 * frame.pulse(1.5)),
    };
    for at in frame.camera.images(pursuer.pos, HALO.into()) {
        let pose = Pose { at, ahead: frame.camera.span(direction(pursuer.heading)) };
        canvas.halo(at, HALO * zoom, palette::PURSUER.with_alpha(light));
        canvas.outline(&shapes::saw(at, RADIUS * zoom * 1.85, spin), frame.neon(colour, 1.8, 5.0));
        canvas.dot(at, frame.plain(palette::SPACE, RADIUS * 1.5));
        if pursuer.state == PursuerState::Stunned {
            draw_daze(canvas, frame, at);
        } else {
            canvas.dot(pose.place(vec2(3.5, 0.0)), frame.neon(colour, 7.0, 12.0));
            canvas.dot(pose.place(vec2(4.0, 0.0)), frame.plain(palette::TEXT, 3.5));
        }
        if let Some(pilot) = pursuer.pilot {
            draw_badge(canvas, frame, at, pursuer, frame.colour_of(pilot));
        }
    }
}

/// How much of the next lunge is charged, from 0 to 1.
pub(super) fn charge(pursuer: &PursuerView) -> f32 {
    let waits = pursuer.lunge_in.max(pursuer.ends_in) / seconds(RECHARGE_TICKS);
    if pursuer.aim.is_some() { 0.0 } else { 1.0 - waits as f32 }
}

/// A crossed eye, and sparks that circle it.
fn draw_daze(canvas: &mut Canvas, frame: &Frame, at: Vec2) {
    let (zoom, stroke) = (frame.camera.zoom, frame.plain(palette::TEXT, 1.8));
    for arm in [vec2(4.5, 4.5), vec2(4.5, -4.5)] {
        canvas.line(at - arm * zoom, at + arm * zoom, stroke);
    }
    for spark in shapes::regular::<3>(at, 36.0 * zoom, frame.spin(1.0)) {
        canvas.dot(spark, frame.neon(palette::WARNING, 3.5, 6.0));
    }
}

/// A ring that closes as the lunge charges. The viewer's own is bright.
fn draw_badge(canvas: &mut Canvas, frame: &Frame, at: Vec2, pursuer: &PursuerView, colour: Color) {
    let radius = BADGE_RADIUS * frame.camera.zoom;
    let is_featured = pursuer.pilot.is_some_and(|pilot| frame.scene.is_featured(pilot));
    let ring = if is_featured { frame.neon(colour, 2.8, 12.0) } else { frame.plain(colour, 1.3) };
    canvas.circle(at, radius, frame.plain(colour.with_alpha(0.3), 1.2));
    canvas.arc(at, radius, -TAU / 4.0, TAU * charge(pursuer), ring);
}

/// A lane as wide as the pursuer, which fills from its end as the wind-up runs out.
fn draw_line(canvas: &mut Canvas, frame: &Frame, pursuer: &PursuerView) {
    let Some(aim) = pursuer.aim else { return };
    let lines = |from: Place, length: f64| frame.camera.lines(from, from + aim * length, 40.0);
    let (from, length, filled) = if pursuer.state == PursuerState::Winding {
        let start = lunge::start_of_line(Motion { pos: pursuer.pos, vel: pursuer.vel });
        (start, DASH_LENGTH, (1.0 - pursuer.ends_in / seconds(WIND_UP_TICKS)).max(0.0))
    } else {
        let left = pursuer.ends_in * DASH_SPEED;
        for [head, tail] in lines(pursuer.pos, -WAKE.min(DASH_LENGTH - left + 1.0)) {
            canvas.streak(head, tail, frame.neon(palette::PURSUER, 2.0 * RADIUS, 14.0));
        }
        (pursuer.pos, left, 1.0)
    };
    let side = frame.camera.span(aim.perp() * PURSUER_RADIUS);
    let edge = frame.neon(palette::PURSUER, 1.5, 6.0);
    for [start, end] in lines(from, length) {
        let (tip, reached) = (end + frame.camera.span(aim * 16.0), start.lerp(end, filled as f32));
        let lane = |end: Vec2| [start + side, end + side, end - side, start - side];
        canvas.fill_convex(&lane(end), palette::PURSUER.with_alpha(0.16));
        canvas.fill_convex(&lane(reached), palette::PURSUER.with_alpha(0.35));
        canvas.path(&[start + side, end + side, tip, end - side, start - side], edge);
    }
}

/// Where the viewer's lunge would go, and the ship that it would snap to.
fn draw_sight(canvas: &mut Canvas, frame: &Frame, own: &PursuerView) {
    let (world, from) = (&frame.scene.world, Motion { pos: own.pos, vel: own.vel });
    let prey = world.ships.iter().filter(|ship| ship.alive && ship.shield == 0.0);
    let prey = prey.map(|ship| (ship.id, Motion { pos: ship.pos, vel: ship.vel }));
    let (aim, target) =
        lunge::snap(frame.camera.view.torus, from, own.lunge.aim, own.wind_up, prey);
    let colour = own.pilot.map_or(palette::TEXT, |pilot| frame.colour_of(pilot));
    let stroke = frame.plain(colour.with_alpha(if target.is_some() { 0.9 } else { 0.4 }), 1.6);
    let (start, way) = (lunge::start_of_line(from), aim.direction());
    for mark in 1..=SIGHT_MARKS {
        let pos = start + way * DASH_LENGTH * f64::from(mark) / f64::from(SIGHT_MARKS);
        for at in frame.camera.images(pos, 10.0) {
            let pose = Pose { at, ahead: frame.camera.span(way) };
            canvas.path(&shapes::CHEVRON.map(|point| pose.place(point)), stroke);
        }
    }
    let Some(ship) = target.and_then(|id| world.ship(id)) else { return };
    for at in frame.camera.images(ship.pos, 40.0) {
        let diamond = shapes::regular::<4>(at, 36.0 * frame.camera.zoom, 0.0);
        canvas.outline(&diamond, frame.neon(palette::PURSUER, 1.6, 5.0));
    }
}
