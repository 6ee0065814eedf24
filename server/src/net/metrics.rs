//! `/metrics` in the Prometheus text format, and `/healthz`.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use ejecta_shared::time::TICK;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;

use crate::host::{Host, HostEvent};

const TICK_BUCKETS: [f64; 9] =
    [0.000_1, 0.000_25, 0.000_5, 0.001, 0.002, 0.004, 0.008, 0.016, 0.064];
const MAX_REQUEST_BYTES: u64 = 8 * 1_024;
const MAX_REQUESTS_AT_ONCE: usize = 32;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Metrics {
    registry: Arc<Registry>,
    players: Gauge,
    rocks: Gauge,
    ticks: Counter,
    skipped_ticks: Counter,
    refused: Counter,
    tick_seconds: Histogram,
}

impl Default for Metrics {
    fn default() -> Metrics {
        let (players, rocks): (Gauge, Gauge) = Default::default();
        let (ticks, skipped_ticks, refused): (Counter, Counter, Counter) = Default::default();
        let tick_seconds = Histogram::new(TICK_BUCKETS);
        let mut registry = Registry::with_prefix("ejecta");
        registry.register("players", "Pilots and spectators connected", players.clone());
        registry.register("rocks", "Rocks in the field", rocks.clone());
        registry.register("ticks", "Ticks played", ticks.clone());
        registry.register(
            "skipped_ticks",
            "Ticks not played because the server fell behind",
            skipped_ticks.clone(),
        );
        registry.register(
            "refused",
            "Connections that ended before they were admitted",
            refused.clone(),
        );
        registry.register(
            "tick_seconds",
            "Time for the AI, the step and every snapshot",
            tick_seconds.clone(),
        );
        Metrics {
            registry: Arc::new(registry),
            players,
            rocks,
            ticks,
            skipped_ticks,
            refused,
            tick_seconds,
        }
    }
}

impl Metrics {
    pub fn count_tick(&self, host: &Host, took: Duration) {
        self.ticks.inc();
        self.tick_seconds.observe(took.as_secs_f64());
        self.players.set(host.player_count() as i64);
        self.rocks.set(host.world().field().rocks().len() as i64);
    }

    pub fn count_event(&self, host: &Host, event: &HostEvent) {
        match event {
            HostEvent::Joined { .. } | HostEvent::Left { .. } => {
                _ = self.players.set(host.player_count() as i64)
            }
            HostEvent::Refused { .. } => _ = self.refused.inc(),
            HostEvent::FellBehind { skipped } => {
                _ = self.skipped_ticks.inc_by(skipped.div_duration_f64(TICK) as u64)
            }
            HostEvent::Chat { .. } | HostEvent::RoundOver(_) => {}
        }
    }

    /// Answers on the game's own runtime, so `/healthz` goes quiet if the game hangs.
    /// Returns the real address.
    pub async fn serve(&self, address: SocketAddr) -> io::Result<SocketAddr> {
        let listener = TcpListener::bind(address).await?;
        let address = listener.local_addr()?;
        tokio::spawn(accept_requests(listener, Arc::clone(&self.registry)));
        Ok(address)
    }
}

async fn accept_requests(listener: TcpListener, registry: Arc<Registry>) {
    let places = Arc::new(Semaphore::new(MAX_REQUESTS_AT_ONCE));
    while let Ok(place) = Arc::clone(&places).acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            // Most likely out of file descriptors, which asking again at once would not cure.
            tokio::time::sleep(REQUEST_TIMEOUT).await;
            continue;
        };
        let registry = Arc::clone(&registry);
        tokio::spawn(async move {
            let _ = tokio::time::timeout(REQUEST_TIMEOUT, answer(stream, &registry)).await;
            drop(place);
        });
    }
}

async fn answer(mut stream: TcpStream, registry: &Registry) -> io::Result<()> {
    let mut lines = BufReader::new((&mut stream).take(MAX_REQUEST_BYTES)).lines();
    let request = lines.next_line().await?.unwrap_or_default();
    while lines.next_line().await?.is_some_and(|header| !header.is_empty()) {}

    let mut words = request.split([' ', '?']);
    let (method, path) = (words.next(), words.next());
    let mut body = String::new();
    let status = match (method, path) {
        (Some("GET" | "HEAD"), Some("/metrics")) => {
            prometheus_client::encoding::text::encode(&mut body, registry)
                .map_err(io::Error::other)?;
            "200 OK"
        }
        (Some("GET" | "HEAD"), Some("/healthz")) => {
            body.push_str("ok\n");
            "200 OK"
        }
        (Some("GET" | "HEAD"), _) => "404 Not Found",
        _ => "405 Method Not Allowed",
    };
    let (kind, length) = ("text/plain; version=0.0.4; charset=utf-8", body.len());
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
    );
    stream.write_all((head + if method == Some("HEAD") { "" } else { &body }).as_bytes()).await
}
