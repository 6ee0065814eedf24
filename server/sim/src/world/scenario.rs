//! Puts in the arena what the rules place there.

use ejecta_shared::course::Motion;
use ejecta_shared::flight::{Axis, Controls, Flight, Heading};
use ejecta_shared::geometry::Polygon;
use ejecta_shared::rock::{Rock, Shape};
use ejecta_shared::rules::Key;
use ejecta_shared::state::{Controller, Saucer};
use ejecta_shared::trajectory::Trajectory;

use super::World;
use super::arrivals::NEW_ROCK_RADIUS;
use super::fire::SAUCER_RELOAD_TICKS;

impl World {
    pub(super) fn place_ships(&mut self) {
        let rules = self.rules.clone();
        for (number, placed) in (1..).zip(&rules.place.ship) {
            self.join(&format!("Ship {number}"), Controller::Placed(holding(&placed.hold)));
            let Some(ship) = self.ships.last_mut() else { continue };
            ship.flight = Flight::new(
                self.torus,
                placed.pos,
                placed.vel,
                Heading::from_degrees(placed.heading),
            );
            ship.tally.lives = placed.lives.unwrap_or(ship.tally.lives);
            ship.alive = ship.tally.lives > 0;
            ship.immune.clone_from(&placed.immune);
        }
    }

    pub(super) fn place_the_rest(&mut self) {
        let rules = self.rules.clone();
        for placed in &rules.place.rock {
            let seed = self.rng.bits();
            let shape = match placed.outline.as_deref().and_then(Polygon::checked) {
                Some(outline) => Shape::given(seed, &outline),
                None => Shape::seeded(
                    seed,
                    placed.radius.unwrap_or_else(|| self.rng.between(NEW_ROCK_RADIUS)),
                ),
            };
            let trajectory = Trajectory::new(self.torus, placed.pos, placed.vel, self.tick);
            self.field.add(Rock::new(self.ids.next(), trajectory, placed.spin.to_radians(), shape));
        }
        for placed in &rules.place.saucer {
            self.saucers.push(Saucer {
                id: self.ids.next(),
                size: placed.size,
                trajectory: Trajectory::new(self.torus, placed.pos, placed.vel, self.tick),
                aim: placed.aim,
                fires_at: self.tick + (SAUCER_RELOAD_TICKS - 1),
                crossing: None,
            });
        }
        for placed in &rules.place.pursuer {
            self.add_pursuer(Motion { pos: self.torus.wrap(placed.pos), vel: placed.vel }, true);
        }
    }
}

fn holding(keys: &[Key]) -> Controls {
    let held = |key| f64::from(keys.contains(&key));
    Controls {
        thrust: Axis::new(held(Key::Thrust) - held(Key::Reverse)),
        turn: Axis::new(held(Key::Left) - held(Key::Right)),
        fire: keys.contains(&Key::Fire),
        ..Controls::default()
    }
}
