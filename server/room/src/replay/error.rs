//! Why a replay cannot be read or written.

use std::io;
use std::path::{Path, PathBuf};

pub(super) const TOO_MANY_THINGS: &str = "the game holds too many things";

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
    pub(super) fn damage(sound_bytes: u64, cause: impl ToString) -> Problem {
        Problem::Damaged { sound_bytes, cause: cause.to_string() }
    }

    pub fn at(self, path: &Path) -> ReplayError {
        ReplayError { path: path.into(), problem: self }
    }
}
