//! Everything that decides. It only reads the world, and answers with commands.

pub mod autopilot;
mod pursuer;
mod saucer;
#[cfg(test)]
mod tests;

use autopilot::Skill;
use ejecta_shared::course::Motion;
use ejecta_shared::rng::Rng;
use ejecta_shared::state::{Id, Ship};
use ejecta_shared::targeting::Gun;
pub use pursuer::{Effort, Escape, Sketch};

use crate::world::{Commands, VISIT_WORK, World};

const SAUCERS_STREAM: u64 = 1;
const PURSUERS_STREAM: u64 = 2;

/// The AI of the saucers and the pursuers.
#[derive(Clone, Debug)]
pub struct Ai {
    saucers: saucer::Fleet,
    pursuers: pursuer::Pack,
}

impl Ai {
    pub fn new(seed: u64) -> Ai {
        Ai {
            saucers: saucer::Fleet::new(Rng::new(seed, SAUCERS_STREAM)),
            pursuers: pursuer::Pack::new(Rng::new(seed, PURSUERS_STREAM)),
        }
    }

    pub(crate) fn reseed(&mut self, mut seed: impl FnMut() -> u64) {
        self.saucers.rng = Rng::new(seed(), SAUCERS_STREAM);
        self.pursuers.rng = Rng::new(seed(), PURSUERS_STREAM);
    }

    pub(crate) fn set_skill(&mut self, ship: Id, skill: Option<Skill>) {
        match skill {
            Some(skill) => self.pursuers.skills.insert(ship, skill),
            None => self.pursuers.skills.remove(&ship),
        };
    }

    /// Call it before every step of one and the same world.
    pub fn think(&mut self, world: &World, commands: &mut Commands) {
        self.saucers.think(world, commands);
        self.pursuers.think(world, commands);
    }

    /// What each pursuer considered in its last plan.
    pub fn sketches(&self) -> impl Iterator<Item = Sketch<'_>> {
        self.pursuers.sketches()
    }

    /// The escapes of each ship that a pack is after, as the pack last saw them.
    pub fn escapes(&self) -> impl Iterator<Item = &Escape> {
        self.pursuers.escapes()
    }

    /// The work that the pursuers have done so far.
    pub fn effort(&self) -> Effort {
        self.pursuers.effort()
    }
}

/// The ships that may be hunted, from a random one on, so that a tie favours no pilot.
fn prey<'a>(world: &'a World, rng: &mut Rng) -> impl Iterator<Item = &'a Ship> + use<'a> {
    let first = rng.whole(0..=world.ships().len().saturating_sub(1) as u32);
    let (before, after) = world.ships().split_at(first as usize);
    after.iter().chain(before).filter(|ship| ship.is_prey())
}

/// Counts the work of one intercept, which grows with the laps that the target flies.
fn charge_for_aim(world: &World, gun: Gun, from: Motion, target: Motion) {
    let laps = from.vel.distance(target.vel) * gun.life / world.torus().size().min_element();
    world.work().charge(VISIT_WORK * (1 + laps as u64));
}
