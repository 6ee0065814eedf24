//! All that decides how an episode begins, but for its seed.

use std::sync::Arc;

use ejecta_shared::pilot::{Id, Observation};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::Controller;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::game::Game;
use pyo3::prelude::*;

use crate::{parse_rules, value_error};

/// The name and the skill of each.
pub type Autopilots = Vec<(String, String)>;
/// An observation, the ships that Python flies in it, and the skill that flies the others.
pub type Guess = (String, Vec<u64>, Option<String>);

#[derive(Clone)]
pub struct Setup {
    rules: Arc<Rules>,
    pub pilots: Vec<String>,
    pub max_ticks: u64,
    pub autopilots: Autopilots,
    /// It takes the place of `pilots` and `autopilots`.
    pub guess: Option<Guess>,
}

impl Setup {
    pub fn new(
        rules: &str,
        pilots: Vec<String>,
        max_ticks: u64,
        autopilots: Autopilots,
        guess: Option<Guess>,
    ) -> PyResult<Setup> {
        Ok(Setup { rules: parse_rules(rules)?, pilots, max_ticks, autopilots, guess })
    }

    /// The game, and the ships that Python flies. As in `sim`, the autopilots' ships come first.
    pub fn game(&self, seed: u64) -> PyResult<(Game, Vec<Id>)> {
        if let Some(guess) = &self.guess {
            return self.guessed_game(guess, seed);
        }
        let bots = self.autopilots.iter().map(|(name, _)| (name.as_str(), Controller::Wingmate));
        let pilots = self.pilots.iter().map(|name| (name.as_str(), Controller::Pilot));
        let mut game = Game::new(self.rules.clone(), seed, &bots.chain(pilots).collect::<Vec<_>>());
        for (ship, (_, skill)) in ships(&game, Controller::Wingmate).zip(&self.autopilots) {
            game.engage_autopilot(ship, parse_skill(skill)?);
        }
        let piloted = ships(&game, Controller::Pilot).collect();
        Ok((game, piloted))
    }

    fn guessed_game(&self, (line, own, skill): &Guess, seed: u64) -> PyResult<(Game, Vec<Id>)> {
        let seen: Observation = serde_json::from_str(line)
            .map_err(|error| value_error(format!("not an observation: {error}")))?;
        let mut game = Game::guess(self.rules.clone(), &seen, seed).map_err(value_error)?;
        let own: Vec<Id> = own.iter().copied().map(Id).collect();
        if let Some(Id(missing)) = own.iter().find(|&&ship| seen.ship(ship).is_none()) {
            return Err(value_error(format!("the observation has no ship {missing}")));
        }
        if let Some(skill) = skill {
            for ship in ships(&game, Controller::Pilot).filter(|ship| !own.contains(ship)) {
                game.engage_autopilot(ship, parse_skill(skill)?);
            }
        }
        Ok((game, own))
    }
}

fn ships(game: &Game, controller: Controller) -> std::vec::IntoIter<Id> {
    let ships = game.world().ships().iter().filter(|ship| ship.controller == controller);
    ships.map(|ship| ship.id).collect::<Vec<_>>().into_iter()
}

fn parse_skill(word: &str) -> PyResult<Skill> {
    serde_json::from_value(word.into()).map_err(value_error)
}
