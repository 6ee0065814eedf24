//! What is kept for a player from one run to the next.

mod file;
mod scores;
mod settings;

use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use file::FileError;
use file::KeptFile;
pub use scores::{HighScores, SoloRound};
pub use settings::{Settings, Setup};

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
        // Another window may have added to the file.
        if let Some(scores) = or_report(self.scores_file.load(), &mut self.errors) {
            self.scores = scores;
            self.unsaved_rounds.iter().for_each(|round| _ = self.scores.enter(round.clone()));
        }
        let old = self.scores.clone();
        let place = self.scores.enter(round.clone());
        self.unsaved_rounds.extend(place.map(|_| round));
        if !self.unsaved_rounds.is_empty() {
            self.errors.extend(self.scores_file.save(&old, &self.scores));
            if !self.scores_file.is_behind() {
                self.unsaved_rounds.clear();
            }
        }
        place
    }

    pub fn last_replay(&self) -> PathBuf {
        self.data.join("last-solo.ejr")
    }
}

fn or_report<T>(loaded: Result<Option<T>, FileError>, errors: &mut Vec<FileError>) -> Option<T> {
    loaded.map_err(|error| errors.push(error)).ok().flatten()
}
