//! Hints that show a key as a little key, with what it does.

use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::style;
use crate::input::{Action, Bindings, Button, Device, Key, Layout};
use crate::render::{Align, Canvas, Stroke, TextStyle, palette};

/// Names the player's own buttons.
#[derive(Clone, Copy)]
pub(crate) struct Legend<'a> {
    pub bindings: &'a Bindings,
    pub layout: &'a Layout,
    /// A touch screen's buttons say what they do, so it has no hints.
    pub device: Device,
}

impl Legend<'_> {
    /// The first button of each action, on the device in use.
    pub(super) fn hint(self, actions: &[Action], text: &str) -> Hint {
        Hint::new(actions.iter().filter_map(|&action| self.first(action)).collect(), text)
    }

    /// Every key of one action.
    pub(super) fn all_keys(self, action: Action) -> Hint {
        let keys = self.bindings.buttons(action).iter().filter(|button| !button.is_pad());
        let escape = (action == Action::Menu).then_some(&Button::Key(Key::Escape));
        Hint::new(escape.into_iter().chain(keys).map(|&key| self.layout.label(key)).collect(), "")
    }

    /// For buttons that cannot be rebound.
    pub(super) fn fixed(self, keys: &[&str], pad: &[&str], text: &str) -> Hint {
        let labels = match self.device {
            Device::Keys => keys,
            Device::Pad => pad,
            Device::Touch => &[],
        };
        Hint::new(labels.iter().map(|&label| label.to_owned()).collect(), text)
    }

    fn first(self, action: Action) -> Option<String> {
        let mut buttons = self.bindings.buttons(action).iter();
        let on_pad = self.device == Device::Pad;
        match (action, self.device) {
            (_, Device::Touch) => None,
            (Action::Menu, Device::Keys) => Button::Key(Key::Escape).name(),
            _ => buttons.find(|b| b.is_pad() == on_pad).map(|&b| self.layout.label(b)),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub size: f32,
    pub key: Color,
    pub text: Color,
}

impl Look {
    pub const PLAIN: Look = Look { size: 16.0, key: palette::TEXT, text: palette::DIM };
    pub const QUIET: Look = Look { size: 14.0, key: palette::DIM, text: palette::DIM };
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Hint {
    keys: Vec<String>,
    text: String,
}

impl Hint {
    pub fn new(labels: Vec<String>, text: &str) -> Hint {
        let arrows = [("Left", "←"), ("Right", "→"), ("Up", "↑"), ("Down", "↓")];
        let symbol = |label: String| {
            arrows.iter().find(|(name, _)| *name == label).map_or(label, |(_, a)| (*a).to_owned())
        };
        Hint { keys: labels.into_iter().map(symbol).collect(), text: text.to_owned() }
    }

    pub fn has_keys(&self) -> bool {
        !self.keys.is_empty()
    }

    pub fn width(&self, canvas: &Canvas, look: Look) -> f32 {
        let caps = self.keys.iter().map(|key| cap_size(canvas, key, look).x + look.size * 0.3);
        let text = canvas.measure(&self.text, TextStyle::new(look.size, look.text));
        caps.sum::<f32>() + look.size * 0.2 + text
    }

    /// From the middle of its left end.
    pub fn draw(&self, canvas: &mut Canvas, mut at: Vec2, look: Look) {
        for key in &self.keys {
            let size = cap_size(canvas, key, look);
            let cap = Rect::new(at.x, at.y - size.y / 2.0, size.x, size.y);
            canvas.fill(cap, palette::SPACE.with_alpha(0.6 * look.key.a));
            canvas.frame(cap, Stroke::new(look.key.with_alpha(0.6 * look.key.a), 1.0));
            canvas.text(key, cap.center(), cap_text(look));
            at.x += size.x + look.size * 0.3;
        }
        at.x += look.size * 0.2;
        canvas.text(&self.text, at, TextStyle::new(look.size, look.text));
    }
}

/// A line of hints, centred in the window. Those with no key, and the last if they do not fit, go.
pub(super) fn draw_line(canvas: &mut Canvas, hints: &[Hint], y: f32, look: Look) {
    draw_line_within(canvas, hints, vec2(canvas.size().x, y), look);
}

/// The same, centred between the window's left edge and `end`.
pub(super) fn draw_line_within(canvas: &mut Canvas, hints: &[Hint], end: Vec2, look: Look) {
    let gap = look.size * 1.5;
    let mut width = -gap;
    let mut shown = Vec::new();
    for hint in hints.iter().filter(|hint| hint.has_keys()) {
        let step = hint.width(canvas, look) + gap;
        if width + step > end.x - 2.0 * style::MARGIN {
            break;
        }
        width += step;
        shown.push((hint, step));
    }
    let mut at = vec2((end.x - width) / 2.0, end.y);
    for (hint, step) in shown {
        hint.draw(canvas, at, look);
        at.x += step;
    }
}

fn cap_text(look: Look) -> TextStyle {
    TextStyle::new(look.size * 0.9, look.key).bold().align(Align::Centre)
}

fn cap_size(canvas: &Canvas, key: &str, look: Look) -> Vec2 {
    let height = look.size * 1.55;
    vec2((canvas.measure(key, cap_text(look)) + look.size * 0.8).max(height), height)
}
