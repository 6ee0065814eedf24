//! Who dies when. The file is searched a piece at a time, so that a long replay opens at once.

use std::io::{Read, Seek};

use ejecta_shared::pilot::Id;

use super::block::Entry;
use super::event::Event;
use super::frame::Frame;
use super::limits::MAX_DEATHS;

/// A search stops after the block that takes it past this much, which is a few milliseconds' work.
const BYTES_AT_ONCE: usize = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Death {
    /// In the replay.
    pub position: u64,
    pub ship: Id,
}

#[derive(Debug, Default)]
pub(super) struct DeathSearch {
    pub found: Vec<Death>,
    next_block: usize,
}

impl DeathSearch {
    /// It passes over damage, of which playing tells.
    pub fn go_on(&mut self, blocks: &[Entry], file: &mut (impl Read + Seek)) {
        let mut searched = 0;
        while searched < BYTES_AT_ONCE
            && self.found.len() < MAX_DEATHS
            && let Some(entry) = blocks.get(self.next_block)
        {
            self.next_block += 1;
            let Ok(bytes) = entry.load(file) else { return };
            searched += bytes.len();
            self.search(entry, &bytes);
        }
    }

    fn search(&mut self, entry: &Entry, mut bytes: &[u8]) {
        for position in entry.first_frame..entry.end_frame() {
            let Ok((frame, length)) = Frame::decode(bytes) else { return };
            bytes = &bytes[length..];
            let deaths = frame.events.iter().filter_map(|event| match *event {
                Event::Death { ship, .. } => Some(Death { position, ship: Id(ship) }),
                _ => None,
            });
            self.found.extend(deaths.take(MAX_DEATHS - self.found.len()));
        }
    }
}
