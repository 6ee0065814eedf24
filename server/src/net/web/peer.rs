//! One browser's connection: a WebSocket, and a data channel for the datagrams once that opens.

use std::future::pending;
use std::io::ErrorKind;
use std::net::{IpAddr, SocketAddr};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use bytes::Bytes;
use ejecta_room::{ClientId, RateLimiter};
use ejecta_shared::protocol::web::{self, PROBE, Signal};
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason};
use ejecta_shared::transport::{Packet, Transport, TransportStats};
use ejecta_system::quic;
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{FutureExt, SinkExt, StreamExt};
use hyper::upgrade::{OnUpgrade, Upgraded};
use hyper_util::rt::TokioIo;
use tokio::io::{Join, ReadHalf, WriteHalf};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::bundle::VERSION;
use super::metered::Metered;
use super::rtc::{DataChannel, RtcEndpoint};
use crate::host::Terms;
use crate::net::Arrival;
use crate::net::backlog::{BACKLOG_BYTES, Backlog, Waiting};

/// Holds a WebRTC offer.
const MAX_MESSAGE_BYTES: usize = 16 * 1_024;
/// With more than this waiting, a snapshot would be stale when it came.
const STALE_BYTES: usize = 4 * 1_024;
/// Larger snapshots queue behind SCTP's congestion window when packets are lost.
const SNAPSHOT_BYTES: usize = 500;

const GOODBYE_TIMEOUT: Duration = Duration::from_secs(1);

type Io = TokioIo<Upgraded>;
type Socket = WebSocketStream<Join<Metered<ReadHalf<Io>>, WriteHalf<Io>>>;

/// A request that is about to become a WebSocket.
pub(in crate::net) struct Incoming {
    pub(super) upgrade: OnUpgrade,
    pub address: IpAddr,
    pub(super) rtc_address: SocketAddr,
}

/// Writes to the WebSocket without waiting.
#[derive(Clone)]
struct Outbox(Backlog<Message>);

impl Outbox {
    fn push(&self, message: Message) -> bool {
        self.0.push(message.len(), message)
    }

    /// These are few, and go even to a client that is far behind.
    fn signal(&self, signal: &Signal) {
        self.0.push(0, Message::text(serde_json::json!(signal).to_string()));
    }

    fn close(&self, reason: &DisconnectReason) {
        self.signal(&Signal::Closed(reason.code as u64, reason.text.clone()));
        self.0.push(0, Message::Close(None));
    }
}

/// Dropping it ends the connection.
struct Peer {
    outbox: Outbox,
    datagrams: mpsc::Sender<Bytes>,
    path: Arc<Path>,
}

/// What a connection's task finds out, and its [`Peer`] reports.
#[derive(Default)]
struct Path {
    round_trip_micros: AtomicU64,
    /// Datagrams go back the way that the last one came, so the browser alone chooses.
    on_channel: AtomicBool,
}

impl Transport for Peer {
    fn send(&mut self, packet: Packet) -> bool {
        match packet {
            Packet::Stream(_) => return self.outbox.push(Message::Binary(web::encode(&packet))),
            Packet::Datagram(_) => _ = self.datagrams.try_send(web::encode(&packet)),
        }
        true
    }

    fn close(&mut self, reason: &DisconnectReason) {
        self.outbox.close(reason);
    }

    fn name(&self) -> &'static str {
        if self.path.on_channel.load(Ordering::Relaxed) { "webrtc" } else { "websocket" }
    }

    fn stats(&self) -> TransportStats {
        let round_trip = Duration::from_micros(self.path.round_trip_micros.load(Ordering::Relaxed));
        TransportStats { round_trip, ..TransportStats::default() }
    }
}

impl Incoming {
    /// Runs a connection to its end. With no `id` there is no room for it, and it is told so.
    pub async fn serve(
        self,
        id: Option<ClientId>,
        rtc: Option<Arc<RtcEndpoint>>,
        arrivals: mpsc::Sender<(ClientId, Arrival)>,
    ) {
        let tell = async |arrival| {
            if let Some(id) = id {
                let _ = arrivals.send((id, arrival)).await;
            }
        };
        let (Ok(upgraded), Some(challenge)) = (self.upgrade.await, challenge()) else {
            return tell(Arrival::Refused(self.address, "the handshake failed")).await;
        };
        let limit = Some(MAX_MESSAGE_BYTES);
        let config = WebSocketConfig::default()
            .read_buffer_size(4_096)
            .write_buffer_size(0)
            // The answers to pings are queued here, past the outbox.
            .max_write_buffer_size(2 * BACKLOG_BYTES)
            .max_message_size(limit)
            .max_frame_size(limit);
        let (reader, writer) = tokio::io::split(TokioIo::new(upgraded));
        let io = tokio::io::join(Metered::new(reader), writer);
        let (sink, messages) =
            Socket::from_raw_socket(io, Role::Server, Some(config)).await.split();
        let (backlog, queued) = Backlog::new();
        let outbox = Outbox(backlog);
        let mut writer = tokio::spawn(write(sink, queued));

        let (sender, datagrams) = mpsc::channel(8);
        let path = Arc::<Path>::default();
        let peer = Peer { outbox: outbox.clone(), datagrams: sender, path: path.clone() };
        let (bundle, webrtc) = (VERSION.to_owned(), rtc.is_some());
        let mut connection = Connection {
            messages,
            outbox,
            datagrams,
            path,
            rtc,
            rtc_address: self.rtc_address,
            channel: None,
            opened: Instant::now(),
            // Above the game's own limits, so that those speak first. It also covers pings and probes.
            rate: RateLimiter::new(200, 1_000),
            pings: RateLimiter::new(1, 1),
        };
        if id.is_some() {
            connection.outbox.signal(&Signal::Greeting {
                bundle,
                challenge: challenge.clone(),
                webrtc,
            });
            tell(Arrival::Connected(Box::new(peer), self.address)).await;
            tell(Arrival::Terms(Terms {
                challenge: Some(challenge),
                snapshot_bytes: Some(SNAPSHOT_BYTES),
            }))
            .await;
            let why = loop {
                // A stranger's bytes reach much code of others. A panic there must free the place.
                let next = AssertUnwindSafe(connection.next()).catch_unwind().await;
                match next.unwrap_or(Err("sent what the server could not handle")) {
                    Ok(Some(packet)) => tell(Arrival::Packet(packet)).await,
                    Ok(None) => {}
                    Err(why) => break why,
                }
            };
            tell(Arrival::Closed(why)).await;
        } else {
            let text = "the server has too many connections, in all or from this address";
            connection.outbox.close(&DisconnectReason::new(DisconnectCode::Full, text));
        }
        // Closing with something unread would reset the socket, and lose the last words.
        let drain = async { while let Some(Ok(_)) = connection.messages.next().await {} };
        let _ = timeout(GOODBYE_TIMEOUT, async { tokio::join!(drain, &mut writer) }).await;
        writer.abort();
    }
}

fn challenge() -> Option<String> {
    let mut bytes = [0; 16];
    quic::crypto().secure_random.fill(&mut bytes).ok().map(|()| hex::encode(bytes))
}

async fn write(mut sink: SplitSink<Socket, Message>, mut queued: Waiting<Message>) {
    while let Some((message, _room)) = queued.recv().await {
        let is_last = message.is_close();
        if sink.send(message).await.is_err() || is_last {
            return;
        }
    }
}

struct Connection {
    messages: SplitStream<Socket>,
    outbox: Outbox,
    datagrams: mpsc::Receiver<Bytes>,
    path: Arc<Path>,
    /// Taken by the one offer that a connection may make.
    rtc: Option<Arc<RtcEndpoint>>,
    rtc_address: SocketAddr,
    channel: Option<DataChannel>,
    opened: Instant,
    rate: RateLimiter,
    pings: RateLimiter,
}

impl Connection {
    /// Does one piece of work. An error is why the connection has ended.
    async fn next(&mut self) -> Result<Option<Packet>, &'static str> {
        let from_channel = async {
            match &mut self.channel {
                Some(channel) => channel.receive().await,
                None => pending().await,
            }
        };
        let (message, by_channel) = tokio::select! {
            datagram = self.datagrams.recv() => {
                self.send_datagram(datagram.ok_or("was dropped")?);
                return Ok(None);
            }
            message = from_channel => {
                let Some(message) = message else {
                    self.channel = None;
                    return Ok(None);
                };
                (Message::Binary(message), true)
            }
            message = self.messages.next() => (message.ok_or("left")?.map_err(|error| describe(&error))?, false),
        };
        if !self.rate.spend(self.opened.elapsed()) {
            return Err("sent too many messages");
        }
        self.hear(message, by_channel)
    }

    fn hear(&mut self, message: Message, by_channel: bool) -> Result<Option<Packet>, &'static str> {
        match message {
            Message::Binary(bytes) if bytes == PROBE => {
                self.channel.iter_mut().for_each(|channel| channel.send(PROBE))
            }
            Message::Binary(bytes) => {
                let packet = web::decode(bytes);
                match packet {
                    Some(Packet::Datagram(_)) => {
                        self.path.on_channel.store(by_channel, Ordering::Relaxed)
                    }
                    Some(Packet::Stream(_)) if by_channel => {
                        return Err("sent its stream out of order");
                    }
                    _ => {}
                }
                return Ok(packet);
            }
            Message::Text(text) => {
                // With no answer, the browser stays on the WebSocket.
                if let Ok(Signal::Offer(offer)) = serde_json::from_str(&text)
                    && let Some((channel, answer)) =
                        self.rtc.take().and_then(|rtc| rtc.accept(&offer, self.rtc_address))
                {
                    self.channel = Some(channel);
                    self.outbox.signal(&Signal::Answer(answer));
                }
            }
            Message::Pong(sent) => {
                let sent = sent.first_chunk().map_or(0, |&micros| u64::from_le_bytes(micros));
                self.path
                    .round_trip_micros
                    .store(self.micros().saturating_sub(sent), Ordering::Relaxed);
            }
            Message::Close(_) => return Err("left"),
            Message::Ping(_) | Message::Frame(_) => {}
        }
        Ok(None)
    }

    fn send_datagram(&mut self, message: Bytes) {
        if self.pings.spend(self.opened.elapsed()) {
            self.outbox.push(Message::Ping(self.micros().to_le_bytes().to_vec().into()));
        }
        match self.channel.as_mut().filter(|_| self.path.on_channel.load(Ordering::Relaxed)) {
            Some(channel) => channel.send(&message),
            None if self.outbox.0.bytes() > STALE_BYTES => {}
            None => _ = self.outbox.push(Message::Binary(message)),
        }
    }

    fn micros(&self) -> u64 {
        self.opened.elapsed().as_micros() as u64
    }
}

fn describe(error: &Error) -> &'static str {
    match error {
        Error::Capacity(_) => "sent a message that is too long",
        Error::Protocol(_) | Error::Utf8(_) => "broke off, or broke the rules of WebSocket",
        Error::Io(cause) if cause.kind() == ErrorKind::QuotaExceeded => "sent too many bytes",
        _ => "lost the connection",
    }
}
