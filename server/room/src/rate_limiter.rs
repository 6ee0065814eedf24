//! A rate limit on the room's own time, which in tests is not the machine's.

use std::time::Duration;

#[derive(Clone, Copy, Debug)]
pub struct RateLimiter {
    interval: Duration,
    burst: u32,
    /// When all that has been spent will have been earned.
    paid_off_at: Duration,
}

impl RateLimiter {
    pub fn new(per_second: u32, burst: u32) -> RateLimiter {
        RateLimiter {
            interval: Duration::from_secs(1) / per_second,
            burst,
            paid_off_at: Duration::ZERO,
        }
    }

    pub fn is_unspent(&self, now: Duration) -> bool {
        self.paid_off_at <= now
    }

    /// Says whether one more is allowed, and counts it if so.
    pub fn spend(&mut self, now: Duration) -> bool {
        self.spend_many(now, 1)
    }

    /// All or none.
    pub fn spend_many(&mut self, now: Duration, count: u32) -> bool {
        let paid_off_at = self.paid_off_at.max(now) + self.interval * count;
        let allowed = paid_off_at <= now + self.interval * self.burst;
        if allowed {
            self.paid_off_at = paid_off_at;
        }
        allowed
    }
}
