//! Each file in `scenarios/` shows what it says.

use std::path::Path;
use std::sync::Arc;

use ejecta_config::RulesArgs;
use ejecta_shared::pilot::{Cause, Event, Vec2};
use ejecta_shared::rules::Rules;
use ejecta_shared::time::ticks;
use ejecta_sim::benchmark_scenes;
use ejecta_sim::game::Game;
use ejecta_sim::world::World;

const SEEDS: std::ops::Range<u64> = 0..3;

/// A scenario in play, and all that has happened in it.
struct Run {
    game: Game,
    events: Vec<Event>,
}

impl Run {
    fn new(rules: Rules, seed: u64) -> Run {
        Run { game: Game::new(Arc::new(rules), seed, &[]), events: Vec::new() }
    }

    fn step(&mut self) -> &World {
        self.game.step(&[]);
        self.events.extend_from_slice(self.game.world().events());
        self.game.world()
    }

    fn play(&mut self, seconds: f64) -> &mut Run {
        (0..ticks(seconds)).for_each(|_| _ = self.step());
        self
    }

    /// Plays until a ship dies, for `seconds` at most, and shows `watch` every tick.
    fn watch(&mut self, seconds: f64, mut watch: impl FnMut(&World)) -> Option<Cause> {
        (0..ticks(seconds)).find_map(|_| {
            let world = self.step();
            watch(world);
            world.events().iter().find_map(|event| match event {
                Event::Death { cause, .. } => Some(*cause),
                _ => None,
            })
        })
    }

    fn first_death(&mut self, seconds: f64) -> Option<Cause> {
        self.watch(seconds, |_| {})
    }

    fn count(&self, is_one: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| is_one(event)).count()
    }

    fn smashes(&self) -> usize {
        self.count(|event| matches!(event, Event::Smash { .. }))
    }
}

fn scenario(name: &str) -> Rules {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../scenarios/{name}.toml"));
    RulesArgs { config: Some(file), ..RulesArgs::default() }.load().unwrap().rules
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
        let death = run.watch(10.0, |world| {
            slow_ticks += u32::from(world.pursuers()[0].motion.vel.length() < 65.0)
        });
        assert_eq!((death, run.smashes()), (Some(Cause::Pursuer), 0));
        let taken = run.game.world().tick().0;
        assert!(taken > ticks(4.0).into() && slow_ticks > 60, "{taken} and {slow_ticks}");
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
    assert!(run.smashes() > 0 && run.count(|event| matches!(event, Event::Shot { .. })) == 0);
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
    assert_eq!(benchmark_scenes::fatal_shot(scenario("shot-across-the-seam"), 1), Some(1));
}

#[test]
fn ranging() {
    assert!(matches!(benchmark_scenes::fatal_shot(scenario("ranging"), 1), Some(2..=5)));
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
