//! A world built from one observation. What that does not tell is drawn at random, or is the
//! middle of what it could be.

use std::collections::BTreeSet;
use std::sync::Arc;

use ejecta_shared::course::Motion;
use ejecta_shared::defence::{Gear, PICKUP_TICKS, POD_TICKS, Pickup, Streak, WEAPON_TICKS};
use ejecta_shared::flight::{Flight, Heading};
use ejecta_shared::geometry::{Polygon, Vec2};
use ejecta_shared::lunge::Lunge;
use ejecta_shared::pilot::{
    Event, Observation, PickupView, PursuerView, RockView, SaucerView, ShipView,
};
use ejecta_shared::rock::{Rock, Shape, Traits};
use ejecta_shared::rules::{PlacedSaucer, Rules, VIEW};
use ejecta_shared::state::{
    Controller, Crossing, Id, MISSILE_LIFE_TICKS, Missile, Pursuer, Saucer, Ship,
};
use ejecta_shared::time::{Tick, seconds, ticks};
use ejecta_shared::trajectory::Trajectory;

use super::fire::SAUCER_RELOAD_TICKS;
use super::pods::NEVER;
use super::ships::NOTICE_TICKS;
use super::{Field, Round, World};
use crate::modes;

/// Each is beyond what any game reaches, and within what a step can bear.
const MAX_COUNT: u64 = 1 << 48;
const MAX_WAVE: u32 = 1 << 24;
const MAX_LIVES: u32 = 1 << 30;
const MAX_CRAFT: usize = 4_096;
const MAX_PLACE: f64 = 1e7;
const MAX_SPEED: f64 = 50_000.0;
const MAX_RADIUS: f64 = 10_000.0;
const MAX_SPIN: f64 = 1_000.0;
/// Between a rock's radius and its outline's, which are rounded apart.
const RADIUS_SLACK: f64 = 0.1;

/// Why no world could have given an observation.
#[derive(Debug, thiserror::Error)]
pub enum Impossible {
    #[error("the observation's {0} is out of range")]
    Field(&'static str),
    #[error("thing {} of the observation {}", .0.0, .1)]
    Thing(Id, &'static str),
}

impl World {
    /// Every ship that the rules did not place has a [`Controller::Pilot`].
    pub fn guess(rules: Arc<Rules>, seen: &Observation, seed: u64) -> Result<World, Impossible> {
        let last_id = check(seen)?;
        let mut world = World::new(rules, seed, &[]);
        world.tick = Tick(seen.tick);
        world.clear_arena();
        world.field = Field::at(world.torus, world.tick);
        world.round = Round { wave: seen.wave - 1, ..Round::default() };
        let placed = std::mem::take(&mut world.ships);
        for view in &seen.ships {
            world.guess_ship(view, seen, placed.iter().find(|ship| ship.id == view.id));
        }
        seen.rocks.iter().for_each(|view| world.guess_rock(view));
        world.guess_enemies(seen);

        let mut mode = modes::create(world.rules.mode);
        mode.resume(&mut world, seen)?;
        world.mode = Some(mode);
        for event in &seen.events {
            if let Event::End { outcome, .. } = *event {
                (world.round.outcome, world.round.ended) = (outcome, Some(world.tick));
            }
        }
        world.ids.skip_to(last_id);
        world.clear_events();
        Ok(world)
    }

    /// Lets a mode `begin` a wave to learn its terms, and then puts back what was in the arena.
    pub(crate) fn rehearse(&mut self, begin: impl FnOnce(&mut World)) {
        let World { ships, field, saucers, missiles, pursuers, .. } = self.clone();
        self.clear_arena();
        begin(self);
        (self.ships, self.field) = (ships, field);
        (self.saucers, self.missiles, self.pursuers) = (saucers, missiles, pursuers);
        // A field with room in it has nothing in reserve.
        let is_full = self.field.rocks().len() >= self.round.field_size as usize;
        self.round.reserve = if is_full { self.round.reserve / 2 } else { 0 };
    }

    pub(crate) fn guess_pickup(&self, view: &PickupView) -> Pickup {
        let trajectory = self.line_with(view.life, PICKUP_TICKS, view.pos, view.vel);
        Pickup { id: view.id, kind: view.kind, trajectory }
    }

    pub(crate) fn pursuers_mut(&mut self) -> &mut [Pursuer] {
        &mut self.pursuers
    }

    fn guess_ship(&mut self, view: &ShipView, seen: &Observation, placed: Option<&Ship>) {
        self.join(&view.name, placed.map_or(Controller::Pilot, |ship| ship.controller));
        let now = self.tick;
        let pod = seen.pods.iter().flatten().find(|pod| pod.id == view.id && !view.alive);
        let pod_since = pod.map(|pod| self.birth(pod.spawn_in.unwrap_or(0.0), POD_TICKS));
        let Some(ship) = self.ships.last_mut() else { return };
        (ship.id, ship.alive) = (view.id, view.alive);
        (ship.tally.lives, ship.tally.score) = (view.lives, view.score);
        ship.immune = placed.map(|ship| ship.immune.clone()).unwrap_or_default();
        let heading = Heading::from_degrees(view.heading.to_degrees());
        let [shield, laser_in, hyperspace_in] = [view.shield, view.laser_in, view.hyperspace_in]
            .map(|left| u16::try_from(ticks(left)).unwrap_or(u16::MAX));
        let flight = Flight::new(self.torus, view.pos, view.vel, heading);
        ship.flight = Flight { shield, laser_in, hyperspace_in, ..flight };
        let wait = (self.settings.respawn_ticks / 2).max(NOTICE_TICKS + 1);
        ship.spawn_at = if pod.is_some() { NEVER } else { now + wait };
        let bonus = view.multiplier.unwrap_or(1).saturating_sub(1);
        let weapon = view.weapon.map(|item| (item, now + WEAPON_TICKS / 2));
        (ship.gear, ship.streak) = (Gear { weapon, pod_since, bonus }, Streak::at(bonus, now));
    }

    fn guess_rock(&mut self, view: &RockView) {
        let RockView { id, pos, vel, spin, radius, kind, part, armour, .. } = *view;
        let shape = Shape { radius, seed: self.rng.bits(), seeded: false, outline: view.polygon };
        let rock = Rock::new(id, Trajectory::new(self.torus, pos, vel, self.tick), spin, shape);
        let impact_at = view.impact_in.map(|left| self.tick + ticks(left));
        self.field.add(Rock { traits: Traits { kind, part, armour, impact_at }, ..rock });
    }

    fn guess_enemies(&mut self, seen: &Observation) {
        // Ids go to the ships, and then to the rocks, saucers and pursuers that the rules place.
        let rules = self.rules.clone();
        let place = |id: Id, earlier: usize| {
            let first = 1 + seen.ships.len() + rules.place.rock.len() + earlier;
            usize::try_from(id.0).ok()?.checked_sub(first)
        };
        for view in &seen.saucers {
            self.guess_saucer(view, place(view.id, 0).and_then(|at| rules.place.saucer.get(at)));
        }
        for view in &seen.missiles {
            let trajectory = self.line_with(view.life, MISSILE_LIFE_TICKS, view.pos, view.vel);
            self.missiles.push(Missile { id: view.id, by: Id::default(), trajectory });
        }
        for view in &seen.pursuers {
            let index = place(view.id, rules.place.saucer.len());
            self.guess_pursuer(view, index.is_some_and(|at| at < rules.place.pursuer.len()));
        }
    }

    fn guess_saucer(&mut self, view: &SaucerView, placed: Option<&PlacedSaucer>) {
        let SaucerView { id, pos, vel, size, .. } = *view;
        let trajectory = Trajectory::new(self.torus, pos, vel, self.tick);
        let (width, x) = (VIEW.x.min(self.torus.size().x), trajectory.origin.x);
        let way_left = match vel.x {
            _ if self.rules.scrolls() => width / 2.0,
            0.0.. => width - x,
            // One that comes in from the right starts on the seam.
            _ if x == 0.0 => width,
            _ => x,
        };
        let leaves_at = self.tick + ticks(way_left / vel.x.abs());
        self.saucers.push(Saucer {
            id,
            size,
            trajectory,
            aim: placed.and_then(|placed| placed.aim),
            fires_at: self.tick + self.rng.whole(0..=SAUCER_RELOAD_TICKS - 1),
            crossing: placed.is_none().then_some(Crossing { vel_x: vel.x, leaves_at }),
        });
    }

    fn guess_pursuer(&mut self, view: &PursuerView, placed: bool) {
        let PursuerView { id, pos, vel, heading, target, state, pilot, .. } = *view;
        let [left, ready_in] =
            [view.ends_in, view.lunge_in].map(|left| u8::try_from(ticks(left)).unwrap_or(u8::MAX));
        let aim = view.aim.map_or(Heading::from_degrees(heading.to_degrees()), Heading::of);
        let lunge = Lunge { state, left, aim, ready_in, ..Lunge::default() };
        let motion = Motion { pos: self.torus.wrap(pos), vel };
        let hunger = if lunge.shown().is_none() { self.hunger_at(vel.length()) } else { 0 };
        let rest = Pursuer::default();
        self.pursuers.push(Pursuer {
            id,
            motion,
            heading,
            target,
            placed,
            lunge,
            pilot,
            hunger,
            ..rest
        });
    }

    /// Of a thing that lasts `life` ticks, and has `left` seconds of them.
    fn birth(&self, left: f64, life: u32) -> Tick {
        Tick(self.tick.0.saturating_sub(life.saturating_sub(ticks(left)).into()))
    }

    fn line_with(&self, left: f64, life: u32, pos: Vec2, vel: Vec2) -> Trajectory {
        let start = self.birth(left, life);
        Trajectory::new(self.torus, pos - vel * seconds((self.tick - start) as u32), vel, start)
    }
}

/// Gives the highest id.
fn check(seen: &Observation) -> Result<Id, Impossible> {
    let field = |name, holds: bool| holds.then_some(()).ok_or(Impossible::Field(name));
    let thing = |id, fault, holds: bool| holds.then_some(()).ok_or(Impossible::Thing(id, fault));
    field("tick", seen.tick <= MAX_COUNT)?;
    field("wave", (1..=MAX_WAVE).contains(&seen.wave))?;
    let craft = seen.ships.len().max(seen.saucers.len()).max(seen.pursuers.len());
    field("number of ships, saucers or pursuers", craft <= MAX_CRAFT)?;

    let lists: [Vec<_>; 6] = [
        seen.ships.iter().map(|it| (it.id, it.pos, it.vel)).collect(),
        seen.rocks.iter().map(|it| (it.id, it.pos, it.vel)).collect(),
        seen.saucers.iter().map(|it| (it.id, it.pos, it.vel)).collect(),
        seen.missiles.iter().map(|it| (it.id, it.pos, it.vel)).collect(),
        seen.pursuers.iter().map(|it| (it.id, it.pos, it.vel)).collect(),
        seen.pickups.iter().flatten().map(|it| (it.id, it.pos, it.vel)).collect(),
    ];
    let mut ids = BTreeSet::new();
    for list in lists {
        let mut before = Id::default();
        for (id, pos, vel) in list {
            let is_in_order = std::mem::replace(&mut before, id) < id && id.0 <= MAX_COUNT;
            thing(id, "has an id that is repeated or out of order", is_in_order && ids.insert(id))?;
            thing(id, "is far outside the arena", pos.abs().max_element() <= MAX_PLACE)?;
            thing(id, "is too fast", vel.length() <= MAX_SPEED)?;
        }
    }
    for ship in &seen.ships {
        let lives = u32::from(ship.alive)..=MAX_LIVES;
        thing(ship.id, "has lives that are out of range", lives.contains(&ship.lives))?;
    }
    for rock in &seen.rocks {
        thing(rock.id, "has no convex outline", Polygon::checked(&rock.polygon).is_some())?;
        let fits = (rock.polygon.radius() - rock.radius).abs() <= RADIUS_SLACK;
        thing(rock.id, "has a radius that is not its outline's", fits)?;
        thing(rock.id, "is too large", rock.radius <= MAX_RADIUS)?;
        thing(rock.id, "spins too fast", rock.spin.abs() <= MAX_SPIN)?;
    }
    for pursuer in &seen.pursuers {
        let has_ship = pursuer.pilot.is_none_or(|ship| seen.ship(ship).is_some());
        thing(pursuer.id, "has a pilot that is not among the ships", has_ship)?;
    }
    Ok(ids.last().copied().unwrap_or_default())
}
