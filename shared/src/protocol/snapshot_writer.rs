//! Writes a snapshot from entries that are encoded already, so that many clients can share each.

use serde::Serialize;

use super::codec::{self, put_frame};
use super::snapshot::{
    EVENTS, FAST_PURSUERS, FOLLOWING, GEAR, GONE, HEADER, LATE_EVENTS, LUNGES, MISSILES, OWN,
    PROGRESS, PURSUERS, ROCKS, SAUCERS, SHIPS, TRAITS,
};
use super::{Header, OwnShip, Progress};
use crate::state::Id;

/// The largest number that bincode writes in one byte.
const ONE_BYTE: u64 = 250;

/// Its parts are those of a [`Snapshot`](super::Snapshot).
#[derive(Debug, Default)]
pub struct SnapshotWriter {
    pub header: Header,
    pub own: Option<OwnShip>,
    pub following: Option<Id>,
    pub progress: Option<Progress>,
    pub ships: ListWriter,
    /// Whether `pursuers` replaces the last list, even if it is empty.
    pub lists_pursuers: bool,
    pub pursuers: ListWriter,
    pub gone: ListWriter,
    pub rocks: ListWriter,
    pub missiles: ListWriter,
    pub saucers: ListWriter,
    pub events: EventsWriter,
    pub fast_pursuers: ListWriter,
    pub late_events: EventsWriter,
    pub lunges: ListWriter,
    pub traits: ListWriter,
    pub gear: ListWriter,
}

/// It must be given its entries in the order of ids, which it writes as differences.
#[derive(Debug, Default)]
pub struct ListWriter {
    bytes: Vec<u8>,
    previous: u64,
}

#[derive(Debug, Default)]
pub struct EventsWriter {
    bytes: Vec<u8>,
    count: u64,
}

/// Appends an event, or a list's entry without its id.
pub fn encode_entry<T: Serialize>(out: &mut Vec<u8>, entry: &T) {
    codec::put(out, entry);
}

/// The most that `entry` adds to a snapshot.
pub fn entry_bytes<T: Serialize>(entry: &T) -> usize {
    codec::size_of(entry)
}

/// The most that an entry's id adds to a snapshot.
#[inline]
pub fn id_bytes(id: Id) -> usize {
    let beyond = |most: u64| usize::from(id.0 > most);
    1 + 2 * beyond(ONE_BYTE) + 2 * beyond(u16::MAX.into()) + 4 * beyond(u32::MAX.into())
}

impl SnapshotWriter {
    /// Empties it, and keeps its buffers.
    pub fn clear(&mut self) {
        (self.own, self.following, self.progress, self.lists_pursuers) = (None, None, None, false);
        let SnapshotWriter { ships, pursuers, gone, rocks, missiles, saucers, lunges, .. } = self;
        let additions = [lunges, &mut self.fast_pursuers, &mut self.traits, &mut self.gear];
        for list in [ships, pursuers, gone, rocks, missiles, saucers].into_iter().chain(additions) {
            list.bytes.clear();
            list.previous = 0;
        }
        for events in [&mut self.events, &mut self.late_events] {
            events.bytes.clear();
            events.count = 0;
        }
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        put_frame(out, HEADER, &self.header);
        self.own.iter().for_each(|own| put_bytes(out, OWN, &own.pack()));
        self.following.iter().for_each(|id| put_frame(out, FOLLOWING, id));
        self.progress.iter().for_each(|progress| put_frame(out, PROGRESS, progress));
        self.ships.write_if_any(out, SHIPS);
        if self.lists_pursuers {
            put_bytes(out, PURSUERS, &self.pursuers.bytes);
        }
        self.gone.write_if_any(out, GONE);
        self.rocks.write_if_any(out, ROCKS);
        self.missiles.write_if_any(out, MISSILES);
        self.saucers.write_if_any(out, SAUCERS);
        self.events.write_if_any(out, EVENTS);
        self.fast_pursuers.write_if_any(out, FAST_PURSUERS);
        self.late_events.write_if_any(out, LATE_EVENTS);
        self.lunges.write_if_any(out, LUNGES);
        self.traits.write_if_any(out, TRAITS);
        self.gear.write_if_any(out, GEAR);
    }
}

impl ListWriter {
    pub(super) fn of<T: Serialize>(entries: &mut [(Id, T)]) -> ListWriter {
        entries.sort_unstable_by_key(|&(id, _)| id);
        let mut list = ListWriter::default();
        entries.iter().for_each(|(id, entry)| list.encode(*id, entry));
        list
    }

    #[inline]
    pub fn push(&mut self, id: Id, entry: &[u8]) {
        put_number(&mut self.bytes, id.0 - std::mem::replace(&mut self.previous, id.0));
        self.bytes.extend_from_slice(entry);
    }

    pub fn encode<T: Serialize>(&mut self, id: Id, entry: &T) {
        self.push(id, &[]);
        encode_entry(&mut self.bytes, entry);
    }

    fn write_if_any(&self, out: &mut Vec<u8>, tag: u8) {
        if !self.bytes.is_empty() {
            put_bytes(out, tag, &self.bytes);
        }
    }
}

impl EventsWriter {
    pub(super) fn of<T: Serialize>(events: &[T]) -> EventsWriter {
        let mut bytes = Vec::new();
        events.iter().for_each(|event| encode_entry(&mut bytes, event));
        EventsWriter { bytes, count: events.len() as u64 }
    }

    #[inline]
    pub fn push(&mut self, event: &[u8]) {
        self.bytes.extend_from_slice(event);
        self.count += 1;
    }

    fn write_if_any(&self, out: &mut Vec<u8>, tag: u8) {
        if self.count > 0 {
            out.push(tag);
            put_number(out, (entry_bytes(&self.count) + self.bytes.len()) as u64);
            put_number(out, self.count);
            out.extend_from_slice(&self.bytes);
        }
    }
}

/// A frame whose body is encoded already.
fn put_bytes(out: &mut Vec<u8>, tag: u8, body: &[u8]) {
    out.push(tag);
    put_number(out, body.len() as u64);
    out.extend_from_slice(body);
}

#[inline]
fn put_number(out: &mut Vec<u8>, number: u64) {
    if number <= ONE_BYTE { out.push(number as u8) } else { codec::put(out, &number) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_sized_and_written_as_bincode_does() {
        for number in [0, 250, 251, 65_535, 65_536, (1 << 32) - 1, 1 << 32, u64::MAX] {
            let (mut ours, mut theirs) = (Vec::new(), Vec::new());
            put_number(&mut ours, number);
            codec::put(&mut theirs, &Id(number));
            assert_eq!((id_bytes(Id(number)), ours), (theirs.len(), theirs));
        }
    }
}
