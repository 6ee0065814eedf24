//! Rocks: their outlines, their spin and what they break into.
//!
//! An outline follows from the rock's seed, and so do its pieces. A client therefore predicts a
//! break, and knows the server's pieces again by their seeds.

use std::f64::consts::TAU;
use std::ops::Range;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::geometry::{
    MAX_CORNERS, Polygon, Torus, Vec2, direction, nearest_whole, quantise, turn_between,
};
use crate::rng::Rng;
use crate::state::{Id, Part, RockKind};
use crate::time::Tick;
use crate::trajectory::{STEPS_PER_UNIT, Trajectory};

/// Angles and spins are whole numbers of these steps to the degree.
pub const STEPS_PER_DEGREE: f64 = 16.0;
pub const MAX_NEW_SPIN_DEGREES: f64 = 30.0;
pub const MAX_PIECES: usize = 6;
/// A smaller piece of an impactor would burn up.
const LEAST_IMPACTOR_RADIUS: f64 = 28.0;
const SHARD_RADIUS: Range<f64> = 10.0..14.0;
/// Ice leaves a shard for each so much of its radius.
const RADIUS_PER_SHARD: f64 = 10.0;
/// How far beyond its own radius a volatile rock breaks others.
const BLAST_REACH: f64 = 95.0;

const MAX_PIECE_SPEED: f64 = 150.0;
const PIECE_PUSH: Range<f64> = 25.0..55.0;
const MAX_PIECE_SPIN_DEGREES: f64 = 45.0;
/// The width of an outline's ellipse, as a share of its length.
const SQUASH: Range<f64> = 0.72..1.0;
/// How far a corner strays from its even place, in steps between corners.
const STRAY: Range<f64> = -0.3..0.3;
const OUTLINE_STREAM: u64 = 1;
const PIECES_STREAM: u64 = 2;
const MERGER_STREAM: u64 = 3;
const MERGER_OUTLINES: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RockSize {
    Large,
    Medium,
    Small,
}

impl RockSize {
    pub fn of(radius: f64) -> RockSize {
        match radius {
            44.0.. => RockSize::Large,
            20.0.. => RockSize::Medium,
            _ => RockSize::Small,
        }
    }

    pub fn points(self) -> u32 {
        match self {
            RockSize::Large => 20,
            RockSize::Medium => 50,
            RockSize::Small => 100,
        }
    }

    /// How many pieces, and each one's share of the radius.
    fn pieces(self) -> (usize, f64) {
        match self {
            RockSize::Large => (2, 0.7),
            RockSize::Medium => (1, 0.65),
            RockSize::Small => (0, 0.0),
        }
    }
}

/// How many hits it takes to destroy a rock and all its pieces. Each break leaves exactly one fewer.
pub fn hits_to_clear(radius: f64) -> u32 {
    match RockSize::of(radius).pieces() {
        (0, _) => 1,
        (count, share) => 1 + count as u32 * hits_to_clear(quantise_radius(radius * share)),
    }
}

fn quantise_radius(radius: f64) -> f64 {
    nearest_whole(radius * STEPS_PER_UNIT) / STEPS_PER_UNIT
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub radius: f64,
    pub seed: u32,
    /// Whether the outline follows from `seed` and `radius`, and so need not be sent.
    pub seeded: bool,
    /// Before any turning.
    pub outline: Polygon,
}

impl Shape {
    /// Corners at uneven steps round an ellipse, which makes them convex whatever the steps.
    pub fn seeded(seed: u32, radius: f64) -> Shape {
        let radius = quantise_radius(radius);
        let mut rng = Rng::new(seed.into(), OUTLINE_STREAM);
        let count = rng.whole(4..=MAX_CORNERS as u32);
        let squash = Vec2::new(1.0, rng.between(SQUASH));
        let (phase, tilt) = (rng.between(0.0..TAU), rng.direction());
        let outline = Polygon::new((0..count).map(|corner| {
            let step = f64::from(corner) + rng.between(STRAY);
            direction(phase + step * TAU / f64::from(count)) * squash
        }));
        let outline = outline.turned(tilt * (radius / outline.radius()));
        Shape { radius, seed, seeded: true, outline }
    }

    /// The roundest of a few seeded outlines, at the radius that gives it this area.
    pub fn of_area(seed: u32, area: f64) -> Shape {
        let mut rng = Rng::new(seed.into(), MERGER_STREAM);
        let (mut roundest, mut unit_area) = (seed, 0.0);
        for _ in 0..MERGER_OUTLINES {
            let shape = Shape::seeded(rng.bits(), 1.0);
            if shape.outline.area() > unit_area {
                (roundest, unit_area) = (shape.seed, shape.outline.area());
            }
        }
        Shape::seeded(roundest, (area / unit_area).sqrt())
    }

    pub fn given(seed: u32, outline: &Polygon) -> Shape {
        let outline = outline.map(|corner| quantise(corner, STEPS_PER_UNIT));
        Shape { radius: outline.radius(), seed, seeded: false, outline }
    }
}

/// What sets a rock of a campaign apart from a plain one. Replays hold it as JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Traits {
    pub kind: RockKind,
    pub part: Option<Part>,
    /// The hits that it takes before the one that breaks it.
    pub armour: u16,
    /// When it leaves the field and strikes Earth.
    pub impact_at: Option<Tick>,
}

impl Traits {
    pub fn of(kind: RockKind) -> Traits {
        Traits { kind, armour: if kind == RockKind::Iron { 2 } else { 0 }, ..Traits::default() }
    }
}

/// Within this of its centre, a volatile rock of this radius breaks others.
pub fn blast_radius(radius: f64) -> f64 {
    radius + BLAST_REACH
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rock {
    pub id: Id,
    pub trajectory: Trajectory,
    /// In radians, at the trajectory's start.
    pub angle: f64,
    /// In radians a second.
    pub spin: f64,
    pub shape: Shape,
    pub traits: Traits,
}

impl Rock {
    pub fn new(id: Id, trajectory: Trajectory, spin: f64, shape: Shape) -> Rock {
        Rock {
            id,
            trajectory,
            angle: 0.0,
            spin: quantise_angle(spin),
            shape,
            traits: Traits::default(),
        }
    }

    #[inline]
    pub fn radius(&self) -> f64 {
        self.shape.radius
    }

    pub fn size(&self) -> RockSize {
        RockSize::of(self.radius())
    }

    #[inline]
    pub fn angle_at(&self, tick: Tick) -> f64 {
        self.angle + self.spin * tick.seconds_since(self.trajectory.start)
    }

    /// Relative to the rock's centre.
    pub fn outline_at(&self, tick: Tick) -> Polygon {
        self.shape.outline.turned(direction(self.angle_at(tick)))
    }

    /// Puts it on a new line, turned as it was.
    pub fn redirect(&mut self, trajectory: Trajectory) {
        self.angle = quantise_angle(turn_between(0.0, self.angle_at(trajectory.start)));
        self.trajectory = trajectory;
    }

    /// What it leaves when it breaks at `tick`.
    pub fn pieces(
        &self,
        torus: Torus,
        tick: Tick,
        mut new_id: impl FnMut() -> Id,
    ) -> ArrayVec<Rock, MAX_PIECES> {
        let is_ice = self.traits.kind == RockKind::Ice && self.size() != RockSize::Small;
        let (count, share) = match self.traits {
            Traits { part: Some(_), .. } | Traits { kind: RockKind::Volatile, .. } => (0, 0.0),
            _ if is_ice => {
                let count = ((self.radius() / RADIUS_PER_SHARD) as usize).clamp(3, MAX_PIECES);
                (count, SHARD_RADIUS.end / self.radius())
            }
            _ => self.size().pieces(),
        };
        let mut pieces = ArrayVec::new();
        if count == 0 {
            return pieces;
        }
        let mut rng = Rng::new(self.shape.seed.into(), PIECES_STREAM);
        let (centre, apart) = (self.trajectory.at(torus, tick), rng.direction());
        // Both limits leave room for the rounding of a trajectory.
        let room = self.radius() * (1.0 - share) * 0.95;
        let top_speed = self.trajectory.vel.length().max(MAX_PIECE_SPEED) - 1.0 / STEPS_PER_UNIT;
        for piece in 0..count {
            let away = match piece {
                0 => apart,
                _ if count == 2 => -apart,
                _ => apart.rotate(direction(TAU * piece as f64 / count as f64)),
            };
            let vel =
                (self.trajectory.vel + away * rng.between(PIECE_PUSH)).clamp_length_max(top_speed);
            let trajectory = Trajectory::new(torus, centre + away * room, vel, tick);
            let spin = rng.between(-1.0..1.0) * MAX_PIECE_SPIN_DEGREES.to_radians();
            let radius = if is_ice { rng.between(SHARD_RADIUS) } else { self.radius() * share };
            let mut piece =
                Rock::new(new_id(), trajectory, spin, Shape::seeded(rng.bits(), radius));
            piece.traits.kind = if is_ice { RockKind::Ice } else { RockKind::Plain };
            piece.traits.impact_at =
                self.traits.impact_at.filter(|_| radius >= LEAST_IMPACTOR_RADIUS);
            pieces.push(piece);
        }
        pieces
    }
}

pub fn angle_to_steps(radians: f64) -> i32 {
    nearest_whole(radians.to_degrees() * STEPS_PER_DEGREE) as i32
}

pub fn angle_from_steps(steps: i32) -> f64 {
    (f64::from(steps) / STEPS_PER_DEGREE).to_radians()
}

fn quantise_angle(radians: f64) -> f64 {
    angle_from_steps(angle_to_steps(radians))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::geometry::tests::{seeded_cases, torus, vector};

    proptest! {
        #![proptest_config(seeded_cases())]

        #[test]
        fn outline_is_convex_with_4_to_9_edges(seed: u32, radius in 1.0..1e3) {
            let shape = Shape::seeded(seed, radius);
            prop_assert!(Polygon::checked(&shape.outline).is_some() && shape.outline.len() >= 4);
            prop_assert!(shape.outline.contains(Vec2::ZERO));
            prop_assert!((shape.outline.radius() - shape.radius).abs() < 1e-9);
            prop_assert_eq!(&Shape::seeded(seed, shape.radius), &shape);
        }

        #[test]
        fn pieces_start_inside_their_parent_and_fly_apart_no_faster_than_150_unless_it_did(
            (seed, radius) in (any::<u32>(), 20.0..100.0),
            (torus, pos, vel) in (torus(), vector(1e3), vector(200.0)),
        ) {
            let line = Trajectory::new(torus, pos, vel, Tick(0));
            let rock = Rock::new(Id(1), line, 0.0, Shape::seeded(seed, radius));
            let pieces = rock.pieces(torus, Tick(99), || Id(2));
            let offset = |piece: &Rock| torus.offset(line.at(torus, Tick(99)), piece.trajectory.origin);
            for piece in &pieces {
                prop_assert!(offset(piece).length() + piece.radius() <= rock.radius());
                prop_assert!(piece.trajectory.vel.length() <= line.vel.length().max(150.0));
                prop_assert!(piece.trajectory.vel.distance(line.vel) <= PIECE_PUSH.end + 0.01);
            }
            if let [a, b] = &pieces[..] {
                prop_assert!((offset(a) - offset(b)).dot(a.trajectory.vel - b.trajectory.vel) > 0.0);
            }
        }

        #[test]
        fn a_break_leaves_one_hit_fewer(seed: u32, radius in 1.0..500.0, torus in torus()) {
            let line = Trajectory::new(torus, Vec2::ZERO, Vec2::ZERO, Tick(0));
            let rock = Rock::new(Id(1), line, 0.0, Shape::seeded(seed, radius));
            let pieces = rock.pieces(torus, Tick(0), || Id(2));
            let left: u32 = pieces.iter().map(|piece| hits_to_clear(piece.radius())).sum();
            prop_assert_eq!(left + 1, hits_to_clear(rock.radius()));
        }

        #[test]
        fn redirected_rock_stays_turned_as_it_was(spin in -9.0..9.0, tick in 0..1_000_000_u64) {
            let line = |start| Trajectory { origin: Vec2::ZERO, vel: Vec2::ZERO, start };
            let mut rock = Rock::new(Id(1), line(Tick(0)), spin, Shape::seeded(0, 50.0));
            let before = rock.angle_at(Tick(tick));
            rock.redirect(line(Tick(tick)));
            prop_assert!(turn_between(before, rock.angle_at(Tick(tick))).abs() < 1e-3);
            prop_assert_eq!(quantise_angle(rock.angle), rock.angle);
        }
    }
}
