//! `/metrics` in the Prometheus text format, and `/healthz`.

use std::io;
use std::net::SocketAddr;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use ejecta_shared::time::TICK;
use ejecta_sim::world::World;
use http_body_util::Full;
use hyper::body::{Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use prometheus::core::Collector;
use prometheus::proto::MetricFamily;
use prometheus::{
    CounterVec, Histogram, HistogramOpts, IntCounter, IntGauge, IntGaugeVec, Opts, Registry,
    TextEncoder,
};
use tokio::net::TcpListener;

use super::{Board, ThreadedHost, http};
use crate::host::HostEvent;

const TICK_BUCKETS: [f64; 9] =
    [0.000_1, 0.000_25, 0.000_5, 0.001, 0.002, 0.004, 0.008, 0.016, 0.064];
const PLAIN_TEXT: &str = "text/plain; version=0.0.4; charset=utf-8";

/// The names with no `room` or `server` in them are of the main room.
#[derive(Clone)]
pub struct Metrics {
    registry: Registry,
    board: Board,
    players: IntGauge,
    server_players: IntGauge,
    skipped_ticks: IntCounter,
    refused: IntCounter,
    failed_rooms: IntCounter,
    pub main_room: TickMeter,
}

#[derive(Clone)]
pub struct TickMeter {
    rocks: IntGauge,
    ticks: IntCounter,
    tick_seconds: Histogram,
}

impl TickMeter {
    pub fn count(&self, world: &World, took: Duration) {
        self.ticks.inc();
        self.tick_seconds.observe(took.as_secs_f64());
        self.rocks.set(world.field().rocks().len() as i64);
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
    pub fn new(board: Board) -> Metrics {
        let registry = Registry::new();
        let gauge = |name: &str, help: &str| register(&registry, IntGauge::new(name, help));
        let counter = |name: &str, help: &str| register(&registry, IntCounter::new(name, help));
        let tick_seconds = HistogramOpts::new(
            "ejecta_tick_seconds",
            "Time for the AI, the step and every snapshot",
        );
        Metrics {
            players: gauge("ejecta_players", "Pilots and spectators in the main room"),
            server_players: gauge("ejecta_server_players", "Pilots and spectators in all rooms"),
            skipped_ticks: counter(
                "ejecta_skipped_ticks_total",
                "Ticks not played because the main room fell behind",
            ),
            refused: counter(
                "ejecta_refused_total",
                "Connections that ended before they were admitted",
            ),
            failed_rooms: counter("ejecta_failed_rooms_total", "Rooms that panicked or were stuck"),
            main_room: TickMeter {
                rocks: gauge("ejecta_rocks", "Rocks in the main room's field"),
                ticks: counter("ejecta_ticks_total", "Ticks played in the main room"),
                tick_seconds: register(
                    &registry,
                    Histogram::with_opts(tick_seconds.buckets(TICK_BUCKETS.into())),
                ),
            },
            registry,
            board,
        }
    }

    pub fn count_event(&self, host: &ThreadedHost, event: &HostEvent) {
        match event {
            HostEvent::Joined { .. } | HostEvent::Left { .. } => {
                self.players.set(host.players_in(host.main_id()) as i64);
                self.server_players.set(host.player_count() as i64);
            }
            HostEvent::Refused { .. } => self.refused.inc(),
            HostEvent::FellBehind { room, skipped } if room.is_main() => {
                self.skipped_ticks.inc_by(skipped.div_duration_f64(TICK) as u64)
            }
            _ => {}
        }
    }

    pub fn count_failed_room(&self) {
        self.failed_rooms.inc();
    }

    /// Returns the real address.
    pub async fn serve(&self, address: SocketAddr) -> io::Result<SocketAddr> {
        let listener = TcpListener::bind(address).await?;
        let (address, metrics) = (listener.local_addr()?, self.clone());
        tokio::spawn(http::serve(listener, move |request| answer(request, &metrics)));
        Ok(address)
    }

    /// Those of the rooms are made afresh, so that a room that closes leaves none behind.
    fn gather(&self) -> Vec<MetricFamily> {
        let (registry, rooms) = (Registry::new(), self.board.rooms());
        let opts = |name: &str, help: &str| Opts::new(format!("ejecta_room_{name}"), help);
        let gauge = |name, help| register(&registry, IntGaugeVec::new(opts(name, help), &["room"]));
        let counter =
            |name, help| register(&registry, CounterVec::new(opts(name, help), &["room"]));
        let players = gauge("players", "Pilots and spectators in a room");
        let rocks = gauge("rocks", "Rocks in a room's field");
        let ticks = counter("ticks_total", "Ticks played in a room");
        let busy = counter("busy_seconds_total", "Time that a room's ticks have taken");
        register(&registry, IntGauge::new("ejecta_rooms", "Open rooms")).set(rooms.len() as i64);
        for room in rooms {
            let status = room.status();
            let name = [status.name.as_str()];
            players.with_label_values(&name).set(status.members.len() as i64);
            rocks.with_label_values(&name).set(status.rocks as i64);
            ticks.with_label_values(&name).inc_by(room.ticks.load(Relaxed) as f64);
            busy.with_label_values(&name).inc_by(room.busy_nanos.load(Relaxed) as f64 / 1e9);
        }
        [self.registry.gather(), registry.gather()].concat()
    }

    fn is_healthy(&self) -> bool {
        self.board.rooms().iter().any(|room| room.status().name.is_main() && room.is_well())
    }
}

fn answer(request: &Request<Incoming>, metrics: &Metrics) -> Response<Full<Bytes>> {
    let mut body = String::new();
    let status = match request.uri().path() {
        _ if ![Method::GET, Method::HEAD].contains(request.method()) => {
            StatusCode::METHOD_NOT_ALLOWED
        }
        "/metrics" if TextEncoder.encode_utf8(&metrics.gather(), &mut body).is_ok() => {
            StatusCode::OK
        }
        "/metrics" => StatusCode::INTERNAL_SERVER_ERROR,
        "/healthz" if !metrics.is_healthy() => {
            body.push_str("the main room is stuck\n");
            StatusCode::SERVICE_UNAVAILABLE
        }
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
        let address =
            Metrics::new(Board::default()).serve("127.0.0.1:0".parse().unwrap()).await.unwrap();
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
