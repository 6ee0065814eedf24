//! Bytes a second, from running totals.

use std::time::Duration;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ByteCounts {
    pub up: u64,
    pub down: u64,
}

#[derive(Debug, Default)]
pub struct Throughput {
    sampled_at: Duration,
    /// At the last sample.
    pub totals: ByteCounts,
    /// Between the last two.
    pub per_second: ByteCounts,
}

impl Throughput {
    pub fn starting(now: Duration) -> Throughput {
        Throughput { sampled_at: now, ..Throughput::default() }
    }

    /// Asks for the totals once a second.
    pub fn sample(&mut self, now: Duration, totals: impl FnOnce() -> ByteCounts) {
        let seconds = now.saturating_sub(self.sampled_at).as_secs_f64();
        if seconds >= 1.0 {
            let (new, old) = (totals(), self.totals);
            let rate = |new: u64, old: u64| (new.saturating_sub(old) as f64 / seconds) as u64;
            let per_second =
                ByteCounts { up: rate(new.up, old.up), down: rate(new.down, old.down) };
            *self = Throughput { sampled_at: now, totals: new, per_second };
        }
    }
}
