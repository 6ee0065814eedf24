//! The stream on a WebSocket, and the datagrams there too unless the data channel is live.

use std::collections::VecDeque;
use std::error::Error;
use std::future::pending;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bytes::Bytes;
use ejecta_session::remote::{Address, ConnectError, Link};
use ejecta_shared::protocol::web::{self, PROBE, Signal};
use ejecta_shared::protocol::{DisconnectReason, Fingerprint};
use ejecta_shared::transport::{Packet, Transport};
use futures_util::{SinkExt, StreamExt};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::Message;

use super::{Channel, Page};

const PROBE_INTERVAL: Duration = Duration::from_millis(250);
const CHANNEL_SILENT: Duration = Duration::from_secs(1);
const MAX_BUFFERED_BYTES: usize = 2_048;
const MAX_WAITING_DATAGRAMS: usize = 16;

#[derive(Default)]
pub struct LinkState {
    challenge: Option<String>,
    closed: Option<DisconnectReason>,
    has_ended: bool,
    channel_heard_at: Option<Instant>,
    stream: VecDeque<(Instant, Packet)>,
    datagrams: VecDeque<(Instant, Packet)>,
}

impl LinkState {
    pub fn is_on_channel(&self) -> bool {
        self.channel_heard_at.is_some_and(|at| at.elapsed() < CHANNEL_SILENT)
    }

    fn arrive(&mut self, message: Bytes) {
        match web::decode(message) {
            Some(packet @ Packet::Stream(_)) => self.stream.push_back((Instant::now(), packet)),
            Some(packet) => self.datagrams.push_back((Instant::now(), packet)),
            None => {}
        }
        self.datagrams.drain(..self.datagrams.len().saturating_sub(MAX_WAITING_DATAGRAMS));
    }
}

pub struct PageLink {
    address: Address,
    state: Arc<Mutex<LinkState>>,
    outgoing: Option<mpsc::UnboundedSender<Packet>>,
}

impl PageLink {
    pub fn open(
        runtime: &Handle,
        page: Page,
        address: Address,
        state: Arc<Mutex<LinkState>>,
    ) -> PageLink {
        let ((outgoing, packets), shared) = (mpsc::unbounded_channel(), state.clone());
        runtime.spawn(async move {
            let _ = run(page, &shared, packets).await;
            shared.lock().unwrap().has_ended = true;
        });
        PageLink { address, state, outgoing: Some(outgoing) }
    }
}

impl Transport for PageLink {
    fn send(&mut self, packet: Packet) -> bool {
        let _ = self.outgoing.as_ref().map(|outgoing| outgoing.send(packet));
        true
    }

    fn close(&mut self, _: &DisconnectReason) {
        self.outgoing = None;
    }
}

impl Link for PageLink {
    fn is_open(&self) -> Result<bool, ConnectError> {
        let (state, address) = (self.state.lock().unwrap(), self.address.clone());
        match (&state.closed, state.has_ended, state.challenge.is_some()) {
            (Some(reason), ..) => Err(ConnectError::Dismissed(reason.clone())),
            (None, true, true) => Err(ConnectError::Lost(address)),
            (None, true, false) => Err(ConnectError::Handshake { address, why: "refused".into() }),
            (None, false, is_open) => Ok(is_open),
        }
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        None
    }

    fn prove(&self, password: &str) -> String {
        web::prove(password, self.state.lock().unwrap().challenge.as_ref().unwrap())
    }

    fn receive(&mut self) -> Option<(Duration, Packet)> {
        let mut state = self.state.lock().unwrap();
        let (at, packet) = state.stream.pop_front().or_else(|| state.datagrams.pop_front())?;
        Some((at.elapsed(), packet))
    }
}

async fn run(
    page: Page,
    state: &Mutex<LinkState>,
    mut outgoing: mpsc::UnboundedReceiver<Packet>,
) -> Result<(), Box<dyn Error + Send + Sync>> {
    let (mut socket, mut channel) = (page.open_socket().await?, None::<Channel>);
    let mut prober = tokio::time::interval(PROBE_INTERVAL);
    let state = || state.lock().unwrap();
    loop {
        let from_channel = async {
            match &mut channel {
                Some(channel) => channel.receive().await,
                None => pending().await,
            }
        };
        tokio::select! {
            packet = outgoing.recv() => {
                let Some(packet) = packet else { return Ok(socket.close(None).await?) };
                let by_channel = matches!(packet, Packet::Datagram(_)) && state().is_on_channel();
                match channel.as_mut().filter(|_| by_channel) {
                    Some(channel) => channel.send(&web::encode(&packet), MAX_BUFFERED_BYTES),
                    // The server's last words may still be there to read.
                    None => _ = socket.send(Message::Binary(web::encode(&packet))).await,
                }
            }
            _ = prober.tick() => if !state().is_on_channel() {
                channel.iter_mut().for_each(|channel| channel.send(PROBE, 0));
            },
            message = from_channel => {
                state().channel_heard_at = message.is_some().then(Instant::now);
                match message {
                    Some(message) => state().arrive(message),
                    None => channel = None,
                }
            }
            message = socket.next() => match message.ok_or("closed")?? {
                Message::Binary(message) => state().arrive(message),
                Message::Text(text) => match serde_json::from_str(&text)? {
                    Signal::Greeting { challenge, webrtc, .. } => {
                        state().challenge = Some(challenge);
                        if webrtc && page.webrtc {
                            let (made, offer) = Channel::offer(page.relay).await;
                            channel = Some(made);
                            socket.send(Message::text(serde_json::to_string(&offer)?)).await?;
                        }
                    }
                    Signal::Answer(answer) => channel.as_mut().unwrap().accept(&answer),
                    Signal::Closed(code, text) => {
                        state().closed = Some(DisconnectReason::from_wire(code, text.as_bytes()));
                    }
                    Signal::Offer(_) => panic!("a server makes no offer"),
                },
                _ => {}
            }
        }
    }
}
