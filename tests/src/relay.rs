//! One client's way to a server, on loopback. It delays, drops and keeps the real packets.

use std::collections::VecDeque;
use std::future::pending;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use bytes::Bytes;
use ejecta_session::{DelayLine, Impairment};
use ejecta_shared::rng::Rng;
use ejecta_shared::transport::Packet;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream, UdpSocket};
use tokio::runtime::Runtime;
use tokio::time::sleep_until;

pub struct Relay {
    pub udp: SocketAddr,
    /// TCP cannot be dropped from here, so each loss costs it a round trip instead.
    pub tcp: SocketAddr,
    state: Arc<Mutex<RelayState>>,
}

#[derive(Default)]
pub struct RelayState {
    /// No UDP gets through, either way.
    pub blocks_udp: bool,
    /// Of each UDP packet that the client has sent.
    pub first_bytes: Vec<u8>,
    /// All that the client has sent by TCP.
    pub stream: Vec<u8>,
}

impl Relay {
    /// It runs as long as `runtime` does.
    pub fn start(
        runtime: &Runtime,
        (game, web): (SocketAddr, SocketAddr),
        link: Impairment,
        seed: u64,
    ) -> Relay {
        let line = move |stream| Line {
            line: DelayLine::new(link, Rng::new(seed, stream)),
            started: Instant::now(),
            in_flight: VecDeque::new(),
        };
        let socket = runtime.block_on(UdpSocket::bind("127.0.0.1:0")).unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let (udp, tcp) = (socket.local_addr().unwrap(), listener.local_addr().unwrap());
        let state = Arc::<Mutex<RelayState>>::default();
        runtime.spawn(carry_udp(socket, game, [0, 1].map(line), state.clone()));
        let shared = state.clone();
        runtime.spawn(async move {
            while let Ok((client, _)) = listener.accept().await
                && let Ok(server) = TcpStream::connect(web).await
            {
                let [client, server] = [client, server].map(|stream| {
                    stream.set_nodelay(true).unwrap();
                    stream.into_split()
                });
                tokio::spawn(carry_tcp(client.0, server.1, line(2), Some(shared.clone())));
                tokio::spawn(carry_tcp(server.0, client.1, line(3), None));
            }
        });
        Relay { udp, tcp, state }
    }

    pub fn state(&self) -> MutexGuard<'_, RelayState> {
        self.state.lock().unwrap()
    }
}

/// A [`DelayLine`] on the real clock.
struct Line {
    line: DelayLine,
    started: Instant,
    /// By when each arrives.
    in_flight: VecDeque<(Duration, Packet)>,
}

impl Line {
    fn send(&mut self, packet: Packet) {
        self.line.send(self.started.elapsed(), packet);
        if let Some((due, packet)) = self.line.receive(Duration::MAX) {
            let place = self.in_flight.partition_point(|other| other.0 <= due);
            self.in_flight.insert(place, (due, packet));
        }
    }

    /// Dropping the future loses nothing.
    async fn receive(&mut self) -> Bytes {
        let Some(&(due, _)) = self.in_flight.front() else { return pending().await };
        sleep_until((self.started + due).into()).await;
        let (_, Packet::Datagram(bytes) | Packet::Stream(bytes)) =
            self.in_flight.pop_front().unwrap();
        bytes
    }
}

async fn carry_udp(
    socket: UdpSocket,
    server: SocketAddr,
    [mut up, mut down]: [Line; 2],
    state: Arc<Mutex<RelayState>>,
) {
    let (mut buffer, mut client) = ([0; 2_048], server);
    loop {
        tokio::select! {
            bytes = up.receive() => drop(socket.send_to(&bytes, server).await),
            bytes = down.receive() => drop(socket.send_to(&bytes, client).await),
            received = socket.recv_from(&mut buffer) => {
                let Ok((length, from)) = received else { continue };
                let mut state = state.lock().unwrap();
                if from != server {
                    client = from;
                    state.first_bytes.push(buffer[0]);
                }
                if !state.blocks_udp {
                    let line = if from == server { &mut down } else { &mut up };
                    line.send(Packet::Datagram(buffer[..length].to_vec().into()));
                }
            }
        }
    }
}

async fn carry_tcp(
    mut from: OwnedReadHalf,
    mut to: OwnedWriteHalf,
    mut line: Line,
    kept: Option<Arc<Mutex<RelayState>>>,
) {
    let (mut buffer, mut is_open) = ([0; 1_400], true);
    loop {
        tokio::select! {
            bytes = line.receive() => if bytes.is_empty() || to.write_all(&bytes).await.is_err() {
                return;
            },
            read = from.read(&mut buffer), if is_open => {
                let bytes = &buffer[..read.unwrap_or(0)];
                is_open = !bytes.is_empty();
                kept.iter().for_each(|state| state.lock().unwrap().stream.extend(bytes));
                line.send(Packet::Stream(bytes.to_vec().into()));
            }
        }
    }
}
