//! The corners of what a config may ask for. None may panic, hang or leave a number undefined.

use super::*;

const TINY: &str = "arena = { width = 200, height = 200 }";
const HUGE: &str = "arena = { width = 65536, height = 65536 }";

fn survive(config: &str, pilots: usize, ticks: u32) -> Scene {
    let mut scene = Scene::with_pilots(config, pilots, 0);
    let flat_out = Controls { hyperspace: true, ..Input::new(1.0, 0.1, true).into() };
    scene.commands.controls = scene.world.ships.iter().map(|ship| (ship.id, flat_out)).collect();
    scene.world.ships.iter_mut().for_each(|ship| ship.flight.shield = 0);
    scene.run(ticks);
    assert!(scene.rocks().iter().all(|it| (it.trajectory.origin + it.trajectory.vel).is_finite()));
    assert!(scene.world.ships.iter().all(|it| (it.flight.pos + it.flight.vel).is_finite()));
    scene
}

#[test]
fn hundred_thousand_rocks_fit_in_the_smallest_arena() {
    assert_eq!(survive(&format!("{TINY}\nrocks.count = 100000"), 0, 30).rocks().len(), 100_000);
}

#[test]
fn rocks_find_their_way_into_an_arena_crowded_with_ships() {
    for (arena, pilots) in [(TINY, 4), ("", 1_000)] {
        let mut scene = Scene::with_pilots(&format!("mode = 'waves'\n{arena}"), pilots, 0);
        assert!(!scene.run(120).rocks().is_empty(), "{pilots} pilots");
    }
}

#[test]
fn rocks_collide_when_packed_as_deep_as_is_allowed() {
    let config = "rocks = { count = 14400, collisions = 'bounce' }";
    assert!(survive(config, 0, 1).rocks().iter().any(|rock| rock.trajectory.start.0 == 1));
}

#[test]
fn thousand_ships_fly_in_the_largest_arena_and_its_field_is_capped() {
    let mut scene = survive(&format!("mode = 'waves'\n{HUGE}"), 1_000, 20);
    assert!(scene.rocks().len() > 35_000);
    (scene.world.round.wave, scene.world.round.reserve, scene.world.round.field_size) = (20, 0, 1);
    scene.world.ships.truncate(1);
    scene.clear_field().run_until(|world| world.round.wave > 20);
    assert_eq!(scene.world.round.field_size, 100_000);
}

#[test]
fn thousand_ships_die_and_respawn_in_the_smallest_arena() {
    let config = format!(
        "{TINY}\nrocks.count = 100000\npursuer.count = 256\nlaser.range = 10000
         place.rock = [{{ pos = [0, 0], radius = 1000, spin = 3600 }}]"
    );
    assert_eq!(survive(&config, 1_000, 125).causes_of_death().len(), 1_000);
}

#[test]
fn everything_may_move_at_20000_in_the_smallest_arena() {
    for collisions in ["pass", "bounce", "merge", "shatter"] {
        let fast = |n: i32| {
            format!("{{ pos = [{}, -65536], vel = [{}, 14000] }},", n * 37, n * 2_800 - 14_000)
        };
        let things: String = (0..10).map(fast).collect();
        let config = format!(
            "{TINY}\nrocks = {{ collisions = '{collisions}', dodge = true }}
             ship = {{ thrust = 100000, max_speed = 20000, turn_rate = 3600 }}
             place = {{ rock = [{things}], ship = [{things}], saucer = [{things}], pursuer = [{things}] }}"
        );
        assert!(survive(&config, 2, 130).breaks() > 0);
    }
}

#[test]
fn slivers_and_giants_collide() {
    let sliver = "outline = [[0, 0], [900, 0], [900, 0.01]]";
    for collisions in ["bounce", "merge", "shatter"] {
        let config = format!(
            "rocks = {{ count = 20, collisions = '{collisions}' }}
             place.rock = [{{ pos = [0, 0], {sliver} }}, {{ pos = [9, -9], vel = [0, 50], {sliver} }},
                 {{ pos = [0, 0], radius = 1000 }}, {{ pos = [0, 0], radius = 1 }}]"
        );
        survive(&config, 0, 60);
    }
}
