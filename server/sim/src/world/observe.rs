//! The world as pilots and traces see it. An observation's buffers are reused.

use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::{MissileView, Observation, PursuerView, RockView, SaucerView, ShipView};

use super::World;

impl World {
    /// Everything, with the events of the last step.
    pub fn observe(&self, into: &mut Observation) {
        self.observe_all_but_rocks(|_| true, into);
        into.events.clone_from(&self.events);
        into.rocks.extend(
            self.field.rocks().iter().map(|rock| RockView::of(rock, self.torus, self.tick)),
        );
    }

    /// What is within `reach` of `centre`, with no events, at a cost that does not grow with far rocks.
    pub(crate) fn observe_near(&self, centre: Vec2, reach: f64, into: &mut Observation) {
        self.observe_all_but_rocks(|pos| self.torus.is_within(centre, pos, reach), into);
        self.field.near(centre, reach, |rock, _| {
            into.rocks.push(RockView::of(rock, self.torus, self.tick))
        });
    }

    fn observe_all_but_rocks(&self, sees: impl Fn(Vec2) -> bool, into: &mut Observation) {
        let (torus, tick) = (self.torus, self.tick);
        (into.tick, into.wave) = (tick.0, self.round.wave);
        into.clock = self.round.contest.as_ref().map(|contest| contest.clock(tick));
        into.rocks.clear();
        refill(
            &mut into.ships,
            self.ships.iter().filter(|ship| sees(ship.flight.pos)).map(ShipView::of),
        );
        let saucers = self.saucers.iter().map(|saucer| SaucerView::of(saucer, torus, tick));
        refill(&mut into.saucers, saucers.filter(|saucer| sees(saucer.pos)));
        let missiles = self.missiles.iter().map(|missile| MissileView::of(missile, torus, tick));
        refill(&mut into.missiles, missiles.filter(|missile| sees(missile.pos)));
        refill(
            &mut into.pursuers,
            self.pursuers.iter().map(PursuerView::of).filter(|pursuer| sees(pursuer.pos)),
        );
        into.set_defence(self.round.defence.as_ref(), torus);
        into.events.clear();
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}
