//! The things in the arena other than rocks, as the world holds them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::course::{Course, Motion};
use crate::defence::{Gear, Streak};
use crate::flight::{Controls, Flight};
use crate::geometry::Vec2;
pub use crate::kinds::{
    Aim, Cause, Id, Item, Outcome, Part, PursuerState, RockKind, SaucerSize, Side,
};
use crate::lunge::Lunge;
use crate::rules::PursuerRules;
use crate::time::{Tick, ticks};
use crate::trajectory::Trajectory;

pub const PURSUER_RADIUS: f64 = 12.0;
/// How far outside its gun's hull a missile starts.
pub const MUZZLE_GAP: f64 = 2.0;
pub const MISSILE_LIFE_TICKS: u32 = ticks(2.5);

/// Who is at a ship's controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Controller {
    /// A person, or a bot that stands in for one.
    Pilot,
    /// One of the server's own bots, which do not keep a round going for people who are out.
    Wingmate,
    /// Nobody: it holds these controls for ever.
    Placed(Controls),
}

/// How a pilot stands in this round. It goes on the wire as it is, so its fields are fixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub score: u32,
    /// The present one included.
    pub lives: u32,
    pub deaths: u32,
    pub shots: u32,
    /// Shots that met a rock or a saucer.
    pub hits: u32,
    /// The score was made with invincibility, and enters no table.
    pub cheated: bool,
}

impl Tally {
    /// The percentage of shots that hit, once there has been one.
    pub fn accuracy(self) -> Option<u32> {
        (u64::from(self.hits) * 100).checked_div(self.shots.into()).map(|it| it as u32)
    }
}

/// A pilot as a scoreboard shows them, in a game or a replay.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RosterEntry {
    pub ship: Id,
    pub name: Arc<str>,
    pub seat: u16,
    pub tally: Tally,
    /// `None` for a ship that the server flies.
    pub ping_ms: Option<u16>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ship {
    pub id: Id,
    pub name: Arc<str>,
    /// The lowest number that was free when it joined. It picks the colour.
    pub seat: u16,
    pub controller: Controller,
    pub flight: Flight,
    /// Those of the last step.
    pub controls: Controls,
    pub alive: bool,
    pub invincible: bool,
    pub immune: Vec<Cause>,
    /// When a dead ship that has a life left comes back.
    pub spawn_at: Tick,
    /// Drawn ahead of time, so that a client can be sent the surroundings and predict the jump.
    pub jump_to: Vec2,
    pub tally: Tally,
    pub link: ShipLink,
    /// An autopilot stands in for its pilot, and scores nothing.
    pub is_unattended: bool,
    pub gear: Gear,
    pub streak: Streak,
}

/// What the world allows for, of the client that shows a ship's pilot the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShipLink {
    /// For this long after its birth a thing is harmless to the ship, since its pilot cannot see it.
    pub lag_ticks: u8,
    /// The client would show no warning, so no lunge is aimed at the ship, or harms it.
    pub misses_lunges: bool,
}

impl ShipLink {
    /// All that a client can gain by lying about its delay.
    pub const MAX_LAG_TICKS: u8 = ticks(0.6) as u8;
}

impl Ship {
    #[inline]
    pub fn motion(&self) -> Motion {
        Motion { pos: self.flight.pos, vel: self.flight.vel }
    }

    /// Whether saucers and pursuers go for it.
    #[inline]
    pub fn is_prey(&self) -> bool {
        self.alive && self.flight.shield == 0
    }

    #[inline]
    pub fn can_die_of(&self, cause: Cause) -> bool {
        self.is_prey() && !self.invincible && !self.immune.contains(&cause)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Saucer {
    pub id: Id,
    pub size: SaucerSize,
    /// Its present leg.
    pub trajectory: Trajectory,
    /// `None` aims as its size says.
    pub aim: Option<Aim>,
    /// It fires in the step that leaves this tick.
    pub fires_at: Tick,
    /// `None` for a placed saucer, which keeps its velocity and stays.
    pub crossing: Option<Crossing>,
}

/// A visit. Every leg has the same velocity along x, so the time to leave is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub vel_x: f64,
    pub leaves_at: Tick,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Missile {
    pub id: Id,
    /// The saucer, the pursuer or the turret that fired it.
    pub by: Id,
    pub trajectory: Trajectory,
}

impl Missile {
    #[inline]
    pub fn expires_at(&self) -> Tick {
        self.trajectory.start + MISSILE_LIFE_TICKS
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pursuer {
    pub id: Id,
    pub motion: Motion,
    /// As drawn, in radians. It has no effect on the motion.
    pub heading: f64,
    pub target: Option<Id>,
    pub course: Course,
    /// Placed by the config, so it never withdraws.
    pub placed: bool,
    pub lunge: Lunge,
    /// The ship whose player flies it.
    pub pilot: Option<Id>,
    pub pace: Pace,
    /// The ticks that it has hunted since a kill, while that still raises its pace.
    pub hunger: u32,
}

/// A pursuer's top speed, in hundredths of that in the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace(pub u8);

impl Pace {
    #[inline]
    pub fn limits(self, rules: &PursuerRules) -> PursuerRules {
        PursuerRules { max_speed: rules.max_speed * (f64::from(self.0) / 100.0), ..*rules }
    }
}

impl Default for Pace {
    fn default() -> Pace {
        Pace(100)
    }
}
