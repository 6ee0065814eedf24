//! The phase `sweep`: finds everything that touches during the coming move, and when.

use ejecta_shared::flight::{Flight, HULL_RADIUS};
use ejecta_shared::geometry::{Polygon, Torus, Vec2, sweep};
use ejecta_shared::rock::Rock;
use ejecta_shared::state::{Cause, Id, PURSUER_RADIUS, Ship};
use ejecta_shared::time::{TICK_SECONDS, Tick};

use super::World;

#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// The fraction of the tick that has passed.
    pub time: f64,
    pub between: Pair,
}

/// A `usize` is an index into that kind's list.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pair {
    ShipAnd { ship: usize, cause: Cause, by: Id },
    MissileAndRock { missile: Id, rock: Id },
    MissileAndPursuer { missile: Id },
    SaucerAndRock { saucer: usize, rock: Id },
    SaucerAndPursuer { saucer: usize, pursuer: Id },
    PursuerAndRock { pursuer: Id, rock: Id },
}

/// A bounding circle over one tick.
#[derive(Clone, Copy)]
struct Mover {
    pos: Vec2,
    stride: Vec2,
    radius: f64,
}

impl Mover {
    /// The first touch with `other`. Circles reject; `exact` decides from the start and the motion
    /// of `self` relative to `other`.
    #[inline]
    fn meets(
        self,
        other: Mover,
        torus: Torus,
        exact: impl Fn(Vec2, Vec2) -> Option<f64>,
    ) -> Option<f64> {
        let (motion, radii) = (self.stride - other.stride, self.radius + other.radius);
        let reach = radii + motion.abs().element_sum();
        if torus.offset(other.pos, self.pos).length_squared() > reach * reach {
            return None;
        }
        let circles_touch = |&start: &Vec2| sweep::point_into_disc(start, motion, radii).is_some();
        let starts = torus.images(other.pos, self.pos, reach).filter(circles_touch);
        starts.filter_map(|start| exact(start, motion)).reduce(f64::min)
    }

    fn meets_disc(self, other: Mover, torus: Torus) -> Option<f64> {
        let radii = self.radius + other.radius;
        self.meets(other, torus, |start, motion| sweep::point_into_disc(start, motion, radii))
    }

    fn meets_hull(self, ship: &Flight, torus: Torus) -> Option<f64> {
        self.meets(Mover::ship(ship), torus, |start, motion| self.cast(start, motion, &ship.hull()))
    }

    fn cast(self, start: Vec2, motion: Vec2, outline: &Polygon) -> Option<f64> {
        if self.radius == 0.0 {
            sweep::point_into_polygon(start, motion, outline)
        } else {
            sweep::disc_into_polygon(self.radius, start, motion, outline)
        }
    }

    fn ship(flight: &Flight) -> Mover {
        Mover { pos: flight.pos, stride: flight.stride(), radius: HULL_RADIUS }
    }
}

impl World {
    pub(super) fn sweep(&mut self) {
        let mut contacts = std::mem::take(&mut self.contacts);
        let mut found = |time, between| contacts.push(Contact { time, between });
        for (index, ship) in self.ships.iter().enumerate() {
            self.sweep_ship(index, ship, &mut found);
        }
        self.sweep_missiles(&mut found);
        self.sweep_saucers(&mut found);
        self.sweep_pursuers(&mut found);

        contacts.sort_by(|a, b| a.time.total_cmp(&b.time));
        for contact in contacts.drain(..) {
            self.settle(contact);
        }
        self.contacts = contacts;
    }

    fn sweep_ship(&self, index: usize, ship: &Ship, found: &mut impl FnMut(f64, Pair)) {
        if !ship.can_die_of(Cause::Rock) {
            return;
        }
        let exact = |start, motion, outline: &Polygon| {
            sweep::polygon_into_polygon(&ship.flight.hull(), start, motion, outline)
        };
        self.sweep_rocks(Mover::ship(&ship.flight), exact, |time, by| {
            found(time, Pair::ShipAnd { ship: index, cause: Cause::Rock, by });
        });
    }

    fn sweep_missiles(&self, found: &mut impl FnMut(f64, Pair)) {
        for shot in &self.missiles {
            let (missile, line) = (shot.id, shot.trajectory);
            let mover =
                Mover { pos: line.at(self.torus, self.tick), stride: line.stride(), radius: 0.0 };
            self.sweep_ships(mover, Cause::Missile, missile, found);
            self.sweep_disc_on_rocks(mover, |time, rock| {
                found(time, Pair::MissileAndRock { missile, rock })
            });
            for (_, pursuer) in self.pursuer_movers().filter(|&(id, _)| id != shot.by) {
                if let Some(time) = mover.meets_disc(pursuer, self.torus) {
                    found(time, Pair::MissileAndPursuer { missile });
                }
            }
        }
    }

    fn sweep_saucers(&self, found: &mut impl FnMut(f64, Pair)) {
        for (saucer, craft) in self.saucers.iter().enumerate() {
            let (line, radius) = (craft.trajectory, craft.size.radius());
            let mover =
                Mover { pos: line.at(self.torus, self.tick), stride: line.stride(), radius };
            self.sweep_ships(mover, Cause::Saucer, craft.id, found);
            self.sweep_disc_on_rocks(mover, |time, rock| {
                found(time, Pair::SaucerAndRock { saucer, rock })
            });
            for (pursuer, hunter) in self.pursuer_movers() {
                if let Some(time) = mover.meets_disc(hunter, self.torus) {
                    found(time, Pair::SaucerAndPursuer { saucer, pursuer });
                }
            }
        }
    }

    fn sweep_pursuers(&self, found: &mut impl FnMut(f64, Pair)) {
        for (pursuer, mover) in self.pursuer_movers() {
            self.sweep_ships(mover, Cause::Pursuer, pursuer, found);
            self.sweep_disc_on_rocks(mover, |time, rock| {
                found(time, Pair::PursuerAndRock { pursuer, rock })
            });
        }
    }

    fn pursuer_movers(&self) -> impl Iterator<Item = (Id, Mover)> {
        self.pursuers.iter().map(|pursuer| {
            let motion = pursuer.motion;
            (pursuer.id, Mover { pos: motion.pos, stride: motion.stride(), radius: PURSUER_RADIUS })
        })
    }

    fn sweep_ships(&self, disc: Mover, cause: Cause, by: Id, found: &mut impl FnMut(f64, Pair)) {
        for (index, ship) in
            self.ships.iter().enumerate().filter(|(_, ship)| ship.can_die_of(cause))
        {
            if let Some(time) = disc.meets_hull(&ship.flight, self.torus) {
                found(time, Pair::ShipAnd { ship: index, cause, by });
            }
        }
    }

    fn sweep_disc_on_rocks(&self, disc: Mover, found: impl FnMut(f64, Id)) {
        self.sweep_rocks(disc, |start, motion, outline| disc.cast(start, motion, outline), found);
    }

    #[inline]
    fn sweep_rocks(
        &self,
        mover: Mover,
        exact: impl Fn(Vec2, Vec2, &Polygon) -> Option<f64>,
        mut found: impl FnMut(f64, Id),
    ) {
        let closing = mover.stride.abs().element_sum() + self.field.max_speed() * TICK_SECONDS;
        self.field.near(mover.pos, mover.radius + closing, |rock, pos| {
            if let Some(time) = meets_rock(mover, rock, pos, self.torus, self.tick, &exact) {
                found(time, rock.id);
            }
        });
    }
}

fn meets_rock(
    mover: Mover,
    rock: &Rock,
    pos: Vec2,
    torus: Torus,
    tick: Tick,
    exact: impl Fn(Vec2, Vec2, &Polygon) -> Option<f64>,
) -> Option<f64> {
    let bounds = Mover { pos, stride: rock.trajectory.stride(), radius: rock.radius() };
    mover.meets(bounds, torus, |start, motion| exact(start, motion, &rock.outline_at(tick)))
}
