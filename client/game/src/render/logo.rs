//! The game's name in vector lines. Its A is a ship.

use macroquad::prelude::{Vec2, vec2};

use super::{Canvas, Stroke, palette};

type Line = &'static [(f32, f32)];

/// On a grid 8 wide and 10 high.
const E: &[Line] =
    &[&[(8.0, 0.0), (2.0, 0.0), (0.0, 2.0), (0.0, 10.0), (8.0, 10.0)], &[(0.0, 5.0), (6.0, 5.0)]];
const J: &[Line] =
    &[&[(3.0, 0.0), (7.5, 0.0), (7.5, 8.0), (5.5, 10.0), (2.0, 10.0), (0.0, 8.0), (0.0, 6.5)]];
const C: &[Line] = &[&[(8.0, 0.0), (2.0, 0.0), (0.0, 2.0), (0.0, 8.0), (2.0, 10.0), (8.0, 10.0)]];
const T: &[Line] = &[&[(-0.5, 0.0), (8.5, 0.0)], &[(4.0, 0.0), (4.0, 10.0)]];
const A: &[Line] = &[&[(4.0, 7.5), (-0.5, 10.0), (4.0, 0.0), (8.5, 10.0), (4.0, 7.5)]];
/// Each letter with its left edge.
const WORD: [(&[Line], f32); 6] = [(E, 0.0), (J, 10.5), (E, 21.5), (C, 32.5), (T, 43.0), (A, 52.2)];
const GRID: Vec2 = vec2(60.0, 10.0);
const SLANT: f32 = 0.16;
const LETTER_SECONDS: f32 = 0.5;
const STAGGER_SECONDS: f32 = 0.1;

/// The lines trace themselves in during the first second.
pub(crate) fn draw_logo(canvas: &mut Canvas, centre: Vec2, width: f32, seconds_shown: f32) {
    let unit = width / GRID.x;
    for (index, (lines, left)) in WORD.into_iter().enumerate() {
        let place = |&(x, y): &(f32, f32)| {
            let at = vec2(left + x, y) - GRID / 2.0;
            centre + vec2(at.x - at.y * SLANT, at.y) * unit
        };
        let is_ship = index == WORD.len() - 1;
        let colour = if is_ship { palette::FLAME } else { palette::ACCENT };
        let stroke = Stroke::new(colour, 0.6).glow(2.6).scaled(unit);
        let share = (seconds_shown - index as f32 * STAGGER_SECONDS) / LETTER_SECONDS;
        for line in lines {
            let points: Vec<Vec2> = line.iter().map(place).collect();
            if is_ship && share >= 1.0 {
                canvas.outline(&points[1..], stroke);
            } else {
                canvas.path(&traced(&points, share), stroke);
            }
        }
        if is_ship && share >= 1.0 {
            let length = 4.5 + 0.5 * (seconds_shown * 7.0).sin();
            let exhaust = Stroke::new(palette::DANGER, 0.9).glow(2.4).scaled(unit);
            canvas.streak(place(&(4.0, 9.6)), place(&(4.0, 9.6 + length)), exhaust);
        }
    }
}

/// The first `share` of a line's length.
fn traced(points: &[Vec2], share: f32) -> Vec<Vec2> {
    let length: f32 = points.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let mut left = length * share;
    let mut drawn = vec![points[0]];
    for pair in points.windows(2) {
        if left <= 0.0 {
            break;
        }
        let step = pair[0].distance(pair[1]);
        drawn.push(pair[0].lerp(pair[1], (left / step).min(1.0)));
        left -= step;
    }
    drawn
}
