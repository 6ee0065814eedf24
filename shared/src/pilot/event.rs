//! What happens in a step. Sound, particles, traces and replays are all made from these.

use serde::{Deserialize, Serialize};

use super::json;
use crate::geometry::Vec2;
use crate::state::{Aim, Cause, Id, Outcome};

/// Something that happened.
///
/// Later releases add kinds, and add fields to a kind, and neither counts as a breaking change.
/// So match with a `_` arm and with `..` in every pattern, and do not build events yourself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Event {
    /// A ship fired. `to` is not wrapped, so `to - from` is the beam.
    Laser {
        ship: Id,
        #[serde(serialize_with = "json::vector")]
        from: Vec2,
        #[serde(serialize_with = "json::vector")]
        to: Vec2,
        hit: Option<Id>,
    },
    /// A rock broke into two pieces, one or none.
    Break {
        rock: Id,
        into: Vec<Id>,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
        #[serde(serialize_with = "json::number")]
        radius: f64,
    },
    /// A saucer or an armed pursuer fired.
    Shot {
        by: Id,
        missile: Id,
        aim: Aim,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
    },
    /// Two rocks became one.
    Merge { rocks: [Id; 2], into: Id },
    /// A pursuer ran into a rock.
    Smash { pursuer: Id, rock: Id },
    /// A saucer was destroyed by a ship, a rock or a pursuer.
    Downed {
        saucer: Id,
        by: Id,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
    },
    /// A ship died.
    Death {
        ship: Id,
        cause: Cause,
        by: Id,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
    },
    /// A ship came into the arena.
    Spawn { ship: Id },
    /// A ship went through hyperspace.
    Jump {
        ship: Id,
        #[serde(serialize_with = "json::place")]
        from: Vec2,
        #[serde(serialize_with = "json::place")]
        to: Vec2,
    },
    /// A ship scored for what it hit at `pos`.
    Score {
        ship: Id,
        points: u32,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
    },
    /// The round is over.
    End { outcome: Outcome },
}
