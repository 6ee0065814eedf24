//! The time by which bots are judged. It stands still while this process is suspended.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Whoever waits for a bot reads the clock this often.
pub(super) const POLL_EVERY: Duration = Duration::from_millis(10);
/// A longer gap between readings is a pause of ours, and counts as one poll.
pub(super) const LONGEST_GAP: Duration = Duration::from_millis(100);

/// The time that has counted so far.
pub(super) fn now() -> Duration {
    static CLOCK: LazyLock<Mutex<(Instant, Duration)>> =
        LazyLock::new(|| Mutex::new((Instant::now(), Duration::ZERO)));
    let (read_at, counted) = &mut *CLOCK.lock().unwrap_or_else(PoisonError::into_inner);
    let gap = read_at.elapsed();
    *read_at += gap;
    *counted += if gap > LONGEST_GAP { POLL_EVERY } else { gap };
    *counted
}
