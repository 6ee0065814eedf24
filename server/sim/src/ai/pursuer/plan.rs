//! One plan: from the pursuer's present course and what it is after, to its next course.

use ejecta_shared::course::{Course, MAX_COURSE, Motion, TIMEFRAME_TICKS};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::{Planner, PursuerRules};
use ejecta_shared::state::{Pursuer, Ship};
use ejecta_shared::time::Tick;

use super::forecast::{Disc, Forecast};
use super::goal::Goal;
use super::rendezvous::Quarry;
use super::rrt::Search;
use super::sampler::Sampler;
use super::tree::{Growth, LineOfSight, NodeId, ROOT, Tree};
use super::{baseline, predict};
use crate::world::{Budget, World};

/// A new course keeps this much of the old, so what a client has already drawn stays true.
pub const REACTION_TIMEFRAMES: u32 = 4;
/// The steps that all pursuers share in one plan each, which bounds their trees' memory too. It is
/// the default effort for the largest pack.
const PACK_EFFORT: u32 = 512 * 3_000;

/// The most steps in one plan.
pub fn effort(world: &World) -> u32 {
    world.rules().pursuer.effort.min(PACK_EFFORT / world.pursuers().len().max(1) as u32)
}

/// What a pursuer is after.
#[derive(Clone, Copy, Debug)]
pub enum Mark<'a> {
    /// With no restlessness, it is taken to drift.
    Ship {
        ship: &'a Ship,
        restlessness: f64,
        keeps_heading: bool,
        /// From -1 to 1.
        throttle: f64,
        is_driven: bool,
    },
    Waypoint(Motion),
    Post(Post),
    Nothing,
}

/// A pursuer's part in a pack.
#[derive(Clone, Copy, Debug)]
pub enum Role {
    Alone,
    /// It goes for the ship while others cover the escapes.
    Driver,
    /// It covers escapes, or guards.
    Posted(Post),
}

/// A place to be in so many seconds, and no sooner.
#[derive(Clone, Copy, Debug)]
pub struct Post {
    pub place: Motion,
    pub seconds: f64,
}

/// What all pursuers plan with.
#[derive(Clone, Debug, Default)]
pub struct PlannerBuffers {
    pub forecast: Forecast,
    /// For all the plans of this tick.
    pub budget: Budget,
    sampler: Sampler,
}

pub struct Request<'a> {
    pub world: &'a World,
    pub pursuer: &'a Pursuer,
    pub rules: &'a PursuerRules,
    pub planner: Planner,
    pub mark: Mark<'a>,
    pub hazards: &'a [Disc],
    /// The steps to spend on bettering a safe path. Finding one may take all of `pursuer.effort`.
    pub budget: u32,
}

pub struct Plan {
    pub course: Course,
    /// Where it expects to meet what it is after. Not wrapped.
    pub goal: Option<Vec2>,
    /// The seconds that the rocks cost it; infinite if no path is safe, and `None` if none is better.
    pub delay: Option<f64>,
    pub steps: u32,
}

/// What a planner answers.
struct Choice {
    end: NodeId,
    goal: Option<Vec2>,
    delay: Option<f64>,
}

impl Request<'_> {
    pub fn plan(&self, workshop: &mut PlannerBuffers, tree: &mut Tree, rng: &mut Rng) -> Plan {
        let (world, rules) = (self.world, self.rules);
        let PlannerBuffers { forecast, budget, sampler } = workshop;
        self.plant(tree);
        let sight = match self.planner {
            Planner::Straight => LineOfSight::Blind,
            Planner::Classic => LineOfSight::EndInPlane,
            Planner::Rrt => LineOfSight::SweptOnTorus,
        };
        let (hazards, budget, steps_left) = (self.hazards, *budget, effort(world));
        let mut growth =
            Growth { world, rules, forecast, tree, sight, hazards, budget, steps_left, stop: None };
        let fork = self.keep_the_start(&mut growth);
        let Choice { end, goal, delay } = match self.quarry(growth.tree) {
            Some(quarry) if self.planner != Planner::Rrt => {
                let end = if self.planner == Planner::Classic {
                    baseline::classic(&mut growth, fork, &quarry, rng)
                } else {
                    baseline::straight(&mut growth, fork, &quarry)
                };
                Choice { end, goal: Some(quarry.at(growth.tree[end].seconds())), delay: None }
            }
            _ => self.search(&mut growth, sampler, fork, rng),
        };
        let steps = effort(world) - growth.steps_left;
        Plan { course: self.course_to(tree, end), goal, delay, steps }
    }

    /// Roots the tree at the start of the next timeframe, or of this one if it starts now.
    fn plant(&self, tree: &mut Tree) {
        let (now, rules) = (self.world.tick(), self.rules);
        let start = Tick(now.0.next_multiple_of(TIMEFRAME_TICKS.into()));
        let mut motion = self.pursuer.motion;
        for _ in 0..start - now {
            motion.step(self.pursuer.course.thrust_at(now), rules, self.world.torus());
        }
        tree.replant(start, motion);
    }

    /// The node from which the new course may differ.
    fn keep_the_start(&self, growth: &mut Growth) -> NodeId {
        let course = &self.pursuer.course;
        if course.thrusts.is_empty() {
            return ROOT;
        }
        let kept = (0..REACTION_TIMEFRAMES).try_fold(ROOT, |node, depth| {
            growth.extend(node, course.thrust_at(growth.tree.tick_at(depth)))
        });
        kept.unwrap_or_else(|| {
            growth.tree.replant(growth.tree.tick_at(0), growth.tree[ROOT].motion);
            ROOT
        })
    }

    fn quarry(&self, tree: &Tree) -> Option<Quarry> {
        let Motion { pos, vel } = match self.mark {
            Mark::Ship { ship, .. } => ship.motion(),
            Mark::Waypoint(place) | Mark::Post(Post { place, .. }) => place,
            Mark::Nothing => return None,
        };
        let wait = tree.tick_at(0).seconds_since(self.world.tick());
        Some(Quarry::coasting(Motion { pos: pos + vel * wait, vel }))
    }

    fn goal(&self, tree: &Tree, fork: NodeId) -> Option<Goal> {
        let (mut quarry, mut hull) = (self.quarry(tree)?, None);
        if let Mark::Ship { ship, restlessness, keeps_heading, throttle, is_driven } = self.mark {
            hull = keeps_heading.then(|| ship.flight.hull());
            if is_driven {
                quarry = predict::driven(quarry);
            } else if restlessness > 0.0 {
                quarry = predict::reach(self, &tree[fork], ship, quarry, restlessness, throttle);
            }
        }
        let (quarry, seconds) = predict::meet(self, &tree[fork], quarry)?;
        let due = if let Mark::Post(post) = self.mark { Some(post.seconds) } else { None };
        Some(Goal::new(quarry, seconds, hull, due))
    }

    fn search(
        &self,
        growth: &mut Growth,
        sampler: &mut Sampler,
        fork: NodeId,
        rng: &mut Rng,
    ) -> Choice {
        let (mut goal, last) = (self.goal(growth.tree, fork), &self.pursuer.course);
        let reserve = effort(self.world).saturating_sub(self.budget);
        let mut search = Search::new(growth, sampler, goal.as_mut(), fork, last);
        search.explore(reserve, rng);
        if search.best().is_none() {
            if fork != ROOT {
                // A rock forbids the old course, so this one turns at once.
                search = Search::new(growth, sampler, goal.as_mut(), ROOT, last);
            }
            search.explore(0, rng);
        }
        let (best, delay) = (search.best(), (!search.is_settled()).then(|| search.delay()));
        let longest_lived = || {
            let depths = growth.tree.nodes().iter().map(|node| node.depth);
            depths.zip(0..).max().map_or(ROOT, |(_, node)| node)
        };
        let goal = goal.map(|goal| goal.quarry.at(best.map_or(goal.seconds, |path| path.cost)));
        Choice { end: best.map_or_else(longest_lived, |path| path.end), goal, delay }
    }

    /// The course starts with the timeframe that is under way.
    fn course_to(&self, tree: &Tree, end: NodeId) -> Course {
        let now = self.world.tick();
        let start = Tick(now.0 - now.0 % u64::from(TIMEFRAME_TICKS));
        let under_way = (start < now).then(|| self.pursuer.course.thrust_at(now));
        let depth = tree[end].depth as usize;
        let too_deep = (depth + usize::from(under_way.is_some())).saturating_sub(MAX_COURSE);
        let backward = tree.lineage(end).take(depth).skip(too_deep).map(|node| tree[node].thrust);
        let mut course = Course { start, thrusts: backward.chain(under_way).collect() };
        course.thrusts.reverse();
        course
    }
}
