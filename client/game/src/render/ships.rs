//! Ships, with their flames and shields, and the aids round the viewer's own.

use std::f32::consts::TAU;

use ejecta_shared::flight::{HULL, SHIELD_TICKS};
use ejecta_shared::geometry::{Vec2 as Place, direction};
use ejecta_shared::pilot::ShipView;
use ejecta_shared::time::seconds;
use macroquad::prelude::{Color, Vec2, vec2};

use super::camera::flipped;
use super::frame::Frame;
use super::shapes::{self, Pose};
use super::{Canvas, palette};

/// Holds the flame, the shield and the halo.
const REACH: f64 = 56.0;
pub(super) const SHIELD_RADIUS: f32 = 26.0;
const SIGHT_DOTS: u32 = 8;
const BEARING_RADIUS: f32 = 42.0;

/// The hull, with a notch in its tail.
pub(super) fn outline() -> [Vec2; 4] {
    let [nose, left, right] = HULL.map(flipped);
    [nose, left, left.lerp(right, 0.5).lerp(nose, 0.18), right]
}

pub(super) fn draw(canvas: &mut Canvas, frame: &Frame) {
    if let Some(ship) = frame.own_ship() {
        draw_sight(canvas, frame, ship);
        draw_bearings(canvas, frame, ship);
    }
    for ship in frame.scene.world.ships.iter().filter(|ship| ship.alive) {
        for at in frame.camera.images(ship.pos, REACH) {
            let pose = Pose { at, ahead: frame.camera.span(direction(ship.heading)) };
            let colour = frame.colour_of(ship.id);
            draw_flames(canvas, frame, pose, ship.thrust as f32);
            draw_hull(canvas, frame, pose, colour, frame.scene.is_featured(ship.id));
            draw_shield(canvas, frame, at, ship, colour);
        }
    }
}

/// The featured ship is solid and sits in a pool of light; the others are hollow.
fn draw_hull(canvas: &mut Canvas, frame: &Frame, pose: Pose, colour: Color, featured: bool) {
    let [nose, left, notch, right] = outline().map(|corner| pose.place(corner));
    if featured {
        canvas.halo(pose.at, REACH as f32 * frame.camera.zoom, colour.with_alpha(0.4));
    }
    let (lit, shaded) = if featured { (0.9, 0.55) } else { (0.26, 0.12) };
    canvas.fill_convex(&[nose, left, notch], palette::mix(palette::SPACE, colour, lit));
    canvas.fill_convex(&[nose, notch, right], palette::mix(palette::SPACE, colour, shaded));
    canvas.outline(&[nose, left, notch, right], frame.neon(colour, 2.0, 11.0));
}

fn draw_flames(canvas: &mut Canvas, frame: &Frame, pose: Pose, thrust: f32) {
    let power = thrust.abs() * (0.7 + 0.15 * frame.pulse(17.0) + 0.15 * frame.pulse(7.3));
    let mut jet = |root: Vec2, span: Vec2, width: f32| {
        let stroke = frame.neon(palette::FLAME, width, width * 3.0);
        canvas.streak(pose.place(root), pose.place(root + span * power), stroke);
    };
    if thrust > 0.0 {
        jet(vec2(-10.0, 0.0), vec2(-40.0, 0.0), 4.6);
        jet(vec2(-10.0, 3.5), vec2(-20.0, -3.0), 1.6);
        jet(vec2(-10.0, -3.5), vec2(-20.0, 3.0), 1.6);
    } else if thrust < 0.0 {
        jet(vec2(-2.0, 9.5), vec2(20.0, 5.0), 2.2);
        jet(vec2(-2.0, -9.5), vec2(20.0, -5.0), 2.2);
    }
}

/// A bubble whose bright rim runs down with the shield. Invincibility is a golden hexagon.
fn draw_shield(canvas: &mut Canvas, frame: &Frame, at: Vec2, ship: &ShipView, colour: Color) {
    let radius = SHIELD_RADIUS * frame.camera.zoom;
    if ship.invincible {
        let hexagon = shapes::regular::<6>(at, radius * 1.1, frame.spin(0.15));
        canvas.outline(&hexagon, frame.neon(palette::WARNING, 1.4, 8.0));
    } else if ship.shield > 0.0 {
        let left = (ship.shield / seconds(SHIELD_TICKS)).min(1.0) as f32;
        canvas.circle(at, radius, frame.plain(colour.with_alpha(0.3), 1.2));
        canvas.arc(at, radius, -TAU / 4.0, TAU * left, frame.neon(colour, 1.6, 8.0).faded(0.85));
    }
}

/// Faint dots along the line of fire, and a bar where the laser ends.
fn draw_sight(canvas: &mut Canvas, frame: &Frame, ship: &ShipView) {
    let (colour, way) = (frame.colour_of(ship.id), direction(ship.heading));
    let beam = way * frame.scene.rules.laser.range;
    for dot in 1..SIGHT_DOTS {
        let pos = ship.pos + beam * f64::from(dot) / f64::from(SIGHT_DOTS);
        for at in frame.camera.images(pos, 2.0) {
            let dash = frame.camera.span(way * 2.5);
            canvas.line(at - dash, at + dash, frame.plain(colour.with_alpha(0.35), 1.4));
        }
    }
    for at in frame.camera.images(ship.pos + beam, 10.0) {
        let pose = Pose { at, ahead: frame.camera.span(way) };
        let bar = [vec2(-4.0, -8.0), vec2(0.0, -5.0), vec2(0.0, 5.0), vec2(-4.0, 8.0)];
        canvas.path(&bar.map(|point| pose.place(point)), frame.plain(colour.with_alpha(0.6), 1.6));
    }
}

/// A chevron toward each pursuer that hunts this ship, the short way round.
fn draw_bearings(canvas: &mut Canvas, frame: &Frame, ship: &ShipView) {
    let pursuers = frame.scene.world.pursuers.iter();
    for pursuer in pursuers.filter(|pursuer| pursuer.target == Some(ship.id)) {
        let way: Place = frame.camera.view.torus.offset(ship.pos, pursuer.pos);
        let room = (way.length() as f32 / BEARING_RADIUS - 1.5).clamp(0.0, 1.0);
        let ahead = frame.camera.span(way.normalize_or_zero());
        for at in frame.camera.images(ship.pos, REACH) {
            let pose = Pose { at: at + ahead * BEARING_RADIUS, ahead };
            let stroke = frame.neon(palette::PURSUER, 1.6, 6.0).faded(0.8 * room);
            canvas.path(&shapes::CHEVRON.map(|point| pose.place(point)), stroke);
        }
    }
}
