//! Who is in a league: a TOML file of entries, or a folder with a folder for each.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use ejecta_shared::pilot::TimeLimits;
use ejecta_shared::text::clean_line;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_system::storage::read_up_to;
use ring::digest;
use serde::Deserialize;

use crate::lineup::Entrant;
use crate::program::{BotCommand, MAX_TIMEOUT_SECONDS, to_standard_error};

const MAX_ENTRIES: usize = 256;
const MAX_NAME_CHARS: usize = 64;
const MAX_FILE_BYTES: u64 = 1 << 20;
/// What a folder's program may be called, the first choice first.
const STEMS: [&str; 3] = ["run", "bot", "main"];
/// Each extension, with what runs it.
const INTERPRETERS: [(&str, &str); 4] =
    [("py", "python3"), ("js", "node"), ("mjs", "node"), ("sh", "sh")];

#[derive(Debug)]
pub(super) struct Roster {
    pub(super) limits: TimeLimits,
    /// By name, so that the order in which they were listed changes nothing.
    pub(super) entries: Vec<Entry>,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) entrant: Entrant,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Listing {
    startup: Option<f64>,
    r#move: Option<f64>,
    bank: Option<f64>,
    entry: Vec<Listed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Listed {
    name: String,
    command: Option<String>,
    dir: Option<PathBuf>,
    skill: Option<Skill>,
}

impl Roster {
    /// `out` is the folder of results, which is no entry even if it stands among them.
    pub(super) fn load(path: &Path, out: &Path) -> Result<Roster, String> {
        let load = || {
            let (listing, home) = if path.is_dir() {
                (list_folder(path, out).map_err(|cause| cause.to_string())?, path)
            } else {
                (read(path)?, path.parent().unwrap_or(path))
            };
            Roster::from_listing(listing, &real(home))
        };
        load().map_err(|cause| format!("the roster {}: {cause}", path.display()))
    }

    fn from_listing(listing: Listing, home: &Path) -> Result<Roster, String> {
        let check = |key, seconds: f64| {
            (0.0..=MAX_TIMEOUT_SECONDS).contains(&seconds).then_some(seconds).ok_or_else(|| {
                format!("`{key}` is from 0 to {MAX_TIMEOUT_SECONDS} seconds, not {seconds}")
            })
        };
        let limits = TimeLimits::new(
            check("startup", listing.startup.unwrap_or(10.0))?,
            check("move", listing.r#move.unwrap_or(0.05))?,
            check("bank", listing.bank.unwrap_or(5.0))?,
        );
        if limits.startup == 0.0 || limits.each_move + limits.bank == 0.0 {
            return Err("its limits leave no time for an answer".to_owned());
        }
        if !(2..=MAX_ENTRIES).contains(&listing.entry.len()) {
            let count = listing.entry.len();
            return Err(format!("a league has 2 to {MAX_ENTRIES} entries, and this has {count}"));
        }
        let entries = listing.entry.into_iter().map(|listed| listed.into_entry(home));
        let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
        entries.sort_by_cached_key(|entry| entry.name.to_lowercase());
        let are_alike =
            |pair: &&[Entry]| pair[0].name.to_lowercase() == pair[1].name.to_lowercase();
        match entries.windows(2).find(are_alike) {
            Some(pair) => Err(format!("two entries are called `{}`", pair[0].name)),
            None => Ok(Roster { limits, entries }),
        }
    }

    /// Puts `sandbox` before each command. An entry sees its own folder, so that may hold neither
    /// the results nor another entry.
    pub(super) fn confine(&mut self, sandbox: &BotCommand, out: &Path) -> Result<(), String> {
        let folders: Vec<_> =
            self.entries.iter().filter_map(|it| Some((&it.name, it.folder()?))).collect();
        for &(name, folder) in &folders {
            let holds =
                |&&(other, its): &&(&String, &Path)| other != name && its.starts_with(folder);
            if real(out).starts_with(folder) {
                return Err(format!("{name} would see the results, which lie in its folder"));
            } else if let Some((other, _)) = folders.iter().find(holds) {
                return Err(format!("{name} would see {other}: give each entry its own `dir`"));
            }
        }
        for entry in &mut self.entries {
            if let Entrant::Program(command) = &mut entry.entrant {
                command.wrap_in(sandbox);
            }
        }
        Ok(())
    }
}

impl Entry {
    fn folder(&self) -> Option<&Path> {
        match &self.entrant {
            Entrant::Program(command) => command.folder(),
            Entrant::Autopilot(_) => None,
        }
    }
}

impl Listed {
    fn into_entry(self, home: &Path) -> Result<Entry, String> {
        let name = clean_line(&self.name, MAX_NAME_CHARS + 1);
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
            return Err(format!("a name has 1 to {MAX_NAME_CHARS} characters, unlike `{name}`"));
        }
        let entrant = match (self.skill, self.command, self.dir) {
            (Some(skill), None, None) => Entrant::Autopilot(skill),
            (Some(_), ..) => return Err(format!("{name} has a `skill`, so no `command` or `dir`")),
            (None, None, None) => {
                return Err(format!("{name} needs a `command`, `dir` or `skill`"));
            }
            (None, command, dir) => {
                let folder = real(&home.join(dir.unwrap_or_default()));
                let command = command.or_else(|| find_program(&folder)).unwrap_or_else(|| {
                    let warning = "holds no program, such as bot.py, so its games are forfeit";
                    to_standard_error(&format!("warning: the folder of {name} {warning}"));
                    "./bot".to_owned()
                });
                let command: BotCommand =
                    command.parse().map_err(|cause| format!("the command of {name}: {cause}"))?;
                Entrant::Program(command.in_folder(folder))
            }
        };
        Ok(Entry { name, entrant })
    }
}

/// A name in a form that is safe in a path and in a link, and that no other name has.
pub(super) fn slug(name: &str) -> String {
    let plain = name.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase();
    if plain.len() == name.len() {
        return plain;
    }
    let hash = digest::digest(&digest::SHA256, name.as_bytes());
    format!("{plain}_{}", hex::encode(&hash.as_ref()[..6]))
}

/// Absolute, and with no links as far as it exists.
fn real(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let resolve = |part: &Path| Some(part.canonicalize().ok()?.join(path.strip_prefix(part).ok()?));
    path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone()).components().collect()
}

fn read(path: &Path) -> Result<Listing, String> {
    let bytes = read_up_to(path, MAX_FILE_BYTES)
        .and_then(|bytes| bytes.ok_or(ErrorKind::NotFound.into()))
        .map_err(|cause| format!("cannot be read: {cause}"))?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err("it is over 1 MiB".to_owned());
    }
    toml::from_slice(&bytes).map_err(|cause| cause.to_string().trim_end().to_owned())
}

fn list_folder(path: &Path, out: &Path) -> io::Result<Listing> {
    let mut listing = Listing::default();
    for child in fs::read_dir(path)? {
        let dir = child?.file_name();
        let (name, folder) = (dir.to_string_lossy().into_owned(), path.join(&dir));
        if folder.is_dir() && !name.starts_with(['.', '_']) && real(&folder) != real(out) {
            listing.entry.push(Listed { name, command: None, dir: Some(dir.into()), skill: None });
        }
    }
    Ok(listing)
}

/// The command for the program in `folder`: one with a usual name, or else its only script.
fn find_program(folder: &Path) -> Option<String> {
    let command_for = |file: &str| {
        let path = format!("./{file}");
        let words = match file.rsplit_once('.') {
            Some((_, end)) => vec![INTERPRETERS.iter().find(|it| it.0 == end)?.1, &path],
            None => vec![path.as_str()],
        };
        shlex::try_join(words).ok().filter(|_| folder.join(file).is_file())
    };
    let usual = STEMS.into_iter().find_map(|stem| {
        let scripts = INTERPRETERS.iter().map(|(end, _)| format!("{stem}.{end}"));
        scripts.chain([stem.to_owned()]).find_map(|file| command_for(&file))
    });
    usual.or_else(|| {
        let files = fs::read_dir(folder).ok()?.flatten();
        let files = files.filter_map(|file| file.file_name().into_string().ok());
        let mut scripts = files.filter(|it| it.contains('.')).filter_map(|it| command_for(&it));
        scripts.next().filter(|_| scripts.next().is_none())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slug_is_plain_and_tells_names_apart() {
        assert_eq!(slug("Ada"), "ada");
        let slugs = ["../a", "a/..", "Åa", "a a"].map(slug);
        assert!(slugs.concat().chars().all(|c| c.is_ascii_alphanumeric() || c == '_'));
        assert_eq!(std::collections::BTreeSet::from(slugs).len(), 4);
    }

    #[test]
    fn a_folders_program_has_a_usual_name_or_is_its_only_script() {
        for (files, command) in [
            (&["aim.py", "bot.py", "main.js"][..], Some("python3 ./bot.py")),
            (&["bot.py", "run"], Some("./run")),
            (&["my bot.js", "notes.txt", "LICENSE"], Some("node './my bot.js'")),
            (&["a.py", "b.py"], None),
        ] {
            let folder = tempfile::tempdir().unwrap();
            files.iter().for_each(|file| fs::write(folder.path().join(file), "").unwrap());
            assert_eq!(find_program(folder.path()).as_deref(), command);
        }
    }
}
