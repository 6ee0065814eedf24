//! Lays a menu out: its panel, its title, the rows that fit, and the hint below them.

use macroquad::math::{Rect, vec2};

use super::{Control, Menu, rows};
use crate::input::Device;
use crate::render::{Align, Canvas, Stroke, palette};
use crate::screens::style;

const WIDTH: f32 = 680.0;
/// For a page of nothing but buttons, with no hints.
const NARROW_WIDTH: f32 = 420.0;
/// Sets buttons off from the rows above them.
const BUTTON_GAP: f32 = 10.0;
const PADDING: f32 = 22.0;
const TITLE_HEIGHT: f32 = 70.0;
const HINT_HEIGHT: f32 = 52.0;
const HINT_LINE: f32 = 21.0;
/// Kept free above and below the panel, together.
const MARGINS: f32 = 96.0;
const COMPACT_TITLE_HEIGHT: f32 = 56.0;
const COMPACT_HINT_HEIGHT: f32 = 42.0;
const BACK_WIDTH: f32 = 64.0;

impl Menu {
    /// In a panel of its own, in the middle of the window.
    pub fn draw_sheet(&mut self, canvas: &mut Canvas, title: &str, device: Device) {
        let [title_height, hint_height] = match (canvas.is_compact(), canvas.is_narrow()) {
            (true, false) => [COMPACT_TITLE_HEIGHT, COMPACT_HINT_HEIGHT],
            _ => [TITLE_HEIGHT, HINT_HEIGHT],
        };
        let on_touch = device == Device::Touch;
        let margins = if on_touch { 2.0 * style::COMPACT_MARGIN } else { MARGINS };
        let has_hints = self.rows.iter().any(|row| !row.hint.is_empty());
        let is_plain = !has_hints && self.rows.iter().all(|row| row.control == Control::Button);
        let width = style::fitted(canvas, if is_plain { NARROW_WIDTH } else { WIDTH });
        let inner_width = width - 2.0 * PADDING;
        let below = if has_hints { hint_height + PADDING / 2.0 } else { PADDING };
        let wanted = self.list_height(canvas, inner_width);
        let height = wanted.min(canvas.size().y - margins - title_height - below);
        let panel = style::centred(canvas, vec2(width, title_height + height + below));
        canvas.panel(panel, palette::ACCENT);
        self.back = on_touch.then_some(Rect { w: BACK_WIDTH, h: title_height, ..panel });
        if let Some(back) = self.back {
            let tip = vec2(back.center().x - 6.0, back.y + title_height * 0.55);
            let arrow = [tip + vec2(11.0, -11.0), tip, tip + vec2(11.0, 11.0)];
            canvas.path(&arrow, Stroke::new(palette::ACCENT, 2.5).glow(5.0));
        }
        let mut title_style = style::title(palette::TEXT);
        if canvas.is_compact() {
            title_style.size *= 0.8;
        }
        let room = if on_touch { width - 2.0 * BACK_WIDTH } else { inner_width };
        let title = canvas.elide(&title.to_uppercase(), title_style, room);
        canvas.text(&title, vec2(panel.center().x, panel.y + title_height * 0.55), title_style);
        let list = Rect::new(panel.x + PADDING, panel.y + title_height, inner_width, height);
        self.draw_list(canvas, list, device);
        if has_hints {
            self.draw_hint(
                canvas,
                Rect { y: list.bottom() + PADDING / 2.0, h: hint_height, ..list },
            );
        }
    }

    pub fn draw_list(&mut self, canvas: &mut Canvas, list: Rect, device: Device) {
        let heights = self.heights(canvas, list.w);
        let starts_there = self.selected_row().is_some_and(|row| row.is_first_choice);
        let has_resized = std::mem::replace(&mut self.room, list.h) != list.h;
        // A finger scrolls where it likes, and leaves the selection behind.
        let follows = device != Device::Touch || (starts_there && has_resized);
        if follows && self.selected < heights.len() {
            self.scroll(&heights, list.h);
        }
        self.follow_finger(&heights, list.h);
        self.places.clear();
        let mut top = list.y;
        for (index, &height) in heights.iter().enumerate().skip(self.first_shown) {
            if top + height > list.bottom() + 0.5 {
                break;
            }
            let gap = self.gap_above(index);
            self.draw_row(canvas, index, Rect { y: top + gap, h: height - gap, ..list });
            top += height;
        }
        self.draw_scroll_bar(canvas, list);
    }

    pub fn has_aside(&self) -> bool {
        self.aside_from.is_some()
    }

    /// After the list.
    pub fn draw_aside(&mut self, canvas: &mut Canvas, mut place: Rect) {
        for index in self.list_len()..self.rows.len() {
            place.h = rows::height(canvas, &self.rows[index], place.w);
            self.draw_row(canvas, index, place);
            place.y += place.h;
        }
    }

    fn draw_row(&mut self, canvas: &mut Canvas, index: usize, place: Rect) {
        let focus = rows::Focus { caret: self.caret, listening: self.listening };
        rows::draw(canvas, &self.rows[index], place, (index == self.selected).then_some(focus));
        self.places.push((index, place));
    }

    fn list_len(&self) -> usize {
        self.aside_from.unwrap_or(self.rows.len())
    }

    pub fn list_height(&self, canvas: &Canvas, width: f32) -> f32 {
        self.heights(canvas, width).iter().sum()
    }

    fn heights(&self, canvas: &Canvas, width: f32) -> Vec<f32> {
        let height = |(index, row)| self.gap_above(index) + rows::height(canvas, row, width);
        self.rows[..self.list_len()].iter().enumerate().map(height).collect()
    }

    fn gap_above(&self, index: usize) -> f32 {
        let is_button = |index: usize| self.rows[index].control == Control::Button;
        if index > 0 && is_button(index) && !is_button(index - 1) { BUTTON_GAP } else { 0.0 }
    }

    /// Keeps the selection in view, with the rows beside it that cannot be selected.
    fn scroll(&mut self, heights: &[f32], room: f32) {
        let top = self.neighbour(false).map_or(0, |above| above + 1);
        let end = self.neighbour(true).unwrap_or(usize::MAX).min(heights.len());
        let fits = |first: usize, end: usize| heights[first..end].iter().sum::<f32>() <= room + 0.5;
        self.first_shown = self.first_shown.min(top);
        while self.first_shown < self.selected && !fits(self.first_shown, end) {
            self.first_shown += 1;
        }
        while self.first_shown > 0 && fits(self.first_shown - 1, heights.len()) {
            self.first_shown -= 1;
        }
    }

    /// A row at a time, once it has been dragged by more than half its height.
    fn follow_finger(&mut self, heights: &[f32], room: f32) {
        let fits = |first: usize| heights[first..].iter().sum::<f32>() <= room + 0.5;
        let last = (0..heights.len()).find(|&first| fits(first)).unwrap_or(self.selected);
        let (first, dragged) = (&mut self.first_shown, &mut self.dragged);
        *first = last.min(*first);
        while *first < last && *dragged > heights[*first] / 2.0 {
            *dragged -= heights[*first];
            *first += 1;
        }
        while *first > 0 && *dragged < -heights[*first - 1] / 2.0 {
            *first -= 1;
            *dragged += heights[*first];
        }
        if (*first == 0 && *dragged < 0.0) || (*first == last && *dragged > 0.0) {
            *dragged = 0.0;
        }
    }

    fn draw_scroll_bar(&self, canvas: &mut Canvas, list: Rect) {
        if self.places.len() == self.list_len() {
            return;
        }
        let at = |row: usize| {
            vec2(
                list.right() + PADDING / 2.0,
                list.y + list.h * row as f32 / self.list_len() as f32,
            )
        };
        canvas.line(at(0), at(self.list_len()), style::rule());
        let end = self.first_shown + self.places.len();
        canvas.line(at(self.first_shown), at(end), Stroke::new(palette::ACCENT, 3.0));
    }

    fn draw_hint(&self, canvas: &mut Canvas, place: Rect) {
        canvas.line(place.point(), vec2(place.right(), place.y), style::rule());
        let text = style::small(palette::DIM).align(Align::Centre);
        let lines = canvas.wrap(self.selected_row().map_or("", |row| &row.hint), text, place.w);
        let mut at = place.center() - vec2(0.0, HINT_LINE * (lines.len() as f32 - 1.0) / 2.0);
        for line in lines {
            canvas.text(&line, at, text);
            at.y += HINT_LINE;
        }
    }
}
