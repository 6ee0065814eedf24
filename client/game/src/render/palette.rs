//! Every colour. Rock and its debris are cold, and whatever hunts a ship is hot.

use macroquad::prelude::Color;

pub(crate) const SPACE: Color = Color::from_hex(0x000000);
pub(crate) const TEXT: Color = Color::from_hex(0xe6f0ff);
pub(crate) const DIM: Color = Color::from_hex(0x8595b8);
pub(crate) const ACCENT: Color = Color::from_hex(0x3fd8ff);
pub(crate) const GOOD: Color = Color::from_hex(0x5dffb0);
pub(crate) const WARNING: Color = Color::from_hex(0xffc247);
pub(crate) const DANGER: Color = Color::from_hex(0xff5a36);
pub(crate) const PURSUER: Color = Color::from_hex(0xff1f5a);
pub(crate) const SAUCER: Color = Color::from_hex(0x7dff2e);

pub(super) const GLASS: Color = Color::from_hex(0x070b1c).with_alpha(0.88);

pub(super) const GRID: Color = Color::from_hex(0x3450e0);
/// Each rock lies somewhere between these two.
pub(super) const ROCK: Color = Color::from_hex(0x4a9cff);
pub(super) const ROCK_VIOLET: Color = Color::from_hex(0x7474ff);

pub(super) const IRON: Color = Color::from_hex(0xa9b4c8);
pub(super) const ICE: Color = Color::from_hex(0xb4f4ff);
pub(super) const VOLATILE: Color = Color::from_hex(0xffa23e);
pub(super) const OCEAN: Color = Color::from_hex(0x0b3f9e);
pub(super) const LAND: Color = Color::from_hex(0x2fa866);
pub(super) const ASH: Color = Color::from_hex(0x2a1410);

pub(super) const DEBRIS: Color = Color::from_hex(0x4fa8ff);
pub(super) const FLAME: Color = Color::from_hex(0xffb057);
pub(super) const NEBULA: Color = Color::from_hex(0x5a2bd0);

/// All are light, and spread as far apart as they can be under every kind of colour blindness at once.
const SEATS: [Color; 8] = [
    Color::from_hex(0x4be7ff),
    Color::from_hex(0xfcd435),
    Color::from_hex(0xf130ff),
    Color::from_hex(0xffffff),
    Color::from_hex(0x27cf8d),
    Color::from_hex(0xbf96ce),
    Color::from_hex(0xe89e11),
    Color::from_hex(0xbcebaa),
];

/// A pilot's colour. Past the eighth seat the colours repeat, and names tell ships apart.
pub(crate) fn seat(seat: u16) -> Color {
    SEATS[usize::from(seat) % SEATS.len()]
}

/// The colour `share` of the way from one to another.
pub(super) fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share))
}

#[cfg(test)]
mod tests {
    use macroquad::prelude::{Mat3, Vec3};

    use super::*;

    type Rows = [[f32; 3]; 3];

    /// Full colour vision, then protanopia, deuteranopia and tritanopia as Machado, Oliveira and
    /// Fernandes (2009) model them, on linear RGB.
    const VISIONS: [Rows; 4] = [
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
        [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.052]],
        [[0.3673, 0.8606, -0.228], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
        [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
    ];
    const RGB_TO_CONES: Rows =
        [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]];
    const CONES_TO_OKLAB: Rows =
        [[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]];
    /// In Oklab, where black to white is 1 and about 0.02 is just noticeable.
    const CLEARLY_APART: f32 = 0.1;

    fn seen(colour: Color, vision: &Rows) -> Vec3 {
        let apply = |rows: &Rows, to: Vec3| Mat3::from_cols_array_2d(rows).transpose() * to;
        let linear =
            |c: f32| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
        let rgb = apply(vision, Vec3::from([colour.r, colour.g, colour.b].map(linear)));
        let cones = apply(&RGB_TO_CONES, rgb.clamp(Vec3::ZERO, Vec3::ONE));
        apply(&CONES_TO_OKLAB, cones.powf(1.0 / 3.0))
    }

    fn least_distance(a: Color, b: Color) -> f32 {
        VISIONS.iter().map(|eyes| seen(a, eyes).distance(seen(b, eyes))).fold(f32::MAX, f32::min)
    }

    fn assert_all_apart(colours: &[Color]) {
        for (index, &a) in colours.iter().enumerate() {
            for &b in &colours[..index] {
                let distance = least_distance(a, b);
                assert!(distance > CLEARLY_APART, "{a:?} and {b:?} are {distance} apart");
            }
        }
    }

    #[test]
    fn the_simulation_confuses_red_with_green() {
        assert!(
            least_distance(Color::from_hex(0xd05020), Color::from_hex(0x60a020))
                < CLEARLY_APART / 2.0
        );
    }

    #[test]
    fn every_eye_tells_the_seats_from_each_other_and_from_the_pursuer() {
        assert_all_apart(&[SEATS.as_slice(), &[PURSUER, SPACE]].concat());
    }

    #[test]
    fn every_seat_stands_out_from_space_from_rocks_and_from_threats() {
        for seat in SEATS {
            let seat = seen(seat, &VISIONS[0]);
            assert!(seat.x > 0.68, "{seat} is dark");
            for other in [ROCK, ROCK_VIOLET, DEBRIS, SAUCER, PURSUER, DANGER] {
                let distance = seat.distance(seen(other, &VISIONS[0]));
                assert!(distance > 1.2 * CLEARLY_APART, "{seat} is {distance} from {other:?}");
            }
        }
    }

    #[test]
    fn every_eye_tells_the_threats_from_rocks_and_debris() {
        for harmless in [ROCK, ROCK_VIOLET, DEBRIS] {
            assert_all_apart(&[harmless, SAUCER, PURSUER]);
            assert_all_apart(&[harmless, DANGER]);
        }
    }
}
