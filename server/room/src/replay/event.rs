//! Events as they are stored, and the way to and from those of the world.

use arrayvec::ArrayVec;
use ejecta_shared::geometry::Torus;
use ejecta_shared::pilot::{self as live, Id};
use serde::{Deserialize, Serialize};

use super::scale::{COARSE, Pair};

/// Longer than any laser. It bounds the work of drawing a beam from a forged file.
const MAX_BEAM: f64 = 16_384.0;

/// Defines the stored twin of a plain enum. A later variant is stored as the first.
macro_rules! twin {
    ($name:ident: $first:ident, $($rest:ident),+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub(super) enum $name {
            $first,
            $($rest),+
        }

        impl From<live::$name> for $name {
            fn from(value: live::$name) -> $name {
                match value {
                    $(live::$name::$rest => $name::$rest,)+
                    _ => $name::$first,
                }
            }
        }

        impl From<$name> for live::$name {
            fn from(value: $name) -> live::$name {
                match value {
                    $name::$first => live::$name::$first,
                    $($name::$rest => live::$name::$rest),+
                }
            }
        }
    };
}

twin!(Aim: Random, Ranging, Exact);
twin!(Cause: Rock, Saucer, Missile, Pursuer);
twin!(Outcome: Open, Won, Lost);

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Event {
    Laser { ship: u64, from: Pair, beam: Pair, hit: Option<u64> },
    Break { rock: u64, into: ArrayVec<u64, 2>, pos: Pair, radius: u16 },
    Shot { by: u64, missile: u64, aim: Aim, pos: Pair },
    Merge { rocks: [u64; 2], into: u64 },
    Smash { pursuer: u64, rock: u64 },
    Downed { saucer: u64, by: u64, pos: Pair },
    Death { ship: u64, cause: Cause, by: u64, pos: Pair },
    Spawn { ship: u64 },
    Jump { ship: u64, from: Pair, to: Pair },
    Score { ship: u64, points: u32, pos: Pair },
    End { outcome: Outcome },
}

impl Event {
    /// The stored kinds are fixed: `None` for one that goes in a frame's additions.
    pub fn of(event: &live::Event) -> Option<Event> {
        use live::EventKind as Live;
        let at = |pos| COARSE.pair(pos);
        Some(match event.kind() {
            Live::Laser { ship: Id(ship), from, to, hit, .. } => {
                Event::Laser { ship, from: at(from), beam: at(to - from), hit: hit.map(|id| id.0) }
            }
            Live::Break { rock: Id(rock), ref into, pos, radius, .. } => {
                let into = into.iter().take(2).map(|id| id.0).collect();
                Event::Break { rock, into, pos: at(pos), radius: COARSE.steps(radius) as u16 }
            }
            Live::Shot { by: Id(by), missile: Id(missile), aim, pos, .. } => {
                Event::Shot { by, missile, aim: aim.into(), pos: at(pos) }
            }
            Live::Merge { rocks, into: Id(into), .. } => {
                Event::Merge { rocks: rocks.map(|id| id.0), into }
            }
            Live::Smash { pursuer: Id(pursuer), rock: Id(rock), .. } => {
                Event::Smash { pursuer, rock }
            }
            Live::Downed { saucer: Id(saucer), by: Id(by), pos, .. } => {
                Event::Downed { saucer, by, pos: at(pos) }
            }
            Live::Death { ship: Id(ship), cause, by: Id(by), pos, .. } => {
                Event::Death { ship, cause: cause.into(), by, pos: at(pos) }
            }
            Live::Spawn { ship: Id(ship), .. } => Event::Spawn { ship },
            Live::Jump { ship: Id(ship), from, to, .. } => {
                Event::Jump { ship, from: at(from), to: at(to) }
            }
            Live::Score { ship: Id(ship), points, pos, .. } => {
                Event::Score { ship, points, pos: at(pos) }
            }
            Live::End { outcome, .. } => Event::End { outcome: outcome.into() },
            Live::Lunge { .. }
            | Live::Stun { .. }
            | Live::Round { .. }
            | Live::Rescue { .. }
            | Live::Impact { .. }
            | Live::Pickup { .. } => return None,
        })
    }

    pub fn revive(&self, torus: Torus) -> live::Event {
        use live::Event as Live;
        let at = |pos| torus.wrap(COARSE.vector(pos));
        match *self {
            Event::Laser { ship, from, beam, hit } => {
                let to = at(from) + COARSE.vector(beam).clamp_length_max(MAX_BEAM);
                Live::laser(Id(ship), at(from), to, hit.map(Id))
            }
            Event::Break { rock, ref into, pos, radius } => {
                let (into, radius) = (into.iter().copied().map(Id).collect(), radius.into());
                Live::broke(Id(rock), into, at(pos), COARSE.value(radius))
            }
            Event::Shot { by, missile, aim, pos } => {
                Live::shot(Id(by), Id(missile), aim.into(), at(pos))
            }
            Event::Merge { rocks, into } => Live::merge(rocks.map(Id), Id(into)),
            Event::Smash { pursuer, rock } => Live::smash(Id(pursuer), Id(rock)),
            Event::Downed { saucer, by, pos } => Live::downed(Id(saucer), Id(by), at(pos)),
            Event::Death { ship, cause, by, pos } => {
                Live::death(Id(ship), cause.into(), Id(by), at(pos))
            }
            Event::Spawn { ship } => Live::spawn(Id(ship)),
            Event::Jump { ship, from, to } => Live::jump(Id(ship), at(from), at(to)),
            Event::Score { ship, points, pos } => Live::score(Id(ship), points, at(pos)),
            Event::End { outcome } => Live::end(outcome.into()),
        }
    }
}
