//! New rocks, born on lines that threaten nobody.

use std::ops::Range;

use ejecta_shared::geometry::{Vec2, direction};
use ejecta_shared::rng::Rng;
use ejecta_shared::rock::{MAX_NEW_SPIN_DEGREES, Rock, Shape, Traits};
use ejecta_shared::rules::Collisions;
use ejecta_shared::time::{TICK_SECONDS, TICKS_PER_SECOND};
use ejecta_shared::trajectory::Trajectory;

use super::clearance::time_to_touch;
use super::mover::Mover;
use super::work::{ARRIVAL_WORK, VISIT_WORK};
use super::{Cipher, World};

pub(super) const NEW_ROCK_RADIUS: Range<f64> = 14.0..64.0;

const GRACE_SECONDS: f64 = 3.0;
const GRACE_TICKS: f64 = GRACE_SECONDS * TICKS_PER_SECOND as f64;
/// A near miss from a rock that has only just appeared feels as unfair as a hit, so the wide berth
/// comes first. If a rock is drawn for each and none finds a line, the rest wait for the next tick.
const BERTHS: [f64; 4] = [WIDE_BERTH, WIDE_BERTH, 1.0, 1.0];
pub(super) const WIDE_BERTH: f64 = 40.0;
/// So that a rock which is shed does not linger in the shadow of its source.
const SHED_SPEED: f64 = 80.0;
/// In radians, to either side.
const STORM_SCATTER: f64 = 0.12;
const TRIES: u32 = 40;
/// Where rocks collide, this many of the tries also look for a place clear of other rocks.
const CHOOSY_TRIES: u32 = 24;
/// With more rocks to a view, there is no such place.
const CHOOSY_UP_TO: f64 = 400.0;

impl World {
    /// Moves up to `count` rocks from the reserve to the field.
    pub(super) fn release_rocks(&mut self, count: u32) {
        self.gather_bystanders();
        let budget = self.work().budget(ARRIVAL_WORK);
        for _ in 0..count {
            if self.work().has_spent(budget) {
                break;
            }
            if let Some(seed) = self.cipher.as_mut().map(Cipher::next_rock) {
                self.reseed(seed);
            } else if let Some(seed) = self.round.field_rng.as_mut().map(Rng::bits) {
                self.reseed(seed.into());
            }
            let Some(rock) =
                BERTHS.into_iter().find_map(|berth| self.new_rock(NEW_ROCK_RADIUS, None, berth))
            else {
                break;
            };
            self.field.add(rock);
            self.round.reserve -= 1;
        }
    }

    /// Those whom a new rock must not threaten.
    pub(super) fn gather_bystanders(&mut self) {
        let mut bystanders = std::mem::take(&mut self.bystanders);
        let ships = self.ships.iter().filter(|ship| ship.tally.lives > 0);
        let movers = (ships.map(|ship| Mover::ship(&ship.flight)))
            .chain(self.pursuers.iter().map(|pursuer| Mover::pursuer(&pursuer.motion)))
            .chain(self.saucers.iter().map(|saucer| self.saucer_mover(saucer)));
        bystanders.gather(self.torus, GRACE_TICKS, movers);
        self.bystanders = bystanders;
    }

    pub(super) fn bring_rocks(&mut self) {
        let room = self.round.field_size.saturating_sub(self.field.rocks().len() as u32);
        if self.refills() {
            self.round.reserve = self.round.reserve.max(room);
        }
        if room.min(self.round.reserve) > 0 {
            self.release_rocks(room.min(self.round.reserve));
        }
    }

    /// It comes out of `source`, a centre and a radius, if there is one.
    pub(super) fn new_rock(
        &mut self,
        radii: Range<f64>,
        source: Option<(Vec2, f64)>,
        berth: f64,
    ) -> Option<Rock> {
        let radius = self.rng.between(radii);
        let choosy = self.collisions() != Collisions::Pass
            && (self.field.rocks().len() as f64) < CHOOSY_UP_TO * self.rules.views();
        let trajectory = (0..TRIES).find_map(|attempt| {
            let speed = self.rng.between(self.tuning().rock_speed) * self.round.rock_speed_factor;
            let (pos, way) = (self.rng.place(self.torus), self.rng.direction());
            let way =
                self.round.mix.storm.map_or(way, |storm| direction(storm + way.x * STORM_SCATTER));
            let pos =
                source.map_or(pos, |(centre, rim)| self.torus.wrap(centre + way * (rim - radius)));
            let vel = way * source.map_or(speed, |_| speed.max(SHED_SPEED));
            let crowded = choosy && attempt < CHOOSY_TRIES && self.overlaps_a_rock(pos, radius);
            (!crowded && self.is_harmless(pos, vel, radius + berth))
                .then(|| Trajectory::new(self.torus, pos, vel, self.tick))
        })?;
        let spin = self.rng.between(-1.0..1.0) * MAX_NEW_SPIN_DEGREES.to_radians();
        let rock =
            Rock::new(self.ids.next(), trajectory, spin, Shape::seeded(self.rng.bits(), radius));
        Some(Rock { traits: Traits::of(self.round.mix.draw_kind(&mut self.rng)), ..rock })
    }

    fn overlaps_a_rock(&self, pos: Vec2, radius: f64) -> bool {
        let mut overlaps = false;
        self.field.near_while(pos, radius, |_, _| {
            overlaps = true;
            false
        });
        overlaps
    }

    fn is_harmless(&self, pos: Vec2, vel: Vec2, radius: f64) -> bool {
        let mut harmless = true;
        self.bystanders.near(pos, radius + vel.length() * GRACE_SECONDS, |_, other| {
            self.work().charge(if harmless { VISIT_WORK } else { 1 });
            let (vel, berth) = (vel - other.stride / TICK_SECONDS, radius + other.radius);
            harmless = harmless
                && time_to_touch(self.torus, pos, vel, other.pos, berth, GRACE_SECONDS).is_none();
        });
        harmless
    }
}
