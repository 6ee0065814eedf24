//! Glyphs rasterised at the very size that they are shown, in one texture of a fixed size.

use std::collections::HashMap;
use std::sync::LazyLock;

use fontdue::{Font, FontSettings};
use macroquad::prelude::{Rect, Vec2, vec2};

pub(super) const SIDE: u16 = 2048;
/// Larger text is drawn from glyphs of this many pixels, stretched.
pub(super) const MAX_PIXELS: f32 = 256.0;
/// A glyph may start at this many places within a pixel, which keeps small text evenly spaced.
pub(super) const PHASES: usize = 3;
/// Light on dark looks thin unless partly covered pixels are lifted.
const COVERAGE_GAMMA: f32 = 0.8;

static REGULAR: LazyLock<Font> =
    LazyLock::new(|| load(include_bytes!("../../../assets/Play-Regular.ttf")));
static BOLD: LazyLock<Font> =
    LazyLock::new(|| load(include_bytes!("../../../assets/Play-Bold.ttf")));

fn load(bytes: &[u8]) -> Font {
    let settings = FontSettings { scale: MAX_PIXELS / 2.0, ..FontSettings::default() };
    Font::from_bytes(bytes, settings).expect("the built-in font is valid")
}

pub(super) fn font(bold: bool) -> &'static Font {
    if bold { &BOLD } else { &REGULAR }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct GlyphKey {
    pub index: u16,
    pub bold: bool,
    pub half_pixels: u16,
    pub phase: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Glyph {
    /// In the texture, in pixels.
    pub source: Rect,
    /// From the pen on the baseline to the top left corner.
    pub offset: Vec2,
}

/// A part of the texture that is still to be uploaded.
pub(super) struct Patch {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
    pub coverage: Vec<u8>,
}

/// Fills up in rows, and starts again when it is half full.
#[derive(Default)]
pub(super) struct Atlas {
    glyphs: HashMap<GlyphKey, Glyph>,
    patches: Vec<Patch>,
    x: u16,
    row_top: u16,
    row_bottom: u16,
}

impl Atlas {
    /// PendingJoin it between frames: it leaves at least half the texture for the next one's new glyphs.
    pub fn make_room(&mut self) {
        if self.row_bottom > SIDE / 2 {
            *self = Atlas::default();
        }
    }

    pub fn take_patches(&mut self) -> Vec<Patch> {
        std::mem::take(&mut self.patches)
    }

    /// `None` if this frame alone has filled the texture.
    pub fn glyph(&mut self, key: GlyphKey) -> Option<Glyph> {
        if let Some(&glyph) = self.glyphs.get(&key) {
            return Some(glyph);
        }
        let (mut patch, offset) = rasterise(key);
        if self.x + patch.width > SIDE {
            (self.x, self.row_top) = (0, self.row_bottom);
        }
        if self.row_top + patch.height > SIDE {
            return None;
        }
        (patch.x, patch.y) = (self.x, self.row_top);
        self.x += patch.width;
        self.row_bottom = self.row_bottom.max(patch.y + patch.height);
        let source =
            Rect::new(patch.x.into(), patch.y.into(), patch.width.into(), patch.height.into());
        self.patches.push(patch);
        Some(*self.glyphs.entry(key).or_insert(Glyph { source, offset }))
    }
}

/// With a clear border, so that nothing bleeds in from a neighbour or from an earlier glyph.
fn rasterise(key: GlyphKey) -> (Patch, Vec2) {
    let pixels = f32::from(key.half_pixels) / 2.0;
    let (metrics, thirds) = font(key.bold).rasterize_indexed_subpixel(key.index, pixels);
    let (width, height) = (metrics.width + 3, metrics.height + 2);
    let mut sums = vec![0.0_f32; width * height];
    for (y, row) in thirds.chunks(metrics.width.max(1) * PHASES).enumerate() {
        for (third, &covered) in row.iter().enumerate() {
            sums[(y + 1) * width + 1 + (third + key.phase) / PHASES] += f32::from(covered);
        }
    }
    let full = f32::from(u8::MAX);
    let lift = |sum: f32| ((sum / PHASES as f32 / full).powf(COVERAGE_GAMMA) * full).round() as u8;
    let coverage = sums.into_iter().map(lift).collect();
    let offset = vec2(metrics.xmin as f32, -(metrics.ymin as f32) - metrics.height as f32) - 1.0;
    (Patch { x: 0, y: 0, width: width as u16, height: height as u16, coverage }, offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ever_new_sizes_never_run_the_atlas_out_of_room() {
        let mut atlas = Atlas::default();
        let index = font(true).lookup_glyph_index('W');
        for half_pixels in 200..=2 * MAX_PIXELS as u16 {
            atlas.make_room();
            let glyph = atlas.glyph(GlyphKey { index, bold: true, half_pixels, phase: 0 }).unwrap();
            assert!(glyph.source.right().max(glyph.source.bottom()) <= SIDE.into());
        }
        assert!(atlas.glyphs.len() < 150 && atlas.patches.len() < 150);
    }
}
