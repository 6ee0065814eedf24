//! A link's QR code.

use macroquad::color::{BLACK, WHITE};
use macroquad::math::{Rect, Vec2, vec2};
use qrcodegen::{QrCode, QrCodeEcc};

use crate::render::Canvas;

/// Four units to a module, for any link to an IPv4 address.
pub(super) const SIDE: f32 = 133.0;
/// The blank border that the standard asks for, in modules.
const QUIET_ZONE: i32 = 4;

#[derive(Debug)]
pub(super) struct Code {
    modules_across: i32,
    dark: Vec<Vec2>,
}

impl Code {
    /// A bare address has none, since a camera could not open it.
    pub fn of(link: &str) -> Option<Code> {
        let code = link.contains("://").then(|| QrCode::encode_text(link, QrCodeEcc::Low))?.ok()?;
        let all = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
        let dark = all.filter(|&(x, y)| code.get_module(x, y));
        let dark = dark.map(|(x, y)| vec2(x as f32, y as f32)).collect();
        Some(Code { modules_across: code.size(), dark })
    }

    /// Every module is the same whole number of pixels, which a camera reads best.
    pub fn draw(&self, canvas: &mut Canvas, corner: Vec2, side: f32) {
        let pixel = canvas.to_units(Vec2::ONE).x;
        let fitting = side / (self.modules_across + 2 * QUIET_ZONE) as f32;
        let module = if fitting < pixel { fitting } else { (fitting / pixel).floor() * pixel };
        let border = (side - module * self.modules_across as f32) / 2.0;
        let origin = ((corner + border) / pixel).round() * pixel;
        canvas.fill(Rect::new(corner.x, corner.y, side, side), WHITE);
        for at in self.dark.iter().map(|&place| origin + place * module) {
            canvas.fill(Rect::new(at.x, at.y, module, module), BLACK);
        }
    }
}
