//! The saucers' minds. Each has a navigator and a gunner.

mod gunner;
mod navigator;

use ejecta_shared::course::Motion;
use ejecta_shared::dice::Dice;
use ejecta_shared::state::Id;

use crate::world::{Commands, World};
use gunner::Gunner;
use navigator::Navigator;

#[derive(Clone, Debug)]
pub struct Fleet {
    dice: Dice,
    /// In the order of the world's saucers.
    crews: Vec<(Id, Navigator, Gunner)>,
}

impl Fleet {
    pub fn new(dice: Dice) -> Fleet {
        Fleet { dice, crews: Vec::new() }
    }

    pub fn think(&mut self, world: &World, commands: &mut Commands) {
        let (saucers, dice) = (world.saucers(), &mut self.dice);
        self.crews.retain(|(id, ..)| saucers.binary_search_by_key(id, |saucer| saucer.id).is_ok());
        for saucer in &saucers[self.crews.len()..] {
            self.crews.push((saucer.id, Navigator::new(world.tick(), dice), Gunner::new(dice)));
        }
        for (saucer, (_, navigator, gunner)) in saucers.iter().zip(&mut self.crews) {
            let pos = saucer.trajectory.at(world.torus(), world.tick());
            let leg = navigator.new_leg(world, saucer, pos, dice);
            commands.legs.extend(leg.map(|vel| (saucer.id, vel)));
            if saucer.fires_at <= world.tick() {
                let motion = Motion { pos, vel: leg.unwrap_or(saucer.trajectory.vel) };
                commands.shots.push(gunner.fire(world, saucer, motion, dice));
            }
        }
    }
}
