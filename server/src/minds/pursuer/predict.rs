//! Where a ship will be: `drift` has it coast, and `reach` allows for where it can fly.

use ejecta_shared::course::Motion;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::state::Ship;

use super::rendezvous::{Quarry, Rendezvous};
use super::steering::after_burn;
use super::tree::Node;
use super::tune;
use crate::world::World;

/// A quarry that cannot be met is followed to where it will be in this many seconds.
const FOLLOW_SECONDS: f64 = 2.0;
/// What a way of escape costs if the pursuer cannot answer it at all.
const LOST_SECONDS: f64 = 8.0;

/// When a pursuer at `node` can meet `quarry`; or, if it never can, a place on the quarry's trail.
pub fn meet(world: &World, node: &Node, quarry: Quarry) -> Option<(Quarry, f64)> {
    let trail = Quarry::coasting(Motion { pos: quarry.at(FOLLOW_SECONDS), vel: Vec2::ZERO });
    [quarry, trail].into_iter().find_map(|quarry| {
        let meeting = rendezvous(world, &quarry, node.motion, node.seconds()).earliest()?;
        Some((quarry, meeting.seconds))
    })
}

/// Of the ways that the ship may fly, the one to head for: that which does best over them all.
/// `restlessness` runs from 0, for a ship that has long been drifting, to 1.
pub fn reach(world: &World, node: &Node, ship: &Ship, drift: Quarry, restlessness: f64) -> Quarry {
    let escapes = escapes(world, ship, drift, restlessness);
    let rules = &world.rules().pursuer;
    let commit = tune(20, 0.5);
    let expected_seconds = |aim: &Quarry| {
        let meeting = rendezvous(world, aim, node.motion, node.seconds()).earliest()?;
        let committed = after_burn(node.motion, meeting.vel, commit, rules);
        let weighted = escapes.iter().map(|(weight, escape)| {
            let answer = rendezvous(world, escape, committed, node.seconds() + commit).earliest();
            weight * answer.map_or(LOST_SECONDS, |meeting| meeting.seconds.min(LOST_SECONDS))
        });
        Some(weighted.sum::<f64>())
    };
    let aims = escapes.iter().filter_map(|(_, aim)| Some((expected_seconds(aim)?, *aim)));
    aims.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(drift, |(_, aim)| aim)
}

/// Points of the disc that the ship can reach, each with its likelihood.
fn escapes(world: &World, ship: &Ship, drift: Quarry, restlessness: f64) -> [(f64, Quarry); 5] {
    let (rules, throttle) = (&world.rules().ship, ship.controls.thrust.value());
    let nose = ship.flight.heading.direction() * if throttle < 0.0 { -1.0 } else { 1.0 };
    let burning = |direction: Vec2| {
        let change = direction * rules.thrust * tune(21, 0.4) * restlessness;
        let top_speed = rules.max_speed.max(drift.motion.vel.length());
        let change = (drift.motion.vel + change).clamp_length_max(top_speed) - drift.motion.vel;
        let thrust = change.normalize_or_zero() * rules.thrust;
        Quarry { thrust, thrust_seconds: change.length() / rules.thrust.max(1.0), ..drift }
    };
    [
        (0.3, drift),
        (0.2 + 0.3 * throttle.abs(), burning(nose)),
        (0.1, burning(nose.perp())),
        (0.1, burning(-nose.perp())),
        (0.1, burning(-nose)),
    ]
}

fn rendezvous<'a>(
    world: &'a World,
    quarry: &'a Quarry,
    from: Motion,
    seconds: f64,
) -> Rendezvous<'a> {
    Rendezvous { torus: world.torus(), rules: &world.rules().pursuer, quarry, from, seconds }
}
