//! What is kept for a player from one run to the next.

mod file;
mod scores;
mod settings;

use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use file::FileError;
use file::KeptFile;
pub use scores::{HighScores, SoloRound};
pub use settings::Settings;

use crate::platform::Store;

#[derive(Debug)]
pub struct Profile {
    pub settings: Settings,
    saved_settings: Settings,
    settings_file: KeptFile,
    scores: HighScores,
    scores_file: KeptFile,
    unsaved_rounds: Vec<SoloRound>,
    data: PathBuf,
    pub store: Rc<dyn Store>,
    /// Not yet shown to the player.
    pub errors: Vec<FileError>,
}

impl Profile {
    pub fn open(store: Rc<dyn Store>, config: &Path, data: &Path) -> Profile {
        let mut errors = Vec::new();
        let mut settings_file = KeptFile::new(&store, config.join("settings.toml"));
        let settings: Settings = or_report(settings_file.load(), &mut errors).unwrap_or_default();
        let mut scores_file = KeptFile::new(&store, data.join("scores.toml"));
        let scores = or_report(scores_file.load(), &mut errors).unwrap_or_default();
        let (saved_settings, data) = (settings.clone(), data.into());
        Profile {
            settings,
            saved_settings,
            settings_file,
            scores,
            scores_file,
            unsaved_rounds: Vec::new(),
            data,
            store,
            errors,
        }
    }

    /// Writes the settings if they have changed.
    pub fn save_settings(&mut self) {
        if self.settings != self.saved_settings {
            let old = std::mem::replace(&mut self.saved_settings, self.settings.clone());
            self.errors.extend(self.settings_file.save(&old, &self.settings));
        }
    }

    pub fn scores(&self) -> &HighScores {
        &self.scores
    }

    /// Returns the round's place in its table, if it has one.
    pub fn enter_score(&mut self, round: SoloRound) -> Option<usize> {
        let merged = self.merge_scores();
        let place = self.scores.enter(round.clone());
        self.unsaved_rounds.extend(place.map(|_| round));
        self.save_scores(merged);
        place
    }

    /// Tries again what could not be saved before.
    pub fn make_up_saves(&mut self) {
        if self.settings_file.is_behind() {
            self.errors.extend(self.settings_file.save(&self.saved_settings, &self.settings));
        }
        if !self.unsaved_rounds.is_empty() {
            let merged = self.merge_scores();
            self.save_scores(merged);
        }
    }

    /// The same, but a failure that has been told of is not told again.
    pub fn retry_saves(&mut self) {
        let told = self.errors.len();
        self.make_up_saves();
        let news = self.errors.split_off(told).into_iter();
        self.errors.extend(news.filter(|error| !matches!(error, FileError::Unsaved { .. })));
    }

    /// Another window may have added to the file. `None` if the disk did not answer.
    fn merge_scores(&mut self) -> Option<HighScores> {
        let loaded = self.scores_file.load();
        let is_stalled = matches!(loaded, Err(FileError::Unsaved { .. }));
        if let Some(scores) = or_report(loaded, &mut self.errors) {
            self.scores = scores;
            // A save that was given up for its slowness may have got there after all.
            for round in &self.unsaved_rounds {
                if !self.scores.table(round.mode, round.difficulty).contains(&round) {
                    self.scores.enter(round.clone());
                }
            }
        }
        (!is_stalled).then(|| self.scores.clone())
    }

    fn save_scores(&mut self, merged: Option<HighScores>) {
        if let Some(old) = merged.filter(|_| !self.unsaved_rounds.is_empty()) {
            self.errors.extend(self.scores_file.save(&old, &self.scores));
            if !self.scores_file.is_behind() {
                self.unsaved_rounds.clear();
            }
        }
    }

    pub fn last_replay(&self) -> PathBuf {
        self.data.join("last-solo.ejr")
    }
}

fn or_report<T>(loaded: Result<Option<T>, FileError>, errors: &mut Vec<FileError>) -> Option<T> {
    loaded.map_err(|error| errors.push(error)).ok().flatten()
}
