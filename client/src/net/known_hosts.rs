//! The fingerprint that each server had on first contact, as ssh keeps them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use ejecta_server::net::Fingerprint;
use serde::{Deserialize, Serialize};

use super::{Address, Failure};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct KnownHosts {
    pub path: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    #[serde(default)]
    hosts: BTreeMap<String, Fingerprint>,
}

impl KnownHosts {
    /// `None` for an account with no home.
    pub fn of_this_user() -> Option<KnownHosts> {
        let folders = directories::ProjectDirs::from("", "", "ejecta")?;
        Some(KnownHosts { path: folders.data_dir().join("known_hosts.json") })
    }

    pub fn pinned(&self, address: &Address) -> Result<Option<Fingerprint>, Failure> {
        Ok(self.read()?.hosts.get(&address.to_string()).copied())
    }

    pub fn pin(&self, address: &Address, fingerprint: Fingerprint) -> Result<(), Failure> {
        let cannot_write = |error: io::Error| {
            Failure::Local(format!("cannot write {}: {error}", self.path.display()))
        };
        // Held while reading and writing, so that two clients at once both keep their pins.
        let _lock = self.lock().map_err(cannot_write)?;
        let mut stored = self.read()?;
        stored.hosts.insert(address.to_string(), fingerprint);
        self.write(&stored).map_err(cannot_write)
    }

    fn read(&self) -> Result<Stored, Failure> {
        let path = self.path.display();
        let bytes = match std::fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Stored { format: FORMAT, hosts: BTreeMap::new() });
            }
            other => {
                other.map_err(|error| Failure::Local(format!("cannot read {path}: {error}")))?
            }
        };
        match serde_json::from_slice::<Stored>(&bytes) {
            Ok(stored) if stored.format <= FORMAT => Ok(stored),
            Ok(stored) => Err(Failure::Local(format!(
                "{path} has format {}, which needs a later release",
                stored.format
            ))),
            Err(error) => {
                Err(Failure::Local(format!("{path} is damaged ({error}); mend it or move it away")))
            }
        }
    }

    fn lock(&self) -> io::Result<std::fs::File> {
        std::fs::create_dir_all(self.folder())?;
        let file = std::fs::File::create(self.path.with_extension("lock"))?;
        file.lock()?;
        Ok(file)
    }

    fn write(&self, stored: &Stored) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(self.folder())?;
        writeln!(file, "{}", serde_json::to_string_pretty(stored)?)?;
        file.as_file().sync_all()?;
        file.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }

    fn folder(&self) -> &std::path::Path {
        self.path.parent().unwrap_or(&self.path)
    }
}
