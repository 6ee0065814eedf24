//! A TOML file that outlives the program: versioned, replaced in one step, and never lost.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::platform::Store;

/// A new key needs no new version, unless it is inside a list. Anything that an older release would
/// misread or drop does.
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("{} was damaged ({cause}), and is now kept as {}", path.display(), aside.display())]
    SetAside { path: PathBuf, aside: PathBuf, cause: String },
    #[error("{} is from a newer Ejecta: it is left alone, and changes are not kept", .0.display())]
    Newer(PathBuf),
    #[error("{} cannot be read ({cause}): it is left alone, and changes are not kept", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("cannot save {}: {cause}", path.display())]
    Unsaved { path: PathBuf, cause: io::Error },
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Debug)]
pub(super) struct KeptFile {
    store: Rc<dyn Store>,
    /// `None` once the file has turned out to be one that we must leave alone.
    path: Option<PathBuf>,
    /// The last save failed, so the next one writes everything.
    is_behind: bool,
    has_been_read: bool,
}

impl KeptFile {
    pub fn new(store: &Rc<dyn Store>, path: PathBuf) -> KeptFile {
        KeptFile { store: store.clone(), path: Some(path), is_behind: false, has_been_read: false }
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// `None` if nothing is kept. After an error, saving cannot harm what the file held.
    pub fn load<T: DeserializeOwned>(&mut self) -> Result<Option<T>, FileError> {
        let Some(path) = self.path.take() else { return Ok(None) };
        let loaded = load(&*self.store, &path).map_err(|error| match error {
            // A slow disk is tried again, unless defaults would then replace what it holds.
            FileError::Unreadable { path, cause }
                if self.has_been_read && cause.kind() == io::ErrorKind::TimedOut =>
            {
                FileError::Unsaved { path, cause }
            }
            error => error,
        });
        self.has_been_read = true;
        if matches!(loaded, Ok(_) | Err(FileError::SetAside { .. } | FileError::Unsaved { .. })) {
            self.path = Some(path);
        }
        loaded
    }

    /// Writes what differs between `old` and `new`. The rest of the file stays as it is now,
    /// whether another window wrote it, or an editor, or a release that has more keys.
    pub fn save<T: Serialize + DeserializeOwned>(&mut self, old: &T, new: &T) -> Vec<FileError> {
        let mut errors = Vec::from_iter(self.load::<T>().err());
        let is_stalled = |errors: &[_]| matches!(errors.last(), Some(FileError::Unsaved { .. }));
        let mut found = None;
        if !is_stalled(&errors) {
            found = self.load().map_err(|error| errors.push(error)).ok().flatten();
        }
        if is_stalled(&errors) {
            self.is_behind = true;
        } else if let Some(path) = &self.path {
            let old = Some(old).filter(|_| !self.is_behind);
            let text = amended(found.unwrap_or_default(), old, new).map_err(io::Error::other);
            let failure = text.and_then(|text| self.store.replace(path, &text)).err();
            self.is_behind = failure.is_some();
            errors.extend(failure.map(|cause| FileError::Unsaved { path: path.clone(), cause }));
        }
        errors
    }
}

fn amended<T: Serialize>(
    mut found: Table,
    old: Option<&T>,
    new: &T,
) -> Result<String, toml::ser::Error> {
    found.remove("version");
    amend(&mut found, old.map(Value::try_from).transpose()?.as_ref(), Table::try_from(new)?);
    Ok(format!("version = {VERSION}\n{}", toml::to_string(&found)?))
}

fn amend(found: &mut Table, old: Option<&Value>, new: Table) {
    for (key, new) in new {
        let old = old.and_then(|old| old.get(&key));
        match (found.get_mut(&key), new) {
            (Some(Value::Table(found)), Value::Table(new)) => amend(found, old, new),
            (Some(_), new) if old == Some(&new) => {}
            (_, new) => drop(found.insert(key, new)),
        }
    }
}

fn load<T: DeserializeOwned>(store: &dyn Store, path: &Path) -> Result<Option<T>, FileError> {
    let unreadable = |cause| FileError::Unreadable { path: path.into(), cause };
    let Some(bytes) = store.read(path, MAX_BYTES).map_err(unreadable)? else { return Ok(None) };
    match parse(&bytes) {
        Ok(Some(value)) => Ok(Some(value)),
        Ok(None) => Err(FileError::Newer(path.into())),
        Err(cause) => {
            let aside = set_aside(store, path).map_err(unreadable)?;
            Err(FileError::SetAside { path: path.into(), aside, cause })
        }
    }
}

/// `None` for a newer version.
fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<Option<T>, String> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err("it is too large".to_owned());
    }
    let text = str::from_utf8(bytes).map_err(|_| "it is not UTF-8 text")?;
    let describe = |error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        let message = ejecta_shared::text::clean_line(error.message(), 100);
        format!("line {}: {message}", before.matches('\n').count() + 1)
    };
    if toml::from_str::<Header>(text).map_err(describe)?.version > VERSION {
        return Ok(None);
    }
    toml::from_str(text).map(Some).map_err(describe)
}

fn set_aside(store: &dyn Store, path: &Path) -> io::Result<PathBuf> {
    let mut aside = path.with_added_extension("damaged");
    let mut number = 1;
    while store.exists(&aside)? {
        number += 1;
        aside = path.with_added_extension(format!("damaged-{number}"));
    }
    store.rename(path, &aside)?;
    Ok(aside)
}
