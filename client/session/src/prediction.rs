//! Client-side prediction of the pilot's own ship, and its reconciliation with each snapshot.

use std::collections::VecDeque;

use ejecta_shared::defence::{Gear, steer_pod};
use ejecta_shared::flight::{Controls, Flight, Heading, StepResult};
use ejecta_shared::geometry::{Vec2, turn_between};
use ejecta_shared::pilot::ShipView;
use ejecta_shared::protocol::OwnShip;
use ejecta_shared::rules::Rules;
use ejecta_shared::time::Tick;

use crate::smoothing::Smoothing;

/// Four seconds. A snapshot older than this is of no use to the prediction.
const HISTORY_TICKS: usize = 240;
const CORRECTION_UNITS: f64 = 0.5;

#[derive(Debug, Default)]
pub(crate) struct ShipPrediction {
    tick: Tick,
    /// The last one led to `tick`. A spectator has them too, since they carry its acknowledgements.
    inputs: VecDeque<Controls>,
    ship: OwnShip,
    /// As last told. Set it before reconciling.
    pub gear: Gear,
    /// The ship in the last step, once it had obeyed and before it moved.
    before_moving: Flight,
    previous_heading: Heading,
    smoothing: Smoothing,
    pub corrections: u64,
}

impl ShipPrediction {
    pub fn new(tick: Tick) -> ShipPrediction {
        ShipPrediction { tick, ..ShipPrediction::default() }
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn flight(&self) -> &Flight {
        &self.ship.flight
    }

    pub fn before_moving(&self) -> Flight {
        self.before_moving
    }

    pub fn is_invincible(&self, rules: &Rules) -> bool {
        rules.cheats && self.inputs.back().is_some_and(|controls| controls.invincible)
    }

    /// Newest first.
    pub fn inputs(&self) -> impl Iterator<Item = Controls> {
        self.inputs.iter().rev().copied()
    }

    /// That of the step that leaves `tick`.
    pub fn input_leaving(&self, tick: Tick) -> Controls {
        let back = usize::try_from(self.tick - tick - 1).ok();
        back.and_then(|back| self.inputs.iter().rev().nth(back)).copied().unwrap_or_default()
    }

    pub fn predict(&mut self, controls: Controls, rules: &Rules) -> StepResult {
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
        (self.ship, self.before_moving, self.previous_heading) =
            (told, told.flight, told.flight.heading);
        for index in first..self.inputs.len() {
            self.step(self.inputs[index], rules);
        }

        let torus = rules.torus();
        let respawned = self.ship.flight.shield > before.flight.shield;
        if !before.alive || !self.ship.alive || respawned {
            self.smoothing = Smoothing::default();
        } else if self.ship.flight.pos != before.flight.pos {
            self.corrections += u64::from(
                torus.distance(before.flight.pos, self.ship.flight.pos) > CORRECTION_UNITS,
            );
            self.smoothing.absorb(torus, drawn_at, drawn, self.pos_at(drawn_at, rules));
        }
    }

    /// Fills in all that is predicted.
    pub fn show(&self, instant: f64, rules: &Rules, view: &mut ShipView) {
        view.set_flight(&self.ship.flight);
        view.alive = self.ship.alive;
        view.set_gear(self.gear);
        view.pos = rules.torus().wrap(self.pos_at(instant, rules) + self.smoothing.at(instant));
        view.heading -= turn_between(self.previous_heading.radians(), view.heading)
            * self.still_to_come(instant);
        view.thrust = self.inputs.back().map_or(0.0, |controls| controls.thrust.value());
        view.invincible = self.is_invincible(rules);
    }

    fn pos_at(&self, instant: f64, rules: &Rules) -> Vec2 {
        rules.torus().lerp(
            self.ship.flight.pos,
            self.before_moving.pos,
            self.still_to_come(instant),
        )
    }

    /// The share of the last step that lies after `instant`.
    fn still_to_come(&self, instant: f64) -> f64 {
        (self.tick.0 as f64 - instant).clamp(0.0, 1.0)
    }

    fn step(&mut self, controls: Controls, rules: &Rules) -> StepResult {
        let flight = &mut self.ship.flight;
        (self.before_moving, self.previous_heading) = (*flight, flight.heading);
        if !self.ship.alive {
            if self.gear.pod_since.is_some() {
                steer_pod(flight, controls, &rules.ship);
                flight.advance(rules.torus());
            }
            return StepResult::default();
        }
        let result = flight.obey(controls, rules, self.ship.jump_to);
        self.before_moving = *flight;
        flight.advance(rules.torus());
        result
    }
}
