//! Pilots that do nothing but dodge pursuers. They share no code with the pack, or with the autopilot.

use std::f64::consts::TAU;

use ejecta_shared::course::Motion;
use ejecta_shared::flight::{Axis, Controls, Flight};
use ejecta_shared::geometry::{Vec2, direction};
use ejecta_sim::world::World;

/// They decide ten times a second.
pub const DECISION_SECONDS: f64 = 0.1;
/// At this price of speed, `rollout` cruises about as fast as the pursuers. At none, it outruns them.
pub const SPEED_PRICE: f64 = 0.05;
/// A ship thrusts while the cosine of its error in heading is above this.
const ALIGNED: f64 = 0.7;

/// Model-predictive: flies each of 49 burns against pursuers that home on it, and takes the one that
/// keeps them farthest off. Each unit of speed costs it `price` units of that distance.
pub fn rollout(world: &World, price: f64) -> Controls {
    const BEARINGS: u32 = 16;
    const BURN_STEPS: [u32; 3] = [4, 10, 20];
    const STEPS: u32 = 22;
    /// A near miss counts as this much wider for each second until it comes.
    const RELIEF: f64 = 25.0;
    let ship = world.ships()[0].flight;
    let (torus, rules) = (world.torus(), world.rules());
    let turn = direction(rules.ship.turn_rate.to_radians() * DECISION_SECONDS);
    let safety = |way: Vec2, burn: u32| {
        let (mut pos, mut vel, mut nose) = (ship.pos, ship.vel, ship.heading.direction());
        nose *= nose.dot(way).signum();
        let mut pursuers: Vec<Motion> = world.pursuers().iter().map(|it| it.motion).collect();
        let mut least = f64::INFINITY;
        for step in 0..STEPS {
            let side = Vec2::new(turn.x, turn.y.copysign(nose.perp_dot(way)));
            let next = if nose.dot(way) > turn.x { way } else { side.rotate(nose) };
            if step < burn && nose.dot(way) > ALIGNED {
                vel += nose.midpoint(next) * rules.ship.thrust * DECISION_SECONDS;
                vel = vel.clamp_length_max(rules.ship.max_speed);
            }
            for pursuer in &mut pursuers {
                let (gap, top) = (torus.offset(pursuer.pos, pos), rules.pursuer.max_speed);
                let lead = gap.length() / (top + vel.length());
                let change = (gap + vel * lead).normalize_or_zero() * top - pursuer.vel;
                pursuer.vel += change.clamp_length_max(rules.pursuer.thrust * DECISION_SECONDS);
                pursuer.pos += pursuer.vel * DECISION_SECONDS;
                let (_, miss) = closest_approach(gap, vel - pursuer.vel, DECISION_SECONDS);
                least = least.min(miss.length() + RELIEF * f64::from(step) * DECISION_SECONDS);
            }
            (pos, nose) = (pos + vel * DECISION_SECONDS, next);
        }
        least - price * vel.length()
    };
    let ways = (0..BEARINGS).map(|it| direction(TAU * f64::from(it) / f64::from(BEARINGS)));
    let burns = ways.flat_map(|way| BURN_STEPS.map(|burn| (way, safety(way, burn))));
    let coast = (Vec2::ZERO, safety(Vec2::X, 0));
    let (way, _) = burns.fold(coast, |best, next| if next.1 > best.1 { next } else { best });
    push(world, &ship, way)
}

/// Reactive: a potential field. It cruises faster than the pursuers, and each image of each pushes it
/// away from their closest approach, harder the sooner and closer that is.
pub fn field(world: &World) -> Controls {
    const CRUISE: f64 = 350.0;
    const CRUISE_GAIN: f64 = 0.0003;
    const ROOM: f64 = 150.0;
    const HORIZON_SECONDS: f64 = 1.5;
    const LEAST_SECONDS: f64 = 0.5;
    let (ship, torus) = (world.ships()[0].flight, world.torus());
    let mut force = ship.vel.normalize_or(Vec2::X) * (CRUISE - ship.vel.length()) * CRUISE_GAIN;
    for pursuer in world.pursuers() {
        let nearest = torus.offset(pursuer.motion.pos, ship.pos);
        for image in 0..9 {
            let gap =
                nearest + torus.size() * Vec2::new((image % 3 - 1).into(), (image / 3 - 1).into());
            let (seconds, miss) =
                closest_approach(gap, ship.vel - pursuer.motion.vel, HORIZON_SECONDS);
            let danger = (-miss.length() / ROOM).exp() / (seconds + LEAST_SECONDS);
            force += miss.normalize_or(gap.perp().normalize_or_zero()) * danger;
        }
    }
    push(world, &ship, force.normalize_or_zero())
}

/// Turns the nose or the tail, whichever is nearer, to the unit vector `way`, and thrusts along it.
fn push(world: &World, ship: &Flight, way: Vec2) -> Controls {
    if way == Vec2::ZERO {
        return Controls::NONE;
    }
    let nose = ship.heading.direction();
    let sign = nose.dot(way).signum();
    let error = (nose * sign).angle_to(way).to_degrees();
    Controls {
        turn: Axis::new(error / (world.rules().ship.turn_rate * DECISION_SECONDS)),
        thrust: Axis::new(if nose.dot(way).abs() > ALIGNED { sign } else { 0.0 }),
        ..Controls::NONE
    }
}

/// When, within `seconds`, a `gap` that changes at `vel` is least, and what it is then.
fn closest_approach(gap: Vec2, vel: Vec2, seconds: f64) -> (f64, Vec2) {
    let at = (-gap.dot(vel) / vel.length_squared().max(f64::EPSILON)).clamp(0.0, seconds);
    (at, gap + vel * at)
}
