//! The fingerprint that each server had on first contact, as ssh keeps them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use ejecta_session::remote::{Address, ConnectError};
use ejecta_shared::protocol::Fingerprint;
use ejecta_system::storage::{JsonFile, StorageError, user_folders};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct KnownHosts {
    pub path: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
struct Pins {
    hosts: BTreeMap<String, Fingerprint>,
}

impl KnownHosts {
    /// `None` for an account with no home.
    pub fn of_this_user() -> Option<KnownHosts> {
        Some(KnownHosts { path: user_folders()?.data_dir().join("known_hosts.json") })
    }

    pub fn pinned(&self, address: &Address) -> Result<Option<Fingerprint>, ConnectError> {
        let pins: Pins = self.file().read().map_err(local)?.unwrap_or_default();
        Ok(pins.hosts.get(&address.to_string()).copied())
    }

    pub fn pin(&self, address: &Address, fingerprint: Fingerprint) -> Result<(), ConnectError> {
        let pin = |pins: &mut Pins| _ = pins.hosts.insert(address.to_string(), fingerprint);
        self.file().amend(pin).map_err(local)
    }

    fn file(&self) -> JsonFile {
        JsonFile { path: self.path.clone(), format: FORMAT }
    }
}

fn local(error: StorageError) -> ConnectError {
    ConnectError::Local(error.to_string())
}
