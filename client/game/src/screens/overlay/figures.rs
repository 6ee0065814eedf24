//! How the link to the server is doing.

use ejecta_session::NetStats;
use macroquad::math::Rect;

use crate::render::{Canvas, grouped, palette};
use crate::screens::style::{self, MARGIN};

const WIDTH: f32 = 250.0;
const LINE: f32 = 24.0;
const PADDING: f32 = 14.0;

pub(super) fn draw(canvas: &mut Canvas, stats: NetStats) {
    let count = |number: u64| grouped(number.try_into().unwrap_or(u32::MAX));
    let percent = |share: f64| format!("{:.1}%", share * 100.0);
    let figures = [
        ("Round trip", format!("{} ms", stats.round_trip.as_millis())),
        ("Loss down", percent(stats.loss_down)),
        ("Loss up", percent(stats.loss_up)),
        ("Down", format!("{} bytes/s", count(stats.bytes_down))),
        ("Up", format!("{} bytes/s", count(stats.bytes_up))),
        ("Corrections", count(stats.corrections)),
    ];
    let height = figures.len() as f32 * LINE + 2.0 * PADDING;
    let panel = Rect::new(canvas.size().x - MARGIN - WIDTH, style::BELOW_HUD, WIDTH, height);
    canvas.panel(panel, palette::DIM);
    let mut line = Rect { h: LINE, ..style::inset(panel, PADDING) };
    for (label, value) in figures {
        style::pair(canvas, [label, &value], line, [palette::DIM, palette::TEXT].map(style::small));
        line.y += LINE;
    }
}
