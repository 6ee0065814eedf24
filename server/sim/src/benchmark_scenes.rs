//! Seeded scenes in which the AI is tried, by the benchmarks, the tests and the self-test.

use std::ops::Range;
use std::sync::Arc;

use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::Event;
use ejecta_shared::rng::Rng;
use ejecta_shared::rock::MAX_NEW_SPIN_DEGREES;
use ejecta_shared::rules::{Mode, PlacedPursuer, PlacedRock, PlacedSaucer, PlacedShip, Rules};
use ejecta_shared::state::{Aim, Cause, PURSUER_RADIUS, SaucerSize};
use ejecta_shared::time::ticks;

use crate::game::Game;

const TRIALS_STREAM: u64 = 3;
const PACK_STREAM: u64 = 4;
const PACK_SPEED: f64 = 260.0;
const CHASE_SPEED: f64 = 240.0;
const CHASE_HEAD_START: f64 = 400.0;
const CHASE_DRIFT: Range<f64> = 0.0..120.0;
/// As in a new field. They stand here so that the figures compare from release to release.
const CHASE_ROCK_RADIUS: Range<f64> = 14.0..64.0;
const CHASE_ROCK_SPEED: Range<f64> = 20.0..90.0;
/// No rock starts this near the pursuer's hull.
const CHASE_CLEARING: f64 = 120.0;
/// From this far apart at the start, a pursuer is not yet touching a parked ship.
const PARKED_HEAD_START: f64 = 40.0;
const SHOOTING_SECONDS: f64 = 8.0;
const WALL_THICKNESS: f64 = 40.0;
const WALL_ROCKS: u32 = 10;

/// An empty sandbox with a pursuer at rest and a ship that has one life and is immune to rocks.
pub fn duel(pursuer: Vec2, ship: Vec2) -> Rules {
    let mut rules = Rules { mode: Mode::Sandbox, ..Rules::default() };
    rules.place.pursuer.push(PlacedPursuer { pos: pursuer, vel: Vec2::ZERO });
    let (immune, lives) = (vec![Cause::Rock], Some(1));
    rules.place.ship.push(PlacedShip { pos: ship, immune, lives, ..PlacedShip::default() });
    rules
}

/// A fast pursuer, and a ship that drifts through a new field of `rocks`.
pub fn chase(seed: u64, rocks: usize) -> Rules {
    let mut rng = Rng::new(seed, TRIALS_STREAM);
    let mut rules = duel_anywhere(&mut rng, CHASE_HEAD_START);
    rules.pursuer.max_speed = CHASE_SPEED;
    rules.place.ship[0].vel = rng.direction() * rng.between(CHASE_DRIFT);
    let pursuer = rules.place.pursuer[0].pos;
    while rules.place.rock.len() < rocks {
        let radius = rng.between(CHASE_ROCK_RADIUS);
        let pos = place_beyond(&mut rng, &rules, pursuer, radius + PURSUER_RADIUS + CHASE_CLEARING);
        let vel = rng.direction() * rng.between(CHASE_ROCK_SPEED);
        let spin = rng.between(-1.0..1.0) * MAX_NEW_SPIN_DEGREES;
        let rock = PlacedRock { pos, vel, radius: Some(radius), outline: None, spin };
        rules.place.rock.push(rock);
    }
    rules
}

/// A [`chase`] with three faster pursuers, which all start clear of the ship and the rocks.
pub fn three_on_one(seed: u64, rocks: usize, pack: bool) -> Rules {
    let (mut rules, mut rng) = (chase(seed, rocks), Rng::new(seed, PACK_STREAM));
    (rules.pursuer.max_speed, rules.pursuer.pack) = (PACK_SPEED, pack);
    while rules.place.pursuer.len() < 3 {
        let pos = place_beyond(&mut rng, &rules, rules.place.ship[0].pos, CHASE_HEAD_START);
        let clearing = CHASE_ROCK_RADIUS.end + 2.0 * PURSUER_RADIUS;
        if rules.place.rock.iter().all(|rock| rules.torus().distance(pos, rock.pos) > clearing) {
            rules.place.pursuer.push(PlacedPursuer { pos, vel: Vec2::ZERO });
        }
    }
    rules
}

/// A fast pursuer and a ship at rest, anywhere in an empty arena.
pub fn parked(seed: u64) -> Rules {
    let mut rules = duel_anywhere(&mut Rng::new(seed, TRIALS_STREAM), PARKED_HEAD_START);
    rules.pursuer.max_speed = CHASE_SPEED;
    rules
}

/// A wall up the middle of the arena, with the pursuer and the ship close to it on either side.
/// It leaves a `gap` at the seam of top and bottom; with none, the only way is over the side seam.
pub fn wall(seed: u64, gap: f64) -> Rules {
    let mut rng = Rng::new(seed, TRIALS_STREAM);
    let size = Rules::default().torus().size();
    let mut beside = |side: f64| {
        size / 2.0 + Vec2::new(side * rng.between(60.0..300.0), rng.between(-300.0..300.0))
    };
    let mut rules = duel(beside(-1.0), beside(1.0));
    let height = (size.y - gap) / f64::from(WALL_ROCKS);
    rules.place.rock.extend((0..WALL_ROCKS).map(|course| {
        let pos = Vec2::new(size.x / 2.0, gap / 2.0 + (f64::from(course) + 0.5) * height);
        block(pos, Vec2::new(WALL_THICKNESS, height))
    }));
    rules
}

/// A rectangular rock at rest.
pub fn block(pos: Vec2, size: Vec2) -> PlacedRock {
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
    let outline = Some(corners.map(|corner| Vec2::from(corner) * size).to_vec());
    PlacedRock { pos, outline, ..PlacedRock::default() }
}

/// A small saucer at rest that ranges on a ship, which is `distance` away and drifts at `speed`.
pub fn ranging(seed: u64, distance: f64, speed: f64) -> Rules {
    let mut rng = Rng::new(seed, TRIALS_STREAM);
    let mut rules = Rules { mode: Mode::Sandbox, ..Rules::default() };
    let (pos, size, aim) = (rng.place(rules.torus()), SaucerSize::Small, Some(Aim::Ranging));
    rules.place.saucer.push(PlacedSaucer { pos, vel: Vec2::ZERO, size, aim });
    rules.place.ship.push(PlacedShip {
        pos: rules.torus().wrap(pos + rng.direction() * distance),
        vel: rng.direction() * speed,
        heading: rng.between(0.0..360.0),
        immune: vec![Cause::Saucer],
        ..PlacedShip::default()
    });
    rules
}

/// Which shot kills a ship, counted from 1, if one does within a few seconds.
pub fn fatal_shot(rules: Rules, seed: u64) -> Option<usize> {
    let (mut game, mut missiles) = (Game::new(Arc::new(rules), seed, &[]), Vec::new());
    for _ in 0..ticks(SHOOTING_SECONDS) {
        game.step(&[]);
        for event in game.world().events() {
            match *event {
                Event::Shot { missile, .. } => missiles.push(missile),
                Event::Death { by, .. } => return Some(missiles.binary_search(&by).ok()? + 1),
                _ => {}
            }
        }
    }
    None
}

#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub seconds: f64,
    pub left_whole: bool,
    pub legs: u32,
}

/// The first saucer's visit to a field of `rocks` with no pilot in it.
pub fn visit(seed: u64, rocks: u32) -> Visit {
    let mut rules = Rules { mode: Mode::Sandbox, ..Rules::default() };
    (rules.rocks.count, rules.saucer.count) = (Some(rocks), Some(1));
    let mut game = Game::new(Arc::new(rules), seed, &[]);
    while game.world().saucers().is_empty() {
        game.step(&[]);
    }
    let (came, mut leg, mut legs) = (game.world().tick(), None, 0);
    while let Some(saucer) = game.world().saucers().first() {
        legs += u32::from(leg.replace(saucer.trajectory) != Some(saucer.trajectory));
        game.step(&[]);
    }
    let downed = game.world().events().iter().any(|event| matches!(event, Event::Downed { .. }));
    Visit { seconds: game.world().tick().seconds_since(came), left_whole: !downed, legs }
}

fn duel_anywhere(rng: &mut Rng, head_start: f64) -> Rules {
    let defaults = Rules::default();
    let pursuer = rng.place(defaults.torus());
    let mut rules = duel(pursuer, place_beyond(rng, &defaults, pursuer, head_start));
    rules.place.ship[0].heading = rng.between(0.0..360.0);
    rules
}

fn place_beyond(rng: &mut Rng, rules: &Rules, centre: Vec2, distance: f64) -> Vec2 {
    loop {
        let pos = rng.place(rules.torus());
        if rules.torus().distance(centre, pos) > distance {
            return pos;
        }
    }
}
