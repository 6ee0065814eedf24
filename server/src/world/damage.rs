//! What contacts do, and the phase `break`, which takes the destroyed away.

use ejecta_shared::pilot::Event;
use ejecta_shared::state::{Cause, Id, Outcome};

use super::World;
use super::contacts::{Contact, Pair};

/// The time of a laser's hit, which comes before every contact.
pub(super) const BEFORE_THE_SWEEP: f64 = -1.0;

/// What this tick has destroyed so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Damage {
    /// They stay solid until the tick ends.
    broken_rocks: Vec<Id>,
    /// Missiles, saucers and withdrawn pursuers, with the time at which each went.
    gone: Vec<(Id, f64)>,
}

impl Damage {
    pub fn break_rock(&mut self, rock: Id) {
        if let Err(place) = self.broken_rocks.binary_search(&rock) {
            self.broken_rocks.insert(place, rock);
        }
    }

    /// A thing still acts at the instant that it goes, so a tie favours nobody.
    fn went_before(&self, id: Id, time: f64) -> bool {
        self.gone.iter().any(|&(gone, at)| gone == id && at < time)
    }

    fn is_gone(&self, id: Id) -> bool {
        self.went_before(id, f64::INFINITY)
    }
}

impl World {
    pub(super) fn settle(&mut self, Contact { time, between }: Contact) {
        let actor = match between {
            Pair::ShipAnd { by, .. } => by,
            Pair::MissileAndRock { missile, .. } | Pair::MissileAndPursuer { missile } => missile,
            Pair::SaucerAndRock { saucer, .. } | Pair::SaucerAndPursuer { saucer, .. } => {
                self.saucers[saucer].id
            }
            Pair::PursuerAndRock { pursuer, .. } => pursuer,
        };
        if self.damage.went_before(actor, time) {
            return;
        }
        match between {
            Pair::ShipAnd { ship, cause, by } => self.strike_ship(ship, cause, by, time),
            Pair::MissileAndRock { missile, rock } => {
                self.damage.gone.push((missile, time));
                self.damage.break_rock(rock);
            }
            Pair::MissileAndPursuer { missile } => self.damage.gone.push((missile, time)),
            Pair::SaucerAndRock { saucer, rock } => {
                self.down_saucer(saucer, rock, time);
                self.damage.break_rock(rock);
            }
            Pair::SaucerAndPursuer { saucer, pursuer } => self.down_saucer(saucer, pursuer, time),
            Pair::PursuerAndRock { pursuer, rock } => {
                self.events.push(Event::Smash { pursuer, rock });
                self.damage.break_rock(rock);
            }
        }
    }

    pub(super) fn down_saucer(&mut self, index: usize, by: Id, time: f64) {
        let saucer = &self.saucers[index];
        if !self.damage.is_gone(saucer.id) {
            self.damage.gone.push((saucer.id, time));
            let pos = saucer.trajectory.at(self.torus, self.tick);
            self.events.push(Event::Downed { saucer: saucer.id, by, pos });
        }
    }

    pub(super) fn break_up(&mut self) {
        self.break_rocks();
        self.field.advance(self.tick);

        let (damage, tick, saucers) = (&self.damage, self.tick, self.saucers.len());
        self.missiles.retain(|missile| !damage.is_gone(missile.id) && tick < missile.expires_at());
        self.pursuers.retain(|pursuer| !damage.is_gone(pursuer.id));
        self.saucers.retain(|saucer| {
            !damage.is_gone(saucer.id) && saucer.crossing.is_none_or(|visit| tick < visit.leaves_at)
        });
        if self.saucers.len() < saucers {
            self.expect_next_saucer();
        }
        self.damage.gone.clear();
    }

    fn strike_ship(&mut self, index: usize, cause: Cause, by: Id, time: f64) {
        if !self.ships[index].alive || self.round.outcome != Outcome::Open {
            return;
        }
        self.kill(index, cause, by, time);
        let mut killer = by;
        if let Some(missile) = self.missiles.iter().find(|missile| missile.id == by) {
            self.damage.gone.push((by, time));
            killer = missile.by;
        }
        if !self.damage.is_gone(killer) && self.rest_after_kill(killer) {
            self.damage.gone.push((killer, time));
        }
    }

    fn break_rocks(&mut self) {
        if self.damage.broken_rocks.is_empty() {
            return;
        }
        for &id in &self.damage.broken_rocks {
            let Some(index) = self.field.index_of(id) else { continue };
            let rock = &self.field.rocks()[index];
            let pieces = rock.pieces(self.torus, self.tick, || self.ids.next());
            self.events.push(Event::Break {
                rock: id,
                into: pieces.iter().map(|piece| piece.id).collect(),
                pos: rock.trajectory.at(self.torus, self.tick),
                radius: rock.radius(),
            });
            pieces.into_iter().for_each(|piece| self.field.add(piece));
        }
        self.field.remove(&self.damage.broken_rocks);
        self.damage.broken_rocks.clear();
    }
}
