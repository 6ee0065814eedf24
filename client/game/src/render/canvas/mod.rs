//! Lines, fills and text in logical units: y points down, and a 16:9 window is 1280 x 720.
//!
//! A canvas only collects triangles, so it works with no window until it is presented.

mod atlas;
mod fallback;
mod gpu;
mod mesh;
mod stroke;
mod text;

use atlas::Atlas;
use fallback::Fallbacks;
use gpu::Gpu;
pub use gpu::{GraphicsError, window_pixels};
use macroquad::prelude::{Color, Rect, Vec2, Vec4, vec2};
use mesh::{Batches, Ink, vertex};
pub(crate) use stroke::Stroke;
pub(crate) use text::{Align, TextStyle};

use super::palette;
use crate::platform::GlyphImage;

/// A window is at least this many units wide and high, unless that would make its text too small.
const LEAST_SIZE: Vec2 = vec2(800.0, 720.0);
/// The least that it is even then.
const LEAST_COMPACT_SIZE: Vec2 = vec2(460.0, 380.0);
/// A canvas that is smaller either way is compact.
const ROOMY: Vec2 = vec2(790.0, 660.0);
const PANEL_CORNER: f32 = 12.0;
/// The shape of a stroke so wide that it covers whatever it is drawn on.
const SOLID: Vec4 = Vec4::new(0.0, 1.0, 0.0, 0.0);

pub struct Canvas {
    size: Vec2,
    /// Pixels to the unit.
    scale: f32,
    batches: Batches,
    atlas: Atlas,
    fallbacks: Fallbacks,
    gpu: Option<Gpu>,
    #[cfg(test)]
    pub(crate) written: Vec<String>,
}

impl Default for Canvas {
    fn default() -> Canvas {
        Canvas::new()
    }
}

impl Canvas {
    pub fn new() -> Canvas {
        let (batches, atlas, fallbacks) = Default::default();
        Canvas {
            size: LEAST_SIZE,
            scale: 1.0,
            batches,
            atlas,
            fallbacks,
            gpu: None,
            #[cfg(test)]
            written: Vec::new(),
        }
    }

    /// Starts an empty frame for a window of this many physical pixels.
    pub fn begin(&mut self, pixels: Vec2) {
        self.begin_legibly(pixels, 0.0);
    }

    /// The same, with fewer units in a window that is too small to give each `least_scale` pixels.
    pub fn begin_legibly(&mut self, pixels: Vec2, least_scale: f32) {
        let pixels = pixels.max(Vec2::ONE);
        let fit = |units: Vec2| (pixels / units).min_element();
        self.scale = least_scale.clamp(fit(LEAST_SIZE), fit(LEAST_COMPACT_SIZE));
        self.size = pixels / self.scale;
        self.batches.clear();
        self.atlas.make_room();
        #[cfg(test)]
        self.written.clear();
    }

    /// Hands the frame to the window.
    pub fn present(&mut self) -> Result<(), GraphicsError> {
        let gpu = match &mut self.gpu {
            Some(gpu) => gpu,
            none => none.insert(Gpu::new()?),
        };
        gpu.upload(self.atlas.take_patches());
        gpu.draw(&mut self.batches, self.size * self.scale);
        Ok(())
    }

    /// The characters that have been met since the last call, and that the game's font lacks.
    pub(crate) fn take_wanted_glyphs(&mut self) -> Vec<char> {
        self.fallbacks.take_wanted()
    }

    pub(crate) fn supply_glyph(&mut self, character: char, image: Option<GlyphImage>) {
        self.fallbacks.supply(character, image);
    }

    pub(crate) fn size(&self) -> Vec2 {
        self.size
    }

    /// As a phone's is.
    pub(crate) fn is_compact(&self) -> bool {
        self.size.cmplt(ROOMY).any()
    }

    /// As an upright phone's is.
    pub(crate) fn is_narrow(&self) -> bool {
        self.size.x < 0.85 * ROOMY.x
    }

    pub(crate) fn to_units(&self, pixels: Vec2) -> Vec2 {
        pixels / self.scale
    }

    /// Its edges fall between pixels, so they are sharp.
    pub(crate) fn fill(&mut self, rect: Rect, colour: Color) {
        let corners = corners(rect).map(|corner| (corner * self.scale).round() / self.scale);
        self.fan(Ink::Flat, &corners, colour);
    }

    /// It shares a draw call with the lines round it, which suits a small shape.
    pub(crate) fn fill_convex(&mut self, corners: &[Vec2], colour: Color) {
        self.fan(Ink::Light, corners, colour);
    }

    /// Dark glass with two cut corners and a glowing edge.
    pub(crate) fn panel(&mut self, rect: Rect, accent: Color) {
        let cut = PANEL_CORNER.min(rect.size().min_element() / 4.0);
        let (across, down) = (Vec2::X * cut, Vec2::Y * cut);
        let [a, b, c, d] = corners(rect).map(|corner| self.pixel_centre(corner));
        let edge = [a + down, a + across, b, c - down, c - across, d];
        self.fan(Ink::Flat, &edge, palette::GLASS);
        self.outline(&edge, Stroke::new(accent, 1.0).glow(7.0).faded(0.7));
    }

    pub(crate) fn frame(&mut self, rect: Rect, stroke: Stroke) {
        self.outline(&corners(rect).map(|corner| self.pixel_centre(corner)), stroke);
    }

    /// The nearest place where a thin line is sharp.
    pub(super) fn pixel_centre(&self, at: Vec2) -> Vec2 {
        ((at * self.scale).floor() + 0.5) / self.scale
    }

    fn fan(&mut self, ink: Ink, corners: &[Vec2], colour: Color) {
        let scale = self.scale;
        let fan = corners.iter().map(|&corner| vertex(corner * scale, Vec2::ZERO, colour, SOLID));
        self.batches.fan(ink, fan);
    }

    #[cfg(test)]
    pub(crate) fn glyphs(&mut self) -> usize {
        let batches = self.batches.iter_mut().filter(|(ink, _)| *ink == Ink::Glyph);
        batches.map(|(_, mesh)| mesh.vertices.len() / 4).sum()
    }

    /// The places and colours of all that has been drawn.
    #[cfg(test)]
    pub(crate) fn marks(&self) -> Vec<(Vec2, [u8; 4])> {
        let vertices = self.batches.vertices();
        vertices.map(|vertex| (vertex.position.truncate() / self.scale, vertex.color)).collect()
    }
}

/// Clockwise from the top left.
fn corners(rect: Rect) -> [Vec2; 4] {
    let (first, last) = (rect.point(), rect.point() + rect.size());
    [first, vec2(last.x, first.y), last, vec2(first.x, last.y)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_follow_the_shape_of_the_window_and_not_its_pixels() {
        let mut canvas = Canvas::new();
        for (pixels, units) in [
            (vec2(1280.0, 720.0), vec2(1280.0, 720.0)),
            (vec2(3840.0, 2160.0), vec2(1280.0, 720.0)),
            (vec2(400.0, 800.0), vec2(800.0, 1600.0)),
            (Vec2::ZERO, vec2(800.0, 800.0)),
        ] {
            canvas.begin(pixels);
            assert!(canvas.size().abs_diff_eq(units, 0.01), "{pixels}: {}", canvas.size());
        }
    }
}
