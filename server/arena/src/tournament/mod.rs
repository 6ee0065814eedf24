//! `ejecta-server tournament`: each bot flies alone through the same seeds and scenarios.

mod estimate;
mod report;
mod standings;

use std::path::PathBuf;
use std::sync::Arc;

use ejecta_config::RulesArgs;
use ejecta_shared::rules::Rules;
use ejecta_shared::text::word;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_system::exit::{Failure, print};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use report::TournamentReport;
use standings::{GameResult, standings};

use super::lineup::{Entrant, Lineup, PaceArgs, names};
use super::program::{BotCommand, BotError, Fault, to_standard_error};

const MAX_GAMES: i64 = 1_000_000;
const MAX_JOBS: i64 = 1_024;
const PROGRESS_STYLE: &str = "{wide_bar} {pos}/{len} games, {eta} left";

#[derive(Clone, Debug, clap::Args)]
pub struct TournamentArgs {
    /// Games for each bot in each scenario, on the seeds from --seed up
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_GAMES))]
    games: u32,
    /// Enter this program; may be given again
    #[arg(long, value_name = "CMD")]
    exec: Vec<BotCommand>,
    /// Enter the autopilot at this skill; may be given again [default, with no --exec: all]
    #[arg(long, value_enum, value_delimiter = ',')]
    skill: Vec<Skill>,
    /// Play each of these files, as with --config
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "config")]
    scenario: Vec<PathBuf>,
    #[command(flatten)]
    pace: PaceArgs,
    /// Games at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_JOBS))]
    jobs: Option<u16>,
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

impl TournamentArgs {
    pub fn run(&self) -> Result<(), Failure> {
        let (scenarios, entrants) = (self.scenarios()?, self.entrants());
        let names = names(&entrants);
        let mut fixtures = Vec::new();
        for (name, entrant) in names.iter().zip(&entrants) {
            for scenario in &scenarios {
                let seeds =
                    (0..self.games).map(|game| scenario.first_seed.wrapping_add(game.into()));
                fixtures.extend(seeds.map(|seed| Fixture { scenario, name, entrant, seed }));
            }
        }
        let games = self.play_all(&fixtures)?;

        let standings = standings(&games, scenarios.len(), self.games as usize);
        let report = TournamentReport::new(&standings, &games);
        print(match (self.json, self.csv) {
            (true, _) => report.json(),
            (_, true) => report.csv(self.each_game).map_err(Failure::of)?,
            _ => report.table(self.each_game),
        })?;
        match games.iter().filter(|game| game.failure.is_some()).count() {
            0 => Ok(()),
            count => Err(Failure::of(format!("a bot failed in {count} of {} games", games.len()))),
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

    fn entrants(&self) -> Vec<Entrant> {
        let nobody = self.exec.is_empty() && self.skill.is_empty();
        let skills = if nobody { clap::ValueEnum::value_variants() } else { self.skill.as_slice() };
        let programs = self.exec.iter().cloned().map(Entrant::Program);
        programs.chain(skills.iter().copied().map(Entrant::Autopilot)).collect()
    }

    fn play_all(&self, fixtures: &[Fixture]) -> Result<Vec<GameResult>, Failure> {
        let style = ProgressStyle::with_template(PROGRESS_STYLE).map_err(Failure::of)?;
        let progress = ProgressBar::new(fixtures.len() as u64).with_style(style);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into());
        let play = |&fixture| self.play(fixture, &progress).inspect(|_| progress.inc(1));
        let games: Result<_, BotError> = (pool.build().map_err(Failure::of)?)
            .install(|| fixtures.par_iter().with_max_len(1).map(play).collect());
        progress.finish_and_clear();
        games.map_err(|_| Failure::of("the tournament is called off"))
    }

    /// A bot that fails in flight has still played. One that cannot be started is the error.
    fn play(&self, fixture: Fixture, progress: &ProgressBar) -> Result<GameResult, BotError> {
        let Fixture { scenario, name, entrant, seed } = fixture;
        let progress = progress.clone();
        let say = move |line: &str| {
            progress.suspend(|| to_standard_error(&format!("seed {seed}: {line}")))
        };
        let lineup = Lineup::new(scenario.rules.clone(), seed, &[(name, entrant)], self.pace, say);
        let Ok((episode, mut failures)) = lineup.play(|_| Ok::<(), std::convert::Infallible>(()));
        let failure = match failures.pop() {
            Some(error) if matches!(error.fault, Fault::Start(_)) => return Err(error),
            failure => failure.map(|error| error.fault.to_string()),
        };
        let summary = episode.summary();
        let tally =
            episode.game().world().ships().last().map(|ship| ship.tally).unwrap_or_default();
        Ok(GameResult {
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
        })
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
