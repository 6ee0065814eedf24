//! Gives out ids. They only rise, so an id also tells how new its thing is.

use ejecta_shared::state::{Id, ShipLink};
use ejecta_shared::time::Tick;

const REMEMBERED: usize = ShipLink::MAX_LAG_TICKS as usize + 1;

#[derive(Clone, Debug)]
pub(super) struct Ids {
    last: u64,
    /// What `last` was at each of the latest ticks.
    history: [u64; REMEMBERED],
}

impl Default for Ids {
    fn default() -> Ids {
        Ids { last: 0, history: [0; REMEMBERED] }
    }
}

impl Ids {
    pub fn next(&mut self) -> Id {
        self.last += 1;
        Id(self.last)
    }

    pub fn skip_to(&mut self, last: Id) {
        self.last = last.0;
    }

    pub fn note(&mut self, now: Tick) {
        self.history[now.0 as usize % REMEMBERED] = self.last;
    }

    /// Whether it was born in the `ticks` before `now`, which has been noted.
    pub fn is_newer_than(&self, id: Id, now: Tick, ticks: u8) -> bool {
        let then = now.0.saturating_sub(ticks.min(ShipLink::MAX_LAG_TICKS).into());
        ticks > 0 && id.0 > self.history[then as usize % REMEMBERED]
    }
}
