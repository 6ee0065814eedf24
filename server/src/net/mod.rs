//! Sockets: QUIC for a [`Host`](crate::host::Host), and HTTP for its metrics.

mod connection_limiter;
mod http;
mod identity;
mod listener;
mod metrics;
mod quic_peer;

use std::net::IpAddr;

use ejecta_shared::transport::{Packet, Transport};
pub use identity::{Identity, IdentityError};
pub use listener::{BindError, Listener};
pub use metrics::Metrics;

/// What a connection's task tells the listener, whatever its transport.
enum Arrival {
    Connected(Box<dyn Transport + Send>, IpAddr),
    Packet(Packet),
    Closed(&'static str),
}
