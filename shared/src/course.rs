//! A pursuer's motion: a short list of thrusts, each held for one timeframe.
//!
//! The planner, the world and the client's picture all move a pursuer with [`Motion::step`].

use std::f64::consts::TAU;

use arrayvec::ArrayVec;

use crate::geometry::{Torus, Vec2, nearest_whole, turn_between};
use crate::rules::PursuerRules;
use crate::time::{TICK_SECONDS, Tick};

pub const TIMEFRAME_TICKS: u32 = 3;
pub const TIMEFRAME_SECONDS: f64 = TIMEFRAME_TICKS as f64 * TICK_SECONDS;
/// The most timeframes that a course holds.
pub const MAX_COURSE: usize = 64;
const TURN_PER_TICK: f64 = TAU * TICK_SECONDS;

/// A pursuer's heading after one tick of turning to face an angle.
pub fn turn_toward(heading: f64, facing: f64) -> f64 {
    turn_between(0.0, heading + turn_between(heading, facing).clamp(-TURN_PER_TICK, TURN_PER_TICK))
}

/// A thrust in any direction, in 127ths of the pursuer's top thrust on each axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Thrust(pub [i8; 2]);

impl Thrust {
    const STEPS: f64 = 127.0;

    /// The nearest to `fraction` of top thrust.
    #[inline]
    pub fn new(fraction: Vec2) -> Thrust {
        let steps = (fraction.clamp_length_max(1.0) * Self::STEPS).map(nearest_whole);
        Thrust([steps.x as i8, steps.y as i8])
    }

    /// Never longer than 1.
    #[inline]
    pub fn fraction(self) -> Vec2 {
        (Vec2::new(self.0[0].into(), self.0[1].into()) / Self::STEPS).clamp_length_max(1.0)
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
        self.push(thrust.fraction() * (rules.thrust * TICK_SECONDS), rules);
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

    /// Where a timeframe of steps leads, not wrapped. `fraction` is a [`Thrust::fraction`].
    #[inline]
    pub fn after_timeframe(mut self, fraction: Vec2, rules: &PursuerRules) -> Motion {
        const TICKS: f64 = TIMEFRAME_TICKS as f64;
        let push = fraction * (rules.thrust * TICK_SECONDS);
        let vel = self.vel + push * TICKS;
        let fastest = vel.length_squared().max(self.vel.length_squared());
        if fastest <= rules.max_speed * rules.max_speed || push == Vec2::ZERO {
            let mean_vel = self.vel + push * ((TICKS + 1.0) / 2.0);
            return Motion { pos: self.pos + mean_vel * TIMEFRAME_SECONDS, vel };
        }
        for _ in 0..TIMEFRAME_TICKS {
            self.push(push, rules);
            self.pos += self.stride();
        }
        self
    }

    #[inline]
    fn push(&mut self, push: Vec2, rules: &PursuerRules) {
        let vel = self.vel + push;
        // One placed above its top speed must brake like anything else.
        let limit = (rules.max_speed * rules.max_speed).max(self.vel.length_squared());
        let squared = vel.length_squared();
        self.vel = if squared > limit { vel * (limit / squared).sqrt() } else { vel };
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

    /// What is left of it for one that has `motion` at `tick`, as a line that is not wrapped.
    pub fn path(&self, mut motion: Motion, tick: Tick, rules: &PursuerRules) -> Vec<Vec2> {
        let end = self.start + self.thrusts.len() as u32 * TIMEFRAME_TICKS;
        let mut points = vec![motion.pos];
        for ahead in 0..(end - tick).max(0) as u32 {
            motion.steer(self.thrust_at(tick + ahead), rules);
            motion.pos += motion.stride();
            points.push(motion.pos);
        }
        points
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn a_timeframe_is_three_steps_at_any_speed() {
        let (rules, torus) = (PursuerRules::default(), Torus::new(1600.0, 900.0));
        let mut rng = Rng::new(1, 0);
        for _ in 0..2_000 {
            let vel = rng.direction() * rng.between(0.0..rules.max_speed * 1.2);
            let thrust = Thrust::new(rng.direction() * rng.between(-0.2..1.5).max(0.0));
            let mut stepped = Motion { pos: rng.place(torus), vel };
            let leapt = stepped.after_timeframe(thrust.fraction(), &rules);
            (0..TIMEFRAME_TICKS).for_each(|_| stepped.step(thrust, &rules, torus));
            assert!(torus.distance(stepped.pos, leapt.pos) < 1e-9);
            assert!(stepped.vel.distance(leapt.vel) < 1e-9);
            assert!(stepped.vel.length() <= rules.max_speed.max(vel.length()) + 1e-9);
        }
    }

    #[test]
    fn a_pursuer_coasts_off_either_end_of_its_course() {
        let push = Thrust::new(Vec2::X);
        let course = Course { start: Tick(6), thrusts: [push].into_iter().collect() };
        let pushed = (0..12).filter(|&tick| course.thrust_at(Tick(tick)) == push);
        assert_eq!(pushed.collect::<Vec<_>>(), [6, 7, 8]);
    }
}
