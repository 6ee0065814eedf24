//! All that a bot sees and does.
//!
//! Units are world units, seconds and radians; x points right, y up, and angles run
//! counter-clockwise from +x. As JSON, these types are the trace and bot formats, in degrees.
//!
//! Later releases add fields and variants. Two other crates are part of this API, and later
//! releases keep to the same versions of them: `glam` 0.34 for [`Vec2`], and `serde` 1.

mod event;
mod json;
mod observation;

pub use event::{Event, EventKind};
pub use observation::{
    MissileView, Observation, PickupView, PodView, PursuerView, RockView, SaucerView, ShipView,
};
use serde::{Deserialize, Serialize};

use crate::flight::{Axis, Controls};
pub use crate::geometry::{Torus, Vec2};
pub use crate::kinds::{
    Aim, Cause, Id, Item, Outcome, Part, PursuerState, RockKind, SaucerSize, Side,
};
use crate::rules::Rules;

/// Anything that flies a ship.
pub trait Pilot {
    /// Chooses the controls, which stand until the next call. It is called while the ship is dead
    /// too, and once more when the round is won or lost.
    fn fly(&mut self, briefing: &Briefing, observation: &Observation) -> Input;
}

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
    #[doc(hidden)]
    pub rules: std::sync::Arc<Rules>,
}

impl Briefing {
    #[doc(hidden)]
    pub fn new(you: Id, rules: std::sync::Arc<Rules>) -> Briefing {
        Briefing {
            you,
            arena: rules.torus(),
            thrust: rules.ship.thrust,
            turn_rate: rules.ship.turn_rate.to_radians(),
            laser_range: rules.laser.range,
            rules,
        }
    }
}

/// A pilot's controls. Start from `Input::default()`, which touches nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Input {
    /// From -1 (backward) to 1 (forward).
    pub thrust: f64,
    /// From -1 (clockwise) to 1 (counter-clockwise).
    pub turn: f64,
    /// Fires the laser whenever it is charged. A pursuer lunges, the way that it last steered.
    pub fire: bool,
    /// Jumps to a random place if the drive is charged.
    pub hyperspace: bool,
    /// The thrust of a pursuer that the pilot flies, in any direction, of length up to 1.
    #[serde(deserialize_with = "json::read_or_default", skip_serializing_if = "json::is_default")]
    pub steer: Vec2,
}

impl Input {
    /// Controls that leave hyperspace alone.
    pub fn new(thrust: f64, turn: f64, fire: bool) -> Input {
        Input { thrust, turn, fire, ..Input::default() }
    }
}

#[doc(hidden)]
impl From<Input> for Controls {
    fn from(input: Input) -> Controls {
        Controls {
            thrust: Axis::new(input.thrust),
            turn: Axis::new(input.turn),
            fire: input.fire,
            hyperspace: input.hyperspace,
            invincible: false,
            steer: input.steer.clamp_length_max(1.0).to_array().map(Axis::new),
        }
    }
}
