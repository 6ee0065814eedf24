//! What a ship flies into on purpose: pods and pickups.

use std::f32::consts::TAU;

use ejecta_shared::defence::{POD_TICKS, TOUCH_RADIUS};
use ejecta_shared::geometry::direction;
use ejecta_shared::pilot::{Item, PickupView, PodView};
use ejecta_shared::time::seconds;
use macroquad::prelude::{Vec2, vec2};

use super::frame::Frame;
use super::shapes::{self, Pose};
use super::{Canvas, Stroke, palette};

const CRATE_RADIUS: f32 = 21.0;
/// A pickup blinks for its last few seconds.
const FADING_SECONDS: f64 = 3.0;

pub(super) fn draw(canvas: &mut Canvas, frame: &Frame) {
    let world = &frame.scene.world;
    world.pickups.iter().flatten().for_each(|pickup| draw_pickup(canvas, frame, pickup));
    world.pods.iter().flatten().for_each(|pod| draw_pod(canvas, frame, pod));
}

pub(super) fn name_of(item: Item) -> &'static str {
    match item {
        Item::Spread => "SPREAD",
        Item::Pierce => "PIERCE",
        _ => "WEAPON",
    }
}

/// Its sign, within about ten of `unit` round `at`.
pub(super) fn draw_sign(canvas: &mut Canvas, item: Item, at: Vec2, unit: f32, stroke: Stroke) {
    let pose = Pose { at, ahead: Vec2::X * unit };
    let mut path = |points: &[[f32; 2]]| {
        let points: Vec<Vec2> = points.iter().map(|&point| pose.place(point.into())).collect();
        canvas.path(&points, stroke);
    };
    match item {
        Item::Spread => [-8.0, 0.0, 8.0].into_iter().for_each(|x| path(&[[0.0, 9.0], [x, -8.0]])),
        Item::Pierce => {
            path(&[[-11.0, 0.0], [11.0, 0.0], [6.0, -4.0], [6.0, 4.0], [11.0, 0.0]]);
            [-6.0, 0.0].into_iter().for_each(|x| path(&[[x, -7.0], [x, 7.0]]));
        }
        Item::Shield => {
            path(&[[-8.0, -8.0], [8.0, -8.0], [7.0, 3.0], [0.0, 10.0], [-7.0, 3.0], [-8.0, -8.0]])
        }
        Item::Pulse => path(&[[4.0, -11.0], [-6.0, 1.0], [6.0, -1.0], [-4.0, 11.0]]),
        _ => {
            path(&[[-9.0, 0.0], [9.0, 0.0]]);
            path(&[[0.0, -9.0], [0.0, 9.0]]);
        }
    }
}

fn draw_pickup(canvas: &mut Canvas, frame: &Frame, pickup: &PickupView) {
    let zoom = frame.camera.zoom;
    let opacity = if pickup.life < FADING_SECONDS { 0.3 + 0.5 * frame.pulse(4.0) } else { 1.0 };
    for at in frame.camera.images(pickup.pos, 60.0) {
        let case = shapes::regular::<6>(at, CRATE_RADIUS * zoom, frame.spin(0.1));
        canvas.halo(at, 56.0 * zoom, palette::GOOD.with_alpha(0.35 * opacity));
        canvas.fill_convex(&case, palette::SPACE.with_alpha(0.8));
        canvas.outline(&case, frame.neon(palette::GOOD, 1.8, 7.0).faded(opacity));
        draw_sign(
            canvas,
            pickup.kind,
            at,
            zoom * 1.15,
            frame.plain(palette::TEXT, 2.4).faded(opacity),
        );
    }
}

/// A capsule with a beacon. Its ring, which a teammate must reach, runs down to when it takes a life.
fn draw_pod(canvas: &mut Canvas, frame: &Frame, pod: &PodView) {
    let (zoom, colour) = (frame.camera.zoom, frame.colour_of(pod.id));
    let ship = frame.scene.world.ship(pod.id);
    let (heading, thrust) = ship.map_or((0.0, 0.0), |ship| (ship.heading, ship.thrust as f32));
    let (reach, beacon) = (TOUCH_RADIUS as f32 * zoom * 0.7, frame.spin(0.8) / TAU);
    for at in frame.camera.images(pod.pos, 110.0) {
        let pose = Pose { at, ahead: frame.camera.span(direction(heading)) };
        canvas.circle(
            at,
            reach * (1.0 + 2.2 * beacon),
            frame.plain(colour, 1.6).faded(0.7 * (1.0 - beacon)),
        );
        let left = pod.spawn_in.map_or(1.0, |left| (left / seconds(POD_TICKS)) as f32);
        canvas.arc(at, reach, -TAU / 4.0, TAU * left, frame.neon(colour, 1.6, 6.0));
        let [nose, tail] = [vec2(5.0, 0.0), vec2(-5.0, 0.0)].map(|end| pose.place(end));
        if thrust != 0.0 {
            canvas.streak(
                at,
                pose.place(Vec2::NEG_X * 24.0 * thrust),
                frame.neon(palette::FLAME, 3.0, 6.0),
            );
        }
        canvas.line(nose, tail, frame.neon(colour, 13.0, 9.0));
        canvas.dot(nose, frame.plain(palette::SPACE, 6.0));
    }
}
