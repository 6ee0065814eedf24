//! The ships as clients have been told of them.

use std::collections::BTreeMap;

use ejecta_shared::pilot::Event;
use ejecta_shared::protocol::{Joined, Standing};
use ejecta_shared::state::{Id, Ship};

/// Lists the same ships as the world, in the same order, whenever snapshots are built.
#[derive(Debug, Default)]
pub(crate) struct Roster {
    entries: BTreeMap<Id, Entry>,
}

#[derive(Debug, Default)]
pub(crate) struct Entry {
    pub warps: u8,
    pub told: Standing,
}

impl Roster {
    /// Catches up with the world, and returns who has left and who has joined.
    pub fn reconcile(&mut self, ships: &[Ship]) -> (Vec<Id>, Vec<Joined>) {
        let is_gone =
            |id: &Id, _: &mut Entry| ships.binary_search_by_key(id, |ship| ship.id).is_err();
        let left = self.entries.extract_if(.., is_gone).map(|(id, _)| id).collect();

        let newcomers = ships.iter().filter(|ship| !self.entries.contains_key(&ship.id));
        let joined: Vec<Joined> = newcomers.map(introduce).collect();
        self.entries.extend(joined.iter().map(|pilot| (pilot.ship, Entry::default())));
        (left, joined)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    /// Notes a standing as told, and says whether it is news.
    pub fn tell(&mut self, standing: Standing) -> bool {
        let entry = self.entries.get_mut(&standing.ship);
        entry.is_some_and(|entry| std::mem::replace(&mut entry.told, standing) != standing)
    }

    pub fn count_warps(&mut self, events: &[Event]) {
        for event in events {
            if let Event::Spawn { ship, .. } | Event::Jump { ship, .. } = event
                && let Some(entry) = self.entries.get_mut(ship)
            {
                entry.warps = entry.warps.wrapping_add(1);
            }
        }
    }

    pub fn warp_all(&mut self) {
        for entry in self.entries.values_mut() {
            entry.warps = entry.warps.wrapping_add(1);
        }
    }
}

pub(crate) fn introduce(ship: &Ship) -> Joined {
    Joined { ship: ship.id, seat: ship.seat, name: ship.name.to_string() }
}
