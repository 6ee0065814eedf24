//! Rooms, the list of games, and the question of a name.

use std::task::Poll;

use ejecta_session::remote::Join;
use ejecta_shared::protocol::{Phase, RoomListing};

use super::*;

const HOME: &str = "mars.example:4747";

impl Player {
    fn hears_of(&mut self, server: &str, names: &[&str]) -> &mut Player {
        let room = |name: &&str| RoomListing {
            name: name.parse().unwrap(),
            mode: "classic".to_owned(),
            phase: Phase::Hangar,
            players: 2,
        };
        let answer = Poll::Ready(Some(names.iter().map(room).collect::<Vec<_>>()));
        for _ in ["asked", "answered"] {
            self.room_lists.update(0.0, &[server], |_| Box::new(answer.clone()));
        }
        self.send(Event::FocusLost)
    }

    fn at_a_pages_title(device: Device, rooms: &[&str]) -> Player {
        let reach = Reach::Page(Some(HOME.to_owned()));
        let mut player =
            Player { reach, device, menus: Menus::default(), ..Player::at(Page::Title) };
        player.menus.open(Page::Title);
        player.hears_of(HOME, rooms);
        player
    }

    fn entries(&self) -> Vec<[&str; 2]> {
        let rows = self.menu().rows().iter();
        rows.filter_map(|row| match &row.control {
            Control::Entry(details) | Control::Card(details) => Some([row.label.trim(), details]),
            _ => None,
        })
        .collect()
    }
}

fn join_page() -> Player {
    Player::at(Page::Join(Default::default()))
}

#[test]
fn a_pages_title_lists_rooms_for_a_finger_and_for_a_gamepad() {
    let friday = [join_request("mars.example:4747/?room=friday")];
    let mut phone = Player::at_a_pages_title(Device::Touch, &["main", "friday"]);
    assert_eq!(phone.entries()[1], ["friday", "Classic · in the hangar · 2 players"]);
    assert_eq!(phone.click("friday", 0.5).requests, friday);

    let mut pad = Player::at_a_pages_title(Device::Pad, &["main", "friday"]);
    for button in [Pad::Right, Pad::Down, Pad::A, Pad::Left] {
        pad.send(Event::Press(Button::Pad(button)));
    }
    assert_eq!((&pad.requests[..], pad.selected()), (&friday[..], "Join the game"));
}

#[test]
fn rooms_that_the_title_has_no_space_for_are_a_tap_away() {
    let mut phone = Player::at_a_pages_title(Device::Touch, &["main", "a", "b", "c", "d"]);
    assert_eq!(phone.entries().len(), 4);
    assert_eq!(phone.click("More rooms…", 0.5).entries().len(), 5);
}

#[test]
fn a_room_is_opened_with_a_name_or_with_none() {
    let mut player = Player::at_a_pages_title(Device::Keys, &[]);
    player
        .click("Open a room", 0.5)
        .press(&[Key::Enter])
        .write("Friday night")
        .press(&[Key::Enter]);
    let open = |room| Request::OpenRoom { server: HOME.to_owned(), room };
    assert_eq!(player.requests, [open(None), open("Friday-night".parse().ok())]);
}

#[test]
fn a_desktop_opens_a_room_only_once_it_has_a_server() {
    let mut player = Player::at(Page::Title);
    assert_eq!(player.click("Open a room", 0.5).press(&[Key::Enter]).requests, []);
    player.write("mars").press(&[Key::Enter]);
    assert_eq!(player.requests, [Request::OpenRoom { server: "mars".to_owned(), room: None }]);
}

#[test]
fn join_starts_on_the_game_that_it_finds_unless_the_player_is_typing() {
    let [mut idle, mut typing] = [join_page(), join_page()];
    typing.write("mars");
    for player in [&mut idle, &mut typing] {
        player.lan_games = vec![lan_game("phobos")];
        player.send(Event::FocusLost).lan_games.insert(0, lan_game("deimos"));
        player.press(&[Key::Enter]);
    }
    assert_eq!(idle.requests, [join_request("phobos.example")]);
    assert_eq!(typing.requests, [join_request("mars")]);
}

#[test]
fn a_typed_room_replaces_a_links_but_not_one_that_is_picked() {
    let mut player = join_page();
    player.write("http://mars/?room=old").press(&[Key::Down]).write("new").press(&[Key::Enter]);
    player.lan_games = vec![lan_game("phobos")];
    player.hears_of("phobos.example", &["main", "friday"]).click("phobos", 0.5);
    player.press(&[Key::Down, Key::Enter]);
    let links =
        ["mars:4747/?room=new", "phobos.example:4747/?room=new", "phobos.example/?room=friday"];
    assert_eq!(player.requests, links.map(join_request));
}

#[test]
fn recent_servers_go_by_name_and_offer_the_room_of_last_time() {
    let mut player = join_page();
    player.profile.settings.recent_servers = vec!["old.example:4747".to_owned()];
    let join = Join { room: "ours".parse().unwrap(), ..Join::new(HOME.parse().unwrap(), "") };
    player.profile.settings.remember_server(&join, "Mars");
    let expected = [
        ["Mars", "Classic · in the hangar · 2 players"],
        ["ours", "your last room"],
        ["old.example:4747", ""],
    ];
    assert_eq!(player.hears_of(HOME, &["main"]).entries(), expected);
}

#[test]
fn a_name_is_asked_for_once_even_of_one_who_gives_none() {
    for (typed, kept) in [("Ada", "Ada"), ("", "Pilot")] {
        let mut player = join_page();
        player.profile.settings.name.clear();
        assert_eq!(player.write("mars").press(&[Key::Enter]).requests, []);
        player.write(typed).press(&[Key::Enter, Key::Enter]);
        assert_eq!(player.requests, [join_request("mars"), join_request("mars")]);
        assert_eq!(player.profile.settings.name, kept);
    }
}
