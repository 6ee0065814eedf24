use super::*;

fn shot_rock(radius: f64) -> Scene {
    let mut scene = Scene::new(&format!(
        "place.ship = [{{ pos = [400, 450], hold = ['fire'] }}]
         place.rock = [{{ pos = [600, 450], radius = {radius} }}]"
    ));
    scene.run(1);
    scene
}

#[test]
fn pieces_and_points_follow_the_radius_and_come_in_the_tick_of_the_hit() {
    let table = [
        (64.0, 2, 0.7, 20),
        (44.0, 2, 0.7, 20),
        (43.9, 1, 0.65, 50),
        (20.0, 1, 0.65, 50),
        (19.9, 0, 0.0, 100),
    ];
    for (radius, pieces, share, points) in table {
        let scene = shot_rock(radius);
        assert_eq!((scene.rocks().len(), scene.ship(0).tally.score), (pieces, points));
        scene.rocks().iter().for_each(|piece| assert_near(piece.radius(), radius * share, 0.01));
        let ids: Vec<_> = scene.rocks().iter().map(|piece| piece.id).collect();
        assert_eq!(
            scene.ticks_of(|it| matches!(it, Event::Break { into, .. } if *into == ids)),
            [1]
        );
    }
}

#[test]
fn new_field_keeps_to_its_ranges() {
    let scene = Scene::new("rocks.count = 500");
    assert_eq!(scene.rocks().len(), 500);
    for rock in scene.rocks() {
        assert!((14.0..=64.0).contains(&rock.radius()));
        assert_near(rock.trajectory.vel.length(), 55.0, 35.01);
        assert!(rock.spin.abs().to_degrees() <= 30.01);
    }
    assert!(scene.rocks().iter().any(|rock| rock.spin != 0.0));
}

#[test]
fn rocks_are_faster_at_each_difficulty_and_stay_within_20_to_90() {
    let speeds = ["easy", "normal", "hard"].map(|difficulty| {
        let scene = Scene::new(&format!("difficulty = '{difficulty}'\nrocks.count = 200"));
        let speeds = scene.rocks().iter().map(|rock| rock.trajectory.vel.length());
        speeds.inspect(|&speed| assert_near(speed, 55.0, 35.01)).sum::<f64>()
    });
    assert!(speeds.is_sorted_by(|slower, faster| slower * 1.1 < *faster));
}

#[test]
fn no_rock_is_born_where_it_would_hit_a_ship_within_three_seconds() {
    // Forty ships are enough to be searched through a grid.
    for (count, seed) in [(1, 0), (1, 1), (3, 2), (40, 3)] {
        let ship =
            |n: i32| format!("{{ pos = [{}, {}], vel = [{}, 9] }},", n * 97, n * 61, 300 / (n + 1));
        let ships: String = (0..count).map(ship).collect();
        let mut scene =
            Scene::with_pilots(&format!("rocks.count = 400\nplace.ship = [{ships}]"), 0, seed);
        assert!(scene.rocks().len() > 100, "{}", scene.rocks().len());
        assert_eq!(scene.run(180).causes_of_death(), []);
    }
}

#[test]
fn refill_keeps_the_field_at_its_size() {
    let mut scene = Scene::with_pilots("rocks = { count = 30, refill = true }", 1, 0);
    scene.make_immortal().hold(0, spin_and_fire());
    assert!((0..3_000).all(|_| scene.run(1).rocks().len() >= 30));
    assert!(scene.breaks() > 30);
}

#[test]
fn search_of_the_field_finds_what_a_full_scan_finds() {
    for config in ["count = 40", "count = 300", "count = 200, collisions = 'bounce'"] {
        let mut scene = Scene::with_pilots(&format!("rocks = {{ {config}, refill = true }}"), 1, 0);
        scene.make_immortal().hold(0, spin_and_fire());
        for _ in 0..300 {
            let world = &mut scene.run(1).world;
            let (centre, reach) = (world.rng.place(world.torus), world.rng.between(0.0..500.0));
            let mut found = Vec::new();
            world.field.near(centre, reach, |rock, _| found.push(rock.id));
            found.sort();
            let within = |rock: &&Rock| {
                let pos = rock.trajectory.at(world.torus, world.tick);
                world.torus.distance(centre, pos) <= reach + rock.radius()
            };
            let all = world.field.rocks().iter().filter(within).map(|rock| rock.id);
            assert_eq!(found, all.collect::<Vec<_>>());
        }
    }
}

#[test]
fn revision_changes_exactly_when_the_rocks_do() {
    let mut scene = Scene::with_pilots("rocks = { count = 30, collisions = 'merge' }", 1, 0);
    scene.make_immortal().hold(0, spin_and_fire());
    for _ in 0..1_200 {
        let (rocks, revision) = (scene.rocks().to_vec(), scene.world.field.revision());
        assert_eq!(scene.run(1).rocks() == rocks, scene.world.field.revision() == revision);
    }
}
