//! A player's kept files, on the disk.

use std::path::Path;
use std::{fs, io};

use ejecta_game::platform::Store;
use ejecta_room::replay::{BlockSink, Replay, ReplayError};
use ejecta_system::replay_file::{self, Backpressure};
use ejecta_system::storage;

#[derive(Debug)]
pub struct Files;

impl Store for Files {
    fn read(&self, path: &Path, most: u64) -> io::Result<Option<Vec<u8>>> {
        storage::read_up_to(path, most)
    }

    fn replace(&self, path: &Path, text: &str) -> io::Result<()> {
        storage::replace(path, text)
    }

    fn exists(&self, path: &Path) -> io::Result<bool> {
        path.try_exists()
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn create_replay(&self, path: &Path) -> io::Result<Box<dyn BlockSink>> {
        storage::make_folder_of(path)?;
        replay_file::create(path, Backpressure::Skip)
    }

    fn open_replay(&self, path: &Path) -> Result<Replay, ReplayError> {
        replay_file::open(path)
    }
}
