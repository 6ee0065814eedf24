//! What a platform supplies to reach a server.

use std::time::Duration;

use ejecta_shared::protocol::{Fingerprint, RoomName};
use ejecta_shared::transport::{Packet, Transport};

use super::{Address, ConnectError};
use crate::Impairment;

/// Which server to join, and as whom.
#[derive(Clone, Debug)]
pub struct Join {
    pub address: Address,
    pub room: RoomName,
    pub name: String,
    pub password: String,
    pub spectate: bool,
    /// Which of a program's bots it is, or `None` for a person.
    pub bot: Option<u32>,
    /// The server must have this one, which then replaces any that is pinned.
    pub fingerprint: Option<Fingerprint>,
    /// It runs in this process, so it is not pinned.
    pub is_own_server: bool,
    pub impairment: Impairment,
}

impl Join {
    /// To the main room, with no password, and no fingerprint demanded.
    pub fn new(address: Address, name: &str) -> Join {
        let (password, spectate, fingerprint, is_own_server, impairment) = Default::default();
        Join {
            address,
            room: RoomName::default(),
            name: name.to_owned(),
            password,
            spectate,
            bot: None,
            fingerprint,
            is_own_server,
            impairment,
        }
    }
}

pub trait Connector {
    /// Returns at once, with a link that has yet to open.
    fn connect(&self, join: &Join) -> Box<dyn Link>;

    /// A secret by which that server knows this client again. It is asked for once the link is
    /// open, and `join` then has the fingerprint that the server showed.
    fn client_key(&self, join: &Join) -> Result<[u8; 16], ConnectError>;
}

/// A client's end of a transport. Dropping it hangs up.
pub trait Link: Transport {
    /// An error once it has failed.
    fn is_open(&self) -> Result<bool, ConnectError>;

    /// That of the server, once the link is open and if its transport has one.
    fn fingerprint(&self) -> Option<Fingerprint>;

    /// What the hello holds for a password, once the link is open. A private link takes it as it is.
    fn prove(&self, password: &str) -> String {
        password.to_owned()
    }

    /// The next packet, and how long ago it arrived.
    fn receive(&mut self) -> Option<(Duration, Packet)>;
}
