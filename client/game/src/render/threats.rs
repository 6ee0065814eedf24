//! Saucers, missiles and pursuers. Each has a shape of its own, so none relies on its colour.

use ejecta_shared::geometry::direction;
use ejecta_shared::pilot::{MissileView, SaucerView};
use macroquad::prelude::{Vec2, vec2};

use super::frame::Frame;
use super::shapes::{self, Pose};
use super::{Canvas, palette, pursuers};

/// In radii, with y down.
pub(super) const SAUCER_HULL: [Vec2; 6] = [
    vec2(-1.1, 0.12),
    vec2(-0.52, -0.26),
    vec2(0.52, -0.26),
    vec2(1.1, 0.12),
    vec2(0.52, 0.56),
    vec2(-0.52, 0.56),
];
const SAUCER_DOME: [Vec2; 4] =
    [vec2(-0.46, -0.26), vec2(-0.26, -0.74), vec2(0.26, -0.74), vec2(0.46, -0.26)];
const SAUCER_LAMPS: usize = 3;
const MISSILE_TAIL: f64 = 38.0;
/// In its last moments a missile's tail shrinks. Its head is as bright as ever, and as deadly.
const MISSILE_BURNOUT_SECONDS: f64 = 0.4;

pub(super) fn draw(canvas: &mut Canvas, frame: &Frame) {
    let world = &frame.scene.world;
    world.saucers.iter().for_each(|saucer| draw_saucer(canvas, frame, saucer));
    world.pursuers.iter().for_each(|pursuer| pursuers::draw(canvas, frame, pursuer));
    world.missiles.iter().for_each(|missile| draw_missile(canvas, frame, missile));
}

fn draw_saucer(canvas: &mut Canvas, frame: &Frame, saucer: &SaucerView) {
    let radius = saucer.radius as f32 * frame.camera.zoom;
    let stroke = frame.neon(palette::SAUCER, 1.8, 9.0);
    for at in frame.camera.images(saucer.pos, saucer.radius * 2.5) {
        let place = |point| at + point * radius;
        let (hull, dome) = (SAUCER_HULL.map(place), SAUCER_DOME.map(place));
        canvas.halo(at, radius * 2.5, palette::SAUCER.with_alpha(0.25));
        canvas.fill_convex(&hull, palette::mix(palette::SPACE, palette::SAUCER, 0.1));
        canvas.fill_convex(&dome, palette::mix(palette::SPACE, palette::SAUCER, 0.35));
        canvas.outline(&hull, stroke);
        canvas.path(&dome, stroke.scaled(0.8));
        canvas.line(hull[0], hull[3], frame.plain(palette::SAUCER.with_alpha(0.5), 1.0));
        // Lamps go round the rim, and dim as they pass behind it.
        for lamp in shapes::regular::<{ SAUCER_LAMPS * 2 }>(Vec2::ZERO, 1.0, frame.spin(0.4)) {
            let light = frame.plain(palette::TEXT.with_alpha(lamp.y.max(0.0)), 0.16);
            canvas.dot(place(vec2(lamp.x * 0.8, 0.12)), light.scaled(saucer.radius as f32));
        }
    }
}

/// A white-hot diamond with a tail: far larger and warmer than any debris.
fn draw_missile(canvas: &mut Canvas, frame: &Frame, missile: &MissileView) {
    let way = missile.vel.normalize_or(direction(0.0));
    let tail = MISSILE_TAIL * (missile.life / MISSILE_BURNOUT_SECONDS).clamp(0.0, 1.0);
    for at in frame.camera.images(missile.pos, MISSILE_TAIL) {
        let pose = Pose { at, ahead: frame.camera.span(way) };
        let head = [vec2(5.5, 0.0), vec2(0.0, 3.5), vec2(-5.5, 0.0), vec2(0.0, -3.5)];
        let head = head.map(|point| pose.place(point));
        canvas.halo(at, 24.0 * frame.camera.zoom, palette::DANGER.with_alpha(0.8));
        canvas.streak(at, at - frame.camera.span(way * tail), frame.plain(palette::DANGER, 3.0));
        canvas.fill_convex(&head, palette::TEXT);
        canvas
            .outline(&head, frame.plain(palette::mix(palette::DANGER, palette::WARNING, 0.5), 1.6));
    }
}
