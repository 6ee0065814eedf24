//! A world with its AI and its autopilots: what the server, `sim` and Python all step.

use std::sync::Arc;

use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::{Briefing, Observation, Pilot};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::{Controller, Id, Ship, ShipLink};

use crate::ai::Ai;
use crate::ai::autopilot::{Autopilot, Skill, TICKS_PER_DECISION};
use crate::world::{Commands, Impossible, SavedShip, World};

/// A little more than from the centre of a view to its corner.
const SIGHT: f64 = 920.0;
/// Once the autopilots have weighed this many things in a tick, the rest keep their controls.
const MAX_THINGS_SEEN: usize = 500_000;

#[derive(Clone, Debug)]
pub struct Game {
    seed: u64,
    world: World,
    ai: Ai,
    autopilots: Vec<Seat>,
    /// The first seat that missed its last decision.
    next_up: usize,
    commands: Commands,
    observation: Observation,
}

#[derive(Clone, Debug)]
struct Seat {
    briefing: Briefing,
    autopilot: Autopilot,
    /// They stand between decisions.
    controls: Controls,
}

impl Game {
    /// The ships of `pilots` follow the placed ones in [`World::ships`], in the same order.
    pub fn new(rules: Arc<Rules>, seed: u64, pilots: &[(&str, Controller)]) -> Game {
        Game::of(World::new(rules, seed, pilots), seed, Ai::new(seed))
    }

    /// One that could have given this observation. Its luck is not that of [`Game::new`] with `seed`.
    pub fn guess(rules: Arc<Rules>, seen: &Observation, seed: u64) -> Result<Game, Impossible> {
        Ok(Game::of(World::guess(rules, seen, !seed)?, seed, Ai::new(!seed)))
    }

    fn of(world: World, seed: u64, ai: Ai) -> Game {
        Game {
            seed,
            world,
            ai,
            autopilots: Vec::new(),
            next_up: 0,
            commands: Commands::default(),
            observation: Observation::default(),
        }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// As [`Game::new`], with luck that cannot be told from what is seen, or from its seed.
    pub fn secret(rules: Arc<Rules>, key: [u8; 32], pilots: &[(&str, Controller)]) -> Game {
        let cipher = crate::world::Cipher::new(key);
        let seed = cipher.first_seed();
        let world = World::with_cipher(rules.clone(), seed, Some(cipher), pilots);
        Game { world, ..Game::new(rules, seed, &[]) }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn ai(&self) -> &Ai {
        &self.ai
    }

    pub fn join(&mut self, name: &str, controller: Controller) -> Id {
        self.world.join(name, controller)
    }

    pub fn reinstate(&mut self, ship: Id, saved: SavedShip) {
        self.world.reinstate(ship, saved);
    }

    /// Starts the generators of the world and its enemies afresh, each from a seed of its own.
    pub fn reseed(&mut self, mut seed: impl FnMut() -> u64) {
        self.world.reseed(seed());
        self.ai.reseed(seed);
    }

    pub fn leave(&mut self, ship: Id) -> Option<Ship> {
        self.disengage_autopilot(ship);
        self.world.leave(ship)
    }

    pub fn set_link(&mut self, ship: Id, link: ShipLink) {
        self.world.ship_mut(ship).into_iter().for_each(|ship| ship.link = link);
    }

    /// An autopilot stands in for the pilot, or gives the ship back.
    pub fn set_unattended(&mut self, id: Id, is_unattended: bool) {
        let Some(ship) = self.world.ship_mut(id) else { return };
        match (std::mem::replace(&mut ship.is_unattended, is_unattended), is_unattended) {
            (false, true) => self.engage_autopilot(id, Skill::Regular),
            (true, false) => self.disengage_autopilot(id),
            _ => {}
        }
    }

    /// How well the planner flies this ship's pursuers.
    pub fn set_pursuer_skill(&mut self, ship: Id, skill: Option<Skill>) {
        self.ai.set_skill(ship, skill);
    }

    fn disengage_autopilot(&mut self, ship: Id) {
        self.autopilots.retain(|seat| seat.briefing.you != ship);
        self.ai.set_skill(ship, None);
    }

    /// The planner flies its pursuer.
    pub fn engage_autopilot(&mut self, ship: Id, skill: Skill) {
        self.ai.set_skill(ship, Some(skill));
        let autopilot = Autopilot::new(skill, self.seed ^ ship.0.rotate_left(32));
        let briefing = Briefing::new(ship, self.world.rules().clone());
        self.autopilots.push(Seat { briefing, autopilot, controls: Controls::NONE });
    }

    pub fn restart(&mut self, rules: Arc<Rules>) {
        for seat in &mut self.autopilots {
            seat.briefing = Briefing::new(seat.briefing.you, rules.clone());
        }
        self.world.restart(rules);
    }

    /// Nobody dies for the rest of this round.
    pub fn make_harmless(&mut self) {
        self.world.make_harmless();
    }

    /// One tick. A ship with no autopilot and no entry in `controls` drifts.
    pub fn step(&mut self, controls: &[(Id, Controls)]) {
        if let Some(cipher) = &self.world.cipher {
            self.reseed(cipher.seeds_of_tick(self.world.tick().0));
        }
        self.commands.clear();
        let is_attended =
            |(id, _): &&(Id, _)| self.world.ship(*id).is_some_and(|it| !it.is_unattended);
        self.commands.controls.extend(controls.iter().filter(is_attended));
        self.fly_autopilots();
        self.ai.think(&self.world, &mut self.commands);
        self.world.step(&self.commands);
    }

    /// In an arena of one view all share an observation. In a larger one each has its own, and they
    /// take turns, which spreads the cost over the ticks.
    fn fly_autopilots(&mut self) {
        let one_view = !self.world.rules().scrolls();
        let mut observed = false;
        let (count, first) = (self.autopilots.len(), self.next_up);
        let (mut things_seen, mut missed) = (0, None);
        for turn in (first..first + count).map(|turn| turn % count) {
            let seat = &mut self.autopilots[turn];
            let Some(ship) = self.world.ship(seat.briefing.you) else { continue };
            let phase = self.world.tick().0 + if one_view { 0 } else { turn as u64 };
            if !ship.alive && ship.gear.pod_since.is_none() {
                seat.controls = Controls::NONE;
                continue;
            } else if things_seen >= MAX_THINGS_SEEN {
                missed = missed.or(Some(turn));
            } else if phase.is_multiple_of(TICKS_PER_DECISION) {
                if !(one_view && observed) {
                    self.world.observe_near(ship.flight.pos, SIGHT, &mut self.observation);
                    observed = true;
                }
                seat.controls = seat.autopilot.fly(&seat.briefing, &self.observation).into();
                let Observation { rocks, saucers, missiles, pursuers, .. } = &self.observation;
                things_seen += rocks.len() + saucers.len() + missiles.len() + pursuers.len();
            }
            self.commands.controls.push((ship.id, seat.controls));
        }
        self.next_up = missed.unwrap_or(first);
    }
}
