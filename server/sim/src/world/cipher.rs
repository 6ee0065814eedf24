//! The luck of a game whose future no pilot may work out.
//!
//! Rocks show raw outputs of the world's generator, and a duel's field has a seed of only 32 bits.
//! So in a secret game each tick and each new rock has seeds of its own, from a cipher.

use chacha20::ChaCha12Rng;
use rand_core::{Rng, SeedableRng};

const START_STREAM: u64 = 0;

#[derive(Clone, Debug)]
pub(crate) struct Cipher {
    key: [u8; 32],
    /// Drawn so far.
    rocks: u64,
}

impl Cipher {
    pub(crate) fn new(key: [u8; 32]) -> Cipher {
        Cipher { key, rocks: 0 }
    }

    pub(crate) fn first_seed(&self) -> u64 {
        self.stream(START_STREAM).next_u64()
    }

    pub(crate) fn seeds_of_tick(&self, tick: u64) -> impl FnMut() -> u64 + use<> {
        let mut stream = self.stream(2 * tick + 1);
        move || stream.next_u64()
    }

    pub(super) fn next_rock(&mut self) -> u64 {
        self.rocks += 1;
        self.stream(2 * self.rocks).next_u64()
    }

    /// The same rocks come again.
    pub(super) fn rewind(&mut self) {
        self.rocks = 0;
    }

    fn stream(&self, number: u64) -> ChaCha12Rng {
        let mut stream = ChaCha12Rng::from_seed(self.key);
        stream.set_stream(number);
        stream
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use ejecta_shared::rules::{Difficulty, Mode, Rules};
    use ejecta_shared::state::Controller;

    use crate::game::Game;

    const PAIR: [(&str, Controller); 2] = [("a", Controller::Pilot), ("b", Controller::Pilot)];

    fn shapes(game: &Game) -> Vec<u32> {
        game.world().field().rocks().iter().map(|rock| rock.shape.seed).collect()
    }

    #[test]
    fn a_secret_duel_has_one_field_twice_and_its_seed_does_not_give_it() {
        let rules = Arc::new(Rules::preset(Mode::Hunt, Difficulty::default()));
        let mut game = Game::secret(rules.clone(), [7; 32], &PAIR);
        let (first, guess) = (shapes(&game), shapes(&Game::new(rules, game.seed(), &PAIR)));
        assert!(first.len() >= 12 && guess.iter().all(|shape| !first.contains(shape)));
        while game.world().round().wave == 1 {
            game.step(&[]);
        }
        assert_eq!(shapes(&game), first);
    }
}
