//! The browser's end of the WebRTC data channel.

use std::net::SocketAddr;
use std::time::Instant;

use bytes::Bytes;
use ejecta_shared::protocol::web::Signal;
use str0m::change::{SdpAnswer, SdpPendingOffer};
use str0m::channel::{ChannelConfig, ChannelId, Reliability};
use str0m::net::{Protocol, Receive};
use str0m::{Candidate, Event, Input, Output, Rtc};
use tokio::net::UdpSocket;
use tokio::time::timeout_at;

pub struct Channel {
    rtc: Rtc,
    id: ChannelId,
    pending: Option<SdpPendingOffer>,
    socket: UdpSocket,
    local: SocketAddr,
    /// As the answer gives it.
    server: SocketAddr,
    relay: Option<SocketAddr>,
}

impl Channel {
    /// As a page's, the offer holds no candidates.
    pub async fn offer(relay: Option<SocketAddr>) -> (Channel, Signal) {
        let socket = UdpSocket::bind("127.0.0.1:0").await.unwrap();
        socket.writable().await.unwrap();
        let (local, mut rtc) = (socket.local_addr().unwrap(), Rtc::new(Instant::now()));
        let mut changes = rtc.sdp_api();
        let id = changes.add_channel_with_config(ChannelConfig {
            ordered: false,
            reliability: Reliability::MaxRetransmits { retransmits: 0 },
            negotiated: Some(0),
            ..ChannelConfig::default()
        });
        let (offer, pending) = changes.apply().unwrap();
        rtc.add_local_candidate(Candidate::host(local, Protocol::Udp).unwrap());
        let pending = Some(pending);
        let channel = Channel { rtc, id, pending, socket, local, server: local, relay };
        (channel, Signal::Offer(offer.to_sdp_string()))
    }

    pub fn accept(&mut self, answer: &str) {
        let answer = SdpAnswer::from_sdp_string(answer).unwrap();
        self.rtc.sdp_api().accept_answer(self.pending.take().unwrap(), answer).unwrap();
    }

    /// Unless more than `most` bytes wait. Unlike a browser's, that count holds those in flight too.
    pub fn send(&mut self, message: &[u8], most: usize) {
        if let Some(mut channel) = self.rtc.channel(self.id)
            && channel.buffered_amount() <= most
        {
            let _ = channel.write(true, message);
        }
    }

    /// `None` once the session has ended. Dropping the future loses nothing.
    pub async fn receive(&mut self) -> Option<Bytes> {
        let mut buffer = [0; 2_048];
        while self.rtc.is_alive() {
            let until = match self.rtc.poll_output().ok()? {
                Output::Timeout(until) => until,
                Output::Event(Event::ChannelData(message)) => return Some(message.data.into()),
                Output::Event(_) => continue,
                Output::Transmit(packet) => {
                    self.server = packet.destination;
                    assert!(self.server.ip().is_loopback());
                    let to = self.relay.unwrap_or(self.server);
                    let _ = self.socket.try_send_to(&packet.contents, to);
                    continue;
                }
            };
            let length = if until > Instant::now() {
                timeout_at(until.into(), self.socket.recv(&mut buffer)).await.ok()
            } else {
                tokio::task::coop::consume_budget().await;
                None
            };
            let received = length.and_then(|length| {
                Receive::new(Protocol::Udp, self.server, self.local, &buffer[..length.ok()?]).ok()
            });
            let now = Instant::now();
            let input = received.map_or(Input::Timeout(now), |it| Input::Receive(now, it));
            let _ = self.rtc.handle_input(input);
        }
        None
    }
}
