//! Records a game. A tick only encodes what changed; a sink compresses it and stores it.

use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ejecta_shared::rules::Rules;
use ejecta_shared::time::ticks;
use ejecta_sim::trace::BotAnswer;
use ejecta_sim::world::World;

use super::block::Block;
use super::capture::capture;
use super::error::{Problem, ReplayError, TOO_MANY_THINGS};
use super::state::ReplayState;

/// A crash or a cut loses at most one block.
const BLOCK_FRAMES: u32 = ticks(1.0);
const FULL_BLOCK_BYTES: usize = 1 << 20;

/// A key repeats the whole state so that a seek can start there. One is due once the changes since
/// the last outweigh it by this much, which bounds both the waste and the work of a seek.
const CHANGES_PER_KEY: usize = 8;
const MIN_BYTES_BETWEEN_KEYS: usize = 128 << 10;

/// Where a recording goes: the signature, and then each block, packed.
pub trait BlockSink: Debug + Send {
    /// Says whether it took the block. If not, the replay skips that stretch.
    fn push(&mut self, block: Block) -> io::Result<bool>;

    /// Asked after each block. A sink that can begin a new file needs a key to begin it with.
    fn wants_key(&mut self) -> bool {
        false
    }

    /// Takes the last block, which may be empty, and returns once all are stored.
    fn finish(self: Box<Self>, last: Block) -> io::Result<()>;
}

#[derive(Debug)]
pub struct Recorder {
    path: PathBuf,
    /// `None` once the replay is finished, or has failed.
    sink: Option<Box<dyn BlockSink>>,
    block: Block,
    state: ReplayState,
    /// Those of the last key. `None` when the next frame must be a key.
    rules: Option<Arc<Rules>>,
    bytes_until_key: usize,
}

impl Recorder {
    /// Records `world` as the first tick. `path` names the replay in errors.
    pub fn new(
        path: &Path,
        sink: Box<dyn BlockSink>,
        world: &World,
    ) -> Result<Recorder, ReplayError> {
        let mut recorder = Recorder::blank(path, sink);
        recorder.record(world)?;
        recorder.flush()?;
        Ok(recorder)
    }

    /// Gives the sink no frame until the first is recorded.
    pub fn blank(path: &Path, sink: Box<dyn BlockSink>) -> Recorder {
        let (block, state, rules, bytes_until_key) = Default::default();
        Recorder { path: path.into(), sink: Some(sink), block, state, rules, bytes_until_key }
    }

    /// Call it after each step. A failure is told once, and ends the recording.
    pub fn record(&mut self, world: &World) -> Result<(), ReplayError> {
        self.record_answered(world, &[])
    }

    /// The same, with the drawings of the answers that stood in the step, in the order of their ships.
    pub fn record_answered(
        &mut self,
        world: &World,
        answers: &[BotAnswer],
    ) -> Result<(), ReplayError> {
        if self.sink.is_none() {
            return Ok(());
        }
        let same_rules = self.rules.as_ref().is_some_and(|rules| Arc::ptr_eq(rules, world.rules()));
        let runs_on = same_rules && world.tick().0 > self.state.tick;
        let key = !runs_on || self.bytes_until_key == 0;
        if key {
            self.flush()?;
            (self.state, self.rules) = (ReplayState::default(), Some(world.rules().clone()));
            self.block.key = true;
        }
        let bytes = match self.append(world, answers, key) {
            Ok(bytes) => bytes,
            Err(error) => return self.close().and(Err(self.unwritable(error))),
        };
        self.bytes_until_key = if key {
            MIN_BYTES_BETWEEN_KEYS.max(bytes * CHANGES_PER_KEY)
        } else {
            self.bytes_until_key.saturating_sub(bytes)
        };
        if self.block.frames >= BLOCK_FRAMES || self.block.bytes.len() >= FULL_BLOCK_BYTES {
            self.flush()?;
        }
        Ok(())
    }

    /// Sends what has been recorded on its way to the disk, as when the game pauses.
    pub fn flush(&mut self) -> Result<(), ReplayError> {
        let block = std::mem::take(&mut self.block);
        let Some(sink) = self.sink.as_mut().filter(|_| block.frames > 0) else {
            return Ok(());
        };
        match sink.push(block) {
            Ok(true) if !sink.wants_key() => {}
            Ok(_) => self.rules = None,
            Err(error) => {
                self.sink = None;
                return Err(self.unwritable(error));
            }
        }
        Ok(())
    }

    /// Waits until everything is written. Dropping a recorder does too, and logs a failure.
    pub fn finish(mut self) -> Result<(), ReplayError> {
        self.close()
    }

    /// Gives the frame's size.
    fn append(&mut self, world: &World, answers: &[BotAnswer], key: bool) -> io::Result<usize> {
        let mut frame = capture(world, answers, &self.state);
        frame.rules = key.then(|| world.rules().to_json());
        let bytes = frame.encode(&mut self.block.bytes).map_err(io::Error::other)?;
        self.state.apply(frame);
        if !self.state.is_within_limits() {
            self.block.bytes.truncate(self.block.bytes.len() - bytes);
            return Err(io::Error::other(TOO_MANY_THINGS));
        }
        self.block.frames += 1;
        Ok(bytes)
    }

    fn close(&mut self) -> Result<(), ReplayError> {
        let Some(sink) = self.sink.take() else { return Ok(()) };
        sink.finish(std::mem::take(&mut self.block)).map_err(|error| self.unwritable(error))
    }

    fn unwritable(&self, error: io::Error) -> ReplayError {
        Problem::Unwritable(error).at(&self.path)
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        if let Err(error) = self.close() {
            tracing::error!(error = error.to_string(), "the replay is incomplete");
        }
    }
}
