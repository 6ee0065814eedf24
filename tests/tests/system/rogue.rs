//! Real QUIC on loopback, with a client that breaks the rules or a link that goes away.

use std::net::{SocketAddr, UdpSocket};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ejecta::desktop::DesktopNetwork;
use ejecta::net::{KnownHosts, client_config};
use ejecta_game::connection::Connection;
use ejecta_session::remote::{Join, Status};
use ejecta_shared::flight::Controls;
use ejecta_shared::protocol::{DisconnectCode, Hello, ToServer};
use ejecta_tests::processes::Server;
use quinn::ConnectionError;

use crate::keys;

/// Only so that a failure ends. Nothing is timed against it.
const PATIENCE: Duration = Duration::from_mins(1);

pub async fn dial(server: SocketAddr) -> quinn::Connection {
    let endpoint = quinn::Endpoint::client("127.0.0.1:0".parse().unwrap()).unwrap();
    endpoint.connect_with(client_config().unwrap(), server, "ejecta").unwrap().await.unwrap()
}

async fn reason_for_closing(connection: &quinn::Connection) -> u64 {
    match tokio::time::timeout(PATIENCE, connection.closed()).await.unwrap() {
        ConnectionError::ApplicationClosed(close) => close.error_code.into_inner(),
        other => panic!("{other}"),
    }
}

pub fn play_until(
    connection: &mut Connection,
    controls: Controls,
    done: impl Fn(&Connection) -> bool,
) {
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

/// Only Linux answers on all of 127.0.0.0/8.
#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_pilot_whose_address_changes_is_banned_at_the_new_one_even_under_a_name_like_a_flag() {
    let server = Server::start(&[]);
    let endpoint = quinn::Endpoint::client("127.0.0.2:0".parse().unwrap()).unwrap();
    let connecting = endpoint.connect_with(client_config().unwrap(), server.address, "ejecta");
    let connection = connecting.unwrap().await.unwrap();
    let ((mut send, _receive), mut hello) = (connection.open_bi().await.unwrap(), Vec::new());
    ToServer::Hello(Hello { name: "--port".into(), ..Hello::default() }).encode(&mut hello);
    send.write_all(&hello).await.unwrap();
    connection.read_datagram().await.unwrap();
    endpoint.rebind(UdpSocket::bind("127.0.0.3:0").unwrap()).unwrap();

    let admin = |words: &[&str]| {
        let mut admin = ejecta_tests::processes::command("ejecta-server", server.home.path());
        String::from_utf8(admin.arg("admin").args(words).output().unwrap().stdout).unwrap()
    };
    while !admin(&["status"]).contains("127.0.0.3") {
        // A frame of a kind that is yet to be invented.
        connection.send_datagram(vec![200, 0].into()).unwrap();
    }
    assert_eq!(admin(&["ban", "--port"]), "banned 127.0.0.3 --port\n");
    assert_eq!(reason_for_closing(&connection).await, DisconnectCode::Banned as u64);
}

/// Like [`relay`], but the first client is heard only for its first `heard` packets.
fn relay_that_fails_the_first(server: SocketAddr, heard: usize) -> SocketAddr {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap();
    std::thread::spawn(move || {
        let (mut packet, mut clients, mut count) = ([0; 2_048], Vec::new(), 0);
        while let Ok((length, from)) = socket.recv_from(&mut packet) {
            if from != server && !clients.contains(&from) {
                clients.push(from);
            }
            let is_first = from == clients[0];
            count += usize::from(is_first);
            if !is_first || count <= heard {
                let to = if from == server { clients[clients.len() - 1] } else { server };
                let _ = socket.send_to(&packet[..length], to);
            }
        }
    });
    address
}

#[test]
fn a_join_whose_handshake_times_out_is_counted_and_logged_and_is_tried_again() {
    let server = Server::start(&[]);
    // Enough for the server's Retry, and for the client to think that it is connected.
    let relay = relay_that_fails_the_first(server.address, 2);
    let network = Rc::new(DesktopNetwork::start(None).unwrap());
    let mut connection = Connection::join(network, Join::new(relay.into(), "Ada"));
    let log = || std::fs::read_to_string(server.home.path().join("log")).unwrap();
    play_until(&mut connection, Controls::default(), |connection| {
        connection.status() == Status::Playing && log().contains("the handshake timed out")
    });
    assert!(server.metric("ejecta_refused_total") >= 1.0);
}

#[test]
fn a_client_is_the_same_pilot_after_a_restart_and_another_user_is_not() {
    let server = Server::start(&["--mode", "sandbox"]);
    let other_home = tempfile::tempdir().unwrap();
    let home = server.home.path();
    for (name, home) in [("Pest", home), ("Angel", home), ("Other", other_home.path())] {
        let hosts = KnownHosts { path: home.join("known_hosts.json") };
        let network = Rc::new(DesktopNetwork::start(Some(hosts)).unwrap());
        let mut connection = Connection::join(network, Join::new(server.address.into(), name));
        play_until(&mut connection, Controls::default(), |it| it.status() == Status::Playing);
    }
    let mut admin = ejecta_tests::processes::command("ejecta-server", home);
    let output = admin.args(["admin", "mute", "Pest"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "muted Angel\n", "{output:?}");
}
