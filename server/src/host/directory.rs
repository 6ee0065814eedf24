//! Which rooms are open: how one opens, and how it closes.

use std::collections::BTreeMap;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ejecta_room::{Room, RoomOptions};
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason, RoomInfo, RoomListing, RoomName};
use ejecta_shared::rules::Rules;
use ejecta_shared::text::NamePicker;
use ring::digest::{SHA256, digest};

use super::{Host, HostEvent, RoomId, RoomRunner, network_of};

const EMPTY_ROOM_LIFE: Duration = Duration::from_mins(1);
/// As a room lasts a minute at least, this is also how many one address can open in a minute.
const MAX_ROOMS_PER_NETWORK: usize = 4;

#[derive(Debug)]
pub(super) struct Directory {
    /// What every room starts with.
    rules: Arc<Rules>,
    seed: u64,
    last_id: RoomId,
    main: RoomId,
    pub entries: BTreeMap<RoomId, Entry>,
}

#[derive(Debug)]
pub(super) struct Entry {
    pub info: RoomInfo,
    pub names: NamePicker,
    opened_by: Option<IpAddr>,
    pub players: usize,
    /// When its last player left.
    pub left_at: Duration,
}

impl Directory {
    pub fn new(rules: Arc<Rules>, seed: u64) -> Directory {
        let (last_id, main, entries) = Default::default();
        Directory { rules, seed, last_id, main, entries }
    }

    pub fn main(&self) -> RoomId {
        self.main
    }

    /// The first room has the server's seed. No other's can be worked out from a room's own.
    fn seed_of(&self, id: RoomId) -> u64 {
        let hash = digest(&SHA256, &[self.seed.to_le_bytes(), id.0.to_le_bytes()].concat());
        let derived = hash.as_ref().first_chunk().filter(|_| id != RoomId(1));
        derived.map_or(self.seed, |&bytes| u64::from_le_bytes(bytes))
    }
}

fn refuse(text: String) -> DisconnectReason {
    DisconnectReason::new(DisconnectCode::Full, text)
}

impl<R: RoomRunner> Host<R> {
    pub fn main_id(&self) -> RoomId {
        self.directory.main
    }

    /// The main room first, and then the earliest.
    pub fn room_ids(&self) -> Vec<RoomId> {
        let others = self.directory.entries.keys().filter(|&&id| id != self.main_id());
        [self.main_id()].into_iter().chain(others.copied()).collect()
    }

    pub fn find_room(&self, name: &RoomName) -> Option<RoomId> {
        self.directory.entries.iter().find(|(_, it)| it.info.name == *name).map(|(&id, _)| id)
    }

    pub(super) fn listings(&self) -> Vec<RoomListing> {
        self.room_ids().into_iter().filter_map(|id| self.rooms.status(id)?.listing()).collect()
    }

    /// Drops its players with `reason`. The main room then opens afresh.
    pub fn close_room(&mut self, now: Duration, id: RoomId, reason: &DisconnectReason) {
        let inside: Vec<_> =
            self.players().filter(|(_, it)| it.room == id).map(|(id, _)| id).collect();
        inside.into_iter().for_each(|client| self.disconnect(now, client, reason.clone()));
        self.take_room_events(now);
        let Some(Entry { info: RoomInfo { name, .. }, .. }) = self.directory.entries.remove(&id)
        else {
            return;
        };
        self.rooms.close(id);
        self.events.push_back(HostEvent::RoomClosed { id, name, why: reason.text.clone() });
        if id == self.main_id() {
            // If it cannot, the next who asks for it is told why.
            let _ = self.open(now, RoomName::default(), None);
        }
    }

    pub(super) fn close_empty_rooms(&mut self, now: Duration) {
        let is_stale = |(&id, it): (&RoomId, &Entry)| {
            (it.players == 0 && now >= it.left_at + EMPTY_ROOM_LIFE && !it.info.name.is_main())
                .then_some(id)
        };
        while let Some(id) = self.directory.entries.iter().find_map(is_stale) {
            self.close_room(now, id, &DisconnectReason::new(DisconnectCode::Left, "it was empty"));
        }
    }

    pub(super) fn find_or_open(
        &mut self,
        now: Duration,
        name: RoomName,
        address: IpAddr,
    ) -> Result<RoomId, DisconnectReason> {
        if let Some(id) = self.find_room(&name) {
            return Ok(id);
        }
        self.open(now, name, Some(network_of(address)))
            .map_err(|error| refuse(format!("the server cannot open a room: {error}")))
    }

    pub(super) fn check_opening(
        &self,
        name: &RoomName,
        address: IpAddr,
    ) -> Result<(), DisconnectReason> {
        let (entries, network) = (&self.directory.entries, network_of(address));
        let (limit, theirs) =
            (self.options.max_rooms, entries.values().filter(|it| it.opened_by == Some(network)));
        if entries.len() >= limit && !name.is_main() {
            return Err(refuse(format!(
                "there is no room called {name}, and the server can open no more ({limit} of {limit})"
            )));
        }
        if theirs.count() >= MAX_ROOMS_PER_NETWORK && !network.is_loopback() {
            return Err(refuse(format!(
                "this address has opened {MAX_ROOMS_PER_NETWORK} rooms; one closes a minute after it empties"
            )));
        }
        Ok(())
    }

    pub(super) fn open(
        &mut self,
        now: Duration,
        name: RoomName,
        opened_by: Option<IpAddr>,
    ) -> io::Result<RoomId> {
        let (directory, main) = (&mut self.directory, self.options.room.clone());
        directory.last_id.0 += 1;
        let (id, info) = (directory.last_id, RoomInfo { name: name.clone(), ..main.info.clone() });
        let options = if name.is_main() {
            main
        } else {
            RoomOptions { info: info.clone(), hangar: true, bots: 0, ..main }
        };
        self.rooms.open(id, Room::new(directory.rules.clone(), directory.seed_of(id), options))?;
        let entry =
            Entry { info, names: NamePicker::default(), opened_by, players: 0, left_at: now };
        directory.entries.insert(id, entry);
        if name.is_main() {
            directory.main = id;
        } else {
            self.events.push_back(HostEvent::RoomOpened { id, name });
        }
        Ok(id)
    }
}
