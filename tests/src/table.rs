//! A host and its players, joined by simulated links, on a virtual clock.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use ejecta_room::{ClientId, Output};
use ejecta_server::host::{Host, HostEvent, HostOptions};
use ejecta_session::Impairment;
use ejecta_shared::protocol::{Capabilities, Hello};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::Ship;
use ejecta_shared::time::TICK;
use ejecta_shared::transport::Packet;
use ejecta_sim::ai::autopilot::{Autopilot, Skill};

use crate::{Hands, Player};

pub struct Table {
    pub host: Host,
    pub players: Vec<Player>,
    pub now: Duration,
    /// All that the host has told, unless a test has taken it.
    pub events: Vec<HostEvent>,
    /// The host does nothing at all, like a suspended process.
    pub suspended: bool,
    seed: u64,
    last_id: u64,
}

/// What has just happened, for a test that watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Tick,
    /// Of the player at this index.
    Frame(usize),
}

impl Table {
    pub fn new(rules: Arc<Rules>, seed: u64) -> Table {
        Table::with_options(rules, seed, HostOptions::default())
    }

    pub fn with_options(rules: Arc<Rules>, seed: u64, options: HostOptions) -> Table {
        let host = Host::new(rules, seed, options);
        Table {
            host,
            players: Vec::new(),
            now: Duration::ZERO,
            events: Vec::new(),
            suspended: false,
            seed,
            last_id: 0,
        }
    }

    /// Returns the index of the new player, who touches no key.
    pub fn join(&mut self, name: &str, link: Impairment) -> usize {
        let key = u128::from(self.last_id + 1).to_le_bytes();
        self.join_with(Hello { name: name.to_owned(), key, ..Hello::default() }, link)
    }

    pub fn join_autopilot(&mut self, skill: Skill, link: Impairment) -> usize {
        let index = self.join("Pilot", link);
        self.players[index].hands =
            Hands::Autopilot(Box::new(Autopilot::new(skill, self.seed ^ self.last_id << 32)));
        index
    }

    pub fn join_with(&mut self, hello: Hello, link: Impairment) -> usize {
        let id = self.connect();
        self.players.push(Player::new(id, self.now, hello, link, self.seed));
        self.players.len() - 1
    }

    /// As a client that can do `can`. Two that give one `name` are one pilot.
    pub fn join_room(&mut self, room: &str, name: &str, can: Capabilities) -> usize {
        let mut hello = Hello { name: name.to_owned(), ..Hello::default() };
        hello.key.iter_mut().zip(name.bytes()).for_each(|(key, byte)| *key = byte);
        let index = self.join_with(hello.clone(), Impairment::default());
        self.players[index].ask_for(self.now, hello, &room.parse().unwrap(), can);
        index
    }

    /// A connection with no session behind it, from an address of its own.
    pub fn connect(&mut self) -> ClientId {
        self.last_id += 1;
        let id = ClientId(self.last_id);
        self.host.handle_connect(
            self.now,
            id,
            Ipv4Addr::from_bits(0x0a00_0000 + self.last_id as u32).into(),
        );
        id
    }

    pub fn send_datagram(&mut self, from: ClientId, bytes: &[u8]) {
        self.host.handle_packet(self.now, from, &Packet::Datagram(bytes.to_vec().into()));
    }

    pub fn send_on_stream(&mut self, from: ClientId, bytes: &[u8]) {
        self.host.handle_packet(self.now, from, &Packet::Stream(bytes.to_vec().into()));
    }

    pub fn leave(&mut self, index: usize) {
        self.host.handle_disconnect(self.now, self.players.remove(index).id, "left");
    }

    /// A player's ship as the host has it.
    pub fn true_ship(&self, index: usize) -> &Ship {
        self.host.world().ship(self.players[index].ship_id()).unwrap()
    }

    pub fn run(&mut self, seconds: f64) {
        self.watch(seconds, |_, _| {});
    }

    /// Runs for `seconds`, and calls `watcher` after each tick and each frame.
    pub fn watch(&mut self, seconds: f64, mut watcher: impl FnMut(&mut Table, Moment)) {
        let end = self.now + Duration::from_secs_f64(seconds);
        while self.now < end {
            if let Some(moment) = self.next_moment(end) {
                watcher(self, moment);
            }
        }
    }

    /// Runs until the player at `index` has drawn one more frame.
    pub fn run_frame(&mut self, index: usize) {
        while self.next_moment(Duration::MAX) != Some(Moment::Frame(index)) {}
    }

    fn next_moment(&mut self, end: Duration) -> Option<Moment> {
        let tick_at =
            self.host.next_step_at().filter(|_| !self.suspended).unwrap_or(self.now + TICK * 60);
        let frames = self
            .players
            .iter()
            .enumerate()
            .map(|(index, player)| (player.next_frame, Moment::Frame(index)));
        let (at, moment) = frames.chain([(tick_at, Moment::Tick)]).min_by_key(|&(at, _)| at)?;
        self.now = self.now.max(at.min(end));
        if at > end {
            return None;
        }
        let happened = match moment {
            Moment::Frame(index) => {
                self.players[index].run_frame(self.now);
                true
            }
            Moment::Tick => !self.suspended && self.run_host(),
        };
        happened.then_some(moment)
    }

    fn run_host(&mut self) -> bool {
        for player in &mut self.players {
            while let Some((arrived, packet)) = player.up.receive(self.now) {
                self.host.handle_packet(arrived, player.id, &packet);
            }
        }
        let stepped = self.host.step_if_due(self.now);
        while let Some(output) = self.host.poll_output() {
            let (Output::Send(id, _) | Output::Close(id, _)) = output;
            let Some(player) = self.players.iter_mut().find(|player| player.id == id) else {
                continue;
            };
            match output {
                Output::Send(_, Packet::Datagram(_)) if player.choked || player.stalled => {}
                Output::Send(_, packet) => {
                    if let Packet::Datagram(bytes) = &packet {
                        player.largest_datagram = player.largest_datagram.max(bytes.len());
                    }
                    player.down.send(self.now, packet);
                }
                Output::Close(_, reason) => player.disconnected = Some(reason),
            }
        }
        self.events.extend(std::iter::from_fn(|| self.host.poll_event(self.now)));
        stepped
    }
}
