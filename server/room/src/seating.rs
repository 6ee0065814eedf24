//! Joining and leaving a room: pilots, spectators and the server's own bots.

use std::time::Duration;

use ejecta_shared::protocol::{Capabilities, DisconnectCode, DisconnectReason, ToClient, Welcome};
use ejecta_shared::rules::Mode;
use ejecta_shared::state::{Controller, Id};
use ejecta_shared::text::word;
use ejecta_sim::world::SavedShip;

use crate::reconnect::ReconnectSlot;
use crate::{ClientId, Inbound, Member, Room, RoomEvent};

const SILENCE_TIMEOUT: Duration = Duration::from_secs(8);
/// A pilot whose link was quiet this long before it ended did not choose the moment.
const ADRIFT: Duration = Duration::from_secs(1);

/// Who a pilot is, from one connection to the next. Whoever admits them decides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PilotId(pub u64);

/// A connection that has been admitted.
#[derive(Debug, Default)]
pub struct Newcomer {
    pub pilot: PilotId,
    /// Cleaned, and not taken: see [`Room::free_name`].
    pub name: String,
    pub spectator: bool,
    pub muted: bool,
    pub capabilities: Capabilities,
    /// The size that its snapshots should keep to, if that is less than a datagram holds.
    pub snapshot_bytes: Option<usize>,
    pub inbound: Inbound,
}

impl Room {
    /// Why a client cannot be in this room, if it would misread the game.
    pub fn check(&self, capabilities: &Capabilities) -> Result<(), DisconnectReason> {
        check_mode(capabilities, self.world().rules().mode)
    }

    /// The newcomer must have passed [`Room::check`].
    pub fn join(&mut self, now: Duration, id: ClientId, newcomer: Newcomer) {
        let seat = (!newcomer.spectator).then(|| self.give_ship(now, &newcomer));
        let ship = seat.map(|(ship, _)| ship);
        self.update_roster();

        let mut member = Member::new(now, newcomer, ship, self.world().torus().size() / 2.0);
        member.returns = seat.map_or(0, |(_, returns)| returns);
        member.joined_at = self.world().tick();
        self.members.insert(id, Box::new(member));

        self.outbox.send(id, &ToClient::Capabilities(Capabilities::of_this_release()));
        self.send_state_of_play(id);
        let welcome = Welcome {
            ship,
            tick: self.world().tick(),
            seed: self.seeds.public,
            server_name: self.options.name.clone(),
            greeting: self.options.greeting.clone(),
        };
        self.outbox.send(id, &ToClient::Welcome(welcome));
    }

    /// The connection has ended, for the reason that the logs should give.
    pub fn leave(&mut self, now: Duration, id: ClientId, why: &str) {
        let Some(member) = self.members.remove(&id) else { return };
        let Member { pilot, name, ship, returns, muted, heard_at, .. } = *member;
        if let Some(id) = ship
            && let Some(mut ship) = self.world().save_ship(id)
        {
            self.game.leave(id);
            ship.was_about_to_crash &= now < heard_at + ADRIFT;
            let wave = self.world().round().wave;
            self.slots.keep(ReconnectSlot { pilot, name, left_at: now, wave, ship, returns });
        }
        self.events.push_back(RoomEvent::Left { client: id, muted, why: why.to_owned() });
        self.update_roster();
    }

    /// Ends a connection, and tells the client why.
    pub fn disconnect(&mut self, now: Duration, id: ClientId, reason: DisconnectReason) {
        if self.members.contains_key(&id) {
            self.leave(now, id, &reason.text);
            self.outbox.close(id, reason);
        }
    }

    pub fn shut_down(&mut self, now: Duration, reason: &DisconnectReason) {
        // One at a time, so that nobody is told of everybody else's leaving.
        for (id, member) in std::mem::take(&mut self.members) {
            self.members.insert(id, member);
            self.disconnect(now, id, reason.clone());
        }
    }

    pub fn set_bots(&mut self, count: usize) {
        self.options.bots = count;
        let bots =
            self.world().ships().iter().filter(|ship| ship.controller == Controller::Wingmate);
        let bots: Vec<Id> = bots.map(|ship| ship.id).collect();
        for &surplus in bots.iter().skip(count) {
            self.game.leave(surplus);
        }
        for number in bots.len() + 1..=count {
            let name = self.free_name(&format!("Bot {number}"));
            let ship = self.game.join(&name, Controller::Wingmate);
            self.game.engage_autopilot(ship, self.options.skill);
        }
        self.update_roster();
    }

    /// `wanted`, numbered if it is taken.
    pub fn free_name(&mut self, wanted: &str) -> String {
        let spectators = self.members.values().filter(|member| member.ship.is_none());
        let ships = self.game.world().ships().iter().map(|ship| &*ship.name);
        self.names.pick(wanted, ships.chain(spectators.map(|member| member.name.as_str())))
    }

    pub(crate) fn drop_the_silent(&mut self, now: Duration) {
        let is_silent = |member: &Member| now > member.heard_at + SILENCE_TIMEOUT;
        self.disconnect_where(now, |member| is_silent(member).then(DisconnectReason::silence));
    }

    pub(crate) fn drop_those_without(&mut self, now: Duration, mode: Mode) {
        self.disconnect_where(now, |member| check_mode(&member.capabilities, mode).err());
    }

    fn disconnect_where(
        &mut self,
        now: Duration,
        reason: impl Fn(&Member) -> Option<DisconnectReason>,
    ) {
        let leaving = self.members().filter_map(|(id, member)| Some((id, reason(member)?)));
        for (id, reason) in leaving.collect::<Vec<_>>() {
            self.disconnect(now, id, reason);
        }
    }

    pub(crate) fn note_who_is_out(&mut self) {
        let world = self.game.world();
        for member in self.members.values_mut() {
            let ship = member.ship.and_then(|ship| world.ship(ship));
            let is_out = ship.is_some_and(|ship| ship.tally.lives == 0);
            member.out_since = is_out.then(|| member.out_since.unwrap_or(world.tick()));
        }
    }

    /// Also says how often its pilot has now come back in this round.
    fn give_ship(&mut self, now: Duration, newcomer: &Newcomer) -> (Id, u32) {
        self.note_who_is_out();
        let is_deserted = self.is_deserted(now);
        let ship = self.game.join(&newcomer.name, Controller::Pilot);
        if is_deserted {
            self.restart();
        } else if let Some(slot) = self.slots.claim(newcomer.pilot) {
            self.game.reinstate(ship, slot.ship_on_return(self.world().round().wave));
            return (ship, slot.returns + 1);
        } else if self.hangs_on_latecomers() {
            self.game.reinstate(ship, SavedShip::default());
        }
        (ship, 0)
    }

    /// Whether the round is nobody's: what bots have played alone is not a newcomer's to finish.
    fn is_deserted(&self, now: Duration) -> bool {
        let world = self.world();
        let has_bots_in_play = self.options.bots > 0 && world.tick() > world.round().started;
        (world.ships().is_empty() || has_bots_in_play || world.round().wave > 1)
            && self.members.values().all(|member| member.ship.is_none())
            && !self.slots.is_anyone_expected(now)
    }

    /// Whether a pilot who is out waits only for those who have joined since. More of those, one
    /// after another, could keep the round from ever ending, so they start with no lives.
    fn hangs_on_latecomers(&self) -> bool {
        let pilots = || self.members.values().filter(|member| member.ship.is_some());
        let first_out = pilots().filter_map(|pilot| pilot.out_since).min();
        first_out.is_some_and(|first_out| {
            let mut flying = pilots().filter(|pilot| pilot.out_since.is_none()).peekable();
            flying.peek().is_some() && flying.all(|pilot| pilot.joined_at >= first_out)
        })
    }
}

fn check_mode(capabilities: &Capabilities, mode: Mode) -> Result<(), DisconnectReason> {
    if capabilities.has_mode(mode) {
        return Ok(());
    }
    let text = format!("the game here is {}, which needs a later release of Ejecta", word(mode));
    Err(DisconnectReason::new(DisconnectCode::Version, text))
}
