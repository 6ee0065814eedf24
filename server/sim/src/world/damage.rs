//! What contacts do, and the phase `break`, which takes the destroyed away.

use ejecta_shared::pilot::Event;
use ejecta_shared::state::{Cause, Id, Outcome};

use super::World;
use super::contacts::{Contact, Pair};

/// The time of a laser's hit, which comes before every contact.
pub(super) const BEFORE_THE_SWEEP: f64 = -1.0;

/// What this tick has destroyed so far. Both lists are in the order of their ids.
#[derive(Clone, Debug, Default)]
pub(super) struct Damage {
    /// They stay solid until the tick ends.
    broken_rocks: Vec<Id>,
    /// Missiles, saucers and withdrawn pursuers, with the time at which each went.
    gone: Vec<(Id, f64)>,
    /// Lists from past `Break` events, kept so that new ones allocate nothing.
    spare_lists: Vec<Vec<Id>>,
}

impl Damage {
    pub fn break_rock(&mut self, rock: Id) {
        if let Err(place) = self.broken_rocks.binary_search(&rock) {
            self.broken_rocks.insert(place, rock);
        }
    }

    pub fn is_broken(&self, rock: Id) -> bool {
        self.broken_rocks.binary_search(&rock).is_ok()
    }

    fn take_away(&mut self, id: Id, time: f64) {
        if let Err(place) = self.find(id) {
            self.gone.insert(place, (id, time));
        }
    }

    /// A thing still acts at the instant that it goes, so a tie favours nobody.
    fn went_before(&self, id: Id, time: f64) -> bool {
        self.find(id).is_ok_and(|index| self.gone[index].1 < time)
    }

    fn is_gone(&self, id: Id) -> bool {
        self.find(id).is_ok()
    }

    fn find(&self, id: Id) -> Result<usize, usize> {
        self.gone.binary_search_by_key(&id, |&(gone, _)| gone)
    }
}

impl World {
    pub(super) fn clear_events(&mut self) {
        while let Some(event) = self.events.pop() {
            if let Event::Break { mut into, .. } = event {
                into.clear();
                self.damage.spare_lists.push(into);
            }
        }
    }

    pub(super) fn settle(&mut self, Contact { time, between }: Contact) {
        let actor = self.actor(between);
        // A rock may have stunned it earlier in this tick.
        let pursuer = self.pursuer_index(actor);
        let is_stunned = pursuer.is_some_and(|index| !self.pursuers[index].lunge.is_solid());
        if is_stunned || self.damage.went_before(actor, time) {
            return;
        }
        match between {
            Pair::ShipAndRock { ship, .. } => _ = self.strike(ship, Cause::Rock, actor, time),
            Pair::ShipAndSaucer { ship, .. } => _ = self.strike(ship, Cause::Saucer, actor, time),
            Pair::ShipAndMissile { ship, missile } => {
                if self.strike(ship, Cause::Missile, actor, time) {
                    self.damage.take_away(actor, time);
                    self.credit_kill(self.missiles[missile].by, time);
                }
            }
            Pair::ShipAndPursuer { ship, pursuer } => {
                if self.strike(ship, Cause::Pursuer, pursuer, time) {
                    self.credit_kill(pursuer, time);
                }
            }
            Pair::MissileAndRock { rock, .. } => {
                self.damage.take_away(actor, time);
                self.crush_rock(rock);
            }
            Pair::MissileAndPursuer { .. } => self.damage.take_away(actor, time),
            Pair::SaucerAndRock { saucer, rock } => {
                self.down_saucer(saucer, rock, time);
                self.crush_rock(rock);
            }
            Pair::SaucerAndPursuer { saucer, pursuer } => self.down_saucer(saucer, pursuer, time),
            Pair::PursuerAndRock { rock, .. } => {
                pursuer.into_iter().for_each(|index| self.smash(index, rock));
            }
        }
    }

    pub(super) fn down_saucer(&mut self, index: usize, by: Id, time: f64) {
        let saucer = &self.saucers[index];
        if !self.damage.is_gone(saucer.id) {
            self.damage.take_away(saucer.id, time);
            let pos = saucer.trajectory.at(self.torus, self.tick);
            self.events.push(Event::downed(saucer.id, by, pos));
            self.drop_pickup(pos);
        }
    }

    pub(super) fn break_up(&mut self) {
        self.replace_rocks();
        let (damage, tick) = (&self.damage, self.tick);
        self.missiles.retain(|missile| !damage.is_gone(missile.id) && tick < missile.expires_at());
        self.pursuers.retain(|pursuer| !damage.is_gone(pursuer.id));
        self.saucers.retain(|saucer| {
            !damage.is_gone(saucer.id) && saucer.crossing.is_none_or(|visit| tick < visit.leaves_at)
        });
        self.damage.gone.clear();
    }

    /// The one of a pair that may be gone by the time of the contact.
    fn actor(&self, pair: Pair) -> Id {
        match pair {
            Pair::ShipAndRock { rock, .. } => rock,
            Pair::ShipAndMissile { missile, .. }
            | Pair::MissileAndRock { missile, .. }
            | Pair::MissileAndPursuer { missile } => self.missiles[missile].id,
            Pair::ShipAndSaucer { saucer, .. }
            | Pair::SaucerAndRock { saucer, .. }
            | Pair::SaucerAndPursuer { saucer, .. } => self.saucers[saucer].id,
            Pair::ShipAndPursuer { pursuer, .. } | Pair::PursuerAndRock { pursuer, .. } => pursuer,
        }
    }

    /// Says whether the ship dies of it. Nobody dies once the round is over.
    fn strike(&mut self, ship: usize, cause: Cause, by: Id, time: f64) -> bool {
        let dies = self.ships[ship].alive
            && self.round.outcome == Outcome::Open
            && !self.round.is_harmless
            && !self.ids.is_newer_than(by, self.tick, self.ships[ship].link.lag_ticks);
        if dies {
            let chaser = self.chaser_of(ship).filter(|_| cause != Cause::Pursuer);
            let (cause, by) = chaser.map_or((cause, by), |pursuer| (Cause::Pursuer, pursuer));
            self.kill(ship, cause, by, time);
        }
        dies
    }

    /// The nearest pursuer that the mode would credit with this ship's crash.
    fn chaser_of(&self, ship: usize) -> Option<Id> {
        let (pos, reach) = (self.ships[ship].flight.pos, self.settings.catch_radius?);
        let near = self.pursuers.iter().map(|it| (self.torus.distance(pos, it.motion.pos), it.id));
        let nearest = near.filter(|&(gap, _)| gap <= reach).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, id)| id)
    }

    fn credit_kill(&mut self, killer: Id, time: f64) {
        self.feed(killer);
        if !self.damage.is_gone(killer) && self.rest_after_kill(killer) {
            self.damage.take_away(killer, time);
        }
    }

    /// Broken rocks give way to their pieces, and merging ones to their sum.
    fn replace_rocks(&mut self) {
        for broken in 0..self.damage.broken_rocks.len() {
            self.scatter_pieces(self.damage.broken_rocks[broken]);
        }
        while let Some(merger) = self.impacts.next_merger() {
            if !merger.rocks.iter().any(|&rock| self.damage.is_broken(rock)) {
                self.merge(merger);
                merger.rocks.into_iter().for_each(|rock| self.damage.break_rock(rock));
            }
        }
        if !self.damage.broken_rocks.is_empty() {
            self.field.remove(&self.damage.broken_rocks);
            self.damage.broken_rocks.clear();
        }
    }

    fn scatter_pieces(&mut self, id: Id) {
        let Some(index) = self.field.index_of(id) else { return };
        let (rock, pos) = (&self.field.rocks()[index], self.field.pos(index));
        let pieces = rock.pieces(self.torus, self.tick, || self.ids.next());
        let mut into = self.damage.spare_lists.pop().unwrap_or_else(|| Vec::with_capacity(2));
        into.extend(pieces.iter().map(|piece| piece.id));
        self.events.push(Event::broke(id, into, pos, rock.radius()));
        pieces.into_iter().for_each(|piece| self.field.add(piece));
    }
}
