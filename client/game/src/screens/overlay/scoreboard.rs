//! Every pilot's figures, the best first, and who watches.

use ejecta_session::scene::Scene;
use ejecta_shared::pilot::Side;
use ejecta_shared::state::RosterEntry;
use macroquad::math::{Rect, vec2};

use crate::render::{Align, Canvas, TextStyle, accuracy, grouped, palette, ranking};
use crate::screens::style;

pub(super) const WIDTH: f32 = 720.0;
const PADDING: f32 = 28.0;
const LINE: f32 = 30.0;
/// The height of the spectators' line.
const GALLERY: f32 = 36.0;
const MOST_ROWS: usize = 14;
const HEADINGS: [&str; 5] = ["SCORE", "LIVES", "DEATHS", "HITS", "PING"];

/// Where each column ends, as a share of the width, if it is shown.
type Columns = [Option<f32>; HEADINGS.len()];

fn columns(is_narrow: bool, is_online: bool) -> Columns {
    match (is_narrow, is_online) {
        (false, true) => [Some(0.52), Some(0.63), Some(0.76), Some(0.87), Some(1.0)],
        (false, false) => [Some(0.58), Some(0.72), Some(0.87), Some(1.0), None],
        (true, true) => [Some(0.63), Some(0.8), None, None, Some(1.0)],
        (true, false) => [Some(0.63), Some(0.8), None, Some(1.0), None],
    }
}

/// It keeps clear of so much of the window's `foot`.
pub(super) fn draw(canvas: &mut Canvas, scene: &Scene, server: Option<&str>, foot: f32) {
    let gallery = if scene.spectators.is_empty() { 0.0 } else { GALLERY };
    let rows = rows_beside(canvas, 96.0 + gallery + foot).min(MOST_ROWS);
    let panel = style::centred(canvas, vec2(WIDTH, height(scene, rows) + 96.0 + gallery));
    let panel = Rect { y: panel.y - foot / 2.0, ..panel };
    canvas.panel(panel, palette::ACCENT);
    let line = Rect { y: panel.y + 20.0, h: 44.0, ..style::inset(panel, PADDING) };
    let game = style::game_name(scene.rules.mode, scene.rules.difficulty);
    let about = format!("{game} · {}", style::clock(scene.round.seconds));
    let styles = [style::body(palette::TEXT).bold(), style::small(palette::DIM)];
    style::pair(canvas, [server.unwrap_or("Scoreboard"), &about], line, styles);
    draw_table(canvas, scene, Rect { y: line.bottom() + 8.0, ..panel }, rows, server.is_some());
    if gallery > 0.0 {
        let top = line.bottom() + height(scene, rows) + 16.0;
        draw_spectators(canvas, &scene.spectators, Rect { y: top, h: gallery, ..line });
    }
}

fn draw_spectators(canvas: &mut Canvas, names: &[String], place: Rect) {
    canvas.line(place.point(), vec2(place.right(), place.y), style::rule());
    let at = vec2(place.x, place.center().y + 2.0);
    let taken = canvas.text(&format!("{} WATCHING", names.len()), at, style::heading()) + 16.0;
    let look = style::small(palette::TEXT);
    let names = canvas.elide(&names.join(", "), look, place.w - taken);
    canvas.text(&names, at + vec2(taken, 0.0), look);
}

/// How many pilots fit in the window with `taken` of its height gone.
pub(super) fn rows_beside(canvas: &Canvas, taken: f32) -> usize {
    ((canvas.size().y - 2.0 * style::COMPACT_MARGIN - taken) / LINE - 1.0).max(1.0) as usize
}

pub(super) fn height(scene: &Scene, most_rows: usize) -> f32 {
    (scene.roster.len().min(most_rows) + 1) as f32 * LINE
}

/// From the top of `panel`, within its padding.
pub(super) fn draw_table(
    canvas: &mut Canvas,
    scene: &Scene,
    panel: Rect,
    most_rows: usize,
    is_online: bool,
) {
    let columns = columns(canvas.is_narrow(), is_online);
    let mut line = Rect { y: panel.y, h: LINE, ..style::inset(panel, PADDING) };
    let pilots = format!(
        "{} {}",
        scene.roster.len(),
        if scene.roster.len() == 1 { "PILOT" } else { "PILOTS" }
    );
    canvas.text(&pilots, vec2(line.x, line.center().y), style::heading());
    let mut headings = HEADINGS;
    if scene.contest.is_some() {
        headings[1] = "SIDE";
    }
    draw_cells(canvas, columns, headings.map(String::from), line, style::heading());
    for (place, pilot) in ranking(scene, most_rows) {
        line.y += LINE;
        if scene.you == Some(pilot.ship) {
            let band = Rect { x: line.x - 10.0, w: line.w + 20.0, ..line };
            canvas.fill(band, palette::ACCENT.with_alpha(0.14));
        }
        let at = vec2(line.x, line.center().y);
        canvas.text(&place.to_string(), at, style::small(palette::DIM));
        let name_style = style::body(palette::seat(pilot.seat));
        let name = canvas.elide(&pilot.name, name_style, line.w * 0.32);
        canvas.text(&name, at + vec2(38.0, 0.0), name_style);
        let colour = if scene.is_out(pilot) { palette::DIM } else { palette::TEXT };
        draw_cells(canvas, columns, cells(scene, pilot), line, style::body(colour));
    }
}

fn cells(scene: &Scene, pilot: &RosterEntry) -> [String; 5] {
    let ping = pilot.ping_ms.map_or("—".to_owned(), |ms| format!("{ms} ms"));
    let lives = match scene.side_of(pilot) {
        Some(Side::Pursuers) => "hunts".to_owned(),
        Some(_) => "flies".to_owned(),
        None if scene.contest.is_some() => "waits".to_owned(),
        None => scene.world.crew_lives.map_or(pilot.tally.lives, u32::from).to_string(),
    };
    [grouped(pilot.tally.score), lives, pilot.tally.deaths.to_string(), accuracy(pilot.tally), ping]
}

fn draw_cells(canvas: &mut Canvas, ends: Columns, cells: [String; 5], line: Rect, text: TextStyle) {
    for (cell, end) in cells.iter().zip(ends).filter_map(|(cell, end)| Some((cell, end?))) {
        canvas.text(cell, vec2(line.x + line.w * end, line.center().y), text.align(Align::Right));
    }
}

#[cfg(test)]
mod tests {
    use ejecta_shared::pilot::Id;
    use ejecta_shared::state::Tally;

    use super::*;

    #[test]
    fn only_a_game_on_a_server_shows_pings() {
        let scene = Scene { roster: vec![RosterEntry::default()], ..Scene::default() };
        let [solo, online] = [false, true].map(|is_online| {
            let mut canvas = Canvas::new();
            draw_table(&mut canvas, &scene, Rect::new(0.0, 0.0, WIDTH, 200.0), 1, is_online);
            canvas.glyphs()
        });
        assert_eq!(online - solo, "PING—".chars().count());
    }

    #[test]
    fn in_a_crowd_you_still_see_your_own_place() {
        let pilot = |n: u32| RosterEntry {
            ship: Id(n.into()),
            tally: Tally { score: n, ..Tally::default() },
            ..RosterEntry::default()
        };
        let scene =
            Scene { roster: (1..=256).map(pilot).collect(), you: Some(Id(7)), ..Scene::default() };
        let rows: Vec<_> =
            ranking(&scene, 3).iter().map(|(place, p)| (*place, p.tally.score)).collect();
        assert_eq!(rows, [(1, 256), (2, 255), (250, 7)]);
    }
}
