//! How soon a pursuer can meet a moving quarry with no rock in the way, and at what velocity.
//!
//! The pursuer burns for `b` seconds in one direction and then coasts. After `s` seconds that puts it
//! `a b (s - b / 2)` from where coasting would have, so the quarry's place at `s` gives the direction
//! and `b`. The meeting is the least `s` at which `b <= s` and the burn ends within top speed.

use ejecta_shared::course::Motion;
use ejecta_shared::geometry::{Torus, Vec2};
use ejecta_shared::rules::PursuerRules;
use ejecta_shared::time::TICK_SECONDS;

/// A meeting that is missed by less than this distance will do.
const TOLERANCE: f64 = 1.0;
const MAX_REFINEMENTS: u32 = 8;
/// The least share of top speed at which a gap is taken to close.
const LEAST_CLOSING: f64 = 0.15;
const MAX_SCAN_STEPS: u32 = 80;
/// A scan's step is at least this share of the time so far, plus as many seconds.
const LEAST_SCAN_STEP: f64 = 0.04;

/// A point that may thrust for a while, and then coasts. Its times count from the tree's root.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Quarry {
    pub motion: Motion,
    pub thrust: Vec2,
    pub thrust_seconds: f64,
}

impl Quarry {
    pub fn coasting(motion: Motion) -> Quarry {
        Quarry { motion, ..Quarry::default() }
    }

    #[inline]
    pub fn at(&self, seconds: f64) -> Vec2 {
        let burn = seconds.min(self.thrust_seconds);
        self.motion.pos + self.motion.vel * seconds + self.thrust * (burn * (seconds - burn / 2.0))
    }

    #[inline]
    pub fn final_vel(&self) -> Vec2 {
        self.motion.vel + self.thrust * self.thrust_seconds
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub seconds: f64,
    /// The velocity to burn to.
    pub vel: Vec2,
    /// How far short the pursuer falls at that time. It is negative if there is distance to spare.
    gap: f64,
}

/// A pursuer at some time, and its quarry.
pub struct Rendezvous<'a> {
    pub torus: Torus,
    pub rules: &'a PursuerRules,
    pub quarry: &'a Quarry,
    pub from: Motion,
    pub seconds: f64,
}

impl Rendezvous<'_> {
    /// Scans ahead, in steps too short for the gap to close in, so it finds a quarry that is
    /// faster than the pursuer on a later lap.
    pub fn earliest(&self) -> Option<Meeting> {
        let quarry_speed = self.quarry.motion.vel.length().max(self.quarry.final_vel().length());
        let closing = self.rules.max_speed.max(self.from.vel.length()) + quarry_speed;
        let mut early = self.attempt(self.seconds + TICK_SECONDS);
        for _ in 0..MAX_SCAN_STEPS {
            if early.gap <= TOLERANCE {
                return Some(self.finish(early));
            }
            let least = LEAST_SCAN_STEP * (1.0 + early.seconds - self.seconds);
            let next = self.attempt(early.seconds + (early.gap / closing).max(least));
            if next.gap < -TOLERANCE {
                return Some(self.narrow(early, next));
            }
            early = next;
        }
        None
    }

    /// The meeting near `guess` seconds, by the secant method. One that it cannot find is late.
    #[inline]
    pub fn near(&self, guess: f64) -> Meeting {
        let (soonest, top_speed) = (self.seconds + TICK_SECONDS, self.rules.max_speed);
        let (mut last, mut closing) = (self.attempt(guess.max(soonest)), top_speed);
        for _ in 0..MAX_REFINEMENTS {
            if last.gap.abs() <= TOLERANCE {
                break;
            }
            let next = self.attempt((last.seconds + last.gap / closing).max(soonest));
            if next.gap.abs() > TOLERANCE && (next.gap > 0.0) != (last.gap > 0.0) {
                return if last.gap > 0.0 {
                    self.narrow(last, next)
                } else {
                    self.narrow(next, last)
                };
            }
            let slope = (last.gap - next.gap) / (next.seconds - last.seconds);
            (last, closing) = (next, slope.max(top_speed * LEAST_CLOSING));
        }
        self.finish(last)
    }

    /// The meeting at `seconds`, or else the first after that.
    pub fn not_before(&self, seconds: f64) -> Meeting {
        let meeting = self.attempt(seconds.max(self.seconds + TICK_SECONDS));
        if meeting.gap <= TOLERANCE { self.finish(meeting) } else { self.near(seconds) }
    }

    /// One correction of `guess`, for when an error does no harm.
    pub fn roughly(&self, guess: f64) -> Meeting {
        let soonest = self.seconds + TICK_SECONDS;
        let first = self.attempt(guess.max(soonest));
        let second = self.attempt((first.seconds + first.gap / self.rules.max_speed).max(soonest));
        Meeting { vel: second.vel.clamp_length_max(self.rules.max_speed), ..second }
    }

    /// False position, between a time that is too early and one that leaves distance to spare.
    fn narrow(&self, mut early: Meeting, mut late: Meeting) -> Meeting {
        for _ in 0..MAX_REFINEMENTS {
            let share = early.gap / (early.gap - late.gap);
            let next = self.attempt(early.seconds + (late.seconds - early.seconds) * share);
            // Halving the end that stays stops it from staying for ever.
            if next.gap > TOLERANCE {
                (early, late.gap) = (next, late.gap / 2.0);
            } else if next.gap < -TOLERANCE {
                (late, early.gap) = (next, early.gap / 2.0);
            } else {
                return self.finish(next);
            }
        }
        self.finish(late)
    }

    #[inline]
    fn finish(&self, Meeting { seconds, vel, gap }: Meeting) -> Meeting {
        let short = (gap - TOLERANCE).max(0.0);
        let seconds = seconds + short / (self.rules.max_speed * LEAST_CLOSING);
        Meeting { seconds, vel: vel.clamp_length_max(self.rules.max_speed), gap }
    }

    #[inline(always)]
    fn attempt(&self, seconds: f64) -> Meeting {
        let (Motion { pos, vel }, thrust) = (self.from, self.rules.thrust);
        let span = seconds - self.seconds;
        // Turning round takes time, so the image that counts is the nearest to a point ahead.
        let ahead = vel * (self.rules.max_speed / thrust).min(span);
        let miss = self.torus.offset(pos + ahead, self.quarry.at(seconds)) + ahead - vel * span;
        // The world thrusts before it moves, which is worth half a tick.
        let (distance, lever) = (miss.length(), span + TICK_SECONDS / 2.0);
        let beyond_thrust = distance - thrust * lever * lever / 2.0;
        let coast = (-2.0 * beyond_thrust / thrust).max(0.0).sqrt();
        let vel = vel + miss * (2.0 / (lever + coast));
        let beyond_speed = (vel.length() - self.rules.max_speed) * (lever + coast) / 2.0;
        let vel = if beyond_thrust > 0.0 {
            self.from.vel + miss * (thrust * lever / distance)
        } else {
            vel
        };
        Meeting { seconds, vel, gap: beyond_thrust.max(beyond_speed) }
    }
}
