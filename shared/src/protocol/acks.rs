//! Ticks on the wire, and which snapshots have arrived.

use serde::{Deserialize, Serialize};

use super::TICKS_PER_SNAPSHOT;
use crate::time::Tick;

/// The low 16 bits of a tick. They wrap every 18 minutes, and the reader knows the time better than that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShortTick([u8; 2]);

impl ShortTick {
    pub fn of(tick: Tick) -> ShortTick {
        ShortTick((tick.0 as u16).to_le_bytes())
    }

    /// The tick with these bits that is nearest to `near`.
    pub fn near(self, near: Tick) -> Tick {
        let ahead = u16::from_le_bytes(self.0).wrapping_sub(near.0 as u16).cast_signed();
        Tick(near.0.saturating_add_signed(ahead.into()))
    }
}

/// The newest snapshot that a client has applied, and the 15 before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Acks {
    newest: ShortTick,
    applied: [u8; 2],
}

/// A set of one client's snapshots, which remembers the last 64.
#[derive(Clone, Copy, Debug, Default)]
pub struct AckLog {
    newest: Tick,
    /// Bit `n` stands for the snapshot `n` before the newest.
    members: u64,
}

impl AckLog {
    /// An acknowledgement older than this settles nothing.
    pub const SPAN_TICKS: i64 = (u64::BITS * TICKS_PER_SNAPSHOT) as i64;

    pub fn newest(self) -> Option<Tick> {
        (self.members != 0).then_some(self.newest)
    }

    pub fn count(self) -> u32 {
        self.members.count_ones()
    }

    pub fn insert(&mut self, snapshot: Tick) {
        self.unite(AckLog { newest: snapshot, members: 1 });
    }

    pub fn overlaps(self, other: AckLog) -> bool {
        let newest = self.newest.max(other.newest);
        self.seen_from(newest) & other.seen_from(newest) != 0
    }

    pub fn to_wire(self) -> Option<Acks> {
        let applied = (self.members as u16).to_le_bytes();
        self.newest().map(|newest| Acks { newest: ShortTick::of(newest), applied })
    }

    /// Takes in a client's word, unless it claims a snapshot later than `now`.
    pub fn hear(&mut self, acks: Acks, now: Tick) {
        let newest = acks.newest.near(now);
        if newest <= now {
            self.unite(AckLog { newest, members: u64::from(u16::from_le_bytes(acks.applied)) | 1 });
        }
    }

    fn unite(&mut self, other: AckLog) {
        let newest = self.newest.max(other.newest);
        *self = AckLog { newest, members: self.seen_from(newest) | other.seen_from(newest) };
    }

    fn seen_from(self, newest: Tick) -> u64 {
        let snapshots = (newest - self.newest) / i64::from(TICKS_PER_SNAPSHOT);
        self.members.unbounded_shl(u32::try_from(snapshots).unwrap_or(u32::MAX))
    }
}
