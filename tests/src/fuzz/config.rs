//! The fuzz target for a config file: it is refused in one line, or it gives a game that runs.

use ejecta_config::RulesArgs;
use ejecta_shared::pilot::Observation;
use ejecta_shared::rules::Rules;
use ejecta_shared::state::Controller;
use ejecta_sim::game::Game;

use super::file_of;

const TICKS: u32 = 5;
const MAX_MESSAGE_BYTES: usize = 1_000;

/// Says whether the file was accepted.
pub fn feed_config(bytes: &[u8]) -> bool {
    let file = file_of(bytes);
    match (RulesArgs { config: Some(file.path().into()), ..RulesArgs::default() }).load() {
        Ok(config) => {
            assert_eq!(config.rules.check(), Ok(()));
            play(lightened(config.rules));
            true
        }
        Err(error) => {
            let message = error.to_string();
            assert!(message.len() < MAX_MESSAGE_BYTES && !message.contains(char::is_control));
            false
        }
    }
}

/// A large game is slow by right, and would take all of a fuzzer's time.
fn lightened(mut rules: Rules) -> Rules {
    let is_vast = rules.views() > 10.0;
    rules.rocks.count = rules.rocks.count.or(is_vast.then_some(100)).map(|count| count.min(100));
    rules.pursuer.count = rules.pursuer.count.map(|count| count.min(3));
    rules.pursuer.effort = rules.pursuer.effort.min(200);
    rules
}

fn play(rules: Rules) {
    let mut game = Game::new(rules.into(), 0, &[("Ada", Controller::Pilot)]);
    (0..TICKS).for_each(|_| game.step(&[]));
    let mut seen = Observation::default();
    game.world().observe(&mut seen);
    assert!(seen.ships.iter().all(|ship| ship.pos.is_finite() && ship.vel.is_finite()));
    assert!(seen.rocks.iter().all(|rock| rock.pos.is_finite() && rock.vel.is_finite()));
    assert!(seen.pursuers.iter().all(|pursuer| pursuer.pos.is_finite()));
}
