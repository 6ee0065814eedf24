//! Hides a correction: the thing stays where it was drawn, and slides to where it is.

use ejecta_shared::geometry::{Torus, Vec2};

/// An error shrinks by a factor of e in this many ticks.
const TICKS: f64 = 4.0;
/// Sliding farther than this would look stranger than jumping.
const LONGEST: f64 = 200.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Smoothing {
    offset: Vec2,
    since: f64,
}

impl Smoothing {
    /// At `instant` a thing that was thought to be at `was` turns out to be at `is`.
    pub fn absorb(&mut self, torus: Torus, instant: f64, was: Vec2, is: Vec2) {
        let offset = self.at(instant) + torus.offset(is, was);
        *self = if offset.length() < LONGEST {
            Smoothing { offset, since: instant }
        } else {
            Smoothing::default()
        };
    }

    #[inline]
    pub fn at(&self, instant: f64) -> Vec2 {
        if self.offset == Vec2::ZERO {
            return Vec2::ZERO;
        }
        self.offset * (-(instant - self.since).max(0.0) / TICKS).exp()
    }
}
