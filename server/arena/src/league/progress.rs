//! What a league says while it plays: a bar on a terminal, and otherwise a line now and then.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use ejecta_system::exit::Failure;
use indicatif::{HumanDuration, ProgressBar};

use super::record::GameRecord;
use crate::jobs::progress_bar;
use crate::program::to_standard_error;

const LINE_EVERY: Duration = Duration::from_secs(10);

pub(super) struct Progress {
    bar: ProgressBar,
    games: u64,
    said_at: Instant,
    forfeiters: BTreeSet<String>,
}

impl Progress {
    pub(super) fn begin(played: u64, games: u64) -> Result<Progress, Failure> {
        to_standard_error(&format!("{} of {games} games to play", games - played));
        let bar = progress_bar(games)?.with_position(played);
        bar.reset_eta();
        Ok(Progress { bar, games, said_at: Instant::now(), forfeiters: BTreeSet::new() })
    }

    /// Only an entry's first forfeit is told: the report has them all.
    pub(super) fn note(&mut self, game: &GameRecord) {
        for (name, cause) in
            game.entries.iter().filter_map(|it| Some((&it.name, it.forfeit.as_ref()?)))
        {
            if self.forfeiters.insert(name.clone()) {
                let line = format!("{name} forfeits {}: it {cause}", game.id.0);
                self.bar.suspend(|| to_standard_error(&line));
            }
        }
        self.bar.inc(1);
        if self.bar.is_hidden() && self.said_at.elapsed() >= LINE_EVERY {
            let (played, left) = (self.bar.position(), HumanDuration(self.bar.eta()));
            to_standard_error(&format!("{played}/{} games, {left} left", self.games));
            self.said_at = Instant::now();
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
