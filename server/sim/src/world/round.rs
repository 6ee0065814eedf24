//! A round: how it begins and ends, and what its mode may do with it.

use std::collections::{BTreeSet, VecDeque};

use ejecta_shared::contest::Contest;
use ejecta_shared::defence::Defence;
use ejecta_shared::pilot::Event;
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::MAX_ROCKS;
use ejecta_shared::state::{Controller, Id, Outcome};
use ejecta_shared::time::Tick;

use super::World;
use super::kinds::{FieldMix, Fuse};
use super::work::ARRIVAL_WORK;
use crate::modes::GameMode;

#[derive(Clone, Debug, Default)]
pub struct Round {
    pub started: Tick,
    pub outcome: Outcome,
    /// Set with the outcome.
    pub ended: Option<Tick>,
    /// Counted from 1.
    pub wave: u32,
    /// In a mode with sides.
    pub contest: Option<Contest>,
    /// In a campaign.
    pub defence: Option<Defence>,
    pub(super) mix: FieldMix,
    /// Those that a pilot has come back to. Their rescue pays nothing.
    pub(super) returned_pods: BTreeSet<Id>,
    /// The earliest first.
    pub(super) fuses: VecDeque<Fuse>,
    /// What this wave's boss took when it came.
    pub(super) boss_hits: u32,
    /// Nobody dies in it.
    pub(super) is_harmless: bool,
    /// Rocks of this wave that have yet to fade in.
    pub(super) reserve: u32,
    /// Rocks fade in only while the field holds fewer than this.
    pub(crate) field_size: u32,
    pub(super) rock_speed_factor: f64,
    /// Seeds each new rock, so that a field can be drawn again whatever happens in it.
    pub(super) field_rng: Option<Rng>,
    pub(super) saucers_due: Vec<Tick>,
    pub(super) pursuers_due: Vec<Tick>,
}

impl Round {
    pub(crate) fn has_had_boss(&self) -> bool {
        self.boss_hits > 0
    }
}

impl World {
    /// Rocks in the field and still to come in this wave.
    pub fn rocks_left(&self) -> u32 {
        self.field.rocks().len() as u32 + self.round.reserve
    }

    /// Points that a ship has earned, and that its mode has yet to pay.
    pub fn owed_to(&self, ship: Id) -> u32 {
        self.mode.as_ref().map_or(0, |mode| mode.owed_to(ship))
    }

    /// For the rest of this round.
    pub(crate) fn make_harmless(&mut self) {
        self.round.is_harmless = true;
    }

    pub(super) fn begin_round(&mut self, mut mode: Box<dyn GameMode>) {
        self.round = Round { started: self.tick, ..Round::default() };
        self.place_the_rest();
        self.search_budget = self.work().budget(ARRIVAL_WORK);
        self.launch_pilots();
        mode.begin(self);
        self.bring_enemies(mode.enemies(self));
        self.mode = Some(mode);
    }

    /// The last phases of a step: what comes into the arena, and how the round stands.
    pub(super) fn run_mode(&mut self) {
        let is_open = self.round.outcome == Outcome::Open;
        let Some(mut mode) = self.mode.take_if(|_| is_open) else { return };
        self.bring_rocks();
        self.search_budget = self.work().budget(ARRIVAL_WORK);
        self.respawn_ships();
        self.bring_enemies(mode.enemies(self));
        let outcome = if self.ships.is_empty() { Outcome::Open } else { mode.update(self) };
        if outcome != Outcome::Open {
            (self.round.outcome, self.round.ended) = (outcome, Some(self.tick));
            self.events.push(Event::end(outcome));
        }
        self.mode = Some(mode);
    }

    /// A count in the rules beats `rocks_per_view`.
    pub(crate) fn begin_wave(&mut self, rocks_per_view: u32, speed_factor: f64) {
        let by_area = (f64::from(rocks_per_view) * self.rules.views()).ceil() as u32;
        let round = &mut self.round;
        round.wave += 1;
        round.field_size = self.rules.rocks.count.unwrap_or(by_area.min(MAX_ROCKS));
        (round.reserve, round.rock_speed_factor) = (round.field_size, speed_factor);
        self.release_rocks(self.round.field_size);
    }

    /// From here on, one seed gives the same places and the same rocks.
    pub(crate) fn replay_field(&mut self, seed: u64) {
        self.reseed(seed);
        self.round.field_rng = Some(self.rng.clone());
        self.cipher.iter_mut().for_each(|cipher| cipher.rewind());
    }

    /// The next wave is the one after so many.
    pub(crate) fn skip_waves(&mut self, count: u32) {
        self.round.wave = count;
    }

    /// They enter no table.
    pub(crate) fn unrank_scores(&mut self) {
        self.ships.iter_mut().for_each(|ship| ship.tally.cheated = true);
    }

    pub(crate) fn rocks_in_reserve(&mut self) -> &mut u32 {
        &mut self.round.reserve
    }

    pub(crate) fn rng(&mut self) -> &mut Rng {
        &mut self.rng
    }

    pub(crate) fn is_cleared(&self) -> bool {
        self.rocks_left() == 0 && !self.refills()
    }

    /// A campaign's waves must end.
    pub(super) fn refills(&self) -> bool {
        self.rules.rocks.refill && self.round.defence.is_none()
    }

    /// Wingmates count only where no pilot flies.
    pub(crate) fn pilots_are_out(&self) -> bool {
        let wingmates_count = self.ships.iter().all(|ship| ship.controller != Controller::Pilot);
        self.ships
            .iter()
            .filter(|ship| wingmates_count || ship.controller != Controller::Wingmate)
            .all(|ship| ship.tally.lives == 0)
    }
}
