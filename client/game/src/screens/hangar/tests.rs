use ejecta_shared::pilot::{Id, ShipView};
use ejecta_shared::protocol::hangar::{EveningScore, Finisher, ModeOffer, NextMatch};

use super::*;

/// The first is the viewer, and leads.
fn room_of(names: &[&str]) -> ServerInfo {
    let attendee = |(id, name): (u64, &&str)| Attendee {
        id,
        name: (*name).to_owned(),
        ship: Some(Id(id)),
        can_lead: true,
        ..Attendee::default()
    };
    let attendees: Vec<_> = (1..).zip(names).map(attendee).collect();
    let (you, phase) = (attendees[0].clone(), Phase::Hangar);
    let hangar = Hangar { phase, leader: Some(1), you, attendees, ..Hangar::default() };
    ServerInfo { hangar: Some(hangar), podium: Some(Podium::default()), ..ServerInfo::default() }
}

fn hangar(server: &mut ServerInfo) -> &mut Hangar {
    server.hangar.as_mut().unwrap()
}

fn make_ready(server: &mut ServerInfo, index: usize) {
    let hangar = hangar(server);
    hangar.attendees[index].ready = true;
    hangar.you = hangar.attendees[0].clone();
}

fn through(server: &mut ServerInfo, phases: &[Phase]) -> Evening {
    let mut evening = Evening::default();
    for &phase in phases {
        hangar(server).phase = phase;
        evening.follow(server, Tick(0), 0.1);
    }
    evening
}

#[test]
fn an_evening_is_heard_as_it_goes_and_each_thing_once() {
    let (mut server, mut evening) = (room_of(&["Ada", "Bob"]), Evening::default());
    let mut heard = Vec::new();
    for tick in 0..400 {
        match tick {
            0 => make_ready(&mut server, 1),
            10 => make_ready(&mut server, 0),
            20 => {
                (hangar(&mut server).phase, hangar(&mut server).starts_at) =
                    (Phase::Countdown, Some(Tick(200)))
            }
            210 => {
                (hangar(&mut server).phase, hangar(&mut server).starts_at) = (Phase::Playing, None)
            }
            300 => hangar(&mut server).phase = Phase::Podium,
            _ => {}
        }
        heard.extend(evening.follow(&server, Tick(tick), 0.1).map(|cue| (tick, cue)));
    }
    let counts = [20, 80, 140].map(|tick| (tick, Cue::Countdown));
    assert_eq!(
        heard,
        [&[(10, Cue::Ready)], &counts[..], &[(210, Cue::Go), (300, Cue::Podium)]].concat()
    );
}

#[test]
fn the_podium_is_for_those_who_saw_the_match_until_they_or_the_room_move_on() {
    use Phase::{Countdown, Playing, Podium};
    let mut server = room_of(&["Ada"]);
    assert!(!through(&mut server, &[Podium, Podium]).shows_podium());
    assert!(!through(&mut server, &[Playing, Podium, Countdown]).shows_podium());
    let mut evening = through(&mut server, &[Playing, Podium, Podium]);
    let labels: Vec<_> = evening.buttons().into_iter().map(|(_, label)| label).collect();
    assert_eq!(labels, ["Again", "Hangar", "Lead the room"]);
    assert!(evening.close_podium());
    evening.follow(&server, Tick(1), 0.1);
    assert!(!evening.shows_podium() && !evening.close_podium());
}

#[test]
fn one_key_gets_ready_and_takes_it_back_but_not_in_a_match_or_for_a_spectator() {
    let mut server = room_of(&["Ada"]);
    let asked = |server: &mut ServerInfo, phase| through(server, &[phase]).toggle_ready();
    assert_eq!(asked(&mut server, Phase::Hangar), Some(HangarRequest::Ready(true)));
    make_ready(&mut server, 0);
    assert_eq!(asked(&mut server, Phase::Countdown), Some(HangarRequest::Ready(false)));
    assert_eq!(asked(&mut server, Phase::Playing), None);
    hangar(&mut server).you.can_lead = false;
    assert_eq!(asked(&mut server, Phase::Hangar), None);
}

#[test]
fn the_hangar_says_whom_it_waits_for_and_for_how_long() {
    let mut server = room_of(&["Ada", "Bob", "Cy", "Di"]);
    let wait = |server: &mut ServerInfo| words::wait(hangar(server), Tick(60)).unwrap_or_default();
    assert_eq!(wait(&mut server), "");
    let said = [0, 1, 2, 3].map(|index| {
        make_ready(&mut server, index);
        wait(&mut server)
    });
    assert_eq!(said, ["Waiting for 3 pilots", "Waiting for Cy and Di", "Waiting for Di", ""]);

    let mut server = room_of(&["Ada", "Bob"]);
    make_ready(&mut server, 1);
    assert_eq!(wait(&mut server), "Waiting for you");
    hangar(&mut server).waits_until = Some(Tick(660));
    assert_eq!(wait(&mut server), "Waiting 10 s more for you");
}

#[test]
fn a_mode_from_a_later_server_goes_by_the_title_that_it_gives() {
    let offer = ModeOffer { name: "race".into(), title: "Grand Prix".into(), ..Default::default() };
    let next = NextMatch { mode: "race".into(), bots: Some(1), ..NextMatch::default() };
    let hangar = Hangar { modes: vec![offer], next, ..Hangar::default() };
    assert_eq!(words::next_match(&hangar), "Grand Prix · Normal · 1 bot");
}

#[test]
fn a_list_that_is_cut_short_keeps_ones_own_row() {
    let shown = |most| with_own((1..=12).collect(), most, |&row| row == 9);
    assert_eq!([shown(0), shown(3)], [vec![], vec![1, 2, 9]]);
    assert_eq!(shown(20).len(), 12);
}

#[test]
fn a_ship_behind_the_code_is_pointed_out() {
    let mut evening = through(&mut room_of(&["Ada"]), &[Phase::Hangar]);
    evening.set_link("http://mars/");
    let (bindings, layout) = Default::default();
    let legend = Legend { bindings: &bindings, layout: &layout, device: Device::Keys };
    let [in_view, hidden] = [(1480.0, 130.0), (1480.0, 770.0)].map(|pos| {
        let (mut canvas, mut ship) = (Canvas::new(), ShipView::default());
        (ship.id, ship.pos) = (Id(1), pos.into());
        let mut scene = Scene { you: Some(ship.id), ..Scene::default() };
        scene.world.ships.push(ship);
        canvas.begin(vec2(1280.0, 720.0));
        evening.draw_board(&mut canvas, &scene, legend);
        canvas.glyphs()
    });
    assert_eq!(hidden - in_view, "You".len());
}

#[test]
fn a_crowd_with_the_widest_names_is_drawn_within_any_window() {
    let name = "W".repeat(ejecta_shared::text::MAX_NAME_CHARS);
    let mut server = room_of(&[&*name; 32]);
    let (figures, award) = (vec![u32::MAX.to_string(); 4], "W".repeat(60));
    let finisher = Finisher { name: name.clone(), rank: 1, figures, award, ship: None };
    server.podium = Some(Podium {
        verdict: format!("{name} and {name} win"),
        columns: vec!["Score".to_owned(); 4],
        finishers: vec![finisher; 32],
        evening: vec![EveningScore { name, score: u32::MAX, ..Default::default() }; 32],
        ..Podium::default()
    });
    let mut evening = through(&mut server, &[Phase::Playing, Phase::Podium]);
    evening.set_link(&format!("https://{}.example/?room={}", "w".repeat(200), "%D0%B7".repeat(24)));
    let (bindings, layout) = Default::default();
    let windows = [
        (1280.0, 720.0, Device::Keys),
        (740.0, 360.0, Device::Touch),
        (360.0, 740.0, Device::Touch),
    ];
    for (width, height, device) in windows {
        let (mut canvas, legend) =
            (Canvas::new(), Legend { bindings: &bindings, layout: &layout, device });
        canvas.begin_legibly(vec2(width, height), 0.8);
        evening.draw_board(&mut canvas, &Scene::default(), legend);
        evening.draw_podium(&mut canvas, &Scene::default(), legend);
        // A glow may reach over the edge.
        let bounds = (Vec2::splat(-8.0), canvas.size() + 8.0);
        let outside =
            canvas.marks().into_iter().find(|(at, _)| at.clamp(bounds.0, bounds.1) != *at);
        assert_eq!(outside, None, "{width} x {height}");
    }
}
