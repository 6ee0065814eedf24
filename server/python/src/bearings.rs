//! The observation of version 1: few things, each by its bearing, its nearness and how it closes.
//! From offsets, a network would first have to learn to divide.

use ejecta_shared::defence::EARTH_HEALTH;
use ejecta_shared::flight::HULL_RADIUS;
use ejecta_shared::geometry::{angle_of, direction};
use ejecta_shared::lunge::DASH_SPEED;
use ejecta_shared::pilot::{
    Observation, PursuerState, PursuerView, RockView, ShipView, Torus, Vec2,
};
use ejecta_shared::state::PURSUER_RADIUS;

use crate::senses::{bounded, sight};

pub const OWN_VALUES: usize = 12;
pub const SLOT_VALUES: usize = 9;
/// Rocks, saucers, missiles, pursuers, ships, impactors, pods and pickups.
const KINDS: usize = 8;

const SPEED_UNIT: f64 = 100.0;
const RADIUS_UNIT: f64 = 64.0;
/// Nearness falls by a factor of e with each gap of this much.
const NEARNESS_UNIT: f64 = 150.0;
/// In radians. The fine bearing is at its end from here on.
const FINE_BEARING: f64 = 0.4;
const CLOCK_UNIT: f64 = 150.0;
/// An impactor's alarm is a half with this many seconds left.
const ALARM_SECONDS: f64 = 10.0;

#[derive(Clone, Copy)]
struct Disc {
    pos: Vec2,
    vel: Vec2,
    radius: f64,
    alarm: f64,
}

impl Disc {
    fn plain(pos: Vec2, vel: Vec2, radius: f64) -> Disc {
        Disc { pos, vel, radius, alarm: 0.0 }
    }

    fn rock(rock: &RockView) -> Disc {
        let alarm = rock.impact_in.map_or(0.0, |left| ALARM_SECONDS / (ALARM_SECONDS + left));
        Disc { alarm, ..Disc::plain(rock.pos, rock.vel, rock.radius) }
    }

    /// One that winds up is given the velocity of its lunge, which is what must be dodged.
    fn pursuer(pursuer: &PursuerView) -> Disc {
        let alarm = match pursuer.state {
            PursuerState::Winding => 0.5,
            PursuerState::Lunging => 1.0,
            PursuerState::Stunned => -1.0,
            _ => 0.0,
        };
        let vel = pursuer.aim.map_or(pursuer.vel, |aim| aim * DASH_SPEED);
        Disc { pos: pursuer.pos, vel, radius: PURSUER_RADIUS, alarm }
    }

    fn ship(ship: &ShipView) -> Disc {
        let alarm = if ship.shield > 0.0 { -1.0 } else { 0.0 };
        Disc { alarm, ..Disc::plain(ship.pos, ship.vel, HULL_RADIUS) }
    }
}

/// `own` is what the pilot flies, in the form of a ship.
pub struct Outlook<'a> {
    pub torus: Torus,
    pub laser_range: f64,
    pub seen: &'a Observation,
    pub own: &'a ShipView,
}

impl Outlook<'_> {
    /// `row` is all zeros, with room for the `slots`.
    pub fn fill(&self, slots: &[u16], row: &mut [f32]) {
        let (own, rest) = row.split_at_mut(OWN_VALUES);
        own.copy_from_slice(&self.own_values().map(bounded));
        let mut free = rest.as_chunks_mut::<SLOT_VALUES>().0;
        for (discs, &count) in self.discs().iter().zip(slots) {
            let gap = |disc: &Disc| self.torus.distance(self.own.pos, disc.pos) - disc.radius;
            let mut by_gap: Vec<_> = discs.iter().map(|disc| (gap(disc), disc)).collect();
            by_gap.retain(|&(gap, _)| gap <= sight());
            by_gap.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (slot, (gap, disc)) in free[..count.into()].iter_mut().zip(by_gap) {
                *slot = self.slot_values(disc, gap).map(bounded);
            }
            free = &mut free[count.into()..];
        }
    }

    fn own_values(&self) -> [f64; OWN_VALUES] {
        let Outlook { seen, own, .. } = *self;
        let (vel, pursuer) = (self.in_frame(own.vel) / SPEED_UNIT, seen.pursuer_of(own.id));
        [
            own.alive.into(),
            vel.x,
            vel.y,
            pursuer.map_or(own.shield, |it| it.ends_in).min(1.0),
            pursuer.map_or(own.laser_in, |it| it.lunge_in).min(1.0),
            own.hyperspace_in.min(1.0),
            (own.alive && self.has_target()).into(),
            pursuer.is_some().into(),
            seen.pods.iter().flatten().any(|pod| pod.id == own.id).into(),
            seen.clock.unwrap_or(0.0) / CLOCK_UNIT,
            f64::from(seen.earth.unwrap_or(0)) / f64::from(EARTH_HEALTH),
            own.weapon.is_some().into(),
        ]
    }

    fn slot_values(&self, disc: &Disc, gap: f64) -> [f64; SLOT_VALUES] {
        let way = self.way_to(disc.pos).normalize_or(Vec2::X);
        let vel = self.in_frame(disc.vel - self.own.vel) / SPEED_UNIT;
        [
            1.0,
            way.x,
            way.y,
            (angle_of(way) / FINE_BEARING).clamp(-1.0, 1.0),
            libm::exp(-gap.max(0.0) / NEARNESS_UNIT),
            -way.dot(vel),
            way.perp_dot(vel),
            disc.radius / RADIUS_UNIT,
            disc.alarm,
        ]
    }

    fn discs(&self) -> [Vec<Disc>; KINDS] {
        let Outlook { seen, own, .. } = *self;
        let pods = seen.pods.iter().flatten().filter(|pod| pod.id != own.id);
        [
            seen.rocks.iter().map(Disc::rock).collect(),
            seen.saucers.iter().map(|it| Disc::plain(it.pos, it.vel, it.radius)).collect(),
            seen.missiles.iter().map(|it| Disc::plain(it.pos, it.vel, 0.0)).collect(),
            seen.pursuers.iter().filter(|it| it.pilot != Some(own.id)).map(Disc::pursuer).collect(),
            seen.ships.iter().filter(|it| it.alive && it.id != own.id).map(Disc::ship).collect(),
            seen.rocks.iter().filter(|it| it.impact_in.is_some()).map(Disc::rock).collect(),
            pods.map(|it| Disc::plain(it.pos, it.vel, 0.0)).collect(),
            seen.pickups.iter().flatten().map(|it| Disc::plain(it.pos, it.vel, 0.0)).collect(),
        ]
    }

    /// Whether the line of the laser crosses a rock or a saucer whose centre is in range.
    fn has_target(&self) -> bool {
        let nose = direction(self.own.heading);
        let side_of = |pos, radius: f64| {
            let way = self.torus.offset(self.own.pos, pos);
            let side = nose.perp_dot(way);
            (side.abs() <= radius && (0.0..=self.laser_range).contains(&nose.dot(way)))
                .then_some(side)
        };
        let crosses = |rock: &RockView| {
            side_of(rock.pos, rock.radius).is_some_and(|side| {
                rock.outline().iter().any(|&corner| (side + nose.perp_dot(corner)) * side <= 0.0)
            })
        };
        self.seen.rocks.iter().any(crosses)
            || self.seen.saucers.iter().any(|it| side_of(it.pos, it.radius).is_some())
    }

    fn way_to(&self, pos: Vec2) -> Vec2 {
        self.in_frame(self.torus.offset(self.own.pos, pos))
    }

    fn in_frame(&self, vector: Vec2) -> Vec2 {
        direction(-self.own.heading).rotate(vector)
    }
}
