//! Many games at once, on every core.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use ejecta_system::exit::Failure;
use indicatif::{ProgressBar, ProgressStyle};

const MAX_JOBS: i64 = 1_024;
/// How far play may run ahead of the first game that is not yet taken.
const MAX_GAMES_AHEAD: usize = 4_096;
const PROGRESS_STYLE: &str = "{wide_bar} {pos}/{len} games, {eta} left";

#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct JobsArgs {
    /// Games at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_JOBS))]
    jobs: Option<u16>,
}

impl JobsArgs {
    /// Hands the games to `take` in the order of their fixtures, until it breaks.
    pub(crate) fn play_all<Fixture: Send, Played: Send>(
        self,
        mut fixtures: impl Iterator<Item = Fixture>,
        stop: &AtomicBool,
        play: impl Fn(Fixture) -> Played + Sync,
        mut take: impl FnMut(Played) -> ControlFlow<Result<(), Failure>>,
    ) -> Result<(), Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.unwrap_or(0).into());
        let play = &play;
        pool.build().map_err(Failure::of)?.in_place_scope_fifo(|scope| {
            let mut pending = VecDeque::new();
            loop {
                let room = MAX_GAMES_AHEAD - pending.len();
                for fixture in fixtures.by_ref().take(room) {
                    if stop.load(Ordering::Relaxed) {
                        break;
                    }
                    let (ended, result) = mpsc::sync_channel(1);
                    scope.spawn_fifo(move |_| drop(ended.send(play(fixture))));
                    pending.push_back(result);
                }
                let Some(Ok(game)) = pending.pop_front().map(|next| next.recv()) else {
                    return Ok(());
                };
                if let ControlFlow::Break(result) = take(game) {
                    stop.store(true, Ordering::Relaxed);
                    return result;
                }
            }
        })
    }
}

pub(crate) fn progress_bar(games: u64) -> Result<ProgressBar, Failure> {
    let style = ProgressStyle::with_template(PROGRESS_STYLE).map_err(Failure::of)?;
    Ok(ProgressBar::new(games).with_style(style))
}
