//! What one client can take of the real server's web port.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use ejecta_shared::protocol::DisconnectCode;
use ejecta_shared::protocol::web::Signal;
use ejecta_tests::page::{Channel, Page, Socket};
use ejecta_tests::processes::Server;
use futures_util::SinkExt;
use tokio::io::AsyncWriteExt;
use tokio_tungstenite::tungstenite::Message;

use crate::web::{PATIENCE, challenge, greet, signal, status};

async fn open(page: &Page) -> Socket {
    let mut socket = page.open_socket().await.unwrap();
    challenge(&mut socket).await;
    socket
}

async fn assert_closed(socket: &mut Socket, code: DisconnectCode, words: &str) {
    let said = signal(socket).await;
    let is_so =
        matches!(&said, Signal::Closed(it, text) if *it == code as u64 && text.contains(words));
    assert!(is_so, "{said:?}");
}

#[test]
fn a_long_request_is_refused_and_a_flood_slows_only_its_own_address() {
    let (_server, web) = Server::start_with_web(&["--web-proxy", "127.0.0.1"]);
    for (bytes, answer) in [(8_000, 200), (8_200, 431)] {
        assert_eq!(status(web, "HEAD /", &format!("Padding: {}\r\n", "x".repeat(bytes))), answer);
    }
    let from = |address| status(web, "HEAD /", &format!("X-Forwarded-For: {address}\r\n"));
    let first_refusal = (0..5_000).find(|_| from("192.0.2.1") == 429);
    assert!(first_refusal >= Some(200), "{first_refusal:?}");
    assert_eq!(from("192.0.2.2"), 200);
}

#[test]
fn an_address_can_fetch_the_game_for_a_classroom_and_no_more() {
    let (_server, web) = Server::start_with_web(&["--web-proxy", "127.0.0.1"]);
    let fetch = || status(web, "GET /ejecta.wasm.gzip", "X-Forwarded-For: 192.0.2.1\r\n");
    let first_refusal = (0..150).find(|_| fetch() == 429);
    assert!(first_refusal >= Some(30), "{first_refusal:?}");
}

#[tokio::test]
async fn a_flood_of_empty_frames_ends_its_connection() {
    let (_server, web) = Server::start_with_web(&[]);
    let mut socket = open(&Page::new(web, false)).await;
    let (first, empty_continuation) = ([0x02, 0x80, 0, 0, 0, 0], [0x00, 0x80, 0, 0, 0, 0]);
    socket.get_mut().write_all(&first).await.unwrap();
    let (chunk, mut sent) = (empty_continuation.repeat(10_000), 0);
    while socket.get_mut().write_all(&chunk).await.is_ok() {
        sent += chunk.len();
        // Beyond what the limit and the system's buffers hold.
        assert!(sent < 32 << 20);
    }
}

#[test]
fn connections_that_are_silent_slow_or_idle_are_closed() {
    let (_server, web) = Server::start_with_web(&[]);
    let [silent, mut slow, mut idle] = [(); 3].map(|()| TcpStream::connect(web).unwrap());
    idle.write_all(b"HEAD / HTTP/1.1\r\n\r\n").unwrap();
    slow.write_all(b"GET / HTTP/1.1\r\nPadding: ").unwrap();
    // Less than the limit on a connection's whole life, so that it is not what closes them.
    let (start, patience) = (Instant::now(), PATIENCE / 2);
    while slow.write_all(b"x").is_ok() {
        assert!(start.elapsed() < patience);
        std::thread::sleep(Duration::from_millis(100));
    }
    for (mut stream, was_answered) in [(silent, false), (idle, true)] {
        let mut answer = Vec::new();
        stream.set_read_timeout(Some(patience)).unwrap();
        let end = stream.read_to_end(&mut answer).map_err(|error| error.kind());
        assert!(matches!(end, Ok(_) | Err(ErrorKind::ConnectionReset)), "{end:?}");
        assert_eq!(answer.starts_with(b"HTTP/1.1 200"), was_answered);
    }
}

#[tokio::test]
async fn one_address_has_sixteen_sockets_and_gets_back_each_that_it_closes() {
    let (_server, web) = Server::start_with_web(&["--web-proxy", "127.0.0.1"]);
    let from = |address: &str| Page::new(web, false).with_header("x-forwarded-for", address);
    let mut held = Vec::new();
    for host in 0..16 {
        held.push(open(&from(&format!("2001:db8::{host}"))).await);
    }
    let one_more = from("2001:db8::99");
    let mut refused = one_more.open_socket().await.unwrap();
    assert_closed(&mut refused, DisconnectCode::Full, "too many connections").await;
    open(&from("192.0.2.1")).await;

    // Its last words come after its place has been freed.
    held[0].send(Message::binary(vec![9; 20_000])).await.unwrap();
    signal(&mut held[0]).await;
    open(&one_more).await;
}

#[tokio::test]
async fn a_socket_is_closed_for_a_long_message_or_a_flood() {
    let (_server, web) = Server::start_with_web(&[]);
    let (page, padding) = (Page::new(web, false), |bytes| Message::text(" ".repeat(bytes)));
    let mut socket = open(&page).await;
    socket.send(padding(16 * 1_024)).await.unwrap();
    assert_eq!(greet(&mut socket, "").await, Ok(()));
    let mut socket = open(&page).await;
    socket.send(padding(16 * 1_024 + 1)).await.unwrap();
    assert_closed(&mut socket, DisconnectCode::Misbehaved, "too long").await;

    // The game never sees these, so its own limits do not count them.
    for message in [padding(1), Message::Pong(Default::default())] {
        let mut socket = open(&page).await;
        for _ in 0..3_000 {
            socket.feed(message.clone()).await.unwrap();
        }
        socket.flush().await.unwrap();
        assert_closed(&mut socket, DisconnectCode::Misbehaved, "too many messages").await;
    }
}

#[tokio::test]
async fn a_socket_gets_one_webrtc_session_which_does_not_keep_it_open() {
    let (_server, web) = Server::start_with_web(&[]);
    let mut socket = open(&Page::new(web, false)).await;
    for _ in 0..3 {
        let offer = serde_json::to_string(&Channel::offer(None).await.1).unwrap();
        socket.send(Message::text(offer)).await.unwrap();
    }
    assert!(matches!(signal(&mut socket).await, Signal::Answer(_)));
    assert_closed(&mut socket, DisconnectCode::Silent, "").await;
}

/// Elsewhere the system's own buffers take megabytes first.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_client_that_never_reads_is_dropped() {
    use ejecta_shared::protocol::{InputPacket, web};
    use ejecta_shared::transport::Packet;

    let (server, web) = Server::start_with_web(&[]);
    let stream = tokio::net::TcpSocket::new_v4().unwrap();
    stream.set_recv_buffer_size(4_096).unwrap();
    let stream = stream.connect(web).await.unwrap();
    let mut socket = Page::new(web, false).upgrade(stream).await.unwrap();
    challenge(&mut socket).await;
    assert_eq!(greet(&mut socket, "").await, Ok(()));

    let mut input = Vec::new();
    InputPacket { controls: [Default::default()].into_iter().collect(), ..InputPacket::default() }
        .encode(&mut input);
    let input = Message::Binary(web::encode(&Packet::Datagram(input.into())));
    let admin = server.home.path().join(format!("ejecta/server/admin/{}", server.address.port()));
    // Each says 800 bytes, so all of them come to twice the backlog.
    for round in 0..640 {
        let mut console = std::os::unix::net::UnixStream::connect(&admin).unwrap();
        writeln!(console, "say {}", "𐐀".repeat(200)).unwrap();
        assert!(std::io::read_to_string(console).unwrap().starts_with("ok"));
        if round % 10 == 0 {
            let _ = socket.send(input.clone()).await;
        }
    }
    assert!(server.log().contains("does not read what it is sent"));
    assert_eq!(server.metric("ejecta_players"), 0.0);
}
