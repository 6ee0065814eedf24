//! Pickups: what a saucer drops in a campaign, and what each does.

use ejecta_shared::defence::{EARTH_HEALTH, MAX_PICKUPS, Pickup, WEAPON_TICKS};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::Event;
use ejecta_shared::state::Item;
use ejecta_shared::time::ticks;
use ejecta_shared::trajectory::Trajectory;

use super::World;

const DRIFT_SPEED: f64 = 30.0;
const SHIELD_TICKS: u16 = ticks(8.0) as u16;
const PULSE_TICKS: u8 = ticks(4.0) as u8;
const REPAIR: u8 = 10;

impl World {
    /// Only what would be of some use.
    pub(super) fn drop_pickup(&mut self, pos: Vec2) {
        let Some(defence) = self.round.defence.as_ref().filter(|it| it.pickups.len() < MAX_PICKUPS)
        else {
            return;
        };
        let is_useful = |item: &Item| match item {
            Item::Repair => defence.earth < EARTH_HEALTH,
            Item::Pulse => !(self.pursuers.is_empty() && self.missiles.is_empty()),
            _ => true,
        };
        let items = [Item::Spread, Item::Pierce, Item::Shield, Item::Pulse, Item::Repair];
        let items: Vec<Item> = items.into_iter().filter(is_useful).collect();
        let kind = items[self.rng.whole(0..=items.len() as u32 - 1) as usize];
        let vel = self.rng.direction() * DRIFT_SPEED;
        let (id, trajectory) = (self.ids.next(), Trajectory::new(self.torus, pos, vel, self.tick));
        self.defence_mut().pickups.push(Pickup { id, kind, trajectory });
    }

    /// Also ends the weapons and the streaks that have run out.
    pub(crate) fn tend_pickups(&mut self) {
        let mut pickups = std::mem::take(&mut self.defence_mut().pickups);
        pickups.retain(|pickup| {
            let pos = pickup.trajectory.at(self.torus, self.tick);
            let taker = self.ship_touching(pos).inspect(|&index| self.take(index, pickup, pos));
            taker.is_none() && self.tick < pickup.expires_at()
        });
        self.defence_mut().pickups = pickups;
        for ship in &mut self.ships {
            ship.gear.weapon.take_if(|(_, until)| *until <= self.tick);
            ship.gear.bonus = ship.streak.bonus(self.tick);
        }
    }

    fn take(&mut self, index: usize, pickup: &Pickup, pos: Vec2) {
        let ship = &mut self.ships[index];
        self.events.push(Event::pickup(ship.id, pickup.id, pickup.kind, pos));
        match pickup.kind {
            Item::Shield => ship.flight.shield = SHIELD_TICKS,
            Item::Pulse => {
                self.missiles.clear();
                for pursuer in &mut self.pursuers {
                    pursuer.lunge.stun(PULSE_TICKS);
                    self.events.push(Event::stun(pursuer.id, pickup.id, pursuer.motion.pos));
                }
            }
            Item::Repair => {
                let earth = &mut self.defence_mut().earth;
                *earth = EARTH_HEALTH.min(*earth + REPAIR);
            }
            weapon => ship.gear.weapon = Some((weapon, self.tick + WEAPON_TICKS)),
        }
    }
}
