//! The authoritative state of a game, and the step that alone changes it.

mod arrivals;
mod bosses;
mod cipher;
mod clearance;
mod commands;
mod contacts;
mod damage;
mod difficulty;
mod digest;
mod dodging;
mod enemies;
mod field;
mod fire;
mod guess;
mod hunger;
mod ids;
mod impactors;
mod impacts;
mod kinds;
mod lunges;
mod motion;
mod mover;
mod observe;
mod pickups;
mod pods;
mod reconnect;
mod rewind;
mod round;
mod scenario;
mod ships;
mod sides;
#[cfg(test)]
pub(crate) mod tests;
mod work;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use cipher::Cipher;
pub use commands::{Chase, Commands, Shot};
use ejecta_shared::geometry::Torus;
use ejecta_shared::pilot::Event;
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::Rules;
use ejecta_shared::state::{Controller, Id, Missile, Pursuer, Saucer, Ship};
use ejecta_shared::time::Tick;
pub(crate) use enemies::PURSUER_WARNING_TICKS;
pub use field::Field;
pub use guess::Impossible;
use ids::Ids;
pub(crate) use kinds::FieldMix;
pub use reconnect::SavedShip;
pub use round::Round;
pub(crate) use work::{Budget, PHASE_WORK, VISIT_WORK, WorkMeter};

use crate::modes::{self, GameMode, ModeSettings};

const WORLD_STREAM: u64 = 0;

/// Every list of things is in the order of their ids.
#[derive(Clone, Debug)]
pub struct World {
    rules: Arc<Rules>,
    torus: Torus,
    tick: Tick,
    rng: Rng,
    /// In a secret game.
    pub(crate) cipher: Option<Cipher>,
    ids: Ids,
    /// `None` only while it is being run.
    mode: Option<Box<dyn GameMode>>,
    settings: ModeSettings,
    round: Round,
    ships: Vec<Ship>,
    /// What the ships of pilots who have come back will spawn with.
    resuming: BTreeMap<Id, reconnect::Timers>,
    field: Field,
    saucers: Vec<Saucer>,
    missiles: Vec<Missile>,
    pursuers: Vec<Pursuer>,
    history: rewind::History,
    events: Vec<Event>,
    /// The indices of the ships that fire in this step.
    firing: Vec<usize>,
    /// For this step's searches for safe places.
    search_budget: Budget,
    bystanders: mover::Crowd,
    dodging: dodging::Dodging,
    impacts: impacts::Impacts,
    sweep: contacts::Sweep,
    damage: damage::Damage,
}

impl World {
    /// A first round, with a ship for each of the named `pilots` after those that the rules place.
    pub fn new(rules: Arc<Rules>, seed: u64, pilots: &[(&str, Controller)]) -> World {
        World::with_cipher(rules, seed, None, pilots)
    }

    pub(crate) fn with_cipher(
        rules: Arc<Rules>,
        seed: u64,
        cipher: Option<Cipher>,
        pilots: &[(&str, Controller)],
    ) -> World {
        let mode = modes::create(rules.mode);
        let mut world = World {
            mode: None,
            settings: mode.settings(&rules),
            firing: Vec::new(),
            torus: rules.torus(),
            field: Field::new(rules.torus()),
            rules,
            tick: Tick::default(),
            rng: Rng::new(seed, WORLD_STREAM),
            cipher,
            ids: Ids::default(),
            round: Round::default(),
            ships: Vec::new(),
            resuming: BTreeMap::new(),
            saucers: Vec::new(),
            missiles: Vec::new(),
            pursuers: Vec::new(),
            history: rewind::History::default(),
            events: Vec::new(),
            search_budget: Budget::default(),
            bystanders: mover::Crowd::default(),
            dodging: dodging::Dodging::default(),
            impacts: impacts::Impacts::default(),
            sweep: contacts::Sweep::default(),
            damage: damage::Damage::default(),
        };
        world.place_ships();
        for &(name, controller) in pilots {
            world.join(name, controller);
        }
        world.begin_round(mode);
        world
    }

    /// A new round for the same pilots. Ticks and ids run on.
    pub fn restart(&mut self, rules: Arc<Rules>) {
        self.torus = rules.torus();
        self.clear_arena();
        self.clear_events();
        let mode = modes::create(rules.mode);
        (self.settings, self.rules) = (mode.settings(&rules), rules);
        self.ships.retain(|ship| !matches!(ship.controller, Controller::Placed(_)));
        self.place_ships();
        self.begin_round(mode);
    }

    /// Of all but the ships.
    pub(crate) fn clear_arena(&mut self) {
        self.field.clear(self.torus);
        self.saucers.clear();
        self.missiles.clear();
        self.pursuers.clear();
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.rng = Rng::new(seed, WORLD_STREAM);
    }

    pub fn step(&mut self, commands: &Commands) {
        self.clear_events();
        self.steer(commands);
        self.fire(commands);
        self.sweep();
        self.advance();
        self.break_up();
        self.run_mode();
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn torus(&self) -> Torus {
        self.torus
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn round(&self) -> &Round {
        &self.round
    }

    pub fn ships(&self) -> &[Ship] {
        &self.ships
    }

    pub fn ship(&self, id: Id) -> Option<&Ship> {
        self.ship_index(id).map(|index| &self.ships[index])
    }

    pub fn field(&self) -> &Field {
        &self.field
    }

    #[inline]
    pub(crate) fn work(&self) -> &WorkMeter {
        &self.field.work
    }

    pub fn saucers(&self) -> &[Saucer] {
        &self.saucers
    }

    pub fn missiles(&self) -> &[Missile] {
        &self.missiles
    }

    pub fn pursuers(&self) -> &[Pursuer] {
        &self.pursuers
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    fn tuning(&self) -> difficulty::DifficultyTuning {
        difficulty::DifficultyTuning::of(self.rules.difficulty)
    }

    fn ship_index(&self, id: Id) -> Option<usize> {
        self.ships.binary_search_by_key(&id, |ship| ship.id).ok()
    }
}
