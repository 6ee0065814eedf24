//! Entries that are encoded once a tick for all clients, and the choice of those that fit a snapshot.

use std::ops::Index;

use ejecta_shared::protocol::encode_entry;

/// One tick's entries, end to end.
#[derive(Debug, Default)]
pub(crate) struct EntryCache(Vec<u8>);

/// Where an entry is in an [`EntryCache`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    start: u32,
    len: u32,
}

impl Span {
    pub fn bytes(self) -> usize {
        self.len as usize
    }
}

impl EntryCache {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self, entry: &impl serde::Serialize) -> Span {
        let start = self.0.len() as u32;
        encode_entry(&mut self.0, entry);
        Span { start, len: self.0.len() as u32 - start }
    }
}

impl Index<Span> for EntryCache {
    type Output = [u8];

    fn index(&self, span: Span) -> &[u8] {
        &self.0[span.start as usize..][..span.bytes()]
    }
}

/// Takes `bytes` out of `room`, if it has them.
pub(crate) fn spend(room: &mut usize, bytes: usize) -> bool {
    room.checked_sub(bytes).map(|left| *room = left).is_some()
}

/// Keeps the `entries` of lowest `rank` that `room` can pay for, and leaves them in their order.
pub(crate) fn keep_what_fits<T: Copy>(
    entries: &mut Vec<T>,
    room: &mut usize,
    mut bytes: impl FnMut(T) -> usize,
    rank: impl Fn(T) -> f64,
) {
    let mut left = *room;
    if entries.iter().all(|&entry| spend(&mut left, bytes(entry))) {
        *room = left;
        return;
    }
    let mut ranked: Vec<(f64, usize)> = entries.iter().map(|&entry| rank(entry)).zip(0..).collect();
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let best = ranked.iter().map(|&(_, index)| index);
    let mut kept: Vec<usize> =
        best.take_while(|&index| spend(room, bytes(entries[index]))).collect();
    kept.sort_unstable();
    for (to, &from) in kept.iter().enumerate() {
        entries[to] = entries[from];
    }
    entries.truncate(kept.len());
}
