//! A world with its minds and its autopilots: what the server, `sim` and Python all step.

use std::sync::Arc;

use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::{Briefing, Observation, Pilot};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::{Crew, Id, Ship, Tally, VIEW};

use crate::minds::Minds;
use crate::minds::autopilot::{Autopilot, Skill};
use crate::world::{Commands, World};

#[derive(Clone, Debug)]
pub struct Game {
    seed: u64,
    world: World,
    minds: Minds,
    autopilots: Vec<(Briefing, Autopilot)>,
    commands: Commands,
    observation: Observation,
}

impl Game {
    /// The ships of `pilots` follow the placed ones in [`World::ships`], in the same order.
    pub fn new(rules: Arc<Rules>, seed: u64, pilots: &[(&str, Crew)]) -> Game {
        Game {
            seed,
            world: World::new(rules, seed, pilots),
            minds: Minds::new(seed),
            autopilots: Vec::new(),
            commands: Commands::default(),
            observation: Observation::default(),
        }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn minds(&self) -> &Minds {
        &self.minds
    }

    pub fn join(&mut self, name: &str, crew: Crew) -> Id {
        self.world.join(name, crew)
    }

    pub fn reinstate(&mut self, ship: Id, lives: u32, tally: Tally) {
        self.world.reinstate(ship, lives, tally);
    }

    pub fn leave(&mut self, ship: Id) -> Option<Ship> {
        self.autopilots.retain(|(briefing, _)| briefing.you != ship);
        self.world.leave(ship)
    }

    pub fn engage_autopilot(&mut self, ship: Id, skill: Skill) {
        let autopilot = Autopilot::new(skill, self.seed ^ ship.0.rotate_left(32));
        self.autopilots.push((Briefing::new(ship, self.world.rules().clone()), autopilot));
    }

    pub fn restart(&mut self, rules: Arc<Rules>) {
        for (briefing, _) in &mut self.autopilots {
            *briefing = Briefing::new(briefing.you, rules.clone());
        }
        self.world.restart(rules);
    }

    /// One tick. A ship with no autopilot and no entry in `controls` drifts.
    pub fn step(&mut self, controls: &[(Id, Controls)]) {
        self.commands.clear();
        self.commands.controls.extend_from_slice(controls);
        self.fly_autopilots();
        self.minds.think(&self.world, &mut self.commands);
        self.world.step(&self.commands);
    }

    fn fly_autopilots(&mut self) {
        let sees_everything = self.world.torus().size().cmple(VIEW).all();
        if sees_everything && !self.autopilots.is_empty() {
            self.world.observe(&mut self.observation);
        }
        for (briefing, autopilot) in &mut self.autopilots {
            let Some(ship) = self.world.ship(briefing.you).filter(|ship| ship.alive) else {
                continue;
            };
            if !sees_everything {
                self.world.observe_near(
                    ship.flight.pos,
                    VIEW.length() / 2.0,
                    &mut self.observation,
                );
            }
            self.commands
                .controls
                .push((ship.id, autopilot.fly(briefing, &self.observation).into()));
        }
    }
}
