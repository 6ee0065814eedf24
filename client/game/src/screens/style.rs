//! The type, rules and figures that every screen shares.

use ejecta_shared::protocol::Fingerprint;
use ejecta_shared::rules::{Difficulty, Mode};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

pub(super) use crate::render::clock;
use crate::render::{Align, Canvas, Stroke, TextStyle, palette};

/// From the window's edge to what stands beside it.
pub(super) const MARGIN: f32 = 24.0;
pub(super) const COMPACT_MARGIN: f32 = 8.0;
/// Clear of the score, the wave and the pursuer's warning.
pub(super) const BELOW_HUD: f32 = 100.0;
const GAP: f32 = 20.0;
const LEAST_TEXT_SIZE: f32 = 13.0;

pub(super) fn title(colour: Color) -> TextStyle {
    TextStyle::new(28.0, colour).bold().spaced(0.15).align(Align::Centre)
}

pub(super) fn heading() -> TextStyle {
    TextStyle::new(14.0, palette::DIM).bold().spaced(0.15)
}

pub(super) fn body(colour: Color) -> TextStyle {
    TextStyle::new(20.0, colour)
}

pub(super) fn prose() -> TextStyle {
    TextStyle::new(18.0, palette::TEXT).align(Align::Centre)
}

pub(super) fn small(colour: Color) -> TextStyle {
    TextStyle::new(16.0, colour)
}

pub(super) fn rule() -> Stroke {
    Stroke::new(palette::DIM.with_alpha(0.35), 1.0)
}

/// No wider than the window.
pub(super) fn centred(canvas: &Canvas, size: Vec2) -> Rect {
    let size = size.with_x(fitted(canvas, size.x));
    let corner = (canvas.size() - size) / 2.0;
    Rect::new(corner.x, corner.y, size.x, size.y)
}

pub(super) fn fitted(canvas: &Canvas, width: f32) -> f32 {
    width.min(canvas.size().x - 2.0 * COMPACT_MARGIN)
}

/// Smaller, if the text would otherwise be wider than `width`.
pub(super) fn shrunk(canvas: &Canvas, text: &str, style: TextStyle, width: f32) -> TextStyle {
    TextStyle { size: style.size * (width / canvas.measure(text, style)).min(1.0), ..style }
}

/// Shrinks a text as far as it can still be read, and only then cuts it short. Returns its width.
pub(super) fn squeeze(
    canvas: &mut Canvas,
    text: &str,
    at: Vec2,
    style: TextStyle,
    width: f32,
) -> f32 {
    let size = shrunk(canvas, text, style, width - 1.0).size.max(LEAST_TEXT_SIZE);
    let style = TextStyle { size, ..style };
    canvas.text(&canvas.elide(text, style, width), at, style)
}

pub(super) fn inset(rect: Rect, by: f32) -> Rect {
    Rect::new(rect.x + by, rect.y + by, rect.w - 2.0 * by, rect.h - 2.0 * by)
}

/// Darkens the game behind a menu.
pub(super) fn veil(canvas: &mut Canvas, opacity: f32) {
    let size = canvas.size();
    canvas.fill(Rect::new(0.0, 0.0, size.x, size.y), palette::SPACE.with_alpha(opacity));
}

/// A text at each end of a line. The left one gives way.
pub(super) fn pair(canvas: &mut Canvas, texts: [&str; 2], line: Rect, styles: [TextStyle; 2]) {
    let y = line.center().y;
    let right = canvas.elide(texts[1], styles[1], line.w * 0.7);
    let taken = canvas.text(&right, vec2(line.right(), y), styles[1].align(Align::Right));
    let left = canvas.elide(texts[0], styles[0], line.w - taken - GAP);
    canvas.text(&left, vec2(line.x, y), styles[0]);
}

/// A line of a table of scores: the place, then a name and a result.
pub(super) fn ranked(canvas: &mut Canvas, place: usize, texts: [&str; 2], line: Rect) {
    let number = small(palette::DIM).align(Align::Right);
    canvas.text(&place.to_string(), vec2(line.x + GAP, line.center().y), number);
    let colour = match (place, texts[1]) {
        (_, "") => palette::DIM,
        (1, _) => palette::WARNING,
        _ => palette::TEXT,
    };
    let indent = 1.7 * GAP;
    pair(canvas, texts, Rect { x: line.x + indent, w: line.w - indent, ..line }, [body(colour); 2]);
}

/// Dims what drifts behind a text, with no edge to catch the eye.
pub(super) fn shade(canvas: &mut Canvas, text: Rect) {
    const LAYERS: usize = 6;
    for layer in 0..LAYERS {
        canvas.fill(inset(text, -2.5 * layer as f32), palette::SPACE.with_alpha(0.16));
    }
}

/// A line across `place`, with a knob at `share` of its length.
pub(super) fn track(canvas: &mut Canvas, place: Rect, share: f32, colour: Color) {
    let along = |share: f32| vec2(place.x + place.w * share, place.center().y);
    canvas.line(along(0.0), along(1.0), Stroke::new(palette::DIM.with_alpha(0.4), 3.0));
    canvas.line(along(0.0), along(share), Stroke::new(colour, 3.0));
    canvas.dot(along(share), Stroke::new(colour, 13.0));
}

/// Two lines of four groups, to be compared by eye.
pub(super) fn fingerprint_lines(fingerprint: Fingerprint) -> [String; 2] {
    let digits = fingerprint.to_string();
    [0, 32].map(|line| [0, 8, 16, 24].map(|group| &digits[line + group..][..8]).join("  "))
}

/// Such as "Waves · Normal".
pub(super) fn game_name(mode: Mode, difficulty: Difficulty) -> String {
    format!("{} · {difficulty:?}", mode.info().title)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fingerprint_keeps_every_digit_in_two_even_lines() {
        let digits: String = (0..32).map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(
            fingerprint_lines(digits.parse().unwrap()),
            ["00010203  04050607  08090a0b  0c0d0e0f", "10111213  14151617  18191a1b  1c1d1e1f"]
        );
    }

    #[test]
    fn a_clock_pads_its_seconds() {
        assert_eq!(clock(125.9), "2:05");
    }
}
