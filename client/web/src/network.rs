//! The page's one server. `page/link.js` carries the packets, over WebRTC or a WebSocket.

use std::cell::Cell;
use std::task::Poll;
use std::time::Duration;

use ejecta_game::platform::{Hosted, Network, RoomQuery};
use ejecta_game::reach::Reach;
use ejecta_game::setup::Setup;
use ejecta_session::remote::{Address, ConnectError, Connector, Join, Link};
use ejecta_shared::protocol::{DisconnectReason, Fingerprint, RoomListing, web};
use ejecta_shared::transport::{Packet, Transport, TransportStats};
use serde::Deserialize;

use crate::page;

pub struct PageNetwork {
    reach: Reach,
    links: Cell<u32>,
}

impl PageNetwork {
    pub fn new(reach: Reach) -> PageNetwork {
        PageNetwork { reach, links: Cell::new(0) }
    }
}

impl Connector for PageNetwork {
    fn connect(&self, join: &Join) -> Box<dyn Link> {
        self.links.update(|count| count + 1);
        let id = self.links.get().to_string();
        page::ask("link.open", &id, &[]);
        Box::new(PageLink { id, address: join.address.clone() })
    }

    fn client_key(&self, _: &Join) -> Result<[u8; 16], ConnectError> {
        let key = page::ask("key", "", &[]).and_then(|key| key.try_into().ok());
        key.ok_or_else(|| ConnectError::Local("the browser gives no random numbers".into()))
    }
}

impl Network for PageNetwork {
    fn reach(&self) -> Reach {
        self.reach.clone()
    }

    fn host(&self, _: &str, _: Setup, _: u16, _: Option<String>) -> Result<Hosted, String> {
        Err("a browser cannot host a game".to_owned())
    }

    fn list_rooms(&self, _: Address) -> Box<dyn RoomQuery> {
        page::ask("rooms.ask", "", &[]);
        Box::new(PageRoomQuery)
    }

    fn random_seed(&self) -> u64 {
        page::ask_json("seed", "").unwrap_or_default()
    }
}

struct PageRoomQuery;

#[derive(Deserialize)]
struct RoomsAnswer {
    rooms: Option<Vec<RoomListing>>,
}

impl RoomQuery for PageRoomQuery {
    fn poll(&mut self) -> Poll<Option<Vec<RoomListing>>> {
        page::ask_json("rooms.listed", "")
            .map_or(Poll::Pending, |RoomsAnswer { rooms }| Poll::Ready(rooms))
    }
}

struct PageLink {
    id: String,
    address: Address,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LinkState {
    /// Known once it is open.
    challenge: Option<String>,
    has_ended: bool,
    /// The server's own code and words.
    closed: Option<(u64, String)>,
    sent: u64,
    received: u64,
}

impl PageLink {
    fn state(&self) -> LinkState {
        page::ask_json("link.state", &self.id).unwrap_or_default()
    }
}

impl Transport for PageLink {
    fn send(&mut self, packet: Packet) -> bool {
        page::ask("link.send", &self.id, &web::encode(&packet));
        true
    }

    fn close(&mut self, _: &DisconnectReason) {
        page::ask("link.close", &self.id, &[]);
    }

    fn stats(&self) -> TransportStats {
        let LinkState { sent, received, .. } = self.state();
        TransportStats { bytes_sent: sent, bytes_received: received, ..TransportStats::default() }
    }
}

impl Link for PageLink {
    fn is_open(&self) -> Result<bool, ConnectError> {
        let (state, address) = (self.state(), self.address.clone());
        match (state.closed, state.has_ended, state.challenge.is_some()) {
            (Some((code, text)), ..) => {
                Err(ConnectError::Dismissed(DisconnectReason::from_wire(code, text.as_bytes())))
            }
            (None, true, true) => Err(ConnectError::Lost(address)),
            (None, true, false) => {
                let why = "the server is not running, or has too many connections".to_owned();
                Err(ConnectError::Handshake { address, why })
            }
            (None, false, is_open) => Ok(is_open),
        }
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        None
    }

    fn prove(&self, password: &str) -> String {
        web::prove(password, &self.state().challenge.unwrap_or_default())
    }

    /// The page puts the milliseconds of its age before each message.
    fn receive(&mut self) -> Option<(Duration, Packet)> {
        let bytes = page::ask("link.receive", &self.id, &[])?;
        let (age, message) = bytes.split_first_chunk()?;
        let age =
            Duration::try_from_secs_f32(f32::from_le_bytes(*age) / 1_000.0).unwrap_or_default();
        Some((age, web::decode(message.to_vec().into())?))
    }
}

impl Drop for PageLink {
    fn drop(&mut self) {
        page::ask("link.close", &self.id, &[]);
    }
}
