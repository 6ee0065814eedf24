//! The phases `steer` and `move`: commands change velocities, then velocities change places.

use ejecta_shared::defence::steer_pod;
use ejecta_shared::flight::Controls;
use ejecta_shared::pilot::Event;
use ejecta_shared::state::Controller;
use ejecta_shared::trajectory::Trajectory;

use super::{Commands, World};

impl World {
    pub(super) fn steer(&mut self, commands: &Commands) {
        self.ids.note(self.tick);
        self.steer_ships(commands);
        self.steer_saucers(commands);
        self.steer_pursuers(commands);
        self.steer_rocks();
    }

    /// Whatever has a trajectory moves with the tick.
    pub(super) fn advance(&mut self) {
        self.tick += 1;
        self.field.advance();
        for ship in self.ships.iter_mut().filter(|ship| ship.alive || ship.gear.pod_since.is_some())
        {
            ship.flight.advance(self.torus);
        }
        for pursuer in &mut self.pursuers {
            let limits = pursuer.pace.limits(&self.rules.pursuer);
            pursuer.lunge.advance(&mut pursuer.motion, &limits, self.torus);
        }
        self.grow_hunger();
    }

    fn steer_ships(&mut self, commands: &Commands) {
        for ship in &mut self.ships {
            ship.controls = if let Controller::Placed(held) = ship.controller {
                held
            } else {
                Controls::default()
            };
        }
        for &(id, controls) in &commands.controls {
            if let Some(index) = self.ship_index(id) {
                self.ships[index].controls = controls;
            }
        }
        for pod in self.ships.iter_mut().filter(|ship| ship.gear.pod_since.is_some()) {
            steer_pod(&mut pod.flight, pod.controls, &self.rules.ship);
        }
        self.firing.clear();
        for (index, ship) in self.ships.iter_mut().enumerate().filter(|(_, ship)| ship.alive) {
            ship.invincible = ship.controls.invincible && self.rules.cheats;
            // Under a shield it gains nothing, and may be left over from the round before.
            ship.tally.cheated |= ship.invincible && ship.flight.shield == 0;
            let result = ship.flight.obey(ship.controls, &self.rules, ship.jump_to);
            if result.fired {
                self.firing.push(index);
            }
            if let Some(from) = result.jumped_from {
                ship.jump_to = self.rng.place(self.torus).floor();
                self.events.push(Event::jump(ship.id, from, ship.flight.pos));
            }
        }
    }

    fn steer_saucers(&mut self, commands: &Commands) {
        for &(id, vel) in &commands.legs {
            if let Some(saucer) = self.saucers.iter_mut().find(|saucer| saucer.id == id) {
                let pos = saucer.trajectory.at(self.torus, self.tick);
                saucer.trajectory = Trajectory::new(self.torus, pos, vel, self.tick);
            }
        }
    }
}
