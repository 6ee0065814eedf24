//! The first screen of someone who comes between two rounds, and has no result to be shown.

use ejecta_session::scene::Scene;
use macroquad::math::vec2;

use crate::render::{Align, Canvas, TextStyle, palette};
use crate::screens::style;

pub(super) fn draw(canvas: &mut Canvas, scene: &Scene, seconds_left: f64) {
    let panel = style::centred(canvas, vec2(560.0, 170.0));
    canvas.panel(panel, palette::ACCENT);
    let lines = [
        (
            format!("NEXT ROUND IN {}", seconds_left.ceil().max(1.0)),
            TextStyle { size: 36.0, ..style::title(palette::ACCENT) },
            52.0,
        ),
        (welcome(scene).to_owned(), style::prose(), 102.0),
        (
            style::game_name(scene.rules.mode, scene.rules.difficulty),
            style::small(palette::DIM).align(Align::Centre),
            134.0,
        ),
    ];
    for (text, look, depth) in lines {
        let look = style::shrunk(canvas, &text, look, panel.w - 2.0 * style::MARGIN);
        canvas.text(&text, vec2(panel.center().x, panel.y + depth), look);
    }
}

fn welcome(scene: &Scene) -> &'static str {
    match scene.you {
        Some(_) => "You have come between rounds. Get ready to fly.",
        None => "You have come between rounds.",
    }
}
