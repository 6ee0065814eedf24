//! A player's kept files, on a disk that is waited for only so long.

use std::cell::RefCell;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use ejecta_game::platform::Store;
use ejecta_room::replay::{BlockSink, Problem, Replay, ReplayError};
use ejecta_system::storage;

use super::solo_replays::SoloReplay;

const WAIT_IN_A_FRAME: Duration = Duration::from_millis(500);
const WAIT_OTHERWISE: Duration = Duration::from_secs(5);

/// How long the disk is waited for.
#[derive(Clone, Debug, Default)]
pub(super) struct Patience {
    in_frames: Arc<AtomicBool>,
}

impl Patience {
    pub fn get(&self) -> Duration {
        if self.in_frames.load(Ordering::Relaxed) { WAIT_IN_A_FRAME } else { WAIT_OTHERWISE }
    }
}

#[derive(Debug, Default)]
pub struct Files {
    patience: Patience,
    /// When the last job began, and a channel that closes when it ends.
    last_job: RefCell<Option<(Instant, Receiver<()>)>>,
}

impl Files {
    pub fn set_in_frames(&self, in_frames: bool) {
        self.patience.in_frames.store(in_frames, Ordering::Relaxed);
    }

    /// Jobs run in order, and a stall is waited for once, however many jobs meet it.
    fn run<T: Send + 'static>(
        &self,
        path: &Path,
        job: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        if let Some((began, ended)) = &*self.last_job.borrow() {
            let wait = self.patience.get().saturating_sub(began.elapsed());
            if ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                return Err(stalled());
            }
        }
        let (path, (answer, answered), (running, ended)) = (path.to_owned(), channel(), channel());
        thread::Builder::new().name("disk".into()).spawn(move || {
            let result = job(&path);
            drop(running);
            let _ = answer.send(result);
        })?;
        self.last_job.replace(Some((Instant::now(), ended)));
        answered.recv_timeout(self.patience.get()).unwrap_or_else(|_| Err(stalled()))
    }
}

impl Store for Files {
    fn read(&self, path: &Path, most: u64) -> io::Result<Option<Vec<u8>>> {
        self.run(path, move |path| storage::read_up_to(plain_file(path)?, most))
    }

    fn replace(&self, path: &Path, text: &str) -> io::Result<()> {
        let text = text.to_owned();
        self.run(path, move |path| storage::replace(path, &text))
    }

    fn exists(&self, path: &Path) -> io::Result<bool> {
        self.run(path, Path::try_exists)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let to = to.to_owned();
        self.run(from, |from| fs::rename(from, to))
    }

    fn create_replay(&self, path: &Path) -> io::Result<Box<dyn BlockSink>> {
        Ok(Box::new(SoloReplay::start(path.into(), self.patience.clone())?))
    }

    fn open_replay(&self, path: &Path) -> Result<Replay, ReplayError> {
        let file = self.run(path, |path| File::open(plain_file(path)?));
        Replay::new(path, file.map_err(|error| Problem::from(error).at(path))?)
    }
}

pub(super) fn stalled() -> io::Error {
    io::Error::new(ErrorKind::TimedOut, "the disk does not answer")
}

/// Opening a pipe would wait for ever.
fn plain_file(path: &Path) -> io::Result<&Path> {
    match path.metadata() {
        Ok(found) if !found.is_file() => Err(io::Error::other("it is not a plain file")),
        _ => Ok(path),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stalled_disk_is_given_up_and_used_again_when_it_answers() {
        let (files, (wake, stall)) = (Files::default(), channel::<()>());
        files.set_in_frames(true);
        let stuck = files.run(Path::new(""), move |_| Ok(stall.recv()));
        assert_eq!(stuck.unwrap_err().kind(), ErrorKind::TimedOut);
        assert_eq!(files.exists(Path::new(".")).unwrap_err().kind(), ErrorKind::TimedOut);
        drop(wake);
        let _ = files.last_job.borrow().as_ref().unwrap().1.recv();
        files.set_in_frames(false);
        assert!(files.exists(Path::new(".")).unwrap());
    }
}
