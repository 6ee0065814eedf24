//! The SQLite file of finished rounds, and the best scores in it.

use std::path::Path;
use std::time::Duration;

use ejecta_room::RoundResult;
use ejecta_shared::protocol::HighScore;
use ejecta_shared::rules::{Difficulty, Mode};
use ejecta_shared::state::{Controller, Tally};
use ejecta_shared::text::{clean_name, word};
use rusqlite::{Connection, OpenFlags, TransactionBehavior, params};

const FORMAT: u32 = 1;
const SHOWN: u32 = 10;
/// Another server, or a backup, may hold the file for a moment.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS scores (
        finished   INTEGER NOT NULL, -- Unix time
        mode       TEXT    NOT NULL,
        difficulty TEXT    NOT NULL,
        outcome    TEXT    NOT NULL, -- won, lost, or left before the end
        wave       INTEGER NOT NULL,
        name       TEXT    NOT NULL,
        bot        INTEGER NOT NULL, -- 1 for the server's own
        score      INTEGER NOT NULL,
        deaths     INTEGER NOT NULL
    );
    CREATE INDEX IF NOT EXISTS best ON scores (mode, difficulty, bot, score DESC);";

#[derive(Debug, thiserror::Error)]
pub(super) enum TableError {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("the file has format {0}, which needs a later release of Ejecta")]
    TooNew(u32),
}

/// Each pair has high scores of its own.
pub(in crate::service) type Category = (Mode, Difficulty);

pub(super) struct Table(Connection);

impl Table {
    pub fn open(path: &Path) -> Result<Table, TableError> {
        let db = Connection::open(path)?;
        db.busy_timeout(LOCK_PATIENCE)?;
        match format_of(&db)? {
            // With a write-ahead log, a round is safe from a kill before the disk has been synced.
            0 => db.execute_batch(&format!(
                "PRAGMA journal_mode = WAL;
                 BEGIN IMMEDIATE; {SCHEMA} PRAGMA user_version = {FORMAT}; COMMIT;"
            ))?,
            FORMAT => {}
            later => return Err(TableError::TooNew(later)),
        }
        db.pragma_update(None, "synchronous", "FULL")?;
        Ok(Table(db))
    }

    /// For a disk that takes nothing, where even reading fails for want of SQLite's side files.
    /// It leaves out any rounds that a killed server had only in its write-ahead log.
    pub fn open_frozen(path: &Path) -> Result<Table, TableError> {
        let bytes = path.as_os_str().as_encoded_bytes().iter();
        let escaped: String = bytes.map(|byte| format!("%{byte:02x}")).collect();
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let db = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?;
        match format_of(&db)? {
            0 | FORMAT => Ok(Table(db)),
            later => Err(TableError::TooNew(later)),
        }
    }

    /// All of a round or none of it. Placed ships and scores made with cheats are left out.
    pub fn add(&mut self, round: &RoundResult, finished: i64) -> Result<(), TableError> {
        let change = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let (mode, difficulty) = (word(round.mode), word(round.difficulty));
        for pilot in &round.pilots {
            let Tally { score, deaths, cheated, .. } = pilot.tally;
            if cheated || matches!(pilot.controller, Controller::Placed(_)) {
                continue;
            }
            let (outcome, wave) = match pilot.left_in_wave {
                Some(wave) => ("left".to_owned(), wave),
                None => (word(round.outcome), round.wave),
            };
            let bot = pilot.controller != Controller::Pilot;
            change.execute(
                "INSERT INTO scores VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![finished, mode, difficulty, outcome, wave, pilot.name, bot, score, deaths],
            )?;
        }
        Ok(change.commit()?)
    }

    /// Of equal scores, the earlier stands higher.
    pub fn best(&self, (mode, difficulty): Category) -> Result<Vec<HighScore>, TableError> {
        let mut query = self.0.prepare(
            "SELECT name, score, wave FROM scores
             WHERE mode = ? AND difficulty = ? AND bot = 0 AND score > 0
             ORDER BY score DESC, rowid LIMIT ?",
        )?;
        let rows = query.query_map(params![word(mode), word(difficulty), SHOWN], |row| {
            let name = clean_name(&row.get::<_, String>(0)?);
            Ok(HighScore { name, score: row.get(1)?, wave: row.get(2)? })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}

fn format_of(db: &Connection) -> rusqlite::Result<u32> {
    db.pragma_query_value(None, "user_version", |row| row.get(0))
}
