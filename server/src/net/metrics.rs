//! `/metrics` in the Prometheus text format, and `/healthz`.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use ejecta_shared::time::TICK;
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use prometheus::core::Collector;
use prometheus::{Histogram, HistogramOpts, IntCounter, IntGauge, Registry, TextEncoder};
use tokio::net::TcpListener;

use super::http;
use crate::host::{Host, HostEvent};

const TICK_BUCKETS: [f64; 9] =
    [0.000_1, 0.000_25, 0.000_5, 0.001, 0.002, 0.004, 0.008, 0.016, 0.064];
const PLAIN_TEXT: &str = "text/plain; version=0.0.4; charset=utf-8";

pub struct Metrics {
    registry: Registry,
    players: IntGauge,
    rocks: IntGauge,
    ticks: IntCounter,
    skipped_ticks: IntCounter,
    refused: IntCounter,
    tick_seconds: Histogram,
}

impl Default for Metrics {
    fn default() -> Metrics {
        let registry = Registry::new();
        let gauge = |name: &str, help: &str| register(&registry, IntGauge::new(name, help));
        let counter = |name: &str, help: &str| register(&registry, IntCounter::new(name, help));
        let tick_seconds = HistogramOpts::new(
            "ejecta_tick_seconds",
            "Time for the AI, the step and every snapshot",
        );
        Metrics {
            players: gauge("ejecta_players", "Pilots and spectators connected"),
            rocks: gauge("ejecta_rocks", "Rocks in the field"),
            ticks: counter("ejecta_ticks_total", "Ticks played"),
            skipped_ticks: counter(
                "ejecta_skipped_ticks_total",
                "Ticks not played because the server fell behind",
            ),
            refused: counter(
                "ejecta_refused_total",
                "Connections that ended before they were admitted",
            ),
            tick_seconds: register(
                &registry,
                Histogram::with_opts(tick_seconds.buckets(TICK_BUCKETS.into())),
            ),
            registry,
        }
    }
}

fn register<M: Collector + Clone + 'static>(
    registry: &Registry,
    metric: prometheus::Result<M>,
) -> M {
    let metric = metric.expect("a metric's name and buckets are valid");
    registry.register(Box::new(metric.clone())).expect("no two metrics share a name");
    metric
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
                self.players.set(host.player_count() as i64)
            }
            HostEvent::Refused { .. } => self.refused.inc(),
            HostEvent::FellBehind { skipped } => {
                self.skipped_ticks.inc_by(skipped.div_duration_f64(TICK) as u64)
            }
            HostEvent::Chat { .. } | HostEvent::RoundOver(_) | HostEvent::RoundAbandoned(_) => {}
        }
    }

    /// Answers on the game's own runtime, so `/healthz` goes quiet if the game hangs.
    /// Returns the real address.
    pub async fn serve(&self, address: SocketAddr) -> io::Result<SocketAddr> {
        let listener = TcpListener::bind(address).await?;
        let (address, registry) = (listener.local_addr()?, self.registry.clone());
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
        "/metrics" if TextEncoder.encode_utf8(&registry.gather(), &mut body).is_ok() => {
            StatusCode::OK
        }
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

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    use super::*;

    /// OpenMetrics would leave `_total` out of a counter's `TYPE` line, and end with `# EOF`.
    #[tokio::test]
    async fn the_body_is_in_the_format_that_the_header_names() {
        let address = Metrics::default().serve("127.0.0.1:0".parse().unwrap()).await.unwrap();
        let (mut stream, mut answer) =
            (tokio::net::TcpStream::connect(address).await.unwrap(), String::new());
        stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").await.unwrap();
        stream.read_to_string(&mut answer).await.unwrap();
        assert!(answer.contains("text/plain; version=0.0.4") && !answer.contains("# EOF"));
        let types: Vec<_> =
            answer.lines().filter_map(|line| line.strip_prefix("# TYPE ejecta_")).collect();
        for released in [
            "players gauge",
            "rocks gauge",
            "ticks_total counter",
            "skipped_ticks_total counter",
            "refused_total counter",
            "tick_seconds histogram",
        ] {
            assert!(types.contains(&released), "{released} is not in {types:?}");
        }
        assert!(answer.contains("\nejecta_tick_seconds_bucket{le=\"0.00025\"} 0\n"));
    }
}
