//! What is stored for one tick. The encoding is positional, so these types and their units never
//! change: whatever a later release adds goes in [`Frame::additions`].

use arrayvec::{ArrayString, ArrayVec};
use bincode::config::{Config, standard};
use bincode::error::{DecodeError, EncodeError};
use serde::{Deserialize, Serialize};

use super::event::{Event, Outcome};
use super::limits::{MAX_BLOCK_BYTES, bounded};
use super::scale::Pair;
use super::table::TableDelta;

/// bincode's limit counts a number at its size in memory, where it is wider than in a block.
const MAX_DECODED_BYTES: usize = 2 * MAX_BLOCK_BYTES;

pub(super) type Name = ArrayString<64>;

/// The difference between one tick and the one before.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Frame {
    pub ticks_passed: u64,
    /// As JSON, which an older and a later release can both read.
    pub rules: Option<String>,
    pub round: Option<Round>,
    pub ships: TableDelta<Ship>,
    /// Each one's target.
    pub pursuers: TableDelta<Option<u64>>,
    /// For each ship and then each pursuer, what [`Body::change_from`] gave.
    #[serde(deserialize_with = "bounded")]
    pub bodies: Vec<Body>,
    pub rocks: TableDelta<Rock>,
    pub shapes: TableDelta<Shape>,
    pub saucers: TableDelta<Saucer>,
    pub missiles: TableDelta<Missile>,
    #[serde(deserialize_with = "bounded")]
    pub events: Vec<Event>,
    /// See [`super::additions`].
    pub additions: Vec<u8>,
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
    standard().with_limit::<MAX_DECODED_BYTES>()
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
    pub name: Name,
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
