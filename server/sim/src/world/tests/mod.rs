//! The rules, held through the real step. No AI takes part: a test gives the commands itself.

mod brute_force;
mod campaign;
mod determinism;
mod extremes;
mod hunt;
mod impacts;
mod laser;
mod lunges;
mod modes;
mod rocks;
mod ships;
mod visitors;

use std::sync::Arc;

use ejecta_shared::flight::Controls;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::{Event, Input};
use ejecta_shared::rock::Rock;
use ejecta_shared::rules::Rules;
use ejecta_shared::rules::config::{KEYS, Layer};
use ejecta_shared::state::{Aim, Cause, Controller, Id, Ship};

use super::{Chase, Commands, Shot, World};

const SQUARE: &str = "outline = [[-40, -40], [40, -40], [40, 40], [-40, 40]]";

/// The rules in a config file, where the mode is `sandbox` unless it says otherwise.
pub(crate) fn rules(config: &str) -> Arc<Rules> {
    let mut layer = Layer::from_pair("mode", "sandbox", KEYS).unwrap();
    layer.cover(Layer::from_file(config.as_bytes(), KEYS).unwrap());
    Arc::new(layer.rules().unwrap())
}

#[derive(Clone)]
struct Scene {
    world: World,
    /// Controls stand until they are changed. Other commands last one step.
    commands: Commands,
    /// Every event so far, with the tick at which it was seen.
    log: Vec<(u64, Event)>,
}

impl Scene {
    fn new(config: &str) -> Scene {
        Scene::with_pilots(config, 0, 0)
    }

    fn with_pilots(config: &str, pilots: usize, seed: u64) -> Scene {
        Scene::of(World::new(rules(config), seed, &vec![("Pilot", Controller::Pilot); pilots]))
    }

    fn of(world: World) -> Scene {
        Scene { world, commands: Commands::default(), log: Vec::new() }
    }

    fn run(&mut self, ticks: u32) -> &mut Scene {
        for _ in 0..ticks {
            self.world.step(&self.commands);
            self.commands.shots.clear();
            self.commands.chases.clear();
            self.commands.lunges.clear();
            let tick = self.world.tick.0;
            self.log.extend(self.world.events.iter().map(|event| (tick, event.clone())));
        }
        self
    }

    /// Says at which tick `done` first holds.
    fn run_until(&mut self, done: impl Fn(&World) -> bool) -> u64 {
        for _ in 0..10_000 {
            if done(&self.world) {
                return self.world.tick.0;
            }
            self.run(1);
        }
        panic!("it never happened");
    }

    fn hold(&mut self, ship: usize, controls: impl Into<Controls>) -> &mut Scene {
        let id = self.ship(ship).id;
        self.commands.controls.retain(|&(held, _)| held != id);
        self.commands.controls.push((id, controls.into()));
        self
    }

    fn shoot(&mut self, by: Id, direction: Vec2) -> &mut Scene {
        self.commands.shots.push(Shot { by, direction, aim: Aim::Random });
        self
    }

    /// Sets the first pursuer on the first ship, coasting.
    fn hunt(&mut self) -> &mut Scene {
        let (pursuer, target) = (self.world.pursuers[0].id, Some(self.ship(0).id));
        self.commands.chases.push(Chase { pursuer, target, course: Default::default() });
        self
    }

    /// Takes every rock away, with no pieces and no points.
    fn clear_field(&mut self) -> &mut Scene {
        let ids: Vec<_> = self.rocks().iter().map(|rock| rock.id).collect();
        self.world.field.remove(&ids);
        self
    }

    fn make_immortal(&mut self) -> &mut Scene {
        for ship in &mut self.world.ships {
            ship.immune = vec![Cause::Rock, Cause::Saucer, Cause::Missile, Cause::Pursuer];
        }
        self
    }

    fn kill(&mut self, ship: usize) -> &mut Scene {
        self.world.kill(ship, Cause::Rock, Id(0), 0.0);
        self
    }

    fn ship(&self, index: usize) -> &Ship {
        &self.world.ships[index]
    }

    fn rocks(&self) -> &[Rock] {
        self.world.field.rocks()
    }

    fn ticks_of(&self, wanted: impl Fn(&Event) -> bool) -> Vec<u64> {
        self.log.iter().filter(|(_, event)| wanted(event)).map(|&(tick, _)| tick).collect()
    }

    fn breaks(&self) -> usize {
        self.ticks_of(|event| matches!(event, Event::Break { .. })).len()
    }

    fn causes_of_death(&self) -> Vec<Cause> {
        let cause = |(_, event): &(u64, Event)| match event {
            Event::Death { cause, .. } => Some(*cause),
            _ => None,
        };
        self.log.iter().filter_map(cause).collect()
    }

    /// What the first beam hit, and the beam itself.
    fn first_beam(&self) -> (Option<Id>, Vec2) {
        let beam = |(_, event): &(u64, Event)| match *event {
            Event::Laser { from, to, hit, .. } => Some((hit, to - from)),
            _ => None,
        };
        self.log.iter().find_map(beam).unwrap()
    }
}

fn spin_and_fire() -> Input {
    Input::new(0.0, 0.4, true)
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}
