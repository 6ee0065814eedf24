//! When saucers and pursuers come, and where.

use ejecta_shared::course::Motion;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rules::VIEW;
use ejecta_shared::state::{Crossing, Id, Outcome, PURSUER_RADIUS, Pursuer, Saucer, SaucerSize};
use ejecta_shared::time::{Tick, ticks};
use ejecta_shared::trajectory::Trajectory;

use super::World;
use super::fire::SAUCER_RELOAD_TICKS;
use crate::modes::Enemies;

const FIRST_SAUCER_TICKS: u32 = ticks(10.0);

const LARGE_SAUCER_SPEED: f64 = 110.0;
const SMALL_SAUCER_SPEED: f64 = 150.0;
const SAUCER_ENTRY_BERTH: f64 = 300.0;
/// A saucer enters on a line that misses the rocks by this much for this long.
const SAUCER_ENTRY_ROOM: f64 = 10.0;
const SAUCER_ENTRY_SECONDS: f64 = 2.0;
const SAUCER_ENTRY_TRIES: u32 = 40;

pub(crate) const PURSUER_WARNING_TICKS: u32 = ticks(3.0);

const PURSUER_ENTRY_BERTH: f64 = 500.0;
const PURSUER_ENTRY_TRIES: u32 = 400;

impl World {
    /// When the next pursuer arrives, once its warning has begun.
    pub fn pursuer_warning(&self) -> Option<Tick> {
        let next = self.round.pursuers_due.iter().copied().min();
        next.filter(|&due| {
            due <= self.tick + PURSUER_WARNING_TICKS && self.round.outcome == Outcome::Open
        })
    }

    pub(super) fn bring_enemies(&mut self, by_mode: Enemies) {
        let or_by_mode =
            |count: Option<u32>, by_mode| count.map_or(by_mode, |count| count as usize);
        self.bring_saucers(or_by_mode(self.rules.saucer.count, by_mode.saucers));
        self.bring_pursuers(
            or_by_mode(self.rules.pursuer.count, by_mode.pursuers),
            by_mode.pursuer_at,
        );
    }

    /// Each saucer that is allowed and is not there has its own date.
    fn bring_saucers(&mut self, allowed: usize) {
        let missing = allowed.saturating_sub(self.saucers.len());
        self.round.saucers_due.truncate(missing);
        while self.round.saucers_due.len() < missing {
            let first = self.round.started + FIRST_SAUCER_TICKS;
            let gap = ticks(self.rng.between(self.tuning().saucer_gap));
            let due = if self.tick > self.round.started {
                first.max(self.tick + gap)
            } else if self.round.saucers_due.is_empty() {
                first
            } else {
                first + self.rng.whole(0..=gap)
            };
            self.round.saucers_due.push(due);
        }
        while take_due(&mut self.round.saucers_due, self.tick) {
            self.add_saucer();
        }
    }

    fn bring_pursuers(&mut self, wanted: usize, due: Tick) {
        let mut room = wanted;
        self.pursuers.retain(|pursuer| {
            let is_counted = !pursuer.placed && pursuer.pilot.is_none();
            !is_counted || room.checked_sub(1).map(|left| room = left).is_some()
        });
        self.round.pursuers_due.resize(room, due);
        while take_due(&mut self.round.pursuers_due, self.tick) {
            let pos = self.pursuer_entry();
            self.add_pursuer(Motion { pos, vel: Vec2::ZERO }, false);
        }
    }

    /// Books the return of a pursuer that withdraws after a kill, and says whether it does.
    pub(super) fn rest_after_kill(&mut self, killer: Id) -> bool {
        let Some(rest) = self.settings.pursuer_rest else { return false };
        let withdraws = self.pursuers.iter().any(|pursuer| pursuer.id == killer && !pursuer.placed);
        if withdraws {
            self.round.pursuers_due.push(self.tick + 1 + rest);
        }
        withdraws
    }

    pub(super) fn add_pursuer(&mut self, motion: Motion, placed: bool) -> &mut Pursuer {
        self.pursuers.push_mut(Pursuer {
            id: self.ids.next(),
            motion,
            placed,
            ..Pursuer::default()
        })
    }

    fn add_saucer(&mut self) {
        let (size, speed) =
            if self.rng.chance(self.tuning().chance_of_a_small_saucer(self.round.wave)) {
                (SaucerSize::Small, SMALL_SAUCER_SPEED)
            } else {
                (SaucerSize::Large, LARGE_SAUCER_SPEED)
            };
        let vel = Vec2::new(if self.rng.chance(0.5) { speed } else { -speed }, 0.0);
        let pos = self.saucer_entry(size, vel);
        let leaves_at = self.tick + ticks(VIEW.x.min(self.torus.size().x) / speed);
        self.saucers.push(Saucer {
            id: self.ids.next(),
            size,
            trajectory: Trajectory::new(self.torus, pos, vel, self.tick),
            aim: None,
            fires_at: self.tick + (SAUCER_RELOAD_TICKS - 1),
            crossing: Some(Crossing { vel_x: vel.x, leaves_at }),
        });
    }

    /// On the side of a view, away from the ships.
    fn saucer_entry(&mut self, size: SaucerSize, vel: Vec2) -> Vec2 {
        let view = self.view_of_a_ship();
        let propose = |world: &mut World, _| {
            let entry = Vec2::new(-vel.x.signum(), world.rng.between(-1.0..1.0));
            world.torus.wrap(view + entry * VIEW.min(world.torus.size()) / 2.0)
        };
        let merit = |world: &World, pos| {
            let room = size.radius() + SAUCER_ENTRY_ROOM;
            let clear = world.time_clear_of_rocks(pos, vel, room, SAUCER_ENTRY_SECONDS);
            (clear / SAUCER_ENTRY_SECONDS).min(world.distance_to_ships(pos) / SAUCER_ENTRY_BERTH)
        };
        self.best_place(self.affordable(SAUCER_ENTRY_TRIES, 1), 1.0, propose, merit)
    }

    /// The centre of what some pilot sees, so that a visitor to a large arena finds company.
    fn view_of_a_ship(&mut self) -> Vec2 {
        let middle = self.torus.size() / 2.0;
        if self.ships.is_empty() || !self.rules.scrolls() {
            return middle;
        }
        self.ships[self.rng.whole(0..=self.ships.len() as u32 - 1) as usize].flight.pos
    }

    /// Clear of the rocks for a second, and then as far from the ships as it needs to be.
    pub(super) fn pursuer_entry(&mut self) -> Vec2 {
        let view = self.view_of_a_ship();
        let propose = |world: &mut World, _| {
            let offset = Vec2::new(world.rng.between(-1.0..1.0), world.rng.between(-1.0..1.0));
            world.torus.wrap(view + offset * VIEW)
        };
        let merit = |world: &World, pos| {
            let clear = world.time_clear_of_rocks(pos, Vec2::ZERO, PURSUER_RADIUS * 2.0, 1.0);
            let far = || (world.distance_to_ships(pos) / PURSUER_ENTRY_BERTH).min(1.0);
            if clear < 1.0 { clear - 1.0 } else { far() }
        };
        let tries = self.affordable(PURSUER_ENTRY_TRIES, self.round.pursuers_due.len() + 1);
        self.best_place(tries, 1.0, propose, merit)
    }
}

/// Takes out one date that has come, if there is one.
fn take_due(dates: &mut Vec<Tick>, now: Tick) -> bool {
    dates.iter().position(|&due| due <= now).map(|index| dates.remove(index)).is_some()
}
