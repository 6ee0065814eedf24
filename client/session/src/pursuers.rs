//! Pursuers, predicted up to the predicted tick: along the courses that the server has sent, or by
//! the pilot's own inputs for the one that they fly.

use ejecta_shared::course::{Thrust, turn_toward};
use ejecta_shared::geometry::{Vec2, angle_of, turn_between};
use ejecta_shared::lunge::{self, Lunge};
use ejecta_shared::pilot::{Event, Id, PursuerState, PursuerView};
use ejecta_shared::protocol::{PursuerPlan, Snapshot, WirePursuer};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::{PURSUER_RADIUS, Pace};
use ejecta_shared::time::Tick;

use crate::field::Field;
use crate::other_ships::OtherShips;
use crate::prediction::ShipPrediction;
use crate::smoothing::Smoothing;

/// No course says anything of a pursuer this far ahead.
const MAX_FORECAST_TICKS: i64 = 120;

#[derive(Debug, Default)]
pub(crate) struct Pursuers {
    predicted: Vec<PredictedPursuer>,
    /// The pilot's own hits that no snapshot has yet accounted for.
    shoves: Vec<Shove>,
}

/// What a pursuer's flight depends on. The prediction is at the tick of `own`.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub rules: &'a Rules,
    pub you: Option<Id>,
    pub own: &'a ShipPrediction,
    pub field: &'a Field,
    pub ships: &'a OtherShips,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shove {
    /// In the step that leaves it.
    pub tick: Tick,
    pub pursuer: Id,
    pub beam: Vec2,
}

#[derive(Debug, Default)]
struct PredictedPursuer {
    id: Id,
    /// Its motion is at `tick`, and so is `lunge`.
    plan: PursuerPlan,
    lunge: Lunge,
    pilot: Option<Id>,
    pace: Pace,
    wind_up: u8,
    tick: Tick,
    /// That of the last step.
    thrust: Thrust,
    /// Turned here, and not copied from each snapshot, so that it never jumps.
    heading: f64,
    smoothing: Smoothing,
}

impl PredictedPursuer {
    fn fly(&mut self, around: Surroundings, shoves: &[Shove]) {
        for _ in 0..(around.own.tick() - self.tick).min(MAX_FORECAST_TICKS) {
            self.step(around, shoves);
        }
        self.tick = around.own.tick();
    }

    fn step(&mut self, around: Surroundings, shoves: &[Shove]) {
        let (torus, limits) = (around.rules.torus(), self.pace.limits(&around.rules.pursuer));
        let (motion, tick) = (&mut self.plan.motion, self.tick);
        let is_own = self.pilot.is_some() && self.pilot == around.you;
        self.thrust = self.plan.course.thrust_at(tick);
        if is_own {
            let controls = around.own.input_leaving(tick);
            self.thrust = controls.steering();
            self.lunge.point(self.thrust);
            if controls.fire && limits.lunge && self.lunge.is_ready() {
                let prey = around.ships.prey(around.rules, tick.0 as f64);
                let (aim, _) = lunge::snap(torus, *motion, self.lunge.aim, self.wind_up, prey);
                self.lunge.wind_up(aim, self.wind_up);
            }
        }
        self.lunge.steer(motion, self.thrust, &limits);
        for shove in shoves.iter().filter(|it| (it.tick, it.pursuer) == (tick, self.id)) {
            self.lunge.shove(motion, shove.beam, &limits);
        }
        // Another player may yet have steered round the rock.
        if self.lunge.is_brittle(is_own) && around.field.stops(*motion, PURSUER_RADIUS, torus, tick)
        {
            self.lunge.hit_rock(motion);
        }
        self.lunge.advance(motion, &limits, torus);
        self.tick += 1;
    }

    fn pos_at(&self, instant: f64) -> Vec2 {
        self.plan.motion.pos + self.plan.motion.stride() * (instant - self.tick.0 as f64)
    }
}

impl Pursuers {
    /// `snapshot` is as of `tick`.
    pub fn apply(&mut self, snapshot: &Snapshot, tick: Tick, around: Surroundings, drawn_at: f64) {
        let Some(told) = &snapshot.pursuers else { return };
        self.shoves.retain(|shove| shove.tick >= tick);
        let torus = around.rules.torus();
        let fly = |&(id, ref wire): &(Id, WirePursuer)| {
            let plan = wire.plan(torus, snapshot.header.origin, tick);
            let mut new =
                PredictedPursuer { id, heading: plan.heading, plan, tick, ..Default::default() };
            if let Some((_, fast)) = snapshot.fast_pursuers.iter().find(|(its, _)| *its == id) {
                new.plan.motion.vel = fast.vel();
            }
            if let Some((_, lunge)) = snapshot.lunges.iter().find(|(its, _)| *its == id) {
                (new.lunge, new.pilot, new.pace) = lunge.lunge();
                new.wind_up = lunge.wind_up;
            }
            new.fly(around, &self.shoves);
            if let Some(old) = self.predicted.iter().find(|old| old.id == id) {
                (new.heading, new.smoothing) = (old.heading, old.smoothing);
                new.smoothing.absorb(torus, drawn_at, old.pos_at(drawn_at), new.pos_at(drawn_at));
            }
            new
        };
        self.predicted = told.iter().map(fly).collect();
    }

    /// Answers with the pilot's own lunge, if one has begun.
    pub fn predict(&mut self, around: Surroundings) -> Option<Event> {
        self.shoves.retain(|shove| around.own.tick() - shove.tick < MAX_FORECAST_TICKS);
        let mut begun = None;
        for pursuer in &mut self.predicted {
            let was_hunting = pursuer.lunge.state == PursuerState::Hunting;
            pursuer.fly(around, &self.shoves);
            let PredictedPursuer { id, plan, lunge, thrust, .. } = pursuer;
            let push = Some(thrust.fraction()).filter(|&push| push != Vec2::ZERO);
            let facing = lunge.shown().or(push).map_or(plan.heading, angle_of);
            pursuer.heading = turn_toward(pursuer.heading, facing);
            if let Some(aim) = lunge.shown().filter(|_| was_hunting) {
                begun = Some(Event::lunge(*id, plan.target, plan.motion.pos, aim));
            }
        }
        begun
    }

    /// Call it before that tick is predicted. A hit on anything but a pursuer does nothing.
    pub fn shove(&mut self, shove: Shove) {
        self.shoves.push(shove);
    }

    pub fn is_flown_by(&self, ship: Id) -> bool {
        self.predicted.iter().any(|pursuer| pursuer.pilot == Some(ship))
    }

    /// Where each is at the predicted tick.
    pub fn places(&self) -> impl Iterator<Item = (Id, Vec2)> {
        self.predicted.iter().map(|pursuer| (pursuer.id, pursuer.plan.motion.pos))
    }

    pub fn observe(&self, instant: f64, rules: &Rules, into: &mut Vec<PursuerView>) {
        into.clear();
        into.extend(self.predicted.iter().map(|pursuer| {
            let mut view = PursuerView::default();
            (view.id, view.pilot, view.pace) = (pursuer.id, pursuer.pilot, pursuer.pace);
            view.pos = rules.torus().wrap(pursuer.pos_at(instant) + pursuer.smoothing.at(instant));
            view.vel = pursuer.plan.motion.vel;
            view.heading = turn_between(0.0, pursuer.heading);
            view.target = pursuer.plan.target;
            view.wind_up = pursuer.wind_up;
            view.set_lunge(pursuer.lunge);
            view
        }));
    }

    pub fn paths(&self, rules: &Rules) -> Vec<Vec<Vec2>> {
        self.predicted
            .iter()
            .map(|PredictedPursuer { plan, tick, pace, .. }| {
                plan.course.path(plan.motion, *tick, &pace.limits(&rules.pursuer))
            })
            .collect()
    }
}
