//! Taking a file to record in, without harming another recording or a file of another kind.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use ejecta_room::replay::SIGNATURE;

use crate::storage::refuse_pipe;

/// Opens or makes `path` without changing it, and keeps other recorders out until it is closed.
/// If one has it, the error is [`ErrorKind::ResourceBusy`].
pub(super) fn claim(path: &Path) -> io::Result<File> {
    refuse_other_kinds(path)?;
    let busy = || io::Error::new(ErrorKind::ResourceBusy, "another program is recording to it");
    open_alone(File::options().write(true).create(true), path)?.ok_or_else(busy)
}

/// Passes a path that is free, or holds a replay or the first bytes of one.
pub(super) fn refuse_other_kinds(path: &Path) -> io::Result<()> {
    refuse_pipe(path)?;
    let mut start = Vec::new();
    match File::open(path).and_then(|file| file.take(SIGNATURE.len() as _).read_to_end(&mut start))
    {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ if SIGNATURE.starts_with(&start) => Ok(()),
        _ => Err(io::Error::other("it holds something else, which is left as it is")),
    }
}

/// A device or a pipe: it keeps nothing, and so is simply written to.
pub(super) fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| !file.is_file() && !file.is_dir())
}

#[cfg(unix)]
fn open_alone(options: &mut OpenOptions, path: &Path) -> io::Result<Option<File>> {
    let file = options.open(path)?;
    // A file system that has no locks can still take a replay.
    Ok((!matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock))).then_some(file))
}

/// A lock on Windows would keep readers out too.
#[cfg(windows)]
fn open_alone(options: &mut OpenOptions, path: &Path) -> io::Result<Option<File>> {
    const SHARE_READ_AND_DELETE: u32 = 0b101;
    const SHARING_VIOLATION: i32 = 32;
    match std::os::windows::fs::OpenOptionsExt::share_mode(options, SHARE_READ_AND_DELETE)
        .open(path)
    {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(None),
        opened => opened.map(Some),
    }
}
