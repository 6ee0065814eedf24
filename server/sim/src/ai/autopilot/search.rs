//! Where to go when there is nothing in sight to shoot.

use ejecta_shared::geometry::{Vec2, direction};
use ejecta_shared::rng::Rng;
use ejecta_shared::rules::VIEW;
use ejecta_shared::time::{Tick, ticks};

use super::Cockpit;
use super::steering::Errand;

const SPEED: f64 = 450.0;
/// A straight line may go round the torus on its own track, so the course bends now and then.
const LEG_TICKS: u32 = ticks(12.0);
const SHARPEST_BEND: f64 = 0.8;
/// A target that vanished this far off has left the view, and is followed for a while.
const EDGE_OF_SIGHT: f64 = VIEW.y / 2.0;
const MEMORY_SECONDS: f64 = 8.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Search {
    course: Option<Vec2>,
    bends_at: Tick,
    lead: Option<LastSeen>,
}

#[derive(Clone, Copy, Debug)]
struct LastSeen {
    pos: Vec2,
    vel: Vec2,
    tick: Tick,
}

impl Search {
    /// `target` is the offset and the relative velocity of the best one in sight.
    pub fn errand(
        &mut self,
        cockpit: Cockpit,
        target: Option<(Vec2, Vec2)>,
        rng: &mut Rng,
    ) -> Errand {
        let Cockpit { briefing, seen, ship, .. } = cockpit;
        let now = Tick(seen.tick);
        if let Some((offset, vel)) = target {
            let sighting = LastSeen { pos: ship.pos + offset, vel: ship.vel + vel, tick: now };
            self.lead = (offset.length() > EDGE_OF_SIGHT).then_some(sighting);
            return Errand::Close { offset, vel };
        }
        if !briefing.rules.scrolls() {
            return Errand::Cruise(Vec2::ZERO);
        }
        self.follow_lead(cockpit).unwrap_or_else(|| self.wander(now, rng))
    }

    fn follow_lead(&mut self, Cockpit { briefing, seen, ship, .. }: Cockpit) -> Option<Errand> {
        let lead = self.lead.take()?;
        let age = Tick(seen.tick).seconds_since(lead.tick);
        let offset = briefing.arena.offset(ship.pos, lead.pos + lead.vel * age);
        self.lead = (age < MEMORY_SECONDS && offset.length() > EDGE_OF_SIGHT).then_some(lead);
        self.lead.map(|lead| Errand::Close { offset, vel: lead.vel - ship.vel })
    }

    fn wander(&mut self, now: Tick, rng: &mut Rng) -> Errand {
        let course = self.course.get_or_insert_with(|| rng.direction());
        if now >= self.bends_at {
            *course = course.rotate(direction(rng.between(-SHARPEST_BEND..SHARPEST_BEND)));
            self.bends_at = now + LEG_TICKS;
        }
        Errand::Cruise(*course * SPEED)
    }
}
