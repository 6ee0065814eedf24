use ejecta_shared::course::{Course, Thrust};
use ejecta_shared::geometry::turn_between;
use ejecta_shared::state::SaucerSize;

use super::*;

const EMPTY_WAVES: &str = "mode = 'waves'\nrocks.count = 0";

/// A saucer at rest has just fired along +x.
fn missile_toward(rest: &str) -> Scene {
    let mut scene = Scene::new(&format!("{rest}\n[[place.saucer]]\npos = [100, 450]"));
    scene.shoot(scene.world.saucers.last().unwrap().id, Vec2::X).run(1);
    scene
}

fn downings(scene: &Scene) -> usize {
    scene.ticks_of(|event| matches!(event, Event::Downed { .. })).len()
}

#[test]
fn first_saucer_comes_at_ten_seconds_and_the_next_8_to_15_after_it_has_gone() {
    let mut scene = Scene::with_pilots(&format!("{EMPTY_WAVES}\npursuer.count = 0"), 1, 0);
    assert_eq!(scene.make_immortal().run_until(|world| !world.saucers.is_empty()), 600);
    for _ in 0..20 {
        let gone = scene.run_until(|world| world.saucers.is_empty());
        let back = scene.run_until(|world| !world.saucers.is_empty());
        assert!((480..=900).contains(&(back - gone)));
    }
}

#[test]
fn saucer_count_is_the_most_at_once() {
    for count in [0, 1, 3] {
        let mut scene = Scene::new(&format!("saucer.count = {count}"));
        assert_eq!((0..6_000).map(|_| scene.run(1).world.saucers.len()).max(), Some(count));
    }
}

#[test]
fn small_saucers_are_more_common_in_later_waves() {
    let small_in_wave = |wave| {
        let mut scene = Scene::new("saucer.count = 300");
        scene.world.round.wave = wave;
        let saucers = &scene.run(1_200).world.saucers;
        saucers.iter().filter(|it| it.size == SaucerSize::Small).count() as f64
            / saucers.len() as f64
    };
    assert!(small_in_wave(8) > small_in_wave(1) + 0.3);
}

#[test]
fn placed_saucer_keeps_its_velocity_and_stays() {
    let mut scene = Scene::new("place.saucer = [{ pos = [100, 100], vel = [90, 10] }]");
    assert!(scene.world.saucers[0].fires_at.0 < 30);
    assert_eq!(scene.run(3_600).world.saucers[0].trajectory.vel, Vec2::new(90.0, 10.0));
}

#[test]
fn saucer_dies_on_a_rock_and_breaks_it() {
    let mut scene = Scene::new(
        "place.saucer = [{ pos = [1500, 450], vel = [9000, 0] }]
         place.rock = [{ pos = [100, 450], radius = 15 }]",
    );
    scene.run(3);
    assert_eq!((downings(&scene), scene.breaks(), scene.world.saucers.len()), (1, 1, 0));
}

#[test]
fn missile_leaves_the_muzzle_with_its_guns_velocity_for_two_and_a_half_seconds() {
    let mut scene =
        Scene::new("place.saucer = [{ pos = [100, 100], vel = [50, 0], size = 'small' }]");
    let line = scene.shoot(scene.world.saucers[0].id, Vec2::Y).run(1).world.missiles[0].trajectory;
    assert_eq!((line.origin, line.vel), (Vec2::new(100.0, 114.0), Vec2::new(50.0, 300.0)));
    assert_eq!(scene.world.saucers[0].fires_at.0, 30);
    assert_eq!(scene.run_until(|world| world.missiles.is_empty()), 150);
}

#[test]
fn missile_breaks_a_rock_and_is_spent() {
    let mut scene = missile_toward("place.rock = [{ pos = [200, 450], radius = 50 }]");
    assert_eq!((scene.run(30).breaks(), scene.world.missiles.len()), (1, 0));
}

#[test]
fn pursuer_absorbs_a_missile() {
    let mut scene = missile_toward("place.pursuer = [{ pos = [200, 450] }]");
    assert_eq!((scene.run(30).world.missiles.len(), scene.world.pursuers.len()), (0, 1));
}

#[test]
fn missile_ignores_saucers() {
    let mut scene = missile_toward("[[place.saucer]]\npos = [200, 450]");
    assert_eq!((scene.run(60).world.missiles.len(), scene.world.saucers.len()), (1, 2));
}

#[test]
fn missile_stops_at_the_first_thing_that_it_meets_within_a_tick() {
    let fast = "saucer.shot_speed = 10000";
    let behind_a_rock =
        "place.rock = [{ pos = [160, 450], radius = 15 }]\nplace.ship = [{ pos = [220, 450] }]";
    let before_a_rock =
        "place.rock = [{ pos = [220, 450], radius = 15 }]\nplace.ship = [{ pos = [160, 450] }]";
    for (config, breaks, deaths) in [(behind_a_rock, 1, 0), (before_a_rock, 0, 1)] {
        let scene = missile_toward(&format!("{fast}\n{config}"));
        assert_eq!((scene.breaks(), scene.causes_of_death().len()), (breaks, deaths));
    }
}

#[test]
fn missile_that_meets_two_ships_at_once_favours_neither() {
    let mut scene = missile_toward("place.ship = [{ pos = [200, 450] }, { pos = [200, 450] }]");
    assert_eq!(scene.run(30).causes_of_death(), [Cause::Missile; 2]);
}

#[test]
fn pursuer_smashes_rocks_and_downs_saucers_unharmed() {
    let mut scene = Scene::new(
        "place.pursuer = [{ pos = [100, 450], vel = [120, 0] }]
         place.rock = [{ pos = [200, 450], radius = 15 }]
         place.saucer = [{ pos = [300, 450] }]",
    );
    assert_eq!(scene.run(120).ticks_of(|event| matches!(event, Event::Smash { .. })).len(), 1);
    assert_eq!((scene.breaks(), downings(&scene), scene.world.pursuers.len()), (1, 1, 1));
}

#[test]
fn pursuer_starts_clear_of_the_rocks_and_500_from_every_ship() {
    for seed in 0..60 {
        let world = Scene::with_pilots("mode = 'classic'", 1, seed).world;
        let pos = world.pursuers[0].motion.pos;
        assert!(world.torus.distance(pos, world.ships[0].flight.pos) >= 500.0);
        world.field.near(pos, 12.0, |rock, _| panic!("on rock {:?} with seed {seed}", rock.id));
    }
}

#[test]
fn pursuer_starts_as_far_as_can_be_in_a_small_arena() {
    let config = "arena = { width = 400, height = 400 }\npursuer.count = 1";
    let world = Scene::with_pilots(config, 1, 0).world;
    assert!(world.torus.distance(world.pursuers[0].motion.pos, world.ships[0].flight.pos) > 260.0);
}

#[test]
fn pursuers_come_at_25_seconds_with_a_warning_one_for_every_four_pilots() {
    for (pilots, pursuers) in [(1, 1), (4, 1), (5, 2), (16, 4)] {
        let mut scene = Scene::with_pilots(EMPTY_WAVES, pilots, 0);
        assert_eq!(
            scene.make_immortal().run_until(|world| world.pursuer_warning().is_some()),
            1_320
        );
        assert_eq!(scene.run_until(|world| !world.pursuers.is_empty()), 1_500);
        assert_eq!(scene.world.pursuers.len(), pursuers);
    }
}

#[test]
fn pursuer_withdraws_for_ten_seconds_after_a_kill_unless_it_was_placed() {
    let mut scene = Scene::with_pilots(&format!("{EMPTY_WAVES}\nsaucer.count = 0"), 1, 0);
    scene.run(1_500).world.pursuers[0].motion.pos = scene.ship(0).flight.pos;
    assert!(scene.run(1).world.pursuers.is_empty());
    assert_eq!(scene.run_until(|world| !world.pursuers.is_empty()), 1_501 + 600);

    let placed = "place.ship = [{ pos = [9, 9] }]\nplace.pursuer = [{ pos = [9, 9] }]";
    let mut scene = Scene::new(&format!("{EMPTY_WAVES}\n{placed}"));
    assert_eq!((scene.run(1).causes_of_death().len(), scene.world.pursuers.len()), (1, 1));
}

#[test]
fn pursuer_keeps_to_its_top_speed_and_turns_360_degrees_a_second_at_most() {
    for (difficulty, top_speed) in [("easy", 90.0), ("normal", 130.0), ("hard", 200.0)] {
        let config = format!("difficulty = '{difficulty}'\nplace.pursuer = [{{ pos = [9, 9] }}]");
        let mut scene = Scene::new(&config);
        let thrusts = [Thrust::new(-Vec2::X); 20].into_iter().collect();
        let course = Course { thrusts, ..Course::default() };
        scene.commands.chases.push(Chase { pursuer: Id(1), target: None, course });
        for _ in 0..60 {
            let before = scene.world.pursuers[0].heading;
            let turn = turn_between(before, scene.run(1).world.pursuers[0].heading);
            assert!(turn.abs().to_degrees() <= 6.0 + 1e-9);
        }
        assert_near(scene.world.pursuers[0].motion.vel.x, -top_speed, 1e-9);
        assert_near(scene.world.pursuers[0].heading.abs().to_degrees(), 180.0, 1e-9);
    }
}

#[test]
fn coasting_pursuer_faces_its_target() {
    let mut scene =
        Scene::new("place.ship = [{ pos = [9, 800] }]\nplace.pursuer = [{ pos = [9, 9] }]");
    assert_near(scene.hunt().run(30).world.pursuers[0].heading.to_degrees(), -90.0, 1e-9);
}
