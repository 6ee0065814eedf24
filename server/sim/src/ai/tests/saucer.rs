use ejecta_shared::flight::{Axis, Controls};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::Event;
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::{Difficulty, Mode, PlacedSaucer, PlacedShip, Rules};
use ejecta_shared::state::{Aim, Cause, Controller, SaucerSize};

use super::Run;
use crate::benchmark_scenes;

/// A small saucer at rest in the middle, and ships at rest at these offsets from it.
fn gallery(aim: Option<Aim>, ships: &[[f64; 2]]) -> Rules {
    let mut rules = Rules { mode: Mode::Sandbox, ..Rules::default() };
    let pos = rules.torus().size() / 2.0;
    rules.place.saucer.push(PlacedSaucer { pos, vel: Vec2::ZERO, size: SaucerSize::Small, aim });
    rules.place.ship.extend(ships.iter().map(|&offset| PlacedShip {
        pos: pos + Vec2::from(offset),
        immune: vec![Cause::Saucer],
        ..PlacedShip::default()
    }));
    rules
}

fn bulletproof(mut rules: Rules) -> Rules {
    rules.place.ship[0].immune.push(Cause::Missile);
    rules
}

/// The least gap, over a missile's life, between the ship and the circle that the missile could be on.
fn least_gap(rules: &Rules, fired_after: f64) -> f64 {
    let (saucer, ship) = (&rules.place.saucer[0], &rules.place.ship[0]);
    let size = rules.torus().size();
    let gap = |flight: f64| {
        let offset = ship.pos - saucer.pos + (ship.vel - saucer.vel) * (fired_after + flight);
        let nearest = (offset + size / 2.0).rem_euclid(size) - size / 2.0;
        nearest.length() - (saucer.size.radius() + 2.0 + rules.saucer.shot_speed * flight)
    };
    (0..=2_500).map(|millisecond| gap(f64::from(millisecond) / 1e3)).fold(f64::INFINITY, f64::min)
}

#[test]
fn exact_aim_from_a_moving_saucer_hits_every_drifting_ship_that_can_be_hit() {
    let (mut rng, mut hits, mut out_of_range) = (Rng::new(1, 0), 0, 0);
    for seed in 0..1_000 {
        let mut rules = gallery(Some(Aim::Exact), &[[0.0; 2]]);
        rules.saucer.shot_speed = rng.between(100.0..400.0);
        let (torus, saucer, ship) =
            (rules.torus(), &mut rules.place.saucer[0], &mut rules.place.ship[0]);
        (saucer.pos, saucer.vel) = (rng.place(torus), rng.direction() * rng.between(0.0..200.0));
        (ship.pos, ship.vel) = (rng.place(torus), rng.direction() * rng.between(0.0..800.0));
        let mut run = Run::new(rules.clone(), seed);
        let fires_at = run.game.world().saucers()[0].fires_at;
        let fired_after = fires_at.seconds_since(run.game.world().tick());
        let gap = least_gap(&rules, fired_after);

        run.play(fired_after).step();
        let (world, aim) = (run.game.world(), run.aims()[0]);
        let on_top = torus.distance(
            world.saucers()[0].trajectory.at(torus, fires_at),
            world.ships()[0].flight.pos,
        ) < 40.0;
        if gap > 1.0 {
            assert_eq!(aim, Aim::Random, "seed {seed}");
            out_of_range += 1;
        } else if gap < -1.0 && !on_top {
            // Only the first missile counts, so it flies on in a world with no AI.
            let mut world = world.clone();
            let missile = world.missiles()[0].id;
            let kills = |event: &Event| matches!(event, Event::Death { by, .. } if *by == missile);
            let hit = (0..150).any(|_| {
                world.step(&Default::default());
                world.events().iter().any(kills)
            });
            assert!(hit && aim == Aim::Exact, "seed {seed}");
            hits += 1;
        }
    }
    assert!(hits > 700 && out_of_range > 20, "{hits} and {out_of_range}");
}

#[test]
fn a_saucer_fires_at_the_ship_that_it_can_hit_soonest() {
    let mut rules = gallery(Some(Aim::Exact), &[[-200.0, 0.0], [450.0, 0.0]]);
    (rules.place.ship[0].vel.x, rules.place.ship[1].vel.x) = (-150.0, -200.0);
    let mut run = Run::new(rules, 1);
    assert_eq!(run.first_death(3.0), Some(Cause::Missile));
    assert!(run.game.world().ships()[0].alive);
}

#[test]
fn a_tie_favours_no_ship() {
    let first_survives = |&seed: &u64| {
        let mut run = Run::new(gallery(Some(Aim::Exact), &[[-200.0, 0.0], [200.0, 0.0]]), seed);
        run.first_death(3.0);
        run.game.world().ships()[0].alive
    };
    assert!((35..=65).contains(&(0..100).filter(first_survives).count()));
}

#[test]
fn a_shielded_ship_draws_no_aimed_shot() {
    let mut run = Run::new(gallery(Some(Aim::Exact), &[]), 1);
    run.game.join("Ada", Controller::Pilot);
    assert_eq!(run.play(3.2).aims(), [Aim::Random; 6]);
    assert!(run.play(1.0).aims().contains(&Aim::Exact));
}

#[test]
fn a_saucer_aims_as_its_size_and_the_difficulty_say() {
    let aims = |size, difficulty, seconds| {
        let mut rules = bulletproof(gallery(None, &[[200.0, 0.0]]));
        (rules.place.saucer[0].size, rules.difficulty) = (size, difficulty);
        Run::new(rules, 1).play(seconds).aims()
    };
    let (random, ranging, exact) = (Aim::Random, Aim::Ranging, Aim::Exact);
    assert_eq!(aims(SaucerSize::Small, Difficulty::Normal, 1.5), [random, ranging, ranging]);
    assert_eq!(aims(SaucerSize::Small, Difficulty::Hard, 1.5), [random, exact, exact]);
    let large = aims(SaucerSize::Large, Difficulty::Normal, 50.0);
    let count = |aim| large.iter().filter(|&&shot| shot == aim).count();
    assert_eq!((count(exact), count(random)), (5, 95));
}

#[test]
fn ranging_seldom_hits_a_drifting_ship_at_once_and_always_within_five_shots() {
    let fatal = |seed| {
        benchmark_scenes::fatal_shot(benchmark_scenes::ranging(seed, 250.0, 100.0), seed).unwrap()
    };
    let shots: Vec<_> = (0..200).map(fatal).collect();
    assert!(shots.iter().all(|&shot| shot <= 5));
    assert!(shots.iter().filter(|&&shot| shot == 1).count() < 30);
}

#[test]
fn a_pilot_who_thrusts_between_shots_is_not_ranged() {
    let hit_within_five_shots = |thrust: f64| {
        let mut rules = gallery(Some(Aim::Ranging), &[[-200.0, 300.0]]);
        (rules.place.ship[0].vel.x, rules.place.ship[0].heading) = (100.0, 0.0);
        let mut run = Run::new(rules, 1);
        [1.0, -1.0].into_iter().cycle().take(7).any(|way| {
            run.controls =
                Some(Controls { thrust: Axis::new(thrust * way), ..Controls::default() });
            run.first_death(0.5).is_some()
        })
    };
    assert!(hit_within_five_shots(0.0));
    assert!(hit_within_five_shots(0.02));
    assert!(!hit_within_five_shots(0.2));
}

#[test]
fn saucers_cross_a_field_of_thirty_rocks_in_a_few_legs() {
    let visits: Vec<_> = (0..40).map(|seed| benchmark_scenes::visit(seed, 30)).collect();
    assert!(visits.iter().filter(|visit| visit.left_whole).count() >= 30);
    assert!(visits.iter().map(|visit| visit.legs).sum::<u32>() < 40 * 7);
}
