//! How a ship answers its controls. The server's step and the client's prediction both call this.
//!
//! The state is rounded to its wire form every tick, so a replay from a snapshot is exact.

use std::f64::consts::TAU;

use crate::course::Thrust;
use crate::geometry::{Polygon, Torus, Vec2, angle_of, direction, nearest_whole, quantise};
use crate::rules::{Rules, ShipRules};
use crate::time::{TICK_SECONDS, TICKS_PER_SECOND, ticks};
use crate::trajectory::STEPS_PER_UNIT;

/// Fine enough that a tick at any rounded velocity lands on the grid, so coasting never drifts.
pub const POSITION_STEPS_PER_UNIT: f64 = STEPS_PER_UNIT * TICKS_PER_SECOND as f64;

pub const HULL: [Vec2; 3] = [Vec2::new(16.0, 0.0), Vec2::new(-10.0, 10.0), Vec2::new(-10.0, -10.0)];
pub const HULL_RADIUS: f64 = 16.0;

pub const LASER_TICKS: u16 = ticks(0.25) as u16;
pub const HYPERSPACE_TICKS: u16 = ticks(5.0) as u16;
pub const SHIELD_TICKS: u16 = ticks(3.0) as u16;

/// A pilot's input in the form that the world and the wire take: it cannot hold a NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls {
    pub thrust: Axis,
    pub turn: Axis,
    pub fire: bool,
    pub hyperspace: bool,
    /// Held for as long as the pilot wants it. It counts only where cheats are allowed.
    pub invincible: bool,
    /// The thrust of a pursuer that the pilot flies, along x and y.
    pub steer: [Axis; 2],
}

impl Controls {
    /// Touches nothing.
    pub const NONE: Controls = Controls {
        thrust: Axis(0),
        turn: Axis(0),
        fire: false,
        hyperspace: false,
        invincible: false,
        steer: [Axis(0); 2],
    };

    pub fn steering(self) -> Thrust {
        Thrust::new(Vec2::from(self.steer.map(Axis::value)))
    }

    /// As the wire carries them: it has two axes, for whatever the pilot flies.
    pub fn for_wire(self, flies_pursuer: bool) -> Controls {
        let [x, y] = if flies_pursuer { self.steer } else { [Axis(-self.turn.0), self.thrust] };
        Controls { thrust: y, turn: Axis(-x.0), steer: [x, y], ..self }
    }
}

/// A stick's position from -1 to 1, in hundredths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axis(i8);

impl Axis {
    /// Out-of-range values are clamped, and NaN is zero.
    pub fn new(value: f64) -> Axis {
        Axis(nearest_whole(value.clamp(-1.0, 1.0) * 100.0) as i8)
    }

    pub fn from_hundredths(hundredths: i8) -> Axis {
        Axis(hundredths.clamp(-100, 100))
    }

    pub fn hundredths(self) -> i8 {
        self.0
    }

    #[inline]
    pub fn value(self) -> f64 {
        f64::from(self.0) / 100.0
    }
}

/// An angle in 128ths of a degree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Heading(u16);

impl Heading {
    const STEPS_PER_DEGREE: f64 = 128.0;
    const STEPS_PER_TURN: u16 = 360 * 128;

    #[inline]
    pub fn from_degrees(degrees: f64) -> Heading {
        let steps = nearest_whole(degrees * Self::STEPS_PER_DEGREE) as i64;
        Heading(steps.rem_euclid(Self::STEPS_PER_TURN.into()) as u16)
    }

    pub fn of(direction: Vec2) -> Heading {
        Heading::from_degrees(angle_of(direction).to_degrees())
    }

    pub fn from_steps(steps: u16) -> Heading {
        Heading(steps % Self::STEPS_PER_TURN)
    }

    pub fn steps(self) -> u16 {
        self.0
    }

    #[inline]
    pub fn degrees(self) -> f64 {
        f64::from(self.0) / Self::STEPS_PER_DEGREE
    }

    #[inline]
    pub fn radians(self) -> f64 {
        f64::from(self.0) * (TAU / f64::from(Self::STEPS_PER_TURN))
    }

    pub fn direction(self) -> Vec2 {
        direction(self.radians())
    }
}

/// The part of a ship that its pilot's client predicts. Timers are in ticks left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flight {
    pub pos: Vec2,
    pub vel: Vec2,
    pub heading: Heading,
    pub laser_in: u16,
    pub hyperspace_in: u16,
    pub shield: u16,
}

/// What a ship did that others must act on.
#[derive(Clone, Copy, Debug, Default)]
pub struct StepResult {
    pub jumped_from: Option<Vec2>,
    pub fired: bool,
}

impl Flight {
    pub fn new(torus: Torus, pos: Vec2, vel: Vec2, heading: Heading) -> Flight {
        let (pos, vel) = (on_grid(torus, pos), quantise(vel, STEPS_PER_UNIT));
        Flight { pos, vel, heading, ..Flight::default() }
    }

    /// The first half of a tick: the ship steers, jumps and fires. [`Flight::advance`] is the second.
    #[inline]
    pub fn obey(&mut self, controls: Controls, rules: &Rules, jump_to: Vec2) -> StepResult {
        self.steer(controls, &rules.ship);
        let from = self.pos;
        let jumped = controls.hyperspace
            && rules.allows_hyperspace()
            && self.try_jump(rules.torus(), jump_to);
        StepResult { jumped_from: jumped.then_some(from), fired: controls.fire && self.try_fire() }
    }

    /// The ship turns, then thrusts.
    #[inline]
    pub fn steer(&mut self, controls: Controls, rules: &ShipRules) {
        if controls.turn != Axis::default() {
            let turn = controls.turn.value() * rules.turn_rate * TICK_SECONDS;
            self.heading = Heading::from_degrees(self.heading.degrees() + turn);
        }
        if controls.thrust != Axis::default() {
            let push = controls.thrust.value() * rules.thrust * TICK_SECONDS;
            let vel = self.vel + self.heading.direction() * push;
            // A ship placed above its top speed keeps what it has, and gains no more.
            let limit = rules.max_speed.max(self.vel.length() - 1.0 / STEPS_PER_UNIT);
            self.vel = quantise(vel.clamp_length_max(limit), STEPS_PER_UNIT);
        }
    }

    /// Says whether the drive was charged, and so whether the ship is now at `destination`.
    fn try_jump(&mut self, torus: Torus, destination: Vec2) -> bool {
        let charged = self.hyperspace_in == 0;
        if charged {
            self.pos = on_grid(torus, destination);
            self.hyperspace_in = HYPERSPACE_TICKS;
        }
        charged
    }

    /// Says whether the laser was charged, and so whether it fires.
    #[inline]
    fn try_fire(&mut self) -> bool {
        let charged = self.laser_in == 0;
        if charged {
            self.laser_in = LASER_TICKS;
        }
        charged
    }

    /// Ends a tick: the ship moves and its timers run.
    #[inline]
    pub fn advance(&mut self, torus: Torus) {
        self.pos = on_grid(torus, self.pos + self.stride());
        for timer in [&mut self.laser_in, &mut self.hyperspace_in, &mut self.shield] {
            *timer = timer.saturating_sub(1);
        }
    }

    /// How far it moves in one tick.
    #[inline]
    pub fn stride(&self) -> Vec2 {
        self.vel * TICK_SECONDS
    }

    /// Relative to `pos`.
    #[inline]
    pub fn hull(&self) -> Polygon {
        Polygon::new(HULL).turned(self.heading.direction())
    }
}

/// The nearest place that a ship or a pursuer can be.
#[inline]
pub fn on_grid(torus: Torus, pos: Vec2) -> Vec2 {
    let pos = quantise(torus.wrap(pos), POSITION_STEPS_PER_UNIT);
    // Rounding up may land on the far edge, which is the near one.
    Vec2::select(pos.cmplt(torus.size()), pos, Vec2::ZERO)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::tests::{seeded_cases, torus, vector};

    #[test]
    fn axis_takes_any_number() {
        let values = [f64::NAN, f64::INFINITY, -7.0, 0.504].map(|value| Axis::new(value).value());
        assert_eq!(values, [0.0, 1.0, -1.0, 0.5]);
    }

    proptest! {
        #![proptest_config(seeded_cases())]

        #[test]
        fn flight_stays_on_its_grids_and_gains_no_speed_past_the_top(
            (torus, pos, vel) in (torus(), vector(1e5), vector(900.0)),
            sticks in prop::collection::vec(vector(1.5), 1..40),
        ) {
            let mut flight = Flight::new(torus, pos, vel, Heading::default());
            let top_speed = flight.vel.length().max(800.01);
            for stick in sticks {
                let (thrust, turn) = (Axis::new(stick.x), Axis::new(stick.y));
                flight.steer(Controls { thrust, turn, ..Controls::NONE }, &ShipRules::default());
                flight.advance(torus);
                prop_assert_eq!(Flight::new(torus, flight.pos, flight.vel, flight.heading), flight);
                prop_assert!(flight.vel.length() <= top_speed);
            }
        }
    }
}
