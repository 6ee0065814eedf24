//! One pursuer after one ship that has no pilot.

use ejecta_shared::rules::{Collisions, Difficulty, Key, Mode, Planner, Rules};
use ejecta_sim::benchmark_scenes;

use crate::record::{MILLISECONDS, Record};
use crate::{Args, figure};

const FIELDS: [usize; 2] = [30, 80];
const PLANNERS: [Planner; 3] = [Planner::Rrt, Planner::Classic, Planner::Straight];

pub fn planners(args: &Args) {
    heading("rocks, planner");
    for rocks in FIELDS {
        for planner in PLANNERS {
            let count = if planner == Planner::Rrt { 5_000 } else { 500 };
            let record = chases(args, count, rocks, |rules| rules.pursuer.planner = planner);
            row(&format!("{rocks}, {planner:?}"), record);
        }
    }
}

pub fn thrusting_ship(args: &Args) {
    heading("rocks, ship");
    for rocks in FIELDS {
        for (name, hold) in [("circles", &[Key::Thrust, Key::Left][..]), ("flees", &[Key::Thrust])]
        {
            let record = chases(args, 300, rocks, |rules| rules.place.ship[0].hold = hold.to_vec());
            // The least time is that for a ship that drifts.
            row(&format!("{rocks}, {name}"), Record { delays: Default::default(), ..record });
        }
    }
}

pub fn speeds(args: &Args) {
    heading("rocks, difficulty, speed");
    for rocks in FIELDS {
        for difficulty in [Difficulty::Easy, Difficulty::Normal, Difficulty::Hard] {
            let speed = Rules::preset(Mode::Waves, difficulty).pursuer.max_speed;
            let record = chases(args, 500, rocks, |rules| rules.pursuer.max_speed = speed);
            row(&format!("{rocks}, {difficulty:?}, {speed}"), record);
        }
    }
}

pub fn colliding_rocks(args: &Args) {
    heading("rocks, collisions");
    for collisions in [Collisions::Bounce, Collisions::Merge, Collisions::Shatter] {
        let record = chases(args, 1_000, FIELDS[0], |rules| rules.rocks.collisions = collisions);
        row(&format!("{}, {collisions:?}", FIELDS[0]), record);
    }
}

pub fn parked_ship(args: &Args) {
    heading("planner");
    for planner in PLANNERS {
        let record =
            Record::of(args.seeds(2_000), |seed| flown_by(planner, benchmark_scenes::parked(seed)));
        row(&format!("{planner:?}"), record);
    }
}

pub fn walls(args: &Args) {
    heading("gap, planner");
    for gap in [100.0, 0.0] {
        for planner in PLANNERS {
            let record = Record::of(args.seeds(100), |seed| {
                flown_by(planner, benchmark_scenes::wall(seed, gap))
            });
            row(&format!("{gap}, {planner:?}"), record);
        }
    }
}

fn flown_by(planner: Planner, mut rules: Rules) -> Rules {
    rules.pursuer.planner = planner;
    rules
}

fn chases(args: &Args, count: u64, rocks: usize, adjust: impl Fn(&mut Rules)) -> Record {
    Record::of(args.seeds(count), |seed| {
        let mut rules = benchmark_scenes::chase(seed, rocks);
        adjust(&mut rules);
        rules
    })
}

fn heading(label: &str) {
    crate::heading(&format!(
        "{label} | caught | with a smash | median time | median delay | 95% delay | worst delay \
         | of a core | 99.9% plan | reversals a second"
    ));
}

fn row(label: &str, mut record: Record) {
    let delay = [0.5, 0.95, 1.0].map(|share| figure(record.delays.quantile(share), 3, ""));
    let median_time = figure(record.capture_seconds.quantile(0.5), 2, " s");
    let slow_plan = record.plan_seconds.quantile(0.999) * MILLISECONDS;
    println!(
        "| {} | {} of {} | {} | {median_time} | {} | {:.3}% | {slow_plan:.2} ms | {:.2} |",
        label.to_lowercase(),
        record.caught,
        record.capture_seconds.0.len(),
        record.with_a_smash,
        delay.join(" | "),
        record.percent_of_a_core(),
        f64::from(record.reversals) / record.game_seconds,
    );
}
