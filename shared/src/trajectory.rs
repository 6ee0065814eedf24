//! Motion on a known line, which both ends evaluate to the same bits at any tick.

use serde::{Deserialize, Serialize};

use crate::geometry::{Torus, Vec2, quantise};
use crate::time::{TICK_SECONDS, Tick};

/// A trajectory's origin and every velocity are whole numbers of these steps to the unit.
pub const STEPS_PER_UNIT: f64 = 256.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trajectory {
    pub origin: Vec2,
    pub vel: Vec2,
    pub start: Tick,
}

impl Trajectory {
    /// Rounded at birth to what the wire carries.
    pub fn new(torus: Torus, origin: Vec2, vel: Vec2, start: Tick) -> Trajectory {
        let origin = torus.wrap(quantise(origin, STEPS_PER_UNIT));
        Trajectory { origin, vel: quantise(vel, STEPS_PER_UNIT), start }
    }

    #[inline]
    pub fn at(&self, torus: Torus, tick: Tick) -> Vec2 {
        torus.wrap(self.origin + self.vel * tick.seconds_since(self.start))
    }

    /// How far it moves in one tick.
    #[inline]
    pub fn stride(&self) -> Vec2 {
        self.vel * TICK_SECONDS
    }
}
