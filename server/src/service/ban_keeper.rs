//! The thread that keeps the bans in force and their file alike, in both directions.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use ejecta_system::storage::StorageError;

use super::Refusal;
use super::admin::Answer;
use super::bans::{BanChange, Bans, FILE_NAME};

/// Between looks at the file, and between tries at a change that it refused.
const INTERVAL: Duration = Duration::from_secs(1);

struct Job {
    change: BanChange,
    text: String,
    answer: Answer,
}

/// The file's bans, with the changes that it has yet to take.
#[derive(Clone, Debug, Default)]
pub(super) struct BansUpdate {
    pub bans: Bans,
    changes_seen: u64,
}

#[derive(Debug)]
pub(super) struct BanKeeper {
    jobs: Sender<Job>,
    changes_made: u64,
    thread: JoinHandle<()>,
}

impl BanKeeper {
    /// `bans` is what the file held at the start.
    pub fn start(
        data_dir: &Path,
        bans: Bans,
        publish: impl Fn(BansUpdate) + Send + 'static,
    ) -> io::Result<BanKeeper> {
        let (jobs, queue) = channel();
        let (data_dir, now) = (data_dir.into(), BansUpdate { bans, changes_seen: 0 });
        let worker = Worker { data_dir, now, unwritten: Vec::new(), read_at: None };
        let thread = thread::Builder::new().name("bans".into());
        let thread = thread.spawn(move || worker.run(&queue, publish))?;
        Ok(BanKeeper { jobs, changes_made: 0, thread })
    }

    /// For a change that is in force. The admin is told `text` once the disk has been tried.
    pub fn keep(&mut self, change: BanChange, text: String, answer: Answer) {
        self.changes_made += 1;
        let _ = self.jobs.send(Job { change, text, answer });
    }

    /// An earlier update would undo a change.
    pub fn is_covered_by(&self, update: &BansUpdate) -> bool {
        update.changes_seen == self.changes_made
    }

    /// Waits for a last try at whatever is unwritten.
    pub fn finish(self) {
        drop(self.jobs);
        let _ = self.thread.join();
    }
}

struct Worker {
    data_dir: PathBuf,
    now: BansUpdate,
    unwritten: Vec<BanChange>,
    /// The file's time and size when it was last read.
    read_at: Option<(SystemTime, u64)>,
}

impl Worker {
    fn run(mut self, jobs: &Receiver<Job>, publish: impl Fn(BansUpdate)) {
        loop {
            let is_news = match jobs.recv_timeout(INTERVAL) {
                Ok(job) => {
                    self.take(std::iter::once(job).chain(jobs.try_iter()).collect());
                    true
                }
                Err(RecvTimeoutError::Timeout) => {
                    let _ = self.write();
                    false
                }
                Err(RecvTimeoutError::Disconnected) => break,
            };
            if self.read_if_changed() || is_news {
                publish(self.now.clone());
            }
        }
        if let Err(error) = self.write() {
            let (error, changes) = (error.to_string(), format!("{:?}", self.unwritten));
            tracing::error!(error, changes, "changes to the bans were not saved");
        }
    }

    fn take(&mut self, jobs: Vec<Job>) {
        for job in &jobs {
            self.now.bans.apply(&job.change);
            self.now.changes_seen += 1;
            self.unwritten.push(job.change.clone());
        }
        let failure = self.write().err();
        if let Some(error) = &failure {
            tracing::error!(error = error.to_string(), "cannot save the bans yet");
        }
        for Job { text, answer, .. } in jobs {
            let _ = answer.send(match &failure {
                None => Ok(text),
                Some(why) => {
                    Err(Refusal(format!("{text}; it is saved as soon as it can be: {why}")))
                }
            });
        }
    }

    fn write(&mut self) -> Result<(), StorageError> {
        if !self.unwritten.is_empty() {
            self.now.bans.amend_file(&self.data_dir, &self.unwritten)?;
            tracing::info!(changes = self.unwritten.len(), "bans saved");
            self.unwritten.clear();
        }
        Ok(())
    }

    /// A file that is missing or damaged lifts no ban.
    fn read_if_changed(&mut self) -> bool {
        let file = self.data_dir.join(FILE_NAME).metadata();
        let stamp = file.and_then(|file| Ok((file.modified()?, file.len()))).ok();
        if std::mem::replace(&mut self.read_at, stamp) == stamp {
            return false;
        }
        match Bans::read(&self.data_dir) {
            Ok(Some(mut bans)) => {
                self.unwritten.iter().for_each(|change| bans.apply(change));
                self.now.bans = bans;
                return true;
            }
            Ok(None) => tracing::warn!("{FILE_NAME} is gone: the bans stay in force"),
            Err(error) => tracing::error!(error = error.to_string(), "the bans stay as they were"),
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn start(folder: &Path) -> (BanKeeper, Receiver<BansUpdate>) {
        let (publish, updates) = channel();
        let publish = move |update| _ = publish.send(update);
        (BanKeeper::start(folder, Bans::default(), publish).unwrap(), updates)
    }

    fn ban(keeper: &mut BanKeeper, last: u8) -> Result<String, Refusal> {
        let (answer, answered) = channel();
        keeper.keep(BanChange::Add([192, 0, 2, last].into(), String::new()), "done".into(), answer);
        answered.recv().unwrap()
    }

    fn count_in_file(folder: &Path) -> usize {
        Bans::read(folder).unwrap().unwrap().networks().count()
    }

    #[test]
    fn a_ban_that_the_disk_refused_is_written_once_it_can_be() {
        let folder = tempfile::tempdir().unwrap();
        let (mut keeper, updates) = start(folder.path());
        fs::create_dir(folder.path().join("bans.lock")).unwrap();
        assert!(ban(&mut keeper, 1).unwrap_err().0.contains("cannot be written"));
        assert_eq!(updates.recv().unwrap().bans.networks().count(), 1);
        fs::remove_dir(folder.path().join("bans.lock")).unwrap();
        updates.recv_timeout(INTERVAL * 60).unwrap();
        assert_eq!(count_in_file(folder.path()), 1);
    }

    #[test]
    fn a_file_that_is_deleted_or_damaged_lifts_no_ban() {
        let folder = tempfile::tempdir().unwrap();
        let ((mut keeper, updates), path) = (start(folder.path()), folder.path().join(FILE_NAME));
        ban(&mut keeper, 1).unwrap();
        updates.recv().unwrap();
        fs::write(&path, "{").unwrap();
        assert!(ban(&mut keeper, 2).unwrap_err().0.contains("is damaged"));
        assert_eq!(updates.recv().unwrap().bans.networks().count(), 2);
        fs::remove_file(&path).unwrap();
        keeper.finish();
        assert_eq!(count_in_file(folder.path()), 2);
    }
}
