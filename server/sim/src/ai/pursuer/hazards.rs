//! The rocks that may be about to break. No forecast sees their pieces, so a path gives them room.

use arrayvec::ArrayVec;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rock::{Rock, RockSize};
use ejecta_shared::state::PURSUER_RADIUS;

use super::forecast::Disc;
use super::sightline::Sightline;
use crate::world::{Budget, World};

const MAX_HAZARDS: usize = 6;
/// About how far a piece flies before a pursuer can get out of its way.
const BERTH: f64 = 24.0;
/// A rock this near a pilot's line of fire is being aimed at.
const AIM_SLACK: f64 = 12.0;
/// A rock that is farther from the pursuer than this breaks in good time.
const CONCERN: f64 = 250.0;

pub type Hazards = ArrayVec<Disc, MAX_HAZARDS>;

/// The rocks near `pos` that a pilot is aiming at, and `own_mark`, which the pursuer is.
pub fn near(world: &World, pos: Vec2, own_mark: Option<&Rock>, budget: Budget) -> Hazards {
    let (torus, range) = (world.torus(), world.rules().laser.range);
    let gunners = world.ships().iter().filter(|ship| {
        ship.alive && ship.tally.shots > 0 && torus.distance(pos, ship.flight.pos) < range + CONCERN
    });
    let marks = gunners.take_while(|_| !world.work().has_spent(budget)).filter_map(|ship| {
        let span = ship.flight.heading.direction() * range;
        let beam =
            Sightline { from: ship.flight.pos, span, radius: AIM_SLACK, wait: 0.0, seconds: 0.0 };
        beam.first_rock(world, |_| true)
    });
    (own_mark.into_iter().chain(marks))
        .filter_map(|rock| of(world, rock))
        .filter(|hazard| torus.distance(pos, hazard.pos) < hazard.radius + CONCERN)
        .take(MAX_HAZARDS)
        .collect()
}

/// Where the pieces of a rock would be a danger. A small rock leaves none.
pub fn of(world: &World, rock: &Rock) -> Option<Disc> {
    (rock.size() != RockSize::Small).then(|| Disc {
        pos: rock.trajectory.at(world.torus(), world.tick()),
        vel: rock.trajectory.vel,
        radius: rock.radius() + PURSUER_RADIUS + BERTH,
    })
}
