//! What comes into the arena as a round goes on: rocks, saucers and pursuers.

use std::ops::Range;

use ejecta_shared::course::{Course, Motion};
use ejecta_shared::flight::HULL_RADIUS;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rock::{MAX_NEW_SPIN_DEGREES, Rock, Shape};
use ejecta_shared::rules::Mode;
use ejecta_shared::state::{
    Crossing, Id, Outcome, PURSUER_RADIUS, Pursuer, Saucer, SaucerSize, VIEW,
};
use ejecta_shared::time::{Tick, ticks};
use ejecta_shared::trajectory::Trajectory;

use super::fire::SAUCER_RELOAD_TICKS;
use super::{World, time_to_touch};

pub(super) const NEW_ROCK_RADIUS: Range<f64> = 14.0..64.0;
const NEW_ROCK_SPEED: Range<f64> = 20.0..90.0;
const NEW_ROCK_GRACE_SECONDS: f64 = 3.0;
/// A near miss from a rock that has only just appeared feels as unfair as a hit.
const NEW_ROCK_BERTH: f64 = HULL_RADIUS + 40.0;
const NEW_ROCK_TRIES: u32 = 40;

const SAUCER_GAP_SECONDS: Range<f64> = 8.0..15.0;
const SAUCER_ENTRY_BERTH: f64 = 300.0;

const PILOTS_PER_PURSUER: usize = 4;
const PURSUER_ARRIVES_TICKS: u32 = ticks(25.0);
const PURSUER_WARNING_TICKS: u32 = ticks(3.0);
const PURSUER_REST_TICKS: u32 = ticks(10.0);
const PURSUER_ENTRY_BERTH: f64 = 500.0;

impl World {
    /// When the next pursuer arrives, once its warning has begun.
    pub fn pursuer_warning(&self) -> Option<Tick> {
        let next = self.round.pursuers_due.iter().copied().min();
        next.filter(|&due| {
            due <= self.tick + PURSUER_WARNING_TICKS && self.round.outcome == Outcome::Open
        })
    }

    pub(super) fn bring_arrivals(&mut self) {
        if self.round.outcome == Outcome::Open {
            self.bring_rocks();
            self.respawn_ships();
            self.bring_saucer();
            self.bring_pursuers();
        }
    }

    fn bring_rocks(&mut self) {
        let room = self.round.field_size.saturating_sub(self.field.rocks().len() as u32);
        if self.rules.rocks.refill {
            self.round.reserve = self.round.reserve.max(room);
        }
        for _ in 0..room.min(self.round.reserve) {
            if !self.release_rock() {
                break;
            }
        }
    }

    /// Moves a rock from the reserve to the field, if it finds a line that threatens nobody.
    pub(super) fn release_rock(&mut self) -> bool {
        let radius = self.dice.between(NEW_ROCK_RADIUS);
        for _ in 0..NEW_ROCK_TRIES {
            let speed = self.dice.between(NEW_ROCK_SPEED) * self.round.rock_speed_factor();
            let (pos, vel) = (self.dice.place(self.torus), self.dice.direction() * speed);
            if self.is_harmless(pos, vel, radius) {
                let spin = self.dice.between(-1.0..1.0) * MAX_NEW_SPIN_DEGREES.to_radians();
                let trajectory = Trajectory::new(self.torus, pos, vel, self.tick);
                let shape = Shape::seeded(self.dice.bits(), radius);
                self.field.add(Rock::new(self.ids.next(), trajectory, spin, shape));
                self.round.reserve -= 1;
                return true;
            }
        }
        false
    }

    fn is_harmless(&self, pos: Vec2, vel: Vec2, radius: f64) -> bool {
        let ships = self
            .ships
            .iter()
            .filter(|ship| ship.lives > 0)
            .map(|ship| (ship.flight.pos, ship.flight.vel));
        let pursuers = self.pursuers.iter().map(|pursuer| (pursuer.motion.pos, pursuer.motion.vel));
        let saucers =
            self.saucers.iter().map(|s| (s.trajectory.at(self.torus, self.tick), s.trajectory.vel));
        ships.chain(pursuers).chain(saucers).all(|(centre, its_vel)| {
            let berth = radius + NEW_ROCK_BERTH;
            time_to_touch(self.torus, pos, vel - its_vel, centre, berth, NEW_ROCK_GRACE_SECONDS)
                .is_none()
        })
    }

    pub(super) fn expect_next_saucer(&mut self) {
        self.round.next_saucer_at = self.tick + ticks(self.dice.between(SAUCER_GAP_SECONDS));
    }

    fn bring_saucer(&mut self) {
        if self.tick < self.round.next_saucer_at || self.saucers.len() >= self.saucers_allowed() {
            return;
        }
        let small = self.dice.chance((0.05 + 0.1 * f64::from(self.round.wave)).min(0.8));
        let (size, speed) =
            if small { (SaucerSize::Small, 150.0) } else { (SaucerSize::Large, 110.0) };
        let vel = Vec2::new(if self.dice.chance(0.5) { speed } else { -speed }, 0.0);
        let view = self.view_of_a_ship();
        let propose = |world: &mut World, _| {
            let entry = Vec2::new(-vel.x.signum(), world.dice.between(-1.0..1.0));
            world.torus.wrap(view + entry * VIEW.min(world.torus.size()) / 2.0)
        };
        let merit = |world: &World, pos| {
            let clear = world.time_clear_of_rocks(pos, vel, size.radius() + 10.0, 2.0) / 2.0;
            clear.min(world.distance_to_ships(pos) / SAUCER_ENTRY_BERTH)
        };
        let pos = self.best_place(40, 1.0, propose, merit);
        let leaves_at = self.tick + ticks(VIEW.x.min(self.torus.size().x) / speed);
        self.saucers.push(Saucer {
            id: self.ids.next(),
            size,
            trajectory: Trajectory::new(self.torus, pos, vel, self.tick),
            aim: None,
            fires_at: self.tick + (SAUCER_RELOAD_TICKS - 1),
            crossing: Some(Crossing { vel_x: vel.x, leaves_at }),
        });
        self.expect_next_saucer();
    }

    fn saucers_allowed(&self) -> usize {
        match (self.rules.saucer.count, self.rules.mode) {
            (Some(count), _) => count as usize,
            (None, Mode::Waves) => (self.rules.views() as usize).min(self.ships.len()).max(1),
            (None, _) => 0,
        }
    }

    /// The centre of what some pilot sees, so that a visitor to a large arena finds company.
    fn view_of_a_ship(&mut self) -> Vec2 {
        let middle = self.torus.size() / 2.0;
        if self.ships.is_empty() || self.torus.size().cmple(VIEW).all() {
            return middle;
        }
        self.ships[self.dice.whole(0..=self.ships.len() as u32 - 1) as usize].flight.pos
    }

    /// Books the return of a pursuer that withdraws after a kill, and says whether it does.
    pub(super) fn rest_after_kill(&mut self, killer: Id) -> bool {
        let withdraws = self.rules.mode == Mode::Waves
            && self.pursuers.iter().any(|p| p.id == killer && !p.placed);
        if withdraws {
            self.round.pursuers_due.push(self.tick + 1 + PURSUER_REST_TICKS);
        }
        withdraws
    }

    pub(super) fn bring_pursuers(&mut self) {
        let (wanted, due) = self.pursuers_wanted();
        let present = self.pursuers.len() - self.rules.place.pursuer.len();
        self.round.pursuers_due.resize(wanted.saturating_sub(present), due);
        // The placed ones have the lowest ids, so they are not among those that go.
        self.pursuers.truncate(self.rules.place.pursuer.len() + wanted);

        while let Some(index) = self.round.pursuers_due.iter().position(|&due| due <= self.tick) {
            self.round.pursuers_due.remove(index);
            let pos = self.pursuer_entry();
            self.add_pursuer(Motion { pos, vel: Vec2::ZERO }, false);
        }
    }

    /// How many the round should have, and when one that is missing comes.
    fn pursuers_wanted(&self) -> (usize, Tick) {
        let (by_mode, due) = match self.rules.mode {
            Mode::Waves => (
                self.ships.len().div_ceil(PILOTS_PER_PURSUER),
                (self.round.started + PURSUER_ARRIVES_TICKS).max(self.tick + PURSUER_WARNING_TICKS),
            ),
            Mode::Classic => (1, self.tick),
            Mode::Sandbox => (0, self.tick),
        };
        (self.rules.pursuer.count.map_or(by_mode, |count| count as usize), due)
    }

    fn pursuer_entry(&mut self) -> Vec2 {
        let view = self.view_of_a_ship();
        let propose = |world: &mut World, _| {
            let offset = Vec2::new(world.dice.between(-1.0..1.0), world.dice.between(-1.0..1.0));
            world.torus.wrap(view + offset * VIEW)
        };
        let merit = |world: &World, pos| {
            let clear = world.time_clear_of_rocks(pos, Vec2::ZERO, PURSUER_RADIUS * 2.0, 1.0);
            let far = (world.distance_to_ships(pos) / PURSUER_ENTRY_BERTH).min(1.0);
            if clear < 1.0 { clear - 1.0 } else { far }
        };
        self.best_place(400, 1.0, propose, merit)
    }

    pub(super) fn add_pursuer(&mut self, motion: Motion, placed: bool) {
        let (id, course) = (self.ids.next(), Course::default());
        self.pursuers.push(Pursuer { id, motion, heading: 0.0, target: None, course, placed });
    }
}
