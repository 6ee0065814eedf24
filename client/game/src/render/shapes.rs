//! Small figures that several parts of the picture share.

use std::f32::consts::TAU;

use macroquad::prelude::{Vec2, vec2};

const SAW_TEETH: usize = 7;
pub(super) const CHEVRON: [Vec2; 3] = [vec2(-3.0, -6.0), vec2(3.0, 0.0), vec2(-3.0, 6.0)];

/// Where a figure that points along x is drawn.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pose {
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

pub(super) fn regular<const CORNERS: usize>(
    centre: Vec2,
    radius: f32,
    angle: f32,
) -> [Vec2; CORNERS] {
    std::array::from_fn(|corner| {
        centre + Vec2::from_angle(angle + corner as f32 * TAU / CORNERS as f32) * radius
    })
}

/// The pursuer's outline: teeth that lean the way it turns.
pub(super) fn saw(centre: Vec2, radius: f32, angle: f32) -> [Vec2; 2 * SAW_TEETH] {
    let tips = regular::<SAW_TEETH>(centre, radius, angle);
    let roots = regular::<SAW_TEETH>(centre, radius * 0.6, angle + 0.12);
    std::array::from_fn(|corner| [tips, roots][corner % 2][corner / 2])
}
