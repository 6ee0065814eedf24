//! All that a bot sees and does.
//!
//! Units are world units, seconds and radians; x points right, y up, and angles run
//! counter-clockwise from +x. As JSON, these types are the trace and bot formats, in degrees.
//!
//! Later releases add fields and variants. Two other crates are part of this API, and later
//! releases keep to the same versions of them: `glam` 0.34 for [`Vec2`], and `serde` 1.

mod briefing;
mod drawing;
mod event;
mod json;
mod observation;

pub use briefing::{Briefing, LungePhysics, Physics, TimeLimits};
pub use drawing::Drawing;
#[doc(hidden)]
pub use drawing::Figure;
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

/// Anything that flies a ship.
pub trait Pilot {
    /// Chooses the controls, which stand until the next call. It is called while the ship is dead
    /// too, and once more when the round is won or lost.
    fn fly(&mut self, briefing: &Briefing, observation: &Observation) -> Input;

    /// What to show with the last answer, in a replay and in `ejecta play`. A program is asked for
    /// it after each call of [`Pilot::fly`].
    fn take_drawing(&mut self) -> Drawing {
        Drawing::default()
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
