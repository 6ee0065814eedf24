//! Who leads a room, and what pilots may ask of it.

use std::sync::Arc;
use std::time::Duration;

use ejecta_shared::protocol::hangar::{HangarRequest, MAX_LEADER_BOTS, NextMatch};
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason};
use ejecta_shared::rules::Mode;
use ejecta_shared::text::word;
use ejecta_shared::time::ticks;

use super::{Hangar, Stage};
use crate::{ClientId, Member, PilotId, Room};

/// A leader who touches nothing for this long between matches gives way to one who waits.
const ABSENCE_TICKS: u32 = ticks(120.0);
/// A phone drops out while its owner sends the link to friends, and should not lose the lead for that.
const ERRAND_TICKS: u32 = ticks(60.0);
/// Not for ever, since a stranger may lead the main room.
const KEPT_OUT_FOR: Duration = Duration::from_mins(5);

impl Hangar {
    /// Those of the menus, and whichever the server's admin has chosen.
    pub(super) fn modes(&self) -> impl Iterator<Item = Mode> {
        let chosen = [self.base_rules.mode, self.rules.mode];
        Mode::ALL.into_iter().filter(move |it| it.info().blurb.is_some() || chosen.contains(it))
    }

    pub fn check_removal(&mut self, now: Duration, pilot: PilotId) -> Result<(), DisconnectReason> {
        self.removed.retain(|&(_, at)| now < at + KEPT_OUT_FOR);
        if self.removed.iter().any(|&(removed, _)| removed == pilot) {
            return Err(removal());
        }
        Ok(())
    }
}

impl Room {
    /// What may not be asked, or is asked too late, is ignored: a client cannot know that for sure.
    pub(crate) fn handle_request(&mut self, now: Duration, id: ClientId, request: HangarRequest) {
        let can_lead = |id| self.members.get(&id).is_some_and(|member| member.can_lead());
        let Some(hangar) = self.hangar.as_mut().filter(|_| can_lead(id)) else { return };
        let is_playing = hangar.stage == Stage::Playing;
        match request {
            HangarRequest::Ready(is_ready) => {
                self.members.entry(id).and_modify(|it| it.attendance.is_ready = is_ready);
            }
            _ if hangar.leader != Some(id) => {}
            HangarRequest::List(is_listed) => hangar.is_listed = is_listed,
            HangarRequest::PassLead(to) if can_lead(ClientId(to)) => self.pass_lead(ClientId(to)),
            HangarRequest::Remove(whom) if whom != id.0 => self.remove(now, ClientId(whom)),
            HangarRequest::End if is_playing => self.end_match(),
            HangarRequest::Choose(next) if !is_playing => self.choose(&next),
            HangarRequest::Start
                if matches!(hangar.stage, Stage::Hangar | Stage::Podium { .. }) =>
            {
                self.count_down(true);
            }
            _ => {}
        }
    }

    pub(super) fn settle_the_lead(&mut self) {
        let Some(hangar) = &self.hangar else { return };
        let (tick, leader) = (self.world().tick(), hangar.leader);
        let has_waited_for = |heir: &Member, leader: &Member| {
            let left_at = leader.attendance.active_at;
            self.is_between_matches()
                && heir.attendance.active_at > left_at
                && tick >= left_at.max(heir.joined_at) + ABSENCE_TICKS
        };
        let leader = leader.and_then(|id| self.members.get(&id));
        let heir = self.members().find(|(_, heir)| {
            leader.is_none_or(|leader| has_waited_for(heir, leader)) && heir.can_lead()
        });
        let (heir, present) = (heir.map(|(id, _)| id), leader.map(|leader| leader.pilot));
        let away = hangar
            .last_leader
            .filter(|&(pilot, at)| Some(pilot) != present && tick < at + ERRAND_TICKS);
        let back = self
            .members()
            .find(|(_, it)| away.is_some_and(|away| away.0 == it.pilot) && it.can_lead());
        match (back.map(|(id, _)| id), heir) {
            (Some(back), _) => self.crown(back),
            (None, Some(heir)) if present.is_some() => self.pass_lead(heir),
            (None, Some(heir)) => self.crown(heir),
            (None, None) => {
                if let (Some(hangar), Some(present), None) = (&mut self.hangar, present, away) {
                    hangar.last_leader = Some((present, tick));
                }
            }
        }
    }

    /// For good: the leader does not get it back.
    fn pass_lead(&mut self, id: ClientId) {
        self.hangar.iter_mut().for_each(|hangar| hangar.last_leader = None);
        self.crown(id);
    }

    fn crown(&mut self, id: ClientId) {
        let tick = self.world().tick();
        let (Some(hangar), Some(heir)) = (&mut self.hangar, self.members.get_mut(&id)) else {
            return;
        };
        heir.attendance.active_at = tick;
        let name = heir.name.clone();
        if hangar.leader.replace(id).is_some_and(|before| before != id) {
            self.say(&format!("{name} leads now."));
        }
    }

    fn remove(&mut self, now: Duration, id: ClientId) {
        if let (Some(hangar), Some(member)) = (&mut self.hangar, self.members.get(&id)) {
            hangar.removed.push((member.pilot, now));
            self.disconnect(now, id, removal());
        }
    }

    /// Those who were ready for another match must say so again.
    fn choose(&mut self, next: &NextMatch) {
        let Some(hangar) = &mut self.hangar else { return };
        let Some(mode) = hangar.modes().find(|&mode| word(mode) == next.mode) else { return };
        let mut rules = hangar.base_rules.at(mode, next.difficulty);
        if hangar.checkpoints(mode).contains(&next.first_wave) {
            rules.campaign.start = next.first_wave;
        }
        // More than a leader may ask for can stay, if the server's admin asked for them.
        let bots = if next.bots == self.options.bots {
            next.bots
        } else {
            next.bots.min(MAX_LEADER_BOTS.into())
        };
        if (&rules, bots) == (&*hangar.rules, self.options.bots) {
            return;
        }
        hangar.fills_seats |= mode != hangar.rules.mode;
        if bots != self.options.bots {
            (hangar.bots, hangar.fills_seats) = (bots, false);
        }
        (hangar.rules, hangar.awaited_since) = (Arc::new(rules), None);
        self.members.values_mut().for_each(|member| member.attendance.is_ready = false);
        if matches!(hangar.stage, Stage::Countdown { .. }) {
            self.set(Stage::Hangar);
        }
        self.fill_seats();
    }

    pub(super) fn fill_seats(&mut self) {
        let Some(hangar) = &self.hangar else { return };
        let seats =
            if hangar.fills_seats { hangar.rules.mode.info().seats.into() } else { 0_usize };
        self.options.bots = hangar.bots.max(seats.saturating_sub(self.pilots().count()));
    }
}

fn removal() -> DisconnectReason {
    let text = "the room's leader has removed you; you may come back after five minutes";
    DisconnectReason::new(DisconnectCode::Kicked, text)
}
