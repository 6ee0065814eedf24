//! The pilot's own ship: predicted from the inputs, and replayed from each snapshot.

use std::collections::VecDeque;

use ejecta_shared::flight::{Controls, Flight};
use ejecta_shared::geometry::{Vec2, turn_between};
use ejecta_shared::pilot::ShipView;
use ejecta_shared::protocol::OwnShip;
use ejecta_shared::rules::Rules;
use ejecta_shared::time::Tick;

use super::easing::Ease;

/// Four seconds. A snapshot older than this is of no use to the prediction.
const HISTORY_TICKS: usize = 240;
const CORRECTION_UNITS: f64 = 0.5;

#[derive(Debug, Default)]
pub(super) struct Prediction {
    tick: Tick,
    /// The last one led to `tick`. A spectator has them too, since they carry its acknowledgements.
    inputs: VecDeque<Controls>,
    ship: OwnShip,
    /// Where the last step began, after any jump.
    previous: Flight,
    ease: Ease,
    pub corrections: u64,
}

/// What a step did that others must act on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Deeds {
    pub jumped_from: Option<Vec2>,
    /// The ship as it fired.
    pub fired: Option<Flight>,
}

impl Prediction {
    pub fn new(tick: Tick) -> Prediction {
        Prediction { tick, ..Prediction::default() }
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn is_alive(&self) -> bool {
        self.ship.alive
    }

    pub fn flight(&self) -> &Flight {
        &self.ship.flight
    }

    pub fn is_invincible(&self, rules: &Rules) -> bool {
        rules.cheats && self.inputs.back().is_some_and(|controls| controls.invincible)
    }

    /// Newest first.
    pub fn inputs(&self) -> impl Iterator<Item = Controls> {
        self.inputs.iter().rev().copied()
    }

    pub fn predict(&mut self, controls: Controls, rules: &Rules) -> Deeds {
        if self.inputs.len() == HISTORY_TICKS {
            self.inputs.pop_front();
        }
        self.inputs.push_back(controls);
        self.tick += 1;
        self.step(controls, rules)
    }

    /// Moves the clock with no input from the pilot. Going back, the next snapshot puts the ship right.
    pub fn skip_to(&mut self, tick: Tick, rules: &Rules) {
        let ahead = tick - self.tick;
        self.inputs
            .truncate(self.inputs.len().saturating_sub(ahead.min(0).unsigned_abs() as usize));
        for _ in 0..ahead.min(HISTORY_TICKS as i64) {
            self.predict(Controls::default(), rules);
        }
        self.tick = tick;
    }

    /// `told` is the ship at `tick`, which is not ahead of the prediction.
    pub fn reconcile(&mut self, tick: Tick, told: OwnShip, rules: &Rules, drawn_at: f64) {
        let Some(first) = self.inputs.len().checked_sub((self.tick - tick) as usize) else {
            return;
        };
        let (before, drawn) = (self.ship, self.pos_at(drawn_at, rules));
        (self.ship, self.previous) = (told, told.flight);
        for index in first..self.inputs.len() {
            self.step(self.inputs[index], rules);
        }

        let torus = rules.torus();
        let respawned = self.ship.flight.shield > before.flight.shield;
        if !before.alive || !self.ship.alive || respawned {
            self.ease = Ease::default();
        } else if self.ship.flight.pos != before.flight.pos {
            self.corrections += u64::from(
                torus.distance(before.flight.pos, self.ship.flight.pos) > CORRECTION_UNITS,
            );
            self.ease.absorb(torus, drawn_at, drawn, self.pos_at(drawn_at, rules));
        }
    }

    /// Fills in all that is predicted.
    pub fn show(&self, instant: f64, rules: &Rules, view: &mut ShipView) {
        view.set_flight(&self.ship.flight);
        view.alive = self.ship.alive;
        view.pos = rules.torus().wrap(self.pos_at(instant, rules) + self.ease.at(instant));
        view.heading -= turn_between(self.previous.heading.radians(), view.heading)
            * self.still_to_come(instant);
        view.thrust = self.inputs.back().map_or(0.0, |controls| controls.thrust.value());
        view.invincible = self.is_invincible(rules);
    }

    fn pos_at(&self, instant: f64, rules: &Rules) -> Vec2 {
        rules.torus().lerp(self.ship.flight.pos, self.previous.pos, self.still_to_come(instant))
    }

    /// The share of the last step that lies after `instant`.
    fn still_to_come(&self, instant: f64) -> f64 {
        (self.tick.0 as f64 - instant).clamp(0.0, 1.0)
    }

    /// The same calls, in the same order, as the world's step.
    fn step(&mut self, controls: Controls, rules: &Rules) -> Deeds {
        let (flight, mut deeds) = (&mut self.ship.flight, Deeds::default());
        self.previous = *flight;
        if !self.ship.alive {
            return deeds;
        }
        flight.steer(controls, &rules.ship);
        if controls.hyperspace
            && rules.allows_hyperspace()
            && flight.try_jump(rules.torus(), self.ship.jump_to)
        {
            deeds.jumped_from = Some(std::mem::replace(&mut self.previous.pos, flight.pos));
        }
        deeds.fired = (controls.fire && flight.try_fire()).then_some(*flight);
        flight.advance(rules.torus());
        deeds
    }
}
