//! The saucers' AI. Each has a navigator and a gunner.

mod gunner;
mod navigator;

use ejecta_shared::course::Motion;
use ejecta_shared::rng::Rng;
use ejecta_shared::state::Id;
use gunner::Gunner;
use navigator::Navigator;

use crate::world::{Commands, PHASE_WORK, World};

#[derive(Clone, Debug)]
pub struct Fleet {
    pub(super) rng: Rng,
    /// In the order of the world's saucers.
    crews: Vec<(Id, Navigator, Gunner)>,
}

impl Fleet {
    pub fn new(rng: Rng) -> Fleet {
        Fleet { rng, crews: Vec::new() }
    }

    pub fn think(&mut self, world: &World, commands: &mut Commands) {
        let (saucers, rng) = (world.saucers(), &mut self.rng);
        self.crews.retain(|(id, ..)| saucers.binary_search_by_key(id, |saucer| saucer.id).is_ok());
        for saucer in &saucers[self.crews.len()..] {
            self.crews.push((saucer.id, Navigator::new(world.tick(), rng), Gunner::new(rng)));
        }
        // A look or a shot that the budget does not reach stays due.
        let budget = world.work().budget(PHASE_WORK);
        for (saucer, (_, navigator, gunner)) in saucers.iter().zip(&mut self.crews) {
            if world.work().has_spent(budget) {
                break;
            }
            let pos = saucer.trajectory.at(world.torus(), world.tick());
            let leg = navigator.new_leg(world, saucer, pos, rng);
            commands.legs.extend(leg.map(|vel| (saucer.id, vel)));
            if saucer.fires_at <= world.tick() {
                let motion = Motion { pos, vel: leg.unwrap_or(saucer.trajectory.vel) };
                commands.shots.push(gunner.fire(world, saucer, motion, rng));
            }
        }
    }
}
