//! One UDP socket for QUIC and WebRTC, told apart by a packet's first byte (RFC 9443).

use std::collections::HashMap;
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, ready};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, UdpPoller};
use str0m::ice::StunMessage;
use tokio::sync::mpsc;

const MAX_WAITING_PACKETS: usize = 64;
/// A browser tries from each of its addresses.
const MAX_ADDRESSES_OF_A_SESSION: usize = 8;

#[derive(Debug)]
pub struct UdpPacket {
    pub bytes: Vec<u8>,
    pub from: SocketAddr,
    /// Which of this machine's addresses it came to, and an answer must come from.
    pub to: Option<IpAddr>,
}

#[derive(Debug)]
pub struct SharedSocket {
    socket: Arc<dyn AsyncUdpSocket>,
    routes: Mutex<Routes>,
}

#[derive(Debug, Default)]
struct Routes {
    /// For STUN, by the session's ICE username fragment.
    by_name: HashMap<String, mpsc::Sender<UdpPacket>>,
    /// For DTLS.
    by_address: HashMap<SocketAddr, mpsc::Sender<UdpPacket>>,
}

/// One WebRTC session's share of the socket, until it is dropped.
pub struct Route {
    socket: Arc<SharedSocket>,
    name: String,
    addresses: Vec<SocketAddr>,
    sender: mpsc::Sender<UdpPacket>,
    pub packets: mpsc::Receiver<UdpPacket>,
}

impl SharedSocket {
    pub fn new(socket: Arc<dyn AsyncUdpSocket>) -> Arc<SharedSocket> {
        Arc::new(SharedSocket { socket, routes: Mutex::default() })
    }

    pub fn route(self: &Arc<Self>, name: String) -> Route {
        let (sender, packets) = mpsc::channel(MAX_WAITING_PACKETS);
        self.routes().by_name.insert(name.clone(), sender.clone());
        Route { socket: Arc::clone(self), name, addresses: Vec::new(), sender, packets }
    }

    fn routes(&self) -> MutexGuard<'_, Routes> {
        self.routes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes WebRTC's packets out of a batch from one sender, and closes the gaps.
    fn sift(&self, batch: &mut [u8], meta: &mut RecvMeta) {
        let mut kept = 0;
        for start in (0..meta.len).step_by(meta.stride.max(1)) {
            let end = meta.len.min(start + meta.stride);
            if let 0..=3 | 20..=63 = batch[start] {
                self.divert(&batch[start..end], meta);
            } else {
                if kept < start {
                    batch.copy_within(start..end, kept);
                }
                kept += end - start;
            }
        }
        meta.len = kept;
    }

    fn divert(&self, bytes: &[u8], meta: &RecvMeta) {
        let routes = self.routes();
        let session = match StunMessage::parse(bytes) {
            Ok(stun) => stun.split_username().and_then(|(name, _)| routes.by_name.get(name)),
            Err(_) => routes.by_address.get(&meta.addr),
        };
        if let Some(Ok(room)) = session.map(mpsc::Sender::try_reserve) {
            room.send(UdpPacket { bytes: bytes.to_vec(), from: meta.addr, to: meta.dst_ip });
        }
    }
}

impl Route {
    /// Call it once a sender has shown the session's ICE password.
    pub fn claim(&mut self, address: SocketAddr) {
        if !self.addresses.contains(&address) && self.addresses.len() < MAX_ADDRESSES_OF_A_SESSION {
            self.addresses.push(address);
        }
        // The first keeps it, or a pilot who forged a rival's address would get the rival's packets.
        if self.addresses.contains(&address) {
            self.socket.routes().by_address.entry(address).or_insert_with(|| self.sender.clone());
        }
    }

    /// Only to an address that it has claimed. A packet that cannot be sent is as good as lost.
    pub fn send(&self, contents: &[u8], to: SocketAddr, src_ip: Option<IpAddr>) {
        let is_meant =
            |known: &&SocketAddr| (known.ip().to_canonical(), known.port()) == (to.ip(), to.port());
        if let Some(&destination) = self.addresses.iter().find(is_meant) {
            let _ = self.socket.try_send(&Transmit {
                destination,
                ecn: None,
                contents,
                segment_size: None,
                src_ip,
            });
        }
    }
}

impl Drop for Route {
    fn drop(&mut self) {
        let mut routes = self.socket.routes();
        routes.by_name.remove(&self.name);
        routes.by_address.retain(|_, session| !session.same_channel(&self.sender));
    }
}

impl AsyncUdpSocket for SharedSocket {
    fn poll_recv(
        &self,
        context: &mut Context,
        batches: &mut [IoSliceMut],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let count = ready!(self.socket.poll_recv(context, batches, metas))?;
        for (batch, meta) in batches.iter_mut().zip(metas).take(count) {
            self.sift(batch, meta);
        }
        Poll::Ready(Ok(count))
    }

    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Arc::clone(&self.socket).create_io_poller()
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        self.socket.try_send(transmit)
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    fn max_transmit_segments(&self) -> usize {
        self.socket.max_transmit_segments()
    }

    fn max_receive_segments(&self) -> usize {
        self.socket.max_receive_segments()
    }

    fn may_fragment(&self) -> bool {
        self.socket.may_fragment()
    }
}

#[cfg(test)]
mod tests {
    use quinn::{Runtime, TokioRuntime};
    use str0m::ice::TransId;

    use super::*;

    const QUIC: u8 = 0x40;
    const DTLS: u8 = 23;

    fn socket() -> Arc<SharedSocket> {
        let socket = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        SharedSocket::new(TokioRuntime.wrap_udp_socket(socket).unwrap())
    }

    fn sender() -> SocketAddr {
        "192.0.2.7:5000".parse().unwrap()
    }

    /// What is left for QUIC.
    fn sift(socket: &SharedSocket, packets: &[&[u8]]) -> Vec<u8> {
        let mut batch = packets.concat();
        let (len, stride) = (batch.len(), packets[0].len());
        let mut meta = RecvMeta { addr: sender(), len, stride, ..RecvMeta::default() };
        socket.sift(&mut batch, &mut meta);
        batch[..meta.len].to_vec()
    }

    fn taken(route: &mut Route) -> Vec<Vec<u8>> {
        std::iter::from_fn(|| Some(route.packets.try_recv().ok()?.bytes)).collect()
    }

    #[tokio::test]
    async fn a_mixed_batch_is_parted_with_each_packet_whole_and_in_order() {
        let socket = socket();
        let mut route = socket.route("ours".into());
        route.claim(sender());
        for mix in 0..32 {
            let first = |place: u8| if mix >> place & 1 == 1 { DTLS } else { QUIC };
            let mut packets: Vec<_> = (0..5).map(|place| vec![first(place), place, 0]).collect();
            packets[4].pop();
            let left = sift(&socket, &packets.iter().map(Vec::as_slice).collect::<Vec<_>>());
            let (quic, dtls): (Vec<_>, _) = packets.into_iter().partition(|it| it[0] == QUIC);
            assert_eq!((left, taken(&mut route)), (quic.concat(), dtls));
        }
        assert_eq!(sift(&socket, &[&[]]), [0; 0]);
    }

    #[tokio::test]
    async fn stun_goes_by_name_and_dtls_to_the_first_session_that_claimed_its_sender() {
        let socket = socket();
        let [mut first, mut second] = ["first", "second"].map(|name| socket.route(name.into()));
        let request =
            StunMessage::binding_request("second:page", TransId::new(), true, 1, 1, false);
        let mut stun = vec![0; 200];
        let length = request.to_bytes(Some(b"secret"), &mut stun, |_, _| [0; 20]).unwrap();
        stun.truncate(length);
        assert!(sift(&socket, &[&stun, &[DTLS, 1]]).is_empty());
        assert_eq!((taken(&mut first), taken(&mut second)), (vec![], vec![stun]));

        first.claim(sender());
        second.claim(sender());
        sift(&socket, &[&[DTLS, 2]]);
        assert_eq!((taken(&mut first), taken(&mut second)), (vec![vec![DTLS, 2]], vec![]));
        drop(first);
        second.claim(sender());
        sift(&socket, &[&[DTLS, 3]]);
        assert_eq!(taken(&mut second), [[DTLS, 3]]);
        drop(second);
        let routes = socket.routes();
        assert!(routes.by_name.is_empty() && routes.by_address.is_empty());
    }
}
