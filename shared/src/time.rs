//! Game time, counted in ticks.

use std::ops::{Add, AddAssign, Sub};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const TICKS_PER_SECOND: u32 = 60;
pub const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);

/// The number of steps that a world has taken. It is too wide to wrap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u64);

impl Tick {
    /// Negative when `earlier` is in fact later.
    #[inline]
    pub fn seconds_since(self, earlier: Tick) -> f64 {
        (self - earlier) as f64 * TICK_SECONDS
    }
}

impl Add<u32> for Tick {
    type Output = Tick;

    #[inline]
    fn add(self, ticks: u32) -> Tick {
        Tick(self.0 + u64::from(ticks))
    }
}

impl AddAssign<u32> for Tick {
    #[inline]
    fn add_assign(&mut self, ticks: u32) {
        *self = *self + ticks;
    }
}

impl Sub for Tick {
    type Output = i64;

    #[inline]
    fn sub(self, earlier: Tick) -> i64 {
        self.0.wrapping_sub(earlier.0).cast_signed()
    }
}

/// The whole number of ticks nearest to `seconds`.
pub const fn ticks(seconds: f64) -> u32 {
    (seconds * TICKS_PER_SECOND as f64 + 0.5) as u32
}

pub fn seconds(ticks: impl Into<f64>) -> f64 {
    ticks.into() / f64::from(TICKS_PER_SECOND)
}
