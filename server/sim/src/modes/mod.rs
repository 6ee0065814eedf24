//! The rules that differ between modes: arrivals, lives, scoring and the end.
//!
//! A mode is a file here, and a row of text in `ejecta_shared::mode`. The world never asks which it is,
//! only what it has set up: a `Contest` brings sides, and a `Defence` pods, streaks and Earth.

mod campaign;
mod classic;
mod hunt;
mod sandbox;
mod waves;

use std::fmt::Debug;

use ejecta_shared::pilot::Observation;
use ejecta_shared::rules::{Mode, Rules};
use ejecta_shared::state::{Id, Outcome};
use ejecta_shared::time::{Tick, ticks};

use crate::world::{Impossible, World};

const RESPAWN_TICKS: u32 = ticks(2.0);
const POINTS_PER_LIFE: u32 = 10_000;

/// One is made for each round, and holds whatever of that round is its own.
pub(crate) trait GameMode: Debug + dyn_clone::DynClone + Send + Sync {
    fn settings(&self, rules: &Rules) -> ModeSettings {
        ModeSettings::usual(rules)
    }

    /// Fills the field, once the ships have spawned.
    fn begin(&mut self, world: &mut World);

    /// In place of `begin`, for a world that holds what `seen` shows and counts the wave before it.
    fn resume(&mut self, world: &mut World, _seen: &Observation) -> Result<(), Impossible> {
        world.rehearse(|world| self.begin(world));
        Ok(())
    }

    /// Points that a ship has earned, and that will be paid later.
    fn owed_to(&self, _ship: Id) -> u32 {
        0
    }

    /// Asked every tick. A count in the rules beats the answer.
    fn enemies(&self, world: &World) -> Enemies;

    /// What a hit scores, given what it usually does.
    fn points(&mut self, _ship: Id, usual: u32) -> u32 {
        usual
    }

    /// Ends each tick of an open round that has a ship in it, and says how the round stands.
    fn update(&mut self, world: &mut World) -> Outcome;
}

dyn_clone::clone_trait_object!(GameMode);

pub(crate) fn create(mode: Mode) -> Box<dyn GameMode> {
    match mode {
        Mode::Waves => Box::<waves::Waves>::default(),
        Mode::Classic => Box::new(classic::Classic),
        Mode::Sandbox => Box::new(sandbox::Sandbox),
        Mode::Campaign => Box::<campaign::Campaign>::default(),
        Mode::Hunt => Box::<hunt::Hunt>::default(),
    }
}

/// What is fixed for a round.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ModeSettings {
    pub lives: u32,
    pub respawn_ticks: u32,
    pub points_per_life: Option<u32>,
    /// For how many ticks a pursuer withdraws after a kill.
    pub pursuer_rest: Option<u32>,
    /// A crash this near to a pursuer counts as its catch.
    pub catch_radius: Option<f64>,
}

impl ModeSettings {
    fn usual(rules: &Rules) -> ModeSettings {
        ModeSettings {
            lives: rules.ship.lives,
            respawn_ticks: RESPAWN_TICKS,
            points_per_life: Some(POINTS_PER_LIFE),
            pursuer_rest: None,
            catch_radius: None,
        }
    }
}

/// How many the round should have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Enemies {
    pub saucers: usize,
    pub pursuers: usize,
    /// When a pursuer that is missing comes.
    pub pursuer_at: Tick,
}
