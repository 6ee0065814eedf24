//! What a client can tell of the AI from what it is sent anyway.

use ejecta_shared::course::Motion;
use ejecta_shared::pilot::{Observation, SaucerView};
use ejecta_shared::rules::Rules;
use ejecta_shared::targeting::Gun;

use crate::client_world::ClientWorld;
use crate::scene::AiDebug;

impl ClientWorld {
    pub(crate) fn ai_debug(&self, world: &Observation) -> AiDebug {
        AiDebug {
            paths: self.pursuers.paths(&self.rules),
            ..AiDebug::of_saucers(&self.rules, world)
        }
    }
}

impl AiDebug {
    pub fn of_saucers(rules: &Rules, world: &Observation) -> AiDebug {
        let intercept = |saucer: &SaucerView| {
            let prey = world.ships.iter().filter(|ship| ship.alive && ship.shield == 0.0);
            let prey = prey.map(|ship| (ship.id, Motion { pos: ship.pos, vel: ship.vel }));
            let gun = Motion { pos: saucer.pos, vel: saucer.vel };
            let (_, shot) = Gun::new(rules, saucer.radius).soonest(rules.torus(), gun, prey)?;
            Some([saucer.pos, saucer.pos + shot.meeting(saucer.vel)])
        };
        let intercepts = world.saucers.iter().filter_map(intercept).collect();
        AiDebug { intercepts, ..AiDebug::default() }
    }
}
