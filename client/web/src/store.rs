//! Kept files in a browser. Text lasts, in its local storage; replays last until the page is closed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ejecta_game::platform::Store;
use ejecta_room::replay::{Block, BlockSink, Problem, Replay, ReplayError, signature};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::page;

/// Hours of solo play.
const MAX_REPLAY_BYTES: usize = 32 << 20;

#[derive(Debug, Default)]
pub struct PageStore {
    replays: RefCell<BTreeMap<PathBuf, Tape>>,
}

fn ask(name: &str, path: &Path, bytes: &[u8]) -> io::Result<Option<Vec<u8>>> {
    page::try_ask(name, &path.to_string_lossy(), bytes).map_err(io::Error::other)
}

impl Store for PageStore {
    fn read(&self, path: &Path, _: u64) -> io::Result<Option<Vec<u8>>> {
        ask("store.read", path, &[])
    }

    fn replace(&self, path: &Path, text: &str) -> io::Result<()> {
        ask("store.write", path, text.as_bytes()).map(drop)
    }

    fn exists(&self, path: &Path) -> io::Result<bool> {
        Ok(self.replays.borrow().contains_key(path) || self.read(path, 0)?.is_some())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut replays = self.replays.borrow_mut();
        if let Some(tape) = replays.remove(from) {
            replays.insert(to.into(), tape);
            return Ok(());
        }
        ask("store.write", to, &self.read(from, 0)?.ok_or(io::ErrorKind::NotFound)?)?;
        ask("store.remove", from, &[]).map(drop)
    }

    fn create_replay(&self, path: &Path) -> io::Result<Box<dyn BlockSink>> {
        let tape = Tape(Arc::new(Mutex::new(signature())));
        self.replays.borrow_mut().insert(path.into(), tape.clone());
        Ok(Box::new(tape))
    }

    fn open_replay(&self, path: &Path) -> Result<Replay, ReplayError> {
        let tape =
            self.replays.borrow().get(path).cloned().ok_or_else(|| Problem::Empty.at(path))?;
        let bytes = tape.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        Replay::new(path, Cursor::new(bytes))
    }
}

#[derive(Clone, Debug)]
struct Tape(Arc<Mutex<Vec<u8>>>);

impl BlockSink for Tape {
    fn push(&mut self, block: Block) -> io::Result<bool> {
        let mut bytes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if bytes.len() > MAX_REPLAY_BYTES {
            return Err(io::Error::other("it is too long for a browser"));
        }
        bytes.extend(
            block.pack(&compress_to_vec(block.bytes.as_slice(), CompressionLevel::Fastest))?,
        );
        Ok(true)
    }

    fn finish(mut self: Box<Self>, last: Block) -> io::Result<()> {
        if last.frames > 0 { self.push(last).map(drop) } else { Ok(()) }
    }
}
