//! The leader's menu, and a guest's link.

use ejecta_shared::pilot::Id;
use ejecta_shared::protocol::hangar::{Attendee, ModeOffer, NextMatch};
use ejecta_shared::protocol::{Phase, RoomInfo};

use super::*;

/// Ada leads Bob and a released client, which cannot play the second mode.
fn leader(phase: Phase) -> Player {
    let modes = [("waves", 0), ("hunt", 1), ("race", 0)].map(|(name, turns_away)| ModeOffer {
        name: name.into(),
        title: name.to_uppercase(),
        turns_away,
        ..ModeOffer::default()
    });
    let attendees = [(1, "Ada"), (2, "Bob"), (3, "Old")].map(|(id, name)| Attendee {
        id,
        name: name.into(),
        ship: Some(Id(id)),
        can_lead: id < 3,
        ..Attendee::default()
    });
    let hangar = Hangar {
        phase,
        next: NextMatch { mode: "waves".into(), bots: Some(0), ..NextMatch::default() },
        modes: modes.into(),
        leader: Some(1),
        you: attendees[0].clone(),
        attendees: attendees.into(),
        ..Hangar::default()
    };
    let mut player = Player { hangar: Some(hangar), ..Player::at(Page::Title) };
    player.menus.open(Page::Lead(Leading::Match(None)));
    player.send(Event::FocusLost);
    player
}

fn choice(mode: &str, difficulty: Difficulty, bots: Option<usize>) -> Request {
    Request::Hangar(HangarRequest::Choose(NextMatch {
        mode: mode.into(),
        difficulty,
        bots,
        first_wave: 0,
    }))
}

fn has_row(player: &mut Player, label: &str) -> bool {
    player.menu().rows().iter().any(|row| row.label == label)
}

#[test]
fn choices_add_up_before_the_room_has_answered() {
    let mut player = leader(Phase::Hangar);
    player.press(&[Key::Left, Key::Down, Key::Right, Key::Down, Key::Left]);
    player.press(&[Key::Down, Key::Enter, Key::Down, Key::Enter]);
    let asked = [
        choice("race", Difficulty::Normal, None),
        choice("race", Difficulty::Hard, None),
        choice("race", Difficulty::Hard, Some(7)),
        Request::Hangar(HangarRequest::List(true)),
        Request::Hangar(HangarRequest::Start),
    ];
    assert_eq!(player.requests, asked);
}

#[test]
fn bots_that_the_room_added_are_never_asked_for() {
    let mut player = leader(Phase::Hangar);
    let next = &mut player.hangar.as_mut().unwrap().next;
    (next.mode, next.bots) = ("hunt".into(), Some(3));
    player.send(Event::FocusLost).press(&[Key::Right, Key::Right]);
    assert_eq!(player.requests, ["race", "waves"].map(|it| choice(it, Difficulty::Normal, None)));
}

#[test]
fn bots_asked_for_in_one_mode_are_not_asked_for_again_in_the_next() {
    let mut player = leader(Phase::Hangar);
    player.press(&[Key::Down, Key::Down, Key::Right, Key::Up, Key::Up, Key::Left]);
    let asked = [("waves", Some(1)), ("race", None)];
    assert_eq!(player.requests, asked.map(|(mode, bots)| choice(mode, Difficulty::Normal, bots)));
}

#[test]
fn a_mode_that_would_turn_a_player_away_is_chosen_only_after_a_warning() {
    let mut player = leader(Phase::Hangar);
    player.press(&[Key::Right]);
    assert!(has_row(&mut player, "HUNT would disconnect 1 player with an older Ejecta."));
    assert!(player.requests.is_empty() && !has_row(&mut player, "Start now"));
    player.press(&[Key::Right, Key::Left, Key::Down, Key::Enter]);
    assert_eq!(
        player.requests,
        ["race", "hunt"].map(|mode| choice(mode, Difficulty::Normal, None))
    );
}

#[test]
fn enter_pressed_again_and_again_ends_no_match() {
    let mut player = leader(Phase::Playing);
    assert!(player.press(&[Key::Enter; 5]).requests.is_empty());
    assert_eq!(
        player.press(&[Key::Up, Key::Enter]).requests,
        [Request::Hangar(HangarRequest::End)]
    );
}

#[test]
fn anyone_can_be_removed_and_the_lead_passes_only_to_one_who_can_take_it() {
    let mut player = leader(Phase::Hangar);
    player.press(&[Key::Up, Key::Up, Key::Enter, Key::Enter, Key::Down, Key::Enter]);
    player.press(&[Key::Escape, Key::Down, Key::Enter]);
    assert!(!has_row(&mut player, "Pass the lead"));
    player.press(&[Key::Up, Key::Enter]);
    let asked = [HangarRequest::PassLead(2), HangarRequest::Remove(3)];
    assert_eq!(player.requests, asked.map(Request::Hangar));
    player.hangar.as_mut().unwrap().attendees.pop();
    assert!(has_row(player.send(Event::FocusLost), "They have left the room."));
}

#[test]
fn a_guests_link_names_the_room_and_goes_the_way_that_they_came() {
    let page = Reach::Page(None);
    for (address, reach, web_port, public_url, link) in [
        ("mars:4747", &Reach::Desktop, Some(80), None, "http://mars:80/?room=friday"),
        ("[::1]:5000", &Reach::Desktop, None, None, "[::1]:5000/?room=friday"),
        ("mars:443", &page, Some(8080), None, "https://mars/?room=friday"),
        (
            "mars:4747",
            &page,
            None,
            Some("https://a.example/play"),
            "https://a.example/play?room=friday",
        ),
    ] {
        let (name, public_url) = ("friday".parse().unwrap(), public_url.map(String::from));
        let room = RoomInfo { name, public_url, web_port };
        assert_eq!(guest_link(&address.parse().unwrap(), &room, reach), link);
    }
}
