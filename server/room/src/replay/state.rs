//! The state that frames add up to. The recorder keeps one too, to know what has changed.

use std::collections::BTreeMap;

use super::additions::Added;
use super::event::Event;
use super::frame::{Body, Frame, Missile, Rock, Round, Saucer, Shape, Ship};
use super::limits::{MAX_LIST, MAX_OTHER_THINGS};
use super::table::Table;

#[derive(Debug, Default)]
pub(super) struct ReplayState {
    pub tick: u64,
    pub round: Round,
    pub ships: Table<Ship>,
    pub pursuers: Table<Option<u64>>,
    pub rocks: Table<Rock>,
    pub shapes: Table<Shape>,
    pub saucers: Table<Saucer>,
    pub missiles: Table<Missile>,
    /// Those of the last frame.
    pub events: Vec<Event>,
    pub added: Added,
    bodies: BTreeMap<u64, Body>,
    bodies_before: BTreeMap<u64, Body>,
}

impl ReplayState {
    pub fn apply(&mut self, frame: Frame) {
        self.tick = self.tick.wrapping_add(frame.ticks_passed);
        self.round = frame.round.unwrap_or(self.round);
        self.ships.apply(frame.ships);
        self.pursuers.apply(frame.pursuers);
        self.rocks.apply(frame.rocks);
        self.shapes.apply(frame.shapes);
        self.saucers.apply(frame.saucers);
        self.missiles.apply(frame.missiles);
        self.events = frame.events;
        self.added.apply(&frame.additions);

        let changes = self.ships.ids().chain(self.pursuers.ids()).zip(frame.bodies);
        let bodies = changes.map(|(id, change)| (id, self.body(id).changed_by(change))).collect();
        self.bodies_before = std::mem::replace(&mut self.bodies, bodies);
    }

    pub fn is_within_limits(&self) -> bool {
        let rocks =
            [self.rocks.len(), self.shapes.len(), self.added.traits.len(), self.events.len()];
        let others = [
            self.ships.len(),
            self.pursuers.len(),
            self.saucers.len(),
            self.missiles.len(),
            self.added.len(),
        ];
        rocks.iter().all(|&count| count <= MAX_LIST)
            && others.iter().all(|&count| count <= MAX_OTHER_THINGS)
    }

    /// All zeros for one that is not there yet.
    pub fn body(&self, id: u64) -> Body {
        self.bodies.get(&id).copied().unwrap_or_default()
    }

    /// As it was a frame ago, or as it is if it is new.
    pub fn body_before(&self, id: u64) -> Body {
        self.bodies_before.get(&id).copied().unwrap_or_else(|| self.body(id))
    }
}
