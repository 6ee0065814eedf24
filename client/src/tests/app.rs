//! The whole app, with no window. Its games run on the real clock, so a test waits for what it
//! expects.

use std::rc::Rc;
use std::task::Poll;
use std::time::{Duration, Instant};

use ejecta_config::{Config, RulesArgs};
use ejecta_game::app::{App, Environment, Opening, Screen};
use ejecta_game::audio::Audio;
use ejecta_game::connection::Connection;
use ejecta_game::input::{Button, Event, Key, Layout, Pad};
use ejecta_game::platform::{Answer, Errand, Hosted, Network};
use ejecta_game::profile::Profile;
use ejecta_game::render::Canvas;
use ejecta_game::screens::{ErrorPage, Page, Remedy, Request};
use ejecta_game::solo::Solo;
use ejecta_session::remote::Join;
use ejecta_shared::pilot::Outcome;
use ejecta_shared::protocol::Phase;
use ejecta_shared::rules::{Difficulty, Mode};
use ejecta_system::replay_file;
use macroquad::math::vec2;
use tempfile::TempDir;

use crate::desktop::{self, DesktopNetwork, Files};
use crate::exec_pilot::ExecPilot;
use crate::net::KnownHosts;

const PATIENCE: Duration = Duration::from_mins(1);

struct Player {
    app: App,
    canvas: Canvas,
    folder: TempDir,
    last_frame: Instant,
}

impl Player {
    fn opens(opening: Opening) -> Player {
        let folder = tempfile::tempdir().unwrap();
        let profile = Profile::open(Rc::new(Files::default()), folder.path(), folder.path());
        let known_hosts = Some(KnownHosts { path: folder.path().join("known_hosts.json") });
        let app = App::new(
            profile,
            Rc::new(DesktopNetwork::start(known_hosts).unwrap()),
            Audio::silent(),
            opening,
        );
        Player { app, canvas: Canvas::new(), folder, last_frame: Instant::now() }
    }

    fn solo(settings: &[&str], bot: Option<&str>) -> Player {
        let set = settings.iter().map(|&pair| pair.to_owned()).collect();
        let rules = RulesArgs { set, ..RulesArgs::default() }.load().unwrap().rules.into();
        let bot = bot.map(|command| ExecPilot::boxed(command.parse().unwrap(), PATIENCE));
        let solo = Solo { rules, seed: 1, name: "Ada".to_owned(), ..Solo::default() };
        let mut player = Player::opens(Opening::Solo(solo, bot));
        player.until(|app| app.is_over || app.screen.scene().own_pilot().is_some());
        player
    }

    fn frame(&mut self, events: &[Event]) -> &mut Player {
        std::thread::sleep(Duration::from_millis(30));
        self.canvas.begin(vec2(1280.0, 720.0));
        let environment =
            Environment { layout: &Layout::default(), lan_games: None, own_addresses: &[] };
        let seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f64();
        self.app.frame(events, environment, seconds, &mut self.canvas);
        self
    }

    fn tap(&mut self, keys: &[Key]) -> &mut Player {
        let events = keys.iter().flat_map(|&key| [Event::press(key), Event::release(key)]);
        self.frame(&events.collect::<Vec<_>>())
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&App) -> bool) -> &mut Player {
        let started = Instant::now();
        while !is_done(&self.app) {
            assert!(started.elapsed() < PATIENCE, "stuck at {:?}", self.app.page());
            self.frame(&[]);
        }
        self
    }

    /// Holds the key until the round has begun again.
    fn restart(&mut self) -> &mut Player {
        let seconds = |app: &App| app.screen.scene().round.seconds;
        let mut before = seconds(&self.frame(&[Event::press(Key::R)]).app);
        for _ in 0..200 {
            let now = seconds(&self.frame(&[]).app);
            if now < std::mem::replace(&mut before, now) - 0.3 {
                return self.frame(&[Event::release(Key::R)]);
            }
        }
        panic!("it never restarted");
    }

    fn lose() -> Player {
        let mut player = Player::solo(
            &["mode=sandbox", "ship.lives=1", "pursuer.count=1", "pursuer.max_speed=600"],
            None,
        );
        player.until(|app| matches!(&app.screen, Screen::Game(game) if game.is_over()));
        player
    }

    /// Spins and fires.
    fn score(&mut self) -> &mut Player {
        self.frame(&[Event::press(Key::Space), Event::press(Key::Left)]);
        self.until(|app| app.screen.scene().own_pilot().is_some_and(|pilot| pilot.tally.score > 0))
    }

    fn join(&mut self, hosted: &Hosted) -> &mut Player {
        let address = hosted.join.address.to_string();
        self.app.obey(Request::Join { address, password: None, spectate: false });
        self
    }

    fn kept_scores(&self) -> usize {
        let profile =
            Profile::open(Rc::new(Files::default()), self.folder.path(), self.folder.path());
        profile.scores().table(Mode::Waves, Difficulty::Normal).len()
    }
}

fn host(address: &str, password: Option<&str>, data: &TempDir) -> Hosted {
    let mut config = Config::default();
    (config.server.bind, config.server.password) = (address.parse().ok(), password.map(Into::into));
    (config.server.data_dir, config.server.announce) = (Some(data.path().into()), false);
    desktop::host(config, "Grace").unwrap().0
}

fn remedy(app: &App) -> Option<&Remedy> {
    match app.page()? {
        Page::Error(ErrorPage { remedy, .. }) => remedy.as_ref(),
        _ => None,
    }
}

fn is_in_game(app: &App) -> bool {
    matches!(app.screen, Screen::Game(_))
}

#[test]
fn a_solo_game_pauses_when_focus_is_lost_and_lets_go_of_the_keys() {
    let mut player = Player::solo(&["mode=sandbox"], None);
    let thrust = |app: &App| app.screen.scene().world.ships[0].thrust;
    player.frame(&[Event::press(Key::Up)]).until(|app| thrust(app) > 0.0);
    let tick = player.frame(&[Event::FocusLost]).app.screen.scene().world.tick;
    assert_eq!(player.frame(&[]).frame(&[]).frame(&[]).app.screen.scene().world.tick, tick);
    player.tap(&[Key::Escape]).until(|app| thrust(app) == 0.0);
}

#[test]
fn a_game_that_shows_its_keys_stays_paused_when_focus_is_lost() {
    let mut player = Player::solo(&["mode=sandbox"], None);
    let tick = player.tap(&[Key::F1]).app.screen.scene().world.tick;
    player.frame(&[Event::FocusLost]).frame(&[]).frame(&[]);
    assert_eq!(player.app.screen.scene().world.tick, tick);
}

#[test]
fn a_round_that_is_given_up_is_kept_once_and_can_be_watched() {
    let mut player = Player::solo(&[], None);
    player.score().tap(&[Key::Escape, Key::Up, Key::Up, Key::Enter]);
    assert_eq!(player.kept_scores(), 1);
    player.tap(&[Key::Down; 4]).tap(&[Key::Enter, Key::Right]);
    assert!(matches!(player.app.screen, Screen::Replay(_)));
    assert!(player.app.screen.scene().roster[0].tally.score > 0);
}

#[test]
fn a_replay_that_has_ended_comes_to_rest() {
    let mut player = Player::solo(&[], None);
    player.until(|app| app.screen.scene().world.tick > 5);
    player.app.obey(Request::Leave);
    player.app.obey(Request::WatchLastGame);
    player.until(|app| app.screen.scene().world.tick > 5);
    let played: Vec<f64> = (0..1_000).map(|_| player.app.play(0.1)).collect();
    assert!(played[0] > 0.0 && played[999] == 0.0);
}

#[test]
fn each_round_counts_however_quickly_it_was_restarted() {
    let mut player = Player::solo(&[], None);
    player.restart().restart().score().frame(&[Event::release(Key::Space)]).restart();
    assert_eq!(player.kept_scores(), 1);
}

#[test]
fn a_score_made_with_invincibility_or_other_rules_is_not_kept() {
    for (setting, keys) in [("cheats=true", &[Key::I][..]), ("laser.range=800", &[])] {
        let mut player = Player::solo(&[setting], None);
        player.tap(keys).until(|app| app.screen.scene().roster[0].tally.cheated != keys.is_empty());
        assert_eq!(player.score().restart().kept_scores(), 0, "{setting}");
    }
}

#[test]
fn one_key_restarts_a_round_that_is_over() {
    let mut player = Player::lose();
    assert_eq!(player.app.screen.scene().round.outcome, Outcome::Lost);
    player.tap(&[Key::Enter]).until(|app| app.screen.scene().round.outcome == Outcome::Open);
}

#[test]
fn a_join_is_led_past_a_password_a_shutdown_and_a_changed_identity() {
    let [first, second] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let hosted = host("127.0.0.1:0", Some("key"), &first);
    let address = hosted.join.address.to_string();
    let mut player = Player::opens(Opening::Title);
    player.join(&hosted).until(|app| matches!(remedy(app), Some(Remedy::Password(_))));
    assert_eq!(player.app.page().unwrap().title(), "Password");
    player.frame(&[Event::Text("key".into())]).tap(&[Key::Enter]).until(is_in_game);
    assert_eq!(player.app.settings().recent_servers, [&*address]);

    drop(hosted);
    player.until(|app| remedy(app) == Some(&Remedy::TryAgain));
    let _impostor = host(&address, None, &second);
    player.tap(&[Key::Enter]).until(|app| matches!(remedy(app), Some(Remedy::Trust(_))));
    player.tap(&[Key::Up, Key::Enter]).until(is_in_game);
}

#[test]
fn a_join_from_the_command_line_that_is_refused_ends_the_program_with_a_failure() {
    let data = tempfile::tempdir().unwrap();
    let hosted = host("127.0.0.1:0", Some("key"), &data);
    let join = Join::new(hosted.join.address.clone(), "Ada");
    let mut player = Player::opens(Opening::Join(join));
    player.until(|app| app.is_over);
    let failure = player.app.finish().unwrap_err();
    assert!(failure.contains("password"), "{failure}");
}

#[test]
fn a_room_is_opened_by_name_or_at_random_and_a_refusal_says_why() {
    let data = tempfile::tempdir().unwrap();
    let hosted = host("127.0.0.1:0", None, &data);
    let (server, mut player) = (hosted.join.address.to_string(), Player::opens(Opening::Title));
    let mut open = |room: Option<&str>| {
        let room = room.map(|name| name.parse().unwrap());
        player.app.obey(Request::Leave);
        player.app.obey(Request::OpenRoom { server: server.clone(), room });
        player.until(|app| is_in_game(app) || remedy(app).is_some());
        match player.app.page() {
            Some(Page::Error(error)) => Err(error.cause.clone()),
            _ => Ok(player.app.settings().last_visit(&server).unwrap().clone()),
        }
    };
    let visit = open(Some("friday")).unwrap();
    assert_eq!([visit.name, visit.room], ["Grace's game", "friday"]);
    assert!(open(None).unwrap().room.contains('-'));
    let refusal = (0..6).find_map(|number| open(Some(&number.to_string())).err()).unwrap();
    assert!(refusal.contains("can open no more"), "{refusal}");
}

#[test]
fn rooms_are_listed_with_no_password_and_without_pinning_the_server() {
    let data = tempfile::tempdir().unwrap();
    let (hosted, folder) = (host("127.0.0.1:0", Some("key"), &data), tempfile::tempdir().unwrap());
    let path = folder.path().join("known_hosts.json");
    let network = DesktopNetwork::start(Some(KnownHosts { path: path.clone() })).unwrap();
    let mut query = network.list_rooms(hosted.join.address.clone());
    let rooms = loop {
        match query.poll() {
            Poll::Ready(rooms) => break rooms.unwrap(),
            Poll::Pending => std::thread::sleep(Duration::from_millis(10)),
        }
    };
    assert!(
        matches!(&rooms[..], [main] if main.name.is_main() && main.mode == "waves"),
        "{rooms:?}"
    );
    assert!(!path.exists());
}

#[test]
fn a_party_asks_its_host_for_a_name() {
    let data = tempfile::tempdir().unwrap();
    let mut player = Player::opens(Opening::HostUnnamed(host("127.0.0.1:0", None, &data)));
    player.frame(&[Event::Text("Ada".into())]).tap(&[Key::Enter]);
    player.until(|app| app.screen.scene().own_pilot().is_some_and(|pilot| &*pilot.name == "Ada"));
    assert_eq!(player.app.settings().name, "Ada");
}

#[test]
fn keys_typed_into_chat_do_nothing_else() {
    let data = tempfile::tempdir().unwrap();
    let mut player = Player::opens(Opening::Host(host("127.0.0.1:0", Some("key"), &data)));
    player.until(is_in_game).tap(&[Key::T, Key::M, Key::P, Key::Escape]);
    assert!(player.app.page().is_none() && !player.app.settings().muted);
    assert!(player.tap(&[Key::M]).app.settings().muted);
}

#[test]
fn a_bot_that_cannot_start_ends_the_program() {
    let mut player = Player::solo(&[], Some("ejecta-no-such-bot"));
    player.until(|app| app.is_over);
    assert!(player.app.finish().unwrap_err().contains("ejecta-no-such-bot"));
}

#[cfg(unix)]
#[test]
fn a_bot_flies_until_it_breaks_and_the_game_goes_on() {
    let script = r#"sh -c 'read header; for n in 1 2 3 4 5; do read line; echo {\"thrust\":1}; done; echo oops'"#;
    let mut player = Player::solo(&["mode=sandbox"], Some(script));
    player.until(|app| app.failure.is_some());
    assert!(player.app.screen.scene().world.ships[0].vel.length() > 0.0);
    assert!(!player.app.is_over);
}

#[test]
fn a_tap_of_restart_costs_nothing() {
    let mut player = Player::solo(&["mode=sandbox"], None);
    player.until(|app| app.screen.scene().round.seconds > 1.0).tap(&[Key::R]);
    for _ in 0..40 {
        assert!(player.frame(&[]).app.screen.scene().round.seconds > 1.0);
    }
}

#[test]
fn the_menu_of_a_finished_round_offers_another() {
    let mut player = Player::lose();
    assert!(matches!(player.tap(&[Key::Escape]).app.page(), Some(Page::GameOver)));
    player.tap(&[Key::Enter]).until(|app| app.screen.scene().round.outcome == Outcome::Open);
}

#[test]
fn a_replay_ends_soon_after_its_round() {
    let mut player = Player::lose();
    let ended = player.app.screen.scene().world.tick;
    (0..300).for_each(|_| _ = player.app.play(0.1));
    player.app.obey(Request::Leave);
    let replay = replay_file::open(&player.folder.path().join("last-solo.ejr")).unwrap();
    assert!(replay.length() < ended + 60, "{} and {ended}", replay.length());
}

#[test]
fn a_replay_shows_whom_the_pursuer_hunts() {
    let mut player = Player::lose();
    player.app.obey(Request::Leave);
    player.app.obey(Request::WatchLastGame);
    player.tap(&[Key::F2]).until(|app| !app.screen.scene().ai_debug.paths.is_empty());
}

#[test]
fn going_fullscreen_does_not_pause() {
    let mut player = Player::solo(&["mode=sandbox"], None);
    assert!(player.tap(&[Key::F11]).frame(&[Event::FocusLost]).app.page().is_none());
}

#[test]
fn a_name_cannot_be_changed_during_a_game() {
    let mut player = Player::solo(&["mode=sandbox"], None);
    player.tap(&[Key::Escape, Key::Down, Key::Down, Key::Enter, Key::Down]);
    assert!(matches!(player.app.page(), Some(Page::Settings)));
    assert_eq!(player.frame(&[Event::Text("Bob".into())]).app.settings().name, "");
}

#[test]
fn keys_wait_for_a_paste_but_not_for_ever() {
    let mut player = Player::opens(Opening::Title);
    player.tap(&[Key::Up, Key::Up, Key::Enter, Key::Down]);
    player.frame(&[Event::Paste, Event::Text("a".into())]);
    assert_eq!(std::mem::take(&mut player.app.errands), [Errand::Paste]);
    player.app.hear_answer(Answer::Pasted(Ok("Ad".into())), &mut player.canvas);
    assert_eq!(player.frame(&[]).app.settings().name, "Ada");

    player
        .frame(&[Event::Paste, Event::Text("m".into())])
        .until(|app| app.settings().name == "Adam");
    player.app.hear_answer(Answer::Pasted(Ok("late".into())), &mut player.canvas);
    assert_eq!(player.frame(&[]).app.settings().name, "Adam");
}

#[test]
fn a_host_is_asked_before_ending_a_guests_game_and_both_see_the_standings() {
    let data = tempfile::tempdir().unwrap();
    let (hosted, mut guest) = (host("127.0.0.1:0", None, &data), Player::opens(Opening::Title));
    guest.join(&hosted).until(is_in_game);
    let mut host = Player::opens(Opening::Host(hosted));
    let has_both = |app: &App| is_in_game(app) && app.screen.scene().roster.len() == 2;
    host.until(has_both);
    guest.until(has_both);

    host.app.close();
    assert!(matches!(host.app.page(), Some(Page::EndGame { guests: 1, quits: true })));
    assert!(is_in_game(&host.tap(&[Key::Enter]).app) && !host.app.is_over);
    host.app.obey(Request::Leave);
    host.tap(&[Key::Down, Key::Enter]).until(|app| !is_in_game(app));
    guest.until(|app| remedy(app).is_some());
    match (host.app.page(), guest.app.page()) {
        (Some(Page::Ended { standings, .. }), Some(Page::Error(page))) => {
            assert_eq!((standings.0.len(), &page.standings), (2, standings));
        }
        pages => panic!("{pages:?}"),
    }
}

#[test]
fn a_host_who_is_alone_is_not_asked() {
    let data = tempfile::tempdir().unwrap();
    let mut player = Player::opens(Opening::Host(host("127.0.0.1:0", None, &data)));
    player.until(is_in_game).app.close();
    assert!(player.app.is_over);
}

#[cfg(unix)]
#[test]
fn the_last_ten_replays_are_kept_and_one_in_use_is_spared() {
    let mut first = Player::solo(&["mode=sandbox"], None);
    let folder = first.folder.path().to_owned();
    first.until(|_| folder.join("last-solo.ejr").exists());
    let (store, path) = (Rc::new(Files::default()), folder.join("last-solo.ejr"));
    for seed in 0..12 {
        let name = format!("Game {seed}");
        Connection::solo(Solo { name, ..Solo::default() }, Some((store.clone(), path.clone())));
    }
    first.until(|app| app.screen.scene().world.tick > 70).app.obey(Request::Leave);

    let open = |name: &str| replay_file::open(&folder.join(name)).ok();
    let pilot = |name: &str| Some(open(name)?.roster()[0].name.to_string());
    let kept: Vec<_> = (1..20).filter_map(|n| pilot(&format!("replays/solo-{n}.ejr"))).collect();
    assert_eq!((kept.len(), &*kept[0], &*kept[1]), (10, "Ada", "Game 2"));
    assert_eq!(pilot("last-solo.ejr").unwrap(), "Game 11");
    assert!(open("replays/solo-1.ejr").unwrap().length() > 60);
}

#[test]
fn two_players_go_from_the_hangar_to_a_podium_and_the_lead_changes_hands() {
    let (data, mut config) = (tempfile::tempdir().unwrap(), Config::default());
    (config.server.bind, config.server.hangar) = ("127.0.0.1:0".parse().ok(), true);
    (config.server.data_dir, config.server.announce) = (Some(data.path().into()), false);
    let hosted = desktop::host(config, "Grace").unwrap().0;
    let (join, link) = (hosted.join.clone(), hosted.server.invitation().link().to_owned());
    let is_at = |phase| move |app: &App| app.hangar().is_some_and(|it| it.phase == phase);
    let mut host = Player::opens(Opening::Host(hosted));
    host.until(is_at(Phase::Hangar));
    let mut guest = Player::opens(Opening::Join(Join::new(join.address, "Ada")));
    guest.until(is_at(Phase::Hangar)).tap(&[Key::L, Key::C, Key::R]);
    assert!(guest.app.page().is_none() && guest.app.errands.contains(&Errand::Copy(link)));

    // The countdown closes a menu that would hide it.
    guest.tap(&[Key::Escape]).until(|app| app.hangar().is_some_and(|it| it.you.ready));
    host.frame(&[Event::Press(Button::Pad(Pad::X))]).frame(&[]);
    assert!(guest.until(is_at(Phase::Playing)).app.page().is_none());
    host.until(is_at(Phase::Playing)).tap(&[Key::L, Key::Enter, Key::Up, Key::Enter]);

    // Esc leaves the podium, and only then opens the menu.
    assert!(host.until(is_at(Phase::Podium)).tap(&[Key::Escape]).app.page().is_none());
    host.tap(&[Key::L, Key::Up, Key::Up, Key::Enter, Key::Enter, Key::Down, Key::Enter]);
    guest.until(|app| app.hangar().is_some_and(|it| it.leader == Some(it.you.id)));
    assert!(matches!(guest.tap(&[Key::L]).app.page(), Some(Page::Lead(_))));
}

#[test]
#[cfg(unix)]
fn a_bots_drawing_is_shown_until_the_bot_fails() {
    let bot = r#"sh -c 'read -r h; for n in 1 2 3 4 5; do read -r o; echo "$0"; done; read -r o' '{"draw":[{"text":"hi","at":[0,0]}]}'"#;
    let is_drawn = |app: &App| app.screen.scene().drawings.iter().any(|(_, it)| !it.is_empty());
    Player::solo(&[], Some(bot)).until(is_drawn).until(|app| !is_drawn(app));
}
