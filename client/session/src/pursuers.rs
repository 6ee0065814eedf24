//! Pursuers, predicted along the courses that the server has sent, up to the predicted tick.

use ejecta_shared::course::turn_toward;
use ejecta_shared::geometry::{Vec2, angle_of, turn_between};
use ejecta_shared::pilot::{Id, PursuerView};
use ejecta_shared::protocol::{PursuerPlan, Snapshot, WirePursuer};
use ejecta_shared::rules::Rules;
use ejecta_shared::time::Tick;

use crate::smoothing::Smoothing;

/// No course says anything of a pursuer this far ahead.
const MAX_FORECAST_TICKS: i64 = 120;

#[derive(Debug, Default)]
pub(crate) struct Pursuers {
    predicted: Vec<PredictedPursuer>,
}

#[derive(Debug)]
struct PredictedPursuer {
    id: Id,
    /// Its motion is at `tick`.
    plan: PursuerPlan,
    tick: Tick,
    /// Turned here, and not copied from each snapshot, so that it never jumps.
    heading: f64,
    smoothing: Smoothing,
}

impl PredictedPursuer {
    fn fly_to(&mut self, tick: Tick, rules: &Rules) {
        for _ in 0..(tick - self.tick).min(MAX_FORECAST_TICKS) {
            self.plan.motion.step(
                self.plan.course.thrust_at(self.tick),
                &rules.pursuer,
                rules.torus(),
            );
            self.tick += 1;
        }
        self.tick = tick;
    }

    fn pos_at(&self, instant: f64) -> Vec2 {
        self.plan.motion.pos + self.plan.motion.stride() * (instant - self.tick.0 as f64)
    }
}

impl Pursuers {
    /// `snapshot` is as of `tick`, and the prediction is at `predicted`.
    pub fn apply(
        &mut self,
        snapshot: &Snapshot,
        (tick, predicted): (Tick, Tick),
        rules: &Rules,
        drawn_at: f64,
    ) {
        let Some(told) = &snapshot.pursuers else { return };
        let fly = |(id, wire): &(Id, WirePursuer)| {
            let mut plan = wire.plan(rules.torus(), snapshot.header.origin, tick);
            if let Some((_, fast)) = snapshot.fast_pursuers.iter().find(|(fast, _)| fast == id) {
                plan.motion.vel = fast.vel();
            }
            let mut new = PredictedPursuer {
                id: *id,
                heading: plan.heading,
                plan,
                tick,
                smoothing: Smoothing::default(),
            };
            new.fly_to(predicted, rules);
            if let Some(old) = self.predicted.iter().find(|old| old.id == *id) {
                (new.heading, new.smoothing) = (old.heading, old.smoothing);
                new.smoothing.absorb(
                    rules.torus(),
                    drawn_at,
                    old.pos_at(drawn_at),
                    new.pos_at(drawn_at),
                );
            }
            new
        };
        self.predicted = told.iter().map(fly).collect();
    }

    pub fn predict(&mut self, tick: Tick, rules: &Rules) {
        for pursuer in &mut self.predicted {
            let thrust = pursuer.plan.course.thrust_at(pursuer.tick).fraction();
            let facing = if thrust == Vec2::ZERO { pursuer.plan.heading } else { angle_of(thrust) };
            pursuer.heading = turn_toward(pursuer.heading, facing);
            pursuer.fly_to(tick, rules);
        }
    }

    /// Where each is at the predicted tick.
    pub fn places(&self) -> impl Iterator<Item = (Id, Vec2)> {
        self.predicted.iter().map(|pursuer| (pursuer.id, pursuer.plan.motion.pos))
    }

    pub fn observe(&self, instant: f64, rules: &Rules, into: &mut Vec<PursuerView>) {
        into.clear();
        into.extend(self.predicted.iter().map(|pursuer| {
            let mut view = PursuerView::default();
            view.id = pursuer.id;
            view.pos = rules.torus().wrap(pursuer.pos_at(instant) + pursuer.smoothing.at(instant));
            view.vel = pursuer.plan.motion.vel;
            view.heading = turn_between(0.0, pursuer.heading);
            view.target = pursuer.plan.target;
            view
        }));
    }

    pub fn paths(&self, rules: &Rules) -> Vec<Vec<Vec2>> {
        self.predicted
            .iter()
            .map(|PredictedPursuer { plan, tick, .. }| {
                plan.course.path(plan.motion, *tick, &rules.pursuer)
            })
            .collect()
    }
}
