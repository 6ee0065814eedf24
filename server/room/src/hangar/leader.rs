//! Who leads a room, and what pilots may ask of it.

use std::time::Duration;

use ejecta_shared::protocol::hangar::HangarRequest;
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason};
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
        let tick = self.world().tick();
        let leader = hangar.leader.and_then(|id| self.members.get(&id));
        let present = leader.map(|leader| leader.pilot);
        let away = hangar
            .last_leader
            .filter(|&(pilot, at)| Some(pilot) != present && tick < at + ERRAND_TICKS);
        let back = away.and_then(|(pilot, _)| self.first_to_lead(|it| it.pilot == pilot));
        let heir = self.first_to_lead(|it| leader.is_none_or(|leader| self.outwaits(it, leader)));
        match (back, heir, present) {
            (Some(id), ..) | (None, Some(id), None) => self.crown(id),
            (None, Some(heir), Some(_)) => self.pass_lead(heir),
            (None, None, Some(pilot)) if away.is_none() => {
                self.hangar.iter_mut().for_each(|hangar| hangar.last_leader = Some((pilot, tick)));
            }
            (None, None, _) => {}
        }
    }

    fn first_to_lead(&self, qualifies: impl Fn(&Member) -> bool) -> Option<ClientId> {
        self.members().find(|(_, it)| qualifies(it) && it.can_lead()).map(|(id, _)| id)
    }

    /// Whether `heir` has been kept waiting too long by a leader who touches nothing.
    fn outwaits(&self, heir: &Member, leader: &Member) -> bool {
        let left_at = leader.attendance.active_at;
        self.is_between_matches()
            && heir.attendance.active_at > left_at
            && self.world().tick() >= left_at.max(heir.joined_at) + ABSENCE_TICKS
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
}

fn removal() -> DisconnectReason {
    let text = "the room's leader has removed you; you may come back after five minutes";
    DisconnectReason::new(DisconnectCode::Kicked, text)
}
