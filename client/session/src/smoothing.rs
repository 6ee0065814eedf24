//! Hides a correction: the thing stays where it was drawn, and slides to where it is.
//!
//! The slide is a critically damped spring, which starts from rest and so shows no jerk.

use ejecta_shared::geometry::{Torus, Vec2};

/// The spring's time constant.
const TICKS: f64 = 2.0;
/// Sliding farther than this would look stranger than jumping.
const LONGEST: f64 = 200.0;

/// After `t` time constants the offset is `(offset + growth * t) * exp(-t)`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Smoothing {
    offset: Vec2,
    growth: Vec2,
    since: f64,
}

impl Smoothing {
    /// At `instant` a thing that was thought to be at `was` turns out to be at `is`.
    pub fn absorb(&mut self, torus: Torus, instant: f64, was: Vec2, is: Vec2) {
        let error = torus.offset(is, was);
        let offset = self.at(instant) + error;
        let growth = self.growth * (-self.age(instant)).exp() + error;
        *self = if offset.length() < LONGEST {
            Smoothing { offset, growth, since: instant }
        } else {
            Smoothing::default()
        };
    }

    #[inline]
    pub fn at(&self, instant: f64) -> Vec2 {
        if self.offset == Vec2::ZERO {
            return Vec2::ZERO;
        }
        let age = self.age(instant);
        (self.offset + self.growth * age) * (-age).exp()
    }

    fn age(&self, instant: f64) -> f64 {
        (instant - self.since).max(0.0) / TICKS
    }
}
