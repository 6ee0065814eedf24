//! Whom a pursuer catches, and how.

use ejecta_shared::flight::{Axis, Controls};
use ejecta_shared::geometry::{Vec2, turn_between};
use ejecta_shared::pilot::Event;
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::{
    Collisions, Key, PlacedPursuer, PlacedRock, PlacedShip, Planner, Prediction, Rules,
};
use ejecta_shared::state::{Aim, Cause, Controller};

use super::Run;
use crate::benchmark_scenes::{self, block, duel};

const CAUGHT: Option<Cause> = Some(Cause::Pursuer);

/// How many of the chases end in a capture, and how many have a smash.
fn tally(chases: u64, scene: impl Fn(u64) -> Rules) -> (u64, u64) {
    (0..chases).fold((0, 0), |(caught, smashed), seed| {
        let mut run = Run::new(scene(seed), seed);
        let death = run.first_death(20.0);
        (caught + u64::from(death == CAUGHT), smashed + u64::from(run.smashes() > 0))
    })
}

fn with(mut rules: Rules, adjust: impl Fn(&mut Rules)) -> Rules {
    adjust(&mut rules);
    rules
}

#[test]
fn it_slips_through_eighty_rocks_with_no_smash() {
    assert_eq!(tally(40, |seed| benchmark_scenes::chase(seed, 80)), (40, 0));
}

#[test]
fn straight_ignores_rocks_and_classic_smashes_far_fewer() {
    let [straight, classic] = [Planner::Straight, Planner::Classic].map(|planner| {
        tally(30, |seed| {
            with(benchmark_scenes::chase(seed, 30), |rules| rules.pursuer.planner = planner)
        })
    });
    assert!(straight.0 == 30 && classic.0 >= 28, "{straight:?} and {classic:?}");
    assert!(straight.1 >= 15 && classic.1 * 2 < straight.1, "{straight:?} and {classic:?}");
}

#[test]
fn only_classic_does_not_see_across_a_seam() {
    for (planner, way) in [(Planner::Rrt, -1.0), (Planner::Straight, -1.0), (Planner::Classic, 1.0)]
    {
        let mut rules = duel(Vec2::new(200.0, 450.0), Vec2::new(1400.0, 450.0));
        rules.pursuer.planner = planner;
        assert_eq!(Run::new(rules, 1).play(1.0).pursuer().motion.vel.x.signum(), way);
    }
}

#[test]
fn a_parked_ship_is_reached_in_nearly_the_least_time() {
    for seed in 0..200 {
        let rules = benchmark_scenes::parked(seed);
        let (speed, thrust) = (rules.pursuer.max_speed, rules.pursuer.thrust);
        let way =
            rules.torus().distance(rules.place.pursuer[0].pos, rules.place.ship[0].pos) - 28.0;
        let burn = (2.0 * way / thrust).sqrt().min(speed / thrust);
        let least = burn + (way - thrust * burn * burn / 2.0) / speed;
        // The nose may point away, which puts the hull up to 10 farther off than `least` has it.
        let farther = 10.5 / (thrust * burn);
        let limit = (least * 1.12).max(least + farther);
        assert_eq!(Run::new(rules, seed).first_death(limit + 0.01), CAUGHT, "seed {seed}");
    }
}

#[test]
fn a_wall_is_passed_round_a_seam_with_no_smash() {
    for gap in [100.0, 0.0] {
        assert_eq!(tally(6, |seed| benchmark_scenes::wall(seed, gap)), (6, 0), "a gap of {gap}");
    }
}

#[test]
fn a_moving_wall_is_passed_too() {
    let drifting =
        |rules: &mut Rules| rules.place.rock.iter_mut().for_each(|rock| rock.vel.y = 40.0);
    assert_eq!(tally(4, |seed| with(benchmark_scenes::wall(seed, 100.0), drifting)), (4, 0));
}

#[test]
fn a_ship_that_is_faster_is_met_on_a_later_lap() {
    let mut rules = duel(Vec2::new(100.0, 100.0), Vec2::new(300.0, 450.0));
    rules.place.ship[0].vel.x = 700.0;
    assert_eq!(Run::new(rules, 1).first_death(5.0), CAUGHT);
}

#[test]
fn a_ship_inside_a_rock_is_waited_for() {
    let mut rules = duel(Vec2::new(500.0, 450.0), Vec2::new(800.0, 450.0));
    let cover = block(Vec2::new(800.0, 450.0), Vec2::splat(120.0));
    rules.place.rock.push(PlacedRock { vel: Vec2::new(0.0, 5.0), ..cover });
    assert_eq!(tally(1, |_| rules.clone()), (1, 0));
}

#[test]
fn a_rock_that_is_too_fast_to_see_between_timeframes_is_avoided() {
    let shooting_star = |seed: u64| {
        let mut rules = duel(Vec2::new(800.0, 200.0), Vec2::new(800.0, 600.0));
        let rock = block(Vec2::new(seed as f64 * 160.0, 400.0), Vec2::splat(20.0));
        rules.place.rock.push(PlacedRock { vel: Vec2::new(2_500.0, 0.0), ..rock });
        rules
    };
    assert_eq!(tally(10, shooting_star), (10, 0));
}

#[test]
fn it_copes_with_rocks_that_change_their_lines() {
    for collisions in [Collisions::Bounce, Collisions::Merge, Collisions::Shatter] {
        let colliding = |rules: &mut Rules| rules.rocks.collisions = collisions;
        let (caught, smashed) =
            tally(25, |seed| with(benchmark_scenes::chase(seed, 30), colliding));
        assert!(caught == 25 && smashed <= 2, "{collisions:?}: {caught} and {smashed}");
    }
}

#[test]
fn the_nose_never_jumps_and_holds_still_on_a_free_run() {
    let turns = |rules| {
        let (mut turns, mut heading) = (Vec::new(), 0.0);
        Run::new(rules, 1).watch(20.0, |run| {
            let before = std::mem::replace(&mut heading, run.pursuer().heading);
            turns.push(turn_between(before, heading).to_degrees().abs());
        });
        turns
    };
    for seed in 0..10 {
        assert!(turns(benchmark_scenes::chase(seed, 80)).iter().all(|&turn| turn < 6.001));
        let once_under_way = turns(benchmark_scenes::parked(seed)).into_iter().skip(30);
        assert!(once_under_way.sum::<f64>() < 30.0, "seed {seed}");
    }
}

#[test]
fn a_shielded_ship_is_left_alone_and_a_pursuer_at_rest_keeps_out_of_the_way() {
    let mut rules = with(duel(Vec2::splat(300.0), Vec2::ZERO), |rules| rules.place.ship.clear());
    let rock = block(Vec2::new(150.0, 300.0), Vec2::splat(60.0));
    rules.place.rock.push(PlacedRock { vel: Vec2::new(80.0, 0.0), ..rock });
    let mut run = Run::new(rules, 1);
    let ship = run.game.join("Ada", Controller::Pilot);
    run.watch(3.4, |run| assert_eq!(run.pursuer().target, None));
    assert_eq!((run.play(0.7).pursuer().target, run.smashes()), (Some(ship), 0));
}

#[test]
fn it_hunts_the_ship_that_it_can_reach_soonest() {
    let mut rules = duel(Vec2::new(800.0, 450.0), Vec2::new(600.0, 450.0));
    rules.place.ship[0].vel.x = -100.0;
    let (pos, vel) = (Vec2::new(1200.0, 450.0), Vec2::new(-50.0, 0.0));
    rules.place.ship.push(PlacedShip { pos, vel, ..PlacedShip::default() });
    let mut run = Run::new(rules, 1);
    run.step();
    assert_eq!(run.pursuer().target, Some(run.game.world().ships()[1].id));
}

#[test]
fn more_pursuers_than_ships_spread_evenly() {
    let mut rules = duel(Vec2::splat(100.0), Vec2::splat(300.0));
    rules.place.ship.push(PlacedShip { pos: Vec2::new(900.0, 500.0), ..PlacedShip::default() });
    rules.place.pursuer.resize(6, PlacedPursuer { pos: Vec2::splat(100.0), vel: Vec2::ZERO });
    let mut run = Run::new(rules, 1);
    run.step();
    let world = run.game.world();
    for ship in world.ships() {
        assert_eq!(world.pursuers().iter().filter(|it| it.target == Some(ship.id)).count(), 3);
    }
}

#[test]
fn an_armed_pursuer_leads_its_shot() {
    let mut rules = duel(Vec2::new(100.0, 100.0), Vec2::new(500.0, 200.0));
    (rules.place.ship[0].vel.y, rules.pursuer.armed) = (120.0, true);
    let mut run = Run::new(rules, 1);
    assert_eq!(run.first_death(2.0), Some(Cause::Missile));
    let Event::Shot { missile, aim: Aim::Exact, .. } = run.events[0] else { panic!("no shot") };
    assert_eq!(run.count(|event| matches!(event, Event::Death { by, .. } if *by == missile)), 1);
}

#[test]
fn it_gives_room_to_a_rock_that_a_pilot_is_aiming_at() {
    let closest_pass = |heading| {
        let rock = Vec2::new(600.0, 400.0);
        let mut rules = duel(Vec2::new(300.0, 445.0), Vec2::new(900.0, 400.0));
        rules.place.rock.push(block(rock, Vec2::splat(50.0)));
        // One shot at nothing shows that it has a pilot; then it turns to `heading` and holds fire.
        rules.place.ship[0].heading = 90.0;
        let mut run = Run::new(rules, 1);
        run.controls = Some(Controls { fire: true, ..Controls::default() });
        run.step();
        run.controls = Some(Controls { turn: Axis::new(heading), ..Controls::default() });
        run.play(0.4).controls = None;
        let mut closest = f64::INFINITY;
        run.watch(6.0, |run| closest = closest.min(run.pursuer().motion.pos.distance(rock)));
        closest
    };
    let (aimed_at, ignored) = (closest_pass(1.0), closest_pass(-1.0));
    assert!(aimed_at > ignored + 10.0, "{aimed_at} and {ignored}");
}

#[test]
fn reach_catches_a_ship_that_circles_sooner_than_drift() {
    let seconds = |predict| -> f64 {
        let hunt = |seed| {
            let mut rules = benchmark_scenes::chase(seed, 0);
            rules.pursuer.predict = predict;
            rules.place.ship[0].hold = vec![Key::Thrust, Key::Left];
            let mut run = Run::new(rules, seed);
            run.first_death(20.0);
            run.seconds()
        };
        (0..30).map(hunt).sum()
    };
    let (reach, drift) = (seconds(Prediction::Reach), seconds(Prediction::Drift));
    assert!(reach < 0.9 * drift, "{reach} and {drift}");
}

#[test]
fn any_rules_within_the_limits_give_a_lawful_course_at_a_bounded_effort() {
    let mut rng = Rng::new(1, 0);
    for seed in 0..150 {
        let mut pick = |choices: [f64; 3]| choices[rng.whole(0..=2) as usize];
        let mut rules = benchmark_scenes::chase(seed, 4);
        rules.arena.width = pick([200.0, 1_600.0, 65_536.0]) as u32;
        rules.pursuer.max_speed = pick([1.0, 130.0, 5_000.0]);
        rules.pursuer.thrust = pick([1.0, 400.0, 100_000.0]);
        rules.pursuer.depth = pick([1.0, 32.0, 64.0]) as u32;
        rules.pursuer.effort = pick([1.0, 20.0, 400.0]) as u32;
        rules.pursuer.planner = [Planner::Rrt, Planner::Classic][seed as usize % 2];
        (rules.pursuer.armed, rules.ship.thrust) = (true, pick([0.0, 400.0, 100_000.0]));
        rules.place.pursuer[0].vel.x = pick([0.0, 100.0, 20_000.0]);
        rules.place.rock[0].vel.y = pick([0.0, 100.0, 20_000.0]);
        rules.place.ship[0].hold = vec![Key::Thrust, Key::Left];
        let effort = u64::from(rules.pursuer.effort);
        Run::new(rules, seed).watch(0.5, |run| {
            assert!(run.pursuer().motion.pos.is_finite() && run.pursuer().heading.is_finite());
            assert!(run.game.ai().effort().steps <= run.plans() * effort);
        });
    }
}
