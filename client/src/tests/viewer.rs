//! A replay being watched, with no window and no clock.

use std::rc::Rc;

use ejecta_game::app::{App, Environment, Opening};
use ejecta_game::audio::Audio;
use ejecta_game::input::{Event, Key, Layout};
use ejecta_game::profile::Profile;
use ejecta_game::render::Canvas;
use ejecta_shared::rules::Rules;
use ejecta_shared::state::Controller;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::game::Game;
use ejecta_system::replay_file::{self, Backpressure};
use tempfile::TempDir;

use crate::desktop::{DesktopNetwork, Files};

/// An ace's first two waves, and a second of the third.
fn watch_two_waves(folder: &TempDir) -> App {
    let mut rules = Rules::default();
    (rules.rocks.count, rules.saucer.count, rules.pursuer.count) = (Some(8), Some(0), Some(0));
    rules.ship.lives = 99;
    let mut game = Game::new(rules.into(), 1, &[("Ada", Controller::Pilot)]);
    game.engage_autopilot(game.world().ships()[0].id, Skill::Ace);
    let path = folder.path().join("game.ejr");
    let mut recorder = replay_file::record(&path, game.world(), Backpressure::Wait).unwrap();
    let mut tail = 0..60;
    while game.world().round().wave < 3 || tail.next().is_some() {
        game.step(&[]);
        recorder.record(game.world()).unwrap();
    }
    recorder.finish().unwrap();
    let profile = Profile::open(Rc::new(Files::default()), folder.path(), folder.path());
    let opening = Opening::Watch(replay_file::open(&path).unwrap().into());
    App::new(profile, Rc::new(DesktopNetwork::start(None).unwrap()), Audio::silent(), opening)
}

#[test]
fn a_replays_progress_only_rises_in_a_wave_and_is_the_same_after_a_seek() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = watch_two_waves(&folder);
    let progress = |app: &App| {
        let scene = app.screen.scene();
        (scene.world.tick, (scene.world.wave, scene.round.cleared.unwrap()))
    };
    let mut played = Vec::new();
    while app.screen.scene().world.wave < 3 {
        app.play(1.0 / 60.0);
        played.push(progress(&app));
    }
    assert!(played.is_sorted_by_key(|(_, progress)| progress));
    for mark in [(1, 0.0), (1, 1.0), (2, 0.0), (2, 1.0)] {
        assert!(played.iter().any(|(_, progress)| *progress == mark), "{mark:?}");
    }

    let environment =
        Environment { layout: &Layout::default(), lan_games: None, own_addresses: &[] };
    let back = [Event::press(Key::Left), Event::release(Key::Left)];
    app.frame(&back, environment, 0.0, &mut Canvas::new());
    let (tick, sought) = progress(&app);
    assert!(sought.0 == 2 && sought.1 < 1.0, "{sought:?}");
    assert_eq!(sought, played.iter().find(|(at, _)| *at >= tick).unwrap().1);
}
