//! The gun of an armed pursuer. It aims with the saucers' solver.

use ejecta_shared::course::Motion;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rock::Rock;
use ejecta_shared::state::{Aim, PURSUER_RADIUS, Pursuer, Ship};
use ejecta_shared::targeting::Gun;
use ejecta_shared::time::{Tick, ticks};

use super::hazards;
use super::sightline::Sightline;
use crate::world::{Shot, World};

const RELOAD_TICKS: u32 = ticks(1.0);
/// With nothing to shoot at, it looks again this much later.
const LOOKOUT_TICKS: u32 = ticks(0.1);
/// It looks this many times for a safe distance from a wall, and then shoots from where it is.
const MAX_LOOKS: u32 = 15;

#[derive(Clone, Debug, Default)]
pub struct PursuerGun {
    ready_at: Tick,
    looks_too_close: u32,
}

impl PursuerGun {
    pub fn is_ready(&self, now: Tick) -> bool {
        self.ready_at <= now
    }

    /// A shot at `ship` if no rock would stop it, or else at the rock that walls the pursuer in.
    /// `from` is the pursuer's motion once it has steered.
    pub fn fire(
        &mut self,
        world: &World,
        (pursuer, from): (&Pursuer, Motion),
        ship: &Ship,
        wall: Option<&Rock>,
    ) -> Option<Shot> {
        let (torus, gun) = (world.torus(), Gun::new(world.rules(), PURSUER_RADIUS));
        let at_ship = gun.intercept(torus, from, ship.motion()).filter(|hit| {
            let (span, seconds) = (hit.meeting(from.vel), hit.seconds);
            let line = Sightline { from: from.pos, span, radius: 0.0, wait: 0.0, seconds };
            line.first_rock(world, |_| true).is_none()
        });
        let hit = at_ship.or_else(|| {
            let line = wall.filter(|rock| self.may_break(world, from.pos, rock))?.trajectory;
            gun.intercept(torus, from, Motion { pos: line.at(torus, world.tick()), vel: line.vel })
        });
        self.ready_at = world.tick() + if hit.is_some() { RELOAD_TICKS } else { LOOKOUT_TICKS };
        hit.map(|hit| Shot { by: pursuer.id, direction: hit.direction(), aim: Aim::Exact })
    }

    /// It backs off before it breaks a rock, so that the pieces do not land on it.
    fn may_break(&mut self, world: &World, pos: Vec2, rock: &Rock) -> bool {
        let too_close = hazards::of(world, rock)
            .is_some_and(|hazard| world.torus().distance(pos, hazard.pos) < hazard.radius);
        let waits = too_close && self.looks_too_close < MAX_LOOKS;
        self.looks_too_close = if waits { self.looks_too_close + 1 } else { 0 };
        !waits
    }
}
