//! Who flies in a headless game, and the loop that asks them.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::{Briefing, Id, Observation, TimeLimits};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::Controller;
use ejecta_shared::text::{clean_name, unique_name, word};
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::episode::{DEFAULT_TICKS, Episode};
use ejecta_sim::game::Game;
use ejecta_sim::trace::{BotAnswer, Reply};

use super::program::{
    BotCommand, BotError, DEFAULT_TIMEOUT_SECONDS, Launch, Program, Thinking, TimeoutArgs,
    parse_timeout,
};

pub const MAX_FRAME_SKIP: i64 = 3_600;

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
    /// How long a bot may take over its first answer [default: --bot-timeout]
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout)]
    pub startup_timeout: Option<Duration>,
}

impl PaceArgs {
    pub fn pace(&self) -> Pace {
        let (ticks, frame_skip, timeout) = (self.ticks, self.frame_skip, self.timeout.bot_timeout);
        let limits =
            |startup: Duration| TimeLimits::new(startup.as_secs_f64(), timeout.as_secs_f64(), 0.0);
        Pace {
            ticks,
            frame_skip,
            timeout,
            limits: self.startup_timeout.map(limits),
            is_contest: false,
        }
    }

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
        .chain(self.startup_timeout.map(|time| ("startup-timeout", time.as_secs_f64().to_string())))
    }
}

#[derive(Clone, Debug)]
pub enum Entrant {
    Autopilot(Skill),
    Program(BotCommand),
}

/// A name for each entrant, all different. The first ones may be `given` theirs.
pub fn names(entrants: &[Entrant], given: &[String]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for entrant in entrants {
        let name = match (given.get(names.len()), entrant) {
            (Some(name), _) => clean_name(name),
            (None, Entrant::Autopilot(skill)) => word(skill),
            (None, Entrant::Program(command)) => command.name(),
        };
        names.push(unique_name(&name, names.iter().map(String::as_str)));
    }
    names
}

/// An entrant in one game.
pub struct Seat<'a, Say> {
    pub name: &'a str,
    pub entrant: &'a Entrant,
    /// What its header gives as the seed.
    pub told_seed: u64,
    /// Takes its standard error and its failure.
    pub say: Say,
}

/// How a game's programs are asked.
#[derive(Clone, Copy)]
pub struct Pace {
    pub ticks: u64,
    pub frame_skip: u32,
    pub timeout: Duration,
    /// They stand in for `timeout`.
    pub limits: Option<TimeLimits>,
    /// Programs think in turn, so that a game needs one core, and a failure ends the game.
    pub is_contest: bool,
}

/// A game with its entrants aboard.
pub struct Lineup<Say> {
    episode: Episode,
    pace: Pace,
    programs: Vec<Flying<Say>>,
    controls: Vec<(Id, Controls)>,
    answers: Vec<BotAnswer>,
    observation: Observation,
    failures: Vec<BotError>,
}

struct Flying<Say> {
    ship: Id,
    program: Program,
    say: Say,
    has_failed: bool,
}

/// A game that was played, or stopped.
pub struct Ending {
    pub episode: Episode,
    pub failures: Vec<BotError>,
    /// Of each program that started, by its ship.
    pub thinking: Vec<(Id, Thinking)>,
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
        let seat = |&(name, entrant)| Seat { name, entrant, told_seed: seed, say: say.clone() };
        let seats = entrants.iter().map(seat).collect();
        Lineup::board(Game::new(rules, seed, &controller), seats, pace.pace())
    }

    /// The last ships of `game` are those of the `seats`.
    pub fn board(mut game: Game, seats: Vec<Seat<Say>>, pace: Pace) -> Self {
        let (mut programs, mut failures) = (Vec::new(), Vec::new());
        for (ship, seat) in last_ships(&game, seats.len()).into_iter().zip(seats) {
            let Seat { name, entrant, told_seed: seed, say } = seat;
            match entrant {
                Entrant::Autopilot(skill) => game.engage_autopilot(ship, *skill),
                Entrant::Program(command) => {
                    let briefing = &mut Briefing::new(ship, Arc::clone(game.world().rules()));
                    (briefing.frame_skip, briefing.time_limits) = (pace.frame_skip, pace.limits);
                    let launch = Launch { command, name, timeout: pace.timeout, seed, briefing };
                    match Program::start_with(launch, say.clone()) {
                        Ok(program) => {
                            programs.push(Flying { ship, program, say, has_failed: false })
                        }
                        Err(error) => note_failure(error, &mut failures, &say),
                    }
                }
            }
        }
        let (controls, answers, observation) = Default::default();
        let episode = Episode::new(game, pace.ticks);
        Lineup { episode, pace, programs, controls, answers, observation, failures }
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
    ) -> Ending {
        let is_stopped = || stop.load(Ordering::Relaxed);
        while !self.episode.is_over() {
            self.controls.clear();
            self.answers.clear();
            if self.programs.iter().any(|it| !it.has_failed) {
                self.ask_programs(stop);
            }
            let step = |game: &Game| {
                (watch(game, &self.answers).is_continue() && !is_stopped()).then_some(()).ok_or(())
            };
            if is_stopped()
                || (self.pace.is_contest && !self.failures.is_empty())
                || self.episode.advance(self.pace.frame_skip, &self.controls, step).is_err()
            {
                break;
            }
        }
        if self.episode.is_decided() {
            self.episode.observe(&mut self.observation);
            self.programs.iter_mut().for_each(|it| it.program.offer(&self.observation));
        }
        self.programs.iter_mut().for_each(|it| it.program.close_input());
        let thinking = self.programs.iter().map(|it| (it.ship, it.program.thinking())).collect();
        Ending { episode: self.episode, failures: self.failures, thinking }
    }

    fn ask_programs(&mut self, stop: &AtomicBool) {
        self.episode.observe(&mut self.observation);
        // They were started together, so their time for the first answer runs together.
        let in_turn = self.pace.is_contest && self.observation.tick > 0;
        if !in_turn {
            self.programs.iter_mut().for_each(|it| it.program.offer(&self.observation));
        }
        for Flying { ship, program, say, has_failed } in &mut self.programs {
            if in_turn {
                program.offer(&self.observation);
            }
            match program.wait(stop) {
                Ok(input) => {
                    self.controls.push((*ship, input.into()));
                    let reply = Reply { input, draw: program.drawing() };
                    self.answers.push(BotAnswer {
                        ship: *ship,
                        tick: self.observation.tick,
                        reply,
                    });
                }
                Err(_) if std::mem::replace(has_failed, true) => {}
                Err(error) => note_failure(error, &mut self.failures, &*say),
            }
        }
    }
}

/// Those of the pilots, which follow any that the rules place.
pub fn last_ships(game: &Game, count: usize) -> Vec<Id> {
    let ships = game.world().ships();
    ships[ships.len() - count..].iter().map(|ship| ship.id).collect()
}

fn note_failure(error: BotError, failures: &mut Vec<BotError>, say: impl Fn(&str)) {
    say(&error.to_string());
    failures.push(error);
}
