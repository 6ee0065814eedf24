//! `games.jsonl`: the games that have been played. Its index is a temporary file, so that memory
//! does not grow with them, and they are read back in the schedule's order and not their own.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use ejecta_sim::trace::json_line;
use ejecta_system::storage::refuse_pipe;

use super::FORMAT;
use super::record::{GameId, GameRecord};
use super::roster::Entry;
use super::schedule::{Fixture, Schedule};

pub(super) const FILE_NAME: &str = "games.jsonl";
const MAX_LINE_BYTES: u64 = 1 << 20;
const INDEX_BYTES: u64 = 8;

pub(super) struct Ledger {
    file: File,
    /// For each place in the schedule: 1 more than where its line starts, or 0.
    index: File,
    schedule: Schedule,
    /// Of the schedule's games.
    played: u64,
}

impl Ledger {
    /// Takes the file for this process alone.
    pub(super) fn open(out: &Path, schedule: Schedule) -> io::Result<Ledger> {
        let path = out.join(FILE_NAME);
        refuse_pipe(&path)?;
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(io::Error::other("another league is writing to it"));
        }
        let index = tempfile::tempfile_in(out)?;
        index.set_len(schedule.len() * INDEX_BYTES)?;
        Ok(Ledger { file, index, schedule, played: 0 })
    }

    /// Finds the games of these entries, and says whether there are any at all. Other games stay in
    /// the file and do not count.
    pub(super) fn load(&mut self, entries: &[Entry]) -> io::Result<bool> {
        let whole = scan(self.file.try_clone()?, |start, game| {
            let find = |name| entries.iter().position(|entry| entry.name == name);
            let places = game.entries.into_iter().map(|it| find(it.name)).collect::<Option<_>>();
            places.map_or(Ok(()), |entries| {
                self.note(&Fixture { number: game.number, entries }, start)
            })
        })?;
        self.file.set_len(whole)?;
        if whole > 0 {
            // An editor may have left the last line unended.
            let mut last = [0];
            self.file.seek(SeekFrom::End(-1)).and_then(|_| self.file.read_exact(&mut last))?;
            if last != *b"\n" {
                self.file.write_all(b"\n")?;
            }
        }
        Ok(whole > 0)
    }

    pub(super) fn played(&self) -> u64 {
        self.played
    }

    pub(super) fn has(&mut self, fixture: &Fixture) -> io::Result<bool> {
        Ok(self.find(fixture)?.is_some())
    }

    pub(super) fn get(&mut self, fixture: &Fixture) -> io::Result<Option<GameRecord>> {
        let Some(start) = self.find(fixture)? else { return Ok(None) };
        let mut line = Vec::new();
        self.file.seek(SeekFrom::Start(start))?;
        BufReader::new(&self.file).take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
        parse(&line).map(Some).map_err(io::Error::other)
    }

    pub(super) fn push(&mut self, fixture: &Fixture, game: &GameRecord) -> io::Result<()> {
        let start = self.file.seek(SeekFrom::End(0))?;
        if let Err(error) = self.file.write_all(&json_line(game)) {
            // Half a line would spoil the next game's.
            return self.file.set_len(start).and(Err(error));
        }
        self.note(fixture, start)
    }

    fn note(&mut self, fixture: &Fixture, start: u64) -> io::Result<()> {
        let Some(place) = self.schedule.place(fixture) else { return Ok(()) };
        self.played += u64::from(!self.has(fixture)?);
        self.index.seek(SeekFrom::Start(place * INDEX_BYTES))?;
        self.index.write_all(&(start + 1).to_le_bytes())
    }

    fn find(&mut self, fixture: &Fixture) -> io::Result<Option<u64>> {
        let Some(place) = self.schedule.place(fixture) else { return Ok(None) };
        let mut bytes = [0; INDEX_BYTES as usize];
        self.index.seek(SeekFrom::Start(place * INDEX_BYTES))?;
        self.index.read_exact(&mut bytes)?;
        Ok(u64::from_le_bytes(bytes).checked_sub(1))
    }
}

/// Hands each game to `take`, with where its line starts. Gives the length of the whole lines: a
/// kill may have cut the last one short.
pub(super) fn scan(
    file: File,
    mut take: impl FnMut(u64, GameRecord) -> io::Result<()>,
) -> io::Result<u64> {
    let (mut file, mut line) = (BufReader::new(file), Vec::new());
    let (mut start, mut number) = (0, 0);
    loop {
        line.clear();
        number += 1;
        let length = file.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
        if length < MAX_LINE_BYTES && !line.ends_with(b"\n") && parse(&line).is_err() {
            return Ok(start);
        } else if !line.trim_ascii().is_empty() {
            let advice = "delete that line, and its game is played again";
            let damaged = |why| io::Error::other(format!("line {number} {why}; {advice}"));
            take(start, parse(&line).map_err(damaged)?)?;
        }
        start += length;
    }
}

fn parse(line: &[u8]) -> Result<GameRecord, String> {
    let game: GameRecord =
        serde_json::from_slice(line).map_err(|cause| format!("is damaged ({cause})"))?;
    if game.format != FORMAT {
        Err(format!("has format {}, which needs a later release of Ejecta", game.format))
    } else if game.id != GameId::new(game.number, game.entries.iter().map(|it| &*it.name)) {
        Err("has the id of another game".to_owned())
    } else {
        Ok(game)
    }
}
