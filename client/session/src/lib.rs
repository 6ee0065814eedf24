//! One connection's view of a game: packets in, a [`Scene`] out. It has no socket, clock or window.
//!
//! Everything is shown at the predicted tick, the one at which the pilot's input will reach the
//! server. Only somebody who watches is shown the ships late, between snapshots.
//!
//! This crate is internal to Ejecta, and changes freely.

mod ai_debug;
mod clean;
mod client_world;
mod clock;
mod events;
mod field;
mod impairment;
mod link_quality;
mod match_info;
mod other_ships;
mod prediction;
mod pursuers;
pub mod remote;
pub mod scene;
mod smoothing;
mod throughput;
mod view;

use std::time::Duration;

use client_world::ClientWorld;
use clock::Clock;
use ejecta_shared::flight::{Controls, Heading};
use ejecta_shared::pilot::{Briefing, Id, Observation};
use ejecta_shared::protocol::hangar::HangarRequest;
use ejecta_shared::protocol::{
    Capabilities, DecodeError, FrameReader, Hello, MAX_TO_CLIENT_BYTES, RoomName, Snapshot,
    ToClient, ToServer,
};
use ejecta_shared::state::RosterEntry;
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line};
use ejecta_shared::time::Tick;
use ejecta_shared::transport::Packet;
pub use impairment::{DelayLine, Impairment};
use link_quality::LinkQuality;
pub use link_quality::NetStats;
use match_info::MatchInfo;
pub use match_info::{Notice, ServerInfo};

use crate::scene::{AiDebug, Scene};

/// A frame later than this skips ahead, and sends nothing for the ticks that it missed.
const MAX_TICKS_PER_FRAME: i64 = 15;
/// Beyond what covers the loss, how many old inputs are repeated so that a late press still counts.
const SPARE_INPUTS: usize = 5;
const MANY_ROCKS: usize = 64;
const GLANCE_REACH: f64 = 550.0;

pub struct Session {
    reader: FrameReader,
    to_stream: Vec<u8>,
    to_datagram: Option<Vec<u8>>,
    opened_at: Duration,
    info: MatchInfo,
    link: LinkQuality,
    /// From the first snapshot on.
    playing: Option<(Clock, ClientWorld)>,
    /// The newest tick whose input has been sent.
    sent_through: Tick,
    crowded: bool,
}

impl Session {
    /// For a person in the main room. Every `now` is the time since some fixed start.
    pub fn new(now: Duration, hello: Hello) -> Session {
        Session::in_room(now, hello, &RoomName::default(), Capabilities::of_this_release())
    }

    pub fn in_room(now: Duration, hello: Hello, room: &RoomName, can: Capabilities) -> Session {
        let mut to_stream = Vec::new();
        ToServer::Capabilities(can).encode(&mut to_stream);
        if !room.is_main() {
            ToServer::Room(room.to_string()).encode(&mut to_stream);
        }
        ToServer::Hello(hello).encode(&mut to_stream);
        Session {
            reader: FrameReader::new(MAX_TO_CLIENT_BYTES),
            to_stream,
            to_datagram: None,
            opened_at: now,
            info: MatchInfo::default(),
            link: LinkQuality::new(now),
            playing: None,
            sent_through: Tick::default(),
            crowded: false,
        }
    }

    /// `arrived` is when it came off the wire, which may be well before this call.
    pub fn handle(&mut self, arrived: Duration, packet: &Packet) -> Result<(), DecodeError> {
        match packet {
            Packet::Datagram(bytes) => self.handle_datagram(arrived, bytes),
            Packet::Stream(bytes) => self.handle_stream(arrived, bytes),
        }
    }

    fn handle_stream(&mut self, now: Duration, bytes: &[u8]) -> Result<(), DecodeError> {
        self.link.count_down(bytes.len());
        self.reader.push(bytes);
        while let Some((tag, body)) = self.reader.next_frame()? {
            let Some(message) = ToClient::decode(tag, body)? else { continue };
            if matches!(message, ToClient::Welcome(_)) {
                self.link.guess_round_trip(now.saturating_sub(self.opened_at));
            }
            self.info.hear(message)?;
        }
        if let Some((_, world)) = &mut self.playing {
            world.follow_match(&mut self.info);
        }
        Ok(())
    }

    fn handle_datagram(&mut self, arrived: Duration, bytes: &[u8]) -> Result<(), DecodeError> {
        self.link.count_down(bytes.len());
        let Some(welcome) = self.info.welcome() else { return Ok(()) };
        let Some(snapshot) = Snapshot::decode(bytes)? else { return Ok(()) };
        let tick = snapshot.header.tick.near(self.link.acks().newest().unwrap_or(welcome.tick));
        if self.link.acks().newest() >= Some(tick) {
            return Ok(());
        }
        self.crowded = snapshot.header.crowded;
        let (clock, world) = self.playing.get_or_insert_with(|| {
            (
                Clock::new(arrived, tick, self.link.round_trip()),
                ClientWorld::new(self.info.rules().clone(), welcome.ship, tick),
            )
        });
        clock.note_snapshot(arrived, tick, self.link.round_trip());
        if let Some(needed) = self.link.note_snapshot(arrived, tick, snapshot.header.echo) {
            clock.note_needed_offset(needed);
        }
        self.info.note_progress(tick, snapshot.progress);
        world.apply(tick, &snapshot)
    }

    /// Predicts each tick that has come due, with the controls that `pilot` gives for it.
    pub fn advance(&mut self, now: Duration, mut pilot: impl FnMut(&mut Session) -> Controls) {
        self.link.sample_throughput(now);
        let interval = if self.crowded { 2 } else { 1 };
        let cover = self.link.input_copies() * interval;
        let Some((clock, world)) = &mut self.playing else { return };
        clock.advance(now, cover, self.link.snapshot_copies());
        let wanted = clock.predicted_tick();
        if !(-1..=MAX_TICKS_PER_FRAME).contains(&(wanted - world.tick())) {
            world.skip_to(Tick(wanted.0.saturating_sub(1)));
            self.sent_through = world.tick();
        }
        while self.predicted_tick().is_some_and(|tick| tick < wanted) {
            let controls = pilot(self);
            if let Some((_, world)) = &mut self.playing {
                world.predict(controls);
            }
        }
        self.send_inputs(now, interval, cover as usize + SPARE_INPUTS);
    }

    /// The next packet to send.
    pub fn poll(&mut self) -> Option<Packet> {
        if self.to_stream.is_empty() {
            self.to_datagram.take().map(|bytes| Packet::Datagram(bytes.into()))
        } else {
            Some(Packet::Stream(std::mem::take(&mut self.to_stream).into()))
        }
    }

    /// Draws the instant of the last [`Session::advance`], and hands over the events since the last call.
    pub fn draw(&mut self, scene: &mut Scene, with_ai_debug: bool) {
        let Some((clock, world)) = &mut self.playing else { return };
        world.observe(clock.render_time(), None, &self.info, &mut scene.world);
        world.frame(&self.info, scene);
        scene.ai_debug =
            if with_ai_debug { world.ai_debug(&scene.world) } else { AiDebug::default() };
    }

    /// Like [`Session::draw`], for a bot: the newest predicted tick, whole.
    pub fn observe(&mut self, into: &mut Observation) {
        self.observe_within(None, into);
    }

    /// Like [`Session::observe`], but cheaper: where rocks are many, it shows only the near ones.
    pub fn glance(&mut self, into: &mut Observation) {
        let many =
            self.playing.as_ref().is_some_and(|(_, world)| world.field.rock_count() > MANY_ROCKS);
        self.observe_within(many.then_some(GLANCE_REACH), into);
    }

    pub fn say(&mut self, text: &str) {
        ToServer::Say(clean_line(text, MAX_CHAT_CHARS)).encode(&mut self.to_stream);
    }

    pub fn follow(&mut self, thing: Id) {
        ToServer::Follow(thing).encode(&mut self.to_stream);
    }

    pub fn request(&mut self, request: HangarRequest) {
        ToServer::Hangar(request).encode(&mut self.to_stream);
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.info.take_notices()
    }

    /// The pilot's own, at the newest predicted tick.
    pub fn predicted_heading(&self) -> Heading {
        self.playing.as_ref().map(|(_, world)| world.own.flight().heading).unwrap_or_default()
    }

    /// `None` until the first snapshot.
    pub fn predicted_tick(&self) -> Option<Tick> {
        self.playing.as_ref().map(|(_, world)| world.tick())
    }

    /// When the server was last heard from.
    pub fn heard_at(&self) -> Duration {
        self.link.heard_at()
    }

    pub fn server(&self) -> &ServerInfo {
        self.info.server()
    }

    /// `None` for a spectator, and before the welcome.
    pub fn briefing(&self) -> Option<Briefing> {
        Some(Briefing::new(self.info.welcome()?.ship?, self.info.rules().clone()))
    }

    /// The pilot's own line of the roster.
    pub fn standing(&self) -> Option<&RosterEntry> {
        self.info.entry(self.info.welcome()?.ship?)
    }

    pub fn stats(&self) -> NetStats {
        let mut stats = self.link.stats();
        if let Some((_, world)) = &self.playing {
            world.add_stats(&mut stats);
        }
        stats
    }

    fn observe_within(&mut self, reach: Option<f64>, into: &mut Observation) {
        if let Some((clock, world)) = &mut self.playing {
            world.observe(clock.render_time().at_whole(world.tick()), reach, &self.info, into);
        }
    }

    fn send_inputs(&mut self, now: Duration, interval: u32, repeats: usize) {
        let Some((clock, world)) = &self.playing else { return };
        let newest = world.tick();
        let unsent = (newest - self.sent_through).clamp(0, MAX_TICKS_PER_FRAME) as u32;
        if unsent < interval {
            return;
        }
        let first_was_due = clock.local_time_of(Tick(newest.0.saturating_sub(unsent.into())));
        let controls = world.inputs().take(repeats + unsent as usize);
        self.to_datagram = Some(self.link.input_datagram(now, first_was_due, newest, controls));
        self.sent_through = newest;
    }
}
