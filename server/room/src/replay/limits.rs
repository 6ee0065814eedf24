//! How much a replay may hold at once, so that no file can exhaust the memory of its reader.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};

/// Holds for a block both compressed and not.
pub(super) const MAX_BLOCK_BYTES: usize = 64 << 20;
/// Of the rocks in the arena, and of any list in a frame.
pub(super) const MAX_LIST: usize = 500_000;
/// Of the additions of one frame. More is skipped.
pub(super) const MAX_ADDITIONS_BYTES: usize = 1 << 20;
/// Of the bots whose drawings are kept. So many at their largest fill under half of the additions.
pub(super) const MAX_DRAWINGS: usize = 16;
/// Of the deaths that are marked on the bar.
pub(super) const MAX_DEATHS: usize = 10_000;
/// Of each other kind of thing in the arena.
pub(super) const MAX_OTHER_THINGS: usize = 20_000;

/// Reads a list, unless it is longer than [`MAX_LIST`].
pub(super) fn bounded<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    from.deserialize_seq(Bounded(PhantomData))
}

struct Bounded<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Bounded<T> {
    type Value = Vec<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "at most {MAX_LIST} items")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<T>, A::Error> {
        // bincode stores the length first, so its hint is exact. JSON has a limit of its own.
        match items.size_hint().unwrap_or(0) {
            ..=MAX_LIST => std::iter::from_fn(|| items.next_element().transpose()).collect(),
            length => Err(A::Error::invalid_length(length, &self)),
        }
    }
}
