//! When a pursuer plans, what a plan keeps, and what it costs.

use ejecta_shared::flight::{Axis, Controls};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rules::{Key, PlacedShip, Planner, Rules};
use ejecta_shared::state::Cause;
use ejecta_shared::time::ticks;

use super::Run;
use crate::benchmark_scenes::{self, block, duel};

fn far_apart() -> Rules {
    duel(Vec2::new(100.0, 450.0), Vec2::new(850.0, 450.0))
}

fn circling(mut rules: Rules) -> Rules {
    rules.place.ship[0].hold = vec![Key::Thrust, Key::Left];
    rules.place.ship[0].immune.push(Cause::Pursuer);
    rules
}

#[test]
fn thrust_by_the_target_brings_a_new_plan_from_all_but_classic() {
    for (planner, thrust, plans) in
        [(Planner::Rrt, 0.0, 0), (Planner::Rrt, 1.0, 1), (Planner::Classic, 1.0, 0)]
    {
        let mut rules = far_apart();
        rules.pursuer.planner = planner;
        let mut run = Run::new(rules, 1);
        run.play(0.2).controls =
            Some(Controls { thrust: Axis::new(thrust), ..Controls::default() });
        assert_eq!(run.play(0.05).plans(), 1 + plans, "{planner:?}");
    }
}

#[test]
fn a_break_brings_a_new_plan_only_if_it_is_near() {
    for (x, plans) in [(250.0, 2), (900.0, 1)] {
        let mut rules = far_apart();
        rules.place.rock.push(block(Vec2::new(x, 600.0), Vec2::splat(10.0)));
        let (pos, hold) = (Vec2::new(x, 700.0), vec![Key::Fire]);
        rules.place.ship[0] = PlacedShip { pos, heading: -90.0, hold, ..PlacedShip::default() };
        let mut run = Run::new(rules, 1);
        assert_eq!(run.play(0.3).plans(), plans);
        assert!(run.game.world().field().rocks().is_empty());
    }
}

#[test]
fn pursuers_plan_ten_times_a_second_at_most_and_by_turns() {
    let mut rules = circling(far_apart());
    rules.place.pursuer.resize(4, rules.place.pursuer[0].clone());
    let (mut run, mut before) = (Run::new(rules, 1), 0);
    run.watch(3.0, |run| assert!(run.plans() - std::mem::replace(&mut before, run.plans()) <= 1));
    assert_eq!(run.plans(), 4 * 30);
}

#[test]
fn a_new_course_keeps_a_fifth_of_a_second_of_the_old() {
    let mut rules = circling(far_apart());
    rules.place.pursuer.resize(3, rules.place.pursuer[0].clone());
    let mut run = Run::new(rules, 1);
    run.play(0.1);
    let mut changes = 0;
    for _ in 0..ticks(5.0) {
        let (now, before) = (run.game.world().tick(), run.game.world().pursuers().to_vec());
        run.step();
        for (old, new) in before.iter().zip(run.game.world().pursuers()) {
            changes += u32::from(old.course != new.course);
            for tick in (0..ticks(0.2)).map(|ahead| now + ahead) {
                assert_eq!(old.course.thrust_at(tick), new.course.thrust_at(tick));
            }
        }
    }
    assert!(changes > 100);
}

#[test]
fn a_course_is_safe_to_its_end_with_no_further_plan() {
    for seed in 0..40 {
        let mut run = Run::new(benchmark_scenes::chase(seed, 80), seed);
        run.play(1.0);
        let (mut world, course) = (run.game.world().clone(), &run.pursuer().course);
        let rocks = world.field().revision();
        while world.tick() < course.start + course.thrusts.len() as u32 * 3 {
            world.step(&Default::default());
        }
        assert_eq!(world.field().revision(), rocks, "seed {seed}");
    }
}

#[test]
fn rocks_out_of_reach_change_neither_the_path_nor_the_effort() {
    let after = |far_rocks: u32| {
        let mut rules = benchmark_scenes::wall(1, 100.0);
        (rules.arena.width, rules.arena.height) = (16_000, 9_000);
        rules.place.rock.extend((0..far_rocks).map(|index| {
            let cell = Vec2::new((index % 50).into(), (index / 50).into());
            block(Vec2::splat(4_000.0) + cell * 80.0, Vec2::splat(40.0))
        }));
        let mut run = Run::new(rules, 1);
        (run.play(3.0).pursuer().motion, run.game.ai().effort())
    };
    assert_eq!(after(0), after(2_000));
}

#[test]
fn a_sketch_shows_the_tree_and_where_the_ship_will_be_met() {
    let mut rules = duel(Vec2::new(1500.0, 450.0), Vec2::new(200.0, 450.0));
    rules.place.ship[0].vel.y = 50.0;
    rules.place.rock.push(block(Vec2::new(20.0, 490.0), Vec2::splat(60.0)));
    let mut run = Run::new(rules, 1);
    run.step();
    let sketch = run.game.ai().sketches().next().unwrap();
    let (goal, branches) = (sketch.goal.unwrap(), sketch.branches().collect::<Vec<_>>());
    assert!(branches.len() > 200 && branches.iter().all(|[from, to]| from.distance(*to) < 7.0));
    run.first_death(10.0);
    assert!(run.game.world().ships()[0].flight.pos.distance(goal) < 20.0);
}
