use std::io::{self, Cursor};
use std::path::Path;
use std::sync::{Arc, Mutex};

use ejecta_config::RulesArgs;
use ejecta_shared::flight::{Axis, Controls};
use ejecta_shared::pilot::{Drawing, Event, Id, Observation, Outcome, Vec2};
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::{Mode, Rules, WaveRules};
use ejecta_shared::state::Controller;
use ejecta_shared::time::ticks;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::game::Game;
use ejecta_sim::trace::{BotAnswer, Reply};
use serde_json::{Value, json};

use super::block::{Block, Index, signature};
use super::frame::Frame;
use super::limits::{MAX_ADDITIONS_BYTES, MAX_DRAWINGS, MAX_LIST, MAX_OTHER_THINGS};
use super::table::Table;
use super::{BlockSink, Death, Problem, Recorder, Replay, event};

/// What the coarsest stored place may be out by, beam and all.
const TOLERANCE: f64 = 0.07;
const BUSY: &[(&str, &str)] = &[
    ("ship.lives", "99"),
    ("pursuer.planner", "straight"),
    ("rocks.collisions", "bounce"),
    ("saucer.count", "2"),
    ("place.pursuer", "[{ pos = [10, 10] }]"),
];

fn game(settings: &[(&str, &str)]) -> Game {
    let rules = RulesArgs::default().load_over(settings).unwrap().rules;
    Game::new(Arc::new(rules), 7, &[("Ada", Controller::Pilot)])
}

fn observe(game: &Game) -> Observation {
    let mut seen = Observation::default();
    game.world().observe(&mut seen);
    seen
}

fn shown(replay: &Replay) -> Observation {
    let mut seen = Observation::default();
    replay.observe(|_| true, &mut seen);
    seen
}

/// A file in memory.
#[derive(Clone, Debug)]
struct Tape(Arc<Mutex<Vec<u8>>>);

impl Tape {
    fn new() -> Tape {
        Tape(Arc::new(Mutex::new(signature())))
    }

    fn recorder(&self, game: &Game) -> Recorder {
        Recorder::new(Path::new("tape"), Box::new(self.clone()), game.world()).unwrap()
    }

    fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap().clone()
    }

    fn open(&self) -> Replay {
        reopen(&self.bytes()).unwrap()
    }
}

impl BlockSink for Tape {
    fn push(&mut self, block: Block) -> io::Result<bool> {
        self.0.lock().unwrap().extend(block.pack(&zstd::bulk::compress(&block.bytes, 6)?)?);
        Ok(true)
    }

    fn finish(mut self: Box<Self>, last: Block) -> io::Result<()> {
        if last.frames > 0 { self.push(last).map(drop) } else { Ok(()) }
    }
}

struct Recording {
    tape: Tape,
    /// What the world showed at each position.
    truth: Vec<Observation>,
}

/// Flies every ship at random, with `meddle` called before each step.
fn record(length: u32, mut meddle: impl FnMut(&mut Game, u32)) -> Recording {
    let (tape, mut game, mut rng) = (Tape::new(), game(BUSY), Rng::new(1, 0));
    let mut recorder = tape.recorder(&game);
    let mut truth = vec![observe(&game)];
    for tick in 0..length {
        meddle(&mut game, tick);
        let mut axis = || Axis::new(rng.between(-0.7..1.0));
        let (thrust, turn) = (axis(), axis());
        let held = Controls {
            thrust,
            turn,
            fire: true,
            hyperspace: true,
            steer: [thrust, turn],
            invincible: false,
        };
        game.step(&game.world().ships().iter().map(|ship| (ship.id, held)).collect::<Vec<_>>());
        recorder.record(game.world()).unwrap();
        truth.push(observe(&game));
    }
    recorder.finish().unwrap();
    Recording { tape, truth }
}

/// Numbers may be a whole lap or turn apart, since rounding may carry one across the seam.
fn alike(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(x), Value::Number(y)) if x.is_f64() => {
            let gap = (x.as_f64().unwrap() - y.as_f64().unwrap()).abs();
            [0.0, 360.0, 900.0, 1600.0].iter().any(|lap| (gap - lap).abs() <= TOLERANCE)
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| alike(a, b))
        }
        (Value::Object(a), Value::Object(b)) => a.iter().all(|(key, a)| alike(a, &b[key])),
        _ => a == b,
    }
}

fn assert_shows(replay: &Replay, events: Vec<Event>, truth: &Observation) {
    let mut seen = shown(replay);
    seen.events = events;
    let (seen, truth) = (json!(seen), json!(truth));
    assert!(alike(&seen, &truth), "at {}:\n{seen}\n{truth}", replay.position());
}

fn assert_seeks(replay: &mut Replay, position: usize, truth: &[Observation]) {
    replay.seek(position as f64).unwrap();
    assert_shows(replay, truth[position].events.clone(), &truth[position]);
}

fn assert_plays_through(recording: &Recording) -> Replay {
    let mut replay = recording.tape.open();
    assert_eq!(replay.length() + 1, recording.truth.len() as u64);
    for (position, truth) in recording.truth.iter().enumerate() {
        let events = replay.play_to(position as f64).unwrap();
        assert_shows(&replay, events, truth);
    }
    replay
}

#[test]
fn a_replay_of_a_campaign_shows_its_rocks_pods_pickups_and_earth() {
    let mut rules = Rules::preset(Mode::Campaign, Default::default());
    let wave = rules.campaign.waves()[5].clone();
    let wave = WaveRules {
        rocks: 30,
        field: 20,
        iron: 0.3,
        ice: 0.3,
        saucers: 3,
        impactors: 20.0,
        armour: 200,
        ..wave
    };
    (rules.campaign.wave, rules.ship.lives) = (vec![wave], 6);
    let recording = record(ticks(45.0), |game, tick| {
        if tick == 0 {
            game.join("Bo", Controller::Pilot);
            game.restart(Arc::new(rules.clone()));
        }
    });
    let all = json!(recording.truth).to_string();
    for part in ["\"impact\"", "\"spawn_in\"", "\"turret\"", "\"ice\"", "\"pickups\":[{"] {
        assert!(all.contains(part), "{part}");
    }
    let mut replay = recording.tape.open();
    for (position, truth) in recording.truth.iter().enumerate() {
        let events = replay.play_to(position as f64).unwrap();
        assert_eq!(events.len(), truth.events.len());
        assert_shows(&replay, truth.events.clone(), truth);
    }
}

#[test]
fn a_replay_of_a_hunt_shows_its_lunges_its_sides_and_its_clock() {
    let recording = record(ticks(30.0), |game, tick| {
        if tick == 0 {
            game.join("Bo", Controller::Pilot);
            game.restart(Arc::new(Rules::preset(Mode::Hunt, Default::default())));
        }
    });
    let events = json!(recording.truth.iter().flat_map(|it| &it.events).collect::<Vec<_>>());
    for kind in ["lunge", "stun"] {
        assert!(events.as_array().unwrap().iter().any(|event| event["kind"] == kind), "{kind}");
    }
    let mut replay = recording.tape.open();
    for (position, truth) in recording.truth.iter().enumerate() {
        let events = replay.play_to(position as f64).unwrap();
        assert_eq!(events.len(), truth.events.len());
        assert_shows(&replay, truth.events.clone(), truth);
    }
    assert!(replay.contest().unwrap().is_duel && shown(&replay).clock.is_some());
}

#[test]
fn a_replay_shows_every_tick_and_event_of_its_game() {
    let recording = record(ticks(25.0), |_, _| {});
    let events = json!(recording.truth.iter().flat_map(|it| &it.events).collect::<Vec<_>>());
    for kind in ["laser", "break", "shot", "death", "spawn", "jump", "score"] {
        assert!(events.as_array().unwrap().iter().any(|event| event["kind"] == kind), "{kind}");
    }
    assert!(!assert_plays_through(&recording).is_cut());
}

#[test]
fn pilots_come_and_go_and_rules_change_within_one_replay() {
    let recording = record(400, |game, tick| match tick {
        50 | 60 | 90 => drop(game.join(&format!("Late {tick}"), Controller::Pilot)),
        80 => drop(game.leave(game.world().ships()[1].id)),
        150 => game.restart(game.world().rules().clone()),
        250 => game.restart(Arc::new(Rules { mode: Mode::Sandbox, ..Rules::default() })),
        _ => {}
    });
    let mut replay = assert_plays_through(&recording);
    assert_eq!(replay.rules().mode, Mode::Sandbox);
    assert!((replay.round().seconds - 2.5).abs() < 1e-9);
    let seats: Vec<_> = replay.roster().iter().map(|it| (it.name.to_string(), it.seat)).collect();
    assert_eq!(seats, [("Ada".into(), 0), ("Late 60".into(), 2), ("Late 90".into(), 1)]);
    replay.seek(100.0).unwrap();
    assert_eq!(replay.rules().mode, Mode::Waves);
}

#[test]
fn a_seek_lands_on_the_same_state_from_anywhere() {
    let recording = record(ticks(15.0), |game, tick| {
        if tick < 40 {
            game.join("Crowd", Controller::Pilot);
        }
    });
    let index = Index::scan(&mut recording.tape.bytes().as_slice()).unwrap();
    assert!(index.entries.iter().filter(|entry| entry.key).count() >= 3);
    let (mut replay, mut rng) = (recording.tape.open(), Rng::new(2, 0));
    for _ in 0..60 {
        assert_seeks(&mut replay, rng.whole(0..=ticks(15.0)) as usize, &recording.truth);
    }
    for (wild, nearest) in [(f64::NAN, 0.0), (1e300, 900.0), (-3.0, 0.0)] {
        replay.seek(wild).unwrap();
        assert_eq!(replay.position(), nearest);
    }
}

#[test]
fn between_ticks_things_are_part_of_the_way() {
    let recording = record(20, |_, _| {});
    let mut replay = recording.tape.open();
    replay.seek(10.25).unwrap();
    let (seen, torus) = (shown(&replay), replay.rules().torus());
    let (from, to) = (&recording.truth[10], &recording.truth[11]);
    let is_between = |seen, from, to| torus.distance(seen, torus.lerp(from, to, 0.25)) < 0.001;
    assert!(is_between(seen.ships[0].pos, from.ships[0].pos, to.ships[0].pos));
    assert!(is_between(seen.rocks[0].pos, from.rocks[0].pos, to.rocks[0].pos));
    assert!(is_between(seen.pursuers[0].pos, from.pursuers[0].pos, to.pursuers[0].pos));
    let heading = 0.75 * from.ships[0].heading + 0.25 * to.ships[0].heading;
    assert!((seen.ships[0].heading - heading).abs() < 1e-9);
}

#[test]
fn a_minute_of_one_pilot_takes_under_100_kb() {
    let tape = Tape::new();
    let mut game = game(&[("ship.lives", "99"), ("rocks.count", "40"), ("pursuer.effort", "100")]);
    game.engage_autopilot(game.world().ships()[0].id, Skill::default());
    let mut recorder = tape.recorder(&game);
    for _ in 0..ticks(60.0) {
        game.step(&[]);
        recorder.record(game.world()).unwrap();
    }
    recorder.finish().unwrap();
    let bytes = tape.bytes().len();
    assert!(bytes < 100_000, "{bytes}");
}

fn reopen(bytes: &[u8]) -> Result<Replay, Problem> {
    Replay::new(Path::new("tape"), Cursor::new(bytes.to_vec())).map_err(|error| error.problem)
}

#[test]
fn a_file_cut_anywhere_plays_up_to_the_cut() {
    let recording = record(200, |_, _| {});
    let bytes = recording.tape.bytes();
    let mut lengths = vec![];
    for cut in (16..bytes.len()).step_by(13) {
        match reopen(&bytes[..cut]) {
            Ok(mut replay) => {
                lengths.push(replay.length());
                assert_seeks(&mut replay, lengths[lengths.len() - 1] as usize, &recording.truth);
            }
            Err(problem) => assert!(lengths.is_empty() && matches!(problem, Problem::Empty)),
        }
    }
    lengths.dedup();
    assert_eq!(lengths, [0, 60, 120, 180]);
    assert!(reopen(&bytes[..bytes.len() - 1]).unwrap().is_cut());
}

#[test]
fn any_damaged_byte_is_refused_when_the_file_is_opened() {
    let recording = record(70, |_, _| {});
    let bytes = recording.tape.bytes();
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x10;
        match (at, Index::scan(&mut damaged.as_slice()).unwrap_err()) {
            (..14, Problem::Foreign) | (14..16, Problem::TooNew(_)) => {}
            (16.., Problem::Damaged { sound_bytes, .. }) => assert!(sound_bytes <= at as u64),
            (_, other) => panic!("byte {at}: {other}"),
        }
    }
    for foreign in [&b""[..], b"mode = \"classic\"\n", &[0; 999]] {
        assert!(matches!(reopen(foreign), Err(Problem::Foreign)));
    }
}

/// A file of these frames, each in a block of its own and under sound checksums.
fn forge(frames: impl IntoIterator<Item = Frame>) -> Result<Replay, Problem> {
    let mut tape = Tape::new();
    for (number, frame) in frames.into_iter().enumerate() {
        let mut block = Block { key: number == 0, frames: 1, bytes: Vec::new() };
        frame.encode(&mut block.bytes).unwrap();
        tape.push(block).unwrap();
    }
    reopen(&tape.bytes())
}

fn with_rules(json: &str) -> Frame {
    Frame { rules: Some(json.to_owned()), ..Frame::default() }
}

fn with_spawns(count: usize) -> Frame {
    let events = (0..count).map(|_| event::Event::Spawn { ship: 1 }).collect();
    Frame { events, ..Frame::default() }
}

#[test]
fn what_a_later_release_adds_is_skipped() {
    let rules = r#"{"mode":"duel","mines":{"count":3},"arena":{"width":2000,"depth":9}}"#;
    let later = |frame| Frame { additions: b"mines, and what befell them".into(), ..frame };
    let mut replay = forge([with_rules(rules), with_spawns(2)].map(later)).unwrap();
    assert_eq!((replay.rules().mode, replay.rules().arena.width), (Mode::Waves, 2_000));
    assert_eq!(replay.play_to(1.0).unwrap().len(), 2);
}

#[test]
fn a_forged_frame_past_a_limit_is_refused() {
    let long_rules = with_rules(&format!("{{{}}}", " ".repeat(Rules::MAX_JSON_BYTES)));
    for frame in [long_rules, with_rules(r#"{"arena":{"width":0}}"#), with_spawns(MAX_LIST + 1)] {
        assert!(matches!(forge([frame]), Err(Problem::Damaged { .. })));
    }
}

#[test]
fn neither_things_nor_events_pile_up_without_end() {
    let half = MAX_OTHER_THINGS as u64 / 2;
    let more_pursuers = |batch: u64| {
        let pursuers = Table::default().changes((0..half).map(|id| (batch * half + id, None)));
        Frame { pursuers, ..Frame::default() }
    };
    let mut replay = forge((0..3).map(more_pursuers)).unwrap();
    replay.seek(1.0).unwrap();
    assert!(replay.seek(2.0).unwrap_err().to_string().contains("too many things"));

    let mut replay = forge((0..9).map(|_| with_spawns(4_000))).unwrap();
    assert_eq!(replay.play_to(8.0).unwrap().len(), 10_000);
}

#[test]
fn a_game_too_large_to_read_back_ends_its_replay_and_leaves_it_sound() {
    let (tape, mut game) = (Tape::new(), game(&[("mode", "sandbox")]));
    let mut recorder = tape.recorder(&game);
    game.step(&[]);
    recorder.record(game.world()).unwrap();

    let mut crowded = Rules::clone(game.world().rules());
    crowded.place.saucer = vec![Default::default(); MAX_OTHER_THINGS + 1];
    game.restart(Arc::new(crowded));
    assert!(recorder.record(game.world()).unwrap_err().to_string().contains("too many things"));
    recorder.record(game.world()).unwrap();
    assert_eq!(tape.open().length(), 1);
}

/// The trace is that of the recorded game, thinned to one tick for each kind of event.
#[test]
fn a_replay_of_the_first_format_still_shows_its_game() {
    assert_eq!(play_sample("replay-1").round().outcome, Outcome::Lost);
    for (name, mode) in [("replay-1-hunt", Mode::Hunt), ("replay-1-campaign", Mode::Campaign)] {
        assert_eq!(play_sample(name).rules().mode, mode);
    }
}

fn play_sample(name: &str) -> Replay {
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name);
    let mut replay = reopen(&std::fs::read(sample.with_extension("ejr")).unwrap()).unwrap();
    let trace = std::fs::read_to_string(sample.with_extension("jsonl")).unwrap();
    for line in trace.lines() {
        let mut truth: Value = serde_json::from_str(line).unwrap();
        let position = truth["tick"].as_f64().unwrap();
        replay.seek(position - 1.0).unwrap();
        let events = replay.play_to(position).unwrap();
        let mut seen = shown(&replay);
        seen.events = events;
        let mut seen = json!(seen);
        // A tick's newer kinds of event are stored after the others.
        for events in
            [&mut truth, &mut seen].into_iter().filter_map(|it| it["events"].as_array_mut())
        {
            events.sort_by_key(|event| event["kind"].to_string());
        }
        assert!(alike(&truth, &seen), "{truth}\n{seen}");
    }
    assert_eq!(replay.position(), replay.length() as f64);
    replay
}

#[test]
fn deaths_are_found_where_they_are_played() {
    let Recording { tape, truth } = record(1_500, |_, _| {});
    let deaths = truth.iter().zip(0..).flat_map(|(seen, position)| {
        seen.events.iter().filter_map(move |event| match *event {
            Event::Death { ship, .. } => Some(Death { position, ship }),
            _ => None,
        })
    });
    let (deaths, mut replay) = (deaths.collect::<Vec<_>>(), tape.open());
    assert!(deaths.len() > 1);
    assert_eq!(replay.find_deaths(), deaths);
    assert_eq!(replay.find_deaths(), deaths);
}

#[test]
fn drawings_stand_until_they_change_and_the_largest_fit_in_a_frame() {
    let answer = |ship, letter: &str| {
        let (mut draw, far) = (Drawing::default(), Vec2::splat(-999_999.9));
        (0..Drawing::MAX_SHAPES).for_each(|_| draw.text(far, &letter.repeat(99), Some(0)));
        BotAnswer { ship: Id(ship), tick: 0, reply: Reply { draw, ..Reply::default() } }
    };
    let crowd: Vec<_> = (1..40).map(|ship| answer(ship, "𐐷")).collect();
    let kept = &crowd[..MAX_DRAWINGS];
    assert!(serde_json::to_vec(kept).unwrap().len() < MAX_ADDITIONS_BYTES / 2);
    let one = [answer(2, "a")];
    let (tape, mut game) = (Tape::new(), game(&[]));
    let mut recorder = tape.recorder(&game);
    for answers in [&one[..], &one, &crowd, &one, &[]] {
        game.step(&[]);
        recorder.record_answered(game.world(), answers).unwrap();
    }
    recorder.finish().unwrap();
    let mut replay = tape.open();
    for (position, answers) in [(5, &[][..]), (4, &one), (3, kept), (2, &one), (0, &[])] {
        replay.seek(position.into()).unwrap();
        let drawn: Vec<_> = answers.iter().map(|it| (it.ship, it.reply.draw.clone())).collect();
        assert!(replay.drawings() == drawn, "{position}");
    }
}
