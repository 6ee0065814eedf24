//! One line of `games.jsonl`, and the files that go with it.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use ejecta_shared::pilot::Outcome;
use ejecta_shared::rules::Mode;
use ejecta_sim::ai::autopilot::Skill;
use serde::{Deserialize, Serialize};

use super::roster::slug;
use crate::program::Thinking;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct GameRecord {
    pub(super) format: u32,
    pub(super) id: GameId,
    pub(super) number: u32,
    pub(super) ticks: u64,
    pub(super) outcome: Outcome,
    /// Of a duel that was not drawn.
    pub(super) winner: Option<String>,
    pub(super) entries: Vec<EntryRecord>,
    pub(super) digest: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct EntryRecord {
    pub(super) name: String,
    pub(super) skill: Option<Skill>,
    pub(super) score: u32,
    /// By cause.
    pub(super) deaths: BTreeMap<String, u32>,
    /// The cause.
    pub(super) forfeit: Option<String>,
    pub(super) thinking: Option<Thinking>,
}

/// Names a game and its files. It stays the same whoever else joins the league.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct GameId(pub(super) String);

/// How well an entry did in a game. The greater is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Merit {
    Forfeit,
    Played { score: u32, cleared: bool, time: i64 },
}

impl GameRecord {
    pub(super) fn merit(&self, seat: usize, mode: Mode) -> Merit {
        let EntryRecord { score, ref forfeit, .. } = self.entries[seat];
        // Everyone who clears a field of `classic` has about the same score.
        let (cleared, time) = match (mode, self.outcome) {
            (Mode::Classic, Outcome::Won) => (true, -(self.ticks as i64)),
            (Mode::Classic, _) => (false, self.ticks as i64),
            _ => (false, 0),
        };
        if forfeit.is_some() { Merit::Forfeit } else { Merit::Played { score, cleared, time } }
    }

    /// How a duel went for `seat`.
    pub(super) fn verdict(&self, seat: usize) -> Option<Ordering> {
        let merit = |seat| self.merit(seat, Mode::Hunt);
        (self.entries.len() == 2).then(|| merit(seat).cmp(&merit(1 - seat)))
    }
}

impl GameId {
    pub(super) fn new<'a>(number: u32, names: impl Iterator<Item = &'a str>) -> GameId {
        GameId(names.fold(number.to_string(), |id, name| format!("{id}-{}", slug(name))))
    }

    pub(super) fn replay(&self) -> String {
        format!("replays/{}.ejr", self.0)
    }

    pub(super) fn answers(&self) -> String {
        format!("answers/{}.jsonl", self.0)
    }

    /// A web host serves `.txt` as text, whatever is in it.
    pub(super) fn log(&self, name: &str) -> String {
        format!("logs/{}.{}.txt", self.0, slug(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merit(mode: Mode, score: u32, outcome: Outcome, ticks: u64) -> Merit {
        let entries = vec![EntryRecord { score, ..Default::default() }];
        GameRecord { outcome, ticks, entries, ..Default::default() }.merit(0, mode)
    }

    #[test]
    fn in_classic_time_breaks_a_tie() {
        let (won, lost) = (Outcome::Won, Outcome::Lost);
        let worst_first = [(5, lost, 10), (5, lost, 90), (5, won, 80), (5, won, 20), (6, lost, 1)];
        let merits = worst_first.map(|(score, end, ticks)| merit(Mode::Classic, score, end, ticks));
        assert!(merits.is_sorted_by(|a, b| a < b) && Merit::Forfeit < merits[0]);
        assert_eq!(merit(Mode::Waves, 5, lost, 10), merit(Mode::Waves, 5, lost, 90));
    }
}
