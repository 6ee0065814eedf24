//! The web port: the page, and the WebSocket on which a browser's pilot plays.

mod bundle;
mod limits;
mod metered;
#[cfg(feature = "webrtc")]
mod mux;
mod options;
mod peer;
mod routes;
#[cfg_attr(not(feature = "webrtc"), path = "no_rtc.rs")]
mod rtc;

use std::convert::Infallible;
use std::future::ready;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

pub use bundle::WEB_BUNDLE;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use limits::Limits;
pub use options::WebOptions;
pub(super) use peer::Incoming;
pub use rtc::{RtcEndpoint, share};
use socket2::{Domain, Socket, Type};
use tokio::net::TcpListener;
use tokio::sync::mpsc;

const MAX_REQUEST_BYTES: usize = 8 * 1_024;
/// For a request's head, and so also for a connection that is idle.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);
/// For a connection that never becomes a WebSocket. The page loads in this at 200 kbit/s.
const CONNECTION_TIMEOUT: Duration = Duration::from_mins(1);
const BACKLOG: i32 = 128;
/// Or the system would queue megabytes of stale snapshots behind a stall, out of the server's sight.
#[cfg(target_os = "linux")]
const MAX_UNSENT_BYTES: u32 = 8 * 1_024;

struct Site {
    options: WebOptions,
    game_port: u16,
    limits: Limits,
    incoming: mpsc::Sender<Incoming>,
}

/// As the game's socket, `[::]` takes both families.
pub(super) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        let _ = socket.set_only_v6(false);
    }
    // On Windows this would share a port that is in use, and a restart does not need it.
    socket.set_reuse_address(cfg!(unix))?;
    #[cfg(target_os = "linux")]
    let _ = socket.set_tcp_notsent_lowat(MAX_UNSENT_BYTES);
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}

/// Never ends. Each WebSocket goes to `incoming`.
pub(super) async fn serve(
    listener: TcpListener,
    options: WebOptions,
    game_port: u16,
    incoming: mpsc::Sender<Incoming>,
) {
    let site = Arc::new(Site { options, game_port, limits: Limits::default(), incoming });
    let mut http = http1::Builder::new();
    http.max_header_size(MAX_REQUEST_BYTES)
        .timer(TokioTimer::new())
        .header_read_timeout(REQUEST_TIMEOUT);
    loop {
        let Ok((stream, from)) = listener.accept().await else {
            // Most likely out of file descriptors, which asking again at once would not cure.
            tokio::time::sleep(Duration::from_secs(1)).await;
            continue;
        };
        let from = from.ip().to_canonical();
        let permit = site.limits.connect(from, site.options.proxies.contains(&from));
        let (Some(permit), Ok(local), Ok(())) =
            (permit, stream.local_addr(), stream.set_nodelay(true))
        else {
            continue;
        };
        let site = Arc::clone(&site);
        let service = service_fn(move |request| {
            ready(Ok::<_, Infallible>(site.answer(request, from, local)))
        });
        let connection = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
        tokio::spawn(async move {
            let _ = tokio::time::timeout(CONNECTION_TIMEOUT, connection).await;
            drop(permit);
        });
    }
}
