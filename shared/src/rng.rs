//! The seeded generator.
//!
//! A rock's outline travels as a seed, so the way that bits become numbers is part of the protocol.
//! It is spelt out here, where no library's upgrade can change it.

use std::f64::consts::TAU;
use std::ops::{Range, RangeInclusive};

use rand_core::Rng as _;
use rand_pcg::Pcg32;

use crate::geometry::{Torus, Vec2, direction};

#[derive(Clone, Debug)]
pub struct Rng(Pcg32);

impl Rng {
    /// Generators with one seed and different `stream`s are unrelated.
    pub fn new(seed: u64, stream: u64) -> Rng {
        let mut mixer = Pcg32::new(seed, stream);
        // Neighbouring seeds and streams begin alike, until each has passed through the generator.
        mixer.next_u64();
        Rng(Pcg32::new(mixer.next_u64(), mixer.next_u64()))
    }

    #[inline]
    pub fn bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    #[inline]
    pub fn between(&mut self, range: Range<f64>) -> f64 {
        let fraction = f64::from(self.bits()) / (1_u64 << 32) as f64;
        range.start + (range.end - range.start) * fraction
    }

    #[inline]
    pub fn whole(&mut self, range: RangeInclusive<u32>) -> u32 {
        let choices = u64::from(range.end() - range.start()) + 1;
        range.start() + ((u64::from(self.bits()) * choices) >> 32) as u32
    }

    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.between(0.0..1.0) < probability
    }

    pub fn direction(&mut self) -> Vec2 {
        direction(self.between(0.0..TAU))
    }

    pub fn place(&mut self, torus: Torus) -> Vec2 {
        Vec2::new(self.between(0.0..torus.size().x), self.between(0.0..torus.size().y))
    }
}
