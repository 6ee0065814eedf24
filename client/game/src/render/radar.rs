//! The radar of a large arena.

use ejecta_session::scene::{Blip, BlipKind};
use ejecta_shared::geometry::Vec2 as Place;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::camera::flipped;
use super::frame::Frame;
use super::headline::MARGIN;
use super::pursuers::SAW_HERTZ;
use super::{Canvas, Stroke, leaders, palette, shapes};

const MAX_RADAR: Vec2 = vec2(196.0, 126.0);
const MAX_COMPACT_RADAR: Vec2 = vec2(130.0, 84.0);
/// A long thin arena is stretched to this on the radar, to leave its blips room.
const MIN_RADAR_SIDE: f32 = 36.0;
/// From the back to the front.
const LAYERS: [BlipKind; 4] = [BlipKind::Rock, BlipKind::Ship, BlipKind::Saucer, BlipKind::Pursuer];

/// Returns what it takes of the canvas.
pub(super) fn draw(canvas: &mut Canvas, frame: &Frame) -> Rect {
    let arena = flipped(frame.camera.view.torus.size()).abs();
    let most = if canvas.is_compact() { MAX_COMPACT_RADAR } else { MAX_RADAR };
    let size = (arena * (most / arena).min_element()).max(Vec2::splat(MIN_RADAR_SIDE));
    // On a phone it is below the scores, where no thumb covers it.
    let corner = if canvas.is_compact() {
        vec2(MARGIN, leaders::area(canvas, frame.scene).bottom() + 4.0)
    } else {
        canvas.size() - size - MARGIN
    };
    let radar = Rect::new(corner.x, corner.y, size.x, size.y);
    draw_radar(canvas, frame, radar, size / arena);
    radar
}

/// The whole arena, with the view at its centre, so that the way to a blip is the short one.
fn draw_radar(canvas: &mut Canvas, frame: &Frame, rect: Rect, scale: Vec2) {
    let view = frame.camera.view;
    canvas.fill(rect, palette::GLASS.with_alpha(0.55));
    canvas.frame(rect, Stroke::new(palette::ACCENT, 1.0).glow(5.0).faded(0.4));
    let seen = flipped(view.extent).abs() * scale;
    let corner = rect.center() - seen / 2.0;
    let outline = Stroke::new(palette::DIM.with_alpha(0.5), 1.0);
    canvas.frame(Rect::new(corner.x, corner.y, seen.x, seen.y), outline);
    for kind in LAYERS {
        for blip in frame.scene.radar.iter().filter(|blip| blip.kind == kind) {
            let at = rect.center() + flipped(view.offset(position(frame, blip))) * scale;
            let stroke = Stroke::new(colour(frame, blip), 1.3);
            match kind {
                BlipKind::Ship if frame.scene.is_featured(blip.id) => {
                    canvas.dot(at, stroke.scaled(3.5).glow(9.0))
                }
                BlipKind::Ship => canvas.dot(at, stroke.scaled(2.3)),
                BlipKind::Saucer => {
                    canvas.line(at - Vec2::X * 2.5, at + Vec2::X * 2.5, stroke.scaled(1.6))
                }
                BlipKind::Pursuer => {
                    canvas.outline(&shapes::saw(at, 5.0, frame.spin(SAW_HERTZ)), stroke)
                }
                BlipKind::Rock => canvas.outline(&shapes::regular::<4>(at, 2.5, 0.0), stroke),
            }
        }
    }
}

/// A blip is coarse, so the thing itself is used when it is near enough to be known.
pub(super) fn position(frame: &Frame, blip: &Blip) -> Place {
    let (world, id) = (&frame.scene.world, blip.id);
    let exact = match blip.kind {
        BlipKind::Ship => world.ship(id).map(|ship| ship.pos),
        BlipKind::Saucer => world.saucers.iter().find(|it| it.id == id).map(|it| it.pos),
        BlipKind::Pursuer => world.pursuers.iter().find(|it| it.id == id).map(|it| it.pos),
        BlipKind::Rock => world.rocks.iter().find(|it| it.id == id).map(|it| it.pos),
    };
    exact.unwrap_or(blip.pos)
}

pub(super) fn colour(frame: &Frame, blip: &Blip) -> Color {
    match blip.kind {
        BlipKind::Ship => frame.colour_of(blip.id),
        BlipKind::Saucer => palette::SAUCER,
        BlipKind::Pursuer => palette::PURSUER,
        BlipKind::Rock => palette::ROCK,
    }
}
