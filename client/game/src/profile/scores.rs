//! The best solo rounds: a table for each mode and difficulty.

use std::collections::BTreeMap;

use ejecta_shared::rules::{Difficulty, Mode};
use serde::{Deserialize, Serialize};

const TABLE_LENGTH: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SoloRound {
    pub mode: Mode,
    pub difficulty: Difficulty,
    pub name: String,
    pub score: u32,
    pub wave: u32,
    /// In seconds since 1970. The first release kept none.
    #[serde(skip)]
    pub date: Option<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredScores", into = "StoredScores")]
pub struct HighScores {
    /// Those of every table.
    rounds: Vec<SoloRound>,
}

/// The dates are a list of their own. The first release would drop a new key of a round whenever it
/// saved, but it leaves alone a list that it does not know.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredScores {
    rounds: Vec<SoloRound>,
    dates: Vec<StoredDate>,
}

#[derive(Serialize, Deserialize)]
struct StoredDate {
    mode: Mode,
    difficulty: Difficulty,
    score: u32,
    date: i64,
}

impl From<HighScores> for StoredScores {
    fn from(HighScores { rounds }: HighScores) -> StoredScores {
        let date = |&SoloRound { mode, difficulty, score, date, .. }: &SoloRound| {
            Some(StoredDate { mode, difficulty, score, date: date? })
        };
        StoredScores { dates: rounds.iter().filter_map(date).collect(), rounds }
    }
}

impl From<StoredScores> for HighScores {
    fn from(StoredScores { mut rounds, dates }: StoredScores) -> HighScores {
        let mut by_score = BTreeMap::<_, Vec<i64>>::new();
        for StoredDate { mode, difficulty, score, date } in dates {
            by_score.entry((mode, difficulty as u8, score)).or_default().push(date);
        }
        // Of rounds that tie, those with no date are the older, and come first.
        for round in rounds.iter_mut().rev() {
            let key = (round.mode, round.difficulty as u8, round.score);
            round.date = by_score.get_mut(&key).and_then(Vec::pop);
        }
        HighScores { rounds }
    }
}

impl HighScores {
    /// The best first, and the earlier of two that tie.
    pub fn table(&self, mode: Mode, difficulty: Difficulty) -> Vec<&SoloRound> {
        let mut table: Vec<_> =
            self.rounds.iter().filter(|round| round.is_in(mode, difficulty)).collect();
        table.sort_by_key(|round| std::cmp::Reverse(round.score));
        table.truncate(TABLE_LENGTH);
        table
    }

    /// Returns the round's place, counted from 1, if it is good enough for one.
    pub fn enter(&mut self, round: SoloRound) -> Option<usize> {
        let (mode, difficulty) = (round.mode, round.difficulty);
        let mut table: Vec<_> = self.table(mode, difficulty).into_iter().cloned().collect();
        let index = table.partition_point(|better| better.score >= round.score);
        if round.score == 0 || index >= TABLE_LENGTH {
            return None;
        }
        table.insert(index, round);
        table.truncate(TABLE_LENGTH);
        self.rounds.retain(|round| !round.is_in(mode, difficulty));
        self.rounds.extend(table);
        Some(index + 1)
    }
}

impl SoloRound {
    fn is_in(&self, mode: Mode, difficulty: Difficulty) -> bool {
        (self.mode, self.difficulty) == (mode, difficulty)
    }
}
