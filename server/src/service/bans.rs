//! The list of bans, and the file that keeps it across restarts.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind, Write};
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use ejecta_shared::text::{MAX_NAME_CHARS, clean_line};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::host::network_of;

const FILE_NAME: &str = "bans.json";
const FORMAT: u32 = 1;

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct BansError {
    path: PathBuf,
    cause: io::Error,
}

/// Each banned network, with the name under which it was banned, if any.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Bans(BTreeMap<IpAddr, String>);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum BanChange {
    Add(IpAddr, String),
    Lift(Vec<IpAddr>),
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    #[serde(default)]
    bans: BTreeMap<IpAddr, String>,
}

impl Bans {
    /// A missing file is an empty list. A damaged one is an error, lest it let everyone back in.
    pub fn load(data_dir: &Path) -> Result<Bans, BansError> {
        let path = data_dir.join(FILE_NAME);
        match std::fs::read_to_string(&path).and_then(|text| Bans::parse(&text)) {
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(Bans::default())
            }
            loaded => loaded.map_err(|cause| BansError { path, cause }),
        }
    }

    /// Changes the file as it is now, since another server or an editor may have written it.
    pub fn amend_file(data_dir: &Path, change: &BanChange) -> Result<(), BansError> {
        let mut bans = Bans::load(data_dir)?;
        bans.apply(change);
        let path = data_dir.join(FILE_NAME);
        let replace = || -> io::Result<()> {
            let mut file = NamedTempFile::new_in(data_dir)?;
            let text = serde_json::to_string_pretty(&Stored { format: FORMAT, bans: bans.0 })?;
            writeln!(file, "{text}")?;
            file.as_file().sync_all()?;
            Ok(file.persist(&path).map(drop)?)
        };
        replace().map_err(|cause| BansError { path, cause })
    }

    pub fn apply(&mut self, change: &BanChange) {
        match change {
            BanChange::Add(address, name) => _ = self.0.insert(network_of(*address), name.clone()),
            BanChange::Lift(networks) => self.0.retain(|network, _| !networks.contains(network)),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (IpAddr, &str)> {
        self.0.iter().map(|(&network, name)| (network, name.as_str()))
    }

    pub fn networks(&self) -> impl Iterator<Item = IpAddr> {
        self.0.keys().copied()
    }

    fn parse(text: &str) -> io::Result<Bans> {
        let Stored { format, bans } = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
        if format != FORMAT {
            return Err(io::Error::other(format!(
                "format {format} needs a later release of Ejecta"
            )));
        }
        let tidy =
            |(address, name): (_, String)| (network_of(address), clean_line(&name, MAX_NAME_CHARS));
        Ok(Bans(bans.into_iter().map(tidy).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(folder: &Path) -> Vec<String> {
        let bans = Bans::load(folder).unwrap();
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
        for change in [add, lift] {
            Bans::amend_file(folder.path(), &change).unwrap();
        }
        assert_eq!(listed(folder.path()), ["192.0.2.9 Other", "2001:db8:0:1:: "]);
    }

    #[test]
    fn a_damaged_or_later_list_is_an_error_and_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE_NAME);
        for text in ["{\"format\": 1, \"bans\": {\"192.0", "{\"format\": 2}"] {
            std::fs::write(&path, text).unwrap();
            let error = Bans::amend_file(folder.path(), &BanChange::Lift(vec![])).unwrap_err();
            assert!(error.to_string().contains(FILE_NAME));
            assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
        }
    }
}
