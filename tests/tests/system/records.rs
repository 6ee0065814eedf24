//! What a real server keeps of real pilots' games, however the game or the server ends.

use std::rc::Rc;
use std::time::Duration;

use ejecta::desktop::DesktopNetwork;
use ejecta_config::{Config, ServerConfig};
use ejecta_game::connection::Connection;
use ejecta_server::service::Background;
use ejecta_session::remote::Join;
use ejecta_shared::flight::Controls;
use ejecta_shared::protocol::{Hello, ToClient, ToServer};
use ejecta_tests::processes::Server;
use tempfile::{TempDir, tempdir};

use crate::keys;
use crate::rogue::{dial, play_until};

fn serve(data: &TempDir) -> Background {
    let (bind, data_dir) = ("127.0.0.1:0".parse().ok(), Some(data.path().into()));
    let rules = ejecta_tests::rules("mode = 'sandbox'\nrocks.count = 100\nship.lives = 99");
    let server = ServerConfig { bind, data_dir, ..ServerConfig::default() };
    Background::start(Config { rules: (*rules).clone(), seed: Some(1), server }).unwrap()
}

fn own_score(connection: &Connection) -> u32 {
    let scene = connection.scene();
    let own = scene.roster.iter().find(|pilot| Some(pilot.ship) == scene.you);
    own.map_or(0, |pilot| pilot.tally.score)
}

/// Each has a key of its own, and so is another pilot.
fn new_client() -> Rc<DesktopNetwork> {
    Rc::new(DesktopNetwork::start(None).unwrap())
}

fn join_and_beat(
    client: Rc<DesktopNetwork>,
    server: std::net::SocketAddr,
    name: &str,
    score: u32,
) -> Connection {
    let mut connection = Connection::join(client, Join::new(server.into(), name));
    play_until(&mut connection, keys(0.0, 1.0, true), |it| own_score(it) > score);
    connection
}

/// Those of pilots who left before the end: each name and score, in the order of names.
fn rows(data: &TempDir) -> Vec<(String, u32)> {
    let db = rusqlite::Connection::open(data.path().join("scores.sqlite")).unwrap();
    let query = "SELECT name, score FROM scores WHERE outcome = 'left' ORDER BY name";
    let mut query = db.prepare(query).unwrap();
    query.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
}

#[test]
fn a_stop_saves_those_who_left_those_who_came_back_and_those_who_stayed_once_each() {
    let data = tempdir().unwrap();
    let server = serve(&data);
    let contact = server.contact();
    let score_and_be_kicked = |client: Rc<DesktopNetwork>, name: &str| {
        let pilot = join_and_beat(client, contact.address, name, 0);
        contact.console.ask(&format!("kick {name}")).unwrap();
        own_score(&pilot)
    };
    let bobs_client = new_client();
    let ada = score_and_be_kicked(new_client(), "Ada");
    let bob = score_and_be_kicked(bobs_client.clone(), "Bob");
    let _back = join_and_beat(bobs_client, contact.address, "Bob", bob);
    drop(server);
    let [(first, of_ada), (second, of_bob)]: [(String, u32); 2] = rows(&data).try_into().unwrap();
    assert!(first == "Ada" && of_ada >= ada && second == "Bob" && of_bob > bob);
}

#[test]
fn a_round_that_the_admin_ends_keeps_its_scores() {
    for command in ["restart", "mode classic", "ban Ada"] {
        let data = tempdir().unwrap();
        let server = serve(&data);
        let ada = join_and_beat(new_client(), server.contact().address, "Ada", 0);
        server.contact().console.ask(command).unwrap();
        drop(server);
        assert!(rows(&data).iter().any(|row| row.1 >= own_score(&ada)), "{command}");
    }
}

#[test]
fn a_score_is_saved_while_its_round_goes_on_and_outlasts_a_kill() {
    let data = tempdir().unwrap();
    let rules = ["--mode", "sandbox", "--set", "rocks.count=100", "--set", "ship.lives=99"];
    let folder = ["--data-dir", data.path().to_str().unwrap()];
    let server = Server::start(&[&rules[..], &folder].concat());
    let mut ada = join_and_beat(new_client(), server.address, "Ada", 0);
    let score = own_score(&ada);
    play_until(&mut ada, Controls::default(), |_| rows(&data).iter().any(|row| row.1 >= score));
    drop(server);
    assert!(matches!(rows(&data)[..], [(_, saved)] if saved >= score));
}

#[tokio::test]
async fn the_standings_are_the_last_that_a_client_hears_of_a_server() {
    let data = tempdir().unwrap();
    let server = serve(&data);
    let connection = dial(server.contact().address).await;
    let (mut send, mut receive) = connection.open_bi().await.unwrap();
    let [mut hello, mut heard, mut standings]: [Vec<u8>; 3] = Default::default();
    ToServer::Hello(Hello { spectate: true, ..Hello::default() }).encode(&mut hello);
    send.write_all(&hello).await.unwrap();
    connection.read_datagram().await.unwrap();
    let stopping = tokio::task::spawn_blocking(move || drop(server));
    while let Ok(Some(chunk)) = receive.read_chunk(usize::MAX, true).await {
        heard.extend_from_slice(&chunk.bytes);
    }
    ToClient::Standings(Vec::new()).encode(&mut standings);
    assert!(heard.ends_with(&standings));
    tokio::time::timeout(Duration::from_mins(1), stopping).await.unwrap().unwrap();
}
