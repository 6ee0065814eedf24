//! Finding a pilot by name, whether here or gone, and muting one.

use std::net::IpAddr;

use ejecta_room::{ClientId, PilotId};
use ejecta_shared::text::NameKey;

use super::Host;
use super::identity::{GivenName, KnownPilot};

/// A pilot or a spectator, as last seen.
#[derive(Clone, Debug)]
pub struct PilotRecord {
    pub id: PilotId,
    /// `None` for one who has left.
    pub client: Option<ClientId>,
    pub name: String,
    pub address: IpAddr,
}

impl Host {
    /// Who is called `name`: one who is here, or else the last to leave, or else one who once was.
    pub fn find_pilot(&mut self, name: &str) -> Option<PilotRecord> {
        self.take_room_events();
        let key = NameKey::of(name);
        let find = |is_meant: &dyn Fn(&GivenName) -> bool| {
            let once = |(_, pilot): &(_, &KnownPilot)| pilot.former_names.iter().any(is_meant);
            self.known()
                .find(|(_, pilot)| is_meant(&pilot.name))
                .or_else(|| self.known().find(once))
        };
        // A look-alike who has come since must not take what is meant for this very name.
        find(&|given| given.text == name)
            .or_else(|| find(&|given| given.key.is_like(&key)))
            .map(record)
    }

    pub fn set_muted(&mut self, pilot: &PilotRecord, muted: bool) {
        if let Some(member) = pilot.client.and_then(|id| self.room.member_mut(id)) {
            member.muted = muted;
        } else if let Some(gone) = self.departed.pilots.iter_mut().find(|it| it.id == pilot.id) {
            gone.muted = muted;
        }
    }

    fn known(&self) -> impl Iterator<Item = (Option<ClientId>, &KnownPilot)> {
        let here = self.players.iter().map(|(&id, pilot)| (Some(id), pilot));
        here.chain(self.departed.pilots.iter().rev().map(|pilot| (None, pilot)))
    }
}

fn record((client, pilot): (Option<ClientId>, &KnownPilot)) -> PilotRecord {
    let (name, address) = (pilot.name.text.clone(), pilot.identity.address);
    PilotRecord { id: pilot.id, client, name, address }
}
