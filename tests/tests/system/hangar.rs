//! An evening in one room: the hangar, its leader, matches and the podium.

use std::time::Duration;

use ejecta_room::{Room, RoomOptions};
use ejecta_server::host::{HostEvent, HostOptions};
use ejecta_session::Notice;
use ejecta_shared::pilot::Event;
use ejecta_shared::protocol::hangar::HangarRequest::{self, *};
use ejecta_shared::protocol::hangar::{Hangar, MAX_LEADER_BOTS, NextMatch, Podium, RING_CENTRE};
use ejecta_shared::protocol::{Capabilities, DisconnectCode, Phase};
use ejecta_shared::rules::{Difficulty, Mode};
use ejecta_sim::ai::autopilot::{Autopilot, Skill};
use ejecta_tests::{Hands, Moment, Table, rules};

use crate::keys;

struct Evening(Table);

impl Evening {
    fn of(config: &str, names: &[&str]) -> Evening {
        let mut evening = Evening(Table::new(rules(config), 1));
        names.iter().for_each(|name| _ = evening.arrive(name, Capabilities::of_this_release()));
        evening
    }

    fn arrive(&mut self, name: &str, can: Capabilities) -> usize {
        let index = self.0.join_room("den", name, can);
        self.0.run(0.3);
        index
    }

    fn ask(&mut self, index: usize, request: HangarRequest) {
        self.0.players[index].session.request(request);
        self.0.run(0.3);
    }

    fn room(&self) -> &Room {
        self.0.host.room(self.0.host.find_room(&"den".parse().unwrap()).unwrap())
    }

    fn after(&mut self, seconds: f64) -> Phase {
        self.0.run(seconds);
        self.room().phase()
    }

    fn hangar(&self, index: usize) -> &Hangar {
        self.0.players[index].session.server().hangar.as_ref().unwrap()
    }

    fn podium(&self, index: usize) -> &Podium {
        self.0.players[index].session.server().podium.as_ref().unwrap()
    }

    fn leader(&self) -> &str {
        let hangar = self.hangar(self.0.players.len() - 1);
        &hangar.attendees.iter().find(|it| Some(it.id) == hangar.leader).unwrap().name
    }

    fn start(&mut self, leader: usize) {
        self.ask(leader, Start);
        assert_eq!(self.after(3.0), Phase::Playing);
    }

    fn fly(&mut self, index: usize) {
        self.0.players[index].hands = Hands::Autopilot(Box::new(Autopilot::new(Skill::Ace, 1)));
    }

    fn was_told(&mut self, index: usize, words: &str) -> bool {
        let notices = self.0.players[index].session.take_notices();
        notices
            .iter()
            .any(|it| matches!(it, Notice::Chat { from: None, text } if text.contains(words)))
    }
}

fn next(mode: &str, difficulty: Difficulty, bots: usize) -> HangarRequest {
    Choose(NextMatch { mode: mode.into(), difficulty, bots: Some(bots), first_wave: 0 })
}

#[test]
fn nobody_dies_or_is_scored_in_the_hangar() {
    let mut evening = Evening::of("", &["Ada", "Bob"]);
    evening.0.players[0].hold(keys(0.0, 1.0, true));
    let (den, mut touches) = (evening.0.host.room_ids()[1], 0);
    evening.0.watch(100.0, |table, _| {
        let world = table.host.room(den).world();
        let (field, bob) = (world.field(), &world.ships()[1]);
        let is_on = |index: usize| {
            field.pos(index).distance(bob.flight.pos) < field.rocks()[index].radius() / 2.0
        };
        touches += usize::from(bob.is_prey() && (0..field.rocks().len()).any(is_on));
        assert!(!world.events().iter().any(|event| matches!(event, Event::Death { .. })));
    });
    assert!(touches > 0 && evening.room().world().ships()[0].tally.score > 0);
    assert_eq!(evening.0.players[0].scene.rules.mode, Mode::Sandbox);
    evening.start(0);
    evening.0.leave(0);
    evening.0.run(0.1);
    let is_of_the_hangar = |it: &HostEvent| matches!(it, HostEvent::ScoresSoFar(_, round) if round.mode == Mode::Sandbox);
    assert!(!evening.0.events.iter().any(is_of_the_hangar));
}

#[test]
fn the_countdown_runs_while_all_are_ready() {
    let mut evening = Evening::of("", &["Ada", "Bob"]);
    evening.ask(0, Ready(true));
    assert_eq!(evening.after(5.0), Phase::Hangar);
    evening.ask(1, Ready(true));
    assert_eq!(evening.hangar(0).phase, Phase::Countdown);
    evening.ask(1, Ready(false));
    assert_eq!(evening.after(4.0), Phase::Hangar);
    evening.ask(1, Ready(true));
    assert_eq!(
        [2.5, 0.5].map(|seconds| evening.after(seconds)),
        [Phase::Countdown, Phase::Playing]
    );
    assert_eq!(evening.0.players[1].scene.rules.mode, Mode::Waves);
}

#[test]
fn flying_into_the_ring_makes_a_pilot_ready() {
    let mut evening = Evening::of("", &["Ada", "Bob"]);
    evening.0.run(1.0);
    let ada = evening.room().world().ships()[0].flight.pos;
    assert!(!evening.hangar(0).you.ready && ada.distance(RING_CENTRE) > 100.0);
    let den = evening.0.host.room_ids()[1];
    evening.0.watch(30.0, |table, moment| {
        let flight = table.host.room(den).world().ships()[0].flight;
        let wanted = (RING_CENTRE - flight.pos).clamp_length_max(120.0) - flight.vel;
        let error =
            ejecta_shared::geometry::Vec2::from_angle(flight.heading.radians()).angle_to(wanted);
        let is_ready = table.players[0].session.server().hangar.as_ref().unwrap().you.ready;
        if moment == Moment::Tick {
            table.players[0].hold(keys(
                f64::from(error.abs() < 0.3 && !is_ready),
                error * 2.0,
                false,
            ));
            table.players[1].hold(keys(0.0, 1.0, false));
        }
    });
    assert_eq!([0, 1].map(|index| evening.hangar(index).you.ready), [true, false]);
}

#[test]
fn an_idle_pilot_is_waited_for_twenty_seconds_and_one_who_flies_for_ever() {
    let mut evening = Evening::of("", &["Ada", "Bob"]);
    assert_eq!(evening.after(40.0), Phase::Hangar);
    evening.0.players[0].hold(keys(0.0, 1.0, false));
    evening.ask(1, Ready(true));
    assert_eq!((evening.after(40.0), evening.hangar(1).waits_until), (Phase::Hangar, None));
    evening.0.players[0].hold(keys(0.0, 0.0, false));
    assert_eq!(evening.after(19.0), Phase::Hangar);
    assert!(evening.hangar(1).waits_until.is_some());
    assert_eq!(evening.after(2.0), Phase::Countdown);
    assert!(evening.hangar(1).attendees[0].idle);
}

#[test]
fn one_who_is_out_does_not_wait_for_an_idle_ship_to_be_hit() {
    let config = "[rocks]\ncount = 1\n[pursuer]\ncount = 0\n[saucer]\ncount = 0\n[ship]\nlives = 1";
    let mut evening = Evening::of(config, &["Ada", "Bob"]);
    evening.start(0);
    evening.0.players[0].hold(keys(1.0, 0.02, false));
    let lives = |evening: &Evening| [0, 1].map(|at| evening.room().world().ships()[at].tally.lives);
    assert!((0..600).any(|_| evening.after(1.0) == Phase::Playing && lives(&evening)[0] == 0));
    assert_eq!((evening.after(18.0), lives(&evening)), (Phase::Playing, [0, 1]));
    assert_eq!(evening.after(2.5), Phase::Podium);
}

#[test]
fn only_the_leader_chooses_and_only_from_the_menu() {
    let mut evening = Evening::of("[laser]\nrange = 300", &["Ada", "Bob"]);
    evening.ask(1, Ready(true));
    for request in [next("classic", Difficulty::Easy, 1), Start, Remove(1), List(true)] {
        evening.ask(1, request);
    }
    evening.ask(0, next("sandbox", Difficulty::Easy, 0));
    evening.ask(0, next("chess", Difficulty::Easy, 0));
    let hangar = evening.hangar(1);
    assert_eq!((hangar.phase, &*hangar.next.mode, hangar.listed), (Phase::Hangar, "waves", false));
    assert!(hangar.you.ready && hangar.attendees.len() == 2);

    evening.ask(0, next("classic", Difficulty::Hard, 1_000_000));
    assert!(!evening.hangar(1).you.ready);
    assert_eq!(evening.room().world().ships().len(), 2);
    evening.start(0);
    let world = evening.room().world();
    assert_eq!((world.rules().mode, world.rules().pursuer.max_speed), (Mode::Classic, 200.0));
    assert_eq!(
        (world.rules().laser.range, world.ships().len()),
        (300.0, 2 + usize::from(MAX_LEADER_BOTS))
    );
}

#[test]
fn the_lead_is_passed_or_goes_to_the_longest_present() {
    let mut evening = Evening::of("", &[]);
    let released = evening.arrive("Old", Capabilities::default());
    ["Ada", "Bob", "Cy"]
        .iter()
        .for_each(|name| _ = evening.arrive(name, Capabilities::of_this_release()));
    assert_eq!(evening.leader(), "Ada");
    let [old, _, _, cy] = [0, 1, 2, 3].map(|index| evening.0.players[index].id.0);
    evening.ask(1, PassLead(old));
    evening.ask(1, PassLead(cy));
    assert_eq!(evening.leader(), "Cy");
    evening.0.leave(3);
    evening.0.leave(released);
    evening.0.run(0.3);
    assert_eq!(evening.leader(), "Ada");
    evening.0.players[1].hold(keys(0.0, 1.0, false));
    evening.0.run(125.0);
    assert_eq!(evening.leader(), "Bob");
}

#[test]
fn a_leader_who_is_back_within_a_minute_leads_again() {
    let mut evening = Evening::of("", &["Ada", "Bob"]);
    for (ada, away, leader) in [(0, 50.0, "Ada"), (1, 65.0, "Bob")] {
        evening.0.leave(ada);
        evening.0.run(away);
        assert_eq!(evening.leader(), "Bob");
        evening.arrive("Ada", Capabilities::of_this_release());
        assert_eq!(evening.leader(), leader);
    }
}

#[test]
fn one_whom_the_leader_removes_is_kept_out_for_a_while() {
    let mut evening = Evening::of("", &["Ada", "Pest"]);
    evening.ask(0, Remove(evening.0.players[1].id.0));
    let again = evening.arrive("Pest", Capabilities::of_this_release());
    for index in [1, again] {
        assert_eq!(
            evening.0.players[index].disconnected.as_ref().unwrap().code,
            DisconnectCode::Kicked
        );
    }
    assert_eq!(evening.0.host.player_count(), 1);
    evening.0.players.truncate(1);
    evening.0.run(300.0);
    evening.arrive("Pest", Capabilities::of_this_release());
    assert_eq!(evening.hangar(0).attendees.len(), 2);
}

#[test]
fn a_released_client_is_always_ready_and_is_told_so() {
    let mut evening = Evening::of("", &["Ada"]);
    let old = evening.arrive("Old", Capabilities::default());
    assert!(
        evening.was_told(old, "always ready")
            && evening.0.players[old].session.server().hangar.is_none()
    );
    evening.ask(0, Ready(true));
    assert!(evening.was_told(old, "Waves is about to begin"));
    assert_eq!(evening.after(3.0), Phase::Playing);
}

#[test]
fn the_leader_is_warned_of_a_mode_that_would_turn_a_client_away() {
    let mut evening = Evening::of("", &["Ada"]);
    let old = evening.arrive("Old", Capabilities(["waves", "sandbox"].map(String::from).into()));
    let offers: Vec<_> =
        evening.hangar(0).modes.iter().map(|it| (&*it.name, it.turns_away)).collect();
    assert_eq!(offers[..3], [("campaign", 1), ("waves", 0), ("classic", 1)]);
    evening.ask(0, next("classic", Difficulty::Normal, 0));
    evening.start(0);
    assert_eq!(evening.0.players[old].disconnected.as_ref().unwrap().code, DisconnectCode::Version);
}

#[test]
fn bots_start_among_themselves_but_never_hurry_a_person() {
    let mut alone = Evening::of("", &[]);
    alone.arrive("Bot", Capabilities::of_a_bot());
    assert_eq!(alone.after(3.5), Phase::Playing);
    let mut hosted = Evening::of("", &["Ada"]);
    hosted.arrive("Bot", Capabilities::of_a_bot());
    assert_eq!(hosted.after(60.0), Phase::Hangar);
}

#[test]
fn a_latecomer_flies_at_once_or_is_told_to_watch_as_the_mode_has_it() {
    for (mode, lives) in [("waves", 3), ("classic", 0)] {
        let mut evening = Evening::of(&format!("mode = '{mode}'"), &["Ada"]);
        evening.start(0);
        let bob = evening.arrive("Bob", Capabilities::of_this_release());
        assert_eq!(evening.room().world().ships()[bob].tally.lives, lives);
        assert_eq!(evening.was_told(bob, "You watch"), lives == 0);
        evening.0.run(1.0);
        evening.ask(0, End);
        assert_eq!(evening.podium(bob).finishers.len(), if lives == 0 { 1 } else { 2 });
    }
}

#[test]
fn matches_end_on_a_podium_and_add_up_through_a_dropped_link() {
    let mut evening = Evening::of("mode = 'classic'\n[rocks]\ncount = 3", &["Ada", "Bob"]);
    evening.fly(1);
    evening.start(0);
    evening.0.players[0].hold(keys(0.0, 1.0, false));
    assert!((0..300).any(|_| evening.after(1.0) == Phase::Podium));
    evening.0.run(0.2);
    let first = evening.podium(0).clone();
    assert_eq!((&*first.verdict, first.finishers[1].rank), ("Bob wins", 2));
    assert!(
        first.finishers[0].award.contains("most rocks") && !first.finishers[1].award.is_empty()
    );
    assert!(evening.0.events.iter().any(|event| matches!(event, HostEvent::RoundOver(..))));

    evening.0.run(3.0);
    [0, 1].into_iter().for_each(|index| evening.ask(index, Ready(true)));
    assert_eq!(evening.after(3.0), Phase::Playing);
    let score = |evening: &Evening| evening.room().world().ships()[1].tally.score;
    assert!((0..300).any(|_| evening.after(0.1) == Phase::Playing && score(&evening) > 0));
    let earned = score(&evening);
    evening.0.leave(1);
    let bob = evening.arrive("Bob", Capabilities::of_this_release());
    assert_eq!(evening.podium(bob), &first);
    evening.ask(0, End);
    let line = &evening.podium(bob).evening[0];
    let total = first.evening[0].score + earned;
    assert_eq!((&*line.name, line.wins, line.matches, line.score), ("Bob", 2, 2, total));
    assert_eq!(evening.after(21.0), Phase::Hangar);
}

#[test]
fn one_who_comes_after_everybody_has_left_a_finished_match_finds_the_hangar() {
    let mut evening = Evening::of("mode = 'classic'\n[rocks]\ncount = 0", &["Ada"]);
    evening.start(0);
    assert!(evening.room().world().round().ended.is_some());
    evening.0.leave(0);
    let bob = evening.arrive("Bob", Capabilities::of_this_release());
    assert_eq!((evening.hangar(bob).phase, evening.leader()), (Phase::Hangar, "Bob"));
}

#[test]
fn a_campaign_that_is_opened_at_a_checkpoint_offers_it_and_those_before() {
    let mut evening = Evening::of("mode = 'campaign'\ncampaign.start = 9", &["Ada"]);
    assert_eq!(evening.hangar(0).checkpoints, [1, 5, 9]);
    evening.ask(0, Choose(NextMatch { first_wave: 1, ..evening.hangar(0).next.clone() }));
    evening.start(0);
    evening.ask(0, End);
    assert_eq!(evening.hangar(0).next.first_wave, 1);
}

/// Ada, in a main room that has a hangar.
fn party() -> Table {
    let room = RoomOptions { hangar: true, ..RoomOptions::default() };
    let mut table =
        Table::with_options(rules(""), 1, HostOptions { room, ..HostOptions::default() });
    table.join_room("main", "Ada", Capabilities::of_this_release());
    table.run(0.3);
    table
}

#[test]
fn the_main_room_says_that_it_is_always_listed() {
    let (main, den) = (Evening(party()), Evening::of("", &["Ada"]));
    let listing = |it: Evening| (it.hangar(0).listed, it.hangar(0).always_listed);
    assert_eq!([main, den].map(listing), [(true, true), (false, false)]);
}

#[test]
fn a_match_that_the_admin_starts_has_the_bots_of_its_own_mode() {
    let mut table = party();
    let room = table.host.main_room();
    let ships = ["mode = 'hunt'", "mode = 'waves'"].map(|config| {
        room.restart_with(Duration::from_secs(1), rules(config));
        room.world().ships().len()
    });
    assert_eq!(ships, [4, 1]);
    room.restart_with(Duration::from_secs(1), rules("mode = 'hunt'"));
    room.set_bots(1);
    room.restart_with(Duration::from_secs(1), room.match_rules().clone());
    assert_eq!(room.world().ships().len(), 2);
}

#[test]
fn a_mode_that_the_admin_chooses_begins_at_no_old_checkpoint() {
    let mut table = party();
    let room = table.host.main_room();
    room.restart_with(Duration::from_secs(1), rules("mode = 'campaign'\ncampaign.start = 5"));
    assert_eq!(room.world().rules().campaign.start, 1);
}

#[test]
fn a_released_client_plays_after_a_leader_has_left_a_mode_that_it_lacks() {
    for leaves_in_mid_match in [false, true] {
        let mut evening = Evening(party());
        evening.ask(0, next("campaign", Difficulty::Normal, 0));
        if leaves_in_mid_match {
            evening.ask(0, Start);
            evening.0.run(4.0);
        }
        evening.0.leave(0);
        evening.0.run(61.0);
        let old = evening.0.join_room("main", "Old", Capabilities::default());
        evening.0.run(5.0);
        let old = &evening.0.players[old];
        assert_eq!((&old.disconnected, old.scene.rules.mode), (&None, Mode::Waves));
    }
}
