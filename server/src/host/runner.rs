//! Where a host's rooms run. The host gives orders and hears reports, and never waits for a room.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use ejecta_room::{ClientId, Member, Output, Room, RoomEvent, RoomStatus};
use ejecta_shared::transport::Packet;
use ejecta_sim::world::World;

use super::Host;

/// Never reused, so a late report cannot be taken for that of a later room of the same name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoomId(pub u64);

/// Each room carries out its orders in turn. One for a room that has closed is dropped.
pub trait RoomRunner {
    fn open(&mut self, id: RoomId, room: Room) -> io::Result<()>;

    fn close(&mut self, id: RoomId);

    /// Says no if the room is too far behind to take it.
    fn handle_packet(&mut self, id: RoomId, now: Duration, from: ClientId, packet: &Packet)
    -> bool;

    fn run(&mut self, id: RoomId, job: impl FnOnce(&mut Room) + Send + 'static);

    /// As of its last job at the oldest.
    fn status(&self, id: RoomId) -> Option<Arc<RoomStatus>>;

    fn poll_output(&mut self) -> Option<Output>;

    fn poll_event(&mut self) -> Option<(RoomId, RoomEvent)>;
}

/// Rooms on the caller's thread and clock, for a simulation.
#[derive(Debug, Default)]
pub struct LocalRooms(BTreeMap<RoomId, Room>);

impl RoomRunner for LocalRooms {
    fn open(&mut self, id: RoomId, room: Room) -> io::Result<()> {
        self.0.insert(id, room);
        Ok(())
    }

    fn close(&mut self, id: RoomId) {
        self.0.remove(&id);
    }

    fn handle_packet(
        &mut self,
        id: RoomId,
        now: Duration,
        from: ClientId,
        packet: &Packet,
    ) -> bool {
        self.0.get_mut(&id).into_iter().for_each(|room| room.handle_packet(now, from, packet));
        true
    }

    fn run(&mut self, id: RoomId, job: impl FnOnce(&mut Room) + Send + 'static) {
        self.0.get_mut(&id).map(job);
    }

    fn status(&self, id: RoomId) -> Option<Arc<RoomStatus>> {
        self.0.get(&id).map(|room| room.status().into())
    }

    fn poll_output(&mut self) -> Option<Output> {
        self.0.values_mut().find_map(Room::poll_output)
    }

    fn poll_event(&mut self) -> Option<(RoomId, RoomEvent)> {
        self.0.iter_mut().find_map(|(&id, room)| Some((id, room.poll_event()?)))
    }
}

impl Host<LocalRooms> {
    /// When [`Host::step_if_due`] next has work: `None` until somebody connects.
    pub fn next_step_at(&self) -> Option<Duration> {
        self.rooms.0.values().filter_map(Room::next_step_at).min().or(self.next_attendance_at())
    }

    /// Runs one tick in each room where it is time. Call it until it says no.
    pub fn step_if_due(&mut self, now: Duration) -> bool {
        self.attend(now);
        self.rooms.0.values_mut().fold(false, |any, room| room.step_if_due(now) | any)
    }

    pub fn room(&self, id: RoomId) -> &Room {
        &self.rooms.0[&id]
    }

    pub fn main_room(&mut self) -> &mut Room {
        self.rooms.0.get_mut(&self.directory.main()).expect("the main room is always open")
    }

    /// The main room's.
    pub fn world(&self) -> &World {
        self.room(self.directory.main()).world()
    }

    /// The main room's.
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.room(self.directory.main()).members().map(|(_, member)| member)
    }
}
