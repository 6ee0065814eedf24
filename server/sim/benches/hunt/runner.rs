//! One pursuer in an empty arena, after a ship that only runs: with the lunge, and without.

use std::ops::Range;
use std::sync::Arc;

use ejecta_shared::geometry::{Vec2, angle_of, turn_between};
use ejecta_shared::pilot::Input;
use ejecta_shared::time::ticks;
use ejecta_sim::benchmark_scenes;
use ejecta_sim::game::Game;
use ejecta_sim::world::World;

use crate::share;

const PURSUER_SPEED: f64 = 280.0;
/// How far ahead, in seconds, a runner looks.
const LOOKS: [f64; 8] = [0.1, 0.25, 0.4, 0.55, 0.7, 0.9, 1.2, 1.5];

type Runner = fn(&World) -> Option<Vec2>;

pub fn chases(seeds: Range<u64>) {
    println!("| a ship that | caught within a minute | with no lunge |\n|---|---|---|");
    let runners: [(&str, Runner); 5] = [
        ("flies flat out", |world| Some(world.ships()[0].flight.heading.direction())),
        ("thrusts away when it is within 400", |world| {
            Some(away(world)).filter(|it| it.length() < 400.0)
        }),
        ("looks ahead, and keeps 60 away", |world| keep_away(world, 60.0)),
        ("looks ahead, and keeps 120 away", |world| keep_away(world, 120.0)),
        ("looks ahead, and keeps 250 away", |world| keep_away(world, 250.0)),
    ];
    for (name, runner) in runners {
        let [with, without] = [true, false].map(|lunge| {
            share(
                seeds.clone().filter(|&seed| is_caught(seed, runner, lunge)).count(),
                seeds.clone().count(),
            )
        });
        println!("| {name} | {with} | {without} |");
    }
}

fn away(world: &World) -> Vec2 {
    world.torus().offset(world.pursuers()[0].motion.pos, world.ships()[0].flight.pos)
}

/// The least, if the ship thrusts along `way` and the pursuer keeps its velocity.
fn gap(world: &World, way: Vec2) -> f64 {
    let (ship, pursuer, rules) =
        (world.ships()[0].flight, world.pursuers()[0].motion, &world.rules().ship);
    let gaps = LOOKS.iter().map(|&time| {
        let vel = (ship.vel + way * rules.thrust * time / 2.0).clamp_length_max(rules.max_speed);
        world.torus().distance(ship.pos + vel * time, pursuer.pos + pursuer.vel * time)
    });
    gaps.fold(f64::INFINITY, f64::min)
}

/// The best of sixteen ways, if coasting would bring the pursuer within `berth`.
fn keep_away(world: &World, berth: f64) -> Option<Vec2> {
    let ways = (0..16).map(|way| Vec2::from_angle(f64::from(way) * std::f64::consts::FRAC_PI_8));
    ways.max_by(|a, b| gap(world, *a).total_cmp(&gap(world, *b)))
        .filter(|_| gap(world, Vec2::ZERO) < berth)
}

fn is_caught(seed: u64, runner: Runner, lunge: bool) -> bool {
    let mut rules = benchmark_scenes::chase(seed, 0);
    (rules.pursuer.max_speed, rules.pursuer.lunge) = (PURSUER_SPEED, lunge);
    let mut game = Game::new(Arc::new(rules), seed, &[]);
    (0..ticks(60.0)).any(|_| {
        let ship = &game.world().ships()[0];
        let input = runner(game.world()).map_or_else(Input::default, |way| {
            let turn = turn_between(ship.flight.heading.radians(), angle_of(way));
            Input::new(f64::from(turn.abs() < 1.0), turn * 8.0, false)
        });
        game.step(&[(ship.id, input.into())]);
        !game.world().ships()[0].alive
    })
}
