//! The planners `straight` and `classic`, which are kept to play against and to measure against.

use ejecta_shared::course::TIMEFRAME_SECONDS;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rng::Rng;

use super::rendezvous::Quarry;
use super::steering::onto_the_line;
use super::tree::{Growth, Node, NodeId};

/// The end of a classic path is not flown: it only shows that there is a way on.
const LOOK_AHEAD: u32 = 4;
const GOAL_BIAS: f64 = 0.2;
/// Extends toward one random point.
const EDGE: u32 = 10;
/// Looking at this many nodes for the nearest counts as a step.
const NODES_PER_STEP: usize = 32;

/// Flies at the quarry, the short way round, and returns the path's last node.
pub fn straight(growth: &mut Growth, fork: NodeId, quarry: &Quarry) -> NodeId {
    let (torus, timeframes) = (growth.world.torus(), growth.rules.depth);
    run_at(growth, fork, timeframes, |node| torus.offset(node.motion.pos, next_place(quarry, node)))
}

/// The textbook's limited-timeframe RRT, which takes the arena for a plane.
pub fn classic(growth: &mut Growth, fork: NodeId, quarry: &Quarry, rng: &mut Rng) -> NodeId {
    let (torus, depth) = (growth.world.torus(), growth.rules.depth);
    let max_depth = growth.tree[fork].depth + depth;
    let to_goal = |node: &Node| torus.wrap(next_place(quarry, node)) - node.motion.pos;
    run_at(growth, fork, depth, to_goal);

    while growth.steps_left > 0 {
        let point = (!rng.chance(GOAL_BIAS)).then(|| rng.place(torus));
        let toward = |node: &Node| point.map_or_else(|| to_goal(node), |at| at - node.motion.pos);
        let from = nearest(growth, fork, max_depth, toward);
        growth.spend((growth.tree.nodes().len() / NODES_PER_STEP) as u32);
        run_at(growth, from, EDGE.min(max_depth - growth.tree[from].depth), toward);
    }

    let to_quarry = |node: &Node| torus.wrap(quarry.at(node.seconds())) - node.motion.pos;
    let leaf = nearest(growth, fork, u32::MAX, to_quarry);
    let flown = growth.tree.lineage(leaf).nth(LOOK_AHEAD as usize);
    flown.filter(|&node| node > fork).unwrap_or(leaf)
}

fn next_place(quarry: &Quarry, node: &Node) -> Vec2 {
    quarry.at(node.seconds() + TIMEFRAME_SECONDS)
}

fn run_at(
    growth: &mut Growth,
    mut node: NodeId,
    timeframes: u32,
    offset: impl Fn(&Node) -> Vec2,
) -> NodeId {
    for _ in 0..timeframes {
        let from = &growth.tree[node];
        let thrust = onto_the_line(from.motion.vel, offset(from), growth.rules);
        let Some(next) = growth.extend(node, thrust) else { break };
        node = next;
    }
    node
}

/// Among the nodes from `fork` on that are shallower than `max_depth`.
fn nearest(
    growth: &Growth,
    fork: NodeId,
    max_depth: u32,
    offset: impl Fn(&Node) -> Vec2,
) -> NodeId {
    let nodes = growth.tree.nodes().iter().enumerate().skip(fork);
    let open = nodes.filter(|(_, node)| node.depth < max_depth);
    let distances = open.map(|(id, node)| (offset(node).length_squared(), id));
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(fork, |(_, id)| id)
}
