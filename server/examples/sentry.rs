//! A bot that turns to the nearest rock or saucer, keeps it in range and shoots it.
//!
//! With no argument it is a program for `--exec`. With a seed it plays that game by itself.

use std::error::Error;

use ejecta_server::pilot::{Briefing, Input, Observation, Pilot, Vec2};
use ejecta_server::{Sim, answer_exec};

/// Full turn at an error of this many radians.
const FULL_TURN_AT: f64 = 0.25;
const CRUISING_SPEED: f64 = 80.0;

struct Sentry;

impl Pilot for Sentry {
    fn fly(&mut self, briefing: &Briefing, seen: &Observation) -> Input {
        let Some(ship) = seen.ship(briefing.you) else { return Input::default() };
        let rocks = seen.rocks.iter().map(|rock| (rock.pos, rock.radius));
        let saucers = seen.saucers.iter().map(|saucer| (saucer.pos, saucer.radius));
        let nearest = (rocks.chain(saucers))
            .map(|(pos, radius)| (briefing.arena.offset(ship.pos, pos), radius))
            .min_by(|a, b| a.0.length().total_cmp(&b.0.length()));
        let Some((offset, radius)) = nearest else { return Input::default() };

        let nose = Vec2::from_angle(ship.heading);
        let (error, distance) = (nose.angle_to(offset), offset.length());
        let in_range = distance < briefing.laser_range;
        let wanted_speed = if in_range { 0.0 } else { CRUISING_SPEED };
        let thrust = (wanted_speed - ship.vel.dot(nose)) / CRUISING_SPEED;
        Input::new(thrust, error / FULL_TURN_AT, in_range && error.abs() * distance < radius)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    match std::env::args().nth(1) {
        None => answer_exec(&mut Sentry)?,
        Some(seed) => println!("{:?}", Sim::new().seed(seed.parse()?).run(&mut Sentry)?),
    }
    Ok(())
}
