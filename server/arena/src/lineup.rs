//! Who flies in a headless game, and the loop that asks them.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::{Briefing, Id, Observation};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::Controller;
use ejecta_shared::text::{unique_name, word};
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::episode::{DEFAULT_TICKS, Episode};
use ejecta_sim::game::Game;
use ejecta_sim::trace::{BotAnswer, Reply};

use super::program::{BotCommand, BotError, DEFAULT_TIMEOUT_SECONDS, Launch, Program, TimeoutArgs};

const MAX_FRAME_SKIP: i64 = 3_600;

/// The flags that `sim` and `tournament` share.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct PaceArgs {
    /// Stop a game after this many ticks, of which there are 60 to the second
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TICKS)]
    pub ticks: u64,
    /// Ask each --exec bot every Nth tick, and hold its answer in between
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_FRAME_SKIP))]
    pub frame_skip: u32,
    #[command(flatten)]
    pub timeout: TimeoutArgs,
}

impl PaceArgs {
    /// Those that differ from their defaults, as names and values.
    pub fn flags(&self) -> impl Iterator<Item = (&'static str, String)> {
        let timeout = self.timeout.bot_timeout.as_secs_f64();
        [
            ("ticks", self.ticks.to_string(), DEFAULT_TICKS.to_string()),
            ("frame-skip", self.frame_skip.to_string(), 1.to_string()),
            ("bot-timeout", timeout.to_string(), DEFAULT_TIMEOUT_SECONDS.to_owned()),
        ]
        .into_iter()
        .filter_map(|(flag, value, default)| (value != default).then_some((flag, value)))
    }
}

#[derive(Clone, Debug)]
pub enum Entrant {
    Autopilot(Skill),
    Program(BotCommand),
}

/// A name for each entrant, all different.
pub fn names(entrants: &[Entrant]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for entrant in entrants {
        let name = match entrant {
            Entrant::Autopilot(skill) => word(skill),
            Entrant::Program(command) => command.name(),
        };
        names.push(unique_name(&name, names.iter().map(String::as_str)));
    }
    names
}

/// A game with its entrants aboard.
pub struct Lineup<Say> {
    episode: Episode,
    frame_skip: u32,
    programs: Vec<(Id, Program)>,
    controls: Vec<(Id, Controls)>,
    answers: Vec<BotAnswer>,
    observation: Observation,
    failures: Vec<BotError>,
    say: Say,
}

impl<Say: Fn(&str) + Clone + Send + Sync + 'static> Lineup<Say> {
    /// Starts the programs. Their standard error and their failures go to `say`.
    pub fn new(
        rules: Arc<Rules>,
        seed: u64,
        entrants: &[(&str, &Entrant)],
        pace: PaceArgs,
        say: Say,
    ) -> Self {
        let controller: Vec<_> =
            entrants.iter().map(|&(name, _)| (name, Controller::Pilot)).collect();
        let mut game = Game::new(Arc::clone(&rules), seed, &controller);
        let placed = game.world().ships().len() - entrants.len();
        let (mut programs, mut failures) = (Vec::new(), Vec::new());
        for (index, &(name, entrant)) in entrants.iter().enumerate() {
            let ship = game.world().ships()[placed + index].id;
            match entrant {
                Entrant::Autopilot(skill) => game.engage_autopilot(ship, *skill),
                Entrant::Program(command) => {
                    let briefing = &mut Briefing::new(ship, Arc::clone(&rules));
                    briefing.frame_skip = pace.frame_skip;
                    let timeout = pace.timeout.bot_timeout;
                    let launch = Launch { command, name, timeout, seed, briefing };
                    match Program::start_with(launch, say.clone()) {
                        Ok(program) => programs.push((ship, program)),
                        Err(error) => note_failure(error, &mut failures, &say),
                    }
                }
            }
        }
        let (controls, answers, observation) = Default::default();
        let (episode, frame_skip) = (Episode::new(game, pace.ticks), pace.frame_skip);
        Lineup { episode, frame_skip, programs, controls, answers, observation, failures, say }
    }

    pub fn game(&self) -> &Game {
        self.episode.game()
    }

    /// Plays until the end, `stop` or a break from `watch`, which sees the game after each step,
    /// and the answers that stood in it. Then ends the programs.
    pub fn play(
        mut self,
        stop: &AtomicBool,
        mut watch: impl FnMut(&Game, &[BotAnswer]) -> ControlFlow<()>,
    ) -> (Episode, Vec<BotError>) {
        let is_stopped = || stop.load(Ordering::Relaxed);
        while !self.episode.is_over() {
            self.controls.clear();
            self.answers.clear();
            if !self.programs.is_empty() {
                self.show_programs();
                self.hear_programs(stop);
            }
            let step = |game: &Game| {
                (watch(game, &self.answers).is_continue() && !is_stopped()).then_some(()).ok_or(())
            };
            if is_stopped() || self.episode.advance(self.frame_skip, &self.controls, step).is_err()
            {
                break;
            }
        }
        if self.episode.is_decided() {
            self.show_programs();
        }
        self.programs.iter_mut().for_each(|(_, program)| program.close_input());
        (self.episode, self.failures)
    }

    fn show_programs(&mut self) {
        self.episode.observe(&mut self.observation);
        for (_, program) in &mut self.programs {
            program.offer(&self.observation);
        }
    }

    fn hear_programs(&mut self, stop: &AtomicBool) {
        self.programs.retain_mut(|(ship, program)| {
            let answer = program.wait(stop).map(|input| {
                self.controls.push((*ship, input.into()));
                let reply = Reply { input, draw: program.drawing() };
                self.answers.push(BotAnswer { ship: *ship, tick: self.observation.tick, reply });
            });
            answer.map_err(|error| note_failure(error, &mut self.failures, &self.say)).is_ok()
        });
    }
}

fn note_failure(error: BotError, failures: &mut Vec<BotError>, say: impl Fn(&str)) {
    say(&error.to_string());
    failures.push(error);
}
