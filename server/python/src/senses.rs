//! An observation as a fixed number of floats, in the frame of one ship: x ahead and y to its left.

use std::f64::consts::FRAC_PI_2;

use ejecta_shared::geometry::direction;
use ejecta_shared::pilot::{Id, Observation, ShipView, Torus, Vec2};
use ejecta_shared::rules::VIEW;
use ejecta_shared::state::Ship;
use ejecta_sim::world::World;
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

use crate::bearings::{self, Outlook};
use crate::scenery::{Kind, Scenery};
use crate::value_error;

/// Every value is clipped to this, either side of zero.
pub const BOUND: f32 = 10.0;
/// Lengths and speeds are in multiples of this, the laser's default range.
const UNIT: f64 = 400.0;
const OWN_VALUES: usize = 9;
const SLOT_VALUES: usize = 6;

#[derive(Clone, Copy)]
struct Sensed {
    offset: Vec2,
    vel: Vec2,
    radius: f64,
}

#[pyclass(module = "ejecta._native")]
pub struct Senses {
    version: u8,
    slots: Vec<u16>,
    sightings: Vec<Sensed>,
    /// The distance to each sighting's bounding circle, and its index.
    by_gap: Vec<(f64, usize)>,
    seen: Observation,
}

#[pymethods]
impl Senses {
    #[new]
    pub fn new(version: u8, slots: Vec<u16>) -> Senses {
        let (sightings, by_gap, seen) = Default::default();
        Senses { version, slots, sightings, by_gap, seen }
    }

    #[getter]
    pub fn size(&self) -> usize {
        let slots: usize = self.slots.iter().copied().map(usize::from).sum();
        match self.version {
            0 => OWN_VALUES + SLOT_VALUES * slots,
            _ => bearings::OWN_VALUES + bearings::SLOT_VALUES * slots,
        }
    }

    /// From a line of the bot protocol.
    fn read(
        &mut self,
        py: Python,
        line: &str,
        arena: (f64, f64),
        laser_range: f64,
        you: u64,
        into: PyBuffer<f32>,
    ) -> PyResult<()> {
        let seen: &Observation = &serde_json::from_str(line).map_err(value_error)?;
        let (torus, mut row) = (Torus::new(arena.0, arena.1), vec![0.0; self.size()]);
        if let Some(ship) = seen.ship(Id(you)) {
            let own = &flown(ship.clone(), seen.pursuer_of(ship.id).map(|it| (it.pos, it.vel)));
            match self.version {
                0 => self.fill(torus, seen, own, &mut row),
                _ => Outlook { torus, laser_range, seen, own }.fill(&self.slots, &mut row),
            }
        }
        into.copy_from_slice(py, &row)
    }
}

impl Senses {
    /// Adds `size` values for each ship.
    pub fn append_all<'a>(
        &mut self,
        world: &World,
        ships: impl Iterator<Item = &'a Ship>,
        to: &mut Vec<f32>,
    ) {
        if self.version > 0 {
            world.observe(&mut self.seen);
        }
        let (torus, laser_range) = (world.torus(), world.rules().laser.range);
        for ship in ships {
            let pursuer = world.pursuer_of(ship.id).map(|it| (it.motion.pos, it.motion.vel));
            let (own, start) = (&flown(ShipView::of(ship), pursuer), to.len());
            to.resize(start + self.size(), 0.0);
            let row = &mut to[start..];
            match self.version {
                0 => self.fill(torus, world, own, row),
                _ => Outlook { torus, laser_range, seen: &self.seen, own }.fill(&self.slots, row),
            }
        }
    }

    /// Version 0. `row` is all zeros.
    fn fill(&mut self, torus: Torus, scenery: &impl Scenery, ship: &ShipView, row: &mut [f32]) {
        let (own, slots) = row.split_at_mut(OWN_VALUES);
        let nose = direction(ship.heading);
        let in_frame = |vector: Vec2| Vec2::new(nose.dot(vector), nose.perp_dot(vector)) / UNIT;

        let (vel, alive, lives) = (in_frame(ship.vel), ship.alive.into(), ship.lives.into());
        let (shield, laser_in, hyperspace_in) = (ship.shield, ship.laser_in, ship.hyperspace_in);
        let state = [alive, vel.x, vel.y, nose.x, nose.y, shield, laser_in, hyperspace_in, lives];
        own.copy_from_slice(&state.map(bounded));

        let mut free = slots.as_chunks_mut::<SLOT_VALUES>().0;
        for (place, kind) in Kind::ALL.into_iter().enumerate() {
            let count = self.slots.get(place).copied().map_or(0, usize::from);
            self.look(torus, scenery, kind, ship);
            for (slot, &(_, index)) in free[..count].iter_mut().zip(&self.by_gap) {
                let Sensed { offset, vel, radius } = self.sightings[index];
                let (at, moving) = (in_frame(offset), in_frame(vel - ship.vel));
                *slot = [1.0, at.x, at.y, moving.x, moving.y, radius / UNIT].map(bounded);
            }
            free = &mut free[count..];
        }
    }

    fn look(&mut self, torus: Torus, scenery: &impl Scenery, kind: Kind, ship: &ShipView) {
        let sight = sight();
        self.sightings.clear();
        self.by_gap.clear();
        scenery.each(kind, ship, sight, |pos, vel, radius| {
            let offset = torus.offset(ship.pos, pos);
            let gap = offset.length() - radius;
            if gap <= sight {
                self.by_gap.push((gap, self.sightings.len()));
                self.sightings.push(Sensed { offset, vel, radius });
            }
        });
        self.by_gap.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    }
}

/// To the corner of a screen.
pub fn sight() -> f64 {
    VIEW.length() / 2.0
}

/// A pilot who flies a pursuer sees from it, facing up the screen.
fn flown(mut ship: ShipView, pursuer: Option<(Vec2, Vec2)>) -> ShipView {
    if let Some((pos, vel)) = pursuer {
        (ship.pos, ship.vel, ship.heading) = (pos, vel, FRAC_PI_2);
    }
    ship
}

pub fn bounded(value: f64) -> f32 {
    (value as f32).clamp(-BOUND, BOUND)
}
