//! The ways in which a ship may flee a pack. They follow from its motion, its heading and the rules.

use std::f64::consts::TAU;

use ejecta_shared::course::{Motion, TIMEFRAME_SECONDS};
use ejecta_shared::geometry::{Vec2, direction};
use ejecta_shared::rules::ShipRules;
use ejecta_shared::state::{Id, Ship};

pub const STEP_TIMEFRAMES: usize = 2;
pub const STEP_SECONDS: f64 = STEP_TIMEFRAMES as f64 * TIMEFRAME_SECONDS;
pub const STEPS: usize = 25;
/// A ship may coast, or burn in one of these directions for one of these times.
const BEARINGS: usize = 12;
const BURN_SECONDS: [f64; 2] = [0.75, 1.3];
/// What it turns before a burn to the side begins to tell. It can thrust backward with no turn.
const SIDE_TURN_DEGREES: f64 = 60.0;

/// One way in which a ship may flee.
#[derive(Clone, Debug)]
pub struct Escape {
    /// Where the ship is after each step. It is not wrapped.
    pub path: [Vec2; STEPS],
    /// The pursuer that covers it best, and where on the path. `None` if it is open.
    pub cut_off: Option<(Id, Vec2)>,
}

pub fn roll_out(ship: &Ship, rules: &ShipRules) -> Vec<Escape> {
    let nose = ship.flight.heading.direction();
    let top_speed = rules.max_speed.max(ship.flight.vel.length());
    let escape = |(way, burn): (Vec2, f64)| {
        let turn = way.perp_dot(nose).abs() * SIDE_TURN_DEGREES / rules.turn_rate.max(f64::EPSILON);
        let Motion { mut pos, mut vel } = ship.motion();
        let path = std::array::from_fn(|step| {
            let begins = step as f64 * STEP_SECONDS;
            let burnt = (turn + burn).min(begins + STEP_SECONDS) - turn.max(begins);
            let next = (vel + way * rules.thrust * burnt.max(0.0)).clamp_length_max(top_speed);
            (pos, vel) = (pos + vel.midpoint(next) * STEP_SECONDS, next);
            pos
        });
        Escape { path, cut_off: None }
    };
    let burns = compass(BEARINGS).flat_map(|way| BURN_SECONDS.map(|burn| (way, burn)));
    burns.chain([(Vec2::ZERO, 0.0)]).map(escape).collect()
}

/// Evenly spread unit vectors.
pub fn compass(points: usize) -> impl Iterator<Item = Vec2> {
    (0..points).map(move |point| direction(TAU * point as f64 / points as f64))
}
