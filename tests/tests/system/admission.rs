//! Who gets in, under what name, and what is kept for one who comes back.

use std::net::{IpAddr, Ipv4Addr};

use ejecta_room::{ClientId, RoomOptions};
use ejecta_server::host::{HostEvent, HostOptions};
use ejecta_session::Notice;
use ejecta_shared::flight::Controls;
use ejecta_shared::protocol::{DisconnectCode, Hello, ToServer, VERSION};
use ejecta_tests::{Table, rules};

use crate::{EMPTY, perfect_link};

fn hello(key: u8, password: &str) -> Hello {
    Hello { name: "Ada".to_owned(), password: password.to_owned(), spectate: false, key: [key; 16] }
}

fn say(table: &mut Table, id: ClientId, message: &ToServer) {
    let mut bytes = Vec::new();
    message.encode(&mut bytes);
    table.send_on_stream(id, &bytes);
}

fn refusals(table: &Table) -> Vec<&str> {
    table
        .events
        .iter()
        .filter_map(
            |event| if let HostEvent::Refused { why, .. } = event { Some(&**why) } else { None },
        )
        .collect()
}

#[test]
fn names_are_cleaned_limited_and_unique() {
    let mut table = Table::new(rules(EMPTY), 1);
    for name in ["Ada", "ada", "\x1b[31m\r\nEve", "", "a name that goes on and on"] {
        table.join(name, perfect_link());
        table.run(0.1);
    }
    let names: Vec<&str> = table.players[0].scene.roster.iter().map(|pilot| &*pilot.name).collect();
    assert_eq!(names, ["Ada", "ada 2", "[31m Eve", "Pilot", "a name that goes"]);
}

#[test]
fn a_full_server_says_so_and_has_room_again_when_someone_leaves() {
    let mut table = Table::with_options(
        rules(EMPTY),
        2,
        HostOptions {
            max_players: 1,
            room: RoomOptions { bots: 2, ..RoomOptions::default() },
            ..HostOptions::default()
        },
    );
    for name in ["Ada", "Bob"] {
        table.join(name, perfect_link());
        table.run(0.2);
    }
    assert_eq!(
        table.players[1].disconnected.as_ref().unwrap().text,
        "the server is full (1 of 1 players)"
    );
    table.leave(0);
    let third = table.join("Cy", perfect_link());
    table.run(0.2);
    assert_eq!(table.players[third].scene.roster.len(), 3);
}

#[test]
fn another_protocol_version_is_refused_with_both_numbers() {
    let mut table = Table::new(rules(EMPTY), 3);
    let id = table.connect();
    say(&mut table, id, &ToServer::ForeignHello(999));
    table.run(1.5);
    assert_eq!(
        refusals(&table),
        [format!("the server speaks protocol version {VERSION}, and this client version 999")]
    );
}

#[test]
fn guesses_at_the_password_are_slowed_however_many_connections_make_them() {
    let options = HostOptions { password: Some("sesame".to_owned()), ..HostOptions::default() };
    let mut table = Table::with_options(rules(EMPTY), 4, options);
    for guess in 0..50 {
        let id = ClientId(1_000 + u64::from(guess));
        table.host.handle_connect(table.now, id, Ipv4Addr::new(192, 0, 2, 1).into());
        say(
            &mut table,
            id,
            &ToServer::Hello(hello(guess, if guess == 49 { "sesame" } else { "guess" })),
        );
    }
    let honest = table.join_with(hello(99, "sesame"), perfect_link());
    table.run(0.2);
    assert!(table.players[honest].session.predicted_tick().is_some());
    table.run(3.0);
    assert_eq!(refusals(&table).iter().filter(|&&why| why == "wrong password").count(), 3);
    table.run(10.0);
    assert_eq!(table.host.player_count(), 1);
}

#[test]
fn a_client_that_connects_again_takes_over_its_old_place() {
    let mut table = Table::with_options(
        rules(EMPTY),
        6,
        HostOptions { max_players: 1, ..HostOptions::default() },
    );
    for _ in 0..2 {
        table.join_with(hello(1, ""), perfect_link());
        table.run(0.5);
    }
    assert_eq!(table.players[0].disconnected.as_ref().unwrap().code, DisconnectCode::Replaced);
    assert_eq!(&*table.true_ship(1).name, "Ada");
}

#[test]
fn chat_is_cleaned_and_limited_and_a_muted_pilot_is_not_heard() {
    let mut table = Table::new(rules(EMPTY), 7);
    let (ada, bob) = (table.join("Ada", perfect_link()), table.join("Bob", perfect_link()));
    table.run(0.2);
    table.players[bob].session.take_notices();
    let id = table.players[ada].id;
    (0..20).for_each(|_| say(&mut table, id, &ToServer::Say("hi\n\x07there".to_owned())));
    table.run(10.0);
    let line = Notice::Chat { from: Some("Ada".to_owned()), text: "hi there".to_owned() };
    assert_eq!(table.players[bob].session.take_notices(), vec![line; 5]);

    mute(&mut table, id);
    table.players[ada].session.say("still here");
    table.run(0.2);
    assert_eq!(table.players[bob].session.take_notices(), []);
}

fn mute(table: &mut Table, id: ClientId) {
    let name = table.host.main_room().member_mut(id).unwrap().name.clone();
    let pilot = table.host.find_pilot(&name, |_| true).unwrap();
    table.host.set_muted(&pilot, true);
}

/// Says hello from an address that has been used before.
fn call_from(table: &mut Table, address: IpAddr, hello: Hello) -> ClientId {
    let id = ClientId(1_000 + u64::from(hello.key[0]));
    table.host.handle_connect(table.now, id, address);
    say(table, id, &ToServer::Hello(hello));
    id
}

#[test]
fn a_released_client_that_crashed_and_was_restarted_at_once_is_known_by_name_and_address() {
    let mut table = Table::new(rules(EMPTY), 8);
    let crashed = table.join("Ada", perfect_link());
    // A hello with no capabilities, in place of the session's.
    table.players[crashed].session.poll();
    let id = table.players[crashed].id;
    say(&mut table, id, &ToServer::Hello(hello(6, "")));
    table.players[crashed].hold(crate::keys(0.0, 0.0, true));
    table.run(2.0);
    table.players[crashed].stalled = true;
    table.run(2.5);
    let (address, tally) =
        (table.host.players().next().unwrap().1.address(), table.true_ship(crashed).tally);
    call_from(&mut table, address, hello(7, ""));
    let ships = table.host.world().ships();
    assert_eq!((ships.len(), &*ships[0].name, ships[0].tally), (1, "Ada", tally));
    assert!(tally.shots > 0);
}

#[test]
fn a_mute_outlasts_leaving_spectating_and_a_new_round() {
    let (mut table, address) = (Table::new(rules(EMPTY), 9), Ipv4Addr::new(192, 0, 2, 1).into());
    let mut id = call_from(&mut table, address, hello(1, ""));
    mute(&mut table, id);
    for (key, spectate) in [(2, true), (3, false)] {
        table.host.handle_disconnect(table.now, id, "left");
        table.host.main_room().restart_with(table.now, rules(EMPTY));
        id = call_from(&mut table, address, Hello { spectate, ..hello(key, "") });
        assert!(table.host.members().next().unwrap().muted);
    }
}

#[test]
fn joining_over_and_over_is_limited_for_each_address() {
    let mut table = Table::new(rules(EMPTY), 10);
    for key in 0..100 {
        let id = call_from(&mut table, Ipv4Addr::new(192, 0, 2, 1).into(), hello(key, ""));
        table.host.handle_disconnect(table.now, id, "left");
    }
    table.join("Bob", perfect_link());
    table.run(0.2);
    assert_eq!((refusals(&table).len(), table.host.player_count()), (100 - 32, 1));
}

#[test]
fn invincibility_that_ends_with_one_round_does_not_taint_the_next() {
    let rules = rules(&format!("cheats = true\n{EMPTY}"));
    let mut table = Table::new(rules.clone(), 11);
    let pilot = table.join("Ada", crate::bad_link());
    table.players[pilot].hold(Controls { invincible: true, ..Controls::default() });
    table.run(5.0);
    assert!(table.true_ship(pilot).tally.cheated);
    table.players[pilot].hold(Controls::default());
    table.host.main_room().restart_with(table.now, rules);
    table.run(5.0);
    assert!(!table.true_ship(pilot).tally.cheated);
}

#[test]
fn a_released_client_is_known_again_whether_or_not_its_name_was_numbered() {
    let (mut table, address) = (Table::new(rules(EMPTY), 12), Ipv4Addr::new(192, 0, 2, 1).into());
    table.join("Ada", perfect_link());
    table.run(0.1);
    let id = call_from(&mut table, address, hello(1, ""));
    mute(&mut table, id);
    table.host.handle_disconnect(table.now, id, "left");
    table.leave(0);
    let id = call_from(&mut table, address, hello(2, ""));
    let back = table.host.main_room().member_mut(id).unwrap();
    assert_eq!((&*back.name, back.muted), ("Ada", true));
}

#[test]
fn a_client_that_keeps_its_key_is_not_taken_for_a_neighbour_of_the_same_name() {
    let (mut table, address) = (Table::new(rules(EMPTY), 13), Ipv4Addr::new(192, 0, 2, 1).into());
    let mut found_muted = Vec::new();
    for (id, key) in [(1, 1), (2, 2), (3, 1)].map(|(id, key)| (ClientId(id), key)) {
        table.host.handle_connect(table.now, id, address);
        say(&mut table, id, &ToServer::Capabilities(Default::default()));
        say(&mut table, id, &ToServer::Hello(hello(key, "")));
        found_muted.push(table.host.main_room().member_mut(id).unwrap().muted);
        mute(&mut table, id);
        table.host.handle_disconnect(table.now, id, "left");
    }
    assert_eq!(found_muted, [false, false, true]);
}
