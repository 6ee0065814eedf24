//! The phase `sweep`: finds everything that touches during the coming move, and when.

use ejecta_shared::geometry::{Polygon, Vec2, sweep};
use ejecta_shared::state::{Cause, Id, Saucer};
use ejecta_shared::time::TICK_SECONDS;

use super::World;
use super::mover::{Crowd, Mover};

/// The most rocks that one thing is found to touch in a tick.
const MAX_TOUCHES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// The fraction of the tick that has passed.
    pub time: f64,
    pub between: Pair,
}

/// A `usize` is an index into that kind's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pair {
    ShipAndRock { ship: usize, rock: Id },
    ShipAndMissile { ship: usize, missile: usize },
    ShipAndSaucer { ship: usize, saucer: usize },
    ShipAndPursuer { ship: usize, pursuer: Id },
    MissileAndRock { missile: usize, rock: Id },
    MissileAndPursuer { missile: usize },
    SaucerAndRock { saucer: usize, rock: Id },
    SaucerAndPursuer { saucer: usize, pursuer: Id },
    PursuerAndRock { pursuer: Id, rock: Id },
}

/// The buffers of a sweep.
#[derive(Clone, Debug, Default)]
pub(super) struct Sweep {
    contacts: Vec<Contact>,
    ships: Crowd,
    pursuers: Crowd,
}

impl World {
    pub(super) fn sweep(&mut self) {
        self.collide_rocks();
        let mut contacts = std::mem::take(&mut self.sweep.contacts);
        let mut found = |time, between| contacts.push(Contact { time, between });
        self.sweep_ships(&mut found);
        if !(self.missiles.is_empty() && self.saucers.is_empty() && self.pursuers.is_empty()) {
            self.gather_crowds();
            self.sweep_missiles(&mut found);
            self.sweep_saucers(&mut found);
            self.sweep_pursuers(&mut found);
        }
        contacts.sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then(a.between.cmp(&b.between)));
        for &contact in &contacts {
            self.settle(contact);
        }
        contacts.clear();
        self.sweep.contacts = contacts;
    }

    pub(super) fn saucer_mover(&self, saucer: &Saucer) -> Mover {
        Mover::on_line(&saucer.trajectory, saucer.size.radius(), self.torus, self.tick)
    }

    fn gather_crowds(&mut self) {
        let ships = self.ships.iter().map(|ship| Mover::ship(&ship.flight));
        self.sweep.ships.gather(self.torus, 1.0, ships);
        let pursuers = self.pursuers.iter().map(|pursuer| Mover::pursuer(&pursuer.motion));
        self.sweep.pursuers.gather(self.torus, 1.0, pursuers);
    }

    fn sweep_ships(&self, found: &mut impl FnMut(f64, Pair)) {
        for (index, ship) in self.ships.iter().enumerate() {
            if !ship.can_die_of(Cause::Rock) {
                continue;
            }
            let exact = |start, motion, outline: &Polygon| {
                sweep::polygon_into_polygon(&ship.flight.hull(), start, motion, outline)
            };
            self.against_rocks(Mover::ship(&ship.flight), true, exact, |time, rock| {
                found(time, Pair::ShipAndRock { ship: index, rock });
            });
        }
    }

    fn sweep_missiles(&self, found: &mut impl FnMut(f64, Pair)) {
        for (missile, shot) in self.missiles.iter().enumerate() {
            let point = Mover::on_line(&shot.trajectory, 0.0, self.torus, self.tick);
            self.against_ships(point, Cause::Missile, |time, ship| {
                found(time, Pair::ShipAndMissile { ship, missile });
            });
            self.disc_against_rocks(point, true, |time, rock| {
                found(time, Pair::MissileAndRock { missile, rock });
            });
            self.against_pursuers(point, |time, pursuer| {
                if pursuer != shot.by {
                    found(time, Pair::MissileAndPursuer { missile });
                }
            });
        }
    }

    fn sweep_saucers(&self, found: &mut impl FnMut(f64, Pair)) {
        for (saucer, disc) in self.saucers.iter().map(|it| self.saucer_mover(it)).enumerate() {
            self.against_ships(disc, Cause::Saucer, |time, ship| {
                found(time, Pair::ShipAndSaucer { ship, saucer });
            });
            self.disc_against_rocks(disc, true, |time, rock| {
                found(time, Pair::SaucerAndRock { saucer, rock });
            });
            self.against_pursuers(disc, |time, pursuer| {
                found(time, Pair::SaucerAndPursuer { saucer, pursuer });
            });
        }
    }

    fn sweep_pursuers(&self, found: &mut impl FnMut(f64, Pair)) {
        for solid in self.pursuers.iter().filter(|pursuer| pursuer.lunge.is_solid()) {
            let (pursuer, disc) = (solid.id, Mover::pursuer(&solid.motion));
            self.against_ships(disc, Cause::Pursuer, |time, ship| {
                let is_unwarned =
                    self.ships[ship].link.misses_lunges && solid.lunge.shown().is_some();
                if !is_unwarned && self.is_shown_touching(&self.ships[ship], solid) {
                    found(time, Pair::ShipAndPursuer { ship, pursuer });
                }
            });
            self.disc_against_rocks(disc, false, |time, rock| {
                found(time, Pair::PursuerAndRock { pursuer, rock });
            });
        }
    }

    fn against_ships(&self, disc: Mover, cause: Cause, mut found: impl FnMut(f64, usize)) {
        self.sweep.ships.near(disc.pos, disc.reach(1.0), |index, _| {
            let ship = &self.ships[index];
            if ship.can_die_of(cause)
                && let Some(time) = disc.meets_hull(&ship.flight, self.torus)
            {
                found(time, index);
            }
        });
    }

    fn against_pursuers(&self, disc: Mover, mut found: impl FnMut(f64, Id)) {
        self.sweep.pursuers.near(disc.pos, disc.reach(1.0), |index, pursuer| {
            if let Some(time) = disc.meets_disc(pursuer, self.torus) {
                found(time, self.pursuers[index].id);
            }
        });
    }

    fn disc_against_rocks(&self, disc: Mover, fragile: bool, found: impl FnMut(f64, Id)) {
        let exact = |start, motion, outline: &Polygon| disc.cast(start, motion, outline);
        self.against_rocks(disc, fragile, exact, found);
    }

    /// A `fragile` thing ends at its first rock, so once it is found inside one the search is over.
    #[inline]
    fn against_rocks(
        &self,
        mover: Mover,
        fragile: bool,
        exact: impl Fn(Vec2, Vec2, &Polygon) -> Option<f64>,
        mut found: impl FnMut(f64, Id),
    ) {
        let reach = mover.reach(1.0) + self.field.max_speed() * TICK_SECONDS;
        let mut touched = 0;
        self.field.near_while(mover.pos, reach, |rock, pos| {
            let exact = |start, motion| exact(start, motion, &rock.outline_at(self.tick));
            mover.meets(Mover::rock(rock, pos), self.torus, exact).is_none_or(|time| {
                found(time, rock.id);
                touched += 1;
                touched < MAX_TOUCHES && !(fragile && time == 0.0)
            })
        });
    }
}
