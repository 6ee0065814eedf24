//! What a pilot is told before it flies.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Id, Torus, Vec2};
use crate::flight::{HULL, HULL_RADIUS, HYPERSPACE_TICKS, LASER_TICKS};
use crate::lunge::{DASH_LENGTH, DASH_SPEED, RECHARGE_TICKS, STUN_TICKS, WIND_UP_TICKS};
use crate::rules::Rules;
use crate::state::PURSUER_RADIUS;
use crate::time::{TICKS_PER_SECOND, seconds};

/// What a pilot is told before it flies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Briefing {
    /// The pilot's own ship.
    pub you: Id,
    /// The arena, which measures offsets across its seams.
    pub arena: Torus,
    /// The ship's acceleration at full thrust.
    pub thrust: f64,
    /// The ship's radians a second at full turn.
    pub turn_rate: f64,
    /// The length of the laser.
    pub laser_range: f64,
    /// The ticks for which an answer stands. In a live game it is 1, and may stand for longer.
    pub frame_skip: u32,
    /// `None` where nobody times the pilot.
    pub time_limits: Option<TimeLimits>,
    /// What no rule changes.
    pub physics: Physics,
    #[doc(hidden)]
    pub rules: Arc<Rules>,
}

impl Briefing {
    #[doc(hidden)]
    pub fn new(you: Id, rules: Arc<Rules>) -> Briefing {
        Briefing {
            you,
            arena: rules.torus(),
            thrust: rules.ship.thrust,
            turn_rate: rules.ship.turn_rate.to_radians(),
            laser_range: rules.laser.range,
            frame_skip: 1,
            time_limits: None,
            physics: Physics::default(),
            rules,
        }
    }
}

/// How long a program may think, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TimeLimits {
    /// For the first answer.
    pub startup: f64,
    /// For each later one.
    #[serde(rename = "move")]
    pub each_move: f64,
    /// By which a game's answers may run over, in all.
    pub bank: f64,
}

impl TimeLimits {
    #[doc(hidden)]
    pub fn new(startup: f64, each_move: f64, bank: f64) -> TimeLimits {
        TimeLimits { startup, each_move, bank }
    }

    /// The same for every answer, with no bank.
    #[doc(hidden)]
    pub fn flat(timeout: std::time::Duration) -> TimeLimits {
        TimeLimits::new(timeout.as_secs_f64(), timeout.as_secs_f64(), 0.0)
    }
}

/// The numbers of the game that are not among its rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Physics {
    pub ticks_per_second: u32,
    /// Seconds from one shot to the next.
    pub laser_recharge: f64,
    /// Seconds from one jump to the next.
    pub hyperspace_recharge: f64,
    /// A ship's corners, counter-clockwise, with its nose along +x.
    pub hull: Vec<Vec2>,
    /// From a ship's position to its farthest corner.
    pub hull_radius: f64,
    pub pursuer_radius: f64,
    pub lunge: LungePhysics,
}

impl Default for Physics {
    fn default() -> Physics {
        Physics {
            ticks_per_second: TICKS_PER_SECOND,
            laser_recharge: seconds(LASER_TICKS),
            hyperspace_recharge: seconds(HYPERSPACE_TICKS),
            hull: HULL.into(),
            hull_radius: HULL_RADIUS,
            pursuer_radius: PURSUER_RADIUS,
            lunge: LungePhysics::default(),
        }
    }
}

/// A pursuer's lunge, where the rules allow one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LungePhysics {
    /// Seconds of warning. A slow link makes it longer.
    pub wind_up: f64,
    pub speed: f64,
    pub length: f64,
    /// Seconds from the end of one to the next wind-up.
    pub recharge: f64,
    /// Seconds for which a rock stuns.
    pub stun: f64,
}

impl Default for LungePhysics {
    fn default() -> LungePhysics {
        LungePhysics {
            wind_up: seconds(WIND_UP_TICKS),
            speed: DASH_SPEED,
            length: DASH_LENGTH,
            recharge: seconds(RECHARGE_TICKS),
            stun: seconds(STUN_TICKS),
        }
    }
}
