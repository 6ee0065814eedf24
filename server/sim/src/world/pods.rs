//! Pods: what a wrecked ship leaves in a campaign, until it is rescued or takes one of the crew's lives.

use ejecta_shared::defence::{Gear, POD_TICKS, TOUCH_RADIUS};
use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::Event;
use ejecta_shared::state::{Id, Ship};
use ejecta_shared::time::Tick;

use super::World;
use super::ships::NOTICE_TICKS;

const RESCUE_POINTS: u32 = 500;
pub(super) const NEVER: Tick = Tick(u64::MAX / 2);

impl World {
    pub(crate) fn tend_pods(&mut self) {
        // So one who left as a pod comes back as one.
        for ship in self.ships.iter_mut().filter(|ship| ship.tally.lives == 0) {
            ship.gear = Gear { pod_since: Some(self.tick), ..Gear::default() };
            (ship.tally.lives, ship.spawn_at, ship.streak) = (1, NEVER, Default::default());
        }
        for index in 0..self.ships.len() {
            let Some(since) = self.ships[index].gear.pod_since else { continue };
            if let Some(rescuer) = self.ship_touching(self.ships[index].flight.pos) {
                self.rescue(index, self.ships[rescuer].id);
            } else if (self.tick >= since + POD_TICKS || self.is_crew_down())
                && let Some(lives) = self.defence_mut().lives.checked_sub(1)
            {
                self.defence_mut().lives = lives;
                self.replace_pod(index, self.settings.respawn_ticks);
            }
        }
    }

    /// Whether nobody is left who could rescue a pod.
    pub(crate) fn is_crew_down(&self) -> bool {
        self.ships.iter().all(|ship| ship.gear.pod_since.is_some())
    }

    /// A wave is cleared: every pod is a ship again for nothing, and what was fired is gone.
    pub(crate) fn stand_down(&mut self) {
        for index in 0..self.ships.len() {
            if self.ships[index].gear.pod_since.is_some() {
                self.replace_pod(index, 0);
            }
        }
        self.round.boss_hits = 0;
        self.missiles.clear();
        self.saucers.retain(|saucer| saucer.crossing.is_none());
    }

    /// The nearest living ship, if it is near enough to take what is at `pos`.
    pub(super) fn ship_touching(&self, pos: Vec2) -> Option<usize> {
        let gap = |ship: &Ship| self.torus.distance(pos, ship.flight.pos);
        let living = self.ships.iter().enumerate().filter(|(_, ship)| ship.alive);
        let touching =
            living.map(|(index, ship)| (gap(ship), index)).filter(|it| it.0 <= TOUCH_RADIUS);
        touching.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }

    fn rescue(&mut self, index: usize, by: Id) {
        let Ship { id, flight, .. } = self.ships[index];
        self.spawn(index);
        self.events.extend([Event::rescue(id, by, flight.pos), Event::spawn(id)]);
        if !self.round.returned_pods.remove(&id) {
            self.score(by, RESCUE_POINTS, flight.pos);
        }
    }

    fn replace_pod(&mut self, index: usize, wait: u32) {
        let ship = &mut self.ships[index];
        (ship.gear.pod_since, ship.spawn_at) = (None, self.tick + wait.max(NOTICE_TICKS + 1));
        ship.flight.vel = Default::default();
        self.round.returned_pods.remove(&ship.id);
    }
}
