//! Small figures that several parts of the picture share.

use std::f32::consts::TAU;

use macroquad::prelude::{Vec2, vec2};

pub const CHEVRON: [Vec2; 3] = [vec2(-3.0, -6.0), vec2(3.0, 0.0), vec2(-3.0, 6.0)];

/// Where a figure that points along x is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub at: Vec2,
    /// One of the figure's units along its x, on the canvas.
    pub ahead: Vec2,
}

impl Pose {
    #[inline]
    pub fn place(self, point: Vec2) -> Vec2 {
        self.at + self.ahead.rotate(point)
    }
}

pub fn regular<const CORNERS: usize>(centre: Vec2, radius: f32, angle: f32) -> [Vec2; CORNERS] {
    std::array::from_fn(|corner| {
        centre + Vec2::from_angle(angle + corner as f32 * TAU / CORNERS as f32) * radius
    })
}

/// A star with half as many points as corners.
pub fn star<const CORNERS: usize>(
    centre: Vec2,
    radius: f32,
    waist: f32,
    angle: f32,
) -> [Vec2; CORNERS] {
    let mut corners = regular(centre, radius, angle);
    for corner in corners.iter_mut().skip(1).step_by(2) {
        *corner = centre.lerp(*corner, waist);
    }
    corners
}
