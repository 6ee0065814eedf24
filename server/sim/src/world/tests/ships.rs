use ejecta_shared::state::Outcome;

use super::*;

const PARKED: &str = "place.ship = [{ pos = [800, 450] }]";
const JUMP: Controls = Controls { hyperspace: true, ..Controls::NONE };

fn holding(keys: &str) -> Scene {
    Scene::new(&format!("place.ship = [{{ pos = [800, 450], hold = {keys} }}]"))
}

#[test]
fn thrust_is_400_either_way() {
    assert_near(holding("['thrust']").run(60).ship(0).flight.vel.x, 400.0, 0.2);
    assert_near(holding("['reverse']").run(60).ship(0).flight.vel.x, -400.0, 0.2);
}

#[test]
fn ship_turns_225_degrees_a_second_and_left_is_counter_clockwise() {
    assert_eq!(holding("['left']").run(60).ship(0).flight.heading.degrees(), 225.0);
    assert_eq!(holding("['right']").run(60).ship(0).flight.heading.degrees(), 135.0);
}

#[test]
fn top_speed_is_800() {
    assert_eq!(holding("['thrust']").run(600).ship(0).flight.vel.length(), 800.0);
}

#[test]
fn ship_coasts_round_the_torus_with_no_drag() {
    let mut scene = Scene::new("place.ship = [{ pos = [10, 20], vel = [-160, 90] }]");
    let flight = scene.run(6_000).ship(0).flight;
    assert_eq!((flight.pos, flight.vel), (Vec2::new(10.0, 20.0), Vec2::new(-160.0, 90.0)));
}

#[test]
fn ships_pass_through_each_other() {
    let config = "place.ship = [{ pos = [700, 450], vel = [100, 0] }, { pos = [800, 450] }]";
    assert_eq!(Scene::new(config).run(120).causes_of_death(), []);
}

#[test]
fn ship_dies_of_each_cause_at_any_speed_unless_immune() {
    for speed in [300, 5_000, 10_000] {
        let incoming = format!("pos = [500, 450], vel = [{speed}, 0]");
        let threats = [
            (Cause::Rock, "rock", format!("place.rock = [{{ {incoming}, radius = 14 }}]")),
            (Cause::Saucer, "saucer", format!("place.saucer = [{{ {incoming} }}]")),
            (Cause::Pursuer, "pursuer", format!("place.pursuer = [{{ {incoming} }}]")),
            (Cause::Missile, "missile", "place.saucer = [{ pos = [500, 450] }]".into()),
        ];
        for (cause, name, threat) in threats {
            for (immune, deaths) in [(String::new(), vec![cause]), (format!("'{name}'"), vec![])] {
                let ship = format!("place.ship = [{{ pos = [800, 450], immune = [{immune}] }}]");
                let mut scene =
                    Scene::new(&format!("saucer.shot_speed = {speed}\n{ship}\n{threat}"));
                if cause == Cause::Missile {
                    scene.shoot(scene.world.saucers[0].id, Vec2::X);
                }
                assert_eq!(scene.run(70).causes_of_death(), deaths, "{name} at {speed}");
            }
        }
    }
}

#[test]
fn ship_and_rock_collide_across_a_seam_and_a_corner() {
    for (ship, rock) in [("5, 450", "1595, 450"), ("800, 895", "800, 5"), ("5, 5", "1595, 895")] {
        let config = format!(
            "place.ship = [{{ pos = [{ship}] }}]\nplace.rock = [{{ pos = [{rock}], radius = 30 }}]"
        );
        assert_eq!(Scene::new(&config).run(1).causes_of_death(), [Cause::Rock]);
    }
}

#[test]
fn outlines_decide_where_circles_overlap() {
    for (x, deaths) in [(856.5, 0), (855.5, 1)] {
        let config = format!("{PARKED}\nplace.rock = [{{ pos = [{x}, 450], {SQUARE} }}]");
        assert_eq!(Scene::new(&config).run(1).causes_of_death().len(), deaths);
    }
}

#[test]
fn rock_that_kills_a_ship_is_unharmed() {
    let mut scene = Scene::new(&format!("{PARKED}\nplace.rock = [{{ pos = [800, 450] }}]"));
    let before = scene.rocks().to_vec();
    assert_eq!(scene.run(1).ship(0).tally.lives, 2);
    assert_eq!(scene.rocks(), before);
}

#[test]
fn ship_spawns_two_seconds_after_a_death_at_rest_and_shielded() {
    let ship = "place.ship = [{ pos = [800, 450], vel = [50, 0] }]";
    let mut scene = Scene::new(&format!("{ship}\nplace.rock = [{{ pos = [800, 450] }}]"));
    scene.run(121);
    assert_eq!(scene.ticks_of(|event| matches!(event, Event::Death { .. })), [1]);
    assert_eq!(scene.ticks_of(|event| matches!(event, Event::Spawn { .. })), [121]);
    assert_eq!((scene.ship(0).flight.vel, scene.ship(0).flight.shield), (Vec2::ZERO, 180));
}

#[test]
fn spawn_among_300_rocks_takes_a_safe_place_if_there_is_one_and_is_shielded_in_any_case() {
    let mut needed_the_shield = 0;
    for seed in 0..12 {
        let mut scene = Scene::with_pilots("rocks.count = 300", 1, seed);
        scene.make_immortal().run(600).kill(0).run_until(|world| world.ships[0].alive);
        scene.world.ships[0].immune.clear();
        let mut bare = scene.clone();
        bare.world.ships[0].flight.shield = 0;
        assert!(scene.run(180).ship(0).alive);
        let world = bare.world.clone();
        if !bare.run(180).causes_of_death().is_empty() {
            let mut lattice =
                (0..200).flat_map(|x| (0..112).map(move |y| Vec2::new(x.into(), y.into()) * 8.0));
            assert!(lattice.all(|pos| world.time_safe(pos, 17.0, 3.0) < 3.0), "seed {seed}");
            needed_the_shield += 1;
        }
    }
    assert!(needed_the_shield < 4, "most of these fields have a safe place");
}

#[test]
fn shield_lasts_three_seconds_where_no_place_is_safe() {
    let config =
        "arena = { width = 200, height = 200 }\nplace.rock = [{ pos = [0, 0], radius = 900 }]";
    assert_eq!(Scene::with_pilots(config, 1, 0).run_until(|world| !world.ships[0].alive), 181);
}

#[test]
fn each_ten_thousand_points_earn_a_life() {
    let config = "place.ship = [{ pos = [800, 450], hold = ['fire'] }]
        place.rock = [{ pos = [900, 450], radius = 15 }]";
    for (score, lives) in [(9_800, 3), (9_900, 4), (10_000, 3), (19_950, 4)] {
        let mut scene = Scene::new(config);
        scene.world.ships[0].tally.score = score;
        assert_eq!(scene.run(1).ship(0).tally.lives, lives);
    }
}

#[test]
fn hyperspace_keeps_the_velocity_and_takes_five_seconds_to_recharge() {
    let mut scene = Scene::new("place.ship = [{ pos = [800, 450], vel = [30, 0] }]");
    scene.hold(0, JUMP).run(1);
    assert!(scene.ship(0).flight.pos.distance(Vec2::new(800.0, 450.0)) > 1.0);
    assert_eq!(scene.ship(0).flight.vel, Vec2::new(30.0, 0.0));
    assert_eq!(scene.run(700).ticks_of(|event| matches!(event, Event::Jump { .. })), [1, 301, 601]);
}

#[test]
fn hyperspace_may_land_in_a_rock() {
    let mut scene = Scene::new(&format!("{PARKED}\nplace.rock = [{{ pos = [100, 100] }}]"));
    scene.world.ships[0].jump_to = Vec2::new(100.0, 100.0);
    assert_eq!(scene.hold(0, JUMP).run(1).causes_of_death(), [Cause::Rock]);
}

#[test]
fn invincibility_needs_cheats_and_marks_the_score() {
    for cheats in [false, true] {
        let config = format!("cheats = {cheats}\n{PARKED}\nplace.rock = [{{ pos = [800, 450] }}]");
        let mut scene = Scene::new(&config);
        scene.hold(0, Controls { invincible: true, ..Controls::NONE }).run(10);
        assert_eq!(scene.ship(0).alive, cheats);
        scene.hold(0, Controls::NONE).run(1);
        assert_eq!((scene.ship(0).alive, scene.ship(0).tally.cheated), (false, cheats));
    }
}

#[test]
fn nobody_dies_once_the_round_is_over() {
    let config = format!("{PARKED}\nplace.rock = [{{ pos = [800, 450] }}]");
    let mut scene = Scene::new(&config);
    scene.world.round.outcome = Outcome::Won;
    assert!(scene.run(5).ship(0).alive);
}

#[test]
fn shots_after_the_round_is_over_do_not_spoil_its_figures() {
    let mut scene = Scene::new(PARKED);
    scene.hold(0, Controls { fire: true, ..Controls::NONE }).run(1);
    scene.world.round.outcome = Outcome::Won;
    assert_eq!(scene.run(60).ship(0).tally.shots, 1);
}
