//! What a bot draws on the arena, to show its author what it was thinking.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::geometry::{Vec2, nearest_whole};
use crate::text::clean_line;

const MAX_COORDINATE: f64 = 1e6;
const STEPS_PER_UNIT: f64 = 10.0;

/// Lines, circles and text, in the arena's coordinates. It changes nothing in the game.
///
/// A shape is left out if the drawing is full, or if a number is out of range.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Drawing(Vec<Shape>);

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    #[serde(flatten)]
    pub figure: Figure,
    /// `None` for the colour of the bot's ship.
    #[serde(skip_serializing_if = "Option::is_none")]
    color: Option<String>,
}

#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Figure {
    Line { line: [Vec2; 2] },
    Circle { circle: Vec2, radius: f64 },
    Text { text: String, at: Vec2 },
}

impl Drawing {
    /// The most shapes in one drawing.
    pub const MAX_SHAPES: usize = 64;
    /// A longer text is cut.
    pub const MAX_TEXT_CHARS: usize = 80;
    /// Of a circle.
    pub const MAX_RADIUS: f64 = 2_000.0;

    /// It is straight, so let `to` lie outside the arena for one that crosses an edge. Here and
    /// below, `color` is `0xRRGGBB`, or `None` for that of the bot's ship.
    pub fn line(&mut self, from: Vec2, to: Vec2, color: Option<u32>) {
        self.add(Shape::new(Figure::Line { line: [from, to] }, color));
    }

    /// An outline.
    pub fn circle(&mut self, centre: Vec2, radius: f64, color: Option<u32>) {
        self.add(Shape::new(Figure::Circle { circle: centre, radius }, color));
    }

    /// One line, centred on `at`.
    pub fn text(&mut self, at: Vec2, text: &str, color: Option<u32>) {
        self.add(Shape::new(Figure::Text { text: text.to_owned(), at }, color));
    }

    /// Whether it has no shape.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[doc(hidden)]
    pub fn shapes(&self) -> &[Shape] {
        &self.0
    }

    /// The shapes that can be kept of an answer's `draw`, and whether those are all of it.
    #[doc(hidden)]
    pub fn read(draw: &Value) -> (Drawing, bool) {
        let mut drawing = Drawing::default();
        let Value::Array(items) = draw else { return (drawing, draw.is_null()) };
        let shapes = items.iter().take(Drawing::MAX_SHAPES).flat_map(Shape::deserialize);
        shapes.for_each(|shape| drawing.add(shape));
        let is_whole = drawing.0.len() == items.len();
        (drawing, is_whole)
    }

    fn add(&mut self, shape: Shape) {
        if self.0.len() < Drawing::MAX_SHAPES {
            self.0.extend(shape.checked());
        }
    }
}

/// It skips what it does not know, which a later release may have stored.
impl<'de> Deserialize<'de> for Drawing {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Drawing, D::Error> {
        Value::deserialize(from).map(|draw| Drawing::read(&draw).0)
    }
}

impl Shape {
    fn new(figure: Figure, color: Option<u32>) -> Shape {
        Shape { figure, color: color.map(|rgb| format!("#{rgb:06x}")) }
    }

    pub fn rgb(&self) -> Option<u32> {
        let digits = self.color.as_ref()?.strip_prefix('#')?;
        u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6)
    }

    /// Rounded, which keeps replays small.
    fn checked(self) -> Option<Shape> {
        let round = |value: f64| nearest_whole(value * STEPS_PER_UNIT) / STEPS_PER_UNIT;
        let place =
            |at: Vec2| at.abs().cmple(Vec2::splat(MAX_COORDINATE)).all().then(|| at.map(round));
        let figure = match self.figure {
            _ if self.color.is_some() && self.rgb().is_none() => return None,
            Figure::Line { line: [from, to] } => Figure::Line { line: [place(from)?, place(to)?] },
            Figure::Circle { circle, radius } => Figure::Circle {
                circle: place(circle)?,
                radius: (0.0..=Drawing::MAX_RADIUS).contains(&radius).then(|| round(radius))?,
            },
            Figure::Text { text, at } => {
                Figure::Text { text: clean_line(&text, Drawing::MAX_TEXT_CHARS), at: place(at)? }
            }
        };
        Some(Shape { figure, ..self })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn rust_and_json_make_the_same_drawing() {
        let mut drawing = Drawing::default();
        drawing.line(Vec2::ZERO, Vec2::new(-3.04, 4.0), Some(0x00ff80));
        drawing.circle(Vec2::ONE, 30.0, None);
        drawing.circle(Vec2::NAN, 30.0, None);
        drawing.text(Vec2::X, "run\u{202e}", None);
        let draw = json!([
            {"line": [[0.0, 0.0], [-3.0, 4.0]], "color": "#00ff80"},
            {"circle": [1.0, 1.0], "radius": 30.0},
            {"text": "run", "at": [1.0, 0.0]},
        ]);
        assert_eq!(serde_json::to_value(&drawing).unwrap(), draw);
        assert_eq!(drawing.shapes()[0].rgb(), Some(0x00ff80));
        assert_eq!(Drawing::read(&draw), (drawing, true));
    }

    #[test]
    fn a_shape_that_is_wrong_is_left_out_and_the_rest_are_kept() {
        for wrong in [
            json!(7),
            json!({"star": [0, 0]}),
            json!({"line": [0, 0, 1, 1]}),
            json!({"line": [[0, 0], [1e7, 0]]}),
            json!({"circle": [0, 0], "radius": -1}),
            json!({"circle": [0, 0], "radius": 2001}),
            json!({"circle": [0, 0], "radius": 1, "color": "red"}),
            json!({"text": 5, "at": [0, 0]}),
        ] {
            let (drawing, is_whole) = Drawing::read(&json!([wrong, {"text": "a", "at": [0, 0]}]));
            assert_eq!((drawing.shapes().len(), is_whole), (1, false), "{wrong}");
        }
    }

    #[test]
    fn a_drawing_and_its_texts_are_cut_at_their_limits() {
        let text = |chars| json!({"text": "é".repeat(chars), "at": [0, 0]});
        let (full, is_whole) = Drawing::read(&vec![text(80); 64].into());
        assert!(is_whole);
        assert_eq!(Drawing::read(&vec![text(81); 65].into()), (full, false));
    }
}
