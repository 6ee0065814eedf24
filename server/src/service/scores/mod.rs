//! High scores. A thread of their own does all the disk's work, and tries again when it fails.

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
use ejecta_shared::text::word;
pub(super) use table::Category;
use table::{Table, TableError};

const FILE_NAME: &str = "scores.sqlite";
const RETRY: Duration = Duration::from_secs(10);
const MAX_UNSAVED_ROUNDS: usize = 1_000;

enum Job {
    Add(RoundResult),
    Show(Category),
}

/// What the thread has to say after each piece of work.
#[derive(Clone, Debug, Default)]
pub(super) struct ScoresUpdate {
    /// The table that is on show.
    pub best: Vec<HighScore>,
    rounds_tried: u64,
}

#[derive(Debug)]
pub(super) struct Scores {
    jobs: Sender<Job>,
    rounds_added: u64,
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
        let path = data_dir.join(FILE_NAME);
        let keeper = Keeper { path, table: None, unsaved: VecDeque::new(), rounds_tried: 0, shown };
        let thread = thread::Builder::new().name("scores".into());
        let thread = thread.spawn(move || keeper.run(&queue, publish))?;
        Ok(Scores { jobs, rounds_added: 0, thread })
    }

    pub fn add(&mut self, round: RoundResult) {
        self.rounds_added += 1;
        let _ = self.jobs.send(Job::Add(round));
    }

    /// Whether every round that was added had been saved, or refused by the disk, by this report.
    pub fn is_covered_by(&self, report: &ScoresUpdate) -> bool {
        report.rounds_tried == self.rounds_added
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
    table: Option<Table>,
    /// Each with the Unix time of its end.
    unsaved: VecDeque<(RoundResult, i64)>,
    rounds_tried: u64,
    shown: Category,
}

impl Keeper {
    fn run(mut self, jobs: &Receiver<Job>, publish: impl Fn(ScoresUpdate)) {
        publish(self.catch_up());
        loop {
            let patience = if self.unsaved.is_empty() { Duration::MAX } else { RETRY };
            match jobs.recv_timeout(patience) {
                Ok(job) => std::iter::once(job).chain(jobs.try_iter()).for_each(|j| self.take(j)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            publish(self.catch_up());
        }
        if !self.unsaved.is_empty() {
            self.catch_up();
        }
    }

    fn take(&mut self, job: Job) {
        match job {
            Job::Show(category) => self.shown = category,
            Job::Add(round) => {
                if self.unsaved.len() == MAX_UNSAVED_ROUNDS {
                    self.unsaved.pop_front();
                }
                let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().cast_signed();
                self.unsaved.push_back((round, now));
                self.rounds_tried += 1;
            }
        }
    }

    fn catch_up(&mut self) -> ScoresUpdate {
        let best = self.save_and_read().unwrap_or_else(|error| {
            let (path, error) = (self.path.display().to_string(), error.to_string());
            let unsaved_rounds = self.unsaved.len();
            tracing::error!(path, unsaved_rounds, error, "cannot keep high scores");
            // A file opened on a read-only disk stays read-only, so the next try opens it again.
            let table = self.table.take().map_or_else(|| Table::open_frozen(&self.path), Ok);
            table.and_then(|table| table.best(self.shown)).unwrap_or_default()
        });
        ScoresUpdate { best, rounds_tried: self.rounds_tried }
    }

    fn save_and_read(&mut self) -> Result<Vec<HighScore>, TableError> {
        let table = match &mut self.table {
            Some(table) => table,
            closed => closed.insert(Table::open(&self.path)?),
        };
        while let Some((round, finished)) = self.unsaved.front() {
            table.add(round, *finished)?;
            let (mode, outcome, wave) = (word(round.mode), word(round.outcome), round.wave);
            tracing::info!(mode, outcome, wave, "round finished and saved");
            self.unsaved.pop_front();
        }
        table.best(self.shown)
    }
}
