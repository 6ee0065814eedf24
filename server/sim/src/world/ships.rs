//! A ship's life: joining, spawning, scoring, dying and leaving.

use std::collections::BTreeSet;

use ejecta_shared::defence::{Gear, POD_SPEED, Streak};
use ejecta_shared::flight::{Controls, Flight, HULL_RADIUS, Heading, SHIELD_TICKS, on_grid};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::Event;
use ejecta_shared::state::{Cause, Controller, Id, Outcome, Ship, ShipLink, Tally};
use ejecta_shared::time::{seconds, ticks};

use super::World;

/// A spawn's place is chosen this long ahead, so that its surroundings reach the pilot first.
pub(super) const NOTICE_TICKS: u32 = ticks(0.5);

const SPAWN_HEADING_DEGREES: f64 = 90.0;
const SPAWN_ROOM: f64 = HULL_RADIUS + 4.0;
/// Places tried at random, before the whole arena is searched.
const SPAWN_TRIES: u32 = 100;
const FULL_SEARCH_TRIES: u32 = 20_000;
/// The search for a spawn covers one view after this many tries.
const TRIES_TO_COVER_A_VIEW: f64 = 50.0;

impl World {
    /// The ship spawns in half a second.
    pub fn join(&mut self, name: &str, controller: Controller) -> Id {
        let id = self.ids.next();
        self.ships.push(Ship {
            id,
            name: name.into(),
            seat: self.free_seat(),
            controller,
            flight: Flight::new(
                self.torus,
                self.torus.size() / 2.0,
                Vec2::ZERO,
                Heading::default(),
            ),
            controls: Controls::default(),
            alive: false,
            invincible: false,
            immune: Vec::new(),
            spawn_at: self.tick + NOTICE_TICKS + 1,
            jump_to: self.rng.place(self.torus).floor(),
            tally: self.fresh_tally(),
            link: ShipLink::default(),
            is_unattended: false,
            gear: Gear::default(),
            streak: Streak::default(),
        });
        id
    }

    pub fn leave(&mut self, id: Id) -> Option<Ship> {
        self.resuming.remove(&id);
        self.pursuers.retain(|pursuer| pursuer.pilot != Some(id));
        self.ship_index(id).map(|index| self.ships.remove(index))
    }

    pub(crate) fn ship_mut(&mut self, id: Id) -> Option<&mut Ship> {
        self.ship_index(id).map(|index| &mut self.ships[index])
    }

    /// Whether its pilot has nothing to fly, and nothing on the way.
    pub fn is_out(&self, ship: &Ship) -> bool {
        ship.tally.lives == 0 && self.pursuer_of(ship.id).is_none()
    }

    fn fresh_tally(&self) -> Tally {
        Tally { lives: self.settings.lives, ..Tally::default() }
    }

    fn free_seat(&self) -> u16 {
        let taken: BTreeSet<u16> = self.ships.iter().map(|ship| ship.seat).collect();
        (0..u16::MAX).find(|seat| !taken.contains(seat)).unwrap_or(u16::MAX)
    }

    pub(super) fn launch_pilots(&mut self) {
        self.resuming.clear();
        for index in 0..self.ships.len() {
            if !matches!(self.ships[index].controller, Controller::Placed(_)) {
                self.ships[index].tally = self.fresh_tally();
                (self.ships[index].gear, self.ships[index].streak) = Default::default();
                self.ships[index].jump_to = self.rng.place(self.torus).floor();
                self.choose_spawn(index, 0);
                self.spawn(index);
            }
        }
    }

    pub(super) fn respawn_ships(&mut self) {
        for index in 0..self.ships.len() {
            let ship = &self.ships[index];
            if ship.alive || ship.tally.lives == 0 {
                continue;
            }
            if ship.spawn_at == self.tick + NOTICE_TICKS {
                self.choose_spawn(index, NOTICE_TICKS);
            } else if ship.spawn_at <= self.tick {
                let shield = seconds(SHIELD_TICKS);
                if self.time_safe(ship.flight.pos, HULL_RADIUS, shield) < shield {
                    self.choose_spawn(index, 0);
                }
                self.spawn(index);
                self.events.push(Event::spawn(self.ships[index].id));
            }
        }
    }

    /// Pilots who were out are back for a new wave, with one life.
    pub(crate) fn revive_pilots(&mut self) {
        for ship in self.ships.iter_mut().filter(|ship| ship.tally.lives == 0) {
            (ship.tally.lives, ship.spawn_at) = (1, self.tick + NOTICE_TICKS + 1);
        }
    }

    pub(super) fn kill(&mut self, index: usize, cause: Cause, by: Id, time: f64) {
        let ship = &mut self.ships[index];
        let pos = on_grid(self.torus, ship.flight.pos + ship.flight.stride() * time);
        let leaves_a_pod = self.round.defence.is_some();
        let vel = if leaves_a_pod {
            ship.flight.vel.clamp_length_max(POD_SPEED / 2.0)
        } else {
            Vec2::ZERO
        };
        ship.flight = Flight::new(self.torus, pos, vel, ship.flight.heading);
        ship.alive = false;
        ship.tally.lives -= 1;
        ship.tally.deaths = ship.tally.deaths.saturating_add(1);
        ship.spawn_at = self.tick + 1 + self.settings.respawn_ticks;
        self.events.push(Event::death(ship.id, cause, by, pos));
    }

    /// For a laser's hit.
    pub(super) fn award(&mut self, index: usize, points: u32, pos: Vec2) {
        let Ship { id, ref mut tally, .. } = self.ships[index];
        tally.hits = tally.hits.saturating_add((self.round.outcome == Outcome::Open).into());
        self.score_hit(id, points, pos);
    }

    /// In a campaign, hits in quick succession multiply the points.
    pub(super) fn score_hit(&mut self, id: Id, points: u32, pos: Vec2) {
        let (now, has_streaks) = (self.tick, self.round.defence.is_some());
        let bonus = self.ship_mut(id).filter(|_| has_streaks).map_or(0, |ship| {
            ship.streak.add_hit(now);
            ship.streak.bonus(now)
        });
        self.score(id, points * (1 + u32::from(bonus)), pos);
    }

    /// For something done just now, unless by a stand-in.
    pub(crate) fn score(&mut self, ship: Id, points: u32, pos: Vec2) {
        if self.ship(ship).is_some_and(|ship| !ship.is_unattended) {
            self.pay(ship, points, pos);
        }
    }

    /// A mode that calls this itself is not asked about the points.
    pub(crate) fn pay(&mut self, ship: Id, points: u32, pos: Vec2) {
        let points = self.mode.as_mut().map_or(points, |mode| mode.points(ship, points));
        let (is_open, per_life) =
            (self.round.outcome == Outcome::Open, self.settings.points_per_life);
        let scorer = self.ship_mut(ship).filter(|_| is_open && points > 0);
        let Some(Ship { tally, .. }) = scorer else { return };
        let before = tally.score;
        tally.score = before.saturating_add(points);
        if let Some(per_life) = per_life {
            tally.lives += tally.score / per_life - before / per_life;
        }
        self.events.push(Event::score(ship, points, pos));
    }

    pub(super) fn spawn(&mut self, index: usize) {
        let ship = &mut self.ships[index];
        let heading = Heading::from_degrees(SPAWN_HEADING_DEGREES);
        ship.flight = Flight::new(self.torus, ship.flight.pos, Vec2::ZERO, heading);
        ship.flight.shield = SHIELD_TICKS;
        if let Some(timers) = self.resuming.remove(&ship.id) {
            (ship.flight.shield, ship.flight.hyperspace_in) = (timers.shield, timers.hyperspace_in);
        }
        (ship.alive, ship.gear.pod_since) = (true, None);
    }

    /// Searches outward from the middle, where a pilot looks first; company spreads the search.
    pub(super) fn choose_spawn(&mut self, index: usize, wait_ticks: u32) {
        let horizon = seconds(wait_ticks + u32::from(SHIELD_TICKS));
        let views = self.rules.views();
        let company = ((self.ships.len() - 1) as f64 / views).sqrt() / 2.0;
        let propose = |world: &mut World, attempt: u32| {
            let outward = f64::from(attempt) / (TRIES_TO_COVER_A_VIEW * views.sqrt());
            let spread = (company + outward).min(1.0);
            (world.torus.size() / 2.0).lerp(world.rng.place(world.torus), spread).floor()
        };
        let spawn_at = self.ships[index].spawn_at;
        let together = self.ships.iter().filter(|ship| !ship.alive && ship.spawn_at == spawn_at);
        let tries = self.affordable(FULL_SEARCH_TRIES, together.count().max(1));
        let safety = |world: &World, pos| world.time_safe(pos, SPAWN_ROOM, horizon);
        let mut pos = self.best_place(tries.min(SPAWN_TRIES), horizon, propose, safety);
        if self.time_safe(pos, HULL_RADIUS, horizon) < horizon {
            pos = self.any_safe_place(HULL_RADIUS, horizon, tries).unwrap_or(pos);
        }
        self.ships[index].flight.pos = pos;
    }
}
