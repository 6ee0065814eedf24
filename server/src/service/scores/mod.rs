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

use ejecta_shared::protocol::HighScore;
use ejecta_shared::rules::{Difficulty, Mode};

use crate::config::word;
use crate::host::RoundResult;
use table::{Table, TableError};

const FILE_NAME: &str = "scores.sqlite";
const RETRY: Duration = Duration::from_secs(10);
const MAX_UNSAVED_ROUNDS: usize = 1_000;

/// Each pair has a table of its own.
pub(super) type Category = (Mode, Difficulty);

enum Job {
    Add(RoundResult),
    Show(Category),
}

#[derive(Debug)]
pub(super) struct Scores {
    jobs: Sender<Job>,
    thread: JoinHandle<()>,
}

impl Scores {
    /// `publish` is given the table that is on show: at first, and whenever it may have changed.
    pub fn start(
        data_dir: &Path,
        shown: Category,
        publish: impl Fn(Vec<HighScore>) + Send + 'static,
    ) -> io::Result<Scores> {
        let (jobs, queue) = channel();
        let path = data_dir.join(FILE_NAME);
        let keeper = Keeper { path, table: None, unsaved: VecDeque::new(), shown };
        let thread = thread::Builder::new().name("scores".into());
        Ok(Scores { jobs, thread: thread.spawn(move || keeper.run(&queue, publish))? })
    }

    pub fn add(&self, round: RoundResult) {
        let _ = self.jobs.send(Job::Add(round));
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
    shown: Category,
}

impl Keeper {
    fn run(mut self, jobs: &Receiver<Job>, publish: impl Fn(Vec<HighScore>)) {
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
            }
        }
    }

    /// Saves what it can, and gives the best scores that it can read.
    fn catch_up(&mut self) -> Vec<HighScore> {
        let saved = self.save();
        let best = self.table.as_ref().map(|table| table.best(self.shown.0, self.shown.1));
        let (best, read) = match best.transpose() {
            Ok(best) => (best.unwrap_or_default(), Ok(())),
            Err(error) => (Vec::new(), Err(error)),
        };
        if let Err(error) = saved.and(read) {
            let (path, error) = (self.path.display().to_string(), error.to_string());
            tracing::error!(
                path,
                unsaved_rounds = self.unsaved.len(),
                error,
                "cannot keep high scores"
            );
            // A file opened on a read-only disk stays read-only, so the next try opens it again.
            self.table = None;
        }
        best
    }

    fn save(&mut self) -> Result<(), TableError> {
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
        Ok(())
    }
}
