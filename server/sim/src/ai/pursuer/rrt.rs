//! The planner `rrt`: random edges, each followed by a greedy run at the meeting with the quarry.
//!
//! A path costs the time at which it would catch the quarry if no rock lay beyond its end. A branch
//! costs no less than the node that it leaves, so one that cannot beat the best path is not grown.

use ejecta_shared::course::{Course, Motion, TIMEFRAME_SECONDS, Thrust};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rng::Rng;

use super::goal::{Approach, Goal};
use super::sampler::{Edge, Sampler};
use super::steering::{Burn, after_burn, kick};
use super::tree::{Growth, NodeId};

/// A path must save this many seconds to replace another. It keeps the nose steady.
const WORTHWHILE_SECONDS: f64 = 0.015;
/// A path that is this near the ideal ends the search.
const SETTLED_SECONDS: f64 = 0.025;
/// The price of a timeframe near a rock that may be about to break.
const SECONDS_PER_EXPOSURE: f64 = 0.03;
/// The price of a path that ends with a rock dead ahead.
const SWERVE_SECONDS: f64 = 0.04;
/// What getting round a second rock is taken to cost, when an edge round the first meets one.
const SECOND_ROCK_SECONDS: f64 = 0.05;
/// An escape lasts as long as a stop would take, and this many timeframes more.
const ESCAPE_EXTRA: u32 = 3;
const MAX_ESCAPE: u32 = 24;
/// The last path is left for a greedy run at every turn, and once in this many timeframes.
const EXIT_SPACING: u32 = 9;
/// Drawing and weighing an edge takes about as long as this many extends.
const STEPS_PER_SAMPLE: u32 = 8;

/// A path that ends in a state from which the rocks can be avoided.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// The end of the escape that follows its leaf.
    pub end: NodeId,
    pub cost: f64,
}

pub struct Search<'a, 'b> {
    growth: &'a mut Growth<'b>,
    sampler: &'a mut Sampler,
    /// With none, it stops and stays out of the rocks' way.
    goal: Option<&'a mut Goal>,
    fork: NodeId,
    max_depth: u32,
    /// The cost with no rock on the way.
    ideal: f64,
    best: Option<Path>,
}

impl<'a, 'b> Search<'a, 'b> {
    /// Begins at `fork` with the straight run, and with what is left of the `last` course.
    pub fn new(
        growth: &'a mut Growth<'b>,
        sampler: &'a mut Sampler,
        goal: Option<&'a mut Goal>,
        fork: NodeId,
        last: &Course,
    ) -> Self {
        let node = growth.tree[fork];
        let max_depth = node.depth + growth.rules.depth;
        let mut search = Search { growth, sampler, goal, fork, max_depth, ideal: 0.0, best: None };
        let Approach { vel, cost } = search.approach(node.motion, node.seconds());
        search.ideal = cost;
        search.sampler.restart(fork, vel.normalize_or_zero());
        search.run(fork);
        if !search.is_settled() {
            search.retrace(last);
        }
        search
    }

    /// Grows the tree until no more than `reserve` steps are left, or no path could be better.
    pub fn explore(&mut self, reserve: u32, rng: &mut Rng) {
        while self.growth.steps_left > reserve && !self.is_settled() {
            self.growth.spend(STEPS_PER_SAMPLE);
            let edge = self.sampler.propose(self.growth, rng);
            let node = self.growth.tree[edge.from];
            let timeframes = edge.timeframes.min(self.max_depth.saturating_sub(node.depth));
            if timeframes == 0 {
                continue;
            }
            let seconds = f64::from(timeframes) * TIMEFRAME_SECONDS;
            let end = after_burn(node.motion, edge.vel, seconds, self.growth.rules);
            let cost = self.approach(end, node.seconds() + seconds).cost;
            if self.beats_best(edge.from, cost) {
                match self.fly(Edge { timeframes, ..edge }) {
                    Some(node) => self.run(node),
                    None => self.note_stop(cost + SECOND_ROCK_SECONDS),
                }
            }
        }
    }

    pub fn best(&self) -> Option<Path> {
        self.best
    }

    /// The seconds that the rocks cost the best path.
    pub fn delay(&self) -> f64 {
        self.best.map_or(f64::INFINITY, |path| path.cost - self.ideal)
    }

    pub fn is_settled(&self) -> bool {
        self.delay() <= SETTLED_SECONDS
    }

    fn retrace(&mut self, last: &Course) {
        let mut node = self.fork;
        for depth in self.growth.tree[node].depth..self.max_depth {
            let thrust = last.thrust_at(self.growth.tree.tick_at(depth));
            let turns = thrust != self.growth.tree[node].thrust;
            if node != self.fork && (turns || depth % EXIT_SPACING == 0) {
                self.run(node);
            }
            let Some(next) = self.advance(node, thrust) else { return };
            node = next;
        }
        self.run(node);
    }

    /// The greedy run: straight to the goal, or to the depth limit.
    fn run(&mut self, from: NodeId) {
        let node = self.growth.tree[from];
        let Approach { vel, cost } = self.approach(node.motion, node.seconds());
        if self.beats_best(from, cost) {
            let timeframes = self.max_depth.saturating_sub(node.depth);
            if let Some(leaf) = self.fly(Edge { from, vel, timeframes }) {
                self.offer(leaf, cost);
            }
            self.note_stop(cost);
        }
    }

    fn approach(&mut self, from: Motion, seconds: f64) -> Approach {
        match &mut self.goal {
            Some(goal) => goal.approach(self.growth, from, seconds),
            None => Approach { vel: Vec2::ZERO, cost: seconds },
        }
    }

    /// The end of an edge that neither meets a rock nor catches the quarry.
    fn fly(&mut self, Edge { from, vel, timeframes }: Edge) -> Option<NodeId> {
        self.growth.stop = None;
        let rules = self.growth.rules;
        let burn = Burn::new(self.growth.tree[from].motion.vel, vel, rules);
        (0..timeframes).try_fold(from, |node, timeframe| {
            self.advance(node, burn.thrust(timeframe, self.growth.tree[node].motion.vel, rules))
        })
    }

    #[inline]
    fn advance(&mut self, from: NodeId, thrust: Thrust) -> Option<NodeId> {
        let node = self.growth.extend(from, thrust)?;
        let (torus, tree) = (self.growth.world.torus(), &*self.growth.tree);
        let caught =
            self.goal.as_ref().and_then(|goal| goal.catch(torus, &tree[from], &tree[node]));
        caught.map_or(Some(node), |seconds| {
            self.offer(node, seconds);
            None
        })
    }

    fn note_stop(&mut self, cost: f64) {
        if let Some(stop) = self.growth.stop.take() {
            let depth = self.growth.tree[stop.node].depth.min(self.max_depth);
            let cost = self.with_exposure(stop.node, cost);
            self.sampler.note_stop(stop, f64::from(depth) * TIMEFRAME_SECONDS, cost);
        }
    }

    fn beats_best(&self, node: NodeId, cost: f64) -> bool {
        let cost = self.with_exposure(node, cost);
        self.best.is_none_or(|best| cost < best.cost - WORTHWHILE_SECONDS)
    }

    fn with_exposure(&self, node: NodeId, cost: f64) -> f64 {
        let tree = &self.growth.tree;
        cost + f64::from(tree[node].exposure - tree[self.fork].exposure) * SECONDS_PER_EXPOSURE
    }

    /// Takes the path to `leaf` if it is the best so far and no dead end.
    fn offer(&mut self, leaf: NodeId, cost: f64) {
        let node = self.growth.tree[leaf];
        let (vel, top_speed) = (node.motion.vel, self.growth.rules.max_speed);
        let aside = vel.normalize_or(Vec2::X).perp() * top_speed;
        let swerve = if node.depth < self.max_depth { 0.0 } else { SWERVE_SECONDS };
        for (wanted, price) in [(vel, 0.0), (Vec2::ZERO, swerve), (aside, swerve), (-aside, swerve)]
        {
            if !self.beats_best(leaf, cost + price) {
                return;
            }
            if let Some(end) = self.escape(leaf, wanted) {
                let cost = self.with_exposure(leaf, cost + price);
                self.best = Some(Path { end, cost });
                return self.sampler.note_best(self.growth, leaf, cost);
            }
        }
    }

    fn escape(&mut self, from: NodeId, wanted: Vec2) -> Option<NodeId> {
        let (rules, vel) = (self.growth.rules, self.growth.tree[from].motion.vel);
        let timeframes = MAX_ESCAPE.min((vel.length() / kick(rules)) as u32 + ESCAPE_EXTRA);
        let burn = Burn::new(vel, wanted, rules);
        (0..timeframes).try_fold(from, |node, timeframe| {
            let thrust = burn.thrust(timeframe, self.growth.tree[node].motion.vel, rules);
            self.growth.extend(node, thrust)
        })
    }
}
