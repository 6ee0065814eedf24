//! A room behind a server's admission, which alone knows addresses. It has no socket and no clock.
//!
//! `handle_*` takes packets in, [`Host::step_if_due`] runs the game, and `poll_*` hands things out.

mod access_control;
mod admission;
mod identity;
mod moderation;

use std::collections::{BTreeMap, VecDeque};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use access_control::AccessControl;
pub use access_control::network_of;
use admission::Applicant;
pub use admission::Terms;
use ejecta_room::{ClientId, Member, Output, Room, RoomEvent, RoomOptions, RoundResult};
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason};
use ejecta_shared::rules::Rules;
use ejecta_shared::time::TICK;
use ejecta_shared::transport::Packet;
use ejecta_sim::world::World;
use identity::{Departed, KnownPilot};
pub use moderation::PilotRecord;

#[derive(Clone, Debug)]
pub struct HostOptions {
    pub password: Option<String>,
    /// Spectators count too. The host's own bots do not.
    pub max_players: usize,
    pub room: RoomOptions,
}

impl Default for HostOptions {
    fn default() -> Self {
        HostOptions { password: None, max_players: 16, room: RoomOptions::default() }
    }
}

/// Names and chat are already cleaned.
#[derive(Clone, Debug, PartialEq)]
pub enum HostEvent {
    Joined {
        name: String,
        address: IpAddr,
        spectator: bool,
    },
    Left {
        name: String,
        address: IpAddr,
        why: String,
    },
    /// A connection ended before it was admitted.
    Refused {
        address: IpAddr,
        why: String,
    },
    Chat {
        name: String,
        text: String,
    },
    RoundOver(RoundResult),
    RoundAbandoned(RoundResult),
    FellBehind {
        skipped: Duration,
    },
}

#[derive(Debug)]
pub struct Host {
    pub room: Room,
    options: HostOptions,
    access: AccessControl,
    applicants: BTreeMap<ClientId, Applicant>,
    /// When they were last attended to.
    attended_at: Duration,
    players: BTreeMap<ClientId, KnownPilot>,
    departed: Departed,
    /// Those that come before the room's.
    outputs: VecDeque<Output>,
    events: VecDeque<HostEvent>,
}

impl Host {
    pub fn new(rules: Arc<Rules>, seed: u64, options: HostOptions) -> Host {
        let (applicants, attended_at, players, departed, outputs, events) = Default::default();
        Host {
            room: Room::new(rules, seed, options.room.clone()),
            access: AccessControl::new(options.password.as_deref()),
            options,
            applicants,
            attended_at,
            players,
            departed,
            outputs,
            events,
        }
    }

    pub fn options(&self) -> &HostOptions {
        &self.options
    }

    pub fn world(&self) -> &World {
        self.room.world()
    }

    /// Pilots and spectators.
    pub fn player_count(&self) -> usize {
        self.room.members().len()
    }

    pub fn players(&self) -> impl Iterator<Item = (ClientId, IpAddr, &Member)> {
        self.room.members().map(|(id, member)| (id, self.players[&id].identity.address, member))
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
        self.take_room_events();
        self.events.push_back(HostEvent::Refused { address, why: why.to_owned() });
    }

    /// A client's packets now come from `address`.
    pub fn handle_move(&mut self, now: Duration, id: ClientId, address: IpAddr) {
        if let Some(applicant) = self.applicants.get_mut(&id) {
            applicant.address = address;
        }
        if let Some(pilot) = self.players.get_mut(&id) {
            pilot.identity.address = address;
        }
        if let Err(reason) = self.access.check_ban(address) {
            self.disconnect(now, id, reason);
        }
    }

    pub fn handle_packet(&mut self, now: Duration, id: ClientId, packet: &Packet) {
        self.room.handle_packet(now, id, packet);
        if let Err(reason) = self.hear_applicant(now, id, packet) {
            self.disconnect(now, id, reason);
        }
    }

    /// The connection has ended, for the reason that the logs should give.
    pub fn handle_disconnect(&mut self, now: Duration, id: ClientId, why: &str) {
        self.room.leave(now, id, why);
        self.forget_applicant(id, why);
    }

    /// Ends a connection, and tells the client why.
    pub fn disconnect(&mut self, now: Duration, id: ClientId, reason: DisconnectReason) {
        if self.forget_applicant(id, &reason.text) {
            self.outputs.extend(std::iter::from_fn(|| self.room.poll_output()));
            self.outputs.push_back(Output::Close(id, reason));
        } else {
            self.room.disconnect(now, id, reason);
        }
    }

    /// Replaces the list of bans, and drops whoever is on it.
    pub fn set_banned(&mut self, now: Duration, addresses: impl IntoIterator<Item = IpAddr>) {
        self.access.set_banned(addresses);
        let applicants = self.applicants.iter().map(|(&id, applicant)| (id, applicant.address));
        let everyone = applicants.chain(self.players().map(|(id, address, _)| (id, address)));
        for (id, address) in everyone.collect::<Vec<_>>() {
            if let Err(reason) = self.access.check_ban(address) {
                self.disconnect(now, id, reason);
            }
        }
    }

    pub fn shut_down(&mut self, now: Duration, why: &str) {
        let reason = DisconnectReason::new(DisconnectCode::Shutdown, why);
        self.room.shut_down(now, &reason);
        while let Some(&id) = self.applicants.keys().next() {
            self.disconnect(now, id, reason.clone());
        }
    }

    /// When [`Host::step_if_due`] next has work: `None` until somebody connects.
    pub fn next_step_at(&self) -> Option<Duration> {
        let for_applicants = (!self.applicants.is_empty()).then(|| self.attended_at + TICK);
        self.room.next_step_at().or(for_applicants)
    }

    /// Runs one tick and builds its snapshots, if it is time. Call it until it says no.
    pub fn step_if_due(&mut self, now: Duration) -> bool {
        self.attended_at = now;
        self.attend_to_applicants(now);
        self.room.step_if_due(now)
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outputs.pop_front().or_else(|| self.room.poll_output())
    }

    pub fn poll_event(&mut self) -> Option<HostEvent> {
        self.take_room_events();
        self.events.pop_front()
    }

    /// Says whether there was one.
    fn forget_applicant(&mut self, id: ClientId, why: &str) -> bool {
        let Some(Applicant { address, .. }) = self.applicants.remove(&id) else { return false };
        self.handle_refusal(address, why);
        true
    }

    fn take_room_events(&mut self) {
        while let Some(event) = self.room.poll_event() {
            self.events.push_back(match event {
                RoomEvent::Left { client, muted, why } => {
                    let Some(pilot) = self.players.remove(&client) else { continue };
                    let (name, address) = (pilot.name.text.clone(), pilot.identity.address);
                    self.departed.remember(KnownPilot { muted, ..pilot });
                    HostEvent::Left { name, address, why }
                }
                RoomEvent::Chat { name, text } => HostEvent::Chat { name, text },
                RoomEvent::RoundOver(result) => HostEvent::RoundOver(result),
                RoomEvent::RoundAbandoned(result) => HostEvent::RoundAbandoned(result),
                RoomEvent::FellBehind { skipped } => HostEvent::FellBehind { skipped },
            });
        }
    }
}
