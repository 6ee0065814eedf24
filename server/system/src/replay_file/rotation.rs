//! A server's recording: `FILE` is the part that is being written, `FILE.old` the one before it,
//! and `FILE.old.1`, `FILE.old.2`... the rest, from the oldest on.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use ejecta_room::replay::signature;

use super::claim::{claim, refuse_other_kinds};

const PARTS_IN_A_BUDGET: u64 = 16;
const MAX_SERVERS_ON_A_NAME: u32 = 256;

#[derive(Debug)]
pub(super) struct Rotation {
    wanted: PathBuf,
    budget_bytes: u64,
    part: Option<Part>,
    /// A block is missing, so only a key can follow.
    has_gap: bool,
    is_failing: bool,
}

impl Rotation {
    pub fn new(wanted: &Path, budget_bytes: u64) -> Rotation {
        let wanted = wanted.into();
        Rotation { wanted, budget_bytes, part: None, has_gap: false, is_failing: false }
    }

    /// Stores a packed block if it can, and says whether it wants a key block soon.
    pub fn store(&mut self, is_key: bool, packed: &[u8]) -> bool {
        if is_key || !self.has_gap {
            let stored = self.append(is_key, packed);
            if let (Err(error), false) = (&stored, self.is_failing) {
                let (path, error) = (self.wanted.display().to_string(), error.to_string());
                tracing::error!(path, error, "cannot write the replay: it skips until it can be");
            }
            (self.has_gap, self.is_failing) = (!matches!(stored, Ok(true)), stored.is_err());
        }
        self.has_gap || self.is_due()
    }

    /// Says whether there was a part that the block could follow.
    fn append(&mut self, is_key: bool, packed: &[u8]) -> io::Result<bool> {
        if is_key && self.is_due() {
            self.part = None;
            self.part = Some(self.begin_part()?);
        }
        match &mut self.part {
            Some(part) if part.file.metadata()?.len() == part.bytes => part.append(packed)?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn part_bytes(&self) -> u64 {
        self.budget_bytes / PARTS_IN_A_BUDGET
    }

    fn is_due(&self) -> bool {
        self.part.as_ref().is_none_or(|part| part.bytes >= self.part_bytes() || !part.is_in_place())
    }

    fn begin_part(&self) -> io::Result<Part> {
        for number in 1..=MAX_SERVERS_ON_A_NAME {
            let part = match Part::begin(&numbered(&self.wanted, number)) {
                Err(error) if error.kind() == ErrorKind::ResourceBusy => continue,
                part => part?,
            };
            tracing::info!(path = part.path.display().to_string(), "recording");
            // A part ends a little after it is full, so it is given the room of two.
            if let Err(error) = prune(&part.path, self.budget_bytes - 2 * self.part_bytes()) {
                tracing::error!(error = error.to_string(), "cannot delete an old replay");
            }
            return Ok(part);
        }
        Err(ErrorKind::ResourceBusy.into())
    }
}

#[derive(Debug)]
struct Part {
    file: File,
    path: PathBuf,
    bytes: u64,
}

impl Part {
    fn begin(path: &Path) -> io::Result<Part> {
        loop {
            // The name is resolved so that a link stays a link.
            let (file, path) = (claim(path)?, path.canonicalize()?);
            let part = Part { bytes: file.metadata()?.len(), file, path };
            match (part.is_in_place(), part.bytes) {
                (true, 0) => return Ok(part),
                (true, _) => set_aside(&part.path)?,
                // Another server has just set it aside.
                (false, _) => return Err(ErrorKind::ResourceBusy.into()),
            }
        }
    }

    /// Whether nobody has moved, deleted, replaced or changed it.
    fn is_in_place(&self) -> bool {
        let (Ok(open), Ok(named)) = (self.file.metadata(), self.path.metadata()) else {
            return false;
        };
        named.len() == self.bytes && open.modified().ok() == named.modified().ok()
    }

    /// All of the block or none, so that the file can be added to when the disk has room again.
    fn append(&mut self, packed: &[u8]) -> io::Result<()> {
        let head = if self.bytes == 0 { signature() } else { Vec::new() };
        let bytes = [&head, packed].concat();
        self.file.seek(SeekFrom::Start(self.bytes))?;
        self.file.write_all(&bytes).inspect_err(|_| _ = self.file.set_len(self.bytes))?;
        self.bytes += bytes.len() as u64;
        Ok(())
    }
}

/// `game.ejr`, `game-2.ejr`, `game-3.ejr`...
fn numbered(path: &Path, number: u32) -> PathBuf {
    if number == 1 {
        return path.into();
    }
    let mut stem = path.file_stem().unwrap_or_default().to_owned();
    stem.push(format!("-{number}"));
    path.with_file_name(stem).with_added_extension(path.extension().unwrap_or_default())
}

fn set_aside(path: &Path) -> io::Result<()> {
    let old = path.with_added_extension("old");
    if old.exists() {
        let last = older_parts(&old)?.last().map_or(0, |&(number, _)| number);
        fs::rename(&old, old.with_added_extension((u64::from(last) + 1).to_string()))?;
    }
    fs::rename(path, old)
}

/// Those whose name is `old` and a number, the oldest first.
fn older_parts(old: &Path) -> io::Result<Vec<(u32, PathBuf)>> {
    let mut parts = Vec::new();
    for entry in fs::read_dir(old.parent().unwrap_or(old))? {
        let path = entry?.path();
        let number = path.extension().and_then(|number| number.to_str()?.parse().ok());
        parts.extend(number.filter(|_| path.file_stem() == old.file_name()).zip(Some(path)));
    }
    parts.sort();
    Ok(parts)
}

/// Deletes the oldest parts until the rest fit. The one just ended always stays.
fn prune(path: &Path, most_bytes: u64) -> io::Result<()> {
    let size = |path: &Path| path.metadata().map_or(0, |file| file.len());
    let old = path.with_added_extension("old");
    let mut total = size(&old);
    for (_, part) in older_parts(&old)?.iter().rev() {
        if refuse_other_kinds(part).is_ok() {
            total += size(part);
            if total > most_bytes {
                fs::remove_file(part)?;
                let path = part.display().to_string();
                tracing::info!(path, "deleted the oldest replay, to keep within --record-mib");
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use tempfile::{TempDir, tempdir};

    use super::*;

    const ROOMY: u64 = 1 << 20;

    /// Each file's name, and what follows its signature.
    fn files(folder: &TempDir) -> Vec<String> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let path = entry.unwrap().path();
            let bytes = fs::read(&path).unwrap();
            let blocks = bytes.strip_prefix(signature().as_slice()).unwrap_or(&bytes);
            format!("{}: {}", path.file_name().unwrap().display(), str::from_utf8(blocks).unwrap())
        };
        let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(describe).collect();
        files.sort();
        files
    }

    /// A capital letter is a key block. Says whether a key is wanted after the last.
    fn feed(rotation: &mut Rotation, blocks: &str) -> bool {
        blocks.bytes().fold(false, |_, block| rotation.store(block.is_ascii_uppercase(), &[block]))
    }

    fn start(folder: &TempDir, budget: u64) -> Rotation {
        Rotation::new(&folder.path().join("g.ejr"), budget)
    }

    #[test]
    fn every_earlier_run_is_kept_and_one_with_no_game_leaves_nothing() {
        let folder = tempdir().unwrap();
        for run in ["Aa", "", "", "Bb", "Cc", "Dd"] {
            feed(&mut start(&folder, ROOMY), run);
        }
        let kept = ["g.ejr.old.1: Aa", "g.ejr.old.2: Bb", "g.ejr.old: Cc", "g.ejr: Dd"];
        assert_eq!(files(&folder), kept);
    }

    #[test]
    fn two_servers_on_one_name_write_a_file_each() {
        let folder = tempdir().unwrap();
        let mut servers = [start(&folder, ROOMY), start(&folder, ROOMY)];
        for (server, blocks) in [(0, "Aa"), (1, "Bb"), (0, "aA"), (1, "b")] {
            feed(&mut servers[server], blocks);
        }
        assert_eq!(files(&folder), ["g-2.ejr: Bbb", "g.ejr: AaaA"]);
    }

    #[test]
    fn a_long_recording_loses_its_oldest_parts_and_nothing_else() {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("g.ejr.old.1"), "a letter").unwrap();
        let part = signature().len() as u64 + 2;
        let mut rotation = start(&folder, part * PARTS_IN_A_BUDGET);
        for key in 'A'..='Z' {
            assert!(!feed(&mut rotation, &key.to_string()) && feed(&mut rotation, "x"));
        }
        let files = files(&folder).concat();
        let kept: String = ('A'..='Z').filter(|&key| files.contains(key)).collect();
        assert!(kept == "LMNOPQRSTUVWXYZ" && files.contains("a letter"), "{files}");
    }

    #[test]
    fn a_file_that_is_moved_emptied_or_replaced_is_followed_by_a_new_one() {
        let folder = tempdir().unwrap();
        let (path, mut rotation) = (folder.path().join("g.ejr"), start(&folder, ROOMY));
        assert!(!feed(&mut rotation, "Aa"));
        fs::rename(&path, folder.path().join("moved")).unwrap();
        assert!(feed(&mut rotation, "a") && !feed(&mut rotation, "Bb"));
        assert_eq!(files(&folder), ["g.ejr: Bb", "moved: Aaa"]);

        fs::write(&path, "a letter").unwrap();
        assert!(feed(&mut rotation, "bCc"));
        assert_eq!(files(&folder)[0], "g.ejr: a letter");
        fs::write(&path, "").unwrap();
        assert!(!feed(&mut rotation, "cDd"));
        assert_eq!(files(&folder), ["g.ejr: Dd", "moved: Aaa"]);
    }
}
