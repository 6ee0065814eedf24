//! How a match came out: who won, everyone's figures and award, and the evening's tally.

use ejecta_session::scene::Scene;
use ejecta_shared::protocol::hangar::{Finisher, Podium};
use ejecta_shared::time::Tick;
use macroquad::math::{Rect, Vec2, vec2};

use super::{Evening, colour_of, draw_tick, ready_hint, with_own, words};
use crate::input::{Action, Device};
use crate::render::{Align, Canvas, Stroke, TextStyle, draw_emblem, grouped, palette};
use crate::screens::keycaps::{self, Legend, Look};
use crate::screens::{style, thumbs};

const WIDTH: f32 = 1_080.0;
const STEPS_HEIGHT: f32 = 140.0;
const STEP_WIDTH: f32 = 150.0;
/// The steps take this long to rise.
const RISE_SECONDS: f32 = 0.6;
const POINTS_WIDTH: f32 = 62.0;
const WAIT_HEIGHT: f32 = 34.0;
const HINTS_HEIGHT: f32 = 44.0;
/// On an upright phone, the tally has this many lines below the table.
const NARROW_TALLY_LINES: f32 = 5.0;

impl Evening {
    pub(in crate::screens) fn draw_podium(
        &self,
        canvas: &mut Canvas,
        scene: &Scene,
        legend: Legend,
    ) {
        let Some(podium) = &self.podium else { return };
        let (is_compact, is_narrow) = (canvas.is_compact(), canvas.is_narrow());
        let [head, line, padding] =
            if is_compact { [72.0, 24.0, 18.0] } else { [104.0, 27.0, 30.0] };
        let on_touch = legend.device == Device::Touch;
        let (buttons, hints) = if on_touch { (thumbs::FOOT, 0.0) } else { (0.0, HINTS_HEIGHT) };
        let (pitch, below) =
            if is_narrow { (2.0 * line, NARROW_TALLY_LINES * line) } else { (line, 0.0) };
        let room = canvas.size().y - buttons - 2.0 * style::COMPACT_MARGIN;
        let fixed = head + line + below + WAIT_HEIGHT + hints + 8.0;
        let rows = podium.finishers.len().max(if is_narrow { 0 } else { podium.evening.len() });
        let table = (rows as f32).min(((room - fixed) / pitch).floor().max(1.0)) * pitch;
        let has_steps = room - fixed - table >= STEPS_HEIGHT;
        let steps = if has_steps { STEPS_HEIGHT } else { 0.0 };
        let icons = if on_touch { thumbs::ICON_SIDE } else { 0.0 };
        let size =
            vec2(WIDTH.min(canvas.size().x - icons - style::COMPACT_MARGIN), fixed + steps + table);
        let y = style::COMPACT_MARGIN + 0.4 * (room - size.y);
        let panel = style::centred(canvas, size);
        let panel = Rect { x: panel.x.min(canvas.size().x - icons - panel.w), y, ..panel };
        style::veil(canvas, 0.4);
        canvas.panel(panel, palette::WARNING);

        let inside = style::inset(panel, padding);
        draw_verdict(canvas, scene, podium, Rect { y: panel.y, h: head, ..inside });
        if has_steps {
            let risen = if self.shows_podium { (self.age / RISE_SECONDS).min(1.0) } else { 1.0 };
            let foot = vec2(panel.center().x, panel.y + head + steps - 14.0);
            draw_steps(canvas, scene, podium, foot, 1.0 - (1.0 - risen).powi(3));
        }
        let mut list = Rect { y: panel.y + head + steps, h: line + table, ..inside };
        let tally = if is_narrow {
            Rect { y: list.bottom() + line / 2.0, h: below - line / 2.0, ..list }
        } else {
            let width = 0.23 * inside.w;
            list.w -= width + 1.4 * padding;
            let x = list.right() + 0.7 * padding;
            canvas.line(vec2(x, list.y), vec2(x, list.bottom()), style::rule());
            Rect { x: inside.right() - width, w: width, ..list }
        };
        self.draw_table(canvas, scene, podium, list, [line, pitch]);
        draw_tally(canvas, scene, podium, &self.hangar.you.name, tally, line);
        let foot = Rect { y: panel.bottom() - WAIT_HEIGHT - hints, h: WAIT_HEIGHT, ..inside };
        self.draw_foot(canvas, scene, legend, foot);
    }

    fn draw_table(
        &self,
        canvas: &mut Canvas,
        scene: &Scene,
        podium: &Podium,
        place: Rect,
        [line, pitch]: [f32; 2],
    ) {
        let is_own = |finisher: &&Finisher| finisher.name == self.hangar.you.name;
        let most = ((place.h - line) / pitch).round() as usize;
        let rows = with_own(podium.finishers.iter().collect(), most, is_own);
        let [names, figures] = if pitch > line { [0.4, 1.0] } else { [0.26, 0.63] };
        let cells = |canvas: &mut Canvas, cells: &[String], y: f32, look: TextStyle| {
            let width = place.w * (figures - names) / cells.len() as f32;
            for (index, cell) in cells.iter().enumerate() {
                let text = cell.parse().map_or_else(|_| cell.clone(), grouped);
                let at = vec2(place.x + place.w * names + width * (index + 1) as f32, y);
                let look = style::shrunk(canvas, &text, look, width - 12.0);
                canvas.text(&text, at, look.align(Align::Right));
            }
        };
        let pilots = words::counted(podium.finishers.len(), "pilot").to_uppercase();
        let headings: Vec<_> = podium.columns.iter().map(|it| it.to_uppercase()).collect();
        canvas.text(&pilots, vec2(place.x, place.y + line / 2.0), style::heading());
        cells(canvas, &headings, place.y + line / 2.0, column_heading());
        for (index, finisher) in rows.into_iter().enumerate() {
            let row = Rect { y: place.y + line + pitch * index as f32, h: pitch, ..place };
            let (colour, y) = (colour_of(scene, &finisher.name), row.y + line / 2.0);
            if is_own(&finisher) {
                let band = Rect { x: row.x - 8.0, w: row.w + 16.0, ..row };
                canvas.fill(band, colour.with_alpha(0.14));
            }
            let look = TextStyle::new(0.7 * line, palette::TEXT);
            canvas.text(&finisher.rank.to_string(), vec2(row.x, y), style::small(palette::DIM));
            let (at, width) = (vec2(row.x + line, y), row.w * names - line - 14.0);
            let end =
                style::squeeze(canvas, &finisher.name, at, TextStyle { colour, ..look }, width);
            if self.pilots().any(|it| it.ready && it.name == finisher.name) {
                draw_tick(canvas, vec2(row.x + line + end + 14.0, y));
            }
            cells(canvas, &finisher.figures, y, look);
            let left = row.x + if pitch > line { line } else { row.w * figures + 0.8 * line };
            let look = style::small(palette::WARNING);
            let look = style::shrunk(canvas, &finisher.award, look, row.right() - left);
            canvas.text(&finisher.award, vec2(left, y + pitch - line), look);
        }
    }

    fn draw_foot(&self, canvas: &mut Canvas, scene: &Scene, legend: Legend, place: Rect) {
        canvas.line(place.point(), vec2(place.right(), place.y), style::rule());
        let next = format!("Next: {}", words::next_match(&self.hangar));
        let wait = words::wait(&self.hangar, Tick(scene.world.tick));
        let text = wait.map_or(next.clone(), |wait| format!("{next}.  {wait}."));
        let look = style::small(palette::TEXT).align(Align::Centre);
        canvas.text(&text, place.center(), style::shrunk(canvas, &text, look, place.w));
        let hints = [
            self.toggle_ready().map(|_| ready_hint(legend, self.ready_label())),
            self.shows_podium.then(|| legend.fixed(&["Esc"], &["Pad B"], "Hangar")),
            self.leads().then(|| legend.hint(&[Action::Lead], "Change the match")),
            Some(legend.hint(&[Action::Chat], "Chat")),
        ];
        let hints: Vec<_> = hints.into_iter().flatten().collect();
        let look = Look { size: 18.0, key: palette::ACCENT, text: palette::TEXT };
        keycaps::draw_line(canvas, &hints, place.bottom() + 0.4 * HINTS_HEIGHT, look);
    }
}

fn draw_verdict(canvas: &mut Canvas, scene: &Scene, podium: &Podium, place: Rect) {
    let colour = match &podium.finishers[..] {
        [winner, second, ..] if second.rank > 1 => colour_of(scene, &winner.name),
        _ => palette::TEXT,
    };
    let colour = if colour == palette::DIM { palette::TEXT } else { colour };
    let lines = [
        (format!("Match {}  ·  {}", podium.number, podium.summary), style::heading(), 0.26),
        (podium.verdict.clone(), TextStyle { size: 0.42 * place.h, ..style::title(colour) }, 0.64),
    ];
    for (text, look, depth) in lines {
        let text = text.to_uppercase();
        let look = style::shrunk(canvas, &text, look.align(Align::Centre), place.w);
        canvas.text(&text, vec2(place.center().x, place.y + depth * place.h), look);
    }
}

/// The best three, each on a step as high as their rank. `foot` is the middle of the floor.
fn draw_steps(canvas: &mut Canvas, scene: &Scene, podium: &Podium, foot: Vec2, risen: f32) {
    let width = STEP_WIDTH.min(canvas.size().x / 3.6);
    let shift = if podium.finishers.len() == 2 { 0.5 } else { 0.0 };
    for (finisher, side) in podium.finishers.iter().zip([0.0, -1.0, 1.0]) {
        let colour = colour_of(scene, &finisher.name);
        let height = (88.0 - 20.0 * finisher.rank.min(3) as f32) * risen;
        let middle = foot.x + (side + shift) * (width + 6.0);
        let step = Rect::new(middle - width / 2.0, foot.y - height, width, height);
        canvas.fill(step, colour.with_alpha(0.12));
        canvas.frame(step, Stroke::new(colour, 1.2).glow(5.0).faded(0.8));
        let ship = vec2(middle, step.y - 22.0);
        if finisher.rank == 1 {
            canvas.halo(ship, 56.0, colour.with_alpha(0.35 * risen));
        }
        draw_emblem(canvas, ship, 1.4, colour);
        let look = TextStyle::new(18.0, colour.with_alpha(risen)).bold().align(Align::Centre);
        style::squeeze(canvas, &finisher.name, step.center(), look, width - 12.0);
    }
}

/// As much of the evening's tally as fits in `place`.
pub(super) fn draw_tally(
    canvas: &mut Canvas,
    scene: &Scene,
    podium: &Podium,
    own_name: &str,
    place: Rect,
    line: f32,
) {
    let most = (place.h / line - 0.99).max(0.0) as usize;
    let rows = with_own(podium.evening.iter().collect(), most, |it| it.name == own_name);
    let mut row = Rect { h: line, ..place };
    let mut draw = |canvas: &mut Canvas, [name, wins, points]: [&str; 3], looks: [TextStyle; 2]| {
        let (end, figure) = (vec2(row.right(), row.center().y), looks[1].align(Align::Right));
        canvas.text(points, end, style::shrunk(canvas, points, figure, POINTS_WIDTH - 8.0));
        let taken = POINTS_WIDTH + canvas.text(wins, end - Vec2::X * POINTS_WIDTH, figure);
        style::squeeze(canvas, name, end.with_x(row.x), looks[0], row.w - taken - 8.0);
        row.y += line;
    };
    if !rows.is_empty() {
        draw(canvas, ["TALLY", "WINS", "POINTS"], [style::heading(), column_heading()]);
    }
    for score in rows {
        let looks = [colour_of(scene, &score.name), palette::TEXT].map(style::small);
        draw(canvas, [&score.name, &score.wins.to_string(), &grouped(score.score)], looks);
    }
}

fn column_heading() -> TextStyle {
    TextStyle { size: 13.0, ..style::heading().spaced(0.0) }
}
