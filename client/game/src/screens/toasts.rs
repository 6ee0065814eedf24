//! Short messages at the top of the window, which go away by themselves.

use macroquad::color::Color;
use macroquad::math::{Rect, vec2};

use super::style;
use crate::render::{Align, Canvas, palette};

const MOST_SHOWN: usize = 3;
const MAX_WIDTH: f32 = 720.0;
const LINE: f32 = 22.0;
const PADDING: f32 = 12.0;

#[derive(Debug, Default)]
pub(crate) struct Toasts(Vec<Toast>);

#[derive(Debug)]
struct Toast {
    text: String,
    colour: Color,
    seconds_left: f64,
}

impl Toasts {
    /// Replaces the last message of its kind.
    pub fn tell(&mut self, text: impl Into<String>) {
        self.0.retain(|toast| toast.colour != palette::ACCENT);
        self.push(Toast { text: text.into(), colour: palette::ACCENT, seconds_left: 2.5 });
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.push(Toast { text: text.into(), colour: palette::WARNING, seconds_left: 12.0 });
    }

    pub fn latest(&self) -> Option<&str> {
        self.0.last().map(|toast| toast.text.as_str())
    }

    pub fn advance(&mut self, seconds: f64) {
        self.0.iter_mut().for_each(|toast| toast.seconds_left -= seconds);
        self.0.retain(|toast| toast.seconds_left > 0.0);
    }

    pub fn draw(&self, canvas: &mut Canvas, in_menu: bool) {
        let text = style::small(palette::TEXT).align(Align::Centre);
        let middle = canvas.size().x / 2.0;
        let mut top = if in_menu { PADDING } else { style::BELOW_HUD };
        for toast in &self.0 {
            let lines = canvas.wrap(&toast.text, text, MAX_WIDTH.min(2.0 * middle - 5.0 * PADDING));
            let widest = lines.iter().map(|line| canvas.measure(line, text)).fold(0.0, f32::max);
            let (width, height) =
                (widest + 4.0 * PADDING, lines.len() as f32 * LINE + 2.0 * PADDING);
            canvas.panel(Rect::new(middle - width / 2.0, top, width, height), toast.colour);
            for (index, line) in lines.iter().enumerate() {
                canvas.text(line, vec2(middle, top + PADDING + (index as f32 + 0.5) * LINE), text);
            }
            top += height + PADDING;
        }
    }

    fn push(&mut self, toast: Toast) {
        self.0.push(toast);
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }
}
