//! Editing one line of text.

use ejecta_shared::text::clean_line;
use macroquad::math::{Rect, vec2};

use crate::input::{Button, Event, Key};
use crate::render::{Canvas, Stroke, TextStyle, palette};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Edit {
    Insert(String),
    Replace(String),
    Backspace,
    Delete,
    Left,
    Right,
    Home,
    End,
}

impl Edit {
    pub fn of(event: &Event) -> Option<Edit> {
        match event {
            Event::Text(text) => Some(Edit::Insert(text.clone())),
            Event::Line(text) => Some(Edit::Replace(text.clone())),
            Event::Press(Button::Key(key)) | Event::Repeat(Button::Key(key)) => match key {
                Key::Backspace => Some(Edit::Backspace),
                Key::Delete => Some(Edit::Delete),
                Key::Left => Some(Edit::Left),
                Key::Right => Some(Edit::Right),
                Key::Home => Some(Edit::Home),
                Key::End => Some(Edit::End),
                _ => None,
            },
            _ => None,
        }
    }
}

/// Where typing goes. It starts at the end of any text.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Caret {
    chars_after: usize,
}

impl Caret {
    pub fn edit(&mut self, text: &mut String, edit: &Edit, max_chars: usize) {
        let (mut before, mut after) = self.split(text);
        match edit {
            Edit::Insert(typed) => {
                let room = max_chars.saturating_sub(text.chars().count());
                before.extend(typed.chars().filter(|&c| is_visible(c)).take(room));
            }
            Edit::Replace(typed) => {
                before = typed.chars().filter(|&c| is_visible(c)).take(max_chars).collect();
                after.clear();
            }
            Edit::Backspace => drop(before.pop()),
            Edit::Delete => after = after.chars().skip(1).collect(),
            Edit::Left => after = before.pop().into_iter().chain(after.chars()).collect(),
            Edit::Right if !after.is_empty() => before.push(after.remove(0)),
            Edit::Right => {}
            Edit::Home => after = std::mem::take(&mut before) + &after,
            Edit::End => before += &std::mem::take(&mut after),
        }
        self.chars_after = after.chars().count();
        *text = before + &after;
    }

    /// Draws as much of the text round the caret as fits.
    pub fn draw(self, canvas: &mut Canvas, text: &str, place: Rect, style: TextStyle) {
        let (before, after) = self.split(text);
        let tails = before.char_indices().rev().map(|(start, _)| &before[start..]);
        let before = tails.take_while(|tail| canvas.measure(tail, style) <= place.w).last();
        let start = vec2(place.x, place.center().y);
        let caret = start + vec2(canvas.text(before.unwrap_or_default(), start, style), 0.0);
        let after = canvas.elide(&after, style, place.right() - caret.x);
        canvas.text(&after, caret, style);
        let half = vec2(0.0, place.h * 0.32);
        canvas.line(caret - half, caret + half, Stroke::new(palette::ACCENT, 1.5));
    }

    fn split(self, text: &str) -> (String, String) {
        let before = text.chars().count().saturating_sub(self.chars_after);
        (text.chars().take(before).collect(), text.chars().skip(before).collect())
    }
}

/// After an emoji, where joiners and variation selectors count too.
fn is_visible(c: char) -> bool {
    c == ' ' || clean_line(&format!("\u{2764}{c}"), 2).ends_with(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, edits: &[Edit]) -> String {
        let (mut text, mut caret) = (text.to_owned(), Caret::default());
        edits.iter().for_each(|edit| caret.edit(&mut text, edit, 8));
        text
    }

    #[test]
    fn editing_goes_by_characters_not_bytes() {
        let edits =
            [Edit::Left, Edit::Backspace, Edit::Insert("λ".into()), Edit::Home, Edit::Delete];
        assert_eq!(edited("Жанна", &edits), "анλа");
    }

    #[test]
    fn a_typed_joiner_is_kept() {
        assert_eq!(edited("👩", &[Edit::Insert("\u{200d}🚀".into())]), "👩\u{200d}🚀");
    }

    #[test]
    fn the_caret_stops_at_both_ends() {
        let edits =
            [Edit::Right, Edit::Delete, Edit::Home, Edit::Left, Edit::Backspace, Edit::Right];
        assert_eq!(edited("ab", &[&edits[..], &[Edit::Insert("-".into())]].concat()), "a-b");
    }

    #[test]
    fn a_paste_is_cut_to_one_visible_line_within_the_limit() {
        assert_eq!(edited("a", &[Edit::Insert("b\r\n\x1b\u{202e}c defghij".into())]), "abc defg");
    }
}
