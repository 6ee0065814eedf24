//! Replays as files. A thread compresses and writes them, so that a tick does neither.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::thread::{self, JoinHandle};

use ejecta_room::replay::{Block, BlockSink, Problem, Recorder, Replay, ReplayError, signature};
use ejecta_sim::world::World;

const COMPRESSION_LEVEL: i32 = 6;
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

/// Replaces any file at `path`, and records `world` as the first tick.
pub fn record(
    path: &Path,
    world: &World,
    backpressure: Backpressure,
) -> Result<Recorder, ReplayError> {
    let sink = create(path, backpressure).map_err(|error| Problem::Unwritable(error).at(path))?;
    Recorder::new(path, sink, world)
}

/// Replaces any file at `path`.
pub fn create(path: &Path, backpressure: Backpressure) -> io::Result<Box<dyn BlockSink>> {
    WriterThread::start(File::create(path)?, backpressure)
}

#[derive(Debug)]
struct WriterThread {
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
        let (queue, blocks) = sync_channel::<Block>(QUEUED_BLOCKS);
        let write = move || {
            let mut compressor = zstd::bulk::Compressor::new(COMPRESSION_LEVEL)?;
            out.write_all(&signature())?;
            let mut blocks = blocks.iter().filter(|block| block.frames > 0);
            blocks.try_for_each(|block| {
                out.write_all(&block.pack(&compressor.compress(&block.bytes)?)?)
            })
        };
        let thread = Some(thread::Builder::new().name("replay".into()).spawn(write)?);
        Ok(Box::new(WriterThread { backpressure, queue, thread }))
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
    use std::sync::mpsc::{Receiver, channel};
    use std::sync::{Arc, Mutex};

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
