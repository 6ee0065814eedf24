//! Real QUIC on loopback, with a client that breaks the rules or a link that goes away.

use std::net::{SocketAddr, UdpSocket};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ejecta::desktop::DesktopNetwork;
use ejecta::net::client_config;
use ejecta_game::connection::Connection;
use ejecta_session::remote::{Join, Status};
use ejecta_shared::flight::Controls;
use ejecta_shared::protocol::{DisconnectCode, Hello, ToServer};
use ejecta_tests::processes::Server;
use quinn::ConnectionError;

use crate::keys;

/// Only so that a failure ends. Nothing is timed against it.
const PATIENCE: Duration = Duration::from_mins(1);

async fn dial(server: SocketAddr) -> quinn::Connection {
    let endpoint = quinn::Endpoint::client("127.0.0.1:0".parse().unwrap()).unwrap();
    endpoint.connect_with(client_config().unwrap(), server, "ejecta").unwrap().await.unwrap()
}

async fn reason_for_closing(connection: &quinn::Connection) -> u64 {
    match tokio::time::timeout(PATIENCE, connection.closed()).await.unwrap() {
        ConnectionError::ApplicationClosed(close) => close.error_code.into_inner(),
        other => panic!("{other}"),
    }
}

fn play_until(connection: &mut Connection, controls: Controls, done: impl Fn(&Connection) -> bool) {
    let (start, mut last) = (std::time::Instant::now(), Duration::ZERO);
    while !done(connection) {
        assert!(start.elapsed() < PATIENCE, "{:?}", connection.status());
        std::thread::sleep(Duration::from_millis(10));
        let now = start.elapsed();
        connection.update((now - std::mem::replace(&mut last, now)).as_secs_f64(), || controls);
    }
}

#[tokio::test]
async fn a_client_gets_one_stream_and_is_dropped_for_garbage_or_for_saying_nothing() {
    let server = Server::start(&[]);
    let (mute, garbled) = (dial(server.address).await, dial(server.address).await);

    let (mut send, _receive) = garbled.open_bi().await.unwrap();
    let mut hello = Vec::new();
    ToServer::Hello(Hello::default()).encode(&mut hello);
    send.write_all(&hello).await.unwrap();
    garbled.read_datagram().await.unwrap();
    let moment = Duration::from_millis(300);
    assert!(tokio::time::timeout(moment, garbled.open_bi()).await.is_err());
    assert!(tokio::time::timeout(moment, garbled.open_uni()).await.is_err());
    garbled.send_datagram(vec![1, 200, 0].into()).unwrap();

    assert_eq!(reason_for_closing(&garbled).await, DisconnectCode::Misbehaved as u64);
    assert_eq!(reason_for_closing(&mute).await, DisconnectCode::Silent as u64);
    assert!(server.bots(&["--seconds", "0"]).output().unwrap().status.success());
}

/// Carries one client's packets to `server` and back, except while `cut` is set.
fn relay(server: SocketAddr, cut: Arc<AtomicBool>) -> SocketAddr {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap();
    std::thread::spawn(move || {
        let (mut packet, mut client) = ([0; 2_048], server);
        while let Ok((length, from)) = socket.recv_from(&mut packet) {
            client = if from == server { client } else { from };
            if !cut.load(Ordering::Relaxed) {
                let _ =
                    socket.send_to(&packet[..length], if from == server { client } else { server });
            }
        }
    });
    address
}

#[test]
fn a_client_rides_out_a_choke_and_after_an_outage_comes_back_by_itself_with_its_score() {
    let server =
        Server::start(&["--mode", "sandbox", "--set", "rocks.count=100", "--set", "ship.lives=99"]);
    let cut = Arc::new(AtomicBool::new(false));
    let mut connection = Connection::join(
        Rc::new(DesktopNetwork::start(None).unwrap()),
        Join::new(relay(server.address, cut.clone()).into(), "Ada"),
    );
    let score = |connection: &Connection| {
        connection.scene().roster.first().map_or(0, |pilot| pilot.tally.score)
    };
    play_until(&mut connection, keys(0.0, 1.0, true), |connection| score(connection) > 0);
    let (ship, scored) = (connection.scene().you, score(&connection));
    let idle = Controls::default();

    cut.store(true, Ordering::Relaxed);
    play_until(&mut connection, idle, |connection| connection.status() == Status::Reconnecting);
    cut.store(false, Ordering::Relaxed);
    play_until(&mut connection, idle, |connection| connection.status() == Status::Playing);
    assert_eq!(connection.scene().you, ship);

    cut.store(true, Ordering::Relaxed);
    play_until(&mut connection, idle, |_| server.metric("ejecta_players") == 0.0);
    assert_eq!(connection.status(), Status::Reconnecting);
    cut.store(false, Ordering::Relaxed);
    play_until(&mut connection, idle, |connection| connection.status() == Status::Playing);
    assert_ne!(connection.scene().you, ship);
    assert!(score(&connection) >= scored);
}
