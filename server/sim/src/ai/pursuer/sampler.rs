//! Which edge to try next. Most go round a rock that stopped a promising branch; the rest head for a
//! random point or vary the best path, and so find what skirting cannot.

use std::ops::{Range, RangeInclusive};

use ejecta_shared::course::{Motion, TIMEFRAME_SECONDS};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rng::Rng;

use super::rendezvous::{Quarry, Rendezvous};
use super::tree::{Growth, NodeId, Stop};

const SKIRT_SHARE: f64 = 0.7;
/// Of the edges that skirt no rock.
const VARY_SHARE: f64 = 0.55;
/// Of any kind of edge: those that go at less than top speed, which is how it waits.
const SLOW_SHARE: f64 = 0.2;
const TIMEFRAMES: RangeInclusive<u32> = 1..=24;

/// A stub ranks better by this many seconds for each second that it got, and worse for each try.
const PROGRESS_WORTH: f64 = 0.5;
const SECONDS_PER_TRY: f64 = 0.07;
/// Going round a rock costs time, so a stub must beat the best path by this many seconds.
const LEAST_PROMISE: f64 = 0.04;
/// How many timeframes before the rock an edge round it begins.
const RUN_UP: RangeInclusive<u32> = 4..=32;
/// How far from the rock's centre it passes, in radii of its bounds.
const BERTH: Range<f64> = 1.0..1.7;
/// How much of the way to that point it flies before the greedy run.
const FOLLOW_THROUGH: Range<f64> = 0.4..1.1;

/// Random points lie in a disc whose centre is this share of its radius toward the goal.
const GOAL_BIAS: f64 = 0.5;
/// The node nearest to a random point is sought among this many.
const NEIGHBOURS: u32 = 6;
/// Nearness is measured from where a node's velocity carries it in this long.
const MOMENTUM_SECONDS: f64 = 0.3;
/// And it counts this share of the distance that the pursuer could have flown by the node's time.
const DEPTH_WEIGHT: f64 = 0.6;
/// How far a variation's velocity may be from the best path's, as a share of top speed.
const VARIATION: f64 = 1.1;

/// A burn to a velocity, and the coasting after it.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: NodeId,
    pub vel: Vec2,
    pub timeframes: u32,
}

/// A branch that a rock stopped.
#[derive(Clone, Copy, Debug)]
struct Stub {
    stop: Stop,
    cost: f64,
    /// The lowest is tried next.
    rank: f64,
    /// 1 for the left and -1 for the right, by turns.
    side: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Sampler {
    /// Every edge leaves from this node or from one that is later in the tree.
    fork: NodeId,
    /// The way to the goal from the fork, as a unit vector or zero.
    bearing: Vec2,
    stubs: Vec<Stub>,
    /// What a stub must cost less than.
    bound: f64,
    /// The nodes of the best path, from its leaf back to the fork.
    spine: Vec<NodeId>,
}

impl Sampler {
    pub fn restart(&mut self, fork: NodeId, bearing: Vec2) {
        (self.fork, self.bearing, self.bound) = (fork, bearing, f64::INFINITY);
        self.stubs.clear();
        self.spine.clear();
    }

    /// Remembers that a branch that would have cost `cost` was stopped `seconds` from the root.
    pub fn note_stop(&mut self, stop: Stop, seconds: f64, cost: f64) {
        let side = if self.stubs.len().is_multiple_of(2) { 1.0 } else { -1.0 };
        if cost < self.bound {
            self.stubs.push(Stub { stop, cost, rank: cost - PROGRESS_WORTH * seconds, side });
        }
    }

    pub fn note_best(&mut self, growth: &Growth, leaf: NodeId, cost: f64) {
        self.bound = cost - LEAST_PROMISE;
        self.stubs.retain(|stub| stub.cost < self.bound);
        self.spine.clear();
        self.spine.extend(growth.tree.lineage(leaf).take_while(|&node| node >= self.fork));
    }

    pub fn propose(&mut self, growth: &Growth, rng: &mut Rng) -> Edge {
        let skirting = rng.chance(SKIRT_SHARE).then(|| self.skirt(growth, rng));
        let edge = skirting.flatten().unwrap_or_else(|| {
            let varies = !self.spine.is_empty() && rng.chance(VARY_SHARE);
            let (from, way) = if varies { self.vary(growth, rng) } else { self.roam(growth, rng) };
            let vel = way.normalize_or_zero() * growth.rules.max_speed;
            Edge { from, vel, timeframes: rng.whole(TIMEFRAMES) }
        });
        let share = if rng.chance(SLOW_SHARE) { rng.between(0.0..1.0) } else { 1.0 };
        Edge { vel: edge.vel * share, ..edge }
    }

    /// From some way before the best stub's rock, to a point that moves along beside that rock.
    fn skirt(&mut self, growth: &Growth, rng: &mut Rng) -> Option<Edge> {
        let stub = self.stubs.iter_mut().reduce(|a, b| if b.rank < a.rank { b } else { a })?;
        (stub.rank, stub.side) = (stub.rank + SECONDS_PER_TRY, -stub.side);
        let (Stop { node, rock }, tree, rules) = (stub.stop, &*growth.tree, growth.rules);
        let lineage = tree.lineage(node).take_while(|&node| node >= self.fork);
        let from = lineage.take(rng.whole(RUN_UP) as usize).last()?;

        let (start, seconds) = (tree[from].motion, tree[from].seconds());
        let origin = rock.pos - rock.vel * tree[node].seconds();
        let aside = (origin + rock.vel * seconds - start.pos).normalize_or_zero().perp();
        let pos = origin + aside * (stub.side * rock.radius * rng.between(BERTH));
        let quarry = &Quarry::coasting(Motion { pos, vel: rock.vel });
        let passing =
            Rendezvous { torus: growth.world.torus(), rules, quarry, from: start, seconds }
                .roughly(tree[node].seconds() + rock.radius / rules.max_speed);
        let flown = (passing.seconds - seconds) * rng.between(FOLLOW_THROUGH);
        Some(Edge { from, vel: passing.vel, timeframes: (flown / TIMEFRAME_SECONDS) as u32 + 1 })
    }

    /// From a node near a random point, toward that point.
    fn roam(&self, growth: &Growth, rng: &mut Rng) -> (NodeId, Vec2) {
        let (tree, top_speed) = (&*growth.tree, growth.rules.max_speed);
        let range = top_speed * f64::from(growth.rules.depth) * TIMEFRAME_SECONDS;
        let point =
            tree[self.fork].motion.pos + (self.bearing * GOAL_BIAS + in_unit_disc(rng)) * range;
        let (first, last) = (self.fork as u32, tree.nodes().len() as u32 - 1);
        let candidates = (0..NEIGHBOURS).map(|_| rng.whole(first..=last) as NodeId);
        let distances = candidates.chain([self.fork]).map(|node| {
            let Motion { pos, vel } = tree[node].motion;
            let so_far = tree[node].seconds() * top_speed * DEPTH_WEIGHT;
            (so_far + point.distance(pos + vel * MOMENTUM_SECONDS), node)
        });
        let from = distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(self.fork, |(_, node)| node);
        (from, point - tree[from].motion.pos)
    }

    /// From a node of the best path, in a direction like one that the path takes later.
    fn vary(&self, growth: &Growth, rng: &mut Rng) -> (NodeId, Vec2) {
        let last = self.spine.len() as u32 - 1;
        let from = rng.whole(0..=last);
        let later = self.spine[rng.whole(0..=from) as usize];
        let spread = growth.rules.max_speed * rng.between(0.0..VARIATION);
        (self.spine[from as usize], growth.tree[later].motion.vel + in_unit_disc(rng) * spread)
    }
}

/// Even over the disc, and free of trigonometry.
fn in_unit_disc(rng: &mut Rng) -> Vec2 {
    loop {
        let point = Vec2::new(rng.between(-1.0..1.0), rng.between(-1.0..1.0));
        if point.length_squared() <= 1.0 {
            return point;
        }
    }
}
