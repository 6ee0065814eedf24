//! The row that shows a link, with its QR code beside it.

use macroquad::math::{Rect, vec2};

use crate::render::{Canvas, palette};
use crate::screens::qr::{Code, SIDE as CODE_SIDE};
use crate::screens::style;

const GAP: f32 = 20.0;
const NOTE_TOP: f32 = 58.0;
const NOTE_LINE: f32 = 19.0;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::screens) struct LinkCard {
    pub caption: &'static str,
    pub note: String,
    pub is_warning: bool,
}

impl LinkCard {
    pub(super) fn height(&self, canvas: &Canvas, width: f32) -> f32 {
        CODE_SIDE.max(NOTE_TOP + self.note_lines(canvas, width).len() as f32 * NOTE_LINE)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, link: &str, place: Rect) {
        let mut left = place.x;
        if let Some(code) = Code::of(link) {
            code.draw(canvas, place.point(), CODE_SIDE);
            left += CODE_SIDE + GAP;
        }
        canvas.text(&self.caption.to_uppercase(), vec2(left, place.y + 10.0), style::heading());
        let bold = style::body(palette::TEXT).bold();
        style::squeeze(canvas, link, vec2(left, place.y + 36.0), bold, place.right() - left);
        let small = style::small(if self.is_warning { palette::WARNING } else { palette::DIM });
        for (index, line) in self.note_lines(canvas, place.w).iter().enumerate() {
            let y = place.y + NOTE_TOP + (index as f32 + 0.5) * NOTE_LINE;
            canvas.text(line, vec2(left, y), small);
        }
    }

    fn note_lines(&self, canvas: &Canvas, width: f32) -> Vec<String> {
        canvas.wrap(&self.note, style::small(palette::DIM), width - CODE_SIDE - GAP)
    }
}
