//! The replays of solo games: the latest under its own name, and some before it in a folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};
use std::thread;
use std::time::Duration;

use ejecta_room::replay::{Block, BlockSink};
use ejecta_system::replay_file::{self, Backpressure};

use super::files::{Patience, stalled};

const EARLIER_KEPT: usize = 9;
const QUEUED_BLOCKS: usize = 32;
const LOCK_TRIES: u32 = 100;
const LOCK_PAUSE: Duration = Duration::from_millis(20);

/// Even the file is made by its thread, so a game starts at once on any disk.
#[derive(Debug)]
pub(super) struct SoloReplay {
    queue: SyncSender<Block>,
    ended: Receiver<io::Result<()>>,
    patience: Patience,
}

impl SoloReplay {
    pub fn start(path: PathBuf, patience: Patience) -> io::Result<SoloReplay> {
        let ((queue, blocks), (end, ended)) = (sync_channel(QUEUED_BLOCKS), sync_channel(1));
        thread::Builder::new().name("solo replay".into()).spawn(move || {
            // The queue outlives the answer, so whoever finds it closed can read why.
            let _ = end.send(write(&path, &blocks));
        })?;
        Ok(SoloReplay { queue, ended, patience })
    }
}

impl BlockSink for SoloReplay {
    fn push(&mut self, block: Block) -> io::Result<bool> {
        match self.queue.try_send(block) {
            Err(TrySendError::Disconnected(_)) => {
                self.ended.try_recv().unwrap_or(Ok(())).map(|()| false)
            }
            sent => Ok(sent.is_ok()),
        }
    }

    fn finish(mut self: Box<Self>, last: Block) -> io::Result<()> {
        self.push(last)?;
        drop(self.queue);
        self.ended.recv_timeout(self.patience.get()).unwrap_or_else(|_| Err(stalled()))
    }
}

fn write(path: &Path, blocks: &Receiver<Block>) -> io::Result<()> {
    let folder = path.with_file_name("replays");
    fs::create_dir_all(&folder)?;
    let turn = take_turn(&folder)?;
    set_aside(path, &folder)?;
    let mut sink = replay_file::create(path, Backpressure::Wait)?;
    // Tells other windows to spare it. On Windows a lock would stop the writing too.
    let _in_use = File::open(path).inspect(|file| _ = cfg!(unix) && file.try_lock_shared().is_ok());
    drop(turn);
    blocks.iter().try_for_each(|block| sink.push(block).map(drop))?;
    sink.finish(Block::default())
}

/// Two windows that start at once must not pick the same number.
fn take_turn(folder: &Path) -> io::Result<File> {
    let lock = File::options().read(true).append(true).create(true).open(folder.join(".lock"))?;
    for _ in 0..LOCK_TRIES {
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => thread::sleep(LOCK_PAUSE),
            // A disk with no locks still keeps replays.
            _ => return Ok(lock),
        }
    }
    Err(io::Error::other("another window holds the folder of replays"))
}

/// A window that is still writing to the file goes on doing so under its new name.
fn set_aside(latest: &Path, folder: &Path) -> io::Result<()> {
    let path_of = |number: u64| folder.join(format!("solo-{number}.ejr"));
    let number_of = |entry: fs::DirEntry| {
        entry.file_name().to_str()?.strip_prefix("solo-")?.strip_suffix(".ejr")?.parse().ok()
    };
    let mut numbers: Vec<u64> = fs::read_dir(folder)?.flatten().filter_map(number_of).collect();
    numbers.sort_unstable();
    let next = numbers.last().map_or(Some(1), |last| last.checked_add(1));
    let next = next.ok_or_else(|| io::Error::other("the folder of replays has no number left"))?;
    match fs::rename(latest, path_of(next)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        renamed => renamed?,
    }
    for old in numbers.into_iter().rev().skip(EARLIER_KEPT - 1).map(path_of) {
        let is_busy = |file: File| matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if old.is_file() && !File::open(&old).is_ok_and(is_busy) {
            // One that cannot go only takes up room.
            let _ = fs::remove_file(old);
        }
    }
    Ok(())
}
