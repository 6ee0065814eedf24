//! How pursuers move: along the planner's course or by a player's controls, and in a lunge.

use ejecta_shared::course::{Course, Thrust, turn_toward};
use ejecta_shared::flight::Heading;
use ejecta_shared::geometry::{Vec2, angle_of};
use ejecta_shared::lunge::{self, DASH_LENGTH, WIND_UP_TICKS};
use ejecta_shared::pilot::Event;
use ejecta_shared::state::{Id, Pursuer, PursuerState, Ship};
use ejecta_shared::time::ticks;

use super::{Commands, World};

/// A ship this near may be in a lunge's way by the time that it comes.
const LUNGE_REACH: f64 = 2.0 * DASH_LENGTH;
/// For how many timeframes clients take a player to hold their controls.
const HELD_TIMEFRAMES: usize = 16;
/// The most by which one pilot's slow link holds up a pursuer.
const MAX_WAIT_TICKS: u8 = ticks(0.35) as u8;
const BAIT_FACTOR: u32 = 3;

impl World {
    pub fn pursuer(&self, id: Id) -> Option<&Pursuer> {
        self.pursuer_index(id).map(|index| &self.pursuers[index])
    }

    pub fn pursuer_of(&self, ship: Id) -> Option<&Pursuer> {
        self.pursuers.iter().find(|pursuer| pursuer.pilot == Some(ship))
    }

    /// A lunge from `pos` waits for word of it to reach each pilot whom it may catch.
    pub fn wind_up_ticks(&self, pos: Vec2) -> u8 {
        let near =
            self.lunge_prey().filter(|it| self.torus.is_within(pos, it.flight.pos, LUNGE_REACH));
        WIND_UP_TICKS + near.map(|ship| ship.link.lag_ticks).max().unwrap_or(0).min(MAX_WAIT_TICKS)
    }

    pub(super) fn steer_pursuers(&mut self, commands: &Commands) {
        for chase in &commands.chases {
            if let Some(index) = self.pursuer_index(chase.pursuer) {
                self.pursuers[index].target = chase.target;
                self.pursuers[index].course.clone_from(&chase.course);
            }
        }
        for &(id, aim) in &commands.lunges {
            if let Some(index) = self.pursuer_index(id) {
                self.begin_lunge(index, |_, _| (Heading::of(aim), None));
            }
        }
        let is_steered = |it: &Pursuer| it.pilot.and_then(|ship| commands.of(ship)).is_some();
        self.history.retain(|id| self.pursuers.iter().any(|it| it.id == id && is_steered(it)));
        for index in 0..self.pursuers.len() {
            if let Some(controls) = self.pursuers[index].pilot.and_then(|ship| commands.of(ship)) {
                self.history.note(&self.pursuers[index], controls.steering());
                self.obey_player(index, controls.steering(), controls.fire);
            }
            let target = self.pursuers[index].target.and_then(|id| self.ship(id));
            let target_pos = target.map(|ship| ship.flight.pos);
            let pursuer = &mut self.pursuers[index];
            let thrust = pursuer.course.thrust_at(self.tick);
            let limits = pursuer.pace.limits(&self.rules.pursuer);
            pursuer.lunge.steer(&mut pursuer.motion, thrust, &limits);

            let toward_target = target_pos.filter(|_| pursuer.pilot.is_none());
            let toward_target = toward_target.map(|pos| self.torus.offset(pursuer.motion.pos, pos));
            let push = Some(thrust.fraction()).filter(|&push| push != Vec2::ZERO);
            if let Some(facing) = pursuer.lunge.shown().or(push).or(toward_target) {
                pursuer.heading = turn_toward(pursuer.heading, angle_of(facing));
            }
        }
    }

    pub(super) fn pursuer_index(&self, id: Id) -> Option<usize> {
        self.pursuers.binary_search_by_key(&id, |pursuer| pursuer.id).ok()
    }

    /// The ship at `shooter` has hit the pursuer at `index`, along the unit vector `beam`.
    pub(super) fn shove(&mut self, index: usize, shooter: usize, beam: Vec2) {
        let (Pursuer { id, lunge, motion, pace, .. }, ship) =
            (&mut self.pursuers[index], &self.ships[shooter]);
        let limits = pace.limits(&self.rules.pursuer);
        if limits.lunge && lunge.shove(motion, beam, &limits) {
            self.events.push(Event::stun(*id, ship.id, motion.pos));
        }
    }

    pub(super) fn smash(&mut self, index: usize, rock: Id) {
        self.crush_rock(rock);
        let Pursuer { id, lunge, motion, pilot, target, .. } = &mut self.pursuers[index];
        self.events.extend(self.damage.is_broken(rock).then(|| Event::smash(*id, rock)));
        if !lunge.is_brittle(pilot.is_some()) {
            return;
        }
        let bait = target.filter(|_| lunge.state == PursuerState::Lunging);
        lunge.hit_rock(motion);
        self.events.push(Event::stun(*id, rock, motion.pos));
        if let Some((ship, rock)) = bait.zip(self.field.index_of(rock)) {
            let points = BAIT_FACTOR * self.field.rocks()[rock].size().points();
            self.score(ship, points, self.field.pos(rock));
        }
    }

    fn lunge_prey(&self) -> impl Iterator<Item = &Ship> {
        self.ships.iter().filter(|ship| ship.is_prey() && !ship.link.misses_lunges)
    }

    fn obey_player(&mut self, index: usize, thrust: Thrust, fire: bool) {
        let Pursuer { lunge, motion, course, .. } = &mut self.pursuers[index];
        let thrusts = std::iter::repeat_n(thrust, HELD_TIMEFRAMES).collect();
        *course = Course { start: self.tick, thrusts };
        lunge.point(thrust);
        let (aim, pos) = (lunge.aim, motion.pos);
        if lunge.shown().is_none() {
            let distance = |ship: &Ship| self.torus.distance(pos, ship.flight.pos);
            let prey = self.ships.iter().filter(|ship| ship.is_prey());
            let nearest = prey.min_by(|a, b| distance(a).total_cmp(&distance(b)));
            self.pursuers[index].target = nearest.map(|ship| ship.id);
        }
        if fire {
            self.begin_lunge(index, |world, ticks| {
                let prey = world.lunge_prey().map(|ship| (ship.id, ship.motion()));
                lunge::snap(world.torus, world.pursuers[index].motion, aim, ticks, prey)
            });
        }
    }

    /// `take_aim` is given the ticks of the wind-up, and may also name a new target.
    fn begin_lunge(
        &mut self,
        index: usize,
        take_aim: impl Fn(&World, u8) -> (Heading, Option<Id>),
    ) {
        let Pursuer { id, motion, lunge, target, .. } = self.pursuers[index];
        if !(self.rules.pursuer.lunge && lunge.is_ready()) {
            return;
        }
        let ticks = self.wind_up_ticks(motion.pos);
        let (aim, aimed_at) = take_aim(self, ticks);
        let pursuer = &mut self.pursuers[index];
        pursuer.lunge.wind_up(aim, ticks);
        (pursuer.target, pursuer.course) = (aimed_at.or(target), Course::default());
        self.events.push(Event::lunge(id, pursuer.target, motion.pos, aim.direction()));
    }
}
