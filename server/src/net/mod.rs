//! Sockets and threads for a [`Host`](crate::host::Host), and HTTP for its metrics.

mod backlog;
mod connection_limiter;
mod http;
mod identity;
pub mod lan;
mod listener;
mod metrics;
mod port_map;
mod quic_peer;
mod room_threads;
mod web;

use std::net::IpAddr;

use ejecta_shared::transport::{Packet, Transport};
pub use identity::{Identity, IdentityError};
pub use listener::{BindError, Listener};
pub use metrics::{Metrics, TickMeter};
pub use port_map::{MapStatus, PortMap, PortMapper, Sockets};
pub use room_threads::{Board, Companion, CompanionMaker, RoomThreads};
pub use web::{RtcEndpoint, WEB_BUNDLE, WebOptions, share};

pub type ThreadedHost = crate::host::Host<RoomThreads>;

/// What a connection's task tells the listener, whatever its transport. The last is `Closed`, or
/// `Refused` if it never connected.
enum Arrival {
    Connected(Box<dyn Transport + Send>, IpAddr),
    /// Follows `Connected` at once.
    Terms(crate::host::Terms),
    /// The client's packets now come from this address.
    Moved(IpAddr),
    Packet(Packet),
    Refused(IpAddr, &'static str),
    Closed(&'static str),
}
