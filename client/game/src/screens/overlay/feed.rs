//! The lines at the foot of a game: chat, and who came, left or died.

use std::collections::VecDeque;

use ejecta_session::scene::Scene;
use ejecta_shared::pilot::{Cause, Event};
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line};
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use crate::platform::Prompt;
use crate::render::{Canvas, Stroke, TextStyle, palette};
use crate::screens::field::{Caret, Edit};
use crate::screens::style::{self, MARGIN};

const KEPT_LINES: usize = 50;
const NEWS_SECONDS: f64 = 5.0;
const CHAT_SECONDS: f64 = 12.0;
const WIDTH: f32 = 500.0;
const LINE: f32 = 23.0;
/// Rows of text after which no older line is shown: in flight, and while the player types.
const ROWS: [usize; 2] = [6, 12];
/// Above the window's foot, which has the key hints.
const RAISE: f32 = 62.0;
const BESIDE_STICK: f32 = 180.0;

#[derive(Debug)]
struct Line {
    /// In its pilot's colour, before the text.
    name: String,
    colour: Color,
    text: String,
    is_chat: bool,
    seconds_left: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Feed {
    lines: VecDeque<Line>,
}

impl Feed {
    pub fn chat(&mut self, scene: &Scene, name: &str, text: &str) {
        self.push(scene, name, format!(": {text}"), true);
    }

    /// Such as "joined".
    pub fn news(&mut self, scene: &Scene, name: &str, deed: &str) {
        self.push(scene, name, format!(" {deed}"), false);
    }

    /// From the game itself, and worth as much time as chat.
    pub fn announce(&mut self, text: String) {
        let (name, colour) = (String::new(), palette::ACCENT);
        self.add(Line { name, colour, text, is_chat: true, seconds_left: CHAT_SECONDS });
    }

    pub fn advance(&mut self, scene: &Scene, seconds: f64) {
        self.lines.iter_mut().for_each(|line| line.seconds_left -= seconds);
        for event in &scene.world.events {
            if let Event::Death { ship, cause, by, .. } = event
                && let Some(pilot) = scene.pilot(*ship)
            {
                let catch = scene.player_of(*by).map(|it| format!("was caught by {}", it.name));
                self.news(scene, &pilot.name, catch.as_deref().unwrap_or(fate(*cause)));
            } else if let Event::Rescue { ship, by, .. } = event
                && let Some((pilot, rescuer)) = scene.pilot(*ship).zip(scene.pilot(*by))
            {
                self.news(scene, &rescuer.name, &format!("rescued {}", pilot.name));
            }
        }
    }

    /// With a draft, older chat comes back to be answered.
    pub(super) fn draw(&self, canvas: &mut Canvas, draft: Option<&Draft>) {
        // On a phone it is above the thumbs, or between them and above the buttons.
        let (left, raise) = match (canvas.is_narrow(), canvas.is_compact()) {
            (true, _) => (MARGIN, 3.0 * RAISE),
            (_, true) => (BESIDE_STICK, 1.3 * RAISE),
            _ => (MARGIN, RAISE),
        };
        let width = WIDTH.min(canvas.size().x - left - MARGIN);
        let mut y = canvas.size().y - raise;
        if let Some(draft) = draft {
            draft.draw(canvas, Rect::new(left, y - 18.0, width, 32.0));
            y -= 38.0;
        }
        let mut room = ROWS[usize::from(draft.is_some())] / if canvas.is_compact() { 2 } else { 1 };
        for line in self.lines.iter().rev() {
            let recalled = draft.is_some() && line.is_chat;
            let opacity = if recalled { 1.0 } else { line.seconds_left.min(1.0) as f32 };
            if opacity <= 0.0 || room == 0 {
                continue;
            }
            let rows = canvas.wrap(&(line.name.clone() + &line.text), line.style(1.0), width);
            room = room.saturating_sub(rows.len());
            y -= LINE * rows.len() as f32;
            line.draw(canvas, &rows, vec2(left, y + LINE), opacity);
        }
    }

    fn push(&mut self, scene: &Scene, name: &str, text: String, is_chat: bool) {
        let pilot = scene.roster.iter().find(|pilot| *pilot.name == *name);
        let colour = pilot.map_or(palette::DIM, |pilot| palette::seat(pilot.seat));
        let seconds_left = if is_chat { CHAT_SECONDS } else { NEWS_SECONDS };
        self.add(Line { name: name.to_owned(), colour, text, is_chat, seconds_left });
    }

    /// In a crowd, deaths would push out the chat, so old news goes first.
    fn add(&mut self, line: Line) {
        let news = self.lines.iter().filter(|line| !line.is_chat).count();
        if !line.is_chat && news >= ROWS[0] / 2 {
            let oldest = self.lines.iter().position(|line| !line.is_chat);
            self.lines.remove(oldest.unwrap_or(0));
        } else if self.lines.len() == KEPT_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back(line);
    }
}

impl Line {
    fn style(&self, opacity: f32) -> TextStyle {
        let colour = match (self.name.is_empty(), self.is_chat) {
            (true, _) => self.colour,
            (false, true) => palette::TEXT,
            (false, false) => palette::DIM,
        };
        TextStyle::new(17.0, colour.with_alpha(opacity))
    }

    fn draw(&self, canvas: &mut Canvas, rows: &[String], start: Vec2, opacity: f32) {
        for (index, row) in rows.iter().enumerate() {
            let mut at = start + Vec2::Y * LINE * index as f32;
            let rest = row.strip_prefix(&self.name).filter(|_| index == 0);
            if rest.is_some() {
                at.x += canvas.text(
                    &self.name,
                    at,
                    TextStyle::new(17.0, self.colour.with_alpha(opacity)),
                );
            }
            canvas.text(rest.unwrap_or(row), at, self.style(opacity));
        }
    }
}

fn fate(cause: Cause) -> &'static str {
    match cause {
        Cause::Rock => "hit a rock",
        Cause::Saucer => "rammed a saucer",
        Cause::Missile => "was shot down",
        Cause::Pursuer => "was caught by the pursuer",
        _ => "died",
    }
}

/// A line of chat as it is being typed.
#[derive(Debug, Default)]
pub(super) struct Draft {
    text: String,
    caret: Caret,
}

impl Draft {
    pub fn edit(&mut self, edit: &Edit) {
        self.caret.edit(&mut self.text, edit, MAX_CHAT_CHARS);
    }

    pub fn prompt(&self) -> Prompt {
        let (label, text) = ("Say".to_owned(), self.text.clone());
        Prompt { label, text, max_chars: MAX_CHAT_CHARS, secret: false }
    }

    pub fn finish(self) -> Option<String> {
        Some(clean_line(&self.text, MAX_CHAT_CHARS)).filter(|line| !line.is_empty())
    }

    fn draw(&self, canvas: &mut Canvas, place: Rect) {
        canvas.fill(place, palette::SPACE.with_alpha(0.8));
        canvas.frame(place, Stroke::new(palette::ACCENT, 1.0));
        let prompt = vec2(place.x + 10.0, place.center().y);
        let taken = canvas.text("SAY", prompt, style::heading()) + 20.0;
        let inside = Rect { x: place.x + taken, w: place.w - taken - 10.0, ..place };
        self.caret.draw(canvas, &self.text, inside, TextStyle::new(17.0, palette::TEXT));
    }
}

#[cfg(test)]
impl Feed {
    pub(super) fn texts(&self) -> Vec<String> {
        self.lines.iter().map(|line| line.name.clone() + &line.text).collect()
    }
}
