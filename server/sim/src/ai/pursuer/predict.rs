//! Where a ship will be: `drift` has it coast, and `reach` allows for where it can fly.

use ejecta_shared::course::Motion;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::state::Ship;

use super::plan::Request;
use super::rendezvous::{Quarry, Rendezvous};
use super::tree::Node;
use crate::world::World;

/// A quarry that cannot be met is followed to where it will be in this many seconds.
const FOLLOW_SECONDS: f64 = 2.0;
/// A burn is taken to last this long.
const BURN_SECONDS: f64 = 0.3;
/// A pilot thrusts in bursts, so the line that the ship is expected on bends gently.
const MEAN_THROTTLE: f64 = 0.15;
/// How likely a ship is to coast, to stop, to thrust forward or backward, and to go to either side.
const COASTS: f64 = 0.25;
const STOPS: f64 = 0.4;
const THRUSTS: f64 = 0.1;
const SIDESTEPS: f64 = 0.05;
/// A ship with a pack ahead of it is taken to lose this share of its velocity, in this long.
const DRIVEN_BRAKING: f64 = 0.5;
const DRIVEN_SECONDS: f64 = 1.0;

/// When a pursuer at `node` can meet `quarry`; or, if it never can, a place on the quarry's trail.
pub fn meet(request: &Request, node: &Node, quarry: Quarry) -> Option<(Quarry, f64)> {
    let trail = Quarry::coasting(Motion { pos: quarry.at(FOLLOW_SECONDS), vel: Vec2::ZERO });
    [quarry, trail].into_iter().find_map(|quarry| {
        let meeting = rendezvous(request, &quarry, node.motion, node.seconds()).earliest()?;
        Some((quarry, meeting.seconds))
    })
}

/// The point to head for, out of the disc that the ship can reach: the mean of its escapes, each
/// weighted by how likely it is and by how soon the pursuer could cut it off.
/// `restlessness` runs from 0, for a ship that has long been drifting, to 1.
pub fn reach(
    request: &Request,
    node: &Node,
    ship: &Ship,
    drift: Quarry,
    restlessness: f64,
    throttle: f64,
) -> Quarry {
    let world = request.world;
    let thrust = world.rules().ship.thrust.max(f64::EPSILON) * MEAN_THROTTLE;
    let burning = |change: Vec2| Quarry {
        thrust: change.normalize_or_zero() * thrust,
        thrust_seconds: change.length() / thrust,
        ..drift
    };
    let (mut sum, mut total) = (Vec2::ZERO, 0.0);
    for (likelihood, change) in escapes(world, ship, throttle) {
        let change = change * restlessness;
        let meeting = rendezvous(request, &burning(change), node.motion, node.seconds()).earliest();
        let weight = meeting.map_or(0.0, |meeting| likelihood / meeting.seconds);
        (sum, total) = (sum + change * weight, total + weight);
    }
    if total > 0.0 { burning(sum / total) } else { drift }
}

/// The others cover where the ship is going, so a driver cuts off its way back.
pub fn driven(drift: Quarry) -> Quarry {
    let thrust = -drift.motion.vel * (DRIVEN_BRAKING / DRIVEN_SECONDS);
    Quarry { thrust, thrust_seconds: DRIVEN_SECONDS, ..drift }
}

/// The changes of velocity that the ship may make, each with its likelihood.
fn escapes(world: &World, ship: &Ship, throttle: f64) -> [(f64, Vec2); 6] {
    let (rules, vel) = (&world.rules().ship, ship.flight.vel);
    let burn = |direction: Vec2| {
        let top_speed = rules.max_speed.max(vel.length());
        (vel + direction * rules.thrust * BURN_SECONDS).clamp_length_max(top_speed) - vel
    };
    let nose = ship.flight.heading.direction();
    [
        (COASTS, Vec2::ZERO),
        (STOPS, -vel),
        (THRUSTS * (1.0 + throttle), burn(nose)),
        (THRUSTS * (1.0 - throttle), burn(-nose)),
        (SIDESTEPS, burn(nose.perp())),
        (SIDESTEPS, burn(-nose.perp())),
    ]
}

fn rendezvous<'a>(
    request: &Request<'a>,
    quarry: &'a Quarry,
    from: Motion,
    seconds: f64,
) -> Rendezvous<'a> {
    Rendezvous { torus: request.world.torus(), rules: request.rules, quarry, from, seconds }
}
