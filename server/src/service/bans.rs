//! The list of bans, and the file that keeps it across restarts.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::Path;

use ejecta_shared::text::{MAX_NAME_CHARS, clean_line};
use ejecta_system::storage::{JsonFile, StorageError};
use serde::{Deserialize, Serialize};

use crate::host::network_of;

pub(super) const FILE_NAME: &str = "bans.json";
const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Bans {
    /// Each banned network, with the name under which it was banned, if any.
    #[serde(rename = "bans")]
    networks: BTreeMap<IpAddr, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum BanChange {
    Add(IpAddr, String),
    Lift(Vec<IpAddr>),
}

impl Bans {
    /// `None` if there is no file. A damaged one is an error, lest it let everyone back in.
    pub fn read(data_dir: &Path) -> Result<Option<Bans>, StorageError> {
        let mut bans: Option<Bans> = file(data_dir).read()?;
        bans.iter_mut().for_each(Bans::tidy);
        Ok(bans)
    }

    /// Changes the file as it is now, since another server or an editor may have written it.
    /// One that is missing starts from these bans.
    pub fn amend_file(&self, data_dir: &Path, changes: &[BanChange]) -> Result<(), StorageError> {
        let amend = |bans: &mut Bans| {
            bans.tidy();
            changes.iter().for_each(|change| bans.apply(change));
        };
        file(data_dir).amend_or(|| self.clone(), amend)
    }

    pub fn apply(&mut self, change: &BanChange) {
        match change {
            BanChange::Add(address, name) => {
                _ = self.networks.insert(network_of(*address), name.clone())
            }
            BanChange::Lift(networks) => {
                self.networks.retain(|network, _| !networks.contains(network))
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (IpAddr, &str)> {
        self.networks.iter().map(|(&network, name)| (network, name.as_str()))
    }

    pub fn networks(&self) -> impl Iterator<Item = IpAddr> {
        self.networks.keys().copied()
    }

    /// The file may have been written by hand.
    fn tidy(&mut self) {
        let tidy = |(&address, name): (_, &String)| {
            (network_of(address), clean_line(name, MAX_NAME_CHARS))
        };
        self.networks = self.networks.iter().map(tidy).collect();
    }
}

fn file(data_dir: &Path) -> JsonFile {
    JsonFile { path: data_dir.join(FILE_NAME), format: FORMAT }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(folder: &Path) -> Vec<String> {
        let bans = Bans::read(folder).unwrap().unwrap_or_default();
        bans.iter().map(|(network, name)| format!("{network} {name}")).collect()
    }

    #[test]
    fn the_first_format_is_read_and_amended() {
        let folder = tempfile::tempdir().unwrap();
        assert!(listed(folder.path()).is_empty());
        let sample = include_str!("../../tests/fixtures/bans-1.json");
        std::fs::write(folder.path().join(FILE_NAME), sample).unwrap();
        assert_eq!(listed(folder.path()), ["192.0.2.7 Pest", "2001:db8:0:1:: "]);

        let add = BanChange::Add("::ffff:192.0.2.9".parse().unwrap(), "Other".into());
        let lift = BanChange::Lift(vec!["192.0.2.7".parse().unwrap()]);
        Bans::default().amend_file(folder.path(), &[add, lift]).unwrap();
        assert_eq!(listed(folder.path()), ["192.0.2.9 Other", "2001:db8:0:1:: "]);
    }

    #[test]
    fn a_damaged_or_later_list_is_an_error_and_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE_NAME);
        for text in ["{\"format\": 1, \"bans\": {\"192.0", "{\"format\": 2}"] {
            std::fs::write(&path, text).unwrap();
            let error = Bans::default().amend_file(folder.path(), &[]).unwrap_err();
            assert!(error.to_string().contains(FILE_NAME));
            assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
        }
    }
}
