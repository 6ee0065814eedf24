//! QUIC as both ends set it up. Its defaults suit downloads, not a game.

use std::any::Any;
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ejecta_shared::protocol::{DisconnectReason, Fingerprint};
use ejecta_shared::transport::TransportStats;
use quinn::congestion::{Controller, ControllerFactory};
use quinn::{AckFrequencyConfig, Connection, TransportConfig, VarInt};
use ring::digest::{SHA256, digest};
use rustls::crypto::CryptoProvider;
use socket2::{Domain, Socket, Type};

const IDLE_TIMEOUT_MS: u32 = 10_000;
const KEEP_ALIVE: Duration = Duration::from_secs(2);
const STREAM_WINDOW_BYTES: u32 = 64 * 1_024;
/// A few snapshots. A longer queue would only deliver stale ones.
const DATAGRAM_SEND_BYTES: usize = 4 * 1_024;
const DATAGRAM_RECEIVE_BYTES: usize = 32 * 1_024;
/// Longer than the gap between snapshots, so that acknowledgements ride along and need no packets.
const MAX_ACK_DELAY: Duration = Duration::from_millis(60);
const PACKETS_PER_ACK: u32 = 10;

#[expect(deprecated, reason = "ring has no post-quantum key exchange, but needs only a C compiler")]
pub fn crypto() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

pub fn fingerprint(certificate: &[u8]) -> Fingerprint {
    let mut hash = [0; 32];
    hash.copy_from_slice(digest(&SHA256, certificate).as_ref());
    Fingerprint(hash)
}

/// `peer_streams` is how many streams the other end may open.
pub fn config(peer_streams: u8) -> Arc<TransportConfig> {
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(PACKETS_PER_ACK.into())
        .max_ack_delay(Some(MAX_ACK_DELAY))
        .reordering_threshold(0_u8.into());
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(peer_streams.into())
        .max_concurrent_uni_streams(0_u8.into())
        .max_idle_timeout(Some(VarInt::from(IDLE_TIMEOUT_MS).into()))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .initial_rtt(Duration::from_millis(100))
        .stream_receive_window(STREAM_WINDOW_BYTES.into())
        .receive_window(STREAM_WINDOW_BYTES.into())
        .send_window(STREAM_WINDOW_BYTES.into())
        .datagram_send_buffer_size(DATAGRAM_SEND_BYTES)
        .datagram_receive_buffer_size(Some(DATAGRAM_RECEIVE_BYTES))
        .mtu_discovery_config(None)
        .enable_segmentation_offload(false)
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(Arc::new(FixedWindow));
    Arc::new(config)
}

pub fn close(connection: &Connection, reason: &DisconnectReason) {
    connection.close((reason.code as u32).into(), reason.text.as_bytes());
}

/// Bytes are UDP payload.
pub fn stats(connection: &Connection) -> TransportStats {
    let stats = connection.stats();
    TransportStats {
        round_trip: stats.path.rtt,
        bytes_sent: stats.udp_tx.bytes,
        bytes_received: stats.udp_rx.bytes,
    }
}

/// The system may grant less than `buffer_bytes`.
pub fn bind_socket(address: SocketAddr, buffer_bytes: usize) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    // Each of these only makes a working socket better.
    if address.is_ipv6() {
        let _ = socket.set_only_v6(false);
    }
    let _ = socket.set_recv_buffer_size(buffer_bytes);
    let _ = socket.set_send_buffer_size(buffer_bytes);
    socket.bind(&address.into())?;
    Ok(socket.into())
}

/// The game sends at a low rate of its own, which no window can raise. A window that shrank on
/// loss would only hold fresh snapshots back, for seconds after a choked link has cleared.
#[derive(Clone, Copy, Debug)]
struct FixedWindow;

impl FixedWindow {
    /// More than the fullest snapshots come to in the idle time-out.
    const BYTES: u64 = 512 * 1_024;
}

impl ControllerFactory for FixedWindow {
    fn build(self: Arc<Self>, _: Instant, _: u16) -> Box<dyn Controller> {
        Box::new(FixedWindow)
    }
}

impl Controller for FixedWindow {
    fn on_congestion_event(&mut self, _: Instant, _: Instant, _: bool, _: u64) {}

    fn on_mtu_update(&mut self, _: u16) {}

    fn window(&self) -> u64 {
        FixedWindow::BYTES
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(*self)
    }

    fn initial_window(&self) -> u64 {
        FixedWindow::BYTES
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
