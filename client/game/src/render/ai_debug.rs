//! The overlay that shows what the pursuers and the saucers plan.

use ejecta_shared::geometry::Vec2 as Place;
use macroquad::prelude::{Color, Vec2};

use super::frame::Frame;
use super::{Canvas, palette, shapes};

const MAX_BRANCHES: usize = 6_000;
const MAX_ESCAPES: usize = 200;
const CUT_OFF_RADIUS: f32 = 4.0;
const MARK_RADIUS: f32 = 11.0;
const DASH: f32 = 7.0;
const MAX_DASHES: u32 = 150;

pub(super) fn draw(canvas: &mut Canvas, frame: &Frame) {
    let (ai_debug, camera) = (&frame.scene.ai_debug, &frame.camera);
    let twig = frame.plain(palette::mix(palette::PURSUER, palette::TEXT, 0.35), 1.0).faded(0.4);
    for &[from, to] in ai_debug.branches.iter().take(MAX_BRANCHES) {
        camera.lines(from, to, 1.0).for_each(|[from, to]| canvas.line(from, to, twig));
    }
    for (path, is_covered) in ai_debug.escapes.iter().take(MAX_ESCAPES) {
        let colour = if *is_covered { palette::DANGER } else { palette::GOOD };
        let stroke = frame.plain(colour.with_alpha(if *is_covered { 0.7 } else { 0.25 }), 1.0);
        for step in path.windows(2) {
            camera
                .lines(step[0], step[1], 1.0)
                .for_each(|[from, to]| canvas.line(from, to, stroke));
        }
    }
    let cover = frame.plain(palette::WARNING.with_alpha(0.6), 1.0);
    for &[from, to] in ai_debug.cut_offs.iter().take(MAX_ESCAPES) {
        for [from, to] in camera.lines(from, to, 1.0) {
            canvas.line(from, to, cover);
            canvas.circle(to, CUT_OFF_RADIUS * camera.zoom, cover);
        }
    }
    for path in &ai_debug.paths {
        draw_path(canvas, frame, path);
    }
    for &goal in &ai_debug.goals {
        draw_mark(canvas, frame, goal, palette::WARNING);
    }
    for &[from, to] in &ai_debug.intercepts {
        let stroke = frame.plain(palette::SAUCER.with_alpha(0.55), 1.3);
        for [from, to] in camera.lines(from, to, 1.0) {
            let dashes = ((from.distance(to) / DASH / 2.0) as u32).clamp(1, MAX_DASHES);
            let along = |step: f32| from.lerp(to, step / dashes as f32);
            for dash in (0..dashes).map(|dash| dash as f32) {
                canvas.line(along(dash), along(dash + 0.5), stroke);
            }
        }
        draw_mark(canvas, frame, to, palette::SAUCER);
    }
}

fn draw_path(canvas: &mut Canvas, frame: &Frame, path: &[Place]) {
    let Some(&start) = path.first() else { return };
    let reach = path.iter().map(|pos| pos.distance(start)).fold(0.0, f64::max);
    for at in frame.camera.images(start, reach) {
        let points: Vec<Vec2> =
            path.iter().map(|&pos| at + frame.camera.span(pos - start)).collect();
        canvas.path(&points, frame.neon(palette::WARNING, 1.8, 7.0));
    }
}

/// Cross hairs.
fn draw_mark(canvas: &mut Canvas, frame: &Frame, pos: Place, colour: Color) {
    let (radius, stroke) = (MARK_RADIUS * frame.camera.zoom, frame.plain(colour, 1.5));
    for at in frame.camera.images(pos, f64::from(MARK_RADIUS) * 2.0) {
        canvas.circle(at, radius, stroke);
        for hair in shapes::regular::<4>(at, radius, 0.0) {
            canvas.line(at.lerp(hair, 0.5), at.lerp(hair, 1.5), stroke);
        }
    }
}
