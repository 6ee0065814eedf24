//! Counts the work of searching the field, so that a tick can stop at a budget. It counts rocks
//! and not time, so a seed still gives one game.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The units that one phase of a tick may spend. Passing over a rock is one: a few nanoseconds.
pub(crate) const PHASE_WORK: u64 = 4_000_000;
/// For finding places for what arrives, which is seldom needed. The largest field arrives within
/// it, unless a crowd is in its way.
pub(super) const ARRIVAL_WORK: u64 = 25 * PHASE_WORK;
/// Looking closely at a rock.
pub(crate) const VISIT_WORK: u64 = 16;

/// Only its growth within one step is ever used. It is atomic so that a world stays `Sync`.
#[derive(Debug, Default)]
pub(crate) struct WorkMeter(AtomicU64);

/// The reading of the meter at which to stop.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget(u64);

impl WorkMeter {
    #[inline]
    pub fn charge(&self, units: u64) {
        self.0.store(self.reading() + units, Relaxed);
    }

    /// Allows this much from now on.
    pub fn budget(&self, units: u64) -> Budget {
        Budget(self.reading() + units)
    }

    #[inline]
    pub fn has_spent(&self, budget: Budget) -> bool {
        self.reading() >= budget.0
    }

    #[inline]
    pub fn reading(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

impl Clone for WorkMeter {
    fn clone(&self) -> WorkMeter {
        WorkMeter(self.reading().into())
    }
}
