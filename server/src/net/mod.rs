//! Sockets: QUIC for a [`Host`](crate::host::Host), and HTTP for its metrics.

mod doorway;
mod identity;
mod listener;
mod metrics;
mod peer;
pub mod transport;

pub use identity::{Fingerprint, Identity, IdentityError};
pub use listener::{BindError, Listener};
pub use metrics::Metrics;
