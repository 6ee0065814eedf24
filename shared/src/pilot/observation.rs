//! The world at one tick, as a pilot sees it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Event, json};
use crate::course::Motion;
use crate::defence::{Defence, Gear, POD_TICKS};
use crate::flight::Flight;
use crate::geometry::{Polygon, Torus, Vec2};
use crate::lunge::Lunge;
use crate::rock::{Rock, Traits};
use crate::state::{
    Id, Item, Missile, Pace, Part, Pursuer, PursuerState, RockKind, Saucer, SaucerSize, Ship,
};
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
    /// Earth's health, out of 100, in `campaign`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earth: Option<u8>,
    /// The lives that the crew has in reserve, in `campaign`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crew_lives: Option<u8>,
    /// In `campaign`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pods: Option<Vec<PodView>>,
    /// In `campaign`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pickups: Option<Vec<PickupView>>,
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

    /// Call it once the tick and the ships are in.
    #[doc(hidden)]
    pub fn set_defence(&mut self, defence: Option<&Defence>, torus: Torus) {
        let now = Tick(self.tick);
        (self.earth, self.crew_lives) = defence.map(|it| (it.earth, it.lives)).unzip();
        self.pods = defence.map(|defence| {
            let pods = self.ships.iter().filter_map(|ship| {
                let left = seconds(POD_TICKS) - now.seconds_since(ship.gear.pod_since?);
                let spawn_in = (defence.lives > 0).then_some(left.max(0.0));
                Some(PodView { id: ship.id, pos: ship.pos, vel: ship.vel, spawn_in })
            });
            pods.collect()
        });
        self.pickups = defence.map(|defence| {
            let lasting = defence.pickups.iter().filter(|pickup| now < pickup.expires_at());
            let views = lasting.map(|pickup| PickupView {
                id: pickup.id,
                pos: pickup.trajectory.at(torus, now),
                vel: pickup.trajectory.vel,
                kind: pickup.kind,
                life: pickup.expires_at().seconds_since(now),
            });
            views.collect()
        });
    }
}

/// What is left of a wrecked ship. Its pilot steers it weakly, and a teammate's touch rescues it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PodView {
    /// That of its ship.
    pub id: Id,
    #[serde(serialize_with = "json::place")]
    pub pos: Vec2,
    #[serde(serialize_with = "json::vector")]
    pub vel: Vec2,
    /// Seconds until it takes one of the crew's lives, if there is one.
    #[serde(serialize_with = "json::any_number")]
    pub spawn_in: Option<f64>,
}

/// What a saucer has dropped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PickupView {
    pub id: Id,
    #[serde(serialize_with = "json::place")]
    pub pos: Vec2,
    #[serde(serialize_with = "json::vector")]
    pub vel: Vec2,
    pub kind: Item,
    /// Seconds left.
    #[serde(serialize_with = "json::number")]
    pub life: f64,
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
    /// A pickup that has changed its laser.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weapon: Option<Item>,
    /// What its hits are multiplied by, if by more than one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub multiplier: Option<u8>,
    #[doc(hidden)]
    #[serde(skip)]
    pub gear: Gear,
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
        view.set_gear(ship.gear);
        view
    }

    #[doc(hidden)]
    pub fn set_gear(&mut self, gear: Gear) {
        (self.gear, self.weapon) = (gear, gear.weapon.map(|(item, _)| item));
        self.multiplier = (gear.bonus > 0).then(|| gear.bonus.saturating_add(1));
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
    #[serde(default)]
    pub kind: RockKind,
    /// Of an impactor, the seconds until it strikes Earth.
    #[serde(serialize_with = "json::any_number")]
    pub impact_in: Option<f64>,
    /// The hits that it takes before the one that breaks it.
    #[serde(default, skip_serializing_if = "json::is_default")]
    pub armour: u16,
    /// Of a boss.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<Part>,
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
        let Traits { kind, part, armour, impact_at } = rock.traits;
        RockView {
            kind,
            part,
            armour,
            impact_in: impact_at.map(|at| at.seconds_since(tick).max(0.0)),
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
