//! Guarding: some of a pack stand between a rock that the pilots must break and the nearest of them.

use ejecta_shared::course::Motion;
use ejecta_shared::rock::Rock;
use ejecta_shared::state::{Id, Part, Ship};
use ejecta_shared::time::Tick;

use super::plan::Post;
use crate::world::World;

/// From the ward's rim to the guard: clear of its pieces, and too near to be flown round cheaply.
const STANDOFF: f64 = 90.0;
/// A guard leaves its post for a pilot who is this near to the post, so it cannot be led far.
const ATTACK_RANGE: f64 = 200.0;
/// It is always this long from its post, so it slows as it gets there.
const SETTLING_SECONDS: f64 = 0.8;
/// A guard keeps its ward unless another pursuer is nearer than this share of its distance.
const LOYALTY: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub struct Duty {
    /// An index into the world's pursuers.
    pub pursuer: usize,
    pub ward: Id,
    pub pilot: Id,
}

/// One guard for each ward, the most urgent first: one of two to four pursuers, two of five, and so
/// on. `ward_of` gives what the pursuer at an index guards now.
pub fn roster(world: &World, ward_of: impl Fn(usize) -> Option<Id>) -> Vec<Duty> {
    let (torus, pursuers, rocks) = (world.torus(), world.pursuers(), world.field().rocks());
    let mut free: Vec<_> = (0..pursuers.len()).filter(|&it| pursuers[it].pilot.is_none()).collect();
    let guards = (free.len() + 1) / 3;
    world.work().charge(rocks.len() as u64);
    let mut wards: Vec<_> = rocks.iter().filter(|rock| is_ward(rock)).collect();
    wards.sort_by_key(|rock| rock.traits.impact_at.unwrap_or(Tick(u64::MAX)));
    let duty = |ward: &Rock| {
        world.work().charge((world.ships().len() + free.len()) as u64);
        let pos = ward.trajectory.at(torus, world.tick());
        let gap = |ship: &Ship| torus.distance(pos, ship.flight.pos);
        let prey = world.ships().iter().filter(|ship| ship.is_prey());
        let pilot = prey.min_by(|a, b| gap(a).total_cmp(&gap(b)))?.id;
        let way = |index: usize| {
            let loyalty = if ward_of(index) == Some(ward.id) { LOYALTY } else { 1.0 };
            torus.distance(pos, pursuers[index].motion.pos) * loyalty
        };
        let nearest = (0..free.len()).min_by(|&a, &b| way(free[a]).total_cmp(&way(free[b])))?;
        Some(Duty { pursuer: free.remove(nearest), ward: ward.id, pilot })
    };
    wards.into_iter().take(guards).filter_map(duty).collect()
}

/// Where to guard `ward` from `ship`. `None` if the ward is gone, or it is time to attack.
pub fn post(world: &World, ward: Id, ship: &Ship) -> Option<Post> {
    let (torus, field) = (world.torus(), world.field());
    let index = field.index_of(ward)?;
    let (rock, centre) = (&field.rocks()[index], field.pos(index));
    let (to_ship, reach) = (torus.offset(centre, ship.flight.pos), rock.radius() + STANDOFF);
    (to_ship.length() > reach + ATTACK_RANGE).then(|| {
        let ahead = to_ship + (ship.flight.vel - rock.trajectory.vel) * SETTLING_SECONDS;
        let pos = centre + ahead.normalize_or_zero() * reach;
        Post { place: Motion { pos, vel: rock.trajectory.vel }, seconds: SETTLING_SECONDS }
    })
}

fn is_ward(rock: &Rock) -> bool {
    rock.traits.impact_at.is_some() || rock.traits.part == Some(Part::Parent)
}
