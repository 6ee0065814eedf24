//! Aims a saucer's shots.

use ejecta_shared::course::Motion;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::Difficulty;
use ejecta_shared::state::{Aim, Id, Saucer, SaucerSize, Ship};
use ejecta_shared::targeting::Gun;

use crate::ai::{charge_for_aim, prey};
use crate::world::{Shot, World};

/// A large saucer aims one shot in this many.
const SHOTS_PER_EXACT: u32 = 20;
/// A ship whose velocity changes by more than this has thrown the gunner off.
const COURSE_CHANGE: f64 = 30.0;
/// More would not move the aim, and a placed saucer may fire for ever.
const MAX_ITERATIONS: u32 = 64;

#[derive(Clone, Debug)]
pub struct Gunner {
    has_fired: bool,
    shots_until_exact: u32,
    range: Option<Range>,
}

/// A run of ranging shots at one life of one ship.
#[derive(Clone, Copy, Debug)]
struct Range {
    ship: Id,
    deaths: u32,
    /// The ship's, at the first shot.
    vel: Vec2,
    iterations: u32,
}

impl Gunner {
    pub fn new(rng: &mut Rng) -> Gunner {
        let shots_until_exact = rng.whole(0..=SHOTS_PER_EXACT - 1);
        Gunner { has_fired: false, shots_until_exact, range: None }
    }

    pub fn fire(&mut self, world: &World, saucer: &Saucer, from: Motion, rng: &mut Rng) -> Shot {
        let aim = saucer.aim.unwrap_or_else(|| self.next_aim(saucer.size, world));
        let gun = Gun::new(world.rules(), saucer.size.radius());
        let ships = prey(world, rng).map(|ship| (ship, ship.motion()));
        let ships = ships.inspect(|&(_, ship)| charge_for_aim(world, gun, from, ship));
        let target = (aim != Aim::Random).then(|| gun.soonest(world.torus(), from, ships));
        let (aim, direction) = match target.flatten() {
            Some((ship, hit)) if aim == Aim::Ranging => (aim, gun.ranged(&hit, self.walk_in(ship))),
            Some((_, hit)) => (aim, hit.direction()),
            None => (Aim::Random, rng.direction()),
        };
        Shot { by: saucer.id, direction, aim }
    }

    fn next_aim(&mut self, size: SaucerSize, world: &World) -> Aim {
        let first = !std::mem::replace(&mut self.has_fired, true);
        let lucky = self.shots_until_exact == 0;
        self.shots_until_exact = if lucky { SHOTS_PER_EXACT } else { self.shots_until_exact } - 1;
        match size {
            SaucerSize::Small if first => Aim::Random,
            SaucerSize::Small if world.rules().difficulty == Difficulty::Hard => Aim::Exact,
            SaucerSize::Small => Aim::Ranging,
            _ if lucky => Aim::Exact,
            _ => Aim::Random,
        }
    }

    /// Counts a shot at `ship`, and says how many came before it in this run.
    fn walk_in(&mut self, ship: &Ship) -> u32 {
        let fresh =
            Range { ship: ship.id, deaths: ship.tally.deaths, vel: ship.flight.vel, iterations: 0 };
        let continued = self.range.filter(|range| {
            (range.ship, range.deaths) == (fresh.ship, fresh.deaths)
                && range.vel.distance(fresh.vel) <= COURSE_CHANGE
        });
        let range = continued.map_or(fresh, |range| Range {
            iterations: MAX_ITERATIONS.min(range.iterations + 1),
            ..range
        });
        self.range.insert(range).iterations
    }
}
