//! What a path is for, and what one is worth: the time at which it would catch the quarry.

use ejecta_shared::course::{Motion, TIMEFRAME_SECONDS};
use ejecta_shared::flight::HULL_RADIUS;
use ejecta_shared::geometry::{Polygon, Torus, Vec2, sweep};
use ejecta_shared::state::PURSUER_RADIUS;

use super::rendezvous::{Quarry, Rendezvous};
use super::tree::{Growth, Node};

/// The radius of a disc that lies within a ship's hull, however the ship is turned.
const HULL_CORE: f64 = 5.5;
/// The distance between centres at which a catch is expected.
const USUAL_CATCH: f64 = PURSUER_RADIUS + 7.0;
/// A path must overlap a hull by this much to count as a catch.
const GRIP: f64 = 0.5;
/// A run at a hull that sticks out of a rock is aimed to overlap it by this much.
const BITE: f64 = 1.0;
/// A correction is put off while coasting would miss the quarry's centre by less than this.
const SLACK: f64 = 6.0;
/// How many timeframes ahead it looks for rocks that hide the quarry.
const OUTLOOK: usize = 128;
/// Of two paths that must both wait for the quarry to come out, the one with time to spare is
/// better by this share of that time.
const SPARE_TIME_WORTH: f64 = 0.2;
/// A post may be reached this long before it is due.
const EARLY_SECONDS: f64 = 0.15;
/// Turns from straight out of a rock, at which a way to a hidden quarry is sought.
const PROBES: [Vec2; 3] = [Vec2::X, Vec2::new(0.8, 0.6), Vec2::new(0.8, -0.6)];

/// Whether a pursuer can touch the quarry in some timeframe, without touching a rock.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Access {
    Open,
    /// Only from this offset.
    Edge(Vec2),
    Hidden,
}

/// The greedy way on from a state.
#[derive(Clone, Copy, Debug)]
pub struct Approach {
    /// The velocity to burn to.
    pub vel: Vec2,
    /// The time of the catch if no rock is on the way.
    pub cost: f64,
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub quarry: Quarry,
    /// When the meeting would be with no rock in the way.
    pub seconds: f64,
    /// `None` if there is no telling how the quarry will be turned.
    hull: Option<Polygon>,
    /// The time before which a post is not to be reached.
    due: Option<f64>,
    /// For each depth, once it has been asked for.
    access: [Option<Access>; OUTLOOK],
}

impl Goal {
    pub fn new(quarry: Quarry, seconds: f64, hull: Option<Polygon>, due: Option<f64>) -> Goal {
        let seconds = due.map_or(seconds, |due| due.max(seconds));
        Goal { quarry, seconds, hull, due, access: [None; OUTLOOK] }
    }

    /// For a pursuer whose motion is `from` at `seconds`. It waits for a quarry that a rock hides.
    pub fn approach(&mut self, growth: &mut Growth, from: Motion, seconds: f64) -> Approach {
        let (torus, rules) = (growth.world.torus(), growth.rules);
        let rendezvous = Rendezvous { torus, rules, quarry: &self.quarry, from, seconds };
        let meeting = match self.due {
            Some(_) => rendezvous.not_before(self.seconds),
            None => rendezvous.near(self.seconds),
        };
        let closing = meeting.vel.distance(self.quarry.final_vel()).max(rules.max_speed / 2.0);
        let cost = meeting.seconds - USUAL_CATCH / closing;

        let arrival = (cost / TIMEFRAME_SECONDS) as usize;
        let opening = (arrival..OUTLOOK).find_map(|depth| match self.access(growth, depth) {
            Access::Open => Some((depth, Vec2::ZERO)),
            Access::Edge(offset) => Some((depth, offset)),
            Access::Hidden => None,
        });
        let Some((depth, offset)) = opening.filter(|&opening| opening != (arrival, Vec2::ZERO))
        else {
            let miss = meeting.vel.distance(from.vel) * (meeting.seconds - seconds);
            return Approach { vel: if miss < SLACK { from.vel } else { meeting.vel }, cost };
        };
        let (opens, mut quarry) = (depth as f64 * TIMEFRAME_SECONDS, self.quarry);
        quarry.motion.pos += offset;
        let vel = Rendezvous { torus, rules, quarry: &quarry, from, seconds }.not_before(opens).vel;
        Approach { vel, cost: cost + (opens - cost).max(0.0) * (1.0 - SPARE_TIME_WORTH) }
    }

    /// When the quarry is caught on the way from one node to its child.
    #[inline]
    pub fn catch(&self, torus: Torus, from: &Node, to: &Node) -> Option<f64> {
        if self.due.is_some_and(|due| to.seconds() < due - EARLY_SECONDS) {
            return None;
        }
        let before = self.quarry.at(from.seconds());
        let start = torus.offset(before, from.motion.pos);
        let motion = to.motion.pos - from.motion.pos - (self.quarry.at(to.seconds()) - before);
        sweep::point_into_disc(start, motion, PURSUER_RADIUS + HULL_RADIUS)?;
        let fraction = match &self.hull {
            Some(hull) => sweep::disc_into_polygon(PURSUER_RADIUS - GRIP, start, motion, hull),
            None => sweep::point_into_disc(start, motion, PURSUER_RADIUS + HULL_CORE),
        };
        Some(from.seconds() + fraction? * TIMEFRAME_SECONDS)
    }

    #[inline]
    fn access(&mut self, growth: &mut Growth, depth: usize) -> Access {
        match self.access[depth] {
            Some(known) => known,
            None => {
                let found = self.probe(growth, depth as u32);
                *self.access[depth].insert(found)
            }
        }
    }

    fn probe(&self, growth: &mut Growth, depth: u32) -> Access {
        let (tick, seconds) = (growth.tree.tick_at(depth), f64::from(depth) * TIMEFRAME_SECONDS);
        let pos = self.quarry.at(seconds);
        let stride = self.quarry.at(seconds + TIMEFRAME_SECONDS) - pos;
        let mut rock_at = |offset| {
            growth.spend(1);
            growth.forecast.obstacle(growth.world, tick, pos + offset, stride)
        };
        let Some(rock) = rock_at(Vec2::ZERO) else { return Access::Open };
        let outward = (pos - rock.pos).normalize_or(Vec2::X);
        let mut offsets = PROBES.iter().map(|turn| self.touching(turn.rotate(outward)));
        offsets.find(|&offset| rock_at(offset).is_none()).map_or(Access::Hidden, Access::Edge)
    }

    /// The farthest place in a direction from which a pursuer still bites into the quarry.
    fn touching(&self, direction: Vec2) -> Vec2 {
        let corners = self.hull.iter().flat_map(|hull| hull.iter().copied());
        let corner = corners.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
        corner.unwrap_or(direction * HULL_CORE) + direction * (PURSUER_RADIUS - BITE)
    }
}
