//! Replays: a game's states and events, stored in types of their own so that a file outlives
//! changes to the rules, the minds and the wire. docs/replays.md describes the format.

mod block;
mod capture;
mod event;
mod frame;
mod reader;
mod recorder;
mod stage;
mod table;
#[cfg(test)]
mod tests;
mod view;

use std::io;
use std::path::{Path, PathBuf};

pub use reader::Replay;
pub use recorder::{Pace, Recorder};
pub use view::{RecordedPilot, RecordedRound};

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct ReplayError {
    pub path: PathBuf,
    pub problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("cannot read the replay: {0}")]
    Unreadable(#[from] io::Error),
    #[error("cannot write the replay: {0}")]
    Unwritable(io::Error),
    #[error("this is not an Ejecta replay")]
    Foreign,
    #[error("this replay has format {0}, which needs a later release of Ejecta")]
    TooNew(u16),
    #[error("this replay is cut short before its first tick")]
    Empty,
    #[error("this replay is damaged after its first {sound_bytes} bytes: {cause}")]
    Damaged { sound_bytes: u64, cause: String },
}

impl Problem {
    fn damage(sound_bytes: u64, cause: impl ToString) -> Problem {
        Problem::Damaged { sound_bytes, cause: cause.to_string() }
    }

    fn at(self, path: &Path) -> ReplayError {
        ReplayError { path: path.into(), problem: self }
    }
}
