//! The fuzz target for the web port. The first byte says what the rest is: `m` a binary message,
//! `s` a signal, `h` lines of headers, and `u` a stride and a batch of UDP packets.

use std::io::{self, IoSliceMut};
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::pin::Pin;
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, Waker};

use ejecta_server::net::{RtcEndpoint, WebOptions, share};
use ejecta_shared::protocol::web::{self, Signal};
use futures_util::FutureExt;
use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, UdpPoller};
use str0m::ice::StunMessage;
use tokio::runtime::{Builder, Runtime};
use tokio_tungstenite::tungstenite::http::{HeaderMap, HeaderName, HeaderValue};

const PROXY: IpAddr = IpAddr::V4(Ipv4Addr::new(10, 0, 0, 1));
const STRANGER: IpAddr = IpAddr::V4(Ipv4Addr::new(192, 0, 2, 7));
const HERE: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 4747);

/// Kept, since a certificate is slow to make.
static PORT: LazyLock<Port> = LazyLock::new(|| {
    let (socket, rtc) = share(Arc::new(Wire));
    let runtime = Builder::new_current_thread().enable_time().build().unwrap();
    Port { socket, rtc: rtc.unwrap(), runtime }
});

struct Port {
    socket: Arc<dyn AsyncUdpSocket>,
    rtc: RtcEndpoint,
    runtime: Runtime,
}

/// Says whether it was well formed.
pub fn feed_web(input: &[u8]) -> bool {
    match input {
        [b'm', message @ ..] => web::decode(message.to_vec().into())
            .inspect(|packet| assert_eq!(web::encode(packet), message))
            .is_some(),
        [b's', text @ ..] => feed_signal(text),
        [b'h', lines @ ..] => feed_headers(lines),
        [b'u', stride @ 1..=255, batch @ ..] => feed_batch(usize::from(*stride), batch),
        _ => false,
    }
}

fn feed_signal(text: &[u8]) -> bool {
    let Ok(Signal::Offer(offer)) = serde_json::from_slice(text) else { return false };
    let Some((mut channel, answer)) = PORT.rtc.accept(&offer, HERE) else { return false };
    assert!(answer.contains("a=ice-lite"));
    let _timers = PORT.runtime.enter();
    channel.send(web::PROBE);
    assert_eq!(channel.receive().now_or_never().flatten(), None);
    true
}

fn feed_headers(lines: &[u8]) -> bool {
    let header = |line: &[u8]| {
        let mut parts = line.splitn(2, |&byte| byte == b':');
        let name = HeaderName::from_bytes(parts.next()?).ok()?;
        Some((name, HeaderValue::from_bytes(parts.next()?).ok()?))
    };
    let mut headers: HeaderMap = lines.split(|&byte| byte == b'\n').filter_map(header).collect();
    let origins = vec!["https://rocks.example/".to_owned()];
    let options = WebOptions { origins, proxies: vec![PROXY], ..WebOptions::default() };
    assert_eq!(options.sender(&headers, STRANGER), STRANGER);
    assert_eq!(options.rtc_address(&headers, PROXY, HERE, HERE.port()).port(), HERE.port());
    options.rtc_address(&headers, STRANGER, HERE, HERE.port());
    let is_sound = options.allows_origin(&headers) && options.sender(&headers, PROXY) == STRANGER;

    // Whatever a client has written, the address that its proxy adds is the one believed.
    let forged = headers.remove("x-forwarded-for").unwrap_or(HeaderValue::from_static(""));
    let list = HeaderValue::from_bytes(&[forged.as_bytes(), b", 192.0.2.7"].concat());
    headers.insert("x-forwarded-for", list.unwrap());
    assert_eq!(options.sender(&headers, PROXY), STRANGER);
    is_sound
}

fn feed_batch(stride: usize, batch: &[u8]) -> bool {
    let mut bytes = batch.to_vec();
    let mut metas = [RecvMeta { addr: HERE, len: batch.len(), stride, ..RecvMeta::default() }];
    let context = &mut Context::from_waker(Waker::noop());
    let read = PORT.socket.poll_recv(context, &mut [IoSliceMut::new(&mut bytes)], &mut metas);
    assert!(matches!(read, Poll::Ready(Ok(1))));
    let quic = batch.chunks(stride).filter(|packet| matches!(packet[0], 4..=19 | 64..));
    assert!(bytes[..metas[0].len].chunks(stride).eq(quic));
    batch.chunks(stride).any(|packet| StunMessage::parse(packet).is_ok())
}

/// A socket that has always received what the reader's buffer already holds.
#[derive(Debug)]
struct Wire;

impl AsyncUdpSocket for Wire {
    fn poll_recv(
        &self,
        _: &mut Context,
        _: &mut [IoSliceMut],
        _: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        Poll::Ready(Ok(1))
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        panic!("sent to {}, which has shown no password", transmit.destination)
    }

    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        unreachable!("only QUIC waits to write")
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        Ok(HERE)
    }
}
