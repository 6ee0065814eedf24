//! The speed of the world's step and of the autopilot, in CPU time: `cargo bench --bench step`.

use std::sync::Arc;

use cpu_time::ThreadTime;
use ejecta_shared::pilot::{Briefing, Input, Observation, Pilot};
use ejecta_shared::rules::{Collisions, Mode, Rules, VIEW};
use ejecta_shared::state::Controller;
use ejecta_sim::ai::autopilot::{Autopilot, Skill};
use ejecta_sim::game::Game;

/// Each figure is the median of this many runs, on as many seeds.
const RUNS: u64 = 5;

fn main() {
    println!(
        "30 rocks and a mortal ship that spins and fires: {:.0} ticks/s",
        1.0 / median(small_field)
    );
    let [few, many] = [300, 3_000].map(|rocks| median(|seed| bouncing(rocks, seed)) * 1e6);
    println!("300 bouncing rocks: {few:.1} µs a tick");
    println!("3,000 at the same density: {many:.1} µs a tick, {:.1} times as much", many / few);
    let [sparse, packed] = [40, 400].map(|rocks| median(|seed| in_one_view(rocks, seed)) * 1e6);
    println!("40 bouncing rocks in the default arena: {sparse:.1} µs a tick");
    println!("400 there: {packed:.1} µs a tick, {:.0} times as much", packed / sparse);
    for rocks in [40, 150] {
        let micros = median(|seed| decision(rocks, seed)) * 1e6;
        println!(
            "an ace's decision among {rocks} rocks, with saucers and a pursuer: {micros:.1} µs"
        );
    }
}

fn median(seconds: impl Fn(u64) -> f64) -> f64 {
    let mut runs: Vec<f64> = (0..RUNS).map(seconds).collect();
    runs.sort_by(f64::total_cmp);
    runs[runs.len() / 2]
}

fn seconds_each(times: u32, mut work: impl FnMut()) -> f64 {
    let start = ThreadTime::now();
    (0..times).for_each(|_| work());
    start.elapsed().as_secs_f64() / f64::from(times)
}

fn endless_field(mode: Mode, rocks: u32) -> Rules {
    let mut rules = Rules { mode, ..Rules::default() };
    (rules.rocks.count, rules.rocks.refill, rules.ship.lives) = (Some(rocks), true, 1_000_000);
    rules
}

fn small_field(seed: u64) -> f64 {
    let rules = Arc::new(endless_field(Mode::Sandbox, 30));
    let mut game = Game::new(rules, seed, &[("Gunner", Controller::Pilot)]);
    let controls = [(game.world().ships()[0].id, Input::new(0.0, 1.0, true).into())];
    seconds_each(1_000_000, || game.step(&controls))
}

/// Thirty rocks to a view.
fn bouncing(rocks: u32, seed: u64) -> f64 {
    let mut rules = endless_field(Mode::Sandbox, rocks);
    let size = (VIEW * (f64::from(rocks) / 30.0).sqrt()).round();
    (rules.arena.width, rules.arena.height) = (size.x as u32, size.y as u32);
    rules.rocks.collisions = Collisions::Bounce;
    let mut game = Game::new(Arc::new(rules), seed, &[]);
    seconds_each(2_000_000 / rocks, || game.step(&[]))
}

fn in_one_view(rocks: u32, seed: u64) -> f64 {
    let mut rules = endless_field(Mode::Sandbox, rocks);
    rules.rocks.collisions = Collisions::Bounce;
    let mut game = Game::new(Arc::new(rules), seed, &[]);
    seconds_each(2_000_000 / rocks, || game.step(&[]))
}

/// Records a flight at 30 decisions a second, then times the same decisions alone.
fn decision(rocks: u32, seed: u64) -> f64 {
    const DECISIONS: u32 = 2_000;
    let rules = Arc::new(endless_field(Mode::Waves, rocks));
    let mut game = Game::new(rules.clone(), seed, &[("Ace", Controller::Pilot)]);
    let briefing = Briefing::new(game.world().ships()[0].id, rules);
    let mut autopilot = Autopilot::new(Skill::Ace, seed);
    let mut again = autopilot.clone();
    let mut flight = vec![Observation::default(); DECISIONS as usize];
    for seen in &mut flight {
        game.world().observe(seen);
        let controls = [(briefing.you, autopilot.fly(&briefing, seen).into())];
        (0..2).for_each(|_| game.step(&controls));
    }
    let alive = |seen: &Observation| seen.ships[0].alive;
    let flown = flight.iter().filter(|seen| alive(seen)).count();
    let replay =
        || flight.iter().for_each(|seen| _ = std::hint::black_box(again.fly(&briefing, seen)));
    seconds_each(1, replay) / flown as f64
}
