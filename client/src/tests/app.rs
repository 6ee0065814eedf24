//! The whole app, with no window. Its games run on the real clock, so a test waits for what it
//! expects.

use std::rc::Rc;
use std::time::{Duration, Instant};

use ejecta_config::{Config, RulesArgs};
use ejecta_game::app::{App, Environment, Opening, Screen};
use ejecta_game::audio::Audio;
use ejecta_game::input::{Event, Key, Layout};
use ejecta_game::platform::Hosted;
use ejecta_game::profile::Profile;
use ejecta_game::render::Canvas;
use ejecta_game::screens::{ErrorPage, Page, Remedy, Request};
use ejecta_game::solo::Solo;
use ejecta_session::remote::Join;
use ejecta_shared::pilot::Outcome;
use ejecta_shared::rules::{Difficulty, Mode};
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
        let profile = Profile::open(Rc::new(Files), folder.path(), folder.path());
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
        let profile = Profile::open(Rc::new(Files), self.folder.path(), self.folder.path());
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
    player.tap(&[Key::Down, Key::Down, Key::Down, Key::Enter, Key::Right]);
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
    player.tap(&[Key::R]).tap(&[Key::R]).tap(&[Key::R]).score().tap(&[Key::R, Key::R]);
    assert_eq!(player.kept_scores(), 1);
}

#[test]
fn a_score_made_with_invincibility_or_other_rules_is_not_kept() {
    for (setting, keys) in [("cheats=true", &[Key::I][..]), ("laser.range=800", &[])] {
        let mut player = Player::solo(&[setting], None);
        player.tap(keys).until(|app| app.screen.scene().roster[0].tally.cheated != keys.is_empty());
        assert_eq!(player.score().tap(&[Key::R]).kept_scores(), 0, "{setting}");
    }
}

#[test]
fn one_key_restarts_a_round_that_is_over() {
    let mut player = Player::solo(
        &["mode=sandbox", "ship.lives=1", "pursuer.count=1", "pursuer.max_speed=600"],
        None,
    );
    player.until(|app| matches!(&app.screen, Screen::Game(game) if game.is_over()));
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
