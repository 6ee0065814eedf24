//! `ejecta-server sim`: one round as fast as it goes, with a summary and perhaps a trace.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use ejecta_config::RulesArgs;
use ejecta_room::replay::Recorder;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::trace::{Trace, json_line};
use ejecta_system::exit::{Failure, print};
use ejecta_system::replay_file;
use ejecta_system::replay_file::Backpressure;

use super::lineup::{Entrant, Lineup, PaceArgs, names};
use super::program::{BotCommand, to_standard_error};

const MAX_BOTS: i64 = 1_024;

#[derive(Clone, Debug, clap::Args)]
pub struct SimArgs {
    /// Add this many ships, flown by the autopilot
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=MAX_BOTS))]
    bots: u16,
    /// How well the autopilot flies
    #[arg(long, value_enum, default_value_t)]
    skill: Skill,
    /// Add a ship flown by this program; may be given again
    #[arg(long, value_name = "CMD")]
    exec: Vec<BotCommand>,
    #[command(flatten)]
    pace: PaceArgs,
    /// Write every tick as a line of JSON, to a file or with `-` to standard output
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Trace only every Nth tick, and every tick with an event
    #[arg(long, value_name = "N", default_value = "1")]
    trace_every: NonZeroU64,
    /// Write a replay, for `ejecta watch`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArgs,
}

/// What ends a run early.
enum Stop {
    /// As when the trace is piped into `head`.
    ReaderLeft,
    Failed(Failure),
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Stop {
        Stop::Failed(failure)
    }
}

impl SimArgs {
    pub fn run(&self) -> Result<(), Failure> {
        match self.play() {
            Ok(()) | Err(Stop::ReaderLeft) => Ok(()),
            Err(Stop::Failed(failure)) => Err(failure),
        }
    }

    fn play(&self) -> Result<(), Stop> {
        let config = self.rules.load().map_err(Failure::from)?;
        self.check_outputs()?;
        let sink = self.trace.as_deref().map(open_trace).transpose()?;

        let autopilots = (0..self.bots).map(|_| Entrant::Autopilot(self.skill));
        let entrants: Vec<_> =
            autopilots.chain(self.exec.iter().cloned().map(Entrant::Program)).collect();
        let names = names(&entrants);
        let entrants: Vec<_> = names.iter().map(String::as_str).zip(&entrants).collect();
        let (rules, seed) = (config.rules.into(), config.seed.unwrap_or_default());
        let lineup = Lineup::new(rules, seed, &entrants, self.pace, to_standard_error);

        let trace = sink.map(|sink| Trace::begin(sink, self.trace_every, lineup.game()));
        let mut trace = trace.transpose().map_err(|cause| self.trace_failed(&cause))?;
        let record = |path| replay_file::record(path, lineup.game().world(), Backpressure::Wait);
        let mut recorder =
            self.record.as_deref().map(record).transpose().map_err(Failure::bad_input)?;
        let (episode, failures) = lineup.play(|game| {
            if let Some(recorder) = &mut recorder {
                recorder.record(game.world()).map_err(Failure::of)?;
            }
            if let Some(trace) = &mut trace {
                trace.record(game.world()).map_err(|cause| self.trace_failed(&cause))?;
            }
            Ok::<(), Stop>(())
        })?;
        recorder.map(Recorder::finish).transpose().map_err(Failure::of)?;
        trace.map(Trace::finish).transpose().map_err(|cause| self.trace_failed(&cause))?;

        print(String::from_utf8_lossy(&json_line(&episode.summary())))?;
        match failures.len() {
            0 => Ok(()),
            1 => Err(Failure::of("a bot failed").into()),
            count => Err(Failure::of(format!("{count} bots failed")).into()),
        }
    }

    fn check_outputs(&self) -> Result<(), Failure> {
        let Some(replay) = &self.record else { return Ok(()) };
        if is_standard_output(replay) {
            return Err(Failure::bad_input("--record takes a file, not standard output"));
        }
        if self.trace.as_ref() == Some(replay) {
            return Err(Failure::bad_input("--trace and --record name the same file"));
        }
        Ok(())
    }

    fn trace_failed(&self, cause: &io::Error) -> Stop {
        let path = self.trace.clone().unwrap_or_default();
        if cause.kind() == ErrorKind::BrokenPipe && is_standard_output(&path) {
            return Stop::ReaderLeft;
        }
        Failure::of(cannot_write(&path, cause)).into()
    }
}

fn open_trace(path: &Path) -> Result<Box<dyn Write>, Failure> {
    if is_standard_output(path) {
        return Ok(Box::new(io::stdout()));
    }
    let file =
        File::create(path).map_err(|cause| Failure::bad_input(cannot_write(path, &cause)))?;
    Ok(Box::new(file))
}

fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
}

fn cannot_write(path: &Path, cause: &io::Error) -> String {
    format!("cannot write the trace to {}: {cause}", path.display())
}
