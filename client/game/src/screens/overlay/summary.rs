//! The end of a round: won or lost, and its figures.

use ejecta_session::scene::Scene;
use ejecta_shared::pilot::Outcome;
use macroquad::prelude::{Color, Rect, vec2};

use super::scoreboard;
use crate::render::{Align, Canvas, TextStyle, accuracy, ending, grouped, palette, percent};
use crate::screens::keycaps::{self, Hint, Look};
use crate::screens::style;

const MOST_ROWS: usize = 6;
const FIGURES_END: f32 = 216.0;
const FOOT: f32 = 72.0;

/// `remark` says what the score is worth, or what comes next.
pub(super) fn draw(
    canvas: &mut Canvas,
    scene: &Scene,
    is_online: bool,
    remark: &str,
    hints: &[Hint],
) {
    let (verdict, colour) = verdict(scene);
    let has_table = scene.roster.len() > 1;
    let rows = scoreboard::rows_beside(canvas, FIGURES_END + 12.0 + FOOT).min(MOST_ROWS);
    let table = if has_table { scoreboard::height(scene, rows) + 12.0 } else { 0.0 };
    let mut panel = style::centred(canvas, vec2(scoreboard::WIDTH, FIGURES_END + table + FOOT));
    let has_foot = hints.iter().any(Hint::has_keys);
    if !has_foot {
        panel.h -= FOOT;
    }
    canvas.panel(panel, colour);
    let middle = panel.center().x;
    let headline = TextStyle::new(44.0, colour).bold().spaced(0.15).align(Align::Centre);
    let headline = style::shrunk(canvas, &verdict, headline, panel.w - 24.0);
    canvas.text(&verdict, vec2(middle, panel.y + 54.0), headline);
    let remark_style = style::body(palette::WARNING).align(Align::Centre);
    let remark_style = style::shrunk(canvas, remark, remark_style, panel.w - 24.0);
    canvas.text(remark, vec2(middle, panel.y + 102.0), remark_style);

    let figures = figures(scene);
    let inside = style::inset(panel, 28.0);
    for (index, (label, value)) in figures.iter().enumerate() {
        let x = inside.x + inside.w * (index as f32 + 0.5) / figures.len() as f32;
        let value_style =
            TextStyle::new(if canvas.is_narrow() { 22.0 } else { 30.0 }, palette::TEXT)
                .bold()
                .align(Align::Centre);
        canvas.text(value, vec2(x, panel.y + 152.0), value_style);
        canvas.text(label, vec2(x, panel.y + 184.0), style::heading().align(Align::Centre));
    }
    if has_table {
        let below = Rect { y: panel.y + FIGURES_END, ..panel };
        scoreboard::draw_table(canvas, scene, below, rows, is_online);
    }
    if !has_foot {
        return;
    }
    let y = panel.bottom() - FOOT;
    canvas.line(vec2(inside.x, y), vec2(inside.right(), y), style::rule());
    let look = Look { size: 18.0, key: palette::ACCENT, text: palette::TEXT };
    keycaps::draw_line(canvas, hints, y + FOOT / 2.0, look);
}

/// A match between sides crowns one player.
pub(super) fn verdict(scene: &Scene) -> (String, Color) {
    if let Some(defence) = &scene.defence {
        let (headline, colour, _) = ending(scene.round.outcome, defence);
        return (headline, colour);
    }
    let best = scene.roster.iter().map(|pilot| pilot.tally.score).max();
    let winners: Vec<_> = scene.roster.iter().filter(|it| Some(it.tally.score) == best).collect();
    match (scene.round.outcome, scene.contest.as_ref().map(|_| &winners[..])) {
        (_, Some([one])) if scene.you == Some(one.ship) => ("YOU WIN".to_owned(), palette::GOOD),
        (_, Some([one])) => (format!("{} WINS", one.name), palette::seat(one.seat)),
        (_, Some(_)) => ("A DRAW".to_owned(), palette::TEXT),
        (Outcome::Won, None) => ("ROUND WON".to_owned(), palette::GOOD),
        (_, None) => ("ROUND LOST".to_owned(), palette::DANGER),
    }
}

fn figures(scene: &Scene) -> Vec<(&'static str, String)> {
    let progress = if scene.objective.in_waves {
        ("WAVE", scene.world.wave.to_string())
    } else if scene.contest.is_some() {
        ("ROUNDS", scene.world.wave.to_string())
    } else if let Some(cleared) = scene.round.cleared {
        ("CLEARED", percent(cleared))
    } else {
        ("ROCKS LEFT", scene.round.rocks_left.to_string())
    };
    let mut figures = vec![progress, ("TIME", style::clock(scene.round.seconds))];
    if let Some(pilot) = scene.own_pilot() {
        figures.insert(0, ("SCORE", grouped(pilot.tally.score)));
        figures.push(("SHOTS", grouped(pilot.tally.shots)));
        figures.push(("HITS", accuracy(pilot.tally)));
    }
    figures
}
