//! What clients are told of the hangar: as frames, or in chat if they cannot show it.

use ejecta_shared::protocol::hangar::{self as wire, Attendee, ModeOffer, NextMatch, Podium};
use ejecta_shared::protocol::{Capabilities, ToClient};
use ejecta_shared::text::word;
use ejecta_shared::time::{Tick, ticks};

use super::{Hangar, Stage};
use crate::{ClientId, Member, Room};

const MAX_ATTENDEES: usize = 32;
/// The gap between two postings grows with the room, so that a crowd's cost stays in bounds.
const LEAST_GAP_TICKS: u32 = 3;
const MEMBERS_PER_TICK_OF_GAP: usize = 4;
/// One who has touched nothing for this long is shown as holding up the rest.
const STILL_TICKS: u32 = ticks(3.0);

#[derive(Debug, Default)]
pub(super) struct Told {
    /// With every attendee, and no `you`.
    hangar: wire::Hangar,
    next_at: Tick,
    podium: Option<Podium>,
}

impl Room {
    /// Comes before a newcomer's welcome.
    pub(crate) fn introduce_hangar(&mut self, id: ClientId) {
        self.settle_the_lead();
        let (Some(hangar), Some(member)) = (&self.hangar, self.members.get(&id)) else { return };
        if member.capabilities.has(Capabilities::ROOMS) {
            let (state, podium) = (self.describe(hangar), hangar.told.podium.clone());
            self.send_hangar(&state, |attendee| attendee.id == id.0);
            podium.into_iter().for_each(|it| self.outbox.send(id, &ToClient::Podium(it.into())));
        }
    }

    /// Follows it, since a client shows no chat from before its welcome.
    pub(crate) fn explain_hangar(&mut self, id: ClientId) {
        if self.hangar.is_some() && self.members.get(&id).is_some_and(|it| is_released(it)) {
            let text = "This room waits in a hangar between matches, which you see as a sandbox. \
                        Your release of Ejecta is always ready, and never leads.";
            self.tell(id, text);
        }
    }

    pub(super) fn tell_released_clients(&mut self, text: &str) {
        let released = self.members().filter(|(_, member)| is_released(member)).map(|(id, _)| id);
        released.collect::<Vec<_>>().into_iter().for_each(|id| self.tell(id, text));
    }

    pub(super) fn post_podium(&mut self, podium: Podium) {
        self.tell_released_clients(&format!("{}. {}.", podium.verdict, podium.summary));
        let viewers =
            self.members.iter().filter(|(_, it)| it.capabilities.has(Capabilities::ROOMS));
        let message = ToClient::Podium(podium.clone().into());
        self.outbox.send_to_all(viewers.map(|(&id, _)| id), &message);
        if let Some(hangar) = &mut self.hangar {
            hangar.told.podium = Some(podium);
        }
    }

    pub(super) fn post_hangar_if_due(&mut self) {
        if self.hangar.as_ref().is_some_and(|it| self.world().tick() >= it.told.next_at) {
            self.post_hangar();
        }
    }

    /// Sends nothing unless it has changed.
    pub(super) fn post_hangar(&mut self) {
        let Some(hangar) = &self.hangar else { return };
        let is_seen = self.members.values().any(|it| it.capabilities.has(Capabilities::ROOMS));
        if !is_seen {
            return;
        }
        let state = self.describe(hangar);
        if state != hangar.told.hangar {
            self.send_hangar(&state, |_| true);
        }
        let gap = LEAST_GAP_TICKS + (self.members.len() / MEMBERS_PER_TICK_OF_GAP) as u32;
        if let Some(Hangar { told, .. }) = &mut self.hangar {
            (told.hangar, told.next_at) = (state, self.game.world().tick() + gap);
        }
    }

    fn send_hangar(&mut self, state: &wire::Hangar, is_for: impl Fn(&Attendee) -> bool) {
        let mut shown = state.clone();
        shown.attendees.truncate(MAX_ATTENDEES);
        for ((&id, member), you) in self.members.iter().zip(&state.attendees) {
            if is_for(you) && member.capabilities.has(Capabilities::ROOMS) {
                let own = wire::Hangar { you: you.clone(), ..shown.clone() };
                self.outbox.send(id, &ToClient::Hangar(own.into()));
            }
        }
    }

    fn describe(&self, hangar: &Hangar) -> wire::Hangar {
        let tick = self.world().tick();
        let awaited_since = hangar.awaited_since.filter(|_| self.is_between_matches());
        let attendee = |(id, member): (ClientId, &Member)| Attendee {
            id: id.0,
            name: member.name.clone(),
            ship: member.ship,
            ready: member.is_ready(),
            idle: !member.is_ready()
                && awaited_since.is_some_and(|since| tick >= member.awaited_until(since)),
            can_lead: member.can_lead(),
        };
        let offer = |mode: ejecta_shared::rules::Mode| ModeOffer {
            name: word(mode),
            title: mode.info().title.to_owned(),
            blurb: mode.info().blurb.unwrap_or_default().to_owned(),
            turns_away: self.members().filter(|(_, it)| !it.capabilities.has_mode(mode)).count(),
        };
        let awaited = || self.pilots().filter(|pilot| !pilot.is_ready());
        let are_still = awaited().all(|pilot| tick >= pilot.attendance.active_at + STILL_TICKS);
        let waits_until = awaited_since
            .filter(|_| are_still)
            .and_then(|since| awaited().map(|pilot| pilot.awaited_until(since)).max());
        wire::Hangar {
            phase: self.phase(),
            starts_at: match hangar.stage {
                Stage::Countdown { ends, .. } => Some(ends),
                _ => None,
            },
            waits_until: waits_until.filter(|&until| until > tick),
            next: NextMatch {
                mode: word(hangar.rules.mode),
                difficulty: hangar.rules.difficulty,
                bots: Some(self.options.bots),
                first_wave: hangar.first_wave(),
            },
            checkpoints: hangar.checkpoints(hangar.rules.mode),
            modes: hangar.modes().map(offer).collect(),
            listed: self.is_listed(),
            always_listed: self.options.info.name.is_main(),
            leader: hangar.leader.filter(|id| self.members.contains_key(id)).map(|id| id.0),
            you: Attendee::default(),
            attendees: self.members().map(attendee).collect(),
        }
    }
}

fn is_released(member: &Member) -> bool {
    !member.capabilities.has(Capabilities::ROOMS) && !member.is_bot()
}
