//! How long a bot has thought, and how long it still may.

use std::time::Duration;

use ejecta_shared::pilot::TimeLimits;
use serde::{Deserialize, Serialize};

/// In seconds, over one game or several.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Thinking {
    /// The longest wait for a first answer.
    pub(crate) startup: Option<f64>,
    /// The later answers. `total` and `longest` are of these.
    pub(crate) moves: u64,
    pub(crate) total: f64,
    pub(crate) longest: f64,
    /// The most that one game drew from the bank.
    pub(crate) bank_used: f64,
}

impl Thinking {
    pub(crate) fn mean(self) -> f64 {
        self.total / self.moves.max(1) as f64
    }

    pub(crate) fn merge(&mut self, other: Thinking) {
        self.startup = self.startup.into_iter().chain(other.startup).reduce(f64::max);
        self.moves += other.moves;
        self.total += other.total;
        self.longest = self.longest.max(other.longest);
        self.bank_used = self.bank_used.max(other.bank_used);
    }

    /// For the next answer.
    pub(super) fn allowed(self, limits: TimeLimits) -> Duration {
        let later = limits.each_move + (limits.bank - self.bank_used).max(0.0);
        Duration::from_secs_f64(self.startup.map_or(limits.startup, |_| later))
    }

    pub(super) fn add(&mut self, taken: Duration, limits: TimeLimits) {
        let taken = taken.as_secs_f64();
        if self.startup.is_none() {
            self.startup = Some(taken);
        } else {
            let bank_used = self.bank_used + (taken - limits.each_move).max(0.0);
            self.merge(Thinking {
                startup: None,
                moves: 1,
                total: taken,
                longest: taken,
                bank_used,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_move_runs_over_comes_out_of_the_bank() {
        let (limits, mut thinking) = (TimeLimits::new(10.0, 1.0, 5.0), Thinking::default());
        for (allowed, taken) in [(10, 9), (6, 0), (6, 3), (4, 1), (4, 4), (1, 0)] {
            assert_eq!(thinking.allowed(limits), Duration::from_secs(allowed));
            thinking.add(Duration::from_secs(taken), limits);
        }
        assert_eq!((thinking.startup, thinking.mean(), thinking.longest), (Some(9.0), 1.6, 4.0));
    }
}
