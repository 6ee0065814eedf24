//! A server's rooms behind its admission, which alone knows addresses. It has no socket and no clock.
//!
//! `handle_*` takes packets in and `poll_*` hands things out. A [`RoomRunner`] runs the games.

mod access_control;
mod admission;
mod directory;
mod event;
mod identity;
mod moderation;
mod runner;

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use access_control::AccessControl;
pub use access_control::network_of;
use admission::Applicant;
pub use admission::Terms;
use directory::Directory;
use ejecta_room::{ClientId, Output, Room, RoomEvent, RoomOptions};
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason, RoomName};
use ejecta_shared::rules::Rules;
use ejecta_shared::time::TICK;
use ejecta_shared::transport::Packet;
pub use event::HostEvent;
use identity::{Departed, KnownPilot};
pub use moderation::PilotRecord;
pub use runner::{LocalRooms, RoomId, RoomRunner};

#[derive(Clone, Debug)]
pub struct HostOptions {
    pub password: Option<String>,
    /// In all rooms. Spectators count too, and the rooms' own bots do not.
    pub max_players: usize,
    pub max_rooms: usize,
    /// The main room's. Another has a hangar, and no bots until its leader asks for them.
    pub room: RoomOptions,
}

impl Default for HostOptions {
    fn default() -> Self {
        HostOptions { password: None, max_players: 16, max_rooms: 8, room: RoomOptions::default() }
    }
}

/// A pilot or a spectator who has been admitted.
#[derive(Debug)]
pub struct Player {
    pub room: RoomId,
    pub link: LinkReport,
    pilot: KnownPilot,
    /// `None` until it has sent an input.
    heard_at: Option<Duration>,
}

/// What a transport last said of a connection.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkReport {
    pub transport: &'static str,
    pub round_trip: Duration,
}

impl Player {
    pub fn name(&self) -> &str {
        &self.pilot.name.text
    }

    pub fn address(&self) -> IpAddr {
        self.pilot.identity.address
    }

    pub fn is_muted(&self) -> bool {
        self.pilot.muted
    }
}

#[derive(Debug)]
pub struct Host<R = LocalRooms> {
    pub rooms: R,
    directory: Directory,
    options: HostOptions,
    access: AccessControl,
    applicants: BTreeMap<ClientId, Applicant>,
    attended_at: Duration,
    players: BTreeMap<ClientId, Player>,
    departed: Departed,
    /// Those that come before the rooms'.
    outputs: VecDeque<Output>,
    events: VecDeque<HostEvent>,
}

impl Host {
    pub fn new(rules: Arc<Rules>, seed: u64, options: HostOptions) -> Host {
        Host::with(LocalRooms::default(), rules, seed, options).expect("a local room always opens")
    }
}

impl<R: RoomRunner> Host<R> {
    /// Opens the main room.
    pub fn with(rooms: R, rules: Arc<Rules>, seed: u64, options: HostOptions) -> io::Result<Self> {
        let (applicants, attended_at, players, departed, outputs, events) = Default::default();
        let mut host = Host {
            rooms,
            directory: Directory::new(rules, seed),
            access: AccessControl::new(options.password.as_deref()),
            options,
            applicants,
            attended_at,
            players,
            departed,
            outputs,
            events,
        };
        host.open(Duration::ZERO, RoomName::default(), None)?;
        Ok(host)
    }

    pub fn options(&self) -> &HostOptions {
        &self.options
    }

    /// In all rooms.
    pub fn player_count(&self) -> usize {
        self.players.len()
    }

    pub fn players_in(&self, room: RoomId) -> usize {
        self.directory.entries.get(&room).map_or(0, |entry| entry.players)
    }

    pub fn players(&self) -> impl Iterator<Item = (ClientId, &Player)> {
        self.players.iter().map(|(&id, player)| (id, player))
    }

    pub fn handle_connect(&mut self, now: Duration, id: ClientId, address: IpAddr) {
        self.applicants.insert(id, Applicant::new(now, address));
    }

    /// It must come before the hello.
    pub fn handle_terms(&mut self, id: ClientId, terms: Terms) {
        if let Some(applicant) = self.applicants.get_mut(&id) {
            applicant.terms = terms;
        }
    }

    /// A connection ended before its handshake did.
    pub fn handle_refusal(&mut self, address: IpAddr, why: &str) {
        self.events.push_back(HostEvent::Refused { address, why: why.to_owned() });
    }

    /// A client's packets now come from `address`.
    pub fn handle_move(&mut self, now: Duration, id: ClientId, address: IpAddr) {
        if let Some(applicant) = self.applicants.get_mut(&id) {
            applicant.address = address;
        }
        if let Some(player) = self.players.get_mut(&id) {
            player.pilot.identity.address = address;
        }
        if let Err(reason) = self.access.check_ban(address) {
            self.disconnect(now, id, reason);
        }
    }

    pub fn handle_packet(&mut self, now: Duration, id: ClientId, packet: &Packet) {
        let heard = match self.players.get_mut(&id) {
            Some(player) => {
                let is_input = matches!(packet, Packet::Datagram(_));
                player.heard_at = is_input.then_some(now).or(player.heard_at);
                // An input can be lost, but the stream cannot go on with a piece missing.
                let is_taken = self.rooms.handle_packet(player.room, now, id, packet) || is_input;
                let text = "the room is too far behind";
                is_taken
                    .then_some(())
                    .ok_or_else(|| DisconnectReason::new(DisconnectCode::Full, text))
            }
            None => self.hear_applicant(now, id, packet),
        };
        if let Err(reason) = heard {
            self.disconnect(now, id, reason);
        }
    }

    /// Asks after each player's connection, and tells the rooms.
    pub fn handle_links(&mut self, report: impl Fn(ClientId) -> Option<LinkReport>) {
        let mut pings = BTreeMap::<RoomId, Vec<_>>::new();
        for (&id, player) in &mut self.players {
            player.link = report(id).unwrap_or(player.link);
            pings.entry(player.room).or_default().push((id, player.link.round_trip));
        }
        let clients = self.players.len();
        for (room, pings) in pings {
            self.rooms.run(room, move |room| {
                room.set_server_clients(clients);
                for (id, round_trip) in pings {
                    room.member_mut(id).into_iter().for_each(|it| it.round_trip = round_trip);
                }
            });
        }
    }

    /// The connection has ended, for the reason that the logs should give. Says whether it was known.
    pub fn handle_disconnect(&mut self, now: Duration, id: ClientId, why: &str) -> bool {
        self.take_room_events(now);
        if let Some(room) = self.forget_player(now, id, why.to_owned()) {
            self.rooms.run(room, move |room| room.leave(now, id));
            self.rooms.run(room, Room::report_scores);
        } else if let Some(applicant) = self.applicants.remove(&id) {
            if !applicant.only_browses {
                self.handle_refusal(applicant.address, why);
            }
        } else {
            return false;
        }
        true
    }

    /// Ends a connection, and tells the client why.
    pub fn disconnect(&mut self, now: Duration, id: ClientId, reason: DisconnectReason) {
        if self.handle_disconnect(now, id, &reason.text) {
            self.outputs.extend(std::iter::from_fn(|| self.rooms.poll_output()));
            self.outputs.push_back(Output::Close(id, reason));
        }
    }

    /// Replaces the list of bans, and drops whoever is on it.
    pub fn set_banned(&mut self, now: Duration, addresses: impl IntoIterator<Item = IpAddr>) {
        self.access.set_banned(addresses);
        let applicants = self.applicants.iter().map(|(&id, applicant)| (id, applicant.address));
        let everyone = applicants.chain(self.players().map(|(id, player)| (id, player.address())));
        for (id, address) in everyone.collect::<Vec<_>>() {
            if let Err(reason) = self.access.check_ban(address) {
                self.disconnect(now, id, reason);
            }
        }
    }

    /// The rooms are not told, so nobody hears of everybody else's leaving.
    pub fn shut_down(&mut self, now: Duration, why: &str) {
        self.outputs.extend(std::iter::from_fn(|| self.rooms.poll_output()));
        self.take_room_events(now);
        let reason = DisconnectReason::new(DisconnectCode::Shutdown, why);
        while let Some(&id) = self.players.keys().next() {
            self.forget_player(now, id, reason.text.clone());
            self.outputs.push_back(Output::Close(id, reason.clone()));
        }
        while let Some(&id) = self.applicants.keys().next() {
            self.disconnect(now, id, reason.clone());
        }
    }

    /// When an applicant may need [`Host::attend`]. An empty room can wait a second longer.
    pub fn next_attendance_at(&self) -> Option<Duration> {
        (!self.applicants.is_empty()).then(|| self.attended_at + TICK)
    }

    /// Does what has come due: for applicants, and for empty rooms.
    pub fn attend(&mut self, now: Duration) {
        self.attended_at = now;
        self.attend_to_applicants(now);
        self.close_empty_rooms(now);
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front().or_else(|| self.rooms.poll_output())
    }

    pub fn has_events(&mut self, now: Duration) -> bool {
        self.take_room_events(now);
        !self.events.is_empty()
    }

    pub fn poll_event(&mut self, now: Duration) -> Option<HostEvent> {
        self.take_room_events(now);
        self.events.pop_front()
    }

    /// Returns the room that it was in.
    fn forget_player(&mut self, now: Duration, id: ClientId, why: String) -> Option<RoomId> {
        let Player { room, pilot, .. } = self.players.remove(&id)?;
        if let Some(entry) = self.directory.entries.get_mut(&room) {
            (entry.players, entry.left_at) = (entry.players - 1, now);
        }
        let (name, address) = (pilot.name.text.clone(), pilot.identity.address);
        self.events.push_back(HostEvent::Left { room: pilot.room.clone(), name, address, why });
        self.departed.remember(pilot);
        Some(room)
    }

    fn take_room_events(&mut self, now: Duration) {
        while let Some((id, event)) = self.rooms.poll_event() {
            let name = self.directory.entries.get(&id).map(|entry| entry.info.name.clone());
            let Some(room) = name else { continue };
            self.events.push_back(match event {
                RoomEvent::Dropped { client, why } => {
                    self.forget_player(now, client, why);
                    self.rooms.run(id, Room::report_scores);
                    continue;
                }
                RoomEvent::Chat { name, text } => HostEvent::Chat { room, name, text },
                RoomEvent::RoundOver(result) => HostEvent::RoundOver(id, result),
                RoomEvent::ScoresSoFar(result) => HostEvent::ScoresSoFar(id, result),
                RoomEvent::FellBehind { skipped } => HostEvent::FellBehind { room, skipped },
            });
        }
    }
}
