//! A solo round's way into the high scores.

use super::ActiveGame;
use crate::profile::{Profile, SoloRound};
use crate::screens::GameSource;
use crate::setup::Setup;

/// What the high scores have made of this round.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Score {
    Pending,
    Unplaced,
    Placed(usize),
}

impl ActiveGame {
    /// Offers the round to the high scores, once, when it ends or is given up.
    pub fn enter_score(&mut self, profile: &mut Profile) {
        if self.score == Score::Pending {
            let place = self.unentered_round().and_then(|round| profile.enter_score(round));
            self.score = place.map_or(Score::Unplaced, Score::Placed);
        }
    }

    /// The round as it stands, if it counts for the high scores and has yet to be offered to them.
    pub fn unentered_round(&self) -> Option<SoloRound> {
        let scene = self.connection.scene();
        let counts = self.score == Score::Pending
            && self.source == GameSource::Solo
            && self.bot.is_none()
            && Setup::could_make(&scene.rules);
        let pilot = scene.own_pilot().filter(|pilot| counts && !pilot.tally.cheated)?;
        Some(SoloRound {
            mode: scene.rules.mode,
            difficulty: scene.rules.difficulty,
            name: pilot.name.to_string(),
            score: pilot.tally.score,
            wave: scene.world.wave,
            date: Some(macroquad::miniquad::date::now() as i64),
        })
    }
}
