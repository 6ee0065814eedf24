//! A pursuer's motion: a short list of thrusts, each held for one timeframe.
//!
//! The planner, the world and the client's picture all move a pursuer with [`Motion::step`].

use arrayvec::ArrayVec;

use crate::geometry::{Torus, Vec2, nearest_whole};
use crate::rules::PursuerRules;
use crate::time::{TICK_SECONDS, Tick};

pub const TIMEFRAME_TICKS: u32 = 3;
pub const TIMEFRAME_SECONDS: f64 = TIMEFRAME_TICKS as f64 * TICK_SECONDS;
/// The most timeframes that a course holds.
pub const MAX_COURSE: usize = 64;

/// A thrust in any direction, in 127ths of the pursuer's top thrust on each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Thrust(pub [i8; 2]);

impl Thrust {
    /// The nearest to `fraction` of top thrust.
    #[inline]
    pub fn new(fraction: Vec2) -> Thrust {
        let steps = (fraction.clamp_length_max(1.0) * 127.0).map(nearest_whole);
        Thrust([steps.x as i8, steps.y as i8])
    }

    /// Never longer than 1.
    #[inline]
    pub fn fraction(self) -> Vec2 {
        (Vec2::new(self.0[0].into(), self.0[1].into()) / 127.0).clamp_length_max(1.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub pos: Vec2,
    pub vel: Vec2,
}

impl Motion {
    /// The first half of a tick.
    #[inline]
    pub fn steer(&mut self, thrust: Thrust, rules: &PursuerRules) {
        let vel = self.vel + thrust.fraction() * (rules.thrust * TICK_SECONDS);
        // One placed above its top speed must brake like anything else.
        self.vel = vel.clamp_length_max(rules.max_speed.max(self.vel.length()));
    }

    /// The second half of a tick.
    #[inline]
    pub fn advance(&mut self, torus: Torus) {
        self.pos = torus.wrap(self.pos + self.stride());
    }

    #[inline]
    pub fn step(&mut self, thrust: Thrust, rules: &PursuerRules, torus: Torus) {
        self.steer(thrust, rules);
        self.advance(torus);
    }

    /// How far it moves in one tick.
    #[inline]
    pub fn stride(&self) -> Vec2 {
        self.vel * TICK_SECONDS
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Course {
    /// The tick from which the first thrust applies.
    pub start: Tick,
    pub thrusts: ArrayVec<Thrust, MAX_COURSE>,
}

impl Course {
    /// The thrust of the step that leaves `tick`. Off either end of the course, a pursuer coasts.
    pub fn thrust_at(&self, tick: Tick) -> Thrust {
        let timeframe = (tick - self.start).div_euclid(TIMEFRAME_TICKS.into());
        let index = usize::try_from(timeframe).ok();
        index.and_then(|index| self.thrusts.get(index)).copied().unwrap_or_default()
    }
}
