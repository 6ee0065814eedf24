//! A pursuer's top speed climbs while it hunts.

use ejecta_shared::state::Pace;

use super::*;
use crate::world::tests::rules;
use crate::world::{Commands, World};

/// The ship is too far off to be caught in the first half minute.
fn far_chase(pursuer: &str) -> Run {
    Run::of(&format!(
        "arena = {{ width = 30000, height = 900 }}\npursuer = {{ {pursuer} }}
         place.pursuer = [{{ pos = [0, 450] }}, {{ pos = [25000, 450] }}]
         place.ship = [{{ pos = [9000, 450], lives = 1 }}]"
    ))
}

#[test]
fn speed_climbs_to_300_in_20_seconds_and_a_kill_ends_that() {
    let mut run = far_chase("hunger = true");
    for expected in [215.0, 300.0, 300.0] {
        let speed = run.play(10.0).pursuer().motion.vel.length();
        assert!((speed - expected).abs() < 10.0, "{speed}");
    }
    assert_eq!(run.first_death(20.0), Some(Cause::Pursuer));
    assert_eq!(run.play(1.0).pursuer().pace, Pace::default());
}

#[test]
fn only_a_pack_shares_its_kill() {
    for (pack, pace) in [(false, 230), (true, 100)] {
        let mut run = far_chase(&format!("hunger = true, pack = {pack}"));
        assert_eq!(run.first_death(50.0), Some(Cause::Pursuer));
        assert_eq!(run.game.world().pursuers()[1].pace, Pace(pace));
    }
}

#[test]
fn pace_stays_between_the_rules_speed_and_its_own_limit() {
    let keys =
        ["hunger = false", "hunger = true, max_speed = 350", "hunger = true, max_speed = 90"];
    assert_eq!(keys.map(|keys| far_chase(keys).play(21.0).pursuer().pace.0), [100, 100, 255]);
}

#[test]
fn players_pursuer_does_not_grow_hungry() {
    let config = "pursuer.hunger = true\nplace.ship = [{ pos = [100, 100] }, { pos = [900, 450] }]";
    let mut world = World::new(rules(config), 1, &[]);
    let player = world.ships()[0].id;
    world.give_pursuer(player, None, Pace(80), 0);
    let commands = Commands { controls: vec![(player, Controls::NONE)], ..Commands::default() };
    (0..ticks(2.0)).for_each(|_| world.step(&commands));
    assert!(world.pursuers()[0].target.is_some());
    assert_eq!(world.pursuers()[0].pace, Pace(80));
}
