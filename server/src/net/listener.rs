//! Carries a host's bytes over QUIC and to browsers. It needs a tokio runtime, and runs no game.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ejecta_room::{ClientId, Output};
use ejecta_shared::protocol::{ALPN, DisconnectCode, DisconnectReason};
use ejecta_shared::transport::Transport;
use ejecta_system::quic;
use quinn::crypto::rustls::QuicServerConfig;
use quinn::{Endpoint, EndpointConfig, Incoming, Runtime, ServerConfig, TokioRuntime};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::connection_limiter::ConnectionLimiter;
use super::{Arrival, Identity, ThreadedHost as Host, WebOptions, quic_peer, web};
use crate::host::LinkReport;

/// With the system's default, a crowd's inputs overflow the socket during a tick.
const SOCKET_BUFFER_BYTES: usize = 4 << 20;
const MAX_WAITING_ARRIVALS: usize = 2_048;
const MAX_WAITING_HANDSHAKES: usize = 1_024;
const HANDSHAKE_BUFFER_BYTES: u64 = 16 * 1_024;
const GOODBYE_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum BindError {
    #[error("cannot listen on {0}: the UDP port is already in use")]
    InUse(SocketAddr),
    #[error("cannot listen on {0}: {1}")]
    Socket(SocketAddr, io::Error),
    #[error("cannot use the server's certificate: {0}")]
    Certificate(String),
}

pub struct Listener {
    endpoint: Endpoint,
    address: SocketAddr,
    started: Instant,
    limiter: ConnectionLimiter,
    last_id: u64,
    peers: BTreeMap<ClientId, Box<dyn Transport + Send>>,
    arrivals: mpsc::Receiver<(ClientId, Arrival)>,
    arrivals_sender: mpsc::Sender<(ClientId, Arrival)>,
    rtc: Option<Arc<web::RtcEndpoint>>,
    web_incoming: (mpsc::Sender<web::Incoming>, mpsc::Receiver<web::Incoming>),
    web_peers: JoinSet<()>,
}

impl Listener {
    pub fn bind(
        address: SocketAddr,
        identity: &Identity,
        max_players: usize,
    ) -> Result<Listener, BindError> {
        let config =
            server_config(identity).map_err(|error| BindError::Certificate(error.to_string()))?;
        let socket_error = |error: io::Error| match error.kind() {
            io::ErrorKind::AddrInUse => BindError::InUse(address),
            _ => BindError::Socket(address, error),
        };
        let socket = quic::bind_socket(address, SOCKET_BUFFER_BYTES).map_err(socket_error)?;
        let (socket, rtc) = web::share(TokioRuntime.wrap_udp_socket(socket).map_err(socket_error)?);
        let mut options = EndpointConfig::default();
        // A client would otherwise send packets that begin as WebRTC's do.
        options.grease_quic_bit(false);
        let endpoint = Endpoint::new_with_abstract_socket(
            options,
            Some(config),
            socket,
            Arc::new(TokioRuntime),
        );
        let endpoint = endpoint.map_err(socket_error)?;
        let (arrivals_sender, arrivals) = mpsc::channel(MAX_WAITING_ARRIVALS);
        Ok(Listener {
            address: endpoint.local_addr().map_err(socket_error)?,
            endpoint,
            started: Instant::now(),
            limiter: ConnectionLimiter::new(max_players),
            last_id: 0,
            peers: BTreeMap::new(),
            arrivals,
            arrivals_sender,
            rtc: rtc.map(Arc::new),
            web_incoming: mpsc::channel(MAX_WAITING_HANDSHAKES),
            web_peers: JoinSet::new(),
        })
    }

    /// With the real port, when 0 was asked for.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves the page, and takes browsers' connections. Returns the real address.
    pub fn serve_web(
        &mut self,
        address: SocketAddr,
        options: WebOptions,
    ) -> io::Result<SocketAddr> {
        let listener = web::bind(address)?;
        let address = listener.local_addr()?;
        tokio::spawn(web::serve(
            listener,
            options,
            self.address.port(),
            self.web_incoming.0.clone(),
        ));
        Ok(address)
    }

    pub fn started(&self) -> Instant {
        self.started
    }

    /// The time to give the host.
    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }

    /// Sends what the host has to send, and feeds it what arrives, until it has something to tell.
    /// Dropping the future loses nothing.
    pub async fn carry(&mut self, host: &mut Host) {
        self.flush(host);
        // Even a host that always has something to tell lets the sockets have their turn.
        tokio::task::yield_now().await;
        loop {
            self.take_arrivals(host);
            if host.has_events(self.now()) || host.rooms.has_panicked() {
                return;
            }
            let due = host.next_attendance_at().map(|due| self.started + due);
            let alarm = async {
                tokio::time::sleep_until(due?.into()).await;
                Some(())
            };
            tokio::select! {
                biased;
                Some(()) = alarm => host.attend(self.now()),
                Some(incoming) = self.endpoint.accept() => self.accept(host, incoming),
                Some(incoming) = self.web_incoming.1.recv() => self.accept_browser(host, incoming),
                () = host.rooms.hear() => {}
                Some((id, arrival)) = self.arrivals.recv() => {
                    self.deliver(host, self.now(), id, arrival);
                }
            }
        }
    }

    pub fn report_links(&self, host: &mut Host) {
        host.handle_links(|id| {
            let peer = self.peers.get(&id)?;
            Some(LinkReport { transport: peer.name(), round_trip: peer.stats().round_trip })
        });
    }

    /// Tells every client why, and gives the news a moment to leave.
    pub async fn shut_down(mut self, host: &mut Host, why: &str) {
        host.shut_down(self.now(), why);
        self.flush(host);
        self.endpoint.close((DisconnectCode::Shutdown as u32).into(), why.as_bytes());
        self.arrivals.close();
        let goodbyes = async {
            self.endpoint.wait_idle().await;
            while self.web_peers.join_next().await.is_some() {}
        };
        let _ = tokio::time::timeout(GOODBYE_TIMEOUT, goodbyes).await;
    }

    fn accept(&mut self, host: &mut Host, incoming: Incoming) {
        // A forged address must not use up the places of the real one.
        if !incoming.remote_address_validated() {
            let _ = incoming.retry();
        } else if let Some(id) = self.make_way(host, incoming.remote_address().ip()) {
            tokio::spawn(quic_peer::serve(incoming, id, self.arrivals_sender.clone()));
        } else {
            incoming.refuse();
        }
    }

    fn accept_browser(&mut self, host: &mut Host, incoming: web::Incoming) {
        while self.web_peers.try_join_next().is_some() {}
        let id = self.make_way(host, incoming.address);
        self.web_peers.spawn(incoming.serve(id, self.rtc.clone(), self.arrivals_sender.clone()));
    }

    /// Names a connection of any transport that is about to shake hands, if the limits allow it.
    fn make_way(&mut self, host: &mut Host, address: IpAddr) -> Option<ClientId> {
        self.last_id += 1;
        let id = ClientId(self.last_id);
        let placed = self.limiter.place(id, address);
        placed.map(|()| id).map_err(|why| host.handle_refusal(address, why)).ok()
    }

    fn count_at(&mut self, host: &mut Host, now: Duration, id: ClientId, address: IpAddr) {
        if let Err(why) = self.limiter.place(id, address) {
            host.disconnect(now, id, DisconnectReason::new(DisconnectCode::Full, why));
        }
    }

    fn take_arrivals(&mut self, host: &mut Host) {
        let now = self.now();
        while let Ok((id, arrival)) = self.arrivals.try_recv() {
            self.deliver(host, now, id, arrival);
        }
        self.flush(host);
    }

    fn deliver(&mut self, host: &mut Host, now: Duration, id: ClientId, arrival: Arrival) {
        match arrival {
            Arrival::Connected(peer, address) => {
                host.handle_connect(now, id, address);
                self.peers.insert(id, peer);
                self.count_at(host, now, id, address);
            }
            Arrival::Terms(terms) => host.handle_terms(id, terms),
            Arrival::Moved(address) => {
                host.handle_move(now, id, address);
                self.count_at(host, now, id, address);
            }
            Arrival::Refused(address, why) => {
                self.limiter.release(id);
                host.handle_refusal(address, why);
            }
            Arrival::Packet(packet) => host.handle_packet(now, id, &packet),
            Arrival::Closed(why) => {
                self.limiter.release(id);
                host.handle_disconnect(now, id, why);
                if let Some(mut peer) = self.peers.remove(&id) {
                    peer.close(&DisconnectReason::new(DisconnectCode::Misbehaved, why));
                }
            }
        }
    }

    fn flush(&mut self, host: &mut Host) {
        while let Some(output) = host.poll_output() {
            match output {
                Output::Send(id, packet) => {
                    if self.peers.get_mut(&id).is_some_and(|peer| !peer.send(packet)) {
                        let reason = DisconnectReason::new(
                            DisconnectCode::Silent,
                            "this client does not read what it is sent",
                        );
                        host.disconnect(self.now(), id, reason);
                    }
                }
                Output::Close(id, reason) => {
                    self.peers.remove(&id).into_iter().for_each(|mut peer| peer.close(&reason))
                }
            }
        }
    }
}

fn server_config(identity: &Identity) -> Result<ServerConfig, Box<dyn std::error::Error>> {
    let (chain, key) = identity.chain_and_key();
    let mut tls = rustls::ServerConfig::builder_with_provider(quic::crypto())
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .with_no_client_auth()
        .with_single_cert(chain, key)?;
    tls.alpn_protocols = vec![ALPN.to_vec()];
    tls.send_tls13_tickets = 0;
    let mut config = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls)?));
    config
        .transport_config(quic::config(1))
        .max_incoming(MAX_WAITING_HANDSHAKES)
        .incoming_buffer_size(HANDSHAKE_BUFFER_BYTES);
    Ok(config)
}

#[cfg(test)]
mod tests {
    use ejecta_sim::world::World;

    use super::*;
    use crate::host::{HostEvent, HostOptions};
    use crate::net::{Companion, RoomThreads};

    struct Nothing;

    impl Companion for Nothing {
        fn before_step(&mut self, _: &World) {}
        fn after_step(&mut self, _: &World, _: Duration) {}
        fn rest(&mut self) {}
        fn finish(self: Box<Self>) {}
    }

    #[tokio::test]
    async fn a_refusal_at_the_cap_is_told_at_once_though_the_host_is_idle() {
        let (here, identity) = ("127.0.0.1:0".parse().unwrap(), Identity::generate().unwrap());
        let mut listener = Listener::bind(here, &identity, 16).unwrap();
        let rooms = RoomThreads::new(
            listener.started(),
            Default::default(),
            1,
            Box::new(|_, _| Box::new(Nothing)),
        );
        let mut host = Host::with(rooms, Default::default(), 1, HostOptions::default()).unwrap();
        let address = IpAddr::from([192, 0, 2, 1]);
        assert_eq!((0..17).filter_map(|_| listener.make_way(&mut host, address)).count(), 16);
        listener.carry(&mut host).await;
        let why = "too many connections come from this address".to_owned();
        assert_eq!(host.poll_event(listener.now()), Some(HostEvent::Refused { address, why }));
    }
}
