//! Joining and leaving a room: pilots, spectators and the server's own bots.

use std::time::Duration;

use ejecta_shared::protocol::{Capabilities, DisconnectCode, DisconnectReason, ToClient, Welcome};
use ejecta_shared::rules::Mode;
use ejecta_shared::state::{Controller, Id, Ship};
use ejecta_shared::text::{unique_name, word};

use crate::reconnect::ReconnectSlot;
use crate::{ClientId, Inbound, Member, Room, RoomEvent};

const SILENCE_TIMEOUT: Duration = Duration::from_secs(8);

/// Who a pilot is, from one connection to the next. Whoever admits them decides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    pub inbound: Inbound,
}

impl Room {
    /// Why a client cannot be in this room, if it would misread the game.
    pub fn check(&self, capabilities: &Capabilities) -> Result<(), DisconnectReason> {
        check_mode(capabilities, self.world().rules().mode)
    }

    /// The newcomer must have passed [`Room::check`].
    pub fn join(&mut self, now: Duration, id: ClientId, newcomer: Newcomer) {
        let kept = if newcomer.spectator { None } else { self.slots.claim(now, newcomer.pilot) };
        let ship =
            (!newcomer.spectator).then(|| self.give_ship(now, &newcomer.name, kept.as_ref()));
        self.update_roster();

        let mut member = Member::new(now, newcomer, ship, self.world().torus().size() / 2.0);
        member.returns = kept.map_or(0, |slot| slot.returns + 1);
        self.members.insert(id, Box::new(member));

        self.outbox.send(id, &ToClient::Capabilities(Capabilities::of_this_release()));
        self.send_state_of_play(id);
        let welcome = Welcome {
            ship,
            tick: self.world().tick(),
            seed: self.game.seed(),
            server_name: self.options.name.clone(),
            greeting: self.options.greeting.clone(),
        };
        self.outbox.send(id, &ToClient::Welcome(welcome));
    }

    /// The connection has ended, for the reason that the logs should give.
    pub fn leave(&mut self, now: Duration, id: ClientId, why: &str) {
        let Some(member) = self.members.remove(&id) else { return };
        let Member { pilot, name, ship, returns, muted, .. } = *member;
        if let Some(Ship { tally, .. }) = ship.and_then(|ship| self.game.leave(ship)) {
            let wave = self.world().round().wave;
            self.slots.keep(ReconnectSlot { pilot, name, left_at: now, wave, tally, returns });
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
            let ship =
                self.game.join(&self.free_name(&format!("Bot {number}")), Controller::Wingmate);
            self.game.engage_autopilot(ship, self.options.skill);
        }
        self.update_roster();
    }

    /// `wanted`, numbered if it is taken.
    pub fn free_name(&self, wanted: &str) -> String {
        let spectators = self.members.values().filter(|member| member.ship.is_none());
        let ships = self.world().ships().iter().map(|ship| &*ship.name);
        unique_name(wanted, ships.chain(spectators.map(|member| member.name.as_str())))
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

    fn give_ship(&mut self, now: Duration, name: &str, kept: Option<&ReconnectSlot>) -> Id {
        let deserted = self.world().ships().is_empty() && !self.slots.is_anyone_expected(now);
        let ship = self.game.join(name, Controller::Pilot);
        match kept {
            Some(kept) => self.game.reinstate(ship, kept.tally),
            None if deserted => self.restart(),
            None => {}
        }
        ship
    }
}

fn check_mode(capabilities: &Capabilities, mode: Mode) -> Result<(), DisconnectReason> {
    if capabilities.has_mode(mode) {
        return Ok(());
    }
    let text = format!("the game here is {}, which needs a later release of Ejecta", word(mode));
    Err(DisconnectReason::new(DisconnectCode::Version, text))
}
