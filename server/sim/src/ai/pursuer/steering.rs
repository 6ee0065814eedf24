//! Which thrust takes a pursuer where it wants to go, with no rock in the way.

use ejecta_shared::course::{Motion, TIMEFRAME_SECONDS, Thrust};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rules::PursuerRules;
use ejecta_shared::time::TICK_SECONDS;

/// A change of velocity below this share of a timeframe's is not worth a turn of the nose.
const LEAST_TRIM: f64 = 0.08;

/// A change of velocity: full thrust in one direction, one timeframe of trim, then coasting.
/// So a course is a few runs of equal thrusts, and the nose holds still.
#[derive(Clone, Copy, Debug)]
pub struct Burn {
    wanted: Vec2,
    full: Thrust,
    full_timeframes: u32,
}

impl Burn {
    #[inline]
    pub fn new(vel: Vec2, wanted: Vec2, rules: &PursuerRules) -> Burn {
        let change = (wanted - vel) / kick(rules);
        Burn { wanted, full: Thrust::new(change), full_timeframes: change.length() as u32 }
    }

    /// The thrust for the burn's `timeframe`, which begins at `vel`.
    #[inline]
    pub fn thrust(&self, timeframe: u32, vel: Vec2, rules: &PursuerRules) -> Thrust {
        if timeframe < self.full_timeframes {
            return self.full;
        }
        if timeframe == self.full_timeframes {
            let trim = (self.wanted - vel) / kick(rules);
            if trim.length_squared() > LEAST_TRIM * LEAST_TRIM {
                return Thrust::new(trim);
            }
        }
        Thrust::default()
    }
}

/// About where `seconds` of a burn to the velocity `wanted` lead.
#[inline]
pub fn after_burn(from: Motion, wanted: Vec2, seconds: f64, rules: &PursuerRules) -> Motion {
    let change = wanted - from.vel;
    let needed = change.length() / rules.thrust;
    let burn = needed.min(seconds);
    let change = if burn < needed { change * (burn / needed) } else { change };
    let pos = from.pos + from.vel * seconds + change * (seconds - (burn - TICK_SECONDS) / 2.0);
    Motion { pos, vel: from.vel + change }
}

/// The textbook's thrust toward a goal at `offset`. It leaves the velocity on the line to the goal,
/// as fast along it as can be. If the sideways velocity is too great for that, it all goes there.
pub fn onto_the_line(vel: Vec2, offset: Vec2, rules: &PursuerRules) -> Thrust {
    let (ahead, kick) = (offset.normalize_or(Vec2::X), kick(rules));
    let sideways = vel.reject_from_normalized(ahead);
    let spare = (kick * kick - sideways.length_squared()).max(0.0).sqrt();
    let along = (rules.max_speed - vel.dot(ahead)).max(-spare).min(spare);
    Thrust::new((ahead * along - sideways) / kick)
}

/// What a timeframe of full thrust adds to the speed.
#[inline]
pub fn kick(rules: &PursuerRules) -> f64 {
    rules.thrust * TIMEFRAME_SECONDS
}
