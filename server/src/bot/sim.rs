//! A round in this process.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use ejecta_config::{ConfigError, RulesArgs};
use ejecta_shared::pilot::{Briefing, Observation, Pilot};
use ejecta_shared::state::Controller;
use ejecta_sim::episode::{DEFAULT_TICKS, Episode, Summary};
use ejecta_sim::game::Game;

/// A config file that cannot be read, an unknown key or a value out of range.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct RulesError(ConfigError);

/// `ejecta-server sim`, for a pilot in this process. Each method stands for the flag of its name.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Sim {
    rules: RulesArgs,
    ticks: Option<u64>,
}

impl Sim {
    /// The default rules, seed 0 and at most 36,000 ticks.
    pub fn new() -> Sim {
        Sim::default()
    }

    /// Reads the rules, or a scenario, from this file.
    pub fn config(mut self, file: impl Into<PathBuf>) -> Sim {
        self.rules.config = Some(file.into());
        self
    }

    /// Sets a key of the config, such as `rocks.count`, and beats the file.
    pub fn set(mut self, key: &str, value: impl Display) -> Sim {
        self.rules.set.push(format!("{key}={value}"));
        self
    }

    /// The same seed and the same answers give the same game.
    pub fn seed(mut self, seed: u64) -> Sim {
        self.rules.seed = Some(seed);
        self
    }

    /// Stops a round that is still open after this many ticks.
    pub fn ticks(mut self, ticks: u64) -> Sim {
        self.ticks = Some(ticks);
        self
    }

    /// Plays one round, and asks `pilot` before every tick. If the round is won or lost, `pilot` is
    /// shown the end too.
    ///
    /// # Errors
    ///
    /// If the rules cannot be read. Nothing is played then.
    pub fn run(&self, pilot: &mut (impl Pilot + ?Sized)) -> Result<Summary, RulesError> {
        let config = self.rules.load().map_err(RulesError)?;
        let (rules, seed) = (Arc::new(config.rules), config.seed.unwrap_or_default());
        let game = Game::new(Arc::clone(&rules), seed, &[("Pilot", Controller::Pilot)]);
        let briefing = Briefing::new(game.world().ships()[rules.place.ship.len()].id, rules);
        let mut episode = Episode::new(game, self.ticks.unwrap_or(DEFAULT_TICKS));
        let mut observation = Observation::default();
        while !episode.is_over() {
            episode.observe(&mut observation);
            episode.hold(1, &[(briefing.you, pilot.fly(&briefing, &observation).into())]);
        }
        if episode.is_decided() {
            episode.observe(&mut observation);
            pilot.fly(&briefing, &observation);
        }
        Ok(episode.summary())
    }
}
