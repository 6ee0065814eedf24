//! Small files that outlive the program: where they go, and how they are replaced in one step.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use directories::ProjectDirs;
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

const MAX_MEBIBYTES: u64 = 16;
/// How long another program may hold a file before a change to it fails.
pub const LOCK_PATIENCE: Duration = Duration::from_secs(2);
const LOCK_RETRY: Duration = Duration::from_millis(5);

/// `None` for a user with no home.
pub fn user_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "ejecta")
}

/// Where a server keeps its files unless it is told.
pub fn default_data_dir() -> Option<PathBuf> {
    Some(user_folders()?.data_dir().join("server"))
}

/// Opening a named pipe would wait for its other end, perhaps for ever.
pub fn refuse_pipe(path: &Path) -> io::Result<()> {
    match path.metadata() {
        #[cfg(unix)]
        Ok(file) if std::os::unix::fs::FileTypeExt::is_fifo(&file.file_type()) => {
            Err(io::Error::other("it is a pipe, not a file"))
        }
        Ok(file) if file.is_dir() => Err(ErrorKind::IsADirectory.into()),
        _ => Ok(()),
    }
}

/// `None` if there is no such file. It stops one byte past `most`, which tells that there is more.
pub fn read_up_to(path: &Path, most: u64) -> io::Result<Option<Vec<u8>>> {
    refuse_pipe(path)?;
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        read => read.map(|_| Some(bytes)),
    }
}

/// Whenever the program dies, the file is whole: old or new. Only its owner can read it.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A file that is a link, as into a repository of dotfiles, stays one.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    draft(&path, text)?.persist(&path)?;
    Ok(())
}

/// A temporary file beside `path`, which is its owner's alone from birth.
fn draft(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let mut draft = NamedTempFile::new_in(make_folder_of(path)?)?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

pub fn make_folder_of(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder).map(|()| folder)
}

#[derive(Debug, thiserror::Error)]
#[error("{} {fault}", path.display())]
pub struct StorageError {
    path: PathBuf,
    pub fault: StorageFault,
}

#[derive(Debug, thiserror::Error)]
pub enum StorageFault {
    #[error("cannot be read: {0}{advice}", advice = advice_on(.0))]
    Unreadable(io::Error),
    #[error("cannot be written: {0}")]
    Unwritable(io::Error),
    #[error("is damaged ({0}); restore it, mend it or move it away")]
    Damaged(String),
    #[error("has format {0}, which needs a later release of Ejecta")]
    Later(u32),
}

/// As after a restore by root.
fn advice_on(error: &io::Error) -> &'static str {
    match error.kind() {
        ErrorKind::PermissionDenied => "; make this program's user its owner",
        _ => "",
    }
}

/// A JSON object with the number of its format. One that cannot be read is never overwritten.
#[derive(Clone, Debug)]
pub struct JsonFile {
    pub path: PathBuf,
    pub format: u32,
}

#[derive(Serialize, Deserialize)]
struct Numbered<T> {
    format: u32,
    #[serde(flatten)]
    contents: T,
}

impl JsonFile {
    /// `None` if there is no such file.
    pub fn read<T: DeserializeOwned>(&self) -> Result<Option<T>, StorageError> {
        let most = MAX_MEBIBYTES << 20;
        let read = read_up_to(&self.path, most)
            .map_err(|error| self.error(StorageFault::Unreadable(error)));
        let Some(bytes) = read? else { return Ok(None) };
        if bytes.len() as u64 > most {
            return Err(self.damaged(format_args!("it is over {MAX_MEBIBYTES} MiB")));
        }
        self.parse(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)).map(Some)
    }

    /// Changes the file as it is now. Of two programs that do so at once, neither loses its change.
    pub fn amend<T>(&self, change: impl FnOnce(&mut T)) -> Result<(), StorageError>
    where
        T: Default + Serialize + DeserializeOwned,
    {
        self.amend_or(T::default, change)
    }

    /// As `amend`, starting from `missing` if there is no such file.
    pub fn amend_or<T: Serialize + DeserializeOwned>(
        &self,
        missing: impl FnOnce() -> T,
        change: impl FnOnce(&mut T),
    ) -> Result<(), StorageError> {
        let unwritable = |error| self.error(StorageFault::Unwritable(error));
        let _lock = self.lock().map_err(unwritable)?;
        let mut contents = self.read()?.unwrap_or_else(missing);
        change(&mut contents);
        self.text_of(&contents).and_then(|text| replace(&self.path, &text)).map_err(unwritable)
    }

    /// Leaves alone a file that is there, so of two programs that start together, one wins.
    pub fn create(&self, contents: &impl Serialize) -> Result<(), StorageError> {
        let create = || match draft(&self.path, &self.text_of(contents)?)?
            .persist_noclobber(&self.path)
        {
            Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
            _ => Ok(()),
        };
        create().map_err(|error| self.error(StorageFault::Unwritable(error)))
    }

    pub fn damaged(&self, why: impl std::fmt::Display) -> StorageError {
        self.error(StorageFault::Damaged(clean_line(&why.to_string(), MAX_CHAT_CHARS)))
    }

    /// The number first, since a later format may have any shape.
    fn parse<T: DeserializeOwned>(&self, json: &[u8]) -> Result<T, StorageError> {
        let head: Numbered<()> = serde_json::from_slice(json).map_err(|why| self.damaged(why))?;
        if head.format > self.format {
            return Err(self.error(StorageFault::Later(head.format)));
        }
        serde_json::from_slice(json).map_err(|why| self.damaged(why))
    }

    fn text_of(&self, contents: &impl Serialize) -> io::Result<String> {
        Ok(serde_json::to_string_pretty(&Numbered { format: self.format, contents })? + "\n")
    }

    fn lock(&self) -> io::Result<File> {
        make_folder_of(&self.path)?;
        let (path, deadline) = (self.path.with_extension("lock"), Instant::now() + LOCK_PATIENCE);
        refuse_pipe(&path)?;
        let file = File::create(&path)?;
        while let Err(error) = file.try_lock() {
            match error {
                TryLockError::Error(error) => return Err(error),
                _ if Instant::now() < deadline => std::thread::sleep(LOCK_RETRY),
                _ => {
                    return Err(io::Error::other(format!(
                        "another program holds {}",
                        path.display()
                    )));
                }
            }
        }
        Ok(file)
    }

    fn error(&self, fault: StorageFault) -> StorageError {
        StorageError { path: self.path.clone(), fault }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, Serialize, Deserialize)]
    struct Counter {
        count: u32,
    }

    fn file_in(folder: &tempfile::TempDir) -> JsonFile {
        JsonFile { path: folder.path().join("counter.json"), format: 1 }
    }

    fn count_up(file: &JsonFile) -> Result<(), StorageError> {
        file.amend(|counter: &mut Counter| counter.count += 1)
    }

    #[test]
    fn changes_made_at_once_are_all_kept() {
        let folder = tempfile::tempdir().unwrap();
        let file = file_in(&folder);
        fs::write(&file.path, "\u{feff}{\"format\": 1, \"count\": 100}").unwrap();
        std::thread::scope(|threads| {
            for _ in 0..8 {
                threads.spawn(|| count_up(&file).unwrap());
            }
        });
        file.create(&Counter::default()).unwrap();
        assert_eq!(file.read::<Counter>().unwrap().unwrap().count, 108);
    }

    #[cfg(unix)]
    #[test]
    fn a_new_file_is_its_owners_alone_from_birth() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        file_in(&folder).create(&Counter::default()).unwrap();
        assert_eq!(file_in(&folder).path.metadata().unwrap().permissions().mode() & 0o077, 0);
    }

    #[test]
    fn a_damaged_or_later_file_is_named_and_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let file = file_in(&folder);
        for (text, words) in [
            ("", "counter.json is damaged"),
            ("{\"format\": 1, \"count\": \"\\u001b[2J\"}", "counter.json is damaged"),
            ("{\"format\": 2, \"count\": [\"of another shape\"]}", "counter.json has format 2"),
        ] {
            fs::write(&file.path, text).unwrap();
            let error = count_up(&file).unwrap_err().to_string();
            assert!(error.contains(words) && !error.contains('\x1b'), "{error}");
            assert_eq!(fs::read_to_string(&file.path).unwrap(), text);
        }
    }
}
