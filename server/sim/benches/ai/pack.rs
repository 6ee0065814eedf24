//! Three pursuers as a pack against three that each hunt for themselves, on paired seeds.

use std::sync::Arc;

use cpu_time::ThreadTime;
use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::Event;
use ejecta_shared::time::{seconds, ticks};
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::benchmark_scenes;
use ejecta_sim::game::Game;
use ejecta_sim::world::World;

use crate::evaders::{self, DECISION_SECONDS, SPEED_PRICE};
use crate::{Args, heading};

const MAX_SECONDS: f64 = 60.0;

/// `None` stands for the ace.
type Evader = Option<fn(&World) -> Controls>;
const EVADERS: [(&str, Evader); 4] = [
    ("rollout", Some(|world| evaders::rollout(world, SPEED_PRICE))),
    ("sprinter", Some(|world| evaders::rollout(world, 0.0))),
    ("field", Some(evaders::field)),
    ("ace", None),
];

#[derive(Default)]
struct Chases {
    caught: u32,
    smashes: usize,
    game_seconds: f64,
    /// Of the whole step: the pursuers' AI, the world and the ace.
    cpu_seconds: f64,
}

pub fn against_each_for_itself(args: &Args) {
    heading(
        "rocks, evader | caught: alone, pack | smashes a minute: alone, pack | of a core: alone, pack",
    );
    for rocks in [0, 30] {
        for (name, evader) in EVADERS {
            let seeds = args.seeds(100);
            let [alone, pack] = [false, true].map(|pack| {
                let mut chases = Chases::default();
                for seed in seeds.clone() {
                    let rules = benchmark_scenes::three_on_one(seed, rocks, pack);
                    chases.chase(Game::new(Arc::new(rules), seed, &[]), evader);
                }
                chases
            });
            println!(
                "| {rocks}, {name} | {}, {} of {} | {:.2}, {:.2} | {:.2}%, {:.2}% |",
                alone.caught,
                pack.caught,
                seeds.count(),
                alone.smashes_a_minute(),
                pack.smashes_a_minute(),
                alone.percent_of_a_core(),
                pack.percent_of_a_core(),
            );
        }
    }
}

impl Chases {
    fn chase(&mut self, mut game: Game, evader: Evader) {
        let ship = game.world().ships()[0].id;
        if evader.is_none() {
            game.engage_autopilot(ship, Skill::Ace);
        }
        let mut tick = 0;
        while game.world().ships()[0].alive && tick < ticks(MAX_SECONDS) {
            let controls = evader.map(|decide| (ship, decide(game.world())));
            let began = ThreadTime::now();
            for _ in 0..ticks(DECISION_SECONDS) {
                game.step(controls.as_slice());
                let events = game.world().events().iter();
                self.smashes += events.filter(|it| matches!(it, Event::Smash { .. })).count();
                tick += 1;
            }
            self.cpu_seconds += began.elapsed().as_secs_f64();
        }
        self.caught += game.world().ships()[0].tally.deaths;
        self.game_seconds += seconds(tick);
    }

    fn smashes_a_minute(&self) -> f64 {
        60.0 * self.smashes as f64 / self.game_seconds
    }

    fn percent_of_a_core(&self) -> f64 {
        100.0 * self.cpu_seconds / self.game_seconds
    }
}
