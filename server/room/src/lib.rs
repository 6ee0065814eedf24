//! One match and its seats: inputs in, snapshots out. It has no socket and no clock, and knows no
//! addresses. `replay` is the codec for recordings of a match.
//!
//! `handle_*` takes packets in, [`Room::step_if_due`] runs the game, and `poll_*` hands things out.
//! Every `now` is the time since some fixed start.
//!
//! This crate is internal to Ejecta, and changes freely.

mod broadcasts;
mod budget;
mod changes;
mod chat;
mod event;
mod event_buffer;
mod hangar;
mod inbound;
mod inputs;
mod interest;
mod member;
mod outbox;
mod radar;
mod rate_limiter;
mod reconnect;
pub mod replay;
mod replication;
mod roster;
mod round;
mod seating;
mod seed;
mod snapshots;
mod spatial;
mod stand_ins;
mod standings;
mod status;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use ejecta_shared::flight::Controls;
use ejecta_shared::protocol::{RoomInfo, ToServer};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::{Id, ShipLink};
use ejecta_shared::text::NamePicker;
use ejecta_shared::time::TICK;
use ejecta_shared::transport::Packet;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::game::Game;
use ejecta_sim::world::World;
pub use event::{PilotResult, RoomEvent, RoundResult, Scorer};
pub use inbound::{Inbound, Violation};
pub use member::Member;
pub use outbox::Output;
pub use rate_limiter::RateLimiter;
pub use seating::{Newcomer, PilotId, check_mode};
pub use status::RoomStatus;

/// A room that is further behind than this forgets the rest, so the game never fast-forwards.
const MAX_CATCH_UP_TICKS: u32 = 8;

/// Names a connection. Whoever carries the bytes chooses it, and never reuses one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClientId(pub u64);

#[derive(Clone, Debug)]
pub struct RoomOptions {
    /// The server's.
    pub name: String,
    pub info: RoomInfo,
    pub greeting: String,
    pub bots: usize,
    pub skill: Skill,
    /// Whether clients are kept from learning the seed, and so from foreseeing the game.
    pub hides_seed: bool,
    /// Whether another round follows by itself when one ends.
    pub endless: bool,
    /// Whether it waits in a hangar between matches.
    pub hangar: bool,
    /// Whether the news of a round's end waits for [`Room::handle_round_stored`].
    pub stores_rounds: bool,
    /// Whether its one client is in the same process, and so is owed nothing for a delay.
    pub is_offline: bool,
}

impl Default for RoomOptions {
    fn default() -> Self {
        let (info, greeting, bots, skill, hangar, stores_rounds) = Default::default();
        RoomOptions {
            name: "Ejecta".to_owned(),
            info,
            hangar,
            greeting,
            bots,
            skill,
            hides_seed: false,
            endless: true,
            stores_rounds,
            is_offline: false,
        }
    }
}

#[derive(Debug)]
pub struct Room {
    options: RoomOptions,
    game: Game,
    seeds: seed::Seeds,
    hangar: Option<hangar::Hangar>,
    /// Its last standings have been sent.
    is_closing: bool,
    names: NamePicker,
    /// Of those who have spoken lately, whether or not they are still here.
    chat_limiters: BTreeMap<PilotId, RateLimiter>,
    /// `None` while there is nobody to run the game for.
    next_tick_at: Option<Duration>,
    members: BTreeMap<ClientId, Box<Member>>,
    slots: reconnect::ReconnectSlots,
    awaits_storing: bool,
    roster: roster::Roster,
    event_buffer: event_buffer::EventBuffer,
    broadcasts: broadcasts::Broadcasts,
    standings: standings::StandingsTurns,
    snapshots: snapshots::SnapshotBuilder,
    controls: Vec<(Id, Controls)>,
    outbox: outbox::Outbox,
    events: VecDeque<RoomEvent>,
}

impl Room {
    pub fn new(rules: Arc<Rules>, seed: u64, options: RoomOptions) -> Room {
        let hangar = options.hangar.then(|| hangar::Hangar::new(rules.clone(), options.bots));
        let rules = hangar.as_ref().map_or(rules, hangar::Hangar::arena);
        let (mut game, seeds) = seed::Seeds::start_game(rules, seed, options.hides_seed);
        if options.hangar {
            game.make_harmless();
        }
        let mut room = Room {
            game,
            seeds,
            hangar,
            is_closing: false,
            names: NamePicker::default(),
            chat_limiters: BTreeMap::new(),
            next_tick_at: None,
            members: BTreeMap::new(),
            slots: Default::default(),
            awaits_storing: false,
            roster: Default::default(),
            event_buffer: Default::default(),
            broadcasts: Default::default(),
            standings: Default::default(),
            snapshots: Default::default(),
            controls: Vec::new(),
            outbox: Default::default(),
            events: VecDeque::new(),
            options,
        };
        room.seat_bots();
        room
    }

    pub fn options(&self) -> &RoomOptions {
        &self.options
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn world(&self) -> &World {
        self.game.world()
    }

    /// Pilots and spectators.
    pub fn members(&self) -> impl ExactSizeIterator<Item = (ClientId, &Member)> {
        self.members.iter().map(|(&id, member)| (id, &**member))
    }

    pub fn member_mut(&mut self, id: ClientId) -> Option<&mut Member> {
        self.members.get_mut(&id).map(|member| &mut **member)
    }

    pub fn handle_packet(&mut self, now: Duration, id: ClientId, packet: &Packet) {
        if let Err(violation) = self.receive(now, id, packet) {
            self.disconnect(now, id, violation.into());
        }
    }

    /// When [`Room::step_if_due`] next has work: `None` until somebody joins.
    pub fn next_step_at(&self) -> Option<Duration> {
        self.is_wanted().then(|| self.next_tick_at.unwrap_or_default())
    }

    /// Runs one tick and builds its snapshots, if it is time. Call it until it says no.
    pub fn step_if_due(&mut self, now: Duration) -> bool {
        if !self.is_wanted() {
            self.next_tick_at = None;
            return false;
        }
        let due = *self.next_tick_at.get_or_insert(now);
        let Some(behind) = now.checked_sub(due) else { return false };
        let skipped = behind.saturating_sub(TICK * MAX_CATCH_UP_TICKS);
        if !skipped.is_zero() {
            self.events.push_back(RoomEvent::FellBehind { skipped });
            // The room's own absence is nobody else's silence.
            self.members.values_mut().for_each(|member| member.heard_at += skipped);
        }
        self.next_tick_at = Some(due + skipped + TICK);

        self.drop_the_silent(now);
        self.step_game();
        self.follow_round();
        self.follow_hangar(now);
        self.post_broadcasts();
        self.send_snapshots(now);
        true
    }

    pub fn poll_output(&mut self) -> Option<Output> {
        self.outbox.pop()
    }

    pub fn poll_event(&mut self) -> Option<RoomEvent> {
        self.events.pop_front()
    }

    /// Bots play on by themselves only where there is no hangar.
    fn is_wanted(&self) -> bool {
        let has_bots_in_play = self.hangar.is_none() && !self.world().ships().is_empty();
        !self.is_closing && (!self.members.is_empty() || has_bots_in_play)
    }

    fn receive(&mut self, now: Duration, id: ClientId, packet: &Packet) -> Result<(), Violation> {
        let tick = self.world().tick();
        let Some(member) = self.member_mut(id) else { return Ok(()) };
        if let Some(inputs) = member.inbound.receive(now, packet)? {
            member.hear(now, tick, &inputs);
            return Ok(());
        }
        while let Some(member) = self.member_mut(id)
            && let Some(message) = member.inbound.next_message(now)?
        {
            member.attendance.active_at = tick;
            match message {
                ToServer::Hello(_) | ToServer::ForeignHello(_) => {
                    return Err(Violation::SecondHello);
                }
                // Only those that came before the hello count.
                ToServer::Capabilities(_) | ToServer::Room(_) | ToServer::ListRooms => {}
                ToServer::Hangar(request) => self.handle_request(now, id, request),
                ToServer::Say(text) => self.handle_chat(now, id, &text),
                ToServer::Follow(thing) => member.following = Some(thing),
            }
        }
        Ok(())
    }

    fn step_game(&mut self) {
        let tick = self.world().tick() + 1;
        self.controls.clear();
        for member in self.members.values_mut() {
            let controls = member.inputs.take(tick);
            member.attendance.notice(tick, controls);
            if let Some(ship) = member.ship {
                let link =
                    if self.options.is_offline { ShipLink::default() } else { member.link() };
                self.game.set_link(ship, link);
                self.controls.push((ship, controls));
            }
        }
        self.stand_in_for_the_idle();
        self.game.step(&self.controls);
        self.seeds.refresh(&mut self.game);
        self.note_who_is_out();
        self.roster.count_warps(self.game.world().events());
        self.event_buffer.gather(self.game.world());
    }
}
