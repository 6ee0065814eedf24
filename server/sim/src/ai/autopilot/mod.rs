//! The built-in pilot. It sees only an observation, so it flies alike on a server and over a network.
//!
//! At each glance it picks a target and a manoeuvre. The nose belongs to the manoeuvre until its
//! burn is over, and to the gun for the rest of the time.

mod chase;
mod crew;
mod danger;
mod gunnery;
mod lunges;
mod manoeuvre;
mod search;
mod skill;
mod steering;
#[cfg(test)]
mod tests;

use danger::Danger;
use ejecta_shared::geometry::turn_between;
use ejecta_shared::pilot::{Briefing, Input, Observation, Pilot, PursuerState, ShipView};
use ejecta_shared::rng::Rng;
use ejecta_shared::state::Id;
use ejecta_shared::time::{TICK_SECONDS, seconds};
use gunnery::{Bearing, Target};
use manoeuvre::{Manoeuvre, Path};
use search::Search;
use skill::Reflexes;
pub use skill::Skill;

/// How often it is asked. Snapshots come no faster, so it would learn little by looking more often.
pub const TICKS_PER_DECISION: u64 = 2;

const AUTOPILOT_STREAM: u64 = 7;
/// A longer gap between two calls is a stall, and says nothing about the next one.
const LONGEST_HOLD_TICKS: u64 = 12;

/// How far off its heading a burn may be, in radians.
const BURN_TOLERANCE: f64 = 0.06;
/// It jumps from a collision that is this many seconds away and cannot be dodged.
const LAST_MOMENT: f64 = 0.2;
const ALARM_REACH: f64 = 500.0;

#[derive(Clone, Debug)]
pub struct Autopilot {
    skill: Skill,
    reflexes: Reflexes,
    rng: Rng,
    search: Search,
    last_tick: u64,
    last_input: Input,
    glanced_at: u64,
    /// When a lunge's warning will have sunk in.
    startled_at: Option<u64>,
    fired_at: u64,
    aim_error: f64,
    target: Option<Id>,
    manoeuvre: Option<Manoeuvre>,
    danger: Danger,
}

/// One call's view of things.
#[derive(Clone, Copy)]
struct Cockpit<'a> {
    briefing: &'a Briefing,
    seen: &'a Observation,
    ship: &'a ShipView,
    /// The seconds for which the answer will stand, judged by the last one.
    hold: f64,
}

impl Autopilot {
    pub fn new(skill: Skill, seed: u64) -> Autopilot {
        Autopilot {
            skill,
            reflexes: skill.reflexes(),
            rng: Rng::new(seed, AUTOPILOT_STREAM),
            search: Search::default(),
            last_tick: 0,
            last_input: Input::default(),
            glanced_at: 0,
            startled_at: None,
            fired_at: 0,
            aim_error: 0.0,
            target: None,
            manoeuvre: None,
            danger: Danger::default(),
        }
    }

    /// Picks a target and a manoeuvre, and says whether only hyperspace can save the ship.
    fn glance(&mut self, cockpit: Cockpit) -> bool {
        self.glanced_at = cockpit.seen.tick;
        let target = gunnery::choose(cockpit, self.target);
        self.target = target.map(|target| target.id);
        let errand = crew::errand(cockpit).unwrap_or_else(|| {
            self.search.errand(cockpit, target.map(|it| (it.near_side(), it.vel)), &mut self.rng)
        });
        self.danger.survey(cockpit, &self.reflexes, &mut self.rng);
        self.manoeuvre = steering::choose(cockpit, &self.danger, errand, self.manoeuvre);
        if let Some(pursuer) = self.danger.lunges.to_shove {
            (self.target, self.manoeuvre) = (Some(pursuer), None);
        }
        self.reflexes.uses_hyperspace
            && cockpit.ship.hyperspace_in == 0.0
            && cockpit.briefing.rules.allows_hyperspace()
            && self.danger.strikes_within(LAST_MOMENT, &Path::of(self.manoeuvre, cockpit), cockpit)
    }

    /// A lunge's warning does not wait for the next glance, but neither is it seen sooner.
    fn is_glance_due(&mut self, Cockpit { briefing, seen, ship, .. }: Cockpit) -> bool {
        let mut winding = seen.pursuers.iter().filter(|it| it.state == PursuerState::Winding);
        let is_warned = winding.any(|it| briefing.arena.is_within(ship.pos, it.pos, ALARM_REACH));
        let sinks_in = seen.tick + u64::from(self.reflexes.startle_ticks);
        self.startled_at = is_warned.then(|| self.startled_at.unwrap_or(sinks_in));
        let is_stale = seen.tick.abs_diff(self.glanced_at) >= self.reflexes.glance_ticks.into();
        self.startled_at
            .map_or(is_stale, |at| at <= seen.tick && (is_stale || self.glanced_at < at))
    }

    fn thrust(&mut self, cockpit: Cockpit) -> f64 {
        let Some(manoeuvre) = &mut self.manoeuvre else { return 0.0 };
        if manoeuvre.wait(cockpit) > cockpit.hold / 2.0 {
            return 0.0;
        }
        manoeuvre.burn -= cockpit.hold;
        manoeuvre.thrust
    }

    fn bearing(&self, cockpit: Cockpit) -> Option<Bearing> {
        if let Some(manoeuvre) = self.manoeuvre {
            let turn = turn_between(cockpit.ship.heading, manoeuvre.heading);
            return Some(Bearing { turn, tolerance: BURN_TOLERANCE });
        }
        let bearing = Target::find(cockpit, self.target?)?.bearing(cockpit);
        Some(Bearing { turn: bearing.turn + self.aim_error, ..bearing })
    }

    /// Leaves the stick where it is, or lets go of it, whenever that is good enough.
    fn turn(&self, cockpit: Cockpit) -> f64 {
        let Some(Bearing { turn, tolerance }) = self.bearing(cockpit) else { return 0.0 };
        let full_turn = (cockpit.briefing.turn_rate * cockpit.hold).max(f64::EPSILON);
        let good_enough = |stick: &f64| (turn - stick * full_turn).abs() <= tolerance;
        let steady = [self.last_input.turn, 0.0].into_iter().find(good_enough);
        steady.unwrap_or_else(|| (turn / full_turn).clamp(-1.0, 1.0))
    }

    fn fire(&mut self, cockpit: Cockpit, turn: f64) -> bool {
        let Cockpit { briefing, seen, ship, hold } = cockpit;
        // While the laser charges, the button does nothing, so it stays as it is.
        if ship.laser_in > hold + TICK_SECONDS / 2.0 {
            return self.last_input.fire;
        }
        if seen.tick.abs_diff(self.fired_at) < self.reflexes.trigger_ticks.into() {
            return false;
        }
        let heading = ship.heading + turn * briefing.turn_rate * (ship.laser_in + TICK_SECONDS);
        let fire = gunnery::is_worth_a_shot(cockpit, heading - self.aim_error);
        if fire {
            self.fired_at = seen.tick;
            self.aim_error = self.rng.between(-1.0..1.0) * self.reflexes.wobble;
        }
        fire
    }
}

impl Pilot for Autopilot {
    fn fly(&mut self, briefing: &Briefing, seen: &Observation) -> Input {
        let gap = seen.tick.abs_diff(std::mem::replace(&mut self.last_tick, seen.tick));
        let Some(ship) = seen.ship(briefing.you).filter(|ship| ship.alive) else {
            (self.manoeuvre, self.last_input) = (None, Input::default());
            let chase = |own| chase::fly(briefing, seen, own, self.skill.instincts());
            let pod = seen.pods.iter().flatten().find(|pod| pod.id == briefing.you);
            let drift = pod.and_then(|pod| crew::steer_pod(briefing, seen, pod));
            return seen.pursuer_of(briefing.you).map(chase).or(drift).unwrap_or_default();
        };
        let hold = seconds(gap.clamp(1, LONGEST_HOLD_TICKS) as u32);
        let cockpit = Cockpit { briefing, seen, ship, hold };

        self.manoeuvre.take_if(|it| it.burn < hold / 2.0 || gap > LONGEST_HOLD_TICKS);
        let jump = self.is_glance_due(cockpit) && self.glance(cockpit);
        if self.target.is_some_and(|id| Target::find(cockpit, id).is_none()) {
            self.target = gunnery::choose(cockpit, None).map(|target| target.id);
        }
        let turn = self.turn(cockpit);
        self.last_input = Input::new(self.thrust(cockpit), turn, self.fire(cockpit, turn));
        self.last_input.hyperspace = jump;
        self.last_input
    }
}
