//! Lag compensation for a catch. A pilot on a slow link is shown another player's pursuer flown on
//! with its old steering, so a sudden turn must not catch a ship that this picture shows as clear.

use std::collections::{BTreeMap, VecDeque};

use ejecta_shared::course::{Motion, Thrust};
use ejecta_shared::state::{Id, PURSUER_RADIUS, Pursuer, PursuerState, Ship, ShipLink};

use super::World;

/// A pursuer that was shown this near to the hull may catch.
const SLACK: f64 = 2.0;

/// For each pursuer that a player steers: its last ticks of hunting, the newest first.
#[derive(Clone, Debug, Default)]
pub(super) struct History(BTreeMap<Id, VecDeque<(Motion, Thrust)>>);

impl History {
    /// Before it obeys `thrust`.
    pub fn note(&mut self, pursuer: &Pursuer, thrust: Thrust) {
        let past = self.0.entry(pursuer.id).or_default();
        let is_hunting = pursuer.lunge.state == PursuerState::Hunting;
        past.push_front((pursuer.motion, thrust));
        past.truncate(if is_hunting { ShipLink::MAX_LAG_TICKS.into() } else { 0 });
    }

    pub fn retain(&mut self, is_steered: impl Fn(Id) -> bool) {
        self.0.retain(|&id, _| is_steered(id));
    }
}

impl World {
    /// Whether this ship's pilot is shown the pursuer near enough to be caught by it in this step.
    pub(super) fn is_shown_touching(&self, ship: &Ship, pursuer: &Pursuer) -> bool {
        let Some(past) = self.history.0.get(&pursuer.id) else { return true };
        let age = usize::from(ship.link.lag_ticks).min(past.len().saturating_sub(1));
        let Some(&(mut shown, thrust)) = past.get(age).filter(|_| age > 0) else { return true };
        let limits = pursuer.pace.limits(&self.rules.pursuer);
        (0..=age).for_each(|_| shown.step(thrust, &limits, self.torus));
        let offset = self.torus.offset(ship.flight.pos + ship.flight.stride(), shown.pos);
        ship.flight.hull().distance(offset) <= PURSUER_RADIUS + SLACK
    }
}
