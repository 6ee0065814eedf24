//! What the AI costs in a large game.

use std::sync::Arc;

use ejecta_shared::rng::Rng;
use ejecta_shared::rules::{ArenaRules, Key, Mode, PlacedShip, Rules};
use ejecta_shared::state::Cause;
use ejecta_shared::time::ticks;
use ejecta_sim::ai::Ai;
use ejecta_sim::world::{Commands, World};

use crate::record::{MILLISECONDS, Record};
use crate::{Args, heading};

const ARENA: ArenaRules = ArenaRules { width: 16_000, height: 9_000 };
const SHIPS: usize = 256;
const ROCKS: u32 = 5_000;
const SECONDS: f64 = 60.0;

/// The ships cannot die, and all thrust, turn and fire, so every pursuer plans as often as it may.
pub fn cost(args: &Args) {
    heading("pursuers | of a core | plans a second | 99.9% tick");
    for pursuers in [0, 16, 64] {
        let mut record = Record { game_seconds: SECONDS, ..Record::default() };
        let seed = args.first_seed;
        let mut world = World::new(Arc::new(scene(seed, pursuers)), seed, &[]);
        let (mut ai, mut commands) = (Ai::new(seed), Commands::default());
        for _ in 0..ticks(SECONDS) {
            record.think(&mut ai, &world, &mut commands);
            world.step(&commands);
        }
        println!(
            "| {pursuers} | {:.2}% | {:.0} | {} |",
            record.percent_of_a_core(),
            ai.effort().plans as f64 / SECONDS,
            crate::figure(record.plan_seconds.quantile(0.999) * MILLISECONDS, 2, " ms"),
        );
    }
}

fn scene(seed: u64, pursuers: u32) -> Rules {
    let mut rules = Rules { mode: Mode::Sandbox, arena: ARENA, ..Rules::default() };
    (rules.rocks.count, rules.rocks.refill) = (Some(ROCKS), true);
    rules.pursuer.count = Some(pursuers);
    let (mut rng, torus) = (Rng::new(seed, 0), rules.torus());
    rules.place.ship.resize_with(SHIPS, || PlacedShip {
        pos: rng.place(torus),
        heading: rng.between(0.0..360.0),
        hold: vec![Key::Thrust, Key::Left, Key::Fire],
        immune: vec![Cause::Rock, Cause::Pursuer],
        ..PlacedShip::default()
    });
    rules
}
