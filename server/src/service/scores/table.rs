//! The SQLite file of scores, and the best scores in it.

use std::path::Path;

use ejecta_shared::protocol::HighScore;
use ejecta_shared::rules::{Difficulty, Mode};
use ejecta_shared::text::{clean_name, word};
use ejecta_system::storage::{LOCK_PATIENCE, make_folder_of, refuse_pipe};
use rusqlite::{Connection, OpenFlags, ToSql, TransactionBehavior, params};

const FORMAT: u32 = 1;
const SHOWN: u32 = 10;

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
pub(in crate::service) enum TableError {
    #[error(transparent)]
    File(#[from] std::io::Error),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("the file has format {0}, which needs a later release of Ejecta")]
    TooNew(u32),
}

/// Each pair has high scores of its own.
pub(in crate::service) type Category = (Mode, Difficulty);

#[derive(Clone, Debug, PartialEq)]
pub(in crate::service) struct Row {
    pub finished: i64,
    pub mode: String,
    pub difficulty: String,
    pub outcome: String,
    pub wave: u32,
    pub name: String,
    pub bot: bool,
    pub score: u32,
    pub deaths: u32,
}

impl Row {
    fn values(&self) -> [&dyn ToSql; 9] {
        let Row { finished, mode, difficulty, outcome, wave, name, bot, score, deaths } = self;
        [finished, mode, difficulty, outcome, wave, name, bot, score, deaths]
    }
}

pub(in crate::service) struct Table(Connection);

impl Table {
    pub fn open(path: &Path) -> Result<Table, TableError> {
        make_folder_of(path)?;
        let db = connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
        match format_of(&db)? {
            0 => db.execute_batch(&format!(
                "BEGIN IMMEDIATE; {SCHEMA} PRAGMA user_version = {FORMAT}; COMMIT;"
            ))?,
            FORMAT => {}
            later => return Err(TableError::TooNew(later)),
        }
        // With a write-ahead log a reader holds up no save, and the last to close the file moves the
        // log into it. The switch fails while another server makes it, and the next open tries again.
        let _ = db.pragma_update(None, "journal_mode", "WAL");
        db.pragma_update(None, "synchronous", "EXTRA")?;
        Ok(Table(db))
    }

    /// A whole copy as of one moment, whoever is writing.
    pub fn copy(from: &Path, to: &Path) -> Result<(), TableError> {
        let to = std::path::absolute(to)?;
        let (db, to) = (connect(from, OpenFlags::empty())?, to.as_os_str().as_encoded_bytes());
        db.execute("VACUUM INTO CAST(? AS TEXT)", [to])?;
        Ok(())
    }

    /// For a file that cannot be read in the usual way: one that is locked, or that has a
    /// write-ahead log on a disk that takes nothing. It leaves out what is only in that log.
    pub fn open_frozen(path: &Path) -> Result<Table, TableError> {
        refuse_pipe(path)?;
        let bytes = path.as_os_str().as_encoded_bytes().iter();
        let escaped: String = bytes.map(|byte| format!("%{byte:02x}")).collect();
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        let db = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?;
        match format_of(&db)? {
            0 | FORMAT => Ok(Table(db)),
            later => Err(TableError::TooNew(later)),
        }
    }

    /// Puts each new row in the place of its old one: all of them or none. An old row is known by
    /// its values, since in a file that was restored or vacuumed its rowid may be another's.
    pub fn replace<'a>(
        &mut self,
        rows: impl Iterator<Item = (Option<&'a Row>, &'a Row)>,
    ) -> Result<(), TableError> {
        const DELETE: &str = "DELETE FROM scores WHERE rowid = (SELECT max(rowid) FROM scores WHERE
            (finished, mode, difficulty, outcome, wave, name, bot, score, deaths)
            = (?, ?, ?, ?, ?, ?, ?, ?, ?))";
        let change = self.0.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut delete = change.prepare(DELETE)?;
        let mut insert = change.prepare("INSERT INTO scores VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        for (old, new) in rows {
            old.map(|old| delete.execute(old.values())).transpose()?;
            insert.execute(new.values())?;
        }
        drop((delete, insert));
        Ok(change.commit()?)
    }

    /// Of equal scores, the earlier stands higher.
    pub fn best(&self, (mode, difficulty): Category) -> Result<Vec<HighScore>, TableError> {
        let mut query = self.0.prepare(
            "SELECT name, score, wave, finished FROM scores
             WHERE mode = ? AND difficulty = ? AND bot = 0 AND score > 0
             ORDER BY score DESC, finished, rowid LIMIT ?",
        )?;
        let rows = query.query_map(params![word(mode), word(difficulty), SHOWN], |row| {
            let name = clean_name(&row.get::<_, String>(0)?);
            Ok(HighScore { name, score: row.get(1)?, wave: row.get(2)?, date: row.get(3).ok() })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection, TableError> {
    refuse_pipe(path)?;
    let db = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    db.busy_timeout(LOCK_PATIENCE)?;
    Ok(db)
}

fn format_of(db: &Connection) -> rusqlite::Result<u32> {
    db.pragma_query_value(None, "user_version", |row| row.get(0))
}
