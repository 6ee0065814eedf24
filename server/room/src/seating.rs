//! Joining and leaving a room: pilots, spectators and the server's own bots.

use std::time::Duration;

use ejecta_shared::protocol::{
    Capabilities, DisconnectCode, DisconnectReason, RoomInfo, ToClient, Welcome,
};
use ejecta_shared::rules::Mode;
use ejecta_shared::state::{Controller, Id};
use ejecta_shared::text::word;
use ejecta_sim::world::SavedShip;

use crate::hangar::Figures;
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
    /// One who would misread the game, or whom the leader has removed, is sent away.
    pub fn join(&mut self, now: Duration, id: ClientId, newcomer: Newcomer) {
        if !self.is_between_matches() && self.is_match_over_for_all(now) {
            self.abandon_match();
        }
        let mode = self.world().rules().mode;
        let refusal = check_mode(&newcomer.capabilities, mode, &self.options.info).err();
        let removal = || self.hangar.as_mut()?.check_removal(now, newcomer.pilot).err();
        if let Some(reason) = refusal.or_else(removal) {
            self.events.push_back(RoomEvent::Dropped { client: id, why: reason.text.clone() });
            return self.outbox.close(id, reason);
        }
        let must_watch = self.must_watch(&newcomer);
        let seat = (!newcomer.spectator).then(|| self.give_ship(now, &newcomer, must_watch));
        let ship = seat.map(|(ship, _)| ship);
        self.update_roster();

        let mut member = Member::new(now, newcomer, ship, self.world().torus().size() / 2.0);
        member.returns = seat.map_or(0, |(_, returns)| returns);
        member.joined_at = self.world().tick();
        member.attendance.begin_afresh(member.joined_at);
        self.members.insert(id, Box::new(member));

        self.outbox.send(id, &ToClient::Capabilities(Capabilities::of_this_release()));
        self.outbox.send(id, &ToClient::Room(self.options.info.clone()));
        self.send_state_of_play(id);
        self.introduce_hangar(id);
        let welcome = Welcome {
            ship,
            tick: self.world().tick(),
            seed: self.seeds.public,
            server_name: self.options.name.clone(),
            greeting: self.options.greeting.clone(),
        };
        self.outbox.send(id, &ToClient::Welcome(welcome));
        self.explain_hangar(id);
        if must_watch {
            self.tell(id, "This match takes no latecomers. You watch it, and fly in the next.");
        }
    }

    /// The connection has ended.
    pub fn leave(&mut self, now: Duration, id: ClientId) {
        let Some(member) = self.members.remove(&id) else { return };
        let Member { pilot, name, ship, returns, heard_at, .. } = *member;
        if let Some(id) = ship
            && let Some(mut ship) = self.world().save_ship(id)
        {
            let stand_in = self.stand_in_for_leaver(id).then_some(id);
            if stand_in.is_none() {
                self.game.leave(id);
            }
            ship.was_about_to_crash &= now < heard_at + ADRIFT;
            let wave = self.world().round().wave;
            let figures = self.hangar.as_mut().and_then(|hangar| hangar.figures.0.remove(&id));
            let has_a_part = stand_in.is_some() || self.world().round().contest.is_none();
            if has_a_part && !self.is_between_matches() {
                let left_at = now;
                let slot =
                    ReconnectSlot { pilot, name, left_at, wave, ship, returns, figures, stand_in };
                self.slots.keep(slot);
            }
        }
        self.update_roster();
    }

    /// Ends a connection, and tells the client why.
    pub(crate) fn disconnect(&mut self, now: Duration, id: ClientId, reason: DisconnectReason) {
        if self.members.contains_key(&id) {
            self.leave(now, id);
            self.events.push_back(RoomEvent::Dropped { client: id, why: reason.text.clone() });
            self.outbox.close(id, reason);
        }
    }

    /// Of the match in play, or else of the next.
    pub fn set_bots(&mut self, count: usize) {
        self.options.bots = count;
        self.hangar.iter_mut().for_each(|hangar| hangar.ask_for_bots(count));
        self.seat_bots();
    }

    pub(crate) fn seat_bots(&mut self) {
        let count = if self.is_between_matches() { 0 } else { self.options.bots };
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
        let ships = self.game.world().ships().iter().filter(|ship| !self.slots.is_abandoned(ship));
        let ships = ships.map(|ship| &*ship.name);
        self.names.pick(wanted, ships.chain(spectators.map(|member| member.name.as_str())))
    }

    pub(crate) fn drop_the_silent(&mut self, now: Duration) {
        let is_silent = |member: &Member| now > member.heard_at + SILENCE_TIMEOUT;
        self.disconnect_where(now, |member| is_silent(member).then(DisconnectReason::silence));
    }

    pub(crate) fn drop_those_without(&mut self, now: Duration, mode: Mode) {
        let info = self.options.info.clone();
        self.disconnect_where(now, |member| check_mode(&member.capabilities, mode, &info).err());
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
            let is_out = ship.is_some_and(|ship| world.is_out(ship));
            member.out_since = is_out.then(|| member.out_since.unwrap_or(world.tick()));
        }
    }

    /// Also says how often its pilot has now come back in this round.
    fn give_ship(&mut self, now: Duration, newcomer: &Newcomer, must_watch: bool) -> (Id, u32) {
        self.note_who_is_out();
        let is_deserted = self.hangar.is_none() && self.is_deserted(now);
        if !is_deserted && let Some((ship, figures)) = self.slots.claim_stand_in(newcomer.pilot) {
            self.restore_figures(ship, figures);
            return (ship, 0);
        }
        let ship = self.game.join(&newcomer.name, Controller::Pilot);
        if is_deserted {
            self.restart();
        } else if let Some(slot) = self.slots.claim(newcomer.pilot) {
            self.game.reinstate(ship, slot.ship_on_return(self.world().round().wave));
            self.restore_figures(ship, slot.figures);
            return (ship, slot.returns + 1);
        } else if must_watch || self.hangs_on_latecomers() {
            self.game.reinstate(ship, SavedShip::default());
        }
        (ship, 0)
    }

    fn restore_figures(&mut self, ship: Id, figures: Option<Figures>) {
        if let Some((hangar, figures)) = self.hangar.as_mut().zip(figures) {
            hangar.figures.0.insert(ship, figures);
        }
    }

    /// Whether nobody is left who would want to see the rest of a match, or its podium.
    fn is_match_over_for_all(&self, now: Duration) -> bool {
        self.members.values().all(|member| member.ship.is_none())
            && (self.world().round().ended.is_some() || !self.slots.is_anyone_expected(now))
    }

    /// With no hangar, every mode takes latecomers.
    fn must_watch(&self, newcomer: &Newcomer) -> bool {
        self.hangar.is_some()
            && !self.world().rules().mode.info().takes_latecomers
            && !newcomer.spectator
            && !self.slots.holds(newcomer.pilot)
            && self.members.values().any(|member| member.ship.is_some())
    }

    /// Whether the round is nobody's: what bots have played alone is not a newcomer's to finish.
    fn is_deserted(&self, now: Duration) -> bool {
        let world = self.world();
        let has_bots_in_play = (self.options.bots > 0 || self.slots.stand_ins().next().is_some())
            && world.tick() > world.round().started;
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

/// Why a client cannot be in a room that plays `mode`, if it would misread the game.
pub fn check_mode(can: &Capabilities, mode: Mode, room: &RoomInfo) -> Result<(), DisconnectReason> {
    if can.has_mode(mode) {
        return Ok(());
    }
    let link = match (&room.public_url, room.web_port) {
        (Some(url), _) => format!(", or a browser at {url}"),
        (None, Some(port)) => format!(", or a browser at this address, on port {port}"),
        (None, None) => String::new(),
    };
    let text =
        format!("the game here is {}, which needs a later release of Ejecta{link}", word(mode));
    Err(DisconnectReason::new(DisconnectCode::Version, text))
}
