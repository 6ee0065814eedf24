//! Rooms: how they open and close, their limits, and what they keep to themselves.

use std::net::IpAddr;

use ejecta_room::{ClientId, Output};
use ejecta_server::host::{HostEvent, HostOptions};
use ejecta_session::Notice;
use ejecta_shared::protocol::hangar::HangarRequest;
use ejecta_shared::protocol::{
    Capabilities, DisconnectCode, FrameReader, Hello, Phase, ToClient, ToServer,
};
use ejecta_shared::transport::Packet;
use ejecta_tests::processes::{Server, json_lines, metric_in};
use ejecta_tests::{Table, rules};

use crate::EMPTY;

fn person(table: &mut Table, room: &str, name: &str) -> usize {
    table.join_room(room, name, Capabilities::of_this_release())
}

/// Says all this on a new connection, and returns what is sent back at once.
fn call(table: &mut Table, number: u8, address: IpAddr, messages: &[ToServer]) -> Vec<Output> {
    let (id, mut bytes) = (ClientId(1_000 + u64::from(number)), Vec::new());
    messages.iter().for_each(|message| message.encode(&mut bytes));
    table.host.handle_connect(table.now, id, address);
    table.send_on_stream(id, &bytes);
    std::iter::from_fn(|| table.host.poll_output()).collect()
}

/// Why it could not, if so.
fn open(table: &mut Table, number: u8, address: [u8; 4], room: &str) -> Option<String> {
    let hello = ToServer::Hello(Hello { key: [number; 16], ..Hello::default() });
    let answers = call(table, number, address.into(), &[ToServer::Room(room.into()), hello]);
    answers.into_iter().find_map(|output| match output {
        Output::Close(_, reason) => Some(reason.text),
        Output::Send(..) => None,
    })
}

#[test]
fn chat_names_and_standings_stay_in_their_room() {
    let mut table = Table::new(rules(EMPTY), 1);
    let [main, ada, bob] = [("main", "Ada"), ("Den", "ADA"), ("den", "Bob")]
        .map(|(room, name)| person(&mut table, room, name));
    table.run(0.5);
    table.players.iter_mut().for_each(|player| drop(player.session.take_notices()));
    table.players[ada].session.say("psst");
    table.run(1.5);
    let line = Notice::Chat { from: Some("ADA".into()), text: "psst".into() };
    assert_eq!(table.players[bob].session.take_notices(), [line]);
    assert_eq!(table.players[main].session.take_notices(), []);
    let names = |index: usize| {
        table.players[index].scene.roster.iter().map(|it| it.name.to_string()).collect::<Vec<_>>()
    };
    assert_eq!((names(main), names(bob)), (vec!["Ada".into()], vec!["ADA".into(), "Bob".into()]));
    assert_eq!(table.players[bob].session.server().room.name.as_str(), "Den");
    assert!(table.players[main].session.server().hangar.is_none());
}

#[test]
fn a_room_closes_a_minute_after_it_empties_and_takes_no_tick_meanwhile() {
    let mut table = Table::new(rules(EMPTY), 2);
    person(&mut table, "den", "Ada");
    table.run(70.0);
    let den = table.host.find_room(&"den".parse().unwrap()).unwrap();
    table.leave(0);
    let tick = table.host.room(den).world().tick();
    table.run(58.0);
    assert_eq!(table.host.room(den).world().tick(), tick);
    table.run(4.0);
    assert_eq!(table.host.room_ids(), [table.host.main_id()]);
    assert!(matches!(table.events.last(), Some(HostEvent::RoomClosed { id, .. }) if *id == den));
}

#[test]
fn rooms_are_limited_in_all_and_by_address_but_loopback_only_in_all() {
    let mut table = Table::new(rules(EMPTY), 3);
    let (stranger, here) = ([192, 0, 2, 1], [127, 0, 0, 1]);
    (1..=4).for_each(|n| assert_eq!(open(&mut table, n, stranger, &format!("r{n}")), None));
    assert!(open(&mut table, 5, stranger, "r5").unwrap().contains("has opened 4 rooms"));
    assert_eq!(open(&mut table, 6, stranger, "r1"), None);
    (7..=9).for_each(|n| assert_eq!(open(&mut table, n, here, &format!("r{n}")), None));
    assert!(open(&mut table, 10, here, "more").unwrap().contains("(8 of 8)"));
    assert!(open(&mut table, 11, here, &"x".repeat(25)).unwrap().contains("1 to 24 characters"));

    let mut table = Table::new(rules(EMPTY), 3);
    (1..=7).for_each(|n| assert_eq!(open(&mut table, n, here, &format!("r{n}")), None));
}

#[test]
fn one_who_may_not_join_opens_no_room() {
    let options = HostOptions { password: Some("sesame".into()), ..HostOptions::default() };
    let mut locked = Table::with_options(rules(EMPTY), 4, options);
    let mut full =
        Table::with_options(rules(EMPTY), 4, HostOptions { max_players: 1, ..Default::default() });
    person(&mut full, "main", "Bob");
    for (table, code) in
        [(&mut locked, DisconnectCode::Password), (&mut full, DisconnectCode::Full)]
    {
        table.run(0.1);
        let ada = person(table, "den", "Ada");
        table.run(2.0);
        assert_eq!(table.players[ada].disconnected.as_ref().unwrap().code, code);
        assert_eq!(table.host.room_ids().len(), 1);
    }
}

#[test]
fn a_room_is_private_until_its_leader_lists_it() {
    let mut table = Table::new(rules("mode = 'classic'"), 5);
    let [ada, bob] = ["Ada", "Bob"].map(|name| {
        table.run(0.1);
        person(&mut table, "den", name)
    });
    let mut list = |number, asker: usize| {
        table.players[asker].session.request(HangarRequest::List(true));
        table.run(0.2);
        let answers = call(&mut table, number, [192, 0, 2, 1].into(), &[ToServer::ListRooms]);
        let [Output::Send(_, Packet::Stream(bytes))] = &answers[..] else { panic!("{answers:?}") };
        let mut reader = FrameReader::new(4_096);
        reader.push(bytes);
        let (tag, body) = reader.next_frame().unwrap().unwrap();
        let Ok(Some(ToClient::Rooms(rooms))) = ToClient::decode(tag, body) else { panic!() };
        rooms
            .into_iter()
            .map(|it| (it.name.to_string(), it.mode, it.phase, it.players))
            .collect::<Vec<_>>()
    };
    let main = ("main".to_owned(), "classic".to_owned(), Phase::Playing, 0);
    assert_eq!(list(1, bob), std::slice::from_ref(&main));
    assert_eq!(list(2, ada), [main, ("den".into(), "classic".into(), Phase::Hangar, 2)]);
    table.run(6.0);
    assert!(!table.events.iter().any(|event| matches!(event, HostEvent::Refused { .. })));
}

#[test]
fn real_bots_are_dealt_over_rooms_that_the_admin_and_the_metrics_see() {
    let server = Server::start(&["--max-rooms", "4"]);
    let mut bots =
        server.bots(&["--count", "6", "--rooms", "3", "--seconds", "600"]).spawn().unwrap();
    let status = || json_lines(&server.admin(&["status", "--json"])).remove(0);
    let is_playing = |room: &serde_json::Value| {
        room["phase"] == "playing" && room["players"].as_array().unwrap().len() == 2
    };
    let rooms = (0..3_000).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        let rooms = status()["rooms"].as_array().unwrap().clone();
        (rooms.iter().filter(|room| is_playing(room)).count() == 3).then_some(rooms)
    });
    let metrics = server.get("/metrics");
    bots.kill().and_then(|()| bots.wait()).unwrap();
    let last = rooms.unwrap().pop().unwrap();
    assert_eq!(last["players"][0]["transport"], "quic");
    assert_eq!(metric_in(&metrics, "ejecta_server_players"), 6.0);
    assert_eq!(metric_in(&metrics, &format!("ejecta_room_players{{room={}}}", last["name"])), 2.0);
}
