//! The world at one tick, as a pilot sees it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Event, json};
use crate::course::Motion;
use crate::flight::Flight;
use crate::geometry::{Polygon, Torus, Vec2};
use crate::lunge::Lunge;
use crate::rock::Rock;
use crate::state::{Id, Missile, Pace, Pursuer, PursuerState, Saucer, SaucerSize, Ship};
use crate::time::{Tick, seconds};

/// The world at one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Observation {
    /// Steps taken so far; there are 60 to the second.
    pub tick: u64,
    /// Counted from 1. In `hunt`, the round of the match.
    pub wave: u32,
    /// The seconds until the impact, in `hunt`.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "json::any_number")]
    pub clock: Option<f64>,
    /// Dead ones too.
    pub ships: Vec<ShipView>,
    pub rocks: Vec<RockView>,
    pub saucers: Vec<SaucerView>,
    pub missiles: Vec<MissileView>,
    pub pursuers: Vec<PursuerView>,
    /// What has happened since the last observation.
    #[serde(deserialize_with = "json::read_known")]
    pub events: Vec<Event>,
}

impl Observation {
    /// The ship with this id, alive or not.
    pub fn ship(&self, id: Id) -> Option<&ShipView> {
        self.ships.iter().find(|ship| ship.id == id)
    }

    /// The pursuer that this ship's player flies, if they are on that side.
    pub fn pursuer_of(&self, ship: Id) -> Option<&PursuerView> {
        self.pursuers.iter().find(|pursuer| pursuer.pilot == Some(ship))
    }
}

/// A ship.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ShipView {
    pub id: Id,
    pub name: Arc<str>,
    #[serde(serialize_with = "json::place")]
    pub pos: Vec2,
    #[serde(serialize_with = "json::vector")]
    pub vel: Vec2,
    /// Where its nose points.
    #[serde(serialize_with = "json::heading", deserialize_with = "json::read_degrees")]
    pub heading: f64,
    pub alive: bool,
    /// Seconds of shield left.
    #[serde(serialize_with = "json::number")]
    pub shield: f64,
    /// Seconds until the laser is charged.
    #[serde(serialize_with = "json::number")]
    pub laser_in: f64,
    /// Seconds until hyperspace is charged.
    #[serde(serialize_with = "json::number")]
    pub hyperspace_in: f64,
    /// The present one included.
    pub lives: u32,
    pub score: u32,
    #[doc(hidden)]
    #[serde(skip)]
    pub thrust: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub invincible: bool,
}

impl ShipView {
    #[doc(hidden)]
    pub fn of(ship: &Ship) -> ShipView {
        let mut view = ShipView {
            id: ship.id,
            name: Arc::clone(&ship.name),
            alive: ship.alive,
            lives: ship.tally.lives,
            score: ship.tally.score,
            thrust: ship.controls.thrust.value(),
            invincible: ship.invincible,
            ..ShipView::default()
        };
        view.set_flight(&ship.flight);
        view
    }

    #[doc(hidden)]
    pub fn set_flight(&mut self, flight: &Flight) {
        (self.pos, self.vel, self.heading) = (flight.pos, flight.vel, flight.heading.radians());
        self.shield = seconds(flight.shield);
        self.laser_in = seconds(flight.laser_in);
        self.hyperspace_in = seconds(flight.hyperspace_in);
    }
}

/// A rock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RockView {
    pub id: Id,
    #[serde(serialize_with = "json::place")]
    pub pos: Vec2,
    #[serde(serialize_with = "json::vector")]
    pub vel: Vec2,
    /// Radians a second, counter-clockwise.
    #[serde(serialize_with = "json::degrees", deserialize_with = "json::read_degrees")]
    pub spin: f64,
    /// From the centre to the farthest corner.
    #[serde(serialize_with = "json::number")]
    pub radius: f64,
    #[doc(hidden)]
    #[serde(rename = "outline")]
    #[serde(serialize_with = "json::outline", deserialize_with = "json::read_outline")]
    pub polygon: Polygon,
    /// The same for a predicted piece and for the real one, whose ids differ.
    #[doc(hidden)]
    #[serde(skip)]
    pub seed: u32,
}

impl RockView {
    /// Its corners: convex, counter-clockwise, relative to `pos` and already turned.
    pub fn outline(&self) -> &[Vec2] {
        &self.polygon
    }

    #[doc(hidden)]
    pub fn of(rock: &Rock, torus: Torus, tick: Tick) -> RockView {
        RockView {
            id: rock.id,
            pos: rock.trajectory.at(torus, tick),
            vel: rock.trajectory.vel,
            spin: rock.spin,
            radius: rock.radius(),
            polygon: rock.outline_at(tick),
            seed: rock.shape.seed,
        }
    }
}

/// A saucer, which is a disc.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SaucerView {
    pub id: Id,
    #[serde(serialize_with = "json::place")]
    pub pos: Vec2,
    #[serde(serialize_with = "json::vector")]
    pub vel: Vec2,
    pub size: SaucerSize,
    pub radius: f64,
}

impl SaucerView {
    #[doc(hidden)]
    pub fn of(saucer: &Saucer, torus: Torus, tick: Tick) -> SaucerView {
        let Saucer { id, size, trajectory, .. } = *saucer;
        let pos = trajectory.at(torus, tick);
        SaucerView { id, pos, vel: trajectory.vel, size, radius: size.radius() }
    }
}

/// A missile, which is a point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MissileView {
    pub id: Id,
    #[serde(serialize_with = "json::place")]
    pub pos: Vec2,
    #[serde(serialize_with = "json::vector")]
    pub vel: Vec2,
    /// Seconds left.
    #[serde(serialize_with = "json::number")]
    pub life: f64,
}

impl MissileView {
    #[doc(hidden)]
    pub fn of(missile: &Missile, torus: Torus, tick: Tick) -> MissileView {
        MissileView {
            id: missile.id,
            pos: missile.trajectory.at(torus, tick),
            vel: missile.trajectory.vel,
            life: missile.expires_at().seconds_since(tick),
        }
    }
}

/// A pursuer, which is a disc of radius 12.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PursuerView {
    pub id: Id,
    #[serde(serialize_with = "json::place")]
    pub pos: Vec2,
    #[serde(serialize_with = "json::vector")]
    pub vel: Vec2,
    /// As drawn. It can thrust in any direction.
    #[serde(serialize_with = "json::heading", deserialize_with = "json::read_degrees")]
    pub heading: f64,
    /// The ship that it hunts.
    pub target: Option<Id>,
    #[serde(default)]
    pub state: PursuerState,
    /// Seconds left of any state but hunting.
    #[serde(default, serialize_with = "json::number")]
    pub ends_in: f64,
    /// While it winds up and lunges, the direction shown, as a unit vector.
    #[serde(serialize_with = "json::any_vector")]
    pub aim: Option<Vec2>,
    /// Seconds until it can lunge again, where the rules let it.
    #[serde(default, serialize_with = "json::number")]
    pub lunge_in: f64,
    /// The ship whose player flies it.
    pub pilot: Option<Id>,
    #[doc(hidden)]
    #[serde(skip)]
    pub lunge: Lunge,
    #[doc(hidden)]
    #[serde(skip)]
    pub pace: Pace,
    /// The ticks that a wind-up would take, where a client has been told.
    #[doc(hidden)]
    #[serde(skip)]
    pub wind_up: u8,
}

impl PursuerView {
    #[doc(hidden)]
    pub fn set_lunge(&mut self, lunge: Lunge) {
        (self.lunge, self.state, self.aim) = (lunge, lunge.state, lunge.shown());
        (self.ends_in, self.lunge_in) = (seconds(lunge.left), seconds(lunge.ready_in));
    }

    #[doc(hidden)]
    pub fn of(pursuer: &Pursuer) -> PursuerView {
        let Pursuer { id, motion: Motion { pos, vel }, heading, target, pilot, pace, .. } =
            *pursuer;
        let mut view =
            PursuerView { id, pos, vel, heading, target, pilot, pace, ..Default::default() };
        view.set_lunge(pursuer.lunge);
        view
    }
}
