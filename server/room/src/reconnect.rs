//! What a room keeps for pilots who have disconnected: their lives and scores in this round.

use std::collections::VecDeque;
use std::time::Duration;

use ejecta_shared::state::{Controller, Tally};

use crate::{PilotId, PilotResult};

const KEPT_FOR: Duration = Duration::from_mins(1);
/// A return brings a shield, so without a limit a pilot could leave whenever death was near.
const MAX_RETURNS_IN_A_ROUND: u32 = 8;
const MAX_SLOTS: usize = 2_048;

/// What a pilot had on leaving.
#[derive(Debug)]
pub(crate) struct ReconnectSlot {
    pub pilot: PilotId,
    pub name: String,
    pub left_at: Duration,
    pub wave: u32,
    pub tally: Tally,
    pub returns: u32,
}

impl ReconnectSlot {
    fn is_open(&self, now: Duration) -> bool {
        now <= self.left_at + KEPT_FOR && self.returns < MAX_RETURNS_IN_A_ROUND
    }
}

/// The earliest first. One that is no longer open stays for its score.
#[derive(Debug, Default)]
pub(crate) struct ReconnectSlots(VecDeque<ReconnectSlot>);

impl ReconnectSlots {
    pub fn keep(&mut self, slot: ReconnectSlot) {
        self.0.retain(|old| old.is_open(slot.left_at) || old.tally.score > 0);
        if self.0.len() == MAX_SLOTS {
            self.0.pop_front();
        }
        self.0.push_back(slot);
    }

    pub fn claim(&mut self, now: Duration, pilot: PilotId) -> Option<ReconnectSlot> {
        let index = self.0.iter().position(|slot| slot.pilot == pilot && slot.is_open(now))?;
        self.0.remove(index)
    }

    pub fn is_anyone_expected(&self, now: Duration) -> bool {
        self.0.iter().any(|slot| slot.is_open(now))
    }

    /// Of those who scored in this round and have not come back.
    pub fn results(&self) -> impl Iterator<Item = PilotResult> {
        self.0.iter().filter(|slot| slot.tally.score > 0).map(|slot| PilotResult {
            name: slot.name.clone(),
            controller: Controller::Pilot,
            tally: slot.tally,
            left_in_wave: Some(slot.wave),
        })
    }
}
