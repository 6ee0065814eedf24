//! The few best scores, always in view below the pilot's own figures, and how many watch.

use ejecta_session::scene::Scene;
use ejecta_shared::pilot::Side;
use ejecta_shared::state::RosterEntry;
use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::frame::Frame;
use super::headline::MARGIN;
use super::{Align, Canvas, TextStyle, contest, grouped, palette};

const TOP: f32 = 100.0;
const LINE: f32 = 19.0;
const WIDTH: f32 = 170.0;
const COMPACT_WIDTH: f32 = 145.0;
const MOST_ROWS: usize = 6;
const MOST_COMPACT_ROWS: usize = 4;
const TEXT: TextStyle = TextStyle::new(15.0, palette::TEXT);
const GAP: f32 = 8.0;
/// The list starts to give way to the viewer's ship at this distance.
const YIELD_DISTANCE: f32 = 60.0;

/// What the list takes of the canvas: no height, if a pilot is alone.
pub(super) fn area(canvas: &Canvas, scene: &Scene) -> Rect {
    let lines = rows(canvas, scene) + usize::from(!scene.spectators.is_empty());
    let width = if canvas.is_compact() { COMPACT_WIDTH } else { WIDTH };
    Rect::new(MARGIN, TOP, width, lines as f32 * LINE)
}

fn rows(canvas: &Canvas, scene: &Scene) -> usize {
    let most = if canvas.is_compact() { MOST_COMPACT_ROWS } else { MOST_ROWS };
    let is_alone = scene.roster.len() < 2;
    if is_alone { 0 } else { scene.roster.len().min(most) }
}

pub(super) fn draw(canvas: &mut Canvas, frame: &Frame) {
    let (scene, area) = (frame.scene, area(canvas, frame.scene));
    let opacity = 0.3 + 0.7 * clearance(frame, area);
    let ranked = ranking(scene, rows(canvas, scene));
    let last_place = ranked.last().map_or(0, |(place, _)| *place);
    let indent = canvas.measure(&last_place.to_string(), TEXT).ceil();
    let mut at = vec2(area.x, area.y + LINE / 2.0);
    for (place, pilot) in ranked {
        let bold = scene.is_featured(pilot.ship);
        let colour = palette::seat(pilot.seat);
        if bold {
            let band = Rect::new(at.x - 5.0, at.y - LINE / 2.0, area.w + 10.0, LINE);
            canvas.fill(band, colour.with_alpha(0.14 * opacity));
        }
        let opacity = opacity * if scene.is_out(pilot) { 0.5 } else { 0.95 };
        let style = |colour: Color| TextStyle { colour: colour.with_alpha(opacity), bold, ..TEXT };
        let number = style(palette::DIM).align(Align::Right);
        canvas.text(&place.to_string(), at + Vec2::X * indent, number);
        let score = style(palette::TEXT).align(Align::Right);
        let taken = canvas.text(&grouped(pilot.tally.score), at + Vec2::X * area.w, score);
        let name = canvas.elide(&pilot.name, style(colour), area.w - indent - taken - 2.0 * GAP);
        canvas.text(&name, at + Vec2::X * (indent + GAP), style(colour));
        if scene.side_of(pilot) == Some(Side::Pursuers) {
            let beside = at + Vec2::X * (area.w + 2.0 * GAP);
            contest::draw_side(canvas, beside, Side::Pursuers, colour.with_alpha(opacity));
        }
        at.y += LINE;
    }
    if !scene.spectators.is_empty() {
        let style = TextStyle::new(13.0, palette::DIM.with_alpha(opacity)).spaced(0.15);
        canvas.text(&format!("{} WATCHING", scene.spectators.len()), at + Vec2::Y * 2.0, style);
    }
}

/// From 0, with the viewer's ship under the list, to 1.
fn clearance(frame: &Frame, area: Rect) -> f32 {
    let ships = frame.own_ship().into_iter().flat_map(|ship| frame.camera.images(ship.pos, 0.0));
    let distance = |at: Vec2| at.distance(at.clamp(area.point(), area.point() + area.size()));
    ships.map(|at| distance(at) / YIELD_DISTANCE).fold(1.0, f32::min)
}

/// Places and pilots. In a crowd the last row is the viewer's own, or the watched pilot's.
pub(crate) fn ranking(scene: &Scene, most_rows: usize) -> Vec<(usize, &RosterEntry)> {
    let mut pilots: Vec<&RosterEntry> = scene.roster.iter().collect();
    pilots.sort_by_key(|pilot| std::cmp::Reverse(pilot.tally.score));
    let mut rows: Vec<_> = (1..).zip(pilots).collect();
    let own = rows.iter().position(|(_, pilot)| scene.you.or(scene.followed) == Some(pilot.ship));
    if let Some(own) = own.filter(|&own| (1..=own).contains(&most_rows)) {
        rows.swap(own, most_rows - 1);
    }
    rows.truncate(most_rows);
    rows
}
