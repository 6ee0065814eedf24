//! An announcement across the picture, and the margins that it shares with the figures.

use macroquad::prelude::{Color, Vec2, vec2};

use super::{Align, Canvas, Stroke, TextStyle, palette};

pub(super) const MARGIN: f32 = 24.0;
pub(super) const FIGURES_WIDTH: f32 = 190.0;
const HEADLINE_MARGIN: f32 = 230.0;

/// Large letters between two rules, which spread as `progress` goes from 0 to 1. Returns their middle.
pub(super) fn draw_headline(
    canvas: &mut Canvas,
    text: &str,
    [letters, rules]: [Color; 2],
    opacity: f32,
    progress: f32,
) -> Vec2 {
    let at = canvas.size() * vec2(0.5, if canvas.is_narrow() { 0.36 } else { 0.25 });
    let style = TextStyle::new(48.0, letters.with_alpha(opacity)).bold().align(Align::Centre);
    // It keeps clear of the scores at its left, except where it is below them.
    let room = canvas.size().x - 2.0 * if canvas.is_narrow() { MARGIN } else { HEADLINE_MARGIN };
    let size = style.size * (room / canvas.measure(text, style.spaced(0.3))).min(1.0);
    let width = canvas.text(text, at, TextStyle { size, ..style }.spaced(0.2 + 0.1 * progress));
    let rule = Stroke::new(rules, 1.5).glow(8.0).faded(opacity);
    let length = ((room - width) / 2.0 - 28.0).min(170.0) * opacity;
    for side in [-1.0, 1.0].into_iter().filter(|_| length > 0.0) {
        let start = at + Vec2::X * side * (width / 2.0 + 28.0);
        canvas.streak(start, start + Vec2::X * side * length, rule);
    }
    at
}

/// A line under the headline whose middle is `at`.
pub(super) fn draw_subhead(canvas: &mut Canvas, text: &str, at: Vec2, opacity: f32) {
    let style = TextStyle::new(20.0, palette::TEXT.with_alpha(opacity)).align(Align::Centre);
    let room = canvas.size().x - 2.0 * if canvas.is_narrow() { MARGIN } else { FIGURES_WIDTH };
    for (row, line) in canvas.wrap(text, style, room).iter().enumerate() {
        canvas.text(line, at + Vec2::Y * (44.0 + 25.0 * row as f32), style);
    }
}
