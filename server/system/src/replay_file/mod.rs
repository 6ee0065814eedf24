//! Replays as files. A thread compresses and writes them, so that a tick does neither.

mod claim;
mod rotation;

use std::fs::File;
use std::io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::thread::{self, JoinHandle};

use claim::{claim, is_stream, refuse_other_kinds};
use ejecta_room::replay::{
    Block, BlockSink, COMPRESSION_LEVEL, Problem, Recorder, Replay, ReplayError, signature,
};
use ejecta_sim::world::World;
use rotation::Rotation;

use crate::storage::refuse_pipe;

const QUEUED_BLOCKS: usize = 32;

/// What gives way when the disk cannot keep up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backpressure {
    /// The replay: it skips a stretch, and the game never waits.
    Skip,
    /// The game: it waits, and the same game always gives the same file.
    Wait,
}

pub fn open(path: &Path) -> Result<Replay, ReplayError> {
    Replay::new(path, File::open(path).map_err(|error| Problem::from(error).at(path))?)
}

/// Replaces a finished replay at `path`, but no other file, and records `world` as the first tick.
pub fn record(
    path: &Path,
    world: &World,
    backpressure: Backpressure,
) -> Result<Recorder, ReplayError> {
    let file = if is_stream(path) {
        File::create(path)
    } else {
        claim(path).and_then(|file| file.set_len(0).map(|()| file))
    };
    let sink = file.and_then(|file| WriterThread::start(file, backpressure));
    Recorder::new(path, sink.map_err(|error| Problem::Unwritable(error).at(path))?, world)
}

/// Replaces any file at `path`.
pub fn create(path: &Path, backpressure: Backpressure) -> io::Result<Box<dyn BlockSink>> {
    WriterThread::start(File::create(path)?, backpressure)
}

/// For a server. It touches no file before its first block, keeps earlier replays within
/// `budget_bytes`, and outlasts a disk that fails. Only a wrong path is an error.
pub fn rotate(path: &Path, budget_bytes: u64) -> io::Result<Box<dyn BlockSink>> {
    refuse_pipe(path)?;
    if is_stream(path) {
        return create(path, Backpressure::Skip);
    }
    refuse_other_kinds(path)?;
    let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    match tempfile::tempfile_in(real.parent().unwrap_or(&real)) {
        Err(error) if !matches!(error.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem) => {
            return Err(error.kind().into());
        }
        _ => {}
    }
    let mut rotation = Rotation::new(&real, budget_bytes);
    WriterThread::spawn(
        Backpressure::Skip,
        move |is_key, packed| Ok(rotation.store(is_key, packed)),
    )
}

#[derive(Debug)]
struct WriterThread {
    wants_key: Arc<AtomicBool>,
    backpressure: Backpressure,
    queue: SyncSender<Block>,
    /// `None` once it has failed.
    thread: Option<JoinHandle<io::Result<()>>>,
}

impl WriterThread {
    fn start(
        mut out: impl Write + Send + 'static,
        backpressure: Backpressure,
    ) -> io::Result<Box<dyn BlockSink>> {
        let mut head = signature();
        WriterThread::spawn(backpressure, move |_, packed| {
            out.write_all(&std::mem::take(&mut head))?;
            out.write_all(packed).map(|()| false)
        })
    }

    /// `store` is given each packed block and whether it is a key, and says whether it wants one.
    fn spawn(
        backpressure: Backpressure,
        mut store: impl FnMut(bool, &[u8]) -> io::Result<bool> + Send + 'static,
    ) -> io::Result<Box<dyn BlockSink>> {
        let (queue, blocks) = sync_channel::<Block>(QUEUED_BLOCKS);
        let wants_key = Arc::new(AtomicBool::new(false));
        let wish = Arc::clone(&wants_key);
        let write = move || {
            let mut compressor = zstd::bulk::Compressor::new(COMPRESSION_LEVEL)?;
            for block in blocks.iter().filter(|block| block.frames > 0) {
                let packed = block.pack(&compressor.compress(&block.bytes)?)?;
                wish.store(store(block.key, &packed)?, Ordering::Relaxed);
            }
            Ok(())
        };
        let thread = Some(thread::Builder::new().name("replay".into()).spawn(write)?);
        Ok(Box::new(WriterThread { wants_key, backpressure, queue, thread }))
    }
}

impl BlockSink for WriterThread {
    fn push(&mut self, block: Block) -> io::Result<bool> {
        let sent = match self.backpressure {
            Backpressure::Skip => self.queue.try_send(block),
            Backpressure::Wait => self.queue.send(block).map_err(TrySendError::from),
        };
        match sent {
            Ok(()) => Ok(true),
            Err(TrySendError::Disconnected(_)) => join(self.thread.take()).map(|()| false),
            Err(TrySendError::Full(_)) => {
                tracing::warn!("the disk is too slow: the replay skips a second");
                Ok(false)
            }
        }
    }

    fn wants_key(&mut self) -> bool {
        self.wants_key.swap(false, Ordering::Relaxed)
    }

    fn finish(self: Box<Self>, last: Block) -> io::Result<()> {
        let WriterThread { queue, thread, .. } = *self;
        // If this fails, the thread says why.
        let _ = queue.send(last);
        drop(queue);
        join(thread)
    }
}

fn join(thread: Option<JoinHandle<io::Result<()>>>) -> io::Result<()> {
    thread.map_or(Ok(()), |thread| {
        thread.join().unwrap_or_else(|_| Err(io::Error::other("its thread failed")))
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;
    use std::sync::mpsc::{Receiver, channel};

    use ejecta_shared::pilot::Observation;
    use ejecta_shared::rules::Rules;
    use ejecta_shared::state::Controller;
    use ejecta_shared::time::ticks;
    use ejecta_sim::game::Game;

    use super::*;

    fn game_on(disk: impl Write + Send + 'static, backpressure: Backpressure) -> (Game, Recorder) {
        let mut rules = Rules::default();
        rules.pursuer.count = Some(0);
        let game = Game::new(rules.into(), 7, &[("Ada", Controller::Pilot)]);
        let recorder = Recorder::new(
            Path::new("disk"),
            WriterThread::start(disk, backpressure).unwrap(),
            game.world(),
        );
        (game, recorder.unwrap())
    }

    /// Takes nothing until its gate is dropped.
    struct StalledDisk {
        gate: Receiver<()>,
        bytes: Arc<Mutex<Vec<u8>>>,
    }

    impl Write for StalledDisk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let _ = self.gate.recv();
            self.bytes.lock().unwrap().write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_stalled_disk_costs_a_stretch_of_the_replay_and_no_tick() {
        let ((opener, gate), bytes) = (channel(), Arc::default());
        let disk = StalledDisk { gate, bytes: Arc::clone(&bytes) };
        let (mut game, mut recorder) = game_on(disk, Backpressure::Skip);
        for _ in 0..ticks(40.5) {
            game.step(&[]);
            recorder.record(game.world()).unwrap();
        }
        drop(opener);
        recorder.finish().unwrap();
        let mut replay =
            Replay::new(Path::new("disk"), io::Cursor::new(bytes.lock().unwrap().clone())).unwrap();
        assert!(replay.length() < ticks(35.0).into());
        replay.seek(f64::MAX).unwrap();
        let [mut shown, mut last] = [(); 2].map(|()| Observation::default());
        replay.observe(|_| true, &mut shown);
        game.world().observe(&mut last);
        assert_eq!(
            (shown.tick, shown.rocks.len(), shown.ships[0].lives),
            (last.tick, last.rocks.len(), last.ships[0].lives)
        );
        assert!(
            shown
                .rocks
                .iter()
                .zip(&last.rocks)
                .all(|(a, b)| a.id == b.id && a.pos.distance(b.pos) < 0.07)
        );
    }

    #[test]
    fn a_recording_replaces_only_a_finished_replay() {
        let (folder, game) = (tempfile::tempdir().unwrap(), Game::new(Arc::default(), 7, &[]));
        let (replay, config) = (folder.path().join("game.ejr"), folder.path().join("a.toml"));
        let start = |path| record(path, game.world(), Backpressure::Wait);
        let first = start(&replay).unwrap();
        assert!(start(&replay).unwrap_err().to_string().contains("another program"));
        first.finish().unwrap();
        start(&replay).unwrap().finish().unwrap();
        assert!(!open(&replay).unwrap().is_cut());

        std::fs::write(&config, "seed = 7").unwrap();
        assert!(start(&config).is_err() && rotate(&config, 1 << 20).is_err());
        assert_eq!(std::fs::read_to_string(&config).unwrap(), "seed = 7");
    }

    #[test]
    fn each_part_of_a_rotated_replay_plays_and_no_tick_is_lost_between_them() {
        let folder = tempfile::tempdir().unwrap();
        let mut rotation = Rotation::new(&folder.path().join("game.ejr"), 1 << 18);
        let store = move |is_key, packed: &[u8]| Ok(rotation.store(is_key, packed));
        let sink = WriterThread::spawn(Backpressure::Wait, store).unwrap();
        let mut recorder = Recorder::blank(folder.path(), sink);
        let mut rules = Rules::default();
        (rules.pursuer.count, rules.rocks.count, rules.ship.lives) = (Some(0), Some(200), 99);
        let mut game = Game::new(rules.into(), 7, &[("Ada", Controller::Pilot)]);
        for _ in 0..ticks(80.0) {
            game.step(&[]);
            recorder.record(game.world()).unwrap();
        }
        recorder.finish().unwrap();
        let parts = std::fs::read_dir(&folder).unwrap().map(|part| part.unwrap().path());
        let frames: Vec<u64> = parts.map(|part| open(&part).unwrap().length() + 1).collect();
        assert!(
            frames.len() > 1 && frames.iter().sum::<u64>() == u64::from(ticks(80.0)),
            "{frames:?}"
        );
    }

    #[test]
    fn a_full_disk_is_told_once_and_the_game_goes_on() {
        let (mut game, mut recorder) = game_on(io::Cursor::new([0; 4_000]), Backpressure::Wait);
        let step = |_| {
            game.step(&[]);
            recorder.record(game.world()).err()
        };
        let errors: Vec<_> = (0..ticks(90.0)).filter_map(step).collect();
        assert_eq!(errors.len(), 1);
        assert!(errors[0].to_string().starts_with("disk: cannot write the replay"));
    }
}
