//! The desktop's transport: QUIC, to servers whose fingerprints are pinned.

mod client_key;
mod dial;
mod known_hosts;
mod link;
mod room_query;

use std::cell::RefCell;

use client_key::ClientKeys;
pub use dial::client_config;
use ejecta_game::platform::RoomQuery;
use ejecta_session::remote::{Address, ConnectError, Connector, Join, Link};
pub use known_hosts::KnownHosts;
use link::QuicLink;
use room_query::QuicRoomQuery;
use tokio::runtime::Handle;
use tokio::task::JoinSet;

pub struct QuicConnector {
    runtime: Handle,
    known_hosts: Option<KnownHosts>,
    keys: ClientKeys,
    tasks: RefCell<JoinSet<()>>,
}

impl QuicConnector {
    pub fn new(runtime: Handle, known_hosts: Option<KnownHosts>) -> QuicConnector {
        let folder = known_hosts.as_ref().and_then(|hosts| hosts.path.parent());
        let keys = ClientKeys::in_folder(folder);
        QuicConnector { runtime, known_hosts, keys, tasks: RefCell::default() }
    }

    /// Nothing is told to the server, so its identity is neither checked nor pinned.
    pub fn list_rooms(&self, server: Address) -> Box<dyn RoomQuery> {
        Box::new(QuicRoomQuery::new(self.open(Join::new(server, ""), None)))
    }

    fn open(&self, join: Join, known_hosts: Option<KnownHosts>) -> QuicLink {
        let mut tasks = self.tasks.borrow_mut();
        while tasks.try_join_next().is_some() {}
        QuicLink::open(&self.runtime, &mut tasks, join, known_hosts)
    }

    /// Waits until the servers of all links that were dropped have been told.
    pub async fn say_goodbyes(&self) {
        let mut tasks = self.tasks.take();
        while tasks.join_next().await.is_some() {}
    }
}

impl Connector for QuicConnector {
    fn connect(&self, join: &Join) -> Box<dyn Link> {
        let known_hosts = self.known_hosts.clone().filter(|_| !join.is_own_server);
        Box::new(self.open(join.clone(), known_hosts))
    }

    fn client_key(&self, join: &Join) -> Result<[u8; 16], ConnectError> {
        self.keys.key_for(join)
    }
}
