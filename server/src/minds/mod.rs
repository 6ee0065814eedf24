//! Everything that decides. Minds only read the world, and answer with commands.

pub mod autopilot;

use ejecta_shared::dice::Dice;
use ejecta_shared::state::Aim;

use crate::world::{Commands, Shot, World};

const MINDS_STREAM: u64 = 1;

/// The minds of the saucers and the pursuers.
#[derive(Clone, Debug)]
pub struct Minds {
    dice: Dice,
}

impl Minds {
    pub fn new(seed: u64) -> Minds {
        Minds { dice: Dice::new(seed, MINDS_STREAM) }
    }

    pub fn think(&mut self, world: &World, commands: &mut Commands) {
        for saucer in world.saucers().iter().filter(|saucer| saucer.fires_at <= world.tick()) {
            commands.shots.push(Shot {
                by: saucer.id,
                direction: self.dice.direction(),
                aim: Aim::Random,
            });
        }
    }
}
