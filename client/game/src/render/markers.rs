//! Marks along the edge of the view, for what lies outside it in a large arena.
//!
//! A pilot's is a small ship with a name plate. Chevrons are only for what is to be shot or feared.

use ejecta_session::scene::{Blip, BlipKind};
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::camera::flipped;
use super::frame::Frame;
use super::headline::MARGIN;
use super::hud;
use super::labels::{NAME_SIZE, around};
use super::pursuers::SAW_HERTZ;
use super::radar::{colour, position};
use super::shapes::{self, Pose};
use super::threats::SAUCER_HULL;
use super::{Align, Canvas, Stroke, TextStyle, leaders, palette, ships};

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
/// What the left and the right thumb hide of a phone's lower corners.
const THUMBS: [Vec2; 2] = [vec2(160.0, 150.0), vec2(220.0, 145.0)];
const PLATE_PADDING: Vec2 = vec2(7.0, 3.0);
/// From the middle of a pilot's small ship to its plate.
const PLATE_GAP: f32 = 13.0;

pub(super) fn draw(canvas: &mut Canvas, frame: &Frame, radar: Rect) {
    let mut taken = hud::areas(canvas.size(), frame.scene);
    taken.push(Rect { w: radar.w + MARGIN, h: radar.h + MARGIN, ..radar });
    let scores = leaders::area(canvas, frame.scene);
    taken.extend((scores.h > 0.0).then_some(Rect { x: 0.0, w: scores.right(), ..scores }));
    if canvas.is_compact() {
        let size = canvas.size();
        taken.push(Rect::new(0.0, size.y - THUMBS[0].y, THUMBS[0].x, THUMBS[0].y));
        taken.push(Rect::new(size.x - THUMBS[1].x, size.y - THUMBS[1].y, THUMBS[1].x, THUMBS[1].y));
    }
    let mut pilots = Vec::new();
    for (blip, distance) in marked(frame) {
        let way = flipped(frame.camera.view.offset(blip.pos)).normalize_or_zero();
        let pose = Pose { at: marker_place(frame.camera.port, &taken, way), ahead: way };
        let opacity = 1.0 - 0.3 * (distance / FAINTEST_AT).min(1.0) as f32;
        let stroke = Stroke::new(colour(frame, &blip), 1.4).glow(3.0).faded(opacity);
        let behind = pose.at - way * 17.0;
        match blip.kind {
            BlipKind::Ship => {
                let name = frame.scene.pilot(blip.id).map_or("", |pilot| &pilot.name);
                draw_pilot(canvas, name, pose, stroke.colour, &mut pilots);
                continue;
            }
            BlipKind::Pursuer => draw_pursuer(canvas, frame, behind, stroke),
            BlipKind::Saucer => canvas.outline(&SAUCER_HULL.map(|it| behind + it * 8.0), stroke),
            BlipKind::Rock => canvas.outline(&shapes::regular::<5>(behind, 6.5, 0.0), stroke),
        }
        let arrow = Pose { ahead: way * 1.2, ..pose };
        canvas.path(&shapes::CHEVRON.map(|point| arrow.place(point)), stroke.scaled(1.5));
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

/// It has no glow, and stands still. `others` are the places of the pilots marked so far.
fn draw_pilot(canvas: &mut Canvas, name: &str, pose: Pose, colour: Color, others: &mut Vec<Rect>) {
    let style = TextStyle::new(NAME_SIZE, colour).bold().align(Align::Centre);
    let half = vec2(canvas.measure(name, style), style.size) / 2.0 + PLATE_PADDING;
    let middle = pose.at - pose.ahead * ((half + PLATE_GAP) / pose.ahead.abs()).min_element();
    let whole = around(middle, half).combine_with(around(pose.at, Vec2::splat(PLATE_GAP - 3.0)));
    let shift = make_way(whole, others, canvas.size().y / 2.0);
    others.push(whole.offset(shift));

    let ship = Pose { at: pose.at + shift, ahead: pose.ahead * 0.62 };
    let [nose, left, notch, right] = ships::outline().map(|corner| ship.place(corner));
    canvas.fill_convex(&[nose, left, notch], colour);
    canvas.fill_convex(&[nose, notch, right], colour);
    canvas.outline(&[nose, left, notch, right], Stroke::new(colour, 1.0));
    // A line with round ends, as thick as the plate is high. A missile shows through it.
    let (middle, reach) = (middle + shift, Vec2::X * (half.x - half.y).max(0.0));
    canvas.line(middle - reach, middle + reach, Stroke::new(colour, 2.0 * half.y).faded(0.25));
    canvas.text(name, middle, style);
}

/// How far `place` must move, up or down toward `middle` and on, to cover none of `others`.
pub(super) fn make_way(place: Rect, others: &[Rect], middle: f32) -> Vec2 {
    let mut moved = place;
    for _ in others {
        let Some(other) = others.iter().find(|other| other.overlaps(&moved)) else { break };
        let goes_down = place.center().y < middle;
        moved.y = if goes_down { other.bottom() + 1.0 } else { other.y - place.h - 1.0 };
    }
    moved.point() - place.point()
}

/// A saw in a light that throbs. It has no eye, lest it be taken for the thing itself.
fn draw_pursuer(canvas: &mut Canvas, frame: &Frame, at: Vec2, stroke: Stroke) {
    canvas.halo(at, 34.0, palette::PURSUER.with_alpha(0.3 + 0.3 * frame.pulse(1.5)));
    canvas.outline(&shapes::saw(at, 10.0, frame.spin(SAW_HERTZ)), stroke);
}
