//! The units in which a replay stores numbers. They are part of the format.

use std::f64::consts::TAU;

use ejecta_shared::geometry::{Vec2, nearest_whole};

/// Of a velocity, the origin of a path, a corner and a radius.
pub(super) const FINE: Scale = Scale(256.0);
/// Of a body's place: in a tick, it moves by as many steps as its velocity has.
pub(super) const FINEST: Scale = Scale(256.0 * 60.0);
/// Of the places in events, which are only drawn.
pub(super) const COARSE: Scale = Scale(16.0);
/// Of an angle in radians: 128 steps to the degree.
pub(super) const ANGLE: Scale = Scale(128.0 * 360.0 / TAU);

/// So many steps to the unit.
#[derive(Clone, Copy)]
pub(super) struct Scale(f64);

pub(super) type Pair = [i32; 2];

impl Scale {
    pub fn steps(self, value: f64) -> i32 {
        nearest_whole(value * self.0) as i32
    }

    pub fn value(self, steps: i32) -> f64 {
        f64::from(steps) / self.0
    }

    pub fn pair(self, vector: Vec2) -> Pair {
        vector.to_array().map(|value| self.steps(value))
    }

    pub fn vector(self, pair: Pair) -> Vec2 {
        pair.map(|steps| self.value(steps)).into()
    }
}
