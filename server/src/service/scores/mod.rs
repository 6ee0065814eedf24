//! High scores. A thread of their own does all the disk's work, and tries again when it fails.

mod round;
mod table;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, UNIX_EPOCH};

use ejecta_room::RoundResult;
use ejecta_shared::protocol::HighScore;
use round::RoundRows;
pub(super) use table::{Category, Table, TableError};

pub(super) const FILE_NAME: &str = "scores.sqlite";
const RETRY: Duration = Duration::from_secs(2);
const MAX_UNSAVED_ROUNDS: usize = 1_000;

enum Job {
    Save(RoundResult),
    Show(Category),
}

/// What the thread has to say after each piece of work.
#[derive(Clone, Debug, Default)]
pub(super) struct ScoresUpdate {
    /// The table that is on show.
    pub best: Vec<HighScore>,
    saves_tried: u64,
}

#[derive(Debug)]
pub(super) struct Scores {
    jobs: Sender<Job>,
    saves_asked: u64,
    thread: JoinHandle<()>,
}

impl Scores {
    /// `publish` is called at first, and whenever the table on show may have changed.
    pub fn start(
        data_dir: &Path,
        shown: Category,
        publish: impl Fn(ScoresUpdate) + Send + 'static,
    ) -> io::Result<Scores> {
        let (jobs, queue) = channel();
        let (path, (rounds, report, failure)) = (data_dir.join(FILE_NAME), Default::default());
        let keeper = Keeper { path, rounds, shown, report, failure };
        let thread = thread::Builder::new().name("scores".into());
        let thread = thread.spawn(move || keeper.run(&queue, publish))?;
        Ok(Scores { jobs, saves_asked: 0, thread })
    }

    /// A round may be saved again and again as it goes on. Each ship keeps one row.
    pub fn save(&mut self, round: RoundResult) {
        self.saves_asked += 1;
        let _ = self.jobs.send(Job::Save(round));
    }

    /// Whether every save had been made, or refused by the disk, by this report.
    pub fn is_covered_by(&self, report: &ScoresUpdate) -> bool {
        report.saves_tried == self.saves_asked
    }

    pub fn show(&self, category: Category) {
        let _ = self.jobs.send(Job::Show(category));
    }

    /// Waits for a last try at whatever is unsaved.
    pub fn finish(self) {
        drop(self.jobs);
        let _ = self.thread.join();
    }
}

struct Keeper {
    path: PathBuf,
    /// The latest round, after any earlier ones that are unsaved.
    rounds: VecDeque<RoundRows>,
    shown: Category,
    report: ScoresUpdate,
    /// Of the last try. It is logged once, however often it recurs.
    failure: Option<String>,
}

impl Keeper {
    fn run(mut self, jobs: &Receiver<Job>, publish: impl Fn(ScoresUpdate)) {
        publish(self.catch_up());
        loop {
            let patience = if self.is_saved() { Duration::MAX } else { RETRY };
            let is_needed = match jobs.recv_timeout(patience) {
                Ok(job) => {
                    let jobs = std::iter::once(job).chain(jobs.try_iter());
                    jobs.map(|job| self.take(job)).filter(|&is_news| is_news).count() > 0
                }
                Err(RecvTimeoutError::Timeout) => true,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            publish(if is_needed { self.catch_up() } else { self.report.clone() });
        }
        if !self.is_saved() {
            self.catch_up();
        }
        self.rounds.into_iter().for_each(RoundRows::give_up);
    }

    fn is_saved(&self) -> bool {
        self.rounds.iter().all(RoundRows::is_saved)
    }

    /// Says whether the file is needed.
    fn take(&mut self, job: Job) -> bool {
        let result = match job {
            Job::Save(result) => result,
            Job::Show(category) => {
                (self.shown, self.report.best) = (category, Vec::new());
                return true;
            }
        };
        self.report.saves_tried += 1;
        let mut round = self.rounds.pop_back_if(|round| round.is_of(&result)).unwrap_or_default();
        round.update(result, UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().cast_signed());
        self.rounds.retain(|earlier| !earlier.is_saved());
        if self.rounds.len() == MAX_UNSAVED_ROUNDS {
            self.rounds.pop_front().into_iter().for_each(RoundRows::give_up);
        }
        self.rounds.push_back(round);
        !self.is_saved()
    }

    fn catch_up(&mut self) -> ScoresUpdate {
        let best = self.save_and_read();
        let failure = best.as_ref().err().map(ToString::to_string);
        let path = self.path.display().to_string();
        match &failure {
            _ if failure == self.failure => {}
            Some(error) => tracing::error!(path, error, "cannot keep high scores"),
            None => tracing::info!(path, "high scores are kept again"),
        }
        self.failure = failure;
        if let Ok(best) = best.or_else(|_| Table::open_frozen(&self.path)?.best(self.shown)) {
            self.report.best = best;
        }
        self.report.clone()
    }

    /// The file is opened for each save, so the host may move or replace it in between.
    fn save_and_read(&mut self) -> Result<Vec<HighScore>, TableError> {
        let mut table = Table::open(&self.path)?;
        self.rounds.iter_mut().try_for_each(|round| round.save(&mut table))?;
        table.best(self.shown)
    }
}
