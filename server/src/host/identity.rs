//! Who a client is, from one connection to the next.

use std::collections::VecDeque;
use std::net::IpAddr;

use ejecta_room::PilotId;

const MAX_REMEMBERED: usize = 4_096;

/// A client that was restarted has a new key, but the same name and address.
#[derive(Clone, Debug)]
pub(super) struct ClientIdentity {
    pub key: [u8; 16],
    pub address: IpAddr,
    pub name: String,
}

impl ClientIdentity {
    pub fn looks_like(&self, other: &ClientIdentity) -> bool {
        self.address == other.address && self.name == other.name
    }
}

#[derive(Debug)]
pub(super) struct KnownPilot {
    pub id: PilotId,
    pub identity: ClientIdentity,
    /// As of leaving.
    pub muted: bool,
}

/// Those who have left, the earliest first.
#[derive(Debug, Default)]
pub(super) struct Departed {
    pilots: VecDeque<KnownPilot>,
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
    pub fn claim(&mut self, identity: ClientIdentity) -> KnownPilot {
        let by_key = self.pilots.iter().rposition(|old| old.identity.key == identity.key);
        let index = by_key
            .or_else(|| self.pilots.iter().rposition(|old| old.identity.looks_like(&identity)));
        if let Some(old) = index.and_then(|index| self.pilots.remove(index)) {
            return KnownPilot { identity, ..old };
        }
        self.last_id += 1;
        KnownPilot { id: PilotId(self.last_id), identity, muted: false }
    }
}
