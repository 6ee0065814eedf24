//! Every colour. Rock and its debris are cold, and whatever hunts a ship is hot.

use macroquad::prelude::Color;

pub const SPACE: Color = Color::from_hex(0x04050f);
pub const TEXT: Color = Color::from_hex(0xe6f0ff);
pub const DIM: Color = Color::from_hex(0x8595b8);
pub const ACCENT: Color = Color::from_hex(0x3fd8ff);
pub const GOOD: Color = Color::from_hex(0x5dffb0);
pub const WARNING: Color = Color::from_hex(0xffc247);
pub const DANGER: Color = Color::from_hex(0xff5a36);
pub const PURSUER: Color = Color::from_hex(0xff1f5a);
pub const SAUCER: Color = Color::from_hex(0x7dff2e);

pub(super) const GLASS: Color = Color::from_hex(0x070b1c).with_alpha(0.88);
pub(super) const LETTERBOX: Color = Color::from_hex(0x000000);
pub(super) const GRID: Color = Color::from_hex(0x3450e0);
pub(super) const ROCK: Color = Color::from_hex(0x6f8cff);
pub(super) const ROCK_LIT: Color = Color::from_hex(0x26336e);
pub(super) const ROCK_SHADE: Color = Color::from_hex(0x080a1e);
pub(super) const DEBRIS: Color = Color::from_hex(0x7fb4ff);
pub(super) const FLAME: Color = Color::from_hex(0xffb057);
pub(super) const NEBULA: Color = Color::from_hex(0x5a2bd0);

const SEATS: [Color; 8] = [
    Color::from_hex(0x2ee6ff),
    Color::from_hex(0xffe12e),
    Color::from_hex(0xff7ad9),
    Color::from_hex(0xffffff),
    Color::from_hex(0xff9a2e),
    Color::from_hex(0x8a6bff),
    Color::from_hex(0x12b886),
    Color::from_hex(0xd2ffa8),
];

/// A pilot's colour. Past the eighth seat the colours repeat, and names tell ships apart.
pub fn seat(seat: u16) -> Color {
    SEATS[usize::from(seat) % SEATS.len()]
}

/// The colour `share` of the way from one to another.
pub fn mix(from: Color, to: Color, share: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), share))
}
