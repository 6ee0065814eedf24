//! The planner `rrt`: random edges, each followed by a greedy run at the meeting with the quarry.
//!
//! A path costs the time at which it would meet the quarry if no rock lay beyond its end. No branch
//! can cost less than the node that it leaves, so one that cannot beat the best path is never grown.

use ejecta_shared::course::{Course, MAX_COURSE, Motion, TIMEFRAME_SECONDS, Thrust};
use ejecta_shared::dice::Dice;
use ejecta_shared::geometry::{Vec2, sweep};
use ejecta_shared::state::PURSUER_RADIUS;

use super::rendezvous::{Quarry, Rendezvous};
use super::steering::{Burn, after_burn, kick};
use super::tree::{Growth, NodeId};
use super::tune;

/// From this near its centre a pursuer touches a ship, however the ship is turned.
const CAPTURE_DISTANCE: f64 = PURSUER_RADIUS + 5.5;
/// A correction is put off while coasting would miss the quarry by less than this.
const SLACK_DISTANCE: f64 = 4.0;
/// A path must save this many seconds to replace another. It keeps the nose steady.
const WORTHWHILE_SECONDS: f64 = 0.012;
const SECONDS_PER_EXPOSURE: f64 = 0.03;
/// The price of a path that ends with a rock dead ahead.
const SWERVE_SECONDS: f64 = 0.1;
/// An escape lasts as long as a stop from top speed, and this many timeframes more.
const ESCAPE_EXTRA: u32 = 4;
const MAX_ESCAPE: u32 = 24;
const MAX_EDGE: u32 = 24;
/// The last path is left for a greedy run at every turn, and once in this many timeframes.
const EXIT_SPACING: u32 = 6;
/// Weighing an edge takes about as long as this many extends.
const STEPS_PER_SAMPLE: u32 = 4;
/// The node nearest to a random point is sought among this many.
const NEIGHBOURS: u32 = 6;

#[derive(Clone, Copy, Debug)]
pub enum Goal {
    /// With no rock in the way, the meeting would be at `seconds`.
    Meet { quarry: Quarry, seconds: f64 },
    /// Stop, and stay out of the rocks' way.
    Rest,
}

/// A path that ends in a state from which the rocks can be avoided.
#[derive(Clone, Copy, Debug)]
pub struct Path {
    /// The end of the escape that follows its leaf.
    pub end: NodeId,
    cost: f64,
}

pub struct Search<'a, 'b> {
    growth: &'a mut Growth<'b>,
    goal: Goal,
    /// Every branch leaves from this node or from one that is later in the tree.
    fork: NodeId,
    max_depth: u32,
    /// The cost with no rock in the way.
    ideal: f64,
    best: Option<Path>,
    /// The nodes of the best path, from its leaf back to the fork.
    spine: arrayvec::ArrayVec<NodeId, MAX_COURSE>,
}

impl<'a, 'b> Search<'a, 'b> {
    /// Begins with the straight run, and with what is left of the `last` course.
    pub fn new(growth: &'a mut Growth<'b>, fork: NodeId, goal: Goal, last: &Course) -> Self {
        let max_depth = growth.tree[fork].depth + growth.rules.depth;
        let spine = Default::default();
        let mut search = Search { growth, goal, fork, max_depth, ideal: 0.0, best: None, spine };
        let node = search.growth.tree[fork];
        search.ideal = search.approach(node.motion, node.seconds()).1;
        search.run(fork);
        if !search.is_settled() {
            search.retrace(last);
        }
        search
    }

    /// Grows the tree until no more than `reserve` steps are left, or no path could be better.
    pub fn explore(&mut self, reserve: u32, dice: &mut Dice) {
        while self.growth.steps_left > reserve && !self.is_settled() {
            self.growth.spend(STEPS_PER_SAMPLE);
            let refine = !self.spine.is_empty() && dice.chance(tune(0, 0.5));
            let (from, wanted) = if refine { self.vary_best(dice) } else { self.reach_out(dice) };
            let room = self.max_depth.saturating_sub(self.growth.tree[from].depth);
            let timeframes = dice.whole(1..=tune(1, MAX_EDGE as f64) as u32).min(room);
            if timeframes > 0
                && self.is_promising(from, wanted, timeframes)
                && let Some(node) = self.fly(from, wanted, timeframes)
            {
                self.run(node);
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
        self.delay() <= WORTHWHILE_SECONDS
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

    /// The classic move of an RRT: from a node near a random point, toward that point.
    fn reach_out(&self, dice: &mut Dice) -> (NodeId, Vec2) {
        let (tree, top_speed) = (&*self.growth.tree, self.growth.rules.max_speed);
        let range = top_speed * f64::from(self.growth.rules.depth) * TIMEFRAME_SECONDS;
        let centre = tree[self.fork].motion.pos + self.bearing(self.fork) * range * tune(2, 0.5);
        let point = centre + in_unit_disc(dice) * range * tune(3, 1.0);
        let distance = |node: NodeId| {
            let Motion { pos, vel } = tree[node].motion;
            point.distance(pos + vel * tune(4, 0.3))
                + tree[node].seconds() * top_speed * tune(5, 1.0)
        };
        let (first, last) = (self.fork as u32, tree.nodes().len() as u32 - 1);
        let mut nearest = (distance(self.fork), self.fork);
        for _ in 0..tune(6, NEIGHBOURS as f64) as u32 {
            let node = dice.whole(first..=last) as NodeId;
            let distance = distance(node);
            if distance < nearest.0 {
                nearest = (distance, node);
            }
        }
        let toward = (point - tree[nearest.1].motion.pos).normalize_or_zero();
        let share = if dice.chance(tune(7, 0.25)) { dice.between(0.0..1.0) } else { 1.0 };
        (nearest.1, toward * top_speed * share)
    }

    /// From a node of the best path, toward a velocity like one that the path takes on later.
    fn vary_best(&self, dice: &mut Dice) -> (NodeId, Vec2) {
        let last = self.spine.len() as u32 - 1;
        let from = if dice.chance(tune(8, 0.3)) { last } else { dice.whole(0..=last) };
        let later = self.spine[dice.whole(0..=from) as usize];
        let top_speed = self.growth.rules.max_speed;
        let spread = dice.between(0.0..1.0);
        let vel = self.growth.tree[later].motion.vel
            + in_unit_disc(dice) * top_speed * spread * tune(9, 0.8);
        let wanted = if dice.chance(tune(10, 0.8)) {
            vel.normalize_or_zero() * top_speed
        } else {
            vel.clamp_length_max(top_speed)
        };
        (self.spine[from as usize], wanted)
    }

    fn bearing(&self, node: NodeId) -> Vec2 {
        let Goal::Meet { quarry, seconds } = self.goal else { return Vec2::ZERO };
        let pos = self.growth.tree[node].motion.pos;
        self.growth.world.torus().offset(pos, quarry.at(seconds)).normalize_or_zero()
    }

    fn is_promising(&self, from: NodeId, wanted: Vec2, timeframes: u32) -> bool {
        let (node, seconds) = (&self.growth.tree[from], f64::from(timeframes) * TIMEFRAME_SECONDS);
        let end = after_burn(node.motion, wanted, seconds, self.growth.rules);
        self.best.is_none() || self.beats_best(from, self.approach(end, node.seconds() + seconds).1)
    }

    /// The greedy run: straight to the goal, or to the depth limit.
    fn run(&mut self, from: NodeId) {
        let node = self.growth.tree[from];
        let (wanted, cost) = self.approach(node.motion, node.seconds());
        if self.beats_best(from, cost)
            && let Some(leaf) = self.fly(from, wanted, self.max_depth.saturating_sub(node.depth))
        {
            self.offer(leaf, cost);
        }
    }

    /// The velocity that leads to the goal, and the cost of going that way.
    #[inline]
    fn approach(&self, from: Motion, seconds: f64) -> (Vec2, f64) {
        let Goal::Meet { quarry, seconds: guess } = &self.goal else {
            return (Vec2::ZERO, seconds);
        };
        let (torus, rules) = (self.growth.world.torus(), self.growth.rules);
        let meeting = Rendezvous { torus, rules, quarry, from, seconds }.near(*guess);
        let closing = meeting.vel.distance(quarry.final_vel()).max(rules.max_speed / 2.0);
        let miss = meeting.vel.distance(from.vel) * (meeting.seconds - seconds);
        let wanted = if miss < SLACK_DISTANCE { from.vel } else { meeting.vel };
        (wanted, meeting.seconds - CAPTURE_DISTANCE / closing)
    }

    /// The end of an edge that neither meets a rock nor catches the quarry.
    fn fly(&mut self, from: NodeId, wanted: Vec2, timeframes: u32) -> Option<NodeId> {
        let rules = self.growth.rules;
        let burn = Burn::new(self.growth.tree[from].motion.vel, wanted, rules);
        (0..timeframes).try_fold(from, |node, timeframe| {
            self.advance(node, burn.thrust(timeframe, self.growth.tree[node].motion.vel, rules))
        })
    }

    #[inline]
    fn advance(&mut self, from: NodeId, thrust: Thrust) -> Option<NodeId> {
        let node = self.growth.extend(from, thrust)?;
        let Some(seconds) = self.capture(from, node) else { return Some(node) };
        self.offer(node, seconds);
        None
    }

    /// When the quarry is caught on the way from one node to its child.
    #[inline]
    fn capture(&self, from: NodeId, to: NodeId) -> Option<f64> {
        let (from, to) = (&self.growth.tree[from], &self.growth.tree[to]);
        let Goal::Meet { quarry, .. } = &self.goal else { return None };
        if to.seconds() < self.ideal - TIMEFRAME_SECONDS {
            return None;
        }
        let (before, after) = (quarry.at(from.seconds()), quarry.at(to.seconds()));
        let start = self.growth.world.torus().offset(before, from.motion.pos);
        let motion = to.motion.pos - from.motion.pos - (after - before);
        let fraction = sweep::point_into_disc(start, motion, CAPTURE_DISTANCE)?;
        Some(from.seconds() + fraction * TIMEFRAME_SECONDS)
    }

    fn beats_best(&self, node: NodeId, cost: f64) -> bool {
        let cost = self.with_exposure(node, cost);
        self.best.is_none_or(|best| cost < best.cost - tune(11, WORTHWHILE_SECONDS))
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
        let swerve = if node.depth < self.max_depth { 0.0 } else { tune(12, SWERVE_SECONDS) };
        for (wanted, price) in [(vel, 0.0), (Vec2::ZERO, swerve), (aside, swerve), (-aside, swerve)]
        {
            if !self.beats_best(leaf, cost + price) {
                return;
            }
            if let Some(end) = self.escape(leaf, wanted) {
                self.best = Some(Path { end, cost: self.with_exposure(leaf, cost + price) });
                let lineage = self.growth.tree.lineage(leaf).take_while(|&node| node >= self.fork);
                self.spine = lineage.take(MAX_COURSE).collect();
                return;
            }
        }
    }

    fn escape(&mut self, from: NodeId, wanted: Vec2) -> Option<NodeId> {
        let rules = self.growth.rules;
        let timeframes = ((rules.max_speed / kick(rules)) as u32)
            .saturating_add(tune(13, ESCAPE_EXTRA as f64) as u32);
        let burn = Burn::new(self.growth.tree[from].motion.vel, wanted, rules);
        (0..timeframes.min(MAX_ESCAPE)).try_fold(from, |node, timeframe| {
            let thrust = burn.thrust(timeframe, self.growth.tree[node].motion.vel, rules);
            self.growth.extend(node, thrust)
        })
    }
}

/// Even over the disc, and free of trigonometry.
fn in_unit_disc(dice: &mut Dice) -> Vec2 {
    loop {
        let point = Vec2::new(dice.between(-1.0..1.0), dice.between(-1.0..1.0));
        if point.length_squared() <= 1.0 {
            return point;
        }
    }
}
