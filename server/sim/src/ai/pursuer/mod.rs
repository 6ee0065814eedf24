//! The pursuers' AI. They share out the ships, one forecast of the field, and the turns to plan.

mod baseline;
mod cover;
mod detour;
mod escape;
mod forecast;
mod goal;
mod guard;
mod gun;
mod hazards;
mod hunter;
mod plan;
mod predict;
mod rendezvous;
mod rrt;
mod sampler;
mod share;
mod sightline;
mod steering;
mod survey;
mod tree;

use std::collections::BTreeMap;

use ejecta_shared::geometry::{Torus, Vec2};
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::Planner;
use ejecta_shared::state::{Id, PursuerState, Ship};
use ejecta_shared::time::{Tick, ticks};
pub use escape::Escape;
use hunter::{Hunter, LEAST_GAP_TICKS};
use plan::{PlannerBuffers, Role};
use share::Shares;
use tree::Tree;

use crate::ai::autopilot::Skill;
use crate::world::{Chase, Commands, PHASE_WORK, World};

/// The ships are shared out afresh this often, and whenever a pursuer comes or loses its ship.
const DEAL_TICKS: u32 = ticks(0.5);
/// What the plans of one tick may spend on rocks. The guns may spend a phase's work more.
const PLANNING_WORK: u64 = 2 * PHASE_WORK;

/// The work that pursuers have done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    pub plans: u64,
    pub steps: u64,
}

/// What a pursuer considered in its last plan.
#[derive(Clone, Copy, Debug)]
pub struct Sketch<'a> {
    pub pursuer: Id,
    /// Where it expects to meet its target; on its way round a wall, its next waypoint; or its post.
    pub goal: Option<Vec2>,
    tree: &'a Tree,
    torus: Torus,
}

impl<'a> Sketch<'a> {
    /// The edges of its tree. Each starts inside the arena, and runs on from there.
    pub fn branches(&self) -> impl Iterator<Item = [Vec2; 2]> + use<'a> {
        self.tree.edges(self.torus)
    }
}

#[derive(Clone, Debug)]
pub struct Pack {
    pub(super) rng: Rng,
    /// Of the ships whose pursuers it flies for an autopilot.
    pub(super) skills: BTreeMap<Id, Skill>,
    /// In the order of the world's pursuers.
    hunters: Vec<Hunter>,
    torus: Option<Torus>,
    workshop: PlannerBuffers,
    shares: Shares,
    /// Of each ship that a pack is after.
    escapes: BTreeMap<Id, Vec<Escape>>,
    deals_at: Tick,
    /// The hunter that has the first turn to plan.
    next_up: usize,
    effort: Effort,
}

impl Pack {
    pub fn new(rng: Rng) -> Pack {
        let (hunters, torus, workshop, shares, deals_at, next_up, effort) = Default::default();
        Pack {
            rng,
            skills: BTreeMap::new(),
            hunters,
            torus,
            workshop,
            shares,
            escapes: BTreeMap::new(),
            deals_at,
            next_up,
            effort,
        }
    }

    pub fn think(&mut self, world: &World, commands: &mut Commands) {
        self.muster(world);
        if self.hunters.is_empty() {
            return self.escapes.clear();
        }
        self.share_out(world);
        let field_changed = self.workshop.forecast.refresh(world);
        let (count, first) = (self.hunters.len(), self.next_up);
        // Enough for each to plan as often as it may, and no more, so the load is even.
        let mut turns = count.div_ceil(LEAST_GAP_TICKS as usize);
        let work = world.work();
        self.workshop.budget = work.budget(PLANNING_WORK);
        let guns_budget = work.budget(PLANNING_WORK + PHASE_WORK);
        for index in (first..first + count).map(|index| index % count) {
            let (hunter, pursuer) = (&mut self.hunters[index], &world.pursuers()[index]);
            hunter.watch(world, pursuer, field_changed);
            let is_steered = pursuer.pilot.is_some_and(|ship| commands.of(ship).is_some());
            if is_steered || pursuer.lunge.state != PursuerState::Hunting {
                hunter.stand_by();
                continue;
            }
            if world.rules().pursuer.lunge
                && pursuer.lunge.is_ready()
                && !work.has_spent(guns_budget)
            {
                commands.lunges.extend(hunter.lunge(world, pursuer).map(|aim| (pursuer.id, aim)));
            }
            let mut planned = None;
            if turns > 0
                && !work.has_spent(self.workshop.budget)
                && hunter.wants_to_plan(world, pursuer)
            {
                let role = self.role(world, index).unwrap_or(Role::Alone);
                let hunter = &mut self.hunters[index];
                let plan = hunter.plan(world, pursuer, role, &mut self.workshop, &mut self.rng);
                self.effort.plans += 1;
                self.effort.steps += u64::from(plan.steps);
                (planned, turns, self.next_up) = (Some(plan.course), turns - 1, index + 1);
            }
            let hunter = &mut self.hunters[index];
            let course = planned.as_ref().unwrap_or(&pursuer.course);
            if world.rules().pursuer.armed && !work.has_spent(guns_budget) {
                commands.shots.extend(hunter.fire(world, pursuer, course));
            }
            if planned.is_some() || hunter.target != pursuer.target {
                let (pursuer, target) = (pursuer.id, hunter.target);
                commands.chases.push(Chase { pursuer, target, course: course.clone() });
            }
        }
    }

    pub fn sketches(&self) -> impl Iterator<Item = Sketch<'_>> {
        self.hunters.iter().filter_map(|Hunter { id, goal, tree, .. }| {
            Some(Sketch { pursuer: *id, goal: *goal, tree, torus: self.torus? })
        })
    }

    pub fn escapes(&self) -> impl Iterator<Item = &Escape> {
        self.escapes.values().flatten()
    }

    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// Of the pursuer at `index`. `None` if it hunts alone.
    fn role(&mut self, world: &World, index: usize) -> Option<Role> {
        let (hunter, pursuer) = (&self.hunters[index], &world.pursuers()[index]);
        let ship = world.ship(hunter.target.filter(|_| hunts_as_a_pack(world))?)?;
        if let Some(ward) = hunter.ward {
            return guard::post(world, ward, ship).map(Role::Posted);
        }
        let pack = self.hunters.iter().zip(world.pursuers()).filter(|(mate, it)| {
            mate.target == hunter.target && mate.ward.is_none() && it.lunge.is_solid()
        });
        let (role, escapes) = cover::choose(world, pursuer, ship, pack.map(|(_, it)| it))?;
        self.escapes.insert(ship.id, escapes);
        Some(role)
    }

    fn muster(&mut self, world: &World) {
        let pursuers = world.pursuers();
        self.hunters.retain(|hunter| pursuers.binary_search_by_key(&hunter.id, |p| p.id).is_ok());
        for pursuer in &pursuers[self.hunters.len()..] {
            self.hunters.push(Hunter::new(pursuer.id, Skill::default()));
            (self.torus, self.deals_at) = (Some(world.torus()), world.tick());
        }
        // A stand-in may take over a pursuer that is already flying.
        for (hunter, pursuer) in self.hunters.iter_mut().zip(pursuers) {
            let skill = pursuer.pilot.and_then(|ship| self.skills.get(&ship));
            hunter.skill = skill.copied().unwrap_or(hunter.skill);
        }
    }

    fn share_out(&mut self, world: &World) {
        let is_lost = |target: Id| !world.ship(target).is_some_and(Ship::is_prey);
        let mut targets = self.hunters.iter().filter_map(|hunter| hunter.target);
        if self.deals_at <= world.tick() || targets.any(is_lost) {
            self.deals_at = world.tick() + DEAL_TICKS;
            if hunts_as_a_pack(world) {
                self.post_guards(world);
            }
            let free = (0..self.hunters.len()).filter(|&index| self.hunters[index].ward.is_none());
            self.shares.enter(free);
            self.shares.deal(world, &mut self.rng, |index, ship| self.hunters[index].hunt(ship));
            self.escapes.retain(|&ship, _| {
                let is_after = |it: &&Hunter| it.target == Some(ship) && it.ward.is_none();
                self.hunters.iter().filter(is_after).count() > 1
            });
        }
    }

    fn post_guards(&mut self, world: &World) {
        let roster = guard::roster(world, |index| self.hunters[index].ward);
        self.hunters.iter_mut().for_each(|hunter| hunter.ward = None);
        for guard::Duty { pursuer, ward, pilot } in roster {
            self.hunters[pursuer].ward = Some(ward);
            self.hunters[pursuer].hunt(Some(pilot));
        }
    }
}

/// The other planners are baselines, and stay as the textbook has them.
fn hunts_as_a_pack(world: &World) -> bool {
    world.rules().pursuer.pack && world.rules().pursuer.planner == Planner::Rrt
}

#[cfg(test)]
mod tests {
    use ejecta_shared::rules::{Mode, Rules};
    use ejecta_shared::state::Controller;

    use super::*;
    use crate::game::Game;

    #[test]
    fn a_stand_in_flies_a_pursuer_at_its_own_skill() {
        let rules = Rules::preset(Mode::Hunt, Default::default());
        let mut game = Game::new(rules.into(), 1, &[("Ada", Controller::Pilot); 2]);
        (0..200).for_each(|_| game.step(&[]));
        let pilot = game.world().pursuers()[0].pilot.unwrap();
        game.set_unattended(pilot, true);
        game.step(&[]);
        assert_eq!(game.ai().pursuers.hunters[0].skill, Skill::Regular);
    }
}
