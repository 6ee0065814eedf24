//! Keeps a game's future from its clients.
//!
//! Rocks carry raw outputs of the world's generator, and a few of those give away its state. So a
//! secret game starts its generators afresh every tick, from a cipher that only the room can run.

use std::sync::Arc;

use chacha20::ChaCha12Rng;
use ejecta_shared::rules::Rules;
use ejecta_sim::game::Game;
use rand_core::{Rng, SeedableRng};

#[derive(Debug)]
pub(crate) struct Seeds {
    /// What clients are told.
    pub public: u64,
    secret: Option<ChaCha12Rng>,
}

impl Seeds {
    pub fn start_game(rules: Arc<Rules>, seed: u64, is_secret: bool) -> (Game, Seeds) {
        let mut secret = is_secret.then(|| ChaCha12Rng::seed_from_u64(seed));
        let mut next = || secret.as_mut().map_or(seed, Rng::next_u64);
        let (mut game, public) = (Game::new(rules, next(), &[]), next());
        let mut seeds = Seeds { public, secret };
        seeds.refresh(&mut game);
        (game, seeds)
    }

    pub fn refresh(&mut self, game: &mut Game) {
        if let Some(secret) = &mut self.secret {
            game.reseed(|| secret.next_u64());
        }
    }
}
