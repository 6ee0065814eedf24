//! Each file in `scenarios/` shows what it says.

use std::path::Path;

use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::Event;
use ejecta_shared::rules::Rules;
use ejecta_shared::state::Cause;

use super::Run;
use crate::config::RulesArgs;
use crate::minds::trials;

const SEEDS: std::ops::Range<u64> = 0..3;

fn scenario(name: &str) -> Rules {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../scenarios/{name}.toml"));
    let config = RulesArgs { config: Some(file), ..RulesArgs::default() }.load().unwrap();
    Rules::clone(&config.rules)
}

fn runs(name: &str) -> impl Iterator<Item = Run> {
    let rules = scenario(name);
    SEEDS.map(move |seed| Run::new(rules.clone(), seed))
}

fn rock_speeds(run: &Run) -> impl Iterator<Item = f64> {
    run.game.world().field().rocks().iter().map(|rock| rock.trajectory.vel.length())
}

#[test]
fn waiting() {
    for mut run in runs("waiting") {
        let mut slow_ticks = 0;
        let death = run
            .watch(10.0, |run| slow_ticks += u32::from(run.pursuer().motion.vel.length() < 65.0));
        assert_eq!((death, run.smashes()), (Some(Cause::Pursuer), 0));
        assert!(run.seconds() > 4.0 && slow_ticks > 60, "{} and {slow_ticks}", run.seconds());
    }
}

#[test]
fn wall() {
    for mut run in runs("wall") {
        assert_eq!((run.first_death(12.0), run.smashes()), (Some(Cause::Pursuer), 0));
    }
}

#[test]
fn walled_in() {
    for mut run in runs("walled-in") {
        assert!(run.first_death(15.0).is_some());
        assert!(run.count(|event| matches!(event, Event::Break { .. })) > 0 && run.smashes() == 0);
    }
}

#[test]
fn walled_in_and_unarmed_it_smashes_as_a_last_resort() {
    let mut rules = scenario("walled-in");
    rules.pursuer.armed = false;
    let mut run = Run::new(rules, 1);
    assert_eq!(run.play(5.0).smashes(), 0);
    assert_eq!(run.first_death(20.0), Some(Cause::Pursuer));
    assert!(run.smashes() > 0 && run.aims().is_empty());
}

#[test]
fn pack() {
    let mut run = Run::new(scenario("pack"), 1);
    let pursuers = run.play(0.5).game.world().pursuers();
    let targets: std::collections::BTreeSet<_> = pursuers.iter().flat_map(|it| it.target).collect();
    assert_eq!(targets.len(), 3);
}

#[test]
fn shot_across_the_seam() {
    assert_eq!(trials::fatal_shot(scenario("shot-across-the-seam"), 1), Some(1));
}

#[test]
fn ranging() {
    assert!(matches!(trials::fatal_shot(scenario("ranging"), 1), Some(2..=5)));
}

#[test]
fn merging_rocks() {
    for mut run in runs("merging-rocks") {
        assert_eq!(run.play(8.0).count(|event| matches!(event, Event::Merge { .. })), 2);
    }
}

#[test]
fn bouncing_rocks() {
    for mut run in runs("bouncing-rocks") {
        assert!(rock_speeds(run.play(6.0)).filter(|&speed| speed > 0.0).count() >= 4);
    }
}

#[test]
fn dodging_rocks() {
    for mut run in runs("dodging-rocks") {
        assert_eq!((run.first_death(6.0), run.smashes()), (Some(Cause::Pursuer), 0));
        assert!(rock_speeds(run.play(1.0)).all(|speed| speed == 0.0));
        let world = run.game.world();
        let moved = |(index, pos): (usize, Vec2)| world.field().pos(index).distance(pos) > 20.0;
        assert!(world.rules().place.rock.iter().map(|rock| rock.pos).enumerate().all(moved));
    }
}
