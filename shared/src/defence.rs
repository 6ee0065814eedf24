//! How a campaign stands, and what a ship carries in one.

use serde::{Deserialize, Serialize};

use crate::flight::{Controls, Flight};
use crate::geometry::{Torus, Vec2};
use crate::rules::{MAX_WAVE_LINE_CHARS, MAX_WAVE_NAME_CHARS, ShipRules};
use crate::state::{Id, Item, Outcome};
use crate::text::clean_line;
use crate::time::{Tick, ticks};
use crate::trajectory::Trajectory;

pub const EARTH_HEALTH: u8 = 100;
pub const MAX_CREW_LIVES: u8 = 6;
/// From a cleared wave to the next.
pub const BREAK_TICKS: u32 = ticks(5.0);
/// For which the ending is shown, before any scores.
pub const ENDING_TICKS: u32 = ticks(4.0);

pub const PICKUP_TICKS: u32 = ticks(15.0);
pub const MAX_PICKUPS: usize = 16;
pub const WEAPON_TICKS: u32 = ticks(15.0);
/// A ship whose centre is this near has touched a pickup or a pod.
pub const TOUCH_RADIUS: f64 = 44.0;

/// After this long a pod takes one of the crew's lives.
pub const POD_TICKS: u32 = ticks(8.0);
pub const POD_SPEED: f64 = 120.0;
const POD_THRUST: f64 = 130.0;

const HITS_PER_STEP: u8 = 5;
const MAX_MULTIPLIER: u8 = 5;
/// A hit adds to the streak if it comes this soon after the last.
const STREAK_TICKS: u32 = ticks(1.5);

/// Clients and replays hold it as JSON, so it may gain fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Defence {
    pub earth: u8,
    /// The crew's, in reserve.
    pub lives: u8,
    /// In the whole campaign.
    pub waves: u32,
    /// The last that the crew has reached, from which a lost campaign can be taken up.
    pub checkpoint: u32,
    /// Of this wave.
    pub name: String,
    pub line: String,
    pub cleared_at: Option<Tick>,
    /// What is left of this wave's boss, in hundredths.
    pub boss: Option<u8>,
    pub pickups: Vec<Pickup>,
}

impl Defence {
    /// Of a campaign that is over.
    pub fn fate(&self, outcome: Outcome) -> &'static str {
        match (outcome, self.earth) {
            (Outcome::Won, _) => "Earth is safe",
            (_, 0) => "Earth has fallen",
            _ => "The crew is lost",
        }
    }

    /// Of one that came from a server or a file.
    pub fn cleaned(mut self, torus: Torus) -> Defence {
        self.name = clean_line(&self.name, MAX_WAVE_NAME_CHARS);
        self.line = clean_line(&self.line, MAX_WAVE_LINE_CHARS);
        (self.earth, self.lives) = (self.earth.min(EARTH_HEALTH), self.lives.min(MAX_CREW_LIVES));
        self.pickups.truncate(MAX_PICKUPS);
        for Pickup { trajectory: line, .. } in &mut self.pickups {
            line.origin = line.origin.clamp(Vec2::ZERO, torus.size());
            line.vel = line.vel.clamp(-torus.size(), torus.size());
            line.start = line.start.min(Tick(u64::MAX / 4));
        }
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pickup {
    pub id: Id,
    pub kind: Item,
    pub trajectory: Trajectory,
}

impl Pickup {
    pub fn expires_at(&self) -> Tick {
        self.trajectory.start + PICKUP_TICKS
    }
}

/// Replays hold it as JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Gear {
    /// A pickup that has changed the laser, and when it runs out.
    pub weapon: Option<(Item, Tick)>,
    /// The ship is wrecked, and its flight is that of the pod.
    pub pod_since: Option<Tick>,
    /// Steps of the multiplier above one.
    pub bonus: u8,
}

impl Gear {
    pub fn weapon_at(&self, tick: Tick) -> Option<Item> {
        self.weapon.filter(|&(_, until)| tick < until).map(|(item, _)| item)
    }
}

/// Hits in quick succession.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Streak {
    hits: u8,
    ends_at: Tick,
}

impl Streak {
    /// The shortest with this bonus, half run out.
    pub fn at(bonus: u8, now: Tick) -> Streak {
        Streak { hits: bonus.saturating_mul(HITS_PER_STEP), ends_at: now + STREAK_TICKS / 2 }
    }

    pub fn add_hit(&mut self, now: Tick) {
        let before = if now < self.ends_at { self.hits } else { 0 };
        *self = Streak { hits: before.saturating_add(1), ends_at: now + STREAK_TICKS };
    }

    pub fn bonus(&self, now: Tick) -> u8 {
        if now < self.ends_at { (self.hits / HITS_PER_STEP).min(MAX_MULTIPLIER - 1) } else { 0 }
    }
}

/// The first half of a pod's tick. It flies like a feeble ship.
pub fn steer_pod(flight: &mut Flight, controls: Controls, rules: &ShipRules) {
    flight.steer(controls, &ShipRules { thrust: POD_THRUST, max_speed: POD_SPEED, ..*rules });
}
