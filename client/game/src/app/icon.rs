//! The window's icon: a ship.

use ejecta_shared::flight::{HULL, HULL_RADIUS};
use ejecta_shared::geometry::Vec2;
use macroquad::miniquad::conf::Icon;

use crate::render::palette;

/// In the ship's own units.
const LINE_HALF_WIDTH: f64 = 1.3;

pub fn icon() -> Icon {
    Icon { small: picture(), medium: picture(), big: picture() }
}

fn picture<const BYTES: usize>() -> [u8; BYTES] {
    let side = (BYTES / 4).isqrt();
    let pixel = 2.2 * HULL_RADIUS / side as f64;
    let [line, space] = [palette::ACCENT, palette::SPACE].map(|colour| colour.to_vec());
    std::array::from_fn(|byte| {
        let [column, row] =
            [byte / 4 % side, byte / 4 / side].map(|n| n as f64 + 0.5 - side as f64 / 2.0);
        // The nose points up, and the hull's middle is ahead of its centre.
        let at = Vec2::new(-row, column) * pixel + Vec2::X * (HULL[0].x + HULL[1].x) / 2.0;
        let cover = (LINE_HALF_WIDTH - distance_to_hull(at)) / pixel + 0.5;
        (space.lerp(line, cover.clamp(0.0, 1.0) as f32)[byte % 4] * 255.0) as u8
    })
}

fn distance_to_hull(at: Vec2) -> f64 {
    let to_edge = |corner: usize| {
        let (from, edge) = (HULL[corner], HULL[(corner + 1) % HULL.len()] - HULL[corner]);
        let along = ((at - from).dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
        at.distance(from + edge * along)
    };
    (0..HULL.len()).map(to_edge).fold(f64::INFINITY, f64::min)
}
