//! A manoeuvre is a turn and then a burn. Its path is measured from where coasting would lead.

use arrayvec::ArrayVec;
use ejecta_shared::geometry::{Vec2, direction, turn_between};

use super::Cockpit;

/// The burn begins this many radians before the turn is complete.
const EARLY_BURN: f64 = 0.4;
/// A burn's parabola is followed in straight legs of at most this many seconds.
const LEG_SECONDS: f64 = 0.25;
const MAX_BURN_LEGS: usize = 4;
pub(super) const LONGEST_BURN: f64 = LEG_SECONDS * MAX_BURN_LEGS as f64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Manoeuvre {
    pub heading: f64,
    /// 1 or -1.
    pub thrust: f64,
    /// Seconds of thrust left.
    pub burn: f64,
}

impl Manoeuvre {
    /// The seconds until the burn can begin.
    pub fn wait(&self, cockpit: Cockpit) -> f64 {
        let turn = turn_between(cockpit.ship.heading, self.heading).abs();
        if turn <= EARLY_BURN { 0.0 } else { (turn - EARLY_BURN) / cockpit.briefing.turn_rate }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Path {
    pub wait: f64,
    pub burn: f64,
    pub acceleration: Vec2,
}

/// From `starts` to `ends`, the ship is at `origin + vel * t`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    pub starts: f64,
    pub ends: f64,
    pub origin: Vec2,
    pub vel: Vec2,
}

impl Leg {
    /// When something at `offset + vel * t` from the ship is nearest, and the square of that distance.
    #[inline]
    pub fn closest(&self, offset: Vec2, vel: Vec2) -> (f64, f64) {
        let time = -offset.dot(vel) / (vel.length_squared() + f64::EPSILON);
        let time = time.clamp(self.starts, self.ends);
        (time, (offset + vel * time).length_squared())
    }
}

impl Path {
    /// With no manoeuvre, the ship coasts.
    pub fn of(manoeuvre: Option<Manoeuvre>, cockpit: Cockpit) -> Path {
        manoeuvre.map_or_else(Path::default, |it| Path {
            wait: it.wait(cockpit),
            burn: it.burn,
            acceleration: direction(it.heading) * (it.thrust * cockpit.briefing.thrust),
        })
    }

    pub fn at(&self, time: f64) -> Vec2 {
        let since = (time - self.wait).max(0.0);
        let burnt = since.min(self.burn);
        self.acceleration * (burnt * (since - burnt / 2.0))
    }

    pub fn change_of_velocity(&self) -> Vec2 {
        self.acceleration * self.burn
    }

    /// The path between two times.
    pub fn legs(&self, from: f64, until: f64) -> ArrayVec<Leg, { MAX_BURN_LEGS + 2 }> {
        let count = ((self.burn / LEG_SECONDS) as usize + 1).min(MAX_BURN_LEGS);
        let bends = (0..=count).map(|bend| self.wait + self.burn * bend as f64 / count as f64);
        let mut legs = ArrayVec::new();
        let mut starts = from;
        for ends in bends.chain([until]).map(|time| time.min(until)) {
            if ends > starts {
                let vel = (self.at(ends) - self.at(starts)) / (ends - starts);
                legs.push(Leg { starts, ends, origin: self.at(starts) - vel * starts, vel });
                starts = ends;
            }
        }
        legs
    }
}
