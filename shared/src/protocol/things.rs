//! Each kind of thing in its wire form. These hold only integers, so no NaN can arrive.

use std::f64::consts::TAU;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::bits::Bits;
use super::codec::DecodeError;
use crate::course::{Course, MAX_COURSE, Motion, TIMEFRAME_TICKS, Thrust};
use crate::flight::{Flight, Heading, POSITION_STEPS_PER_UNIT};
use crate::geometry::{MAX_CORNERS, Polygon, Torus, Vec2, nearest_whole};
use crate::lunge::Lunge;
use crate::rock::{Rock, Shape, angle_from_steps, angle_to_steps};
use crate::state::{Id, Missile, Pace, Pursuer, PursuerState, Saucer, SaucerSize};
use crate::time::Tick;
use crate::trajectory::{STEPS_PER_UNIT, Trajectory};

/// Larger than any rock that the rules allow. It bounds the work that a server can give a client.
const MAX_RADIUS: f64 = 4_096.0;

/// The fixed-size form of a ship.
pub type Packed<const BYTES: usize> = [u8; BYTES];

/// A coarse place near the viewer, from which ships and pursuers are measured in few bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin([u8; 2]);

impl Origin {
    const CELL: f64 = 256.0;
    const STEPS_PER_UNIT: f64 = 8.0;
    const BITS: usize = 15;
    /// How far from the viewer, along each axis, a thing can be placed.
    pub const REACH: f64 = 2_047.0 - Origin::CELL;

    pub fn near(pos: Vec2) -> Origin {
        Origin([(pos.x / Origin::CELL) as u8, (pos.y / Origin::CELL) as u8])
    }

    pub fn pos(self) -> Vec2 {
        Vec2::new(self.0[0].into(), self.0[1].into()) * Origin::CELL
    }

    fn put<const N: usize>(self, bits: Bits<N>, torus: Torus, pos: Vec2) -> Bits<N> {
        let steps = torus.offset(self.pos(), pos) * Origin::STEPS_PER_UNIT;
        bits.put_rounded(Origin::BITS, steps.x).put_rounded(Origin::BITS, steps.y)
    }

    fn take<const N: usize>(self, bits: &mut Bits<N>, torus: Torus) -> Vec2 {
        torus.wrap(self.pos() + take_signed_pair(bits, Origin::BITS) / Origin::STEPS_PER_UNIT)
    }
}

fn take_pair<const N: usize>(bits: &mut Bits<N>, width: usize) -> Vec2 {
    Vec2::new(bits.take(width).into(), bits.take(width).into())
}

fn take_signed_pair<const N: usize>(bits: &mut Bits<N>, width: usize) -> Vec2 {
    Vec2::new(bits.take_signed(width), bits.take_signed(width))
}

fn put_pair<const N: usize>(bits: Bits<N>, width: usize, steps: Vec2) -> Bits<N> {
    bits.put(width, nearest_whole(steps.x) as i64).put(width, nearest_whole(steps.y) as i64)
}

fn put_angle<const N: usize>(bits: Bits<N>, width: usize, radians: f64) -> Bits<N> {
    bits.put(width, nearest_whole(radians / TAU * f64::from(1 << width)) as i64)
}

fn take_angle<const N: usize>(bits: &mut Bits<N>, width: usize) -> f64 {
    f64::from(bits.take(width)) * TAU / f64::from(1 << width)
}

/// The client's own ship, to the last bit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OwnShip {
    pub flight: Flight,
    pub alive: bool,
    pub jump_to: Vec2,
}

impl OwnShip {
    pub(super) fn pack(&self) -> Packed<23> {
        let flight = &self.flight;
        let bits = put_pair(Bits::empty(), 30, flight.pos * POSITION_STEPS_PER_UNIT);
        let bits = put_pair(bits, 26, flight.vel * STEPS_PER_UNIT).put(16, flight.heading.steps());
        let bits = bits.put(5, flight.laser_in).put(9, flight.hyperspace_in).put(9, flight.shield);
        put_pair(bits, 16, self.jump_to).put(1, self.alive).finish()
    }

    pub(super) fn unpack(bytes: Packed<23>) -> OwnShip {
        let mut bits = Bits::new(bytes);
        let flight = Flight {
            pos: take_pair(&mut bits, 30) / POSITION_STEPS_PER_UNIT,
            vel: take_signed_pair(&mut bits, 26) / STEPS_PER_UNIT,
            heading: Heading::from_steps(bits.take(16) as u16),
            laser_in: bits.take(5) as u16,
            hyperspace_in: bits.take(9) as u16,
            shield: bits.take(9) as u16,
        };
        OwnShip { flight, jump_to: take_pair(&mut bits, 16), alive: bits.take_flag() }
    }
}

/// Another pilot's living ship, well enough to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OtherShip {
    pub pos: Vec2,
    pub heading: f64,
    /// -1, 0 or 1.
    pub thrust: i8,
    pub shielded: bool,
    pub invincible: bool,
    /// Counts spawns and jumps, modulo 16. A ship is not interpolated across a change.
    pub warps: u8,
}

impl OtherShip {
    #[inline]
    pub fn pack(&self, torus: Torus, origin: Origin) -> Packed<6> {
        let bits = put_angle(origin.put(Bits::empty(), torus, self.pos), 10, self.heading);
        bits.put(2, self.thrust)
            .put(1, self.shielded)
            .put(1, self.invincible)
            .put(4, self.warps)
            .finish()
    }

    pub fn unpack(bytes: Packed<6>, torus: Torus, origin: Origin) -> OtherShip {
        let mut bits = Bits::new(bytes);
        OtherShip {
            pos: origin.take(&mut bits, torus),
            heading: take_angle(&mut bits, 10),
            thrust: (bits.take_signed(2) as i8).signum(),
            shielded: bits.take_flag(),
            invincible: bits.take_flag(),
            warps: bits.take(4) as u8,
        }
    }
}

/// A pursuer at a snapshot's tick, and the next part of its course.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PursuerPlan {
    pub motion: Motion,
    pub heading: f64,
    pub target: Option<Id>,
    pub course: Course,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WirePursuer {
    state: Packed<9>,
    /// Zero for none.
    target: Id,
    /// Timeframes, and the thrust held through them.
    runs: ArrayVec<(u8, [i8; 2]), { WirePursuer::MAX_RUNS }>,
}

impl WirePursuer {
    const MAX_RUNS: usize = 12;
    const VELOCITY_STEPS: f64 = 8.0;

    /// With enough of the course for `ticks` after `now`.
    pub fn new(
        pursuer: &Pursuer,
        torus: Torus,
        origin: Origin,
        now: Tick,
        ticks: u32,
    ) -> WirePursuer {
        let phase = (now - pursuer.course.start).rem_euclid(TIMEFRAME_TICKS.into()) as u32;
        let vel = pursuer.motion.vel * WirePursuer::VELOCITY_STEPS;
        let bits = origin.put(Bits::empty(), torus, pursuer.motion.pos);
        let bits =
            put_angle(bits.put_rounded(16, vel.x).put_rounded(16, vel.y), 8, pursuer.heading);

        let mut runs = ArrayVec::<(u8, [i8; 2]), { WirePursuer::MAX_RUNS }>::new();
        for timeframe in 0..(ticks + phase).div_ceil(TIMEFRAME_TICKS).min(MAX_COURSE as u32) {
            let Thrust(thrust) = pursuer.course.thrust_at(now + timeframe * TIMEFRAME_TICKS);
            if let Some((timeframes, _)) = runs.last_mut().filter(|(_, held)| *held == thrust) {
                *timeframes += 1;
            } else if runs.try_push((1, thrust)).is_err() {
                break;
            }
        }
        WirePursuer {
            state: bits.put(2, phase).finish(),
            target: pursuer.target.unwrap_or_default(),
            runs,
        }
    }

    pub fn plan(&self, torus: Torus, origin: Origin, now: Tick) -> PursuerPlan {
        let mut bits = Bits::new(self.state);
        let pos = origin.take(&mut bits, torus);
        let vel = take_signed_pair(&mut bits, 16) / WirePursuer::VELOCITY_STEPS;
        let heading = take_angle(&mut bits, 8);
        let start = Tick(now.0.saturating_sub(bits.take(2).into()));
        let thrusts = self
            .runs
            .iter()
            .flat_map(|&(count, thrust)| std::iter::repeat_n(Thrust(thrust), count.into()));
        let course = Course { start, thrusts: thrusts.take(MAX_COURSE).collect() };
        let target = Some(self.target).filter(|&target| target != Id::default());
        PursuerPlan { motion: Motion { pos, vel }, heading, target, course }
    }
}

/// What a [`WirePursuer`] lacks, of one that can lunge or that a player flies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WireLunge {
    state: Packed<7>,
    /// Zero for none.
    pilot: Id,
    /// The ticks that a wind-up would take if its player began one now.
    pub wind_up: u8,
}

impl WireLunge {
    const STATES: [PursuerState; 4] = [
        PursuerState::Hunting,
        PursuerState::Winding,
        PursuerState::Lunging,
        PursuerState::Stunned,
    ];

    /// `None` if there is nothing to add.
    pub fn new(Pursuer { lunge, pilot, pace, .. }: &Pursuer, wind_up: u8) -> Option<WireLunge> {
        let state = WireLunge::STATES.iter().position(|&state| state == lunge.state)? as u8;
        let bits = Bits::empty().put(2, state).put(8, lunge.left).put(16, lunge.aim.steps());
        let bits = bits.put(8, lunge.ready_in).put(8, lunge.braced_for).put(6, lunge.flinch);
        let wire = WireLunge {
            state: bits.put(8, pace.0).finish(),
            pilot: pilot.unwrap_or_default(),
            wind_up,
        };
        ((*lunge, *pilot, *pace) != Default::default()).then_some(wire)
    }

    /// With the pilot and the pace.
    pub fn lunge(&self) -> (Lunge, Option<Id>, Pace) {
        let mut bits = Bits::new(self.state);
        let lunge = Lunge {
            state: WireLunge::STATES[bits.take(2) as usize],
            left: bits.take(8) as u8,
            aim: Heading::from_steps(bits.take(16) as u16),
            ready_in: bits.take(8) as u8,
            braced_for: bits.take(8) as u8,
            flinch: bits.take(6) as u8,
        };
        (lunge, Some(self.pilot).filter(|&ship| ship != Id::default()), Pace(bits.take(8) as u8))
    }
}

/// A velocity beyond the range of a [`WirePursuer`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WireVelocity([i32; 2]);

impl WireVelocity {
    pub fn if_too_fast(vel: Vec2) -> Option<WireVelocity> {
        let most = f64::from(i16::MAX) / WirePursuer::VELOCITY_STEPS;
        (vel.abs().max_element() > most).then(|| WireVelocity(to_steps(vel)))
    }

    pub fn vel(self) -> Vec2 {
        from_steps(self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct WireTrajectory {
    origin: Packed<6>,
    vel: [i32; 2],
    age: u64,
}

impl WireTrajectory {
    fn new(line: &Trajectory, now: Tick) -> WireTrajectory {
        let origin = put_pair(Bits::empty(), 24, line.origin * STEPS_PER_UNIT).finish();
        WireTrajectory { origin, vel: to_steps(line.vel), age: now.0.saturating_sub(line.start.0) }
    }

    fn trajectory(&self, now: Tick) -> Trajectory {
        let origin = take_pair(&mut Bits::new(self.origin), 24) / STEPS_PER_UNIT;
        Trajectory {
            origin,
            vel: from_steps(self.vel),
            start: Tick(now.0.saturating_sub(self.age)),
        }
    }
}

fn to_steps(vector: Vec2) -> [i32; 2] {
    vector.to_array().map(|component| nearest_whole(component * STEPS_PER_UNIT) as i32)
}

fn from_steps([x, y]: [i32; 2]) -> Vec2 {
    Vec2::new(x.into(), y.into()) / STEPS_PER_UNIT
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WireRock {
    line: WireTrajectory,
    angle: i32,
    spin: i32,
    seed: [u8; 4],
    radius: u32,
    /// Empty when the outline follows from the seed and the radius.
    outline: ArrayVec<[i32; 2], MAX_CORNERS>,
}

impl WireRock {
    pub fn new(rock: &Rock, now: Tick) -> WireRock {
        let shape = &rock.shape;
        WireRock {
            line: WireTrajectory::new(&rock.trajectory, now),
            angle: angle_to_steps(rock.angle),
            spin: angle_to_steps(rock.spin),
            seed: shape.seed.to_le_bytes(),
            radius: nearest_whole(shape.radius * STEPS_PER_UNIT) as u32,
            outline: shape
                .outline
                .iter()
                .filter(|_| !shape.seeded)
                .map(|&corner| to_steps(corner))
                .collect(),
        }
    }

    pub fn rock(&self, id: Id, now: Tick) -> Result<Rock, DecodeError> {
        let seed = u32::from_le_bytes(self.seed);
        let shape = match self.outline.len() {
            0 => Shape::seeded(seed, f64::from(self.radius) / STEPS_PER_UNIT),
            1 | 2 => return Err(DecodeError::Impossible("outline")),
            _ => Shape::given(seed, &Polygon::new(self.outline.iter().copied().map(from_steps))),
        };
        if shape.radius <= 0.0 || shape.radius > MAX_RADIUS {
            return Err(DecodeError::Impossible("radius"));
        }
        let (angle, spin) = (angle_from_steps(self.angle), angle_from_steps(self.spin));
        Ok(Rock {
            id,
            trajectory: self.line.trajectory(now),
            angle,
            spin,
            shape,
            traits: Default::default(),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WireMissile {
    line: WireTrajectory,
    by: Id,
}

impl WireMissile {
    pub fn new(missile: &Missile, now: Tick) -> WireMissile {
        WireMissile { line: WireTrajectory::new(&missile.trajectory, now), by: missile.by }
    }

    pub fn missile(&self, id: Id, now: Tick) -> Missile {
        Missile { id, by: self.by, trajectory: self.line.trajectory(now) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WireSaucer {
    line: WireTrajectory,
    small: bool,
}

impl WireSaucer {
    pub fn new(saucer: &Saucer, now: Tick) -> WireSaucer {
        WireSaucer {
            line: WireTrajectory::new(&saucer.trajectory, now),
            small: saucer.size == SaucerSize::Small,
        }
    }

    /// Its gun and its plans are the server's secret.
    pub fn saucer(&self, id: Id, now: Tick) -> Saucer {
        let size = if self.small { SaucerSize::Small } else { SaucerSize::Large };
        Saucer {
            id,
            size,
            trajectory: self.line.trajectory(now),
            aim: None,
            fires_at: now,
            crossing: None,
        }
    }
}
