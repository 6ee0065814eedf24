//! Hunger: a pursuer's top speed climbs while it hunts, and falls back after a kill.

use ejecta_shared::state::{Id, Pace};
use ejecta_shared::time::ticks;

use super::World;

const STARVING_TICKS: u32 = ticks(20.0);
const STARVING_SPEED: f64 = 300.0;

impl World {
    pub(super) fn grow_hunger(&mut self) {
        let rules = &self.rules.pursuer;
        if !rules.hunger {
            return;
        }
        let fed = f64::from(Pace::default().0);
        // A client of the first release would predict it at the speed in the rules.
        let most =
            if self.ships.iter().any(|it| it.link.misses_lunges) { fed } else { u8::MAX.into() };
        let starving = (fed * STARVING_SPEED / rules.max_speed).clamp(fed, most);
        let hunters =
            self.pursuers.iter_mut().filter(|it| it.pilot.is_none() && it.target.is_some());
        for pursuer in hunters {
            pursuer.hunger = STARVING_TICKS.min(pursuer.hunger + 1);
            let share = f64::from(pursuer.hunger) / f64::from(STARVING_TICKS);
            pursuer.pace = Pace((fed + (starving - fed) * share) as u8);
        }
    }

    /// The least hunger that lets a pursuer fly this fast.
    pub(super) fn hunger_at(&self, speed: f64) -> u32 {
        let rules = &self.rules.pursuer;
        let share = (speed - rules.max_speed) / (STARVING_SPEED - rules.max_speed).max(1.0);
        (share.clamp(0.0, 1.0) * f64::from(STARVING_TICKS)) as u32 * u32::from(rules.hunger)
    }

    /// A pack shares a kill: it feeds all that were after the killer's ship.
    pub(super) fn feed(&mut self, killer: Id) {
        let Some(killer) = self.pursuer(killer) else { return };
        let (id, shared) = (killer.id, killer.target.filter(|_| self.rules.pursuer.pack));
        for pursuer in self.pursuers.iter_mut().filter(|it| it.hunger > 0) {
            if pursuer.id == id || shared.is_some_and(|ship| pursuer.target == Some(ship)) {
                (pursuer.hunger, pursuer.pace) = (0, Pace::default());
            }
        }
    }
}
