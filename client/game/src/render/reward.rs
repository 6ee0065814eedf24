//! The banner of a cleared wave, and its figures. It has no panel: the next wave begins under it.

use macroquad::prelude::{Color, Vec2, vec2};

use super::headline::{self, MARGIN};
use super::{Align, Canvas, TextStyle, accuracy, clock, grouped, palette};
use crate::waves::{ClearedWave, SETTLING_SECONDS};

pub(super) const SECONDS: f32 = 4.5;
const FADE_IN_SECONDS: f32 = 0.2;
const FADE_OUT_SECONDS: f32 = 0.5;
/// The figures come one by one.
const FIGURE_DELAY: f32 = 0.25;
const FIGURE_PITCH: f32 = 150.0;
/// Below the headline: the figures, their labels, and the honours.
const ROWS: [f32; 3] = [56.0, 82.0, 116.0];
const COMPACT_SCALE: f32 = 0.78;
const HONOUR_GAP: f32 = 30.0;

pub(super) fn draw(canvas: &mut Canvas, cleared: &ClearedWave) {
    let opacity = |from: f32| {
        let (shown, left) = (cleared.age - from, SECONDS - cleared.age);
        (shown / FADE_IN_SECONDS).min(left / FADE_OUT_SECONDS).clamp(0.0, 1.0)
    };
    let headline = format!("WAVE {} CLEARED", cleared.wave);
    let colours = [palette::GOOD; 2];
    let top =
        headline::draw_headline(canvas, &headline, colours, opacity(0.0), cleared.age / SECONDS);
    let scale = if canvas.is_compact() { COMPACT_SCALE } else { 1.0 };
    let figures = figures(cleared);
    for (index, (label, value)) in figures.iter().enumerate() {
        let opacity = opacity(FIGURE_DELAY * (index + 1) as f32);
        let x = FIGURE_PITCH * (index as f32 - (figures.len() - 1) as f32 / 2.0);
        let style = TextStyle::new(32.0 * scale, palette::TEXT.with_alpha(opacity)).bold();
        canvas.text(value, top + vec2(x, ROWS[0]) * scale, style.align(Align::Centre));
        let style = TextStyle::new(14.0, palette::TEXT.with_alpha(0.75 * opacity)).spaced(0.15);
        canvas.text(label, top + vec2(x, ROWS[1]) * scale, style.align(Align::Centre));
    }
    let at = top + Vec2::Y * ROWS[2] * scale;
    draw_honours(canvas, &honours(cleared), at, 21.0 * scale, opacity(SETTLING_SECONDS));
}

/// The points count up.
fn figures(cleared: &ClearedWave) -> Vec<(&'static str, String)> {
    let counted = f64::from((cleared.age / SETTLING_SECONDS).min(1.0));
    let points = grouped((f64::from(cleared.gain.score) * counted) as u32);
    let mut figures = Vec::from_iter(cleared.seconds.map(|seconds| ("TIME", clock(seconds))));
    figures.push(("POINTS", format!("+{points}")));
    figures.extend((cleared.gain.shots > 0).then(|| ("ACCURACY", accuracy(cleared.gain))));
    figures
}

fn honours(cleared: &ClearedWave) -> Vec<(String, Color)> {
    let best = cleared.best.as_ref().map(|best| {
        (format!("BEST: {} +{}", best.name, grouped(best.points)), palette::seat(best.seat))
    });
    let flawless = cleared.no_ship_lost.then(|| ("NO SHIP LOST".to_owned(), palette::WARNING));
    flawless.into_iter().chain(best).collect()
}

/// Side by side, and smaller if they would not fit.
fn draw_honours(canvas: &mut Canvas, all: &[(String, Color)], at: Vec2, size: f32, opacity: f32) {
    let style = TextStyle::new(size, palette::TEXT).bold().spaced(0.08);
    let widths = all.iter().map(|(text, _)| canvas.measure(text, style) + HONOUR_GAP);
    let width = widths.sum::<f32>() - HONOUR_GAP;
    let fit = ((canvas.size().x - 2.0 * MARGIN) / width).min(1.0);
    let mut pen = at - Vec2::X * width * fit / 2.0;
    for (text, colour) in all {
        let style = TextStyle { size: size * fit, colour: colour.with_alpha(opacity), ..style };
        pen.x += canvas.text(text, pen, style) + HONOUR_GAP * fit;
    }
}
