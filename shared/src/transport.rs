//! What carries a game: an ordered stream, and datagrams. QUIC is one transport, and a browser's
//! socket another. Both ends send through this interface, and are handed what arrives.

use std::time::Duration;

use bytes::Bytes;

use crate::protocol::DisconnectReason;

#[derive(Clone, Debug, PartialEq)]
pub enum Packet {
    /// It may be lost, or overtaken.
    Datagram(Bytes),
    /// Any piece of the ordered stream.
    Stream(Bytes),
}

/// One end of a connection. No call waits.
pub trait Transport {
    /// Says no when the other end has left too much of the stream unread.
    fn send(&mut self, packet: Packet) -> bool;

    fn close(&mut self, reason: &DisconnectReason);

    /// As `admin status --json` has it.
    fn name(&self) -> &'static str {
        "local"
    }

    fn stats(&self) -> TransportStats {
        TransportStats::default()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct TransportStats {
    pub round_trip: Duration,
    /// So far, with the transport's own overhead.
    pub bytes_sent: u64,
    pub bytes_received: u64,
}
