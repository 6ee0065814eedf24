//! A few milliseconds of checks, each computed afresh, for the title screen to show.

use std::sync::Arc;

use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::Event;
use ejecta_shared::rules::{Mode, PlacedRock, PlacedSaucer, PlacedShip, Rules};
use ejecta_shared::state::{Aim, Cause, SaucerSize};
use ejecta_shared::targeting::{KNOWN_ANSWERS, KnownAnswer};
use ejecta_shared::time::ticks;

use crate::benchmark_scenes;
use crate::game::Game;

const SEED: u64 = 1;
const CHASE_ROCKS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check {
    pub name: &'static str,
    pub passed: bool,
}

pub fn run() -> Vec<Check> {
    let checks = [
        ("targeting", KNOWN_ANSWERS.iter().all(KnownAnswer::holds)),
        ("shot across the seam", a_shot_crosses_the_seam()),
        ("collision at the corner", rock_kills([1595.0, 895.0], [0.0, 0.0])),
        ("collision at speed", rock_kills([200.0, 5.0], [-5_000.0, 0.0])),
        ("near miss", !rock_kills([200.0, 40.0], [-400.0, 0.0])),
        (
            "chase",
            cause_of_death(benchmark_scenes::chase(SEED, CHASE_ROCKS), 10.0)
                == Some(Cause::Pursuer),
        ),
    ];
    checks.into_iter().map(|(name, passed)| Check { name, passed }).collect()
}

fn a_shot_crosses_the_seam() -> bool {
    let mut rules = ship_in_the_corner();
    rules.place.ship[0].vel = Vec2::new(40.0, 70.0);
    let (pos, vel) = (Vec2::new(1300.0, 800.0), Vec2::new(-30.0, 50.0));
    let saucer = PlacedSaucer { pos, vel, size: SaucerSize::Small, aim: Some(Aim::Exact) };
    rules.place.saucer.push(saucer);
    cause_of_death(rules, 3.0) == Some(Cause::Missile)
}

fn rock_kills(pos: [f64; 2], vel: [f64; 2]) -> bool {
    let mut rules = ship_in_the_corner();
    let (pos, vel) = (pos.into(), vel.into());
    rules.place.rock.push(PlacedRock { vel, ..benchmark_scenes::block(pos, Vec2::splat(20.0)) });
    cause_of_death(rules, 1.0) == Some(Cause::Rock)
}

fn ship_in_the_corner() -> Rules {
    let mut rules = Rules { mode: Mode::Sandbox, ..Rules::default() };
    rules.place.ship.push(PlacedShip { pos: Vec2::splat(5.0), ..PlacedShip::default() });
    rules
}

/// What kills the first ship within `seconds`, unless a pursuer smashes a rock before that.
fn cause_of_death(rules: Rules, seconds: f64) -> Option<Cause> {
    let mut game = Game::new(Arc::new(rules), SEED, &[]);
    for _ in 0..ticks(seconds) {
        game.step(&[]);
        for event in game.world().events() {
            match *event {
                Event::Death { cause, .. } => return Some(cause),
                Event::Smash { .. } => return None,
                _ => {}
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_check_passes() {
        for check in super::run() {
            assert!(check.passed, "{}", check.name);
        }
    }
}
