//! `ejecta-server league`: named entries meet on secret fields, and are rated.

mod answers;
mod game;
mod ledger;
mod log;
mod progress;
mod rating;
mod record;
mod report;
mod rerun;
mod roster;
mod schedule;
mod secret;
mod standings;
mod terms;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use ejecta_config::RulesArgs;
use ejecta_sim::episode::DEFAULT_TICKS;
use ejecta_system::exit::{Failure, print, printable};
use ejecta_system::web_bundle::WebBundle;
use game::Referee;
use ledger::Ledger;
use progress::Progress;
use roster::{Entry, Roster};
use schedule::{Fixture, Schedule};
use secret::Secret;
use standings::Standings;
use terms::{Terms, VERSION};

use crate::interrupt::Interrupt;
use crate::jobs::JobsArgs;
use crate::lineup::MAX_FRAME_SKIP;
use crate::program::{BotCommand, to_standard_error};

/// Of every file that a league keeps.
const FORMAT: u32 = 1;
const MAX_GAMES: i64 = 10_000;
const FOLDERS: [&str; 4] = ["answers", "logs", "replays", report::REPLAYS];

#[derive(Clone, Debug, clap::Args)]
pub struct LeagueArgs {
    /// A TOML file of entries, or a folder that holds a folder for each
    #[arg(required_unless_present = "rerun")]
    roster: Option<PathBuf>,
    /// The folder for the results. The games that it has are not played again
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Games for each pair, or in a mode other than hunt for each entry
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_GAMES))]
    games: u32,
    #[command(flatten)]
    jobs: JobsArgs,
    /// Stop a game after this many ticks, of which there are 60 to the second
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TICKS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    ticks: u64,
    /// Ask each program every Nth tick, and hold its answer in between
    #[arg(long, value_name = "N", default_value_t = 6)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_FRAME_SKIP))]
    frame_skip: u32,
    /// Run this in each entry's folder, with the entry's command as its last arguments
    #[arg(long, value_name = "CMD")]
    sandbox: Option<BotCommand>,
    /// Only play this game again, from its recorded answers, and print how it went
    #[arg(long, value_name = "GAME")]
    rerun: Option<String>,
    /// With --rerun, write every tick as a line of JSON, to a file or with `-` to standard output
    #[arg(long, value_name = "FILE", requires = "rerun")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArgs,
}

impl LeagueArgs {
    /// The report gets a copy of `bundle`, to play its games with.
    pub fn run(&self, bundle: &WebBundle) -> Result<(), Failure> {
        match (&self.rerun, &self.roster) {
            (Some(game), _) => rerun::rerun(&self.out, game, self.trace.as_deref()),
            (None, Some(roster)) => {
                let (terms, entries) = self.load(roster)?;
                Interrupt::guard(|interrupt| self.hold(terms, &entries, bundle, interrupt))
            }
            (None, None) => Err(Failure::bad_input("a league needs a roster")),
        }
    }

    fn load(&self, roster: &Path) -> Result<(Terms, Vec<Entry>), Failure> {
        let config = self.rules.load_over(&[("mode", "hunt")])?;
        if config.seed.is_some() {
            to_standard_error("warning: the seed is ignored: a league's come from a random secret");
        }
        let mut roster = Roster::load(roster, &self.out).map_err(Failure::bad_input)?;
        if let Some(sandbox) = &self.sandbox {
            roster.confine(sandbox, &self.out).map_err(Failure::bad_input)?;
            let broken = |why| Failure::bad_input(format!("the sandbox ({sandbox}) {why}"));
            try_sandbox(sandbox).map_err(broken)?;
        }
        let terms = Terms {
            version: VERSION.to_owned(),
            rules: config.rules.into(),
            ticks: self.ticks,
            frame_skip: self.frame_skip,
            time_limits: roster.limits,
            sandbox: self.sandbox.is_some(),
        };
        Ok((terms, roster.entries))
    }

    fn hold(
        &self,
        terms: Terms,
        entries: &[Entry],
        bundle: &WebBundle,
        interrupt: &Interrupt,
    ) -> Result<(), Failure> {
        let (out, games) = (&*self.out, self.games);
        let schedule = Schedule { entries: entries.len(), games, is_duel: terms.is_duel() };
        let mut ledger = open(out, &terms, entries, schedule)?;
        let referee = Referee { terms, secret: Secret::read(out)?, out };
        let ended = self.play_missing(&referee, entries, schedule, &mut ledger, &interrupt.stop);

        let standings = Standings::tally(&referee.terms, entries, schedule, &mut ledger)
            .map_err(cannot_read(&out.join(ledger::FILE_NAME)))?;
        let written = report::write(out, &standings, schedule, &mut ledger, bundle, interrupt);
        ended.and(written)?;
        let index = printable(&out.join("index.html").to_string_lossy());
        print(format_args!("{}\nThe report is {index}\n", standings.table()))?;
        let Standings { played, scheduled, .. } = standings;
        if played < scheduled {
            let advice = "the same command goes on";
            return Err(Failure::of(format!(
                "interrupted after {played} of {scheduled} games; {advice}"
            )));
        }
        Ok(())
    }

    /// Each game is saved as it ends, whatever is still in play.
    fn play_missing(
        &self,
        referee: &Referee,
        entries: &[Entry],
        schedule: Schedule,
        ledger: &mut Ledger,
        stop: &AtomicBool,
    ) -> Result<(), Failure> {
        let progress = Mutex::new(Progress::begin(ledger.played(), schedule.len())?);
        let (ledger, path) = (Mutex::new(ledger), self.out.join(ledger::FILE_NAME));
        let play = |fixture: Fixture| {
            if stop.load(Ordering::Relaxed)
                || lock(&ledger).has(&fixture).map_err(cannot_read(&path))?
            {
                return Ok(());
            }
            let met: Vec<_> = fixture.entries.iter().map(|&entry| &entries[entry]).collect();
            if let Some(game) = referee.play(fixture.number, &met, stop)? {
                lock(&ledger).push(&fixture, &game).map_err(cannot_write(&path))?;
                lock(&progress).note(&game);
            }
            Ok(())
        };
        let take = |played: Result<(), Failure>| match played {
            Ok(()) => ControlFlow::Continue(()),
            failed => ControlFlow::Break(failed),
        };
        self.jobs.play_all(schedule.fixtures(), stop, play, take)
    }
}

/// Makes `out` the folder of this league, or finds that it is.
fn open(
    out: &Path,
    terms: &Terms,
    entries: &[Entry],
    schedule: Schedule,
) -> Result<Ledger, Failure> {
    if out.join("index.html").exists() && !out.join("league.json").exists() {
        let why = "has an index.html that is no league's: give another --out";
        return Err(Failure::bad_input(format!("{} {why}", out.display())));
    }
    let unusable = |path: &Path, cause| Failure::bad_input(format!("{}: {cause}", path.display()));
    for folder in FOLDERS {
        fs::create_dir_all(out.join(folder)).map_err(|cause| unusable(out, cause))?;
    }
    let unusable = |cause| unusable(&out.join(ledger::FILE_NAME), cause);
    let mut ledger = Ledger::open(out, schedule).map_err(unusable)?;
    let has_games = ledger.load(entries).map_err(unusable)?;
    terms.settle(out, has_games)?;
    if !has_games {
        Secret::create(out)?;
    }
    Ok(ledger)
}

/// One that is broken would otherwise make every entry forfeit.
fn try_sandbox(sandbox: &BotCommand) -> Result<(), String> {
    let unstarted = |cause: io::Error| format!("could not be started: {cause}");
    let folder = tempfile::tempdir().map_err(unstarted)?;
    let mut trial = "true".parse::<BotCommand>()?.in_folder(folder.path().into());
    trial.wrap_in(sandbox);
    let status = trial.to_command().stdin(Stdio::null()).status().map_err(unstarted)?;
    status.success().then_some(()).ok_or_else(|| format!("could not run `true` ({status})"))
}

fn cannot_read(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |cause| Failure::bad_input(format!("cannot read {}: {cause}", path.display()))
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |cause| Failure::of(format!("cannot write {}: {cause}", path.display()))
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
