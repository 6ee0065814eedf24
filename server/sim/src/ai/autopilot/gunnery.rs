//! What to shoot next, where to point, and when to press the button.

use ejecta_shared::flight::HULL_RADIUS;
use ejecta_shared::geometry::{Vec2, angle_of, direction, sweep, turn_between};
use ejecta_shared::state::{Id, PURSUER_RADIUS};
use ejecta_shared::time::TICK_SECONDS;

use super::{Cockpit, crew};

/// The share of a rock's radius that a shot can count on, whichever way the rock has turned.
const SOLID_SHARE: f64 = 0.4;
/// The speed at which it expects to close on a target that is out of range.
const CLOSING_SPEED: f64 = 200.0;
/// Targets are ranked by the seconds until a hit, less these bonuses.
const LOYALTY_BONUS: f64 = 0.08;
const SAUCER_BONUS: f64 = 0.7;
const MENACE_BONUS: f64 = 0.5;
/// A rock is a menace if it will pass this close within this many seconds.
const MENACE_GAP: f64 = HULL_RADIUS + 30.0;
const MENACE_SECONDS: f64 = 2.5;

/// Something to shoot, seen from the ship.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Target {
    pub id: Id,
    pub offset: Vec2,
    pub vel: Vec2,
    radius: f64,
    is_saucer: bool,
    is_boss: bool,
    /// What the campaign adds to its worth.
    priority: f64,
}

/// A turn to make, and by how much it may be off, in radians.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bearing {
    pub turn: f64,
    pub tolerance: f64,
}

impl Target {
    pub fn find(cockpit: Cockpit, id: Id) -> Option<Target> {
        let Cockpit { briefing, seen, ship, .. } = cockpit;
        targets(cockpit, move |candidate| candidate == id).next().or_else(|| {
            let it = seen.pursuers.iter().find(|pursuer| pursuer.id == id)?;
            let (offset, vel) = (briefing.arena.offset(ship.pos, it.pos), it.vel - ship.vel);
            Some(Target { id, offset, vel, radius: PURSUER_RADIUS, ..Target::default() })
        })
    }

    /// What to close in on. A boss is too large to be taken for its centre.
    pub fn near_side(&self) -> Vec2 {
        if self.is_boss {
            self.offset - self.offset.normalize_or_zero() * self.radius / 2.0
        } else {
            self.offset
        }
    }

    /// To where it will be at the next call.
    pub fn bearing(&self, cockpit: Cockpit) -> Bearing {
        let place = self.offset + self.vel * cockpit.hold;
        Bearing {
            turn: turn_between(cockpit.ship.heading, angle_of(place)),
            tolerance: SOLID_SHARE * self.radius / place.length().max(self.radius),
        }
    }

    fn rank(&self, cockpit: Cockpit, facing: Vec2) -> f64 {
        let Cockpit { briefing, ship, .. } = cockpit;
        let turning = rough_angle(facing, self.offset) / briefing.turn_rate;
        let ready = turning.max(ship.laser_in).min(MENACE_SECONDS);
        let later = self.offset + self.vel * ready;
        let turning = rough_angle(facing, later) / briefing.turn_rate;
        let beyond = (later.length() - SOLID_SHARE * self.radius - briefing.laser_range).max(0.0);
        let bonus = if self.is_saucer { SAUCER_BONUS } else { self.menace() * MENACE_BONUS };
        turning.min(MENACE_SECONDS) + beyond / CLOSING_SPEED - bonus - self.priority
    }

    /// From 0, for a rock that will pass clear, to 1, for one that is upon the ship.
    fn menace(&self) -> f64 {
        let motion = self.vel * MENACE_SECONDS;
        sweep::point_into_disc(self.offset, motion, self.radius + MENACE_GAP)
            .map_or(0.0, |fraction| 1.0 - fraction)
    }
}

pub(super) fn choose(cockpit: Cockpit, present: Option<Id>) -> Option<Target> {
    let facing = direction(cockpit.ship.heading);
    let ranked = targets(cockpit, |_| true).map(|target| {
        let loyalty = if Some(target.id) == present { LOYALTY_BONUS } else { 0.0 };
        (target.rank(cockpit, facing) - loyalty, target)
    });
    ranked.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, target)| target)
}

/// Whether a beam along `heading`, fired as soon as the laser is charged, would hit a target.
pub(super) fn is_worth_a_shot(cockpit: Cockpit, heading: f64) -> bool {
    let Cockpit { briefing, seen, ship, hold } = cockpit;
    let beam = direction(heading) * briefing.laser_range;
    let wait = ship.laser_in.min(hold - TICK_SECONDS);
    let start = |pos: Vec2, vel: Vec2| {
        let middle = ship.pos + beam / 2.0;
        briefing.arena.offset(pos + (vel - ship.vel) * wait, middle) - beam / 2.0
    };
    let rocks = seen.rocks.iter().filter_map(|rock| {
        let start = start(rock.pos, rock.vel);
        sweep::point_into_disc(start, beam, rock.radius)?;
        sweep::point_into_polygon(start, beam, &rock.polygon)
    });
    let disc = |pos, vel, radius| sweep::point_into_disc(start(pos, vel), beam, radius);
    let saucers = seen.saucers.iter().filter_map(|it| disc(it.pos, it.vel, it.radius));
    let mut pursuers = seen.pursuers.iter().filter_map(|it| disc(it.pos, it.vel, PURSUER_RADIUS));
    let hit = rocks.chain(saucers).reduce(f64::min);
    if briefing.rules.pursuer.lunge {
        // A pursuer is worth a shove.
        return hit.or_else(|| pursuers.next()).is_some();
    }
    hit.is_some_and(|hit| pursuers.all(|block| block > hit))
}

fn targets(cockpit: Cockpit, wanted: impl Fn(Id) -> bool + Copy) -> impl Iterator<Item = Target> {
    let Cockpit { briefing, seen, ship, .. } = cockpit;
    let target = move |id, pos, vel: Vec2, radius| {
        let offset = briefing.arena.offset(ship.pos, pos);
        Target { id, offset, vel: vel - ship.vel, radius, ..Target::default() }
    };
    let rocks = seen.rocks.iter().filter(move |it| wanted(it.id)).filter_map(move |it| {
        let (priority, is_boss) = (crew::priority(cockpit, it)?, it.part.is_some());
        Some(Target { priority, is_boss, ..target(it.id, it.pos, it.vel, it.radius) })
    });
    let saucers = seen.saucers.iter().filter(move |it| wanted(it.id));
    rocks.chain(
        saucers
            .map(move |it| Target { is_saucer: true, ..target(it.id, it.pos, it.vel, it.radius) }),
    )
}

/// The angle between two vectors to within 0.08 radians, for a fraction of an arctangent's cost.
fn rough_angle(facing: Vec2, toward: Vec2) -> f64 {
    let (ahead, aside) = (facing.dot(toward), facing.perp_dot(toward).abs());
    (1.0 - ahead / (ahead.abs() + aside + f64::EPSILON)) * std::f64::consts::FRAC_PI_2
}
