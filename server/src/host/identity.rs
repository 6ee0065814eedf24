//! Who a client is, from one connection to the next.

use std::collections::VecDeque;
use std::net::IpAddr;

use ejecta_room::PilotId;
use ejecta_shared::protocol::RoomName;
use ejecta_shared::text::NameKey;

use super::network_of;

const MAX_REMEMBERED: usize = 4_096;
const MAX_FORMER_NAMES: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct ClientIdentity {
    pub key: [u8; 16],
    /// The first release's client does not, and is known by its name and address once restarted.
    pub keeps_key: bool,
    pub address: IpAddr,
    /// Of the name that it asked for.
    pub wanted: NameKey,
}

impl ClientIdentity {
    /// Whether only a name can tell the two apart.
    pub fn is_keyless_beside(&self, other: &ClientIdentity) -> bool {
        !self.keeps_key && !other.keeps_key && network_of(self.address) == network_of(other.address)
    }
}

/// A name that a pilot was given, which may be numbered.
#[derive(Clone, Debug)]
pub(super) struct GivenName {
    pub text: String,
    pub key: NameKey,
}

#[derive(Debug)]
pub(super) struct KnownPilot {
    pub id: PilotId,
    pub identity: ClientIdentity,
    pub name: GivenName,
    /// The latest first.
    pub former_names: Vec<GivenName>,
    /// The last that it was in.
    pub room: RoomName,
    pub muted: bool,
}

/// Those who have left, the earliest first.
#[derive(Debug, Default)]
pub(super) struct Departed {
    pub pilots: VecDeque<KnownPilot>,
    last_id: u64,
}

impl Departed {
    pub fn remember(&mut self, pilot: KnownPilot) {
        if self.pilots.len() == MAX_REMEMBERED {
            // A crowd that comes and goes must not wash a mute away.
            self.pilots.remove(self.pilots.iter().position(|old| !old.muted).unwrap_or(0));
        }
        self.pilots.push_back(pilot);
    }

    /// The pilot that this client was, or else a new one.
    pub fn claim(&mut self, identity: ClientIdentity, name: &str, room: RoomName) -> KnownPilot {
        let name = GivenName { text: name.to_owned(), key: NameKey::of(name) };
        let Some(old) = self.find(&identity, &name).and_then(|index| self.pilots.remove(index))
        else {
            self.last_id += 1;
            let id = PilotId(self.last_id);
            return KnownPilot { id, identity, name, former_names: Vec::new(), room, muted: false };
        };
        let earlier = [old.name].into_iter().chain(old.former_names);
        let former_names =
            earlier.filter(|former| former.text != name.text).take(MAX_FORMER_NAMES).collect();
        KnownPilot { id: old.id, identity, name, former_names, room, muted: old.muted }
    }

    /// Whether a name is numbered depends on who else is here, so either form of it will do.
    fn find(&self, identity: &ClientIdentity, name: &GivenName) -> Option<usize> {
        let keyless = |is_called: &dyn Fn(&KnownPilot) -> bool| {
            self.pilots
                .iter()
                .rposition(|old| old.identity.is_keyless_beside(identity) && is_called(old))
        };
        (self.pilots.iter().rposition(|old| old.identity.key == identity.key))
            .or_else(|| keyless(&|old| old.name.key.is_like(&name.key)))
            .or_else(|| keyless(&|old| old.identity.wanted.is_like(&identity.wanted)))
    }
}
