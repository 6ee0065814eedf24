//! Glyphs rasterised at the very size that they are shown, in one texture of a fixed size.

use std::collections::HashMap;
use std::sync::LazyLock;

use fontdue::{Font, FontSettings};
use macroquad::prelude::{Rect, Vec2, vec2};

use crate::platform::GlyphImage;

pub(super) const SIDE: u16 = 2048;
/// Larger text is drawn from glyphs of this many pixels, stretched.
pub(super) const MAX_PIXELS: f32 = 256.0;
/// A glyph may start at this many places within a pixel, which keeps small text evenly spaced.
pub(super) const PHASES: usize = 3;
/// Light on dark looks thin unless partly covered pixels are lifted.
pub(super) const COVERAGE_GAMMA: f32 = 0.8;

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
pub(super) enum GlyphId {
    BuiltIn { index: u16, bold: bool },
    Fallback(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct GlyphKey {
    pub id: GlyphId,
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
    /// Call it between frames: it leaves at least half the texture for the next one's new glyphs.
    pub fn make_room(&mut self) {
        if self.row_bottom > SIDE / 2 {
            *self = Atlas::default();
        }
    }

    pub fn take_patches(&mut self) -> Vec<Patch> {
        std::mem::take(&mut self.patches)
    }

    /// `None` if this frame alone has filled the texture. A fallback needs its `image`.
    pub fn glyph(&mut self, key: GlyphKey, image: Option<&GlyphImage>) -> Option<Glyph> {
        if let Some(&glyph) = self.glyphs.get(&key) {
            return Some(glyph);
        }
        let pixels = f32::from(key.half_pixels) / 2.0;
        let (mut patch, offset) = match key.id {
            GlyphId::BuiltIn { index, bold } => rasterise(font(bold), index, pixels, key.phase),
            GlyphId::Fallback(_) => shrink(image?, pixels, key.phase),
        };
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
fn rasterise(font: &Font, index: u16, pixels: f32, phase: usize) -> (Patch, Vec2) {
    let (metrics, thirds) = font.rasterize_indexed_subpixel(index, pixels);
    let (width, height) = (metrics.width + 3, metrics.height + 2);
    let mut sums = vec![0.0_f32; width * height];
    for (y, row) in thirds.chunks(metrics.width.max(1) * PHASES).enumerate() {
        for (third, &covered) in row.iter().enumerate() {
            sums[(y + 1) * width + 1 + (third + phase) / PHASES] +=
                f32::from(covered) / PHASES as f32;
        }
    }
    let offset = vec2(metrics.xmin as f32, -(metrics.ymin as f32) - metrics.height as f32) - 1.0;
    (Patch::of(sums, width), offset)
}

/// Each pixel of the image is shared among the four that it overlaps. It has the same border.
fn shrink(image: &GlyphImage, pixels: f32, phase: usize) -> (Patch, Vec2) {
    let scale = (pixels / GlyphImage::EM).clamp(0.001, 1.0);
    let corner = Vec2::from(image.offset) * scale + Vec2::X * phase as f32 / PHASES as f32;
    let (offset, rows) = (corner.floor() - 1.0, image.coverage.chunks(image.width.max(1)));
    let size = vec2(image.width.max(1) as f32, rows.len() as f32) * scale + 4.0;
    let width = size.x as usize;
    let mut sums = vec![0.0_f32; width * size.y as usize];
    for (y, row) in rows.enumerate() {
        for (x, &covered) in row.iter().enumerate() {
            let at = corner - offset + vec2(x as f32, y as f32) * scale;
            let near = (at.floor() + 1.0 - at).min(Vec2::splat(scale));
            let (far, first) = (scale - near, at.y as usize * width + at.x as usize);
            let shares = [near.x * near.y, far.x * near.y, near.x * far.y, far.x * far.y];
            for (step, share) in [0, 1, width, width + 1].into_iter().zip(shares) {
                sums[first + step] += share * f32::from(covered);
            }
        }
    }
    (Patch::of(sums, width), offset)
}

impl Patch {
    fn of(sums: Vec<f32>, width: usize) -> Patch {
        let (full, height) = (f32::from(u8::MAX), sums.len() / width);
        let lift = |sum: f32| ((sum / full).powf(COVERAGE_GAMMA) * full).round() as u8;
        let coverage = sums.into_iter().map(lift).collect();
        Patch { x: 0, y: 0, width: width as u16, height: height as u16, coverage }
    }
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
            let glyph = atlas
                .glyph(
                    GlyphKey { id: GlyphId::BuiltIn { index, bold: true }, half_pixels, phase: 0 },
                    None,
                )
                .unwrap();
            assert!(glyph.source.right().max(glyph.source.bottom()) <= SIDE.into());
        }
        assert!(atlas.glyphs.len() < 150 && atlas.patches.len() < 150);
    }
}
