//! `sandbox`: only what the rules place or count, and no way to win.

use ejecta_shared::state::Outcome;

use super::{Enemies, GameMode};
use crate::world::World;

#[derive(Clone, Debug)]
pub(super) struct Sandbox;

impl GameMode for Sandbox {
    fn begin(&mut self, world: &mut World) {
        world.begin_wave(0, 1.0);
    }

    fn enemies(&self, world: &World) -> Enemies {
        Enemies { saucers: 0, pursuers: 0, pursuer_at: world.tick() }
    }

    fn update(&mut self, world: &mut World) -> Outcome {
        let all_out = world.ships().iter().all(|ship| ship.tally.lives == 0);
        if all_out { Outcome::Lost } else { Outcome::Open }
    }
}
