//! `/metrics` in the Prometheus text format, and `/healthz`.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use ejecta_shared::time::TICK;
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;

use super::http;
use crate::host::{Host, HostEvent};

const TICK_BUCKETS: [f64; 9] =
    [0.000_1, 0.000_25, 0.000_5, 0.001, 0.002, 0.004, 0.008, 0.016, 0.064];
const PLAIN_TEXT: &str = "text/plain; version=0.0.4; charset=utf-8";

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
        let (address, registry) = (listener.local_addr()?, Arc::clone(&self.registry));
        tokio::spawn(http::serve(listener, move |request| answer(request, &registry)));
        Ok(address)
    }
}

fn answer(request: &Request<Incoming>, registry: &Registry) -> Response<Full<Bytes>> {
    let mut body = String::new();
    let status = match request.uri().path() {
        _ if ![Method::GET, Method::HEAD].contains(request.method()) => {
            StatusCode::METHOD_NOT_ALLOWED
        }
        "/metrics" if encode(&mut body, registry).is_ok() => StatusCode::OK,
        "/metrics" => StatusCode::INTERNAL_SERVER_ERROR,
        "/healthz" => {
            body.push_str("ok\n");
            StatusCode::OK
        }
        _ => StatusCode::NOT_FOUND,
    };
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(PLAIN_TEXT));
    response
}
