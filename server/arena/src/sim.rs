//! `ejecta-server sim`: one round as fast as it goes, with a summary and perhaps a trace.

use std::io::{self, ErrorKind};
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::PathBuf;

use ejecta_config::RulesArgs;
use ejecta_room::replay::Recorder;
use ejecta_shared::pilot::TimeLimits;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::trace::{Header, Trace, json_line};
use ejecta_system::exit::{Failure, print};
use ejecta_system::replay_file;
use ejecta_system::replay_file::Backpressure;

use super::interrupt::Interrupt;
use super::lineup::{Ending, Entrant, Lineup, PaceArgs, names};
use super::program::{BotCommand, to_standard_error};
use super::sim_files::{self, cannot_write, is_standard_output};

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

impl SimArgs {
    pub fn run(&self) -> Result<(), Failure> {
        Interrupt::guard(|interrupt| self.play(interrupt))
    }

    fn play(&self, interrupt: &Interrupt) -> Result<(), Failure> {
        let config = self.rules.load()?;
        let scripts = self.exec.iter().map(|command| ("--exec", command.file()));
        let inputs = self.rules.config.iter().map(|file| ("--config", &**file)).chain(scripts);
        sim_files::check(inputs, self.trace.as_deref(), self.record.as_deref())?;
        let sink = self.trace.as_deref().map(sim_files::open_trace).transpose()?;

        let autopilots = (0..self.bots).map(|_| Entrant::Autopilot(self.skill));
        let entrants: Vec<_> =
            autopilots.chain(self.exec.iter().cloned().map(Entrant::Program)).collect();
        let names = names(&entrants, &[]);
        let entrants: Vec<_> = names.iter().map(String::as_str).zip(&entrants).collect();
        let (rules, seed) = (config.rules.into(), config.seed.unwrap_or_default());
        let lineup = Lineup::new(rules, seed, &entrants, self.pace, to_standard_error);

        // An output that fails is given up, and the game goes on while there is another.
        let (game, limits) = (lineup.game(), TimeLimits::flat(self.pace.timeout.bot_timeout));
        let header =
            Header::of(game, self.pace.frame_skip, self.pace.pace().limits.or(Some(limits)));
        let mut trace =
            sink.map(|sink| Trace::begin(sink, self.trace_every, &header, game.world()));
        let record = |path| replay_file::record(path, lineup.game().world(), Backpressure::Wait);
        let recorder = self.record.as_deref().map(record).transpose();
        let mut recorder = recorder.map_err(Failure::bad_input)?.map(Ok);
        let Ending { episode, failures, .. } = lineup.play(&interrupt.stop, |game, answers| {
            let states = [
                attempt(&mut recorder, |recorder| recorder.record_answered(game.world(), answers)),
                attempt(&mut trace, |trace| trace.record(game.world(), answers)),
            ];
            let all_failed = states.contains(&Some(false)) && !states.contains(&Some(true));
            if all_failed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });

        let mut problems = Vec::new();
        let unrecorded = recorder.and_then(|recorder| recorder.and_then(Recorder::finish).err());
        problems.extend(unrecorded.map(|error| error.to_string()));
        let untraced = trace.and_then(|trace| trace.and_then(Trace::finish).err());
        problems.extend(untraced.and_then(|cause| self.trace_problem(&cause)));
        let summary = episode.summary();
        if episode.is_over() || interrupt.has_come() {
            print(String::from_utf8_lossy(&json_line(&episode.full_summary())))?;
        }
        match failures.len() {
            0 => {}
            1 => problems.push("a bot failed".to_owned()),
            count => problems.push(format!("{count} bots failed")),
        }
        if interrupt.has_come() && !episode.is_over() {
            problems.push(format!("interrupted after {} ticks", summary.ticks));
        }
        if problems.is_empty() { Ok(()) } else { Err(Failure::of(problems.join("; "))) }
    }

    /// A reader that has left, as `head` does, is none.
    fn trace_problem(&self, cause: &io::Error) -> Option<String> {
        let path = self.trace.as_deref()?;
        let reader_left = cause.kind() == ErrorKind::BrokenPipe && is_standard_output(path);
        (!reader_left).then(|| cannot_write("--trace", path, cause))
    }
}

/// Writes to an output that has not failed yet, and keeps its error. Tells whether it still works.
fn attempt<T, E>(
    output: &mut Option<Result<T, E>>,
    write: impl FnOnce(&mut T) -> Result<(), E>,
) -> Option<bool> {
    let output = output.as_mut()?;
    if let Ok(Err(error)) = output.as_mut().map(write) {
        *output = Err(error);
    }
    Some(output.is_ok())
}
