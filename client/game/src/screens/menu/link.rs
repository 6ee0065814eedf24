//! The row that shows a link, with its QR code beside it.

use macroquad::color::{BLACK, WHITE};
use macroquad::math::{Rect, Vec2, vec2};
use qrcodegen::{QrCode, QrCodeEcc};

use crate::render::{Canvas, palette};
use crate::screens::style;

/// Four units to a module, for any link to an IPv4 address.
const CODE_SIDE: f32 = 133.0;
/// The blank border that the standard asks for, in modules.
const QUIET_ZONE: i32 = 4;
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
        let code = link.contains("://").then(|| QrCode::encode_text(link, QrCodeEcc::Low).ok());
        let mut left = place.x;
        if let Some(code) = code.flatten() {
            draw_code(canvas, &code, place.point());
            left += CODE_SIDE + GAP;
        }
        canvas.text(&self.caption.to_uppercase(), vec2(left, place.y + 10.0), style::heading());
        let bold = style::body(palette::TEXT).bold();
        let link = canvas.elide(link, bold, place.right() - left);
        canvas.text(&link, vec2(left, place.y + 36.0), bold);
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

/// Every module is the same whole number of pixels, which a camera reads best.
fn draw_code(canvas: &mut Canvas, code: &QrCode, corner: Vec2) {
    let pixel = canvas.to_units(Vec2::ONE).x;
    let fitting = CODE_SIDE / (code.size() + 2 * QUIET_ZONE) as f32;
    let module = if fitting < pixel { fitting } else { (fitting / pixel).floor() * pixel };
    let border = (CODE_SIDE - module * code.size() as f32) / 2.0;
    let origin = ((corner + border) / pixel).round() * pixel;
    canvas.fill(Rect::new(corner.x, corner.y, CODE_SIDE, CODE_SIDE), WHITE);
    for y in 0..code.size() {
        for x in (0..code.size()).filter(|&x| code.get_module(x, y)) {
            let at = origin + vec2(x as f32, y as f32) * module;
            canvas.fill(Rect::new(at.x, at.y, module, module), BLACK);
        }
    }
}
