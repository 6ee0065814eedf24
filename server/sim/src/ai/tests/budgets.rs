//! However crowded the arena, a tick's work is bounded, and everybody still gets a turn.

use std::collections::BTreeSet;

use ejecta_shared::state::Controller;

use super::*;
use crate::ai::autopilot::Skill;
use crate::world::PHASE_WORK;
use crate::world::tests::rules;

const TINY: &str = "arena = { width = 200, height = 200 }";
const IMMUNE: &str = "immune = ['rock', 'saucer', 'missile', 'pursuer']";

fn placed(kind: &str, count: usize, keys: &str) -> String {
    let one = |n| format!("{{ pos = [{}, {}], {keys} }},", n % 197, n % 193);
    format!("place.{kind} = [{}]\n", (0..count).map(one).collect::<String>())
}

/// Plays `ticks`, none of which may do more than `phases` of work.
#[track_caller]
fn play_within(phases: u64, ticks: u32, config: &str) -> Run {
    let mut run = Run::new(Rules::clone(&rules(config)), 1);
    for _ in 0..ticks {
        let before = run.game.world().work().reading();
        run.step();
        let work = run.game.world().work().reading() - before;
        assert!(work <= phases * PHASE_WORK, "{} phases", work / PHASE_WORK);
    }
    run
}

#[test]
fn largest_pack_in_the_densest_field_does_bounded_work() {
    let run = play_within(
        25,
        2,
        &format!(
            "{TINY}\nrocks = {{ count = 100000, dodge = true }}\npursuer = {{ count = 256, armed = true }}"
        ),
    );
    assert!((1..=2 * 256 * 16).contains(&run.smashes()), "{}", run.smashes());
}

#[test]
fn thousand_lasers_in_a_pile_of_rocks_do_bounded_work() {
    let ships = placed("ship", 1_000, &format!("{IMMUNE}, hold = ['fire']"));
    let run =
        play_within(4, 1, &format!("{TINY}\n{ships}{}", placed("rock", 10_000, "radius = 60")));
    assert_eq!(run.count(|event| matches!(event, Event::Laser { hit: Some(_), .. })), 1_000);
}

#[test]
fn thousand_saucers_aim_at_a_thousand_ships_in_turn() {
    let config = placed("ship", 1_000, IMMUNE) + &placed("saucer", 1_000, "aim = 'exact'");
    assert_eq!(play_within(2, 40, &config).aims().len(), 1_000);
}

#[test]
fn largest_pack_shares_out_a_thousand_ships_with_bounded_work() {
    let pack = format!("place.pursuer = [{}]", "{ pos = [800, 450] },".repeat(256));
    let run = play_within(5, 1, &(placed("ship", 1_000, IMMUNE) + &pack));
    let targets: BTreeSet<_> =
        run.game.world().pursuers().iter().filter_map(|it| it.target).collect();
    assert_eq!(targets.len(), 256);
}

#[test]
fn largest_pack_plans_together_with_bounded_work() {
    for (ships, hunted) in [(1, 1), (1_000, 86)] {
        let pack = format!("place.pursuer = [{}]", "{ pos = [400, 450] },".repeat(256));
        let config = format!("pursuer.pack = true\n{}{pack}", placed("ship", ships, IMMUNE));
        let run = play_within(5, 6, &config);
        let targets: BTreeSet<_> = run.game.world().pursuers().iter().map(|it| it.target).collect();
        assert_eq!((targets.len(), run.plans() >= 256), (hunted, true));
    }
}

#[test]
fn pack_shares_one_budget_of_steps() {
    let config = "pursuer = { count = 256, effort = 100000, planner = 'classic' }\n";
    let effort =
        play_within(1, 1, &(config.to_owned() + &placed("ship", 1, IMMUNE))).game.ai().effort();
    assert_eq!(effort.steps, effort.plans * 6_000);
}

#[test]
fn thousand_pilots_spawn_among_fast_giants_with_bounded_work() {
    let giants = placed("rock", 10_000, "radius = 1000, vel = [20000, 0]");
    let rules = rules(&format!("arena = {{ width = 65536, height = 65536 }}\n{giants}"));
    let game = Game::new(rules, 1, &vec![("Pilot", Controller::Pilot); 1_000]);
    assert!(game.world().ships().iter().all(|ship| ship.alive));
    assert!(game.world().work().reading() <= 26 * PHASE_WORK);
}

#[test]
fn autopilots_that_see_too_much_decide_in_turn() {
    let rules = rules(&placed("rock", 10_000, "radius = 1"));
    let mut game = Game::new(rules, 1, &vec![("Ace", Controller::Pilot); 100]);
    for index in 0..100 {
        game.engage_autopilot(game.world().ships()[index].id, Skill::Ace);
    }
    // Fifty use up a tick's share, and the later fifty come first at the next decision.
    let mut later_ones_fly = || {
        (0..2).for_each(|_| game.step(&[]));
        game.world().ships()[50..].iter().any(|ship| ship.controls != Controls::NONE)
    };
    assert!(!later_ones_fly());
    assert!(later_ones_fly());
}
