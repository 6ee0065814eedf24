use ejecta_shared::geometry::Polygon;

use super::*;

/// Two squares meet face to face across the seam, with this speed between them.
fn head_on(collisions: &str, speed: f64) -> Scene {
    let half = speed / 2.0;
    let mut scene = Scene::new(&format!(
        "rocks.collisions = '{collisions}'
         place.rock = [{{ pos = [1550, 450], vel = [{half}, 0], {SQUARE} }},
                       {{ pos = [50, 450], vel = [-{half}, 0], {SQUARE} }}]"
    ));
    scene.run((20.0 / speed * 60.0) as u32 + 1);
    scene
}

fn speeds_along_x(scene: &Scene) -> Vec<f64> {
    scene.rocks().iter().map(|rock| rock.trajectory.vel.x).collect()
}

fn total<T: std::iter::Sum>(scene: &Scene, of: impl Fn(f64, Vec2) -> T) -> T {
    scene.rocks().iter().map(|rock| of(rock.shape.outline.area(), rock.trajectory.vel)).sum()
}

#[test]
fn rocks_pass_through_each_other_by_default() {
    assert_eq!(speeds_along_x(head_on("pass", 80.0).run(60)), [40.0, -40.0]);
}

#[test]
fn equal_rocks_swap_velocities_at_any_speed() {
    for speed in [2.0, 80.0, 30_000.0] {
        assert_eq!(speeds_along_x(&head_on("bounce", speed)), [-speed / 2.0, speed / 2.0]);
    }
}

#[test]
fn bounce_runs_down_a_row_within_one_tick() {
    let mut scene = Scene::new(&format!(
        "rocks.collisions = 'bounce'
         place.rock = [{{ pos = [100, 450], vel = [600, 0], {SQUARE} }},
             {{ pos = [181, 450], {SQUARE} }}, {{ pos = [262, 450], {SQUARE} }}]"
    ));
    assert_eq!(speeds_along_x(scene.run(1)), [0.0, 0.0, 600.0]);
}

#[test]
fn rock_that_bounces_away_does_not_kill_what_it_would_have_hit() {
    let mut scene = Scene::new(&format!(
        "rocks.collisions = 'bounce'
         place.rock = [{{ pos = [100, 450], vel = [15000, 0], outline = [[-5, -5], [5, -5], [5, 5], [-5, 5]] }},
             {{ pos = [200, 450], {SQUARE} }}]
         place.ship = [{{ pos = [330, 450] }}]"
    ));
    assert!(scene.run(1).ship(0).alive);
}

#[test]
fn bouncing_field_keeps_its_momentum_and_energy_and_no_rock_sticks_or_sinks_in() {
    let mut scene = Scene::new("rocks = { count = 80, collisions = 'bounce' }");
    let sums = |scene: &Scene| {
        (
            total(scene, |mass, vel| mass * vel),
            total(scene, |mass, vel| mass * vel.length_squared()),
        )
    };
    let (mass, (momentum, energy)) = (total(&scene, |mass, _| mass), sums(&scene));
    let (mut bounces, mut run_of_bounces) = (0, vec![0; 80]);
    for _ in 0..3_600 {
        let world = &scene.run(1).world;
        for (run, rock) in run_of_bounces.iter_mut().zip(world.field.rocks()) {
            *run = if rock.trajectory.start == world.tick { *run + 1 } else { 0 };
            bounces += usize::from(*run > 0);
            assert!(*run < 20, "{:?} is stuck", rock.id);
        }
    }
    assert!(bounces > 2_000, "{bounces}");
    assert!(sums(&scene).0.distance(momentum) / mass < 0.01);
    assert_near(sums(&scene).1 / energy, 1.0, 1e-3);
    for (index, rock) in scene.rocks().iter().enumerate() {
        let (world, centre) = (&scene.world, scene.world.field.pos(index));
        world.field.near(centre, 0.0, |other, pos| {
            let inside = other.outline_at(world.tick).contains(world.torus.offset(pos, centre));
            assert!(other.id == rock.id || !inside);
        });
    }
}

#[test]
fn rock_in_a_packed_field_bounces_at_most_twice_a_second_and_energy_is_kept() {
    let mut scene = Scene::new("rocks = { count = 400, collisions = 'bounce' }");
    let energy = |scene: &Scene| total(scene, |mass, vel| mass * vel.length_squared());
    let (before, mut bounces) = (energy(&scene), vec![0; 400]);
    for _ in 0..300 {
        let world = &scene.run(1).world;
        for (count, rock) in bounces.iter_mut().zip(world.field.rocks()) {
            *count += u32::from(rock.trajectory.start == world.tick);
        }
    }
    assert!(bounces.iter().all(|count| (1..=10).contains(count)), "{bounces:?}");
    assert_near(energy(&scene) / before, 1.0, 1e-3);
}

#[test]
fn packed_field_that_has_merged_into_few_rocks_does_not_jam() {
    let mut scene = Scene::new("rocks = { count = 400, collisions = 'merge' }");
    assert!(scene.run(600).rocks().len() < 100);
    let revision = scene.world.field.revision();
    assert!((1..=600).contains(&(scene.run(150).world.field.revision() - revision)));
}

#[test]
fn changed_rock_gets_a_trajectory_that_starts_now_and_continues_its_path() {
    let mut scene = Scene::new("rocks = { count = 60, collisions = 'bounce' }");
    for _ in 0..600 {
        let (before, then) = (scene.rocks().to_vec(), scene.world.tick);
        let world = &scene.run(1).world;
        for (old, new) in before.iter().zip(world.field.rocks()).filter(|(old, new)| old != new) {
            assert_eq!(new.trajectory.start, world.tick);
            let [was, is] = [old, new].map(|rock| rock.trajectory.at(world.torus, then));
            assert!(world.torus.distance(was, is) < 0.02);
        }
    }
}

#[test]
fn merged_rock_has_the_area_momentum_and_centre_of_both() {
    let mut scene = Scene::new(
        "rocks.collisions = 'merge'
         place.rock = [{ pos = [1560, 450], vel = [60, 10], radius = 50 },
                       { pos = [60, 450], vel = [-30, 0], radius = 30 }]",
    );
    let (area, momentum) = (total(&scene, |mass, _| mass), total(&scene, |mass, vel| mass * vel));
    let centre = Vec2::new(1560.0 + 100.0 * scene.rocks()[1].shape.outline.area() / area, 450.0);
    let [rock] = scene.run(60).rocks() else { panic!("they did not merge") };
    assert_near(rock.shape.outline.area() / area, 1.0, 1e-3);
    assert!(rock.trajectory.vel.distance(momentum / area) < 0.01);
    assert!(Polygon::checked(&rock.shape.outline).is_some());
    assert!(scene.world.torus.distance(scene.world.field.pos(0), centre + momentum / area) < 0.05);
    assert_eq!(scene.log[0].1, Event::merge([Id(1), Id(2)], Id(3)));
}

#[test]
fn rocks_merge_up_to_radius_96_and_then_bounce() {
    let mut scene = Scene::new("rocks = { count = 60, collisions = 'merge' }");
    let area = total(&scene, |mass, _| mass);
    let radii: Vec<_> = scene.run(3_600).rocks().iter().map(Rock::radius).collect();
    assert!(radii.len() < 20 && radii.iter().all(|&radius| radius <= 96.0), "{radii:?}");
    assert_near(total(&scene, |mass, _| mass) / area, 1.0, 1e-3);
    let before = speeds_along_x(&scene);
    assert_ne!(speeds_along_x(scene.run(600)), before);
}

#[test]
fn pieces_of_one_rock_do_not_merge_again() {
    let config = "rocks.collisions = 'merge'\nplace.ship = [{ pos = [400, 450] }]
        place.rock = [{ pos = [600, 450], radius = 64, vel = [140, 0] }]";
    for seed in 0..300 {
        let mut scene = Scene::with_pilots(config, 0, seed);
        scene.hold(0, Input::new(0.0, 0.0, true)).run(1).hold(0, Input::default());
        assert_eq!(scene.run(180).rocks().len(), 2, "seed {seed}");
    }
}

#[test]
fn rock_shot_in_the_tick_of_a_merger_breaks_instead() {
    let mut scene = Scene::new(&format!(
        "rocks.collisions = 'merge'\nplace.ship = [{{ pos = [400, 450], hold = ['fire'] }}]
         place.rock = [{{ pos = [600, 450], vel = [90, 0], {SQUARE} }}, {{ pos = [681, 450], {SQUARE} }}]"
    ));
    assert_eq!((scene.run(1).breaks(), scene.rocks().len()), (1, 3));
}

#[test]
fn impact_at_over_100_shatters_both_and_a_softer_one_bounces() {
    assert_eq!(head_on("shatter", 102.0).breaks(), 2);
    assert_eq!(speeds_along_x(&head_on("shatter", 98.0)), [-49.0, 49.0]);
}

#[test]
fn shattering_field_does_not_grow_without_bound() {
    let mut scene = Scene::new("rocks = { count = 100, collisions = 'shatter' }");
    assert!((0..3_600).all(|_| scene.run(1).rocks().len() <= 400));
    assert!(scene.breaks() > 100 && scene.rocks().len() < 100);
}

#[test]
fn rock_in_a_pursuers_way_spurts_out_of_it_and_slows_again() {
    for vel in ["0, 0", "0, -30", "40, 0", "-40, 5"] {
        for dodge in [false, true] {
            let mut scene = Scene::new(&format!(
                "rocks.dodge = {dodge}\nplace.ship = [{{ pos = [900, 450] }}]
                 place.pursuer = [{{ pos = [200, 450], vel = [130, 0] }}]
                 place.rock = [{{ pos = [400, 480], vel = [{vel}], radius = 60 }},
                               {{ pos = [400, 800], radius = 60 }}]"
            ));
            let before = scene.rocks().to_vec();
            if !dodge {
                assert_eq!(scene.hunt().run(30).rocks(), before);
                continue;
            }
            scene.hunt();
            let mut vels: Vec<_> =
                (0..200).map(|_| scene.run(1).rocks()[0].trajectory.vel).collect();
            vels.dedup();
            let usual = before[0].trajectory.vel;
            assert!(
                vels.len() == 2 && vels[0].length() > usual.length() && vels[1] == usual,
                "{vels:?}"
            );
            assert_eq!((scene.breaks(), &scene.rocks()[1]), (0, &before[1]));
        }
    }
}
