//! The AI of saucers and pursuers, tried through the real world step.

mod budgets;
mod guarding;
mod hunger;
mod lunges;
mod pack;
mod pursuer;
mod replanning;
mod saucer;

use std::sync::Arc;

use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::Event;
use ejecta_shared::rules::Rules;
use ejecta_shared::state::{Aim, Cause, Pursuer};
use ejecta_shared::time::ticks;

use crate::game::Game;

/// A game, and all that has happened in it.
struct Run {
    game: Game,
    events: Vec<Event>,
    /// Those of the first ship, if it is not to hold its own keys.
    controls: Option<Controls>,
}

impl Run {
    fn new(rules: Rules, seed: u64) -> Run {
        Run { game: Game::new(Arc::new(rules), seed, &[]), events: Vec::new(), controls: None }
    }

    fn of(config: &str) -> Run {
        Run::new(Rules::clone(&crate::world::tests::rules(config)), 1)
    }

    fn step(&mut self) {
        let controls = self.controls.map(|controls| (self.game.world().ships()[0].id, controls));
        self.game.step(controls.as_slice());
        self.events.extend_from_slice(self.game.world().events());
    }

    fn play(&mut self, seconds: f64) -> &mut Run {
        (0..ticks(seconds)).for_each(|_| self.step());
        self
    }

    /// Plays until a ship dies, for `seconds` at most, and shows `watch` every tick.
    fn watch(&mut self, seconds: f64, mut watch: impl FnMut(&Run)) -> Option<Cause> {
        (0..ticks(seconds)).find_map(|_| {
            self.step();
            watch(self);
            self.game.world().events().iter().find_map(|event| match event {
                Event::Death { cause, .. } => Some(*cause),
                _ => None,
            })
        })
    }

    fn first_death(&mut self, seconds: f64) -> Option<Cause> {
        self.watch(seconds, |_| {})
    }

    fn seconds(&self) -> f64 {
        self.game.world().tick().seconds_since(Default::default())
    }

    fn pursuer(&self) -> &Pursuer {
        &self.game.world().pursuers()[0]
    }

    fn plans(&self) -> u64 {
        self.game.ai().effort().plans
    }

    fn count(&self, is_one: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| is_one(event)).count()
    }

    fn smashes(&self) -> usize {
        self.count(|event| matches!(event, Event::Smash { .. }))
    }

    fn aims(&self) -> Vec<Aim> {
        let aim =
            |event: &Event| if let Event::Shot { aim, .. } = event { Some(*aim) } else { None };
        self.events.iter().filter_map(aim).collect()
    }
}
