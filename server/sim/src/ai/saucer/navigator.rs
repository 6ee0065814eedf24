//! Picks a saucer's legs. It keeps one for as long as it can: each change is a correction on clients.

use std::ops::Range;

use ejecta_shared::geometry::Vec2;
use ejecta_shared::rng::Rng;
use ejecta_shared::state::Saucer;
use ejecta_shared::time::{Tick, ticks};

use crate::world::World;

/// The climb of each leg that it may take, for each unit across.
const SLOPES: [f64; 7] = [0.0, 0.35, -0.35, 0.7, -0.7, 1.2, -1.2];
const BERTH: f64 = 4.0;
const LOOKOUT_TICKS: u32 = ticks(0.25);
/// A rock that is nearer than this ends a leg.
const ALARM_SECONDS: f64 = 1.5;
/// A leg that is clear for this long is as good as any.
const CLEAR_SECONDS: f64 = 3.0;
/// A leg is given up only for one that is clear this much longer.
const WORTHWHILE_SECONDS: f64 = 0.25;
/// With no rock in the way, a leg lasts this long.
const LEG_SECONDS: Range<f64> = 3.0..5.0;

#[derive(Clone, Debug)]
pub struct Navigator {
    looks_at: Tick,
    leg_ends_at: Tick,
}

impl Navigator {
    pub fn new(now: Tick, rng: &mut Rng) -> Navigator {
        Navigator { looks_at: now, leg_ends_at: now + ticks(rng.between(LEG_SECONDS)) }
    }

    /// The saucer's new velocity, if it should turn now.
    pub fn new_leg(
        &mut self,
        world: &World,
        saucer: &Saucer,
        pos: Vec2,
        rng: &mut Rng,
    ) -> Option<Vec2> {
        let now = world.tick();
        let crossing = saucer.crossing.filter(|_| self.looks_at <= now)?;
        self.looks_at = now + LOOKOUT_TICKS;

        let horizon = CLEAR_SECONDS.min(crossing.leaves_at.seconds_since(now));
        let clear_for =
            |vel| world.time_clear_of_rocks(pos, vel, saucer.size.radius() + BERTH, horizon);
        let present = clear_for(saucer.trajectory.vel);
        let enough = if present < ALARM_SECONDS.min(horizon) {
            (present + WORTHWHILE_SECONDS).min(horizon)
        } else if self.leg_ends_at <= now {
            CLEAR_SECONDS
        } else {
            return None;
        };

        let first = rng.whole(0..=SLOPES.len() as u32 - 1) as usize;
        let slopes = SLOPES.iter().cycle().skip(first).take(SLOPES.len());
        // Whole numbers, which a trajectory does not round: the gunner aims from this velocity.
        let legs = slopes.map(|slope| Vec2::new(crossing.vel_x, (crossing.vel_x * slope).round()));
        let (_, leg) = legs
            .filter(|&leg| leg != saucer.trajectory.vel)
            .map(|leg| (clear_for(leg), leg))
            .filter(|&(clear, _)| clear >= enough)
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        self.leg_ends_at = now + ticks(rng.between(LEG_SECONDS));
        Some(leg)
    }
}
