//! `ejecta-server tournament`: each bot flies alone through the same seeds and scenarios.

mod report;
mod scores;
mod standings;

use std::io::{self, ErrorKind, IsTerminal};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use ejecta_config::RulesArgs;
use ejecta_shared::rules::Rules;
use ejecta_shared::text::word;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_system::exit::Failure;
use indicatif::ProgressBar;
use report::{Layout, TournamentReport};
use standings::{GameResult, Scoreboard};

use super::interrupt::Interrupt;
use super::jobs::{self, JobsArgs};
use super::lineup::{Ending, Entrant, Lineup, PaceArgs, names};
use super::program::{BotCommand, BotError, Fault, to_standard_error};

const MAX_GAMES: i64 = 1_000_000;

#[derive(Clone, Debug, clap::Args)]
pub struct TournamentArgs {
    /// Games for each bot in each scenario, on the seeds from --seed up
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_GAMES))]
    games: u32,
    /// Enter this program; may be given again
    #[arg(long, value_name = "CMD")]
    exec: Vec<BotCommand>,
    /// What to call the programs, in their order; may be given again [default: after their files]
    #[arg(long, value_name = "NAME")]
    name: Vec<String>,
    /// Enter the autopilot at this skill; may be given again [default, with no --exec: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    skill: Vec<Skill>,
    /// Play each of these files, as with --config
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "config")]
    scenario: Vec<PathBuf>,
    #[command(flatten)]
    pace: PaceArgs,
    #[command(flatten)]
    jobs: JobsArgs,
    /// Print the standings and every game as one JSON object
    #[arg(long, conflicts_with_all = ["csv", "each_game"])]
    json: bool,
    /// Print CSV instead of a table
    #[arg(long)]
    csv: bool,
    /// Print a row for each game, with the command that reruns it, instead of the standings
    #[arg(long)]
    each_game: bool,
    #[command(flatten)]
    rules: RulesArgs,
}

struct Scenario {
    flags: RulesArgs,
    rules: Arc<Rules>,
    first_seed: u64,
}

/// One game to play.
#[derive(Clone, Copy)]
struct Fixture<'a> {
    scenario: &'a Scenario,
    name: &'a str,
    entrant: &'a Entrant,
    seed: u64,
}

/// `None` for a game that was stopped. A bot that fails in flight has still played; one that
/// cannot be started is the error.
type Played = Result<Option<GameResult>, BotError>;

impl TournamentArgs {
    pub fn run(&self) -> Result<(), Failure> {
        Interrupt::guard(|interrupt| self.hold(interrupt))
    }

    fn hold(&self, interrupt: &Interrupt) -> Result<(), Failure> {
        let (scenarios, entrants) = (&self.scenarios()?, self.entrants());
        let names = self.names(&entrants)?;
        let seeds = u64::from(self.games);
        let fixtures = names.iter().zip(&entrants).flat_map(|(name, entrant)| {
            scenarios.iter().flat_map(move |scenario| {
                let seeds = (0..seeds).map(|game| scenario.first_seed.wrapping_add(game));
                seeds.map(move |seed| Fixture { scenario, name, entrant, seed })
            })
        });
        let layout = self.layout(&names, scenarios);
        let no_room = |cause| Failure::of(format!("cannot keep the scores in a file: {cause}"));
        let scoreboard =
            layout.has_standings().then(|| Scoreboard::new(names.len(), scenarios.len(), seeds));
        let mut scoreboard = scoreboard.transpose().map_err(no_room)?;
        let mut report = TournamentReport::new(layout, io::stdout());

        let total = (names.len() * scenarios.len()) as u64 * seeds;
        let (mut played, mut failed, mut written) = (0_u64, 0_u64, Ok(()));
        let mut problems = Vec::new();
        let progress = progress_bar(total, layout)?;
        let play = |fixture| self.play(fixture, &progress, &interrupt.stop);
        let ended = self.jobs.play_all(fixtures, &interrupt.stop, play, |game| {
            let Ok(game) = game else {
                problems.push("the tournament is called off".to_owned());
                return ControlFlow::Break(Ok(()));
            };
            if let Some(Err(cause)) = scoreboard.as_mut().map(|board| board.push(game.as_ref())) {
                return ControlFlow::Break(Err(no_room(cause)));
            }
            if let Some(game) = game {
                played += 1;
                failed += u64::from(game.failure.is_some());
                written = report.game(&game);
                interrupt.note_progress();
            }
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(Ok(())) }
        });
        progress.finish_and_clear();
        ended?;

        let standings = scoreboard.map(Scoreboard::standings).transpose().map_err(no_room)?;
        let unwritten = written.and_then(|()| report.finish(standings.unwrap_or_default())).err();
        let unwritten = unwritten.filter(|cause| cause.kind() != ErrorKind::BrokenPipe);
        problems.extend(unwritten.map(|cause| format!("cannot write to standard output: {cause}")));
        if failed > 0 {
            problems.push(format!("a bot failed in {failed} of {played} games"));
        }
        if interrupt.has_come() && played < total {
            problems.push(format!("interrupted after {played} of {total} games"));
        }
        if problems.is_empty() { Ok(()) } else { Err(Failure::of(problems.join("; "))) }
    }

    fn layout(&self, names: &[String], scenarios: &[Scenario]) -> Layout {
        match (self.json, self.csv, self.each_game) {
            (true, ..) => Layout::Json,
            (_, true, true) => Layout::CsvOfGames,
            (_, true, false) => Layout::CsvOfStandings,
            (_, false, false) => Layout::TableOfStandings,
            (_, false, true) => {
                let first = scenarios.iter().map(|scenario| scenario.first_seed).max().unwrap_or(0);
                Layout::TableOfGames {
                    name_width: names.iter().map(|name| name.chars().count()).max().unwrap_or(0),
                    seed_width: first.saturating_add((self.games - 1).into()).to_string().len(),
                }
            }
        }
    }

    fn scenarios(&self) -> Result<Vec<Scenario>, Failure> {
        let mut files: Vec<_> = self.scenario.iter().cloned().map(Some).collect();
        if files.is_empty() {
            files.push(self.rules.config.clone());
        }
        let load = |config| {
            let flags = RulesArgs { config, ..self.rules.clone() };
            let config = flags.load()?;
            Ok(Scenario { flags, rules: config.rules.into(), first_seed: config.seed.unwrap_or(0) })
        };
        files.into_iter().map(load).collect()
    }

    fn names(&self, entrants: &[Entrant]) -> Result<Vec<String>, Failure> {
        if self.name.len() > self.exec.len() {
            return Err(Failure::bad_input("there is a --name with no --exec to go with it"));
        }
        Ok(names(entrants, &self.name))
    }

    fn entrants(&self) -> Vec<Entrant> {
        let nobody = self.exec.is_empty() && self.skill.is_empty();
        let skills = if nobody { clap::ValueEnum::value_variants() } else { self.skill.as_slice() };
        let programs = self.exec.iter().cloned().map(Entrant::Program);
        programs.chain(skills.iter().copied().map(Entrant::Autopilot)).collect()
    }

    fn play(&self, fixture: Fixture, progress: &ProgressBar, stop: &AtomicBool) -> Played {
        if stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let Fixture { scenario, name, entrant, seed } = fixture;
        let bar = progress.clone();
        let say =
            move |line: &str| bar.suspend(|| to_standard_error(&format!("seed {seed}: {line}")));
        let lineup = Lineup::new(scenario.rules.clone(), seed, &[(name, entrant)], self.pace, say);
        let Ending { episode, mut failures, .. } =
            lineup.play(stop, |_, _| ControlFlow::Continue(()));
        let failure = match failures.pop() {
            Some(error) if matches!(error.fault, Fault::Start(_)) => return Err(error),
            failure => failure.map(|error| error.fault.to_string()),
        };
        if !episode.is_over() {
            return Ok(None);
        }
        progress.inc(1);
        let summary = episode.summary();
        let tally =
            episode.game().world().ships().last().map(|ship| ship.tally).unwrap_or_default();
        Ok(Some(GameResult {
            bot: name.to_owned(),
            scenario: scenario.flags.config.as_ref().map(|path| path.display().to_string()),
            seed,
            ticks: summary.ticks,
            outcome: summary.outcome,
            score: tally.score,
            deaths: tally.deaths,
            shots: tally.shots,
            hits: tally.hits,
            digest: summary.digest,
            failure,
            rerun: self.rerun(fixture),
        }))
    }

    /// The `sim` command that plays this game again, quoted for a shell.
    fn rerun(&self, Fixture { scenario, entrant, seed, .. }: Fixture) -> String {
        let RulesArgs { config, mode, set, .. } = &scenario.flags;
        let mut flags = Vec::new();
        flags.extend(config.iter().map(|path| ("config", path.display().to_string())));
        flags.extend(mode.iter().map(|mode| ("mode", mode.clone())));
        flags.extend(set.iter().map(|pair| ("set", pair.clone())));
        flags.extend(self.pace.flags());
        match entrant {
            Entrant::Autopilot(skill) => {
                flags.extend([("bots", "1".to_owned()), ("skill", word(skill))]);
            }
            Entrant::Program(command) => flags.push(("exec", command.text().to_owned())),
        }
        flags.push(("seed", seed.to_string()));
        flags.iter().fold("ejecta-server sim".to_owned(), |line, (flag, value)| {
            // Only a zero byte cannot be quoted, and no argument holds one.
            let quoted = shlex::try_quote(value).unwrap_or_default();
            let joint = if value.starts_with('-') { '=' } else { ' ' };
            format!("{line} --{flag}{joint}{quoted}")
        })
    }
}

fn progress_bar(games: u64, layout: Layout) -> Result<ProgressBar, Failure> {
    // It would draw over the rows, which show the progress themselves.
    if layout.has_games() && io::stdout().is_terminal() {
        return Ok(ProgressBar::hidden());
    }
    jobs::progress_bar(games)
}
