//! High scores. A thread of their own does all the disk's work, and tries again when it fails.

mod round;
mod table;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, UNIX_EPOCH};

use ejecta_room::RoundResult;
use ejecta_shared::protocol::HighScore;
use round::RoundRows;
pub(super) use table::{Category, Table, TableError};

use crate::host::RoomId;

pub(super) const FILE_NAME: &str = "scores.sqlite";
const RETRY: Duration = Duration::from_secs(2);
const MAX_UNSAVED_ROUNDS: usize = 1_000;

enum Job {
    Save(RoomId, RoundResult),
    Close(RoomId),
    Show(Category),
}

/// What the thread has to say after each piece of work.
#[derive(Clone, Debug, Default)]
pub(super) struct ScoresUpdate {
    /// The tables that are on show.
    pub best: BTreeMap<Category, Vec<HighScore>>,
    saves_tried: u64,
}

impl ScoresUpdate {
    /// Whether the save of this number has been made, or refused by the disk.
    pub fn covers(&self, save: u64) -> bool {
        self.saves_tried >= save
    }
}

#[derive(Debug)]
pub(super) struct Scores {
    jobs: Sender<Job>,
    saves_asked: u64,
    shown: BTreeSet<Category>,
    thread: JoinHandle<()>,
}

impl Scores {
    /// `publish` is called at first, and whenever a table on show may have changed.
    pub fn start(
        data_dir: &Path,
        shown: Category,
        publish: impl Fn(ScoresUpdate) + Send + 'static,
    ) -> io::Result<Scores> {
        let (jobs, queue) = channel();
        let (path, (rounds, report, failure)) = (data_dir.join(FILE_NAME), Default::default());
        let shown = BTreeSet::from([shown]);
        let keeper = Keeper { path, rounds, shown: shown.clone(), report, failure };
        let thread = thread::Builder::new().name("scores".into());
        let thread = thread.spawn(move || keeper.run(&queue, publish))?;
        Ok(Scores { jobs, saves_asked: 0, shown, thread })
    }

    /// A round may be saved again and again as it goes on, and each ship keeps one row. Returns
    /// the save's number.
    pub fn save(&mut self, room: RoomId, round: RoundResult) -> u64 {
        self.saves_asked += 1;
        let _ = self.jobs.send(Job::Save(room, round));
        self.saves_asked
    }

    pub fn last_save(&self) -> u64 {
        self.saves_asked
    }

    /// No more of this room's round will come.
    pub fn close(&self, room: RoomId) {
        let _ = self.jobs.send(Job::Close(room));
    }

    /// From now on.
    pub fn show(&mut self, category: Category) {
        if self.shown.insert(category) {
            let _ = self.jobs.send(Job::Show(category));
        }
    }

    /// Waits for a last try at whatever is unsaved.
    pub fn finish(self) {
        drop(self.jobs);
        let _ = self.thread.join();
    }
}

struct Keeper {
    path: PathBuf,
    /// The latest round of each room, with that room, and any earlier ones that are unsaved.
    rounds: VecDeque<(Option<RoomId>, RoundRows)>,
    shown: BTreeSet<Category>,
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
        self.rounds.into_iter().for_each(|(_, round)| round.give_up());
    }

    fn is_saved(&self) -> bool {
        self.rounds.iter().all(|(_, round)| round.is_saved())
    }

    /// Says whether the file is needed.
    fn take(&mut self, job: Job) -> bool {
        let (room, result) = match job {
            Job::Save(room, result) => (room, result),
            Job::Close(room) => {
                self.retire(room);
                return false;
            }
            Job::Show(category) => return self.shown.insert(category),
        };
        self.report.saves_tried += 1;
        let same = self.rounds.iter().position(|(of, it)| *of == Some(room) && it.is_of(&result));
        let (_, mut round) = same.and_then(|index| self.rounds.remove(index)).unwrap_or_default();
        round.update(result, UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().cast_signed());
        self.retire(room);
        if self.rounds.len() >= MAX_UNSAVED_ROUNDS {
            let oldest = self.rounds.iter().position(|(of, _)| of.is_none());
            oldest
                .and_then(|index| self.rounds.remove(index))
                .into_iter()
                .for_each(|it| it.1.give_up());
        }
        self.rounds.push_back((Some(room), round));
        !self.is_saved()
    }

    /// Forgets a room's round, as soon as that is saved.
    fn retire(&mut self, room: RoomId) {
        self.rounds.retain_mut(|(of, round)| {
            of.take_if(|of| *of == room);
            of.is_some() || !round.is_saved()
        });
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
        if let Ok(best) = best.or_else(|_| self.read(&Table::open_frozen(&self.path)?)) {
            self.report.best = best;
        }
        self.report.clone()
    }

    /// The file is opened for each save, so the host may move or replace it in between.
    fn save_and_read(&mut self) -> Result<BTreeMap<Category, Vec<HighScore>>, TableError> {
        let mut table = Table::open(&self.path)?;
        // All rooms share one transaction, since each waits for the disk.
        if self.rounds.iter().any(|(_, round)| round.changes().next().is_some()) {
            table.replace(self.rounds.iter().flat_map(|(_, round)| round.changes()))?;
        }
        self.rounds.iter_mut().for_each(|(_, round)| round.note_saved());
        self.read(&table)
    }

    fn read(&self, table: &Table) -> Result<BTreeMap<Category, Vec<HighScore>>, TableError> {
        self.shown.iter().map(|&category| Ok((category, table.best(category)?))).collect()
    }
}
