//! What a room keeps for pilots who have disconnected: their lives and scores in this round.

use std::collections::VecDeque;
use std::time::Duration;

use ejecta_shared::state::{Controller, Id, Ship};
use ejecta_sim::world::SavedShip;

use crate::hangar::Figures;
use crate::{PilotId, PilotResult};

/// How long a round with no pilot in it waits for one who has left.
const EXPECTED_FOR: Duration = Duration::from_mins(1);
/// A return is to a safe place, so without a limit it would be a second hyperspace.
const FREE_RETURNS_IN_A_ROUND: u32 = 8;
const MAX_SLOTS: usize = 2_048;

/// What a pilot had on leaving.
#[derive(Debug)]
pub(crate) struct ReconnectSlot {
    pub pilot: PilotId,
    pub name: String,
    pub left_at: Duration,
    pub wave: u32,
    pub ship: SavedShip,
    pub returns: u32,
    pub figures: Option<Figures>,
    /// Their ship, if it flies on without them.
    pub stand_in: Option<Id>,
}

impl ReconnectSlot {
    /// Leaving is no escape: a crash that was about to happen is counted.
    pub fn ship_on_return(&self, wave: u32) -> SavedShip {
        let mut ship = self.ship;
        if ship.was_about_to_crash || self.returns >= FREE_RETURNS_IN_A_ROUND {
            ship.forfeit_life();
        }
        // A new wave brings back those who are out, wherever they have waited.
        if wave > self.wave {
            ship.tally.lives = ship.tally.lives.max(1);
        }
        ship
    }
}

/// The earliest first. Each is kept to the end of the round.
#[derive(Debug, Default)]
pub(crate) struct ReconnectSlots(VecDeque<ReconnectSlot>);

impl ReconnectSlots {
    pub fn keep(&mut self, slot: ReconnectSlot) {
        if self.0.len() == MAX_SLOTS {
            // A crowd that only comes and goes must not wash a score or a death away.
            let is_blank = |old: &ReconnectSlot| {
                (old.ship.tally.score, old.ship.tally.deaths, old.stand_in) == (0, 0, None)
            };
            self.0.remove(self.0.iter().position(is_blank).unwrap_or(0));
        }
        self.0.push_back(slot);
    }

    pub fn claim(&mut self, pilot: PilotId) -> Option<ReconnectSlot> {
        self.0.remove(self.0.iter().position(|slot| slot.pilot == pilot)?)
    }

    /// The ship that has flown on for this pilot, and their figures.
    pub fn claim_stand_in(&mut self, pilot: PilotId) -> Option<(Id, Option<Figures>)> {
        let ship = self.0.iter().find(|slot| slot.pilot == pilot)?.stand_in?;
        Some((ship, self.claim(pilot)?.figures))
    }

    pub fn holds(&self, pilot: PilotId) -> bool {
        self.0.iter().any(|slot| slot.pilot == pilot)
    }

    pub fn stand_ins(&self) -> impl Iterator<Item = Id> {
        self.0.iter().filter_map(|slot| slot.stand_in)
    }

    /// Whether it only stands in for a pilot who has left, whose slot speaks for them.
    pub fn is_abandoned(&self, ship: &Ship) -> bool {
        ship.is_unattended && self.stand_ins().any(|id| id == ship.id)
    }

    pub fn is_anyone_expected(&self, now: Duration) -> bool {
        self.0.back().is_some_and(|slot| now <= slot.left_at + EXPECTED_FOR)
    }

    /// Those who scored in this round and have not come back.
    pub fn scorers(&self) -> impl Iterator<Item = &ReconnectSlot> {
        self.0.iter().filter(|slot| slot.ship.tally.score > 0)
    }

    pub fn results(&self) -> impl Iterator<Item = PilotResult> {
        self.scorers().map(|slot| PilotResult {
            scorer: crate::Scorer::Pilot(slot.pilot.0),
            name: slot.name.clone(),
            controller: Controller::Pilot,
            tally: slot.ship.tally,
            left_in_wave: Some(slot.wave),
        })
    }
}
