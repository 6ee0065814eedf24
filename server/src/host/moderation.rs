//! Finding a pilot by name, whether here or gone, and muting one.

use std::net::IpAddr;

use ejecta_room::{ClientId, PilotId};
use ejecta_shared::protocol::RoomName;
use ejecta_shared::text::NameKey;

use super::identity::{GivenName, KnownPilot};
use super::{Host, RoomRunner};

/// A pilot or a spectator, as last seen.
#[derive(Clone, Debug)]
pub struct PilotRecord {
    pub id: PilotId,
    /// `None` for one who has left.
    pub client: Option<ClientId>,
    pub name: String,
    pub room: RoomName,
    pub address: IpAddr,
}

impl<R: RoomRunner> Host<R> {
    /// Who is called `name` in the rooms that are meant: one who is here, or else the last to leave,
    /// or else one who once was.
    pub fn find_pilot(&self, name: &str, is_in: impl Fn(&RoomName) -> bool) -> Option<PilotRecord> {
        let (key, known) = (NameKey::of(name), || self.known().filter(|(_, it)| is_in(&it.room)));
        let find = |is_meant: &dyn Fn(&GivenName) -> bool| {
            let once = |(_, pilot): &(_, &KnownPilot)| pilot.former_names.iter().any(is_meant);
            known().find(|(_, pilot)| is_meant(&pilot.name)).or_else(|| known().find(once))
        };
        // A look-alike who has come since must not take what is meant for this very name.
        find(&|given| given.text == name)
            .or_else(|| find(&|given| given.key.is_like(&key)))
            .map(record)
    }

    /// It holds in every room.
    pub fn set_muted(&mut self, pilot: &PilotRecord, muted: bool) {
        if let Some((id, player)) =
            pilot.client.and_then(|id| Some((id, self.players.get_mut(&id)?)))
        {
            player.pilot.muted = muted;
            self.rooms.run(player.room, move |room| {
                room.member_mut(id).into_iter().for_each(|member| member.muted = muted)
            });
        } else if let Some(gone) = self.departed.pilots.iter_mut().find(|it| it.id == pilot.id) {
            gone.muted = muted;
        }
    }

    fn known(&self) -> impl Iterator<Item = (Option<ClientId>, &KnownPilot)> {
        let here = self.players.iter().map(|(&id, player)| (Some(id), &player.pilot));
        here.chain(self.departed.pilots.iter().rev().map(|pilot| (None, pilot)))
    }
}

fn record((client, pilot): (Option<ClientId>, &KnownPilot)) -> PilotRecord {
    let (name, address) = (pilot.name.text.clone(), pilot.identity.address);
    PilotRecord { id: pilot.id, client, name, room: pilot.room.clone(), address }
}
