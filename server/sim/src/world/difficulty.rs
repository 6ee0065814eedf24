//! What `difficulty` changes that no config key names.

use std::ops::Range;

use ejecta_shared::rules::Difficulty;

#[derive(Clone, Debug)]
pub(super) struct DifficultyTuning {
    pub rock_speed: Range<f64>,
    /// Seconds from one saucer's going to the next one's coming.
    pub saucer_gap: Range<f64>,
    /// The chance that a saucer is small, in the first wave and from `LATE_WAVE` on.
    small_saucers: Range<f64>,
}

const LATE_WAVE: u32 = 8;

impl DifficultyTuning {
    pub fn of(difficulty: Difficulty) -> DifficultyTuning {
        let (rock_speed, saucer_gap, small_saucers) = match difficulty {
            Difficulty::Easy => (20.0..45.0, 12.0..15.0, 0.0..0.3),
            Difficulty::Normal => (20.0..90.0, 8.0..15.0, 0.15..0.7),
            Difficulty::Hard => (40.0..90.0, 8.0..11.0, 0.2..0.8),
        };
        DifficultyTuning { rock_speed, saucer_gap, small_saucers }
    }

    pub fn chance_of_a_small_saucer(&self, wave: u32) -> f64 {
        let Range { start, end } = self.small_saucers;
        start + (end - start) * f64::from(wave.min(LATE_WAVE) - 1) / f64::from(LATE_WAVE - 1)
    }
}
