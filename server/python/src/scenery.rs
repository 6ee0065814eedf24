//! The things round a ship, as discs. They come straight from a world, which saves turning every
//! rock's outline, or from an observation that came as JSON.

use ejecta_shared::flight::HULL_RADIUS;
use ejecta_shared::pilot::{Observation, ShipView, Vec2};
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_sim::world::World;

#[derive(Clone, Copy)]
pub enum Kind {
    Rock,
    Saucer,
    Missile,
    Pursuer,
    OtherShip,
}

impl Kind {
    /// In the order of their slots.
    pub const ALL: [Kind; 5] =
        [Kind::Rock, Kind::Saucer, Kind::Missile, Kind::Pursuer, Kind::OtherShip];
}

pub trait Scenery {
    /// Visits the place, velocity and radius of each, though it may skip those beyond `sight`.
    fn each(&self, kind: Kind, own: &ShipView, sight: f64, visit: impl FnMut(Vec2, Vec2, f64));
}

impl Scenery for World {
    fn each(&self, kind: Kind, own: &ShipView, sight: f64, mut visit: impl FnMut(Vec2, Vec2, f64)) {
        let (torus, tick) = (self.torus(), self.tick());
        match kind {
            // Where one screen shows all, a search would only repeat the caller's test of distance.
            Kind::Rock if !self.rules().scrolls() => (self.field().rocks().iter()).for_each(|it| {
                visit(it.trajectory.at(torus, tick), it.trajectory.vel, it.radius())
            }),
            Kind::Rock => (self.field())
                .near(own.pos, sight, |rock, pos| visit(pos, rock.trajectory.vel, rock.radius())),
            Kind::Saucer => self.saucers().iter().for_each(|it| {
                visit(it.trajectory.at(torus, tick), it.trajectory.vel, it.size.radius());
            }),
            Kind::Missile => (self.missiles().iter())
                .for_each(|it| visit(it.trajectory.at(torus, tick), it.trajectory.vel, 0.0)),
            Kind::Pursuer => (self.pursuers().iter().filter(|it| it.pilot != Some(own.id)))
                .for_each(|it| visit(it.motion.pos, it.motion.vel, PURSUER_RADIUS)),
            Kind::OtherShip => (self.ships().iter().filter(|it| it.alive && it.id != own.id))
                .for_each(|it| visit(it.flight.pos, it.flight.vel, HULL_RADIUS)),
        }
    }
}

impl Scenery for Observation {
    fn each(&self, kind: Kind, own: &ShipView, _: f64, mut visit: impl FnMut(Vec2, Vec2, f64)) {
        match kind {
            Kind::Rock => self.rocks.iter().for_each(|it| visit(it.pos, it.vel, it.radius)),
            Kind::Saucer => self.saucers.iter().for_each(|it| visit(it.pos, it.vel, it.radius)),
            Kind::Missile => self.missiles.iter().for_each(|it| visit(it.pos, it.vel, 0.0)),
            Kind::Pursuer => (self.pursuers.iter().filter(|it| it.pilot != Some(own.id)))
                .for_each(|it| visit(it.pos, it.vel, PURSUER_RADIUS)),
            Kind::OtherShip => (self.ships.iter().filter(|it| it.alive && it.id != own.id))
                .for_each(|it| visit(it.pos, it.vel, HULL_RADIUS)),
        }
    }
}
