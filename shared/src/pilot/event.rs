//! What happens in a step. Sound, particles, traces and replays are all made from these.

use serde::{Deserialize, Serialize};

use super::json;
use crate::geometry::Vec2;
use crate::state::{Aim, Cause, Id, Item, Outcome, Side};

/// Gives each kind its variants and its constructor, from one definition.
macro_rules! events {
    ($($(#[$doc:meta])* $kind:ident = $make:ident {
        $($(#[$format:meta])* $field:ident: $type:ty),+ $(,)?
    },)+) => {
        /// Something that happened.
        ///
        /// Later releases add kinds, and add fields to a kind, so a match needs a `_` arm and `..` in
        /// every pattern. A bot is not shown a kind that its own release does not know.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "kind", rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum Event {
            $($(#[$doc])* #[non_exhaustive] $kind { $($(#[$format])* $field: $type),+ }),+
        }

        /// An [`Event`] for Ejecta's own crates to match with no `_` arm, so that the compiler finds
        /// each place that must deal with a new kind.
        #[doc(hidden)]
        pub enum EventKind {
            $($kind { $($field: $type),+ }),+
        }

        #[doc(hidden)]
        impl Event {
            #[inline]
            pub fn kind(&self) -> EventKind {
                match self.clone() {
                    $(Event::$kind { $($field),+ } => EventKind::$kind { $($field),+ }),+
                }
            }

            $(#[inline] pub fn $make($($field: $type),+) -> Event {
                Event::$kind { $($field),+ }
            })+
        }
    };
}

events! {
    /// A ship fired. `to` is not wrapped, so `to - from` is the beam.
    Laser = laser {
        ship: Id,
        #[serde(serialize_with = "json::vector")]
        from: Vec2,
        #[serde(serialize_with = "json::vector")]
        to: Vec2,
        hit: Option<Id>,
    },
    /// A rock broke into two pieces, one or none. Ice breaks into up to six.
    Break = broke {
        rock: Id,
        into: Vec<Id>,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
        #[serde(serialize_with = "json::number")]
        radius: f64,
    },
    /// A saucer or an armed pursuer fired.
    Shot = shot {
        by: Id,
        missile: Id,
        aim: Aim,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
    },
    /// Two rocks became one.
    Merge = merge { rocks: [Id; 2], into: Id },
    /// A pursuer ran into a rock.
    Smash = smash { pursuer: Id, rock: Id },
    /// A saucer was destroyed by a ship, a rock or a pursuer.
    Downed = downed {
        saucer: Id,
        by: Id,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
    },
    /// A ship died.
    Death = death {
        ship: Id,
        cause: Cause,
        by: Id,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
    },
    /// A ship came into the arena.
    Spawn = spawn { ship: Id },
    /// A ship went through hyperspace.
    Jump = jump {
        ship: Id,
        #[serde(serialize_with = "json::place")]
        from: Vec2,
        #[serde(serialize_with = "json::place")]
        to: Vec2,
    },
    /// A ship scored, for what happened at `pos`.
    Score = score {
        ship: Id,
        points: u32,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
    },
    /// The game is over: a round, or in `hunt` the whole match.
    End = end { outcome: Outcome },
    /// A pursuer began to wind up, for a lunge along the unit vector `aim`.
    Lunge = lunge {
        pursuer: Id,
        target: Option<Id>,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
        #[serde(serialize_with = "json::vector")]
        aim: Vec2,
    },
    /// A pursuer was stunned, by a rock or by a ship's second hit in one wind-up.
    Stun = stun {
        pursuer: Id,
        by: Id,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
    },
    /// A round of `hunt` is over.
    Round = round { winner: Side },
    /// A pod was touched by a teammate, and is a ship again.
    Rescue = rescue {
        ship: Id,
        by: Id,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
    },
    /// An impactor left the field from `pos`, and struck Earth.
    Impact = impact {
        rock: Id,
        damage: u8,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
    },
    /// A ship took a pickup.
    Pickup = pickup {
        ship: Id,
        pickup: Id,
        item: Item,
        #[serde(serialize_with = "json::place")]
        pos: Vec2,
    },
}
