//! What a mode with two sides may do with the players.

use ejecta_shared::contest::Contest;
use ejecta_shared::course::Motion;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::Event;
use ejecta_shared::state::{Controller, Id, Pace, Side};

use super::World;

impl World {
    pub(crate) fn contest_mut(&mut self) -> &mut Contest {
        self.round.contest.get_or_insert_default()
    }

    /// That of their pursuer, or else of their ship.
    pub(crate) fn place_of_player(&self, ship: Id) -> Vec2 {
        let pursuer = self.pursuer_of(ship).map(|pursuer| pursuer.motion.pos);
        pursuer.or(self.ship(ship).map(|ship| ship.flight.pos)).unwrap_or_default()
    }

    /// Gives each pilot's ship a life and a fresh start, and takes the others away. Scores stay.
    pub(crate) fn line_up(&mut self, is_pilot: impl Fn(Id) -> bool) {
        self.round.is_harmless = false;
        self.resuming.clear();
        for index in 0..self.ships.len() {
            let ship = &mut self.ships[index];
            let flies = is_pilot(ship.id);
            let keeps_its_place = ship.alive && matches!(ship.controller, Controller::Placed(_));
            (ship.alive, ship.tally.lives) = (flies && keeps_its_place, flies.into());
            if flies && !keeps_its_place {
                self.choose_spawn(index, 0);
                self.spawn(index);
                self.events.push(Event::spawn(self.ships[index].id));
            }
        }
    }

    /// Puts a pursuer for this ship's player at `pos`, or else far from the pilots. It starts stunned.
    pub(crate) fn give_pursuer(&mut self, ship: Id, pos: Option<Vec2>, pace: Pace, ticks: u8) {
        let pos = pos.unwrap_or_else(|| self.pursuer_entry());
        let pursuer = self.add_pursuer(Motion { pos, vel: Vec2::ZERO }, false);
        (pursuer.pilot, pursuer.pace) = (Some(ship), pace);
        pursuer.lunge.stun(ticks);
    }

    /// Nobody dies until the next [`World::line_up`].
    pub(crate) fn decide_round(&mut self, winner: Side) {
        self.contest_mut().ended = Some((self.tick, winner));
        self.round.is_harmless = true;
        self.events.push(Event::round(winner));
    }
}
