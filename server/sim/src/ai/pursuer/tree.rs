//! The tree that every planner grows, and the extend step that grows it.

use ejecta_shared::course::{Motion, TIMEFRAME_SECONDS, TIMEFRAME_TICKS, Thrust};
use ejecta_shared::geometry::{Torus, Vec2};
use ejecta_shared::rules::PursuerRules;
use ejecta_shared::time::Tick;

use super::forecast::{Disc, Forecast};
use crate::world::{Budget, World};

/// An index into a [`Tree`].
pub type NodeId = usize;
pub const ROOT: NodeId = 0;

/// The pursuer's state at the timeframe equal to the node's depth.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Not wrapped: it runs on from the root.
    pub motion: Motion,
    pub depth: u32,
    parent: u32,
    /// What led here from the parent.
    pub thrust: Thrust,
    /// The timeframes spent near a rock that may be about to break.
    pub exposure: u32,
}

impl Node {
    /// Since the root.
    #[inline]
    pub fn seconds(&self) -> f64 {
        f64::from(self.depth) * TIMEFRAME_SECONDS
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The root's tick, which begins a timeframe.
    start: Tick,
    nodes: Vec<Node>,
}

impl Tree {
    pub fn replant(&mut self, start: Tick, motion: Motion) {
        self.start = start;
        self.nodes.clear();
        self.nodes.push(Node {
            motion,
            depth: 0,
            parent: 0,
            thrust: Thrust::default(),
            exposure: 0,
        });
    }

    #[inline]
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    #[inline]
    pub fn tick_at(&self, depth: u32) -> Tick {
        self.start + depth * TIMEFRAME_TICKS
    }

    /// From `node` back to the root, both included.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let parent = |&node: &NodeId| (node != ROOT).then(|| self.nodes[node].parent as NodeId);
        std::iter::successors(Some(node), parent)
    }

    /// Each edge starts inside the arena, and runs on from there.
    pub fn edges(&self, torus: Torus) -> impl Iterator<Item = [Vec2; 2]> {
        self.nodes.iter().skip(1).map(move |node| {
            let parent = self.nodes[node.parent as NodeId].motion.pos;
            let start = torus.wrap(parent);
            [start, start + node.motion.pos - parent]
        })
    }
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;

    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

/// How an edge is checked against the rocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineOfSight {
    Blind,
    EndInPlane,
    SweptOnTorus,
}

/// A rock that stopped an extend, as it is at the timeframe of the node that could not be left.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub node: NodeId,
    pub rock: Disc,
}

/// A tree while it grows, with a bounded number of steps.
pub struct Growth<'a> {
    pub world: &'a World,
    pub rules: &'a PursuerRules,
    pub forecast: &'a mut Forecast,
    pub tree: &'a mut Tree,
    pub sight: LineOfSight,
    /// What a path may cross at a price, as it is at the root's tick.
    pub hazards: &'a [Disc],
    /// Once it is spent, no step is left.
    pub budget: Budget,
    pub steps_left: u32,
    /// The last one that a swept edge met.
    pub stop: Option<Stop>,
}

impl Growth<'_> {
    /// One step: holds `thrust` for a timeframe. `None` if a rock is in the way or no step is left.
    #[inline]
    pub fn extend(&mut self, parent: NodeId, thrust: Thrust) -> Option<NodeId> {
        if self.sight != LineOfSight::Blind && self.world.work().has_spent(self.budget) {
            self.steps_left = 0;
        }
        self.steps_left = self.steps_left.checked_sub(1)?;
        let from = self.tree[parent];
        let motion = from.motion.after_timeframe(thrust.fraction(), self.rules);
        let (tick, start) = (self.tree.tick_at(from.depth), from.motion.pos);
        let blocked = match self.sight {
            LineOfSight::Blind => false,
            LineOfSight::EndInPlane => {
                self.forecast.covers_in_plane(self.world, tick + TIMEFRAME_TICKS, motion.pos)
            }
            LineOfSight::SweptOnTorus => {
                let rock = self.forecast.obstacle(self.world, tick, start, motion.pos - start);
                rock.inspect(|&rock| self.stop = Some(Stop { node: parent, rock })).is_some()
            }
        };
        if blocked {
            return None;
        }
        let exposure = from.exposure + u32::from(self.is_exposed(&from));
        let parent = parent as u32;
        self.tree.nodes.push(Node { motion, depth: from.depth + 1, parent, thrust, exposure });
        Some(self.tree.nodes.len() - 1)
    }

    /// Counts work that grows no node.
    pub fn spend(&mut self, steps: u32) {
        self.steps_left = self.steps_left.saturating_sub(steps);
    }

    #[inline]
    fn is_exposed(&self, node: &Node) -> bool {
        self.hazards.iter().any(|Disc { pos, vel, radius }| {
            let centre = pos + vel * node.seconds();
            self.world.torus().offset(node.motion.pos, centre).length_squared() < radius * radius
        })
    }
}
