//! Measuring and drawing text. What no font has is drawn as a box.

use macroquad::prelude::{Color, Rect, Vec2, Vec4, vec2};

use super::atlas::{self, GlyphId, GlyphKey, MAX_PIXELS, PHASES, font};
use super::fallback::Fallback;
use super::mesh::{Ink, vertex};
use super::{Canvas, Stroke, corners};
use crate::platform::GlyphImage;

/// These are shares of the text's size.
const CAPITAL_HEIGHT: f32 = 0.65;
const SPACE_ADVANCE: f32 = 0.26;
const BOX_ADVANCE: f32 = 0.62;
const ARROW_ADVANCE: f32 = 0.9;

/// Keeps a bold glyph from standing out in regular text.
const BORROWED_BOLD_OPACITY: f32 = 0.72;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TextStyle {
    pub size: f32,
    pub colour: Color,
    pub bold: bool,
    pub align: Align,
    /// Extra room between letters, as a share of the size.
    pub spacing: f32,
}

impl TextStyle {
    pub const fn new(size: f32, colour: Color) -> TextStyle {
        TextStyle { size, colour, bold: false, align: Align::Left, spacing: 0.0 }
    }

    pub const fn bold(self) -> TextStyle {
        TextStyle { bold: true, ..self }
    }

    pub const fn align(self, align: Align) -> TextStyle {
        TextStyle { align, ..self }
    }

    pub const fn spaced(self, spacing: f32) -> TextStyle {
        TextStyle { spacing, ..self }
    }
}

/// How a character is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Letter {
    Blank,
    Glyph {
        index: u16,
        bold: bool,
    },
    Fallback(char),
    /// The platform has yet to say whether it has this one.
    Awaited(char),
    Arrow(Vec2),
    Missing,
}

impl Canvas {
    /// The letter, and how far it moves the pen.
    fn letter_for(&self, character: char, style: TextStyle) -> (Letter, f32) {
        // Each weight has a glyph or two left blank, such as the regular's final sigma.
        let glyph = |bold| {
            let index = font(bold).lookup_glyph_index(character);
            let advance = font(bold).metrics_indexed(index, 1.0).advance_width;
            (index != 0 && advance > 0.0).then_some((Letter::Glyph { index, bold }, advance))
        };
        let (letter, share) = match character {
            '←' => (Letter::Arrow(Vec2::NEG_X), ARROW_ADVANCE),
            '↑' => (Letter::Arrow(Vec2::NEG_Y), ARROW_ADVANCE),
            '→' => (Letter::Arrow(Vec2::X), ARROW_ADVANCE),
            '↓' => (Letter::Arrow(Vec2::Y), ARROW_ADVANCE),
            _ if character.is_whitespace() => (Letter::Blank, SPACE_ADVANCE),
            _ => glyph(style.bold).or_else(|| glyph(!style.bold)).unwrap_or_else(|| {
                match self.fallbacks.get(character) {
                    Fallback::Found(image) => {
                        (Letter::Fallback(character), image.advance / GlyphImage::EM)
                    }
                    Fallback::Asked => (Letter::Awaited(character), BOX_ADVANCE),
                    Fallback::Missing => (Letter::Missing, BOX_ADVANCE),
                }
            }),
        };
        (letter, (share + style.spacing) * style.size)
    }

    /// Draws one line with the middle of its capitals at `at.y`, and returns its width.
    pub(crate) fn text(&mut self, text: &str, at: Vec2, style: TextStyle) -> f32 {
        #[cfg(test)]
        self.written.push(text.to_owned());
        let width = self.measure(text, style);
        let mut pen = match style.align {
            Align::Left => at,
            Align::Centre => at - Vec2::X * width / 2.0,
            Align::Right => at - Vec2::X * width,
        };
        for character in text.chars() {
            let (letter, advance) = self.letter_for(character, style);
            self.letter(letter, pen, style);
            pen.x += advance;
        }
        width
    }

    pub(crate) fn measure(&self, text: &str, style: TextStyle) -> f32 {
        let advances: f32 = text.chars().map(|character| self.letter_for(character, style).1).sum();
        (advances - style.spacing * style.size).max(0.0)
    }

    /// Lines no wider than `width`, broken between words where that is possible.
    pub(crate) fn wrap(&self, text: &str, style: TextStyle, width: f32) -> Vec<String> {
        let mut lines = Vec::new();
        for mut rest in text.lines() {
            loop {
                let first = rest.chars().next().map_or(0, char::len_utf8);
                let fits = self.fitting(rest, style, width).max(first);
                let at_a_gap = rest[fits..].chars().next().is_none_or(char::is_whitespace);
                let gap = rest[..fits].rfind(char::is_whitespace).filter(|&gap| gap > 0);
                let (line, after) = rest.split_at(gap.filter(|_| !at_a_gap).unwrap_or(fits));
                lines.push(line.trim_end().to_owned());
                rest = after.trim_start();
                if rest.is_empty() {
                    break;
                }
            }
        }
        lines
    }

    /// `text`, cut short with an ellipsis if it is wider than `width`.
    pub(crate) fn elide(&self, text: &str, style: TextStyle, width: f32) -> String {
        if self.measure(text, style) <= width {
            return text.to_owned();
        }
        let room = width - self.letter_for('…', style).1;
        format!("{}…", text[..self.fitting(text, style, room)].trim_end())
    }

    fn letter(&mut self, letter: Letter, pen: Vec2, style: TextStyle) {
        let size = style.size;
        let stroke = Stroke::new(style.colour, size * if style.bold { 0.11 } else { 0.075 });
        match letter {
            Letter::Blank => {}
            Letter::Glyph { index, bold } => {
                let opacity = if bold && !style.bold { BORROWED_BOLD_OPACITY } else { 1.0 };
                let colour = style.colour.with_alpha(style.colour.a * opacity);
                self.glyph(GlyphId::BuiltIn { index, bold }, pen, TextStyle { colour, ..style });
            }
            Letter::Fallback(character) => self.glyph(GlyphId::Fallback(character), pen, style),
            Letter::Awaited(character) => self.fallbacks.ask(character),
            Letter::Arrow(way) => {
                let middle = self.pixel_centre(pen + Vec2::X * size * ARROW_ADVANCE / 2.0);
                let place = |x, y| middle + way.rotate(vec2(x, y)) * size;
                self.line(place(-0.32, 0.0), place(0.32, 0.0), stroke);
                self.path(&[place(0.08, -0.24), place(0.32, 0.0), place(0.08, 0.24)], stroke);
            }
            Letter::Missing => {
                let (gap, height) = (size * 0.11, size * CAPITAL_HEIGHT);
                let width = size * BOX_ADVANCE - 2.0 * gap;
                self.frame(Rect::new(pen.x + gap, pen.y - height / 2.0, width, height), stroke);
            }
        }
    }

    fn glyph(&mut self, id: GlyphId, pen: Vec2, style: TextStyle) {
        let pixels = style.size * self.scale;
        let image = match id {
            GlyphId::Fallback(character)
                if let Fallback::Found(image) = self.fallbacks.get(character) =>
            {
                Some(image)
            }
            _ => None,
        };
        let stretch = (pixels / image.map_or(MAX_PIXELS, |_| GlyphImage::EM)).max(1.0);
        let steps = (pen.x * self.scale * PHASES as f32).round() as i32;
        let key = GlyphKey {
            id,
            half_pixels: (pixels / stretch * 2.0).round() as u16,
            phase: steps.rem_euclid(PHASES as i32) as usize,
        };
        let Some(glyph) = self.atlas.glyph(key, image) else { return };
        let baseline = (pen.y * self.scale + pixels * CAPITAL_HEIGHT / 2.0).round();
        let origin = vec2(steps.div_euclid(PHASES as i32) as f32, baseline);
        let quad = corners(glyph.source).map(|texel| {
            let pixel = origin + (glyph.offset + texel - glyph.source.point()) * stretch;
            vertex(pixel, texel / f32::from(atlas::SIDE), style.colour, Vec4::ZERO)
        });
        self.batches.fan(Ink::Glyph, quad.into_iter());
    }

    /// How many bytes from the start of `text` fit in `width`.
    fn fitting(&self, text: &str, style: TextStyle, width: f32) -> usize {
        let mut room = width + style.spacing * style.size;
        let overflows = |character| {
            room -= self.letter_for(character, style).1;
            room < 0.0
        };
        text.find(overflows).unwrap_or(text.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::palette::TEXT;

    const BODY: TextStyle = TextStyle::new(20.0, TEXT);

    #[test]
    fn latin_greek_and_cyrillic_have_glyphs() {
        for style in [BODY, BODY.bold()] {
            let alphabets = ['!'..='~', 'À'..='ž', 'Α'..='Ρ', 'Σ'..='ώ', 'Ѐ'..='џ'];
            for character in alphabets.into_iter().flatten().chain("…×·ș".chars()) {
                let (Letter::Glyph { index, bold }, _) = Canvas::new().letter_for(character, style)
                else {
                    panic!("{character} is missing");
                };
                assert!(font(bold).metrics_indexed(index, 20.0).height > 0, "{character} is blank");
            }
        }
    }

    #[test]
    fn what_no_font_has_is_a_visible_box() {
        for character in "漢ب🚀\u{301}\0".chars() {
            let mut canvas = Canvas::new();
            canvas.supply_glyph(character, None);
            assert!(canvas.text(&character.to_string(), Vec2::ZERO, BODY) > 10.0);
            assert!(!canvas.marks().is_empty() && canvas.glyphs() == 0);
        }
    }

    #[test]
    fn what_the_font_lacks_is_asked_for_once_and_drawn_at_its_size() {
        let mut canvas = Canvas::new();
        canvas.text("漢A漢", Vec2::ZERO, BODY);
        assert_eq!((canvas.take_wanted_glyphs(), canvas.glyphs()), (vec!['漢'], 1));
        let (advance, width) = (GlyphImage::EM, GlyphImage::EM as usize);
        let square =
            GlyphImage { advance, offset: [1.3, -60.0], width, coverage: vec![255; width * width] };
        canvas.supply_glyph('漢', Some(square));
        canvas.atlas.take_patches();
        assert_eq!(canvas.text("漢", Vec2::ZERO, BODY), BODY.size);
        let coverage = canvas.atlas.take_patches().remove(0).coverage.into_iter();
        let area: f32 =
            coverage.map(|it| (f32::from(it) / 255.0).powf(1.0 / atlas::COVERAGE_GAMMA)).sum();
        assert_eq!((area.round(), canvas.take_wanted_glyphs()), (20.0 * 20.0, vec![]));
    }

    #[test]
    fn text_lies_where_it_was_measured_at_any_density() {
        let mut canvas = Canvas::new();
        for pixels in [vec2(1280.0, 720.0), vec2(3840.0, 2160.0)] {
            canvas.begin(pixels);
            let style = TextStyle::new(100.0, TEXT).align(Align::Right);
            let width = canvas.text("HHH", vec2(500.0, 300.0), style);
            let places = || canvas.marks().into_iter().map(|(at, _)| at);
            let least = places().reduce(Vec2::min).unwrap();
            let most = places().reduce(Vec2::max).unwrap();
            let middle = (least + most) / 2.0;
            assert!(middle.abs_diff_eq(vec2(500.0 - width / 2.0, 300.0), 2.0), "{middle}");
        }
    }

    #[test]
    fn wrapping_keeps_every_letter_within_the_width() {
        let canvas = Canvas::new();
        let width = canvas.measure("one two", BODY) + 0.1;
        assert_eq!(
            canvas.wrap("one two three\n\nsix", BODY, width),
            ["one two", "three", "", "six"]
        );
        let word = "Ж".repeat(30);
        let lines = canvas.wrap(&word, BODY, width);
        assert!(lines.iter().all(|line| canvas.measure(line, BODY) <= width));
        assert_eq!(lines.concat(), word);
        assert_eq!(canvas.wrap("ab", BODY, 0.0), ["a", "b"]);
    }

    #[test]
    fn only_text_that_is_too_wide_is_elided() {
        let canvas = Canvas::new();
        assert_eq!(canvas.elide("Ada", BODY, 100.0), "Ada");
        let short = canvas.elide(&"Ω".repeat(30), BODY, 100.0);
        assert!(short.ends_with("Ω…") && canvas.measure(&short, BODY) <= 100.0);
    }
}
