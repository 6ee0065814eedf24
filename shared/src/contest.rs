//! How a round between two sides stands.

use serde::{Deserialize, Serialize};

use crate::state::{Id, Side};
use crate::time::{Tick, ticks};

/// From the end of one round of a match to the start of the next.
pub const BREAK_TICKS: u32 = ticks(5.0);

/// Clients and replays hold it as JSON, so it may gain fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contest {
    /// In the whole match. The present one's number is the wave's.
    pub rounds: u32,
    /// Only the pilot's run scores.
    pub is_duel: bool,
    /// The match still starts afresh for whoever comes or goes.
    pub is_gathering: bool,
    pub began: Tick,
    /// When the clock runs out.
    pub impact_at: Tick,
    pub ended: Option<(Tick, Side)>,
    pub first_pursuers: Vec<Id>,
    /// The pilots who have been caught, in that order.
    pub converts: Vec<Id>,
}

impl Contest {
    /// The seconds left. It stops with the round.
    pub fn clock(&self, now: Tick) -> f64 {
        self.impact_at.seconds_since(self.ended.map_or(now, |(tick, _)| tick)).max(0.0)
    }

    pub fn winner(&self) -> Option<Side> {
        self.ended.map(|(_, side)| side)
    }

    pub fn side_of(&self, ship: Id) -> Side {
        let pursues = self.first_pursuers.contains(&ship) || self.converts.contains(&ship);
        if pursues { Side::Pursuers } else { Side::Pilots }
    }
}
