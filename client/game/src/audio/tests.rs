//! Scenes in, samples out, with no device.

use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::{
    Aim, Cause, Event, Id, Outcome, PursuerView, SaucerSize, SaucerView, ShipView,
};
use ejecta_shared::rules::{Mode, Rules};
use ejecta_shared::state::{RosterEntry, Tally};

use super::mixer::MAX_VOICES;
use super::synth::SAMPLE_RATE;
use super::*;

const FRAME: f32 = 1.0 / 60.0;
const CEILING: f32 = 0.9;
const YOU: Id = Id(1);
const MIDDLE: Vec2 = Vec2::new(800.0, 450.0);

type Recording = Vec<[f32; 2]>;

/// A sandbox, which has no heartbeat, with your ship at rest in the middle.
fn quiet_scene() -> Scene {
    let rules = Arc::new(Rules { mode: Mode::Sandbox, ..Rules::default() });
    let mut scene = Scene { rules, you: Some(YOU), ..Scene::default() };
    let mut ship = ShipView::default();
    (ship.id, ship.pos, ship.alive) = (YOU, MIDDLE, true);
    scene.world.ships.push(ship);
    scene
}

fn with_events(events: impl IntoIterator<Item = Event>) -> Scene {
    let mut scene = quiet_scene();
    scene.world.events.extend(events);
    scene
}

fn with_pursuer(offset: Vec2) -> Scene {
    let (mut scene, mut pursuer) = (quiet_scene(), PursuerView::default());
    pursuer.pos = MIDDLE + offset;
    scene.world.pursuers.push(pursuer);
    scene
}

fn shot(x: f64) -> Event {
    Event::shot(Id(2), Id(3), Aim::Exact, Vec2::new(x, 450.0))
}

fn blast(radius: f64) -> Event {
    Event::broke(Id(4), Vec::new(), MIDDLE, radius)
}

fn drain(audio: &Audio, seconds: f32) -> Recording {
    let mut frames = vec![[0.0; 2]; (seconds * SAMPLE_RATE) as usize];
    frames.chunks_mut(512).for_each(|period| lock(&audio.mixer).render(period));
    frames
}

/// The scene's events happen once, and the rest of it stays.
fn record(audio: &mut Audio, mut scene: Scene, seconds: f32) -> Recording {
    let frame = |_| {
        audio.hear(&scene, FRAME);
        scene.world.events.clear();
        drain(audio, FRAME)
    };
    (0..(seconds / FRAME) as u32).flat_map(frame).collect()
}

fn heard(scene: Scene) -> Recording {
    record(&mut Audio::silent(), scene, 1.0)
}

/// Of left and right.
fn levels(frames: &[[f32; 2]]) -> [f32; 2] {
    [0, 1].map(|side| {
        (frames.iter().map(|it| it[side].powi(2)).sum::<f32>() / frames.len() as f32).sqrt()
    })
}

fn peak(frames: &[[f32; 2]]) -> f32 {
    frames.as_flattened().iter().map(|sample| sample.abs()).max_by(f32::total_cmp).unwrap()
}

/// Goes up with the pitch.
fn crossings(frames: &[[f32; 2]]) -> usize {
    frames.windows(2).filter(|pair| pair[0][0] * pair[1][0] < 0.0).count()
}

/// How many sounds start out of silence.
fn onsets(frames: &[[f32; 2]]) -> usize {
    let sounding: Vec<bool> = frames.chunks(480).map(|part| peak(part) > 0.0).collect();
    usize::from(sounding[0]) + sounding.windows(2).filter(|pair| !pair[0] && pair[1]).count()
}

#[test]
fn a_shot_is_louder_on_its_own_side() {
    let [left, right] = levels(&heard(with_events([shot(100.0)])));
    assert!(left > 3.0 * right && right > 0.0);
    let [left, right] = levels(&heard(with_events([shot(1500.0)])));
    assert!(right > 3.0 * left);
    let [left, right] = levels(&heard(with_events([shot(800.0)])));
    assert!((left / right - 1.0).abs() < 0.01);
}

#[test]
fn a_large_arena_is_heard_from_the_view_and_across_the_seam() {
    let from_the_seam = |x| {
        let mut scene = with_events([shot(x)]);
        Arc::make_mut(&mut scene.rules).arena.width = 16_000;
        scene.focus = Vec2::new(50.0, 450.0);
        levels(&heard(scene))
    };
    let [left, right] = from_the_seam(15_400.0);
    assert!(left > 2.0 * right);
    let [off_screen, _] = from_the_seam(14_900.0);
    assert!(off_screen > 0.0 && off_screen < left / 2.0);
    assert_eq!(from_the_seam(8_000.0), [0.0; 2]);
}

#[test]
fn a_thousand_explosions_at_once_do_not_clip() {
    let death = Event::death(YOU, Cause::Rock, Id(4), MIDDLE);
    let scene = with_events([blast(60.0), death].into_iter().cycle().take(1_000));
    let mut audio = Audio::silent();
    let frames = record(&mut audio, scene, 0.3);
    assert_eq!(lock(&audio.mixer).voices(), MAX_VOICES);
    assert!((0.8..=CEILING).contains(&peak(&frames)));
    let top = peak(&frames) * 0.99;
    let at_the_ceiling = frames.iter().filter(|frame| frame[0].abs() > top).count();
    assert!(at_the_ceiling < frames.len() / 50, "the peaks are flattened");
}

#[test]
fn a_larger_rock_breaks_lower_and_longer() {
    let [small, medium, large] = [15.0, 30.0, 60.0].map(|it| heard(with_events([blast(it)])));
    let pitch = |frames: &Recording| crossings(&frames[..9_600]);
    let length = |frames: &Recording| frames.iter().rposition(|frame| frame[0] != 0.0);
    assert!(pitch(&small) > pitch(&medium) && pitch(&medium) > pitch(&large));
    assert!(length(&small) < length(&medium) && length(&medium) < length(&large));
}

#[test]
fn the_pursuers_tone_rises_and_swells_as_it_nears() {
    let [far, near, close] = [440.0, 250.0, 60.0].map(|y| heard(with_pursuer(Vec2::Y * y)));
    assert!(crossings(&far) < crossings(&near) && crossings(&near) < crossings(&close));
    assert!(levels(&far)[0] < levels(&near)[0] && levels(&near)[0] < levels(&close)[0]);
}

#[test]
fn a_small_saucers_siren_is_higher_and_both_are_panned() {
    let [large, small] = [SaucerSize::Large, SaucerSize::Small].map(|size| {
        let (mut scene, mut saucer) = (quiet_scene(), SaucerView::default());
        (saucer.size, saucer.pos) = (size, Vec2::new(1_500.0, 100.0));
        scene.world.saucers.push(saucer);
        let frames = heard(scene);
        assert!(levels(&frames)[1] > 3.0 * levels(&frames)[0]);
        crossings(&frames)
    });
    assert!(small > 2 * large);
}

#[test]
fn the_engine_sounds_only_under_thrust() {
    assert_eq!(peak(&heard(quiet_scene())), 0.0);
    for thrust in [1.0, -1.0] {
        let mut scene = quiet_scene();
        scene.world.ships[0].thrust = thrust;
        assert!(levels(&heard(scene))[0] > 0.01);
    }
}

#[test]
fn the_heartbeat_quickens_through_a_wave_and_starts_again_with_the_next() {
    let mut audio = Audio::silent();
    let mut beats = |wave, rocks_left| {
        let mut scene = Scene::default();
        (scene.world.wave, scene.round.rocks_left) = (wave, rocks_left);
        record(&mut audio, scene.clone(), 1.5);
        onsets(&record(&mut audio, scene, 4.0))
    };
    let [early, middle, late, next] = [beats(1, 20), beats(1, 10), beats(1, 1), beats(2, 24)];
    assert!(early >= 3 && early < middle && middle < late && next == early);
}

#[test]
fn the_heartbeat_follows_the_work_done_though_rocks_multiply() {
    let mut audio = Audio::silent();
    let mut beats = |rocks_left, cleared| {
        let mut scene = Scene::default();
        (scene.round.rocks_left, scene.round.cleared) = (rocks_left, Some(cleared));
        onsets(&record(&mut audio, scene, 4.0))
    };
    assert!(beats(12, 0.0) + 2 < beats(20, 0.6));
}

#[test]
fn a_cleared_wave_gets_one_fanfare() {
    let (mut audio, mut scene) = (Audio::silent(), Scene::default());
    (scene.world.wave, scene.round.seconds) = (1, 30.0);
    let heard = [(1, 0.5), (0, 2.0), (0, 0.5)].map(|(rocks_left, seconds)| {
        scene.round.rocks_left = rocks_left;
        peak(&record(&mut audio, scene.clone(), seconds)) > 0.1
    });
    assert_eq!(heard, [false, true, false]);
}

#[test]
fn a_warning_sounds_each_second_and_a_new_life_once() {
    let (mut audio, mut scene) = (Audio::silent(), quiet_scene());
    let mut sounds = |scene: &Scene| peak(&record(&mut audio, scene.clone(), 0.9)) > 0.0;
    for (pursuer_in, expected) in
        [(Some(2.9), true), (Some(2.1), false), (Some(1.9), true), (None, false)]
    {
        scene.round.pursuer_in = pursuer_in;
        assert_eq!(sounds(&scene), expected, "{pursuer_in:?}");
    }
    for (lives, expected) in [(3, false), (4, true), (4, false), (3, false)] {
        scene.roster = vec![RosterEntry {
            ship: YOU,
            tally: Tally { lives, ..Tally::default() },
            ..RosterEntry::default()
        }];
        assert_eq!(sounds(&scene), expected, "{lives} lives");
    }
}

#[test]
fn a_cut_into_a_round_brings_no_fanfare_and_no_new_life() {
    let mut audio = Audio::silent();
    let mut sounds_after_a_cut = |wave, seconds, lives| {
        let roster = vec![RosterEntry {
            ship: YOU,
            tally: Tally { lives, ..Tally::default() },
            ..RosterEntry::default()
        }];
        let mut scene = Scene { you: Some(YOU), roster, ..Scene::default() };
        (scene.world.wave, scene.round.seconds) = (wave, seconds);
        audio.reset();
        peak(&record(&mut audio, scene, 1.5)) > 0.0
    };
    assert!(sounds_after_a_cut(1, 0.0, 3));
    assert!(!sounds_after_a_cut(4, 200.0, 5));
}

#[test]
fn the_end_of_a_round_is_heard() {
    for outcome in [Outcome::Won, Outcome::Lost] {
        assert!(peak(&heard(with_events([Event::end(outcome)]))) > 0.05);
    }
}

#[test]
fn a_pause_silences_the_game_but_not_the_menu() {
    let (mut audio, mut scene) = (Audio::silent(), with_pursuer(Vec2::X * 99.0));
    scene.world.events.push(blast(60.0));
    record(&mut audio, scene.clone(), 0.1);
    audio.hear(&scene, 0.0);
    drain(&audio, 0.2);
    assert_eq!(peak(&drain(&audio, 0.1)), 0.0);
    audio.cue(Cue::Accept);
    audio.hush();
    assert!(peak(&drain(&audio, 0.2)[4_800..]) > 0.03);
}

#[test]
fn a_countdown_beeps_within_its_second_and_ends_higher() {
    let [beep, go] = [Cue::Countdown, Cue::Go].map(|cue| {
        let mut audio = Audio::silent();
        audio.cue(cue);
        drain(&audio, 1.0)
    });
    assert!(peak(&beep) > 0.05 && peak(&beep[24_000..]) == 0.0);
    assert!(crossings(&go[..9_600]) > crossings(&beep[..9_600]));
}

#[test]
fn a_stalled_window_does_not_hum() {
    let mut audio = Audio::silent();
    record(&mut audio, with_pursuer(Vec2::X * 99.0), 0.1);
    assert!(peak(&drain(&audio, 0.8)) > 0.0);
    assert_eq!(peak(&drain(&audio, 0.1)), 0.0);
}

#[test]
fn volume_scales_the_sound() {
    let loudest = |set: fn(&mut Audio)| {
        let mut audio = Audio::silent();
        set(&mut audio);
        peak(&record(&mut audio, with_events([shot(800.0)]), 0.2))
    };
    let full = loudest(|_| {});
    assert_eq!(loudest(|audio| audio.set_volume(7.0)), full);
    assert_eq!(loudest(|audio| audio.set_volume(f32::NAN)), 0.0);
    assert_eq!(loudest(|audio| audio.set_volume(0.0)), 0.0);
    assert_eq!(loudest(|audio| audio.set_volume(0.5)), full / 4.0);
}

#[test]
fn a_place_that_is_not_a_number_spoils_no_sample() {
    let mut scene = with_pursuer(Vec2::NAN);
    scene.world.events.extend([shot(f64::NAN), shot(800.0)]);
    assert!((0.05..=CEILING).contains(&peak(&heard(scene))));
}
