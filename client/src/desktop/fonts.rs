//! The system's fonts, for the characters that the game's own lacks.
//!
//! A font's file is mapped only while one glyph is drawn from it, so none stays in memory.

use std::sync::mpsc::Receiver;

use ab_glyph::{Font, FontRef, ScaleFont};
use ejecta_game::platform::{Answer, Errand, GlyphImage};
use fontdb::{Database, FaceInfo, Style, Weight};

/// A larger glyph is an ornament, or a damaged font's.
const MAX_SIDE: f32 = 4.0 * GlyphImage::EM;

pub(super) fn serve(errands: Receiver<Errand>, answer: impl Fn(Answer)) {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    for errand in errands {
        if let Errand::Glyph(character) = errand {
            answer(Answer::Glyph(character, find(&fonts, character)));
        }
    }
}

fn find(fonts: &Database, character: char) -> Option<GlyphImage> {
    let mut faces: Vec<_> = fonts.faces().collect();
    faces.sort_by_key(|face| unlikeness(face));
    faces.into_iter().find_map(|face| {
        fonts.with_face_data(face.id, |file, index| draw(file, index, character))?
    })
}

/// Least for a face like the game's own: upright, regular and sans-serif.
fn unlikeness(face: &FaceInfo) -> impl Ord {
    let (name, weight) = (&face.post_script_name, face.weight.0.abs_diff(Weight::NORMAL.0));
    let is_sans = name.contains("Sans") || name.contains("Gothic");
    (face.style != Style::Normal, weight, !is_sans, face.monospaced, name.len(), name)
}

fn draw(file: &[u8], index: u32, character: char) -> Option<GlyphImage> {
    let font = FontRef::try_from_slice_and_index(file, index).ok()?;
    let id = Some(font.glyph_id(character)).filter(|id| id.0 != 0)?;
    let scale = GlyphImage::EM * font.height_unscaled() / font.units_per_em()?;
    let outline = font.outline_glyph(id.with_scale(scale))?;
    let bounds = Some(outline.px_bounds()).filter(|it| it.width().max(it.height()) <= MAX_SIDE)?;
    let width = bounds.width() as usize;
    let mut coverage = vec![0; width * bounds.height() as usize];
    outline.draw(|x, y, share| coverage[y as usize * width + x as usize] = (share * 255.0) as u8);
    let advance = font.as_scaled(scale).h_advance(id);
    Some(GlyphImage { advance, offset: [bounds.min.x, bounds.min.y], width, coverage })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glyph_comes_from_a_font_that_has_it_and_stands_on_the_baseline() {
        let mut fonts = Database::new();
        fonts.load_fonts_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/game/assets"));
        let image = find(&fonts, 'H').unwrap();
        let height = (image.coverage.len() / image.width) as f32;
        assert_eq!(image.offset[1] + height, 0.0);
        assert!((height / GlyphImage::EM - 0.65).abs() < 0.02, "{height}");
        assert_eq!(find(&fonts, '漢'), None);
    }
}
