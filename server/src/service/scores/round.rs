//! One round's rows: what each should be, and what the file holds of it.

use std::collections::BTreeMap;

use ejecta_room::{RoundResult, Scorer};
use ejecta_shared::state::{Controller, Outcome, Tally};
use ejecta_shared::text::word;
use ejecta_shared::time::Tick;

use super::table::Row;

#[derive(Debug, Default)]
pub(super) struct RoundRows {
    started: Tick,
    wanted: BTreeMap<Scorer, Row>,
    saved: BTreeMap<Scorer, Row>,
    /// Its end, until the log has told of it.
    end: Option<RoundResult>,
}

impl RoundRows {
    pub fn is_of(&self, result: &RoundResult) -> bool {
        self.started == result.started
    }

    pub fn is_saved(&self) -> bool {
        self.end.is_none() && self.wanted == self.saved
    }

    /// Until the round ends each row says `left`, which is what a kill would make true.
    pub fn update(&mut self, result: RoundResult, now: i64) {
        self.started = result.started;
        for pilot in &result.pilots {
            let Tally { score, deaths, cheated, .. } = pilot.tally;
            let has_finished = pilot.left_in_wave.is_none() && result.outcome != Outcome::Open;
            let is_placed = matches!(pilot.controller, Controller::Placed(_));
            if cheated || is_placed || (score == 0 && !has_finished) {
                continue;
            }
            let row = Row {
                finished: now,
                mode: word(result.mode),
                difficulty: word(result.difficulty),
                outcome: if has_finished { word(result.outcome) } else { "left".to_owned() },
                wave: pilot.left_in_wave.unwrap_or(result.wave),
                name: pilot.name.clone(),
                bot: pilot.controller != Controller::Pilot,
                score,
                deaths,
            };
            // A pilot who starts afresh in the same round keeps the better score.
            let stands =
                |old: &Row| old.score > score || Row { finished: now, ..old.clone() } == row;
            if !self.wanted.get(&pilot.scorer).is_some_and(stands) {
                self.wanted.insert(pilot.scorer, row);
            }
        }
        if result.outcome != Outcome::Open {
            self.end = Some(result);
        }
    }

    /// The file has taken its `changes`.
    pub fn note_saved(&mut self) {
        if self.wanted != self.saved {
            self.saved.clone_from(&self.wanted);
        }
        if let Some(RoundResult { mode, outcome, wave, .. }) = self.end.take() {
            let (mode, outcome) = (word(mode), word(outcome));
            tracing::info!(mode, outcome, wave, "round finished and saved");
        }
    }

    /// The log is the last place left for what the file did not take.
    pub fn give_up(self) {
        for (_, Row { name, score, wave, mode, difficulty, .. }) in self.changes() {
            tracing::error!(name, score, wave, mode, difficulty, "a score was not saved");
        }
    }

    pub fn changes(&self) -> impl Iterator<Item = (Option<&Row>, &Row)> {
        let rows = self.wanted.iter().map(|(scorer, row)| (self.saved.get(scorer), row));
        rows.filter(|&(old, new)| old != Some(new))
    }
}
