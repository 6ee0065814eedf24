use super::*;

#[test]
fn beam_in_a_large_field_still_hits_the_nearest_rock() {
    for (seed, range) in (0..40).zip([30, 400, 10_000].into_iter().cycle()) {
        let config = format!(
            "arena = {{ width = 4000, height = 4000 }}\nrocks.count = 600\nlaser.range = {range}
             place.ship = [{{ pos = [0, 0], heading = {seed} }}]"
        );
        let mut scene = Scene::with_pilots(&config, 0, seed);
        let world = &scene.make_immortal().run(300).world;
        let mut beam =
            ejecta_shared::laser::Beam::new(world.torus, &world.ships[0].flight, range.into());
        for (index, rock) in world.field.rocks().iter().enumerate() {
            beam.meet_rock(rock, world.field.pos(index), world.tick);
        }
        assert_eq!(scene.hold(0, Input::new(0.0, 0.0, true)).run(1).first_beam().0, beam.hit());
    }
}

const GUNNER: &str = "place.ship = [{ pos = [400, 450], hold = ['fire'] }]";

fn one_shot(rest: &str) -> Scene {
    let mut scene = Scene::new(&format!("{GUNNER}\n{rest}"));
    scene.run(1);
    scene
}

#[test]
fn laser_reaches_400_from_the_ships_centre() {
    let short = one_shot(&format!("place.rock = [{{ pos = [840.5, 450], {SQUARE} }}]"));
    assert_eq!(short.first_beam(), (None, Vec2::new(400.0, 0.0)));
    let long = one_shot(&format!("place.rock = [{{ pos = [839.5, 450], {SQUARE} }}]"));
    assert_near(long.first_beam().1.x, 399.5, 1e-9);
}

#[test]
fn laser_fires_four_times_a_second() {
    let ticks = Scene::new(GUNNER).run(60).ticks_of(|event| matches!(event, Event::Laser { .. }));
    assert_eq!(ticks, [1, 16, 31, 46]);
}

#[test]
fn laser_hits_only_the_nearest_edge_whichever_centre_is_nearer() {
    let long = "outline = [[-200, -5], [10, -5], [10, 5], [-200, 5]]";
    let scene = one_shot(&format!(
        "place.rock = [{{ pos = [600, 450], {SQUARE} }}, {{ pos = [700, 450], {long} }}]"
    ));
    assert_eq!(scene.first_beam().0, Some(Id(3)));
    assert_eq!(scene.breaks(), 1);
}

#[test]
fn laser_crosses_a_corner_and_is_reported_unwrapped() {
    let config = "place.ship = [{ pos = [1550, 850], heading = 45, hold = ['fire'] }]
        place.rock = [{ pos = [100, 100], outline = [[-20, 0], [0, -20], [20, 0], [0, 20]] }]";
    let (hit, beam) = Scene::new(config).run(1).first_beam();
    assert!(hit.is_some() && beam.distance(Vec2::splat(140.0)) < 1e-6, "{beam}");
}

#[test]
fn ships_and_missiles_do_not_stop_the_laser() {
    let mut scene = Scene::new(
        "place.ship = [{ pos = [400, 450] }, { pos = [500, 450] }]
         place.saucer = [{ pos = [600, 421] }]",
    );
    scene.shoot(scene.world.saucers[0].id, Vec2::Y).run(1);
    assert_eq!(scene.world.missiles[0].trajectory.at(scene.world.torus, scene.world.tick).y, 450.0);
    scene.hold(0, Input::new(0.0, 0.0, true)).run(1);
    assert_eq!(scene.first_beam(), (None, Vec2::new(400.0, 0.0)));
    assert!(scene.ship(1).alive && scene.world.missiles.len() == 1);
}

#[test]
fn pursuer_absorbs_the_laser_unharmed() {
    let scene =
        one_shot("place.pursuer = [{ pos = [500, 450] }]\nplace.rock = [{ pos = [700, 450] }]");
    assert_eq!(scene.first_beam().0, Some(scene.world.pursuers[0].id));
    assert_eq!((scene.breaks(), scene.ship(0).tally.score), (0, 0));
}

#[test]
fn laser_downs_a_saucer_for_its_points() {
    for (size, reach, points) in [("large", 178.0, 200), ("small", 188.0, 1_000)] {
        let scene = one_shot(&format!("place.saucer = [{{ pos = [600, 450], size = '{size}' }}]"));
        assert_near(scene.first_beam().1.x, reach, 1e-9);
        assert_eq!((scene.world.saucers.len(), scene.ship(0).tally.score), (0, points));
    }
}

#[test]
fn target_hit_twice_in_a_tick_goes_once_and_both_pilots_score() {
    let ships = "place.ship = [{ pos = [400, 450], hold = ['fire'] },
        { pos = [800, 450], heading = 180, hold = ['fire'] }]";
    for (kind, size, points) in [("rock", "radius = 50", 20), ("saucer", "size = 'large'", 200)] {
        let mut scene =
            Scene::new(&format!("{ships}\nplace.{kind} = [{{ pos = [600, 450], {size} }}]"));
        let gone = |event: &Event| matches!(event, Event::Break { .. } | Event::Downed { .. });
        assert_eq!(scene.run(1).ticks_of(gone), [1]);
        assert_eq!([scene.ship(0).tally.score, scene.ship(1).tally.score], [points; 2]);
    }
}

#[test]
fn ship_turns_before_it_fires_and_fires_before_it_moves() {
    let config = "place.ship = [{ pos = [400, 450], vel = [600, 0], hold = ['left', 'fire'] }]";
    let mut scene = Scene::new(config);
    let (_, Event::Laser { from, to, .. }) = scene.run(1).log[0] else { panic!("no beam") };
    assert_eq!(from, Vec2::new(400.0, 450.0));
    assert_near((to - from).to_angle().to_degrees(), 3.75, 1e-9);
}
