//! What is stored for one tick. The encoding is positional: any change to these types, or to
//! their units, is a new format, and the reader must keep the old one.

use std::f64::consts::TAU;
use std::sync::Arc;

use arrayvec::ArrayVec;
use bincode::config::{Config, standard};
use bincode::error::{DecodeError, EncodeError};
use ejecta_shared::geometry::{Vec2, nearest_whole};
use serde::{Deserialize, Serialize};

use super::block::MAX_BLOCK_BYTES;
use super::event::{Event, Outcome};
use super::table::Changes;

/// Of a velocity, the origin of a path, a corner and a radius.
pub(super) const FINE: Scale = Scale(256.0);
/// Of a body's place: in a tick, it moves by as many steps as its velocity has.
pub(super) const FINEST: Scale = Scale(256.0 * 60.0);
/// Of the places in events, which are only drawn.
pub(super) const COARSE: Scale = Scale(16.0);
/// Of an angle in radians: 128 steps to the degree.
pub(super) const ANGLE: Scale = Scale(128.0 * 360.0 / TAU);

/// So many steps to the unit.
#[derive(Clone, Copy)]
pub(super) struct Scale(f64);

pub(super) type Pair = [i32; 2];

impl Scale {
    pub fn steps(self, value: f64) -> i32 {
        nearest_whole(value * self.0) as i32
    }

    pub fn value(self, steps: i32) -> f64 {
        f64::from(steps) / self.0
    }

    pub fn pair(self, vector: Vec2) -> Pair {
        vector.to_array().map(|value| self.steps(value))
    }

    pub fn vector(self, pair: Pair) -> Vec2 {
        pair.map(|steps| self.value(steps)).into()
    }
}

/// The difference between one tick and the one before.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Frame {
    pub ticks_passed: u64,
    /// As JSON, which an older and a later release can both read.
    pub rules: Option<String>,
    pub round: Option<Round>,
    pub ships: Changes<Ship>,
    /// Each one's target.
    pub pursuers: Changes<Option<u64>>,
    /// For each ship and then each pursuer, what [`Body::change_from`] gave.
    pub bodies: Vec<Body>,
    pub rocks: Changes<Rock>,
    pub shapes: Changes<Shape>,
    pub saucers: Changes<Saucer>,
    pub missiles: Changes<Missile>,
    pub events: Vec<Event>,
}

impl Frame {
    pub fn encode(&self, into: &mut Vec<u8>) -> Result<usize, EncodeError> {
        bincode::serde::encode_into_std_write(self, into, encoding())
    }

    /// Also gives the number of bytes read.
    pub fn decode(bytes: &[u8]) -> Result<(Frame, usize), DecodeError> {
        bincode::serde::decode_from_slice(bytes, encoding())
    }
}

fn encoding() -> impl Config {
    standard().with_limit::<MAX_BLOCK_BYTES>()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Round {
    pub started: u64,
    pub ended: Option<(u64, Outcome)>,
    pub wave: u32,
    pub rocks_left: u32,
    pub pursuer_due: Option<u64>,
}

/// What seldom changes about a ship.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Ship {
    pub name: Arc<str>,
    pub seat: u16,
    pub alive: bool,
    pub invincible: bool,
    pub cheated: bool,
    pub lives: u32,
    pub score: u32,
    pub deaths: u32,
    pub shots: u32,
    pub hits: u32,
    /// The ticks at which timers run out, which stay the same as the timers run.
    pub shield_until: u64,
    pub laser_at: u64,
    pub hyperspace_at: u64,
}

/// What changes every tick about a ship or a pursuer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Body {
    pub pos: Pair,
    pub vel: Pair,
    pub heading: i32,
    /// In hundredths.
    pub thrust: i8,
}

impl Body {
    /// All zeros for a body that coasts.
    pub fn change_from(self, before: Body) -> Body {
        let minus = |a: Pair, b: Pair| [0, 1].map(|axis| a[axis].wrapping_sub(b[axis]));
        Body {
            pos: minus(minus(self.pos, before.pos), self.vel),
            vel: minus(self.vel, before.vel),
            heading: self.heading.wrapping_sub(before.heading),
            thrust: self.thrust,
        }
    }

    pub fn changed_by(self, change: Body) -> Body {
        let plus = |a: Pair, b: Pair| [0, 1].map(|axis| a[axis].wrapping_add(b[axis]));
        let vel = plus(self.vel, change.vel);
        Body {
            pos: plus(plus(self.pos, change.pos), vel),
            vel,
            heading: self.heading.wrapping_add(change.heading),
            thrust: change.thrust,
        }
    }
}

/// A straight line, from a tick on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Path {
    pub origin: Pair,
    pub vel: Pair,
    pub start: u64,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Rock {
    pub path: Path,
    pub angle: i32,
    pub spin: i32,
}

/// Apart from its rock, so that a bounce does not store it again.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Shape {
    pub seed: u32,
    pub radius: i32,
    pub corners: ArrayVec<Pair, 9>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Saucer {
    pub path: Path,
    pub small: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Missile {
    pub path: Path,
    pub expires: u64,
}
