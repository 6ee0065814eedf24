//! The real server's web port, and pilots who join through it.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, UdpSocket};
use std::time::{Duration, Instant};

use ejecta_session::remote::{ConnectError, Status};
use ejecta_shared::protocol::web::{self, Signal, prove};
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason, Hello, ToServer};
use ejecta_shared::transport::Packet;
use ejecta_tests::page::{Client, Page, Socket, runtime};
use ejecta_tests::processes::{Server, command};
use ejecta_tests::relay::Relay;
use futures_util::{SinkExt, StreamExt};
use tokio_tungstenite::tungstenite::{Error, Message};

use crate::{keys, perfect_link};

/// Only so that a failure ends. Nothing is timed against it.
pub const PATIENCE: Duration = Duration::from_mins(1);
const ROCKS: [&str; 8] = [
    "--mode=sandbox",
    "--seed=1",
    "--set",
    "rocks.count=60",
    "--set",
    "rocks.refill=true",
    "--set",
    "ship.lives=99",
];

/// The head and the body of the answer.
pub fn ask(web: SocketAddr, request: &str, headers: &str) -> (String, Vec<u8>) {
    let (mut stream, mut answer) = (TcpStream::connect(web).unwrap(), Vec::new());
    let request = format!("{request} HTTP/1.1\r\nConnection: close\r\n{headers}\r\n");
    stream.write_all(request.as_bytes()).unwrap();
    // A refusal may end in a reset.
    let _ = stream.read_to_end(&mut answer);
    let body = answer.split_off(answer.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4);
    (String::from_utf8(answer).unwrap(), body)
}

pub fn status(web: SocketAddr, request: &str, headers: &str) -> u16 {
    ask(web, request, headers).0[9..12].parse().unwrap()
}

/// The next signal, or the next piece of the stream.
async fn hear(socket: &mut Socket) -> Result<Signal, Packet> {
    loop {
        match tokio::time::timeout(PATIENCE, socket.next()).await.unwrap().unwrap().unwrap() {
            Message::Text(text) => return Ok(serde_json::from_str(&text).unwrap()),
            Message::Binary(bytes) => {
                if let Some(packet @ Packet::Stream(_)) = web::decode(bytes) {
                    return Err(packet);
                }
            }
            _ => {}
        }
    }
}

pub async fn signal(socket: &mut Socket) -> Signal {
    loop {
        if let Ok(signal) = hear(socket).await {
            return signal;
        }
    }
}

pub async fn challenge(socket: &mut Socket) -> String {
    match signal(socket).await {
        Signal::Greeting { challenge, .. } => challenge,
        other => panic!("{other:?}"),
    }
}

/// Says hello, and gives the code of a refusal.
pub async fn greet(socket: &mut Socket, password: &str) -> Result<(), u64> {
    let mut hello = Vec::new();
    ToServer::Hello(Hello { password: password.to_owned(), ..Hello::default() }).encode(&mut hello);
    socket.send(Message::Binary(web::encode(&Packet::Stream(hello.into())))).await.unwrap();
    match hear(socket).await {
        Ok(Signal::Closed(code, _)) => Err(code),
        Ok(other) => panic!("{other:?}"),
        Err(_) => Ok(()),
    }
}

/// They spin and fire until `done` holds for each.
fn play_until(clients: &mut [&mut Client], done: impl Fn(&Client) -> bool) {
    let start = Instant::now();
    while let Some(late) = clients.iter().find(|client| !done(client)) {
        let status = late.remote.status();
        let is_alive = start.elapsed() < PATIENCE && !matches!(status, Status::Ended(_));
        assert!(is_alive, "{status:?} on {}", late.transport());
        std::thread::sleep(Duration::from_millis(10));
        clients.iter_mut().for_each(|client| client.update(|_| keys(0.0, 0.5, true)));
    }
}

fn score(client: &Client) -> u32 {
    client.remote.session().standing().map_or(0, |entry| entry.tally.score)
}

fn is_playing(client: &Client) -> bool {
    client.remote.status() == Status::Playing
}

/// A score shows that its inputs arrive, and the snapshots that the server's answers do.
fn play_on(client: &mut Client, transport: &str) {
    play_until(&mut [&mut *client], |client| client.transport() == transport && is_playing(client));
    let (before, snapshots) = (score(client), client.remote.stats().snapshots);
    play_until(&mut [&mut *client], |client| {
        let has_heard = client.remote.stats().snapshots > snapshots + 30;
        has_heard && score(client) > before && client.transport() == transport
    });
}

fn dismissal(client: &mut Client) -> DisconnectReason {
    play_until(&mut [&mut *client], |client| matches!(client.remote.status(), Status::Ended(_)));
    match client.remote.status() {
        Status::Ended(ConnectError::Dismissed(reason)) => reason,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_page_is_served_whole_and_a_browser_that_has_it_is_not_sent_it_again() {
    let (_server, web) = Server::start_with_web(&["--name", "\"Rocks\" <b>"]);
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../server/web");
    for (path, kind) in [
        ("index.html", "text/html"),
        ("page.css", "text/css"),
        ("page.js", "text/javascript"),
        ("gl.js", "text/javascript"),
        ("ejecta.wasm.gzip", "application/octet-stream"),
    ] {
        let (head, body) = ask(web, &format!("GET /{path}"), "");
        assert!(head.contains(kind) && body == std::fs::read(folder.join(path)).unwrap(), "{head}");
    }

    let (head, body) = ask(web, "HEAD /?name=Ada", "");
    assert!(head.contains("text/html") && head.contains("default-src 'self'") && body.is_empty());
    let tag = head.lines().find_map(|line| line.strip_prefix("etag: ")).unwrap();
    for (known, answer) in [(tag, 304), (format!("W/{tag}").as_str(), 304), ("\"older\"", 200)] {
        assert_eq!(status(web, "GET /", &format!("If-None-Match: {known}\r\n")), answer);
    }
    let about: serde_json::Value =
        serde_json::from_slice(&ask(web, "GET /server.json", "").1).unwrap();
    assert!(about["name"] == "\"Rocks\" <b>" && about["bundle"] == tag.trim_matches('"'));
    for (request, answer) in [("GET /../Cargo.toml", 404), ("POST /", 405), ("GET /play", 400)] {
        assert_eq!(status(web, request, ""), answer);
    }
}

#[cfg(unix)]
#[test]
fn the_page_has_the_games_port_unless_it_is_taken_or_unwanted() {
    let is_free_for_udp = |tcp: &TcpListener| UdpSocket::bind(tcp.local_addr().unwrap()).is_ok();
    let taken = (0..).map(|_| TcpListener::bind("127.0.0.1:0").unwrap()).find(is_free_for_udp);
    let address = taken.as_ref().unwrap().local_addr().unwrap();
    let (runtime, bind) = (runtime(), address.to_string());

    let mut server = Server::start_at(&bind, &[]);
    play_until(&mut [&mut Client::on_desktop(&runtime, address, "Ada")], is_playing);
    assert!(!server.stop().contains("web on") && server.log().contains("no page is served"));
    let mut named = command("ejecta-server", server.home.path());
    let output = named.args(["--bind", "127.0.0.1:0", "--web", &bind]).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && said.contains("cannot serve the page"), "{said}");

    drop(taken);
    let mut server = Server::start_at(&bind, &["--no-web"]);
    assert!(TcpStream::connect(address).is_err() && !server.stop().contains("web on"));

    let mut server = Server::start_at(&bind, &ROCKS);
    play_on(&mut Client::on_page(&runtime, Page::new(address, true), "Ada", ""), "webrtc");
    assert!(server.stop().contains(&format!("\nweb on http://{address}/\n")));
}

#[test]
fn pilots_on_every_transport_share_a_game_and_no_quic_packet_goes_astray() {
    let ((server, web), runtime) = (Server::start_with_web(&ROCKS), runtime());
    let relay = Relay::start(&runtime, (server.address, web), perfect_link(), 0);
    let mut clients = [
        Client::on_desktop(&runtime, relay.udp, "quic"),
        Client::on_page(&runtime, Page::new(web, true), "webrtc", ""),
        Client::on_page(&runtime, Page::new(web, false), "websocket", ""),
    ];
    play_until(&mut clients.each_mut(), |client| {
        let name = client.remote.session().standing().map(|entry| &*entry.name);
        let has_played = score(client) > 0 && client.remote.stats().snapshots > 90;
        has_played && name == Some(client.transport())
    });
    for client in &mut clients {
        let mut seen = Default::default();
        client.remote.session_mut().observe(&mut seen);
        assert_eq!(seen.ships.len(), 3);
    }

    // A game survives the loss of half of its inputs, so only a count shows it.
    let sent = relay.state().first_bytes.clone();
    let astray = sent.iter().filter(|first| matches!(first, 0..=3 | 20..=63)).count();
    assert!(sent.len() > 50 && astray == 0, "{astray} of {} began as WebRTC's do", sent.len());
    assert_eq!(clients[0].remote.stats().loss_up, 0.0);
}

#[test]
fn a_pilot_plays_on_the_websocket_while_udp_is_blocked_and_on_webrtc_when_it_is_not() {
    let ((server, web), runtime) = (Server::start_with_web(&ROCKS), runtime());
    let relay = Relay::start(&runtime, (server.address, web), perfect_link(), 0);
    let page = Page { relay: Some(relay.udp), ..Page::new(web, true) };
    let mut client = Client::on_page(&runtime, page, "Ada", "");
    for (blocks_udp, transport) in
        [(true, "websocket"), (false, "webrtc"), (true, "websocket"), (false, "webrtc")]
    {
        relay.state().blocks_udp = blocks_udp;
        play_on(&mut client, transport);
    }
    assert_eq!(server.log().matches("joined").count(), 1, "{}", server.log());
}

/// The payloads of what a client has sent on a WebSocket, which anyone on the way can unmask.
fn unmasked(stream: &[u8]) -> Vec<u8> {
    use tokio_tungstenite::tungstenite::protocol::{Role, WebSocket};
    let start = stream.windows(4).position(|it| it == b"\r\n\r\n").unwrap() + 4;
    let frames = std::io::Cursor::new(stream[start..].to_vec());
    let mut socket = WebSocket::from_raw_socket(frames, Role::Server, None);
    let payloads = std::iter::from_fn(|| socket.read().ok()).flat_map(Message::into_data);
    stream[..start].iter().copied().chain(payloads).collect()
}

#[test]
fn the_password_is_never_on_the_wire_and_a_wrong_one_or_an_overheard_proof_is_refused() {
    let ((server, web), runtime) = (Server::start_with_web(&["--password", "sesame"]), runtime());
    let relay = Relay::start(&runtime, (server.address, web), perfect_link(), 0);
    let mut client = Client::on_page(&runtime, Page::new(relay.tcp, false), "Grace", "sesame");
    play_until(&mut [&mut client], is_playing);
    let overheard = String::from_utf8_lossy(&unmasked(&relay.state().stream)).into_owned();
    assert!(overheard.contains("Grace") && !overheard.contains("sesame"));

    let page = Page::new(web, false);
    for (password, words) in [("barley", "wrong password"), ("", "needs a password")] {
        let reason = dismissal(&mut Client::on_page(&runtime, page.clone(), "Eve", password));
        assert!(reason.code == DisconnectCode::Password && reason.text.contains(words));
    }
    runtime.block_on(async {
        let mut first = page.open_socket().await.unwrap();
        let proof = prove("sesame", &challenge(&mut first).await);
        assert_eq!(greet(&mut first, &proof).await, Ok(()));
        let mut second = page.open_socket().await.unwrap();
        challenge(&mut second).await;
        assert_eq!(greet(&mut second, &proof).await, Err(DisconnectCode::Password as u64));
    });
}

#[test]
fn bans_and_a_full_server_hold_for_browsers_behind_a_proxy_too() {
    let (server, web) = Server::start_with_web(&["--web-proxy", "127.0.0.1", "--max-players", "2"]);
    let runtime = runtime();
    let from = |list: &str, name| {
        let page = Page::new(web, true).with_header("x-forwarded-for", list);
        Client::on_page(&runtime, page, name, "")
    };
    let (mut ada, mut eve) = (from("192.0.2.1", "Ada"), from("192.0.2.2", "Eve"));
    play_until(&mut [&mut ada, &mut eve], is_playing);
    let reason = dismissal(&mut from("192.0.2.3", "Late"));
    assert!(reason.code == DisconnectCode::Full && reason.text.contains("2 of 2"), "{reason}");

    server.admin(&["ban", "Eve"]);
    assert_eq!(dismissal(&mut eve).code, DisconnectCode::Banned);
    for list in ["192.0.2.2", "192.0.2.9, 192.0.2.2", "é, ::ffff:192.0.2.2"] {
        assert_eq!(dismissal(&mut from(list, "Eve")).code, DisconnectCode::Banned, "{list}");
    }
    play_until(&mut [&mut from("192.0.2.3", "Late")], is_playing);
}

#[test]
fn a_forwarded_address_does_not_lift_a_ban_where_no_proxy_is_named() {
    let (server, web) = Server::start_with_web(&[]);
    server.admin(&["ban", "127.0.0.1"]);
    let (runtime, page) = (runtime(), Page::new(web, false));
    let page = page.with_header("x-forwarded-for", "192.0.2.1");
    let reason = dismissal(&mut Client::on_page(&runtime, page, "Eve", ""));
    assert_eq!(reason.code, DisconnectCode::Banned);
}

#[tokio::test]
async fn a_page_from_another_site_gets_no_socket_unless_the_host_lists_it() {
    let (_server, web) = Server::start_with_web(&["--web-origin", "https://friend.example"]);
    let from = |origin| Page::new(web, false).with_header("origin", origin);
    challenge(&mut from("https://friend.example").open_socket().await.unwrap()).await;
    for origin in ["https://foe.example", "http://friend.example", "http://127.0.0.1", "null"] {
        let refusal = from(origin).open_socket().await.err();
        assert!(matches!(refusal, Some(Error::Http(answer)) if answer.status() == 403), "{origin}");
    }
}

#[cfg(unix)]
#[test]
fn a_browser_is_told_why_its_server_has_gone() {
    let ((mut server, web), runtime) = (Server::start_with_web(&[]), runtime());
    let mut client = Client::on_page(&runtime, Page::new(web, true), "Ada", "");
    play_until(&mut [&mut client], |client| is_playing(client) && client.transport() == "webrtc");
    server.stop();
    let reason = dismissal(&mut client);
    assert!(reason.code == DisconnectCode::Shutdown && reason.text.contains("shutting down"));
}
