//! One browser's WebRTC data channel: unordered and unreliable, with the server as an ICE-lite peer.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use ejecta_room::RateLimiter;
use ejecta_shared::protocol::MAX_TO_SERVER_BYTES;
use quinn::AsyncUdpSocket;
use str0m::change::SdpOffer;
use str0m::channel::{ChannelConfig, ChannelId, Reliability};
use str0m::config::{CryptoProvider, DtlsCert};
use str0m::net::{Protocol, Receive};
use str0m::{Candidate, Event, Input, Output, Rtc, RtcConfig};

use super::mux::{Route, SharedSocket, UdpPacket};

/// A session that is still half made by then is dropped, and its browser stays on the WebSocket.
const OPEN_TIMEOUT: Duration = Duration::from_secs(15);
/// Beyond this, SCTP's congestion window would only deliver stale snapshots.
const MAX_BUFFERED_BYTES: usize = 6_000;
/// Several times what a pilot sends. The rest are dropped before they cost a decryption.
const PACKETS_PER_SECOND: u32 = 500;

/// What all of a server's sessions share.
pub struct RtcEndpoint {
    socket: Arc<SharedSocket>,
    crypto: Arc<CryptoProvider>,
    certificate: DtlsCert,
}

/// The socket for QUIC to use in place of this one, and WebRTC's end of it.
pub fn share(socket: Arc<dyn AsyncUdpSocket>) -> (Arc<dyn AsyncUdpSocket>, Option<RtcEndpoint>) {
    let (socket, crypto) =
        (SharedSocket::new(socket), Arc::new(str0m::crypto::from_feature_flags()));
    let certificate = crypto.dtls_provider.generate_certificate();
    (socket.clone(), certificate.map(|certificate| RtcEndpoint { socket, crypto, certificate }))
}

impl RtcEndpoint {
    /// Also gives the answer, which tells the browser to send to `address`.
    pub fn accept(&self, offer: &str, address: SocketAddr) -> Option<(DataChannel, String)> {
        let now = Instant::now();
        let config = RtcConfig::new().set_ice_lite(true).clear_codecs();
        let mut rtc = config
            .set_sctp_max_message_size(MAX_TO_SERVER_BYTES as u32)
            .set_crypto_provider(Arc::clone(&self.crypto))
            .set_dtls_cert(self.certificate.clone())
            .build(now);
        rtc.add_local_candidate(Candidate::host(address, Protocol::Udp).ok()?);
        let answer = rtc.sdp_api().accept_offer(SdpOffer::from_sdp_string(offer).ok()?).ok()?;
        let id = rtc.direct_api().create_data_channel(ChannelConfig {
            ordered: false,
            reliability: Reliability::MaxRetransmits { retransmits: 0 },
            negotiated: Some(0),
            ..ChannelConfig::default()
        });
        let route = self.socket.route(rtc.direct_api().local_ice_credentials().ufrag);
        let channel = DataChannel {
            rtc,
            id,
            route,
            address,
            own_ip: None,
            open_by: Some(now + OPEN_TIMEOUT),
            made: now,
            rate: RateLimiter::new(PACKETS_PER_SECOND, 2 * PACKETS_PER_SECOND),
        };
        Some((channel, answer.to_sdp_string()))
    }
}

pub struct DataChannel {
    rtc: Rtc,
    id: ChannelId,
    route: Route,
    /// As the browser knows it, which behind a router is none of this machine's.
    address: SocketAddr,
    own_ip: Option<IpAddr>,
    open_by: Option<Instant>,
    made: Instant,
    rate: RateLimiter,
}

impl DataChannel {
    /// It leaves with the next [`DataChannel::receive`], unless the channel is choked.
    pub fn send(&mut self, message: &[u8]) {
        if let Some(mut channel) = self.rtc.channel(self.id)
            && channel.buffered_amount() < MAX_BUFFERED_BYTES
        {
            let _ = channel.write(true, message);
        }
    }

    /// Runs the session until a message comes, or gives `None` once it has ended.
    /// Dropping the future loses nothing.
    pub async fn receive(&mut self) -> Option<Bytes> {
        loop {
            match self.rtc.poll_output().ok()? {
                Output::Transmit(packet) => {
                    self.route.send(&packet.contents, packet.destination, self.own_ip)
                }
                Output::Event(Event::ChannelData(message)) => {
                    self.open_by = None;
                    return Some(message.data.into());
                }
                // A page has one channel, and each further one would take memory.
                Output::Event(Event::ChannelOpen(id, _)) if id != self.id => return None,
                Output::Event(_) => {}
                Output::Timeout(at) => {
                    self.wait(self.open_by.map_or(at, |limit| at.min(limit))).await?
                }
            }
        }
    }

    async fn wait(&mut self, until: Instant) -> Option<()> {
        let now = Instant::now();
        if !self.rtc.is_alive() || self.open_by.is_some_and(|limit| now >= limit) {
            return None;
        }
        // A timer takes a millisecond at least, which what has just been written should not wait.
        if until > now
            && let Ok(packet) =
                tokio::time::timeout_at(until.into(), self.route.packets.recv()).await
        {
            self.take(&packet?);
            return Some(());
        }
        tokio::task::coop::consume_budget().await;
        self.rtc.handle_input(Input::Timeout(Instant::now())).ok()
    }

    fn take(&mut self, packet: &UdpPacket) {
        let source = SocketAddr::new(packet.from.ip().to_canonical(), packet.from.port());
        let Ok(received) = Receive::new(Protocol::Udp, source, self.address, &packet.bytes) else {
            return;
        };
        let input = Input::Receive(Instant::now(), received);
        if self.rate.spend(self.made.elapsed()) && self.rtc.accepts(&input) {
            self.route.claim(packet.from);
            self.own_ip = packet.to;
            // Anyone can forge a packet, so a bad one must not end the session.
            let _ = self.rtc.handle_input(input);
        }
    }
}

#[cfg(test)]
mod tests {
    use quinn::{Runtime, TokioRuntime};

    use super::*;

    #[tokio::test]
    async fn a_session_that_is_still_half_made_when_its_time_is_up_ends() {
        let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        let address = socket.local_addr().unwrap();
        let endpoint = share(TokioRuntime.wrap_udp_socket(socket).unwrap()).1.unwrap();
        let mut page = Rtc::new(Instant::now());
        let mut changes = page.sdp_api();
        changes.add_channel(String::new());
        let offer = changes.apply().unwrap().0.to_sdp_string();
        let (mut channel, _) = endpoint.accept(&offer, address).unwrap();

        assert!(tokio::time::timeout(Duration::from_millis(50), channel.receive()).await.is_err());
        channel.open_by = channel.open_by.map(|limit| limit - OPEN_TIMEOUT);
        assert_eq!(tokio::time::timeout(OPEN_TIMEOUT, channel.receive()).await, Ok(None));
    }
}
