//! What a pilot takes along on leaving a round, so that coming back to it gains nothing.

use ejecta_shared::flight::HULL_RADIUS;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::state::{Id, PURSUER_RADIUS, Ship, Tally};
use ejecta_shared::time::{Tick, seconds, ticks};

use super::World;
use super::clearance::time_to_touch;

/// A crash this near is one that the pilot has left to escape.
const DANGER_TICKS: u32 = ticks(0.5);

#[derive(Clone, Copy, Debug, Default)]
pub struct SavedShip {
    pub tally: Tally,
    pub was_about_to_crash: bool,
    spawn_at: Tick,
    pos: Vec2,
    /// `None` for a ship that is owed a fresh start, as after a death.
    timers: Option<Timers>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Timers {
    pub shield: u16,
    pub hyperspace_in: u16,
}

impl SavedShip {
    /// Counts a death, unless the ship was dead already.
    pub fn forfeit_life(&mut self) {
        if self.timers.take().is_some() {
            self.tally.lives = self.tally.lives.saturating_sub(1);
            self.tally.deaths = self.tally.deaths.saturating_add(1);
        }
    }
}

impl World {
    pub fn save_ship(&self, id: Id) -> Option<SavedShip> {
        let ship = self.ship(id)?;
        let timers =
            Timers { shield: ship.flight.shield, hyperspace_in: ship.flight.hyperspace_in };
        let is_pod = ship.gear.pod_since.is_some();
        Some(SavedShip {
            tally: Tally { lives: if is_pod { 0 } else { ship.tally.lives }, ..ship.tally },
            pos: ship.flight.pos,
            was_about_to_crash: self.is_about_to_crash(ship),
            spawn_at: if is_pod { self.tick } else { ship.spawn_at },
            timers: if ship.alive { Some(timers) } else { self.resuming.get(&id).copied() },
        })
    }

    /// Gives a ship that has just joined what its pilot had earlier in the round.
    pub fn reinstate(&mut self, id: Id, saved: SavedShip) {
        if let Some(index) = self.ship_index(id) {
            let ship = &mut self.ships[index];
            (ship.tally, ship.spawn_at) = (saved.tally, ship.spawn_at.max(saved.spawn_at));
            if self.round.defence.is_some() && saved.tally.lives == 0 {
                ship.flight.pos = saved.pos;
                self.round.returned_pods.insert(id);
            }
            self.resuming.extend(saved.timers.map(|timers| (id, timers)));
        }
    }

    /// If everything kept its velocity.
    fn is_about_to_crash(&self, ship: &Ship) -> bool {
        if !ship.alive || ship.invincible || u32::from(ship.flight.shield) >= DANGER_TICKS {
            return false;
        }
        let (pos, vel, horizon) = (ship.flight.pos, ship.flight.vel, seconds(DANGER_TICKS));
        let saucers = self.saucers.iter().map(|saucer| (saucer.trajectory, saucer.size.radius()));
        let missiles = self.missiles.iter().map(|missile| (missile.trajectory, 0.0));
        let crossing = saucers
            .chain(missiles)
            .map(|(line, radius)| (line.at(self.torus, self.tick), line.vel, radius));
        let hunting = self.pursuers.iter().map(|it| (it.motion.pos, it.motion.vel, PURSUER_RADIUS));
        self.time_clear_of_rocks(pos, vel, HULL_RADIUS, horizon) < horizon
            || crossing.chain(hunting).any(|(centre, theirs, radius)| {
                time_to_touch(self.torus, pos, vel - theirs, centre, radius + HULL_RADIUS, horizon)
                    .is_some()
            })
    }
}
