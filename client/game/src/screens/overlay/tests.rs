use ejecta_session::ServerInfo;
use ejecta_session::scene::{Blip, BlipKind};
use ejecta_shared::pilot::{self, Cause, Id, PursuerView, Vec2};
use ejecta_shared::protocol::Phase;
use ejecta_shared::protocol::hangar::Hangar;
use ejecta_shared::rules::{Mode, Rules};
use ejecta_shared::state::{RosterEntry, Tally};
use ejecta_shared::text::{MAX_CHAT_CHARS, MAX_NAME_CHARS};
use ejecta_shared::time::Tick;

use super::closing::high_score_news;
use super::watching::watching_words;
use super::*;

fn scene_of(pilots: &[(&str, u32)]) -> Scene {
    let entry = |(number, &(name, lives)): (u64, &(&str, u32))| RosterEntry {
        ship: Id(number),
        name: name.into(),
        tally: Tally { lives, ..Tally::default() },
        ..RosterEntry::default()
    };
    Scene { roster: (1..).zip(pilots).map(entry).collect(), ..Scene::default() }
}

fn death_of(ship: Id) -> pilot::Event {
    pilot::Event::death(ship, Cause::Pursuer, Id(9), Vec2::ZERO)
}

#[test]
fn following_goes_round_the_living_ships_and_every_pursuer() {
    let mut scene = scene_of(&[("Ada", 1), ("Out", 0), ("Bob", 3)]);
    let mut near = PursuerView::default();
    near.id = Id(8);
    scene.world.pursuers.push(near);
    scene.radar =
        [8, 9].map(|id| Blip { id: Id(id), kind: BlipKind::Pursuer, pos: Vec2::ZERO }).into();
    let round = [(); 5].map(|()| {
        scene.followed = next_to_follow(&scene, false);
        scene.followed.unwrap().0
    });
    assert_eq!(round, [1, 3, 8, 9, 1]);
    assert_eq!(next_to_follow(&scene, true), Some(Id(9)));
}

#[test]
fn chat_is_sent_by_enter_and_dropped_by_escape_or_when_blank() {
    let mut overlay = Overlay::default();
    let cases = [
        (" Привет ", Key::Enter, Some("Привет")),
        ("no", Key::Escape, None),
        (" ", Key::Enter, None),
    ];
    for (text, key, sent) in cases {
        overlay.open_chat();
        overlay.type_chat(&Event::Text(text.to_owned()));
        assert_eq!(overlay.type_chat(&Event::press(key)).as_deref(), sent);
        assert!(!overlay.is_typing());
    }
}

#[test]
fn the_longest_line_of_the_widest_letters_is_shown_whole() {
    let (mut overlay, mut canvas) = (Overlay::default(), Canvas::new());
    overlay.feed.announce("W".repeat(MAX_CHAT_CHARS));
    overlay.feed.chat(&Scene::default(), &"W".repeat(MAX_NAME_CHARS), &"W".repeat(MAX_CHAT_CHARS));
    overlay.feed.draw(&mut canvas, None);
    assert_eq!(canvas.glyphs(), MAX_NAME_CHARS + ":".len() + MAX_CHAT_CHARS);
}

#[test]
fn deaths_are_told_by_name_and_never_push_out_chat() {
    let (mut overlay, mut scene) = (Overlay::default(), scene_of(&[("Ada", 1)]));
    overlay.feed.chat(&scene, "Bob", "help");
    scene.world.events = vec![death_of(Id(1)); 100];
    overlay.advance(&scene, 0.0);
    assert_eq!(overlay.feed.texts()[..2], ["Bob: help", "Ada was caught by the pursuer"]);
    assert_eq!(overlay.feed.texts().len(), 4);
}

#[test]
fn the_figures_come_a_moment_after_the_end_and_go_with_the_next_round() {
    let (mut overlay, mut scene) = (Overlay::default(), Scene::default());
    let outcomes = [Outcome::Lost, Outcome::Lost, Outcome::Open];
    let shown = outcomes.map(|outcome| {
        scene.round.outcome = outcome;
        overlay.advance(&scene, 1.0);
        overlay.shows_summary()
    });
    assert_eq!(shown, [false, true, false]);
}

#[test]
fn a_round_on_a_server_ends_with_your_place_or_the_score_to_beat() {
    let line =
        |(name, score): (&str, u32)| HighScore { name: name.into(), score, wave: 1, date: None };
    let table = [("Ada", 9_000), ("Bob", 700), ("Ada", 700)].map(line);
    let mut scene = Scene { you: Some(Id(1)), ..scene_of(&[("Ada", 0)]) };
    let news = [9_000, 700, 20].map(|score| {
        scene.roster[0].tally.score = score;
        high_score_news(&scene, &table).unwrap()
    });
    assert_eq!(news, ["A new high score!", "Number 3 on this server", "High score: Ada, 9,000"]);
    assert_eq!(high_score_news(&scene, &[]), None);
}

#[test]
fn someone_who_comes_between_rounds_is_told_of_the_next_and_not_of_the_last() {
    let (name, greeting, scores, link) = Default::default();
    let source = GameSource::Server { name, greeting, scores, link, invitation: None };
    let (bindings, layout) = Default::default();
    let legend = Legend { bindings: &bindings, layout: &layout, device: Device::Keys };
    let (mut overlay, mut scene) = (Overlay::default(), scene_of(&[("Ada", 3)]));
    scene.world.wave = 1;
    let waits = [Some(5.0), None, Some(8.0)].map(|next_round_in| {
        scene.round.next_round_in = next_round_in;
        scene.round.outcome = next_round_in.map_or(Outcome::Open, |_| Outcome::Lost);
        overlay.advance(&scene, 3.0);
        overlay.wait_of_newcomer(Situation::new(&scene, &source, legend))
    });
    assert_eq!(waits, [Some(5.0), None, None]);
}

#[test]
fn the_scoreboard_names_the_spectators() {
    let glyphs = |spectators: &[String]| {
        let scene = Scene { spectators: spectators.into(), ..scene_of(&[("Ada", 3)]) };
        let mut canvas = Canvas::new();
        scoreboard::draw(&mut canvas, &scene, None, 0.0);
        canvas.glyphs()
    };
    assert_eq!(glyphs(&["Bob".into(), "Eve".into()]) - glyphs(&[]), "2WATCHINGBob,Eve".len());
}

fn in_a_room(phase: Phase) -> Overlay {
    let hangar = Some(Hangar { phase, ..Hangar::default() });
    let mut evening = Evening::default();
    evening.follow(&ServerInfo { hangar, ..ServerInfo::default() }, Tick(0), 0.0);
    Overlay { evening: Some(evening), ..Overlay::default() }
}

#[test]
fn a_match_that_leads_to_a_podium_has_no_summary() {
    let (mut overlay, mut scene) = (in_a_room(Phase::Playing), Scene::default());
    scene.round.outcome = Outcome::Lost;
    overlay.advance(&scene, 10.0);
    assert!(!overlay.shows_summary());
}

#[test]
fn a_room_teaches_in_its_hangar_and_never_in_a_match() {
    let scene = Scene { you: Some(Id(1)), ..scene_of(&[("Ada", 3)]) };
    let still_teaches = [Phase::Playing, Phase::Hangar].map(|phase| {
        let mut overlay = in_a_room(phase);
        overlay.start_teaching();
        // By gamepad, whose stick and triggers are bound to no action.
        overlay.notice_sticks(Sticks { turn: -1.0, thrust: 1.0, ..Sticks::default() });
        overlay.notice_sticks(Sticks { thrust: -1.0, ..Sticks::default() });
        [Action::Fire, Action::Hyperspace].into_iter().for_each(|it| overlay.notice(it));
        (0..10).for_each(|_| overlay.advance(&scene, 20.0));
        overlay.is_teaching()
    });
    assert_eq!(still_teaches, [true, false]);
}

#[test]
fn a_latecomer_is_told_when_they_fly_and_not_that_they_have_died() {
    let mut scene = Scene { you: Some(Id(1)), ..scene_of(&[("Ada", 0)]) };
    scene.rules = Rules { mode: Mode::Classic, ..Rules::default() }.into();
    scene.objective = Mode::Classic.objective().into();
    assert_eq!(watching_words(&scene, true), "Watching. You fly in the next match.");
    scene.roster[0].tally.deaths = 1;
    assert_eq!(watching_words(&scene, true), "Watching. You are out of lives.");
}
