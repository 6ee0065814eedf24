//! What lies outside the view of a large arena: a radar, and markers along the edge.

use ejecta_session::scene::{Blip, BlipKind};
use ejecta_shared::geometry::Vec2 as Place;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::camera::flipped;
use super::frame::Frame;
use super::hud::{self, MARGIN};
use super::shapes::{self, Pose};
use super::threats::{SAUCER_HULL, SAW_HERTZ};
use super::{Align, Canvas, Stroke, TextStyle, palette, ships};

const MAX_RADAR: Vec2 = vec2(196.0, 126.0);
/// Below the pilot's figures, where no thumb covers it.
const COMPACT_RADAR: Rect = Rect { x: MARGIN, y: 100.0, w: 130.0, h: 84.0 };
/// A long thin arena is stretched to this on the radar, to leave its blips room.
const MIN_RADAR_SIDE: f32 = 36.0;
const MARKER_INSET: f32 = 16.0;
/// For each kind: how many of the nearest are marked, and how far outside the view.
const MARKED: [(BlipKind, usize, f64); 4] = [
    (BlipKind::Rock, 3, f64::INFINITY),
    (BlipKind::Ship, 5, f64::INFINITY),
    (BlipKind::Saucer, 3, 1_200.0),
    (BlipKind::Pursuer, 4, 2_400.0),
];
/// A marker is at its faintest this far outside the view.
const FAINTEST_AT: f64 = 2_400.0;

pub(super) fn draw(canvas: &mut Canvas, frame: &Frame) {
    if !frame.camera.view.scrolls() {
        return;
    }
    let arena = flipped(frame.camera.view.torus.size()).abs();
    let most = if canvas.is_compact() { COMPACT_RADAR.size() } else { MAX_RADAR };
    let size = (arena * (most / arena).min_element()).max(Vec2::splat(MIN_RADAR_SIDE));
    let corner =
        if canvas.is_compact() { COMPACT_RADAR.point() } else { canvas.size() - size - MARGIN };
    let radar = Rect::new(corner.x, corner.y, size.x, size.y);
    draw_radar(canvas, frame, radar, size / arena);
    let mut taken = hud::areas(canvas.size(), frame.scene);
    taken.push(Rect { w: radar.w + MARGIN, h: radar.h + MARGIN, ..radar });
    for (blip, distance) in marked(frame) {
        let way = flipped(frame.camera.view.offset(blip.pos)).normalize_or_zero();
        let pose = Pose { at: marker_place(frame.camera.port, &taken, way), ahead: way };
        draw_marker(canvas, frame, &blip, pose, distance);
    }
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
    for (kind, ..) in MARKED {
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

/// The blips that get a marker, each with its distance outside the view.
fn marked(frame: &Frame) -> Vec<(Blip, f64)> {
    let mut chosen = Vec::new();
    for (kind, most, range) in MARKED {
        let blips = frame.scene.radar.iter().filter(|blip| blip.kind == kind);
        let mut outside: Vec<(Blip, f64)> = blips
            .map(|blip| Blip { pos: position(frame, blip), ..*blip })
            .map(|blip| (blip, frame.camera.view.distance_outside(blip.pos)))
            .filter(|&(_, distance)| distance > 0.0 && distance < range)
            .collect();
        outside.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        chosen.extend(outside.into_iter().take(most));
    }
    chosen
}

/// Going `way` from the centre, the last place short of the edge and of all that is `taken`.
fn marker_place(port: Rect, taken: &[Rect], way: Vec2) -> Vec2 {
    let centre = port.center();
    let to_edge = ((port.size() / 2.0 - MARKER_INSET).max(Vec2::ONE) / way.abs()).min_element();
    let to_area = |area: &Rect| {
        let first = (area.point() - MARKER_INSET - centre) / way;
        let last = (area.point() + area.size() + MARKER_INSET - centre) / way;
        let (enters, leaves) = (first.min(last).max_element(), first.max(last).min_element());
        (0.0..leaves).contains(&enters).then_some(enters)
    };
    centre + way * taken.iter().filter_map(to_area).fold(to_edge, f32::min)
}

/// An arrow, with a name or a small picture of what it points to.
fn draw_marker(canvas: &mut Canvas, frame: &Frame, blip: &Blip, pose: Pose, distance: f64) {
    let Pose { at: tip, ahead: way } = pose;
    let opacity = 1.0 - 0.3 * (distance / FAINTEST_AT).min(1.0) as f32;
    let stroke = Stroke::new(colour(frame, blip), 1.4).glow(3.0).faded(opacity);
    let arrow = Pose { at: tip, ahead: way * 1.2 };
    canvas.path(&shapes::CHEVRON.map(|point| arrow.place(point)), stroke.scaled(1.5));
    let at = tip - way * 17.0;
    match blip.kind {
        BlipKind::Pursuer => canvas.outline(&shapes::saw(at, 10.0, frame.spin(SAW_HERTZ)), stroke),
        BlipKind::Saucer => canvas.outline(&SAUCER_HULL.map(|point| at + point * 8.0), stroke),
        BlipKind::Rock => canvas.outline(&shapes::regular::<5>(at, 6.5, 0.0), stroke),
        BlipKind::Ship => {
            let Some(pilot) = frame.scene.pilot(blip.id) else { return };
            let style = TextStyle::new(ships::NAME_SIZE, stroke.colour).align(Align::Centre);
            let half = vec2(canvas.measure(&pilot.name, style), style.size) / 2.0;
            canvas.text(&pilot.name, tip - way * ((half + 11.0) / way.abs()).min_element(), style);
        }
    }
}

/// A blip is coarse, so the thing itself is used when it is near enough to be known.
fn position(frame: &Frame, blip: &Blip) -> Place {
    let (world, id) = (&frame.scene.world, blip.id);
    let exact = match blip.kind {
        BlipKind::Ship => world.ship(id).map(|ship| ship.pos),
        BlipKind::Saucer => world.saucers.iter().find(|it| it.id == id).map(|it| it.pos),
        BlipKind::Pursuer => world.pursuers.iter().find(|it| it.id == id).map(|it| it.pos),
        BlipKind::Rock => world.rocks.iter().find(|it| it.id == id).map(|it| it.pos),
    };
    exact.unwrap_or(blip.pos)
}

fn colour(frame: &Frame, blip: &Blip) -> Color {
    match blip.kind {
        BlipKind::Ship => frame.colour_of(blip.id),
        BlipKind::Saucer => palette::SAUCER,
        BlipKind::Pursuer => palette::PURSUER,
        BlipKind::Rock => palette::ROCK,
    }
}
