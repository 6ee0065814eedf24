//! `rocks.dodge`: a rock in a pursuer's way spurts aside, and then takes up its old speed.
//!
//! A dodge is two changes of line, so it costs the network and the planners next to nothing.

use ejecta_shared::geometry::{Torus, Vec2, sweep};
use ejecta_shared::rock::Rock;
use ejecta_shared::state::{Id, PURSUER_RADIUS, Pursuer};
use ejecta_shared::time::{Tick, ticks};

use super::{PHASE_WORK, World};

const LOOK_EVERY_TICKS: u64 = 6;
const WAY_LENGTH: f64 = 260.0;
const WAY_HALF_WIDTH: f64 = PURSUER_RADIUS + 10.0;
const SPURT: f64 = 90.0;
/// A spurt lasts this long after the rock was last in the way.
const SPURT_TICKS: u32 = ticks(0.5);
/// A rock that crosses the way faster than this spurts onward, and a slower one to the nearer side.
const CROSSING_SPEED: f64 = SPURT / 4.0;
/// A faster rock needs no spurt. Bounces therefore cannot pump a field's speeds up for ever.
const FASTEST_DODGER: f64 = 200.0;
/// The most rocks that dodge at once.
const MAX_DODGES: usize = 4_096;

#[derive(Clone, Debug, Default)]
pub(super) struct Dodging {
    dodges: Vec<Dodge>,
    /// Indices of rocks in the way, each with its spurt.
    obstacles: Vec<(usize, Vec2)>,
}

#[derive(Clone, Copy, Debug)]
struct Dodge {
    rock: Id,
    usual_vel: Vec2,
    spurt_vel: Vec2,
    until: Tick,
}

/// The strip that a pursuer wants clear.
#[derive(Clone, Copy)]
struct Way {
    from: Vec2,
    span: Vec2,
}

impl World {
    pub(super) fn steer_rocks(&mut self) {
        if !self.rules.rocks.dodge || !self.tick.0.is_multiple_of(LOOK_EVERY_TICKS) {
            return;
        }
        let Dodging { mut dodges, mut obstacles } = std::mem::take(&mut self.dodging);
        let budget = self.work().budget(PHASE_WORK);
        let ways = self.pursuers.iter().filter_map(|pursuer| self.way_of(pursuer));
        for way in ways.take_while(|_| !self.work().has_spent(budget)) {
            let reach = way.span.length() / 2.0 + WAY_HALF_WIDTH;
            self.field.near(way.middle(), reach, |rock, pos| {
                if let Some(spurt) =
                    way.spurt_for(rock, pos, self.torus).filter(|_| rock.traits.part.is_none())
                {
                    obstacles.extend(self.field.index_of(rock.id).map(|index| (index, spurt)));
                }
            });
        }
        for (index, spurt) in obstacles.drain(..) {
            self.begin_dodge(index, spurt, &mut dodges);
        }
        let now = self.tick;
        for dodge in dodges.extract_if(.., |dodge| dodge.until <= now) {
            self.end_dodge(dodge);
        }
        self.dodging = Dodging { dodges, obstacles };
    }

    fn way_of(&self, pursuer: &Pursuer) -> Option<Way> {
        let from = pursuer.motion.pos;
        let to_target = self.torus.offset(from, self.ship(pursuer.target?)?.flight.pos);
        Some(Way { from, span: to_target.clamp_length_max(WAY_LENGTH) })
    }

    /// Keeps `dodges` in the order of their rocks' ids.
    fn begin_dodge(&mut self, index: usize, spurt: Vec2, dodges: &mut Vec<Dodge>) {
        let (rock, until) = (&self.field.rocks()[index], self.tick + SPURT_TICKS);
        let (rock, usual_vel) = (rock.id, rock.trajectory.vel);
        match dodges.binary_search_by_key(&rock, |dodge| dodge.rock) {
            Ok(known) => dodges[known].until = until,
            Err(place) if usual_vel.length() < FASTEST_DODGER && dodges.len() < MAX_DODGES => {
                self.field.redirect(index, usual_vel + spurt);
                let spurt_vel = self.field.rocks()[index].trajectory.vel;
                dodges.insert(place, Dodge { rock, usual_vel, spurt_vel, until });
            }
            Err(_) => {}
        }
    }

    fn end_dodge(&mut self, dodge: Dodge) {
        let Some(index) = self.field.index_of(dodge.rock) else { return };
        let vel = self.field.rocks()[index].trajectory.vel;
        let bounced = vel != dodge.spurt_vel;
        let slowed = vel.clamp_length_max(dodge.usual_vel.length());
        self.field.redirect(index, if bounced { slowed } else { dodge.usual_vel });
    }
}

impl Way {
    fn middle(self) -> Vec2 {
        self.from + self.span / 2.0
    }

    /// What to add to the velocity of a rock that is in the way. It always adds speed.
    fn spurt_for(self, rock: &Rock, pos: Vec2, torus: Torus) -> Option<Vec2> {
        let offset = torus.offset(self.middle(), pos) + self.span / 2.0;
        sweep::point_into_disc(-offset, self.span, rock.radius() + WAY_HALF_WIDTH)?;
        let left = self.span.perp().try_normalize()?;
        let crossing = rock.trajectory.vel.dot(left);
        let side = if crossing.abs() > CROSSING_SPEED { crossing } else { offset.dot(left) };
        Some(if side < 0.0 { -left } else { left } * SPURT)
    }
}
