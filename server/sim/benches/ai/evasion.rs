//! `reach` against `drift` on paired seeds, after an autopilot that dodges, shoots and jumps.

use std::sync::Arc;

use ejecta_shared::pilot::Event;
use ejecta_shared::rules::{Prediction, Rules};
use ejecta_shared::time::{seconds, ticks};
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::benchmark_scenes;
use ejecta_sim::game::Game;

use crate::record::Samples;
use crate::{Args, heading};

/// Those of normal and hard, and one at which most pilots are caught.
const SPEEDS: [f64; 3] = [130.0, 200.0, 300.0];
const ROCKS: u32 = 20;
/// A ship that is not caught counts as caught at this time.
const MAX_SECONDS: f64 = 60.0;
/// Half of a 95% interval, in standard errors.
const INTERVAL: f64 = 1.96;

#[derive(Default)]
struct Hunts {
    seconds: Samples,
    caught: u32,
    smashes: u32,
}

pub fn predictions(args: &Args) {
    heading(
        "speed, pilot | caught: drift, reach | mean time: drift, reach | reach is sooner by \
         | smashes a minute: drift, reach",
    );
    for speed in SPEEDS {
        for skill in [Skill::Novice, Skill::Regular, Skill::Ace] {
            let [drift, reach] = [Prediction::Drift, Prediction::Reach].map(|predict| {
                let mut hunts = Hunts::default();
                args.seeds(120)
                    .for_each(|seed| hunts.hunt(scene(seed, speed, predict), skill, seed));
                hunts
            });
            row(&format!("{speed}, {skill:?}"), &drift, &reach);
        }
    }
}

fn scene(seed: u64, speed: f64, predict: Prediction) -> Rules {
    let mut rules = benchmark_scenes::chase(seed, 0);
    (rules.rocks.count, rules.rocks.refill) = (Some(ROCKS), true);
    (rules.pursuer.max_speed, rules.pursuer.predict) = (speed, predict);
    rules
}

impl Hunts {
    fn hunt(&mut self, rules: Rules, skill: Skill, seed: u64) {
        let mut game = Game::new(Arc::new(rules), seed, &[]);
        game.engage_autopilot(game.world().ships()[0].id, skill);
        let mut tick = 0;
        while game.world().ships()[0].tally.deaths == 0 && tick < ticks(MAX_SECONDS) {
            game.step(&[]);
            let events = game.world().events().iter();
            self.smashes += events.filter(|e| matches!(e, Event::Smash { .. })).count() as u32;
            tick += 1;
        }
        self.caught += game.world().ships()[0].tally.deaths;
        self.seconds.0.push(seconds(tick));
    }

    fn smashes_a_minute(&self) -> f64 {
        60.0 * f64::from(self.smashes) / self.seconds.0.iter().sum::<f64>()
    }
}

fn row(label: &str, drift: &Hunts, reach: &Hunts) {
    let pairs = drift.seconds.0.iter().zip(&reach.seconds.0);
    let saved = Samples(pairs.map(|(a, b)| 100.0 * (a - b) / drift.seconds.mean()).collect());
    println!(
        "| {} | {}, {} of {} | {:.1} s, {:.1} s | {:.0}% ± {:.0} | {:.2}, {:.2} |",
        label.to_lowercase(),
        drift.caught,
        reach.caught,
        saved.0.len(),
        drift.seconds.mean(),
        reach.seconds.mean(),
        saved.mean(),
        saved.standard_error() * INTERVAL,
        drift.smashes_a_minute(),
        reach.smashes_a_minute(),
    );
}
