//! The best solo rounds: a table for each mode and difficulty.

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
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HighScores {
    /// Those of every table.
    rounds: Vec<SoloRound>,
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
