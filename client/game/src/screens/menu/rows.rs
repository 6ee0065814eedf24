//! Draws one row of a menu.

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::{Control, Row};
use crate::render::{Align, Canvas, Stroke, palette};
use crate::screens::field::Caret;
use crate::screens::{keycaps, style};

const HEIGHT: f32 = 38.0;
/// For a fingertip.
const COMPACT_HEIGHT: f32 = 52.0;
const FACT_HEIGHT: f32 = 28.0;
const PROSE_LINE: f32 = 25.0;
const PROSE_GAP: f32 = 14.0;
const INSET: f32 = 16.0;
/// The share of a row's width that its value has.
const VALUE_SHARE: f32 = 0.54;

/// The state of the selected row.
#[derive(Clone, Copy)]
pub(super) struct Focus {
    pub caret: Caret,
    pub listening: bool,
}

pub(super) fn height(canvas: &Canvas, row: &Row, width: f32) -> f32 {
    match row.control {
        Control::Fact(_) | Control::Ranked(..) => FACT_HEIGHT,
        Control::Prose => prose_lines(canvas, row, width).len() as f32 * PROSE_LINE + PROSE_GAP,
        Control::Card(_) => COMPACT_HEIGHT,
        Control::Link(ref card) => card.height(canvas, width - 2.0 * INSET),
        _ if canvas.is_compact() && row.is_selectable() => COMPACT_HEIGHT,
        _ => HEIGHT,
    }
}

pub(super) fn value_place(row: Rect) -> Rect {
    let width = row.w * VALUE_SHARE;
    Rect::new(row.right() - INSET - width, row.y + 4.0, width, row.h - 8.0)
}

pub(super) fn draw(canvas: &mut Canvas, row: &Row, place: Rect, focus: Option<Focus>) {
    if focus.is_some() {
        canvas.fill(place, palette::ACCENT.with_alpha(0.14));
        let edge = Stroke::new(palette::ACCENT, 3.0).glow(6.0);
        canvas.line(place.point(), vec2(place.x, place.bottom()), edge);
    }
    let colour = if focus.is_some() { palette::ACCENT } else { palette::TEXT };
    let value = value_place(place);
    let inside = Rect { x: place.x + INSET, w: place.w - 2.0 * INSET, ..place };
    match &row.control {
        Control::Button => return draw_button(canvas, &row.label, place, colour),
        Control::Heading => return draw_heading(canvas, &row.label, inside),
        Control::Prose => return draw_prose(canvas, row, place),
        Control::Link(card) => return card.draw(canvas, &row.label, inside),
        Control::Entry(details) => {
            let styles = [style::body(colour), style::small(palette::DIM)];
            return style::pair(canvas, [&row.label, details], inside, styles);
        }
        Control::Card(details) => {
            let (name, small) = (style::body(colour), style::small(palette::DIM));
            let label = canvas.elide(&row.label, name, inside.w);
            canvas.text(&label, vec2(inside.x, inside.center().y - 10.0), name);
            let small = style::shrunk(canvas, details, small, inside.w);
            canvas.text(details, vec2(inside.x, inside.center().y + 12.0), small);
            return;
        }
        Control::Fact(fact) => {
            let styles = [style::body(palette::DIM), style::body(palette::TEXT)];
            return style::pair(canvas, [&row.label, fact], inside, styles);
        }
        Control::Ranked(place, result) => {
            return style::ranked(canvas, *place, [&row.label, result], inside);
        }
        Control::Choice(name) => draw_choice(canvas, name, value, colour),
        Control::Slider(percent) => {
            style::track(canvas, value, f32::from(*percent) / 100.0, colour)
        }
        Control::Field { shown, kind } => {
            draw_field(canvas, shown, kind.placeholder, value, focus.map(|focus| focus.caret));
        }
        Control::Keys(labels) => {
            draw_keys(canvas, labels, value, focus.is_some_and(|focus| focus.listening));
        }
    }
    let text = style::shrunk(canvas, &row.label, style::body(colour), value.x - inside.x - 6.0);
    canvas.text(&row.label, vec2(inside.x, inside.center().y), text);
}

fn draw_button(canvas: &mut Canvas, label: &str, place: Rect, colour: Color) {
    let text = style::body(colour).bold().spaced(0.1).align(Align::Centre);
    canvas.text(&label.to_uppercase(), place.center(), text);
}

fn draw_heading(canvas: &mut Canvas, label: &str, place: Rect) {
    let y = place.y + place.h * 0.62;
    let width = canvas.text(&label.to_uppercase(), vec2(place.x, y), style::heading());
    canvas.line(vec2(place.x + width + INSET, y), vec2(place.right(), y), style::rule());
}

fn prose_lines(canvas: &Canvas, row: &Row, width: f32) -> Vec<String> {
    canvas.wrap(&row.label, style::prose(), width - 2.0 * INSET)
}

fn draw_prose(canvas: &mut Canvas, row: &Row, place: Rect) {
    let mut at = vec2(place.center().x, place.y + (PROSE_LINE + PROSE_GAP) / 2.0);
    for line in prose_lines(canvas, row, place.w) {
        canvas.text(&line, at, style::prose());
        at.y += PROSE_LINE;
    }
}

fn draw_choice(canvas: &mut Canvas, name: &str, place: Rect, colour: Color) {
    canvas.text(name, place.center(), style::body(colour).align(Align::Centre));
    for way in [-1.0, 1.0] {
        let tip = place.center() + vec2(way * (place.w / 2.0 - 4.0), 0.0);
        let chevron = [tip + vec2(-6.0 * way, -6.0), tip, tip + vec2(-6.0 * way, 6.0)];
        canvas.path(&chevron, Stroke::new(colour.with_alpha(0.7), 2.0));
    }
}

fn draw_field(canvas: &mut Canvas, text: &str, empty: &str, place: Rect, caret: Option<Caret>) {
    let edge = if caret.is_some() { palette::ACCENT } else { palette::DIM.with_alpha(0.5) };
    canvas.fill(place, palette::SPACE.with_alpha(0.7));
    canvas.frame(place, Stroke::new(edge, 1.0));
    let inside = Rect { x: place.x + 10.0, w: place.w - 20.0, ..place };
    let (start, body) = (vec2(inside.x, inside.center().y), style::body(palette::TEXT));
    if text.is_empty() {
        canvas.text(empty, start + Vec2::X * 4.0, style::small(palette::DIM.with_alpha(0.8)));
    }
    match caret {
        Some(caret) => caret.draw(canvas, text, inside, body),
        None => drop(canvas.text(&canvas.elide(text, body, inside.w), start, body)),
    }
}

fn draw_keys(canvas: &mut Canvas, labels: &[String], place: Rect, listening: bool) {
    let start = vec2(place.x, place.center().y);
    if listening {
        canvas.text("Press a key, or Esc to cancel", start, style::small(palette::WARNING));
    } else if labels.is_empty() {
        canvas.text("none", start, style::small(palette::DIM));
    } else {
        keycaps::Hint::new(labels.to_vec(), "").draw(canvas, start, keycaps::Look::PLAIN);
    }
}
