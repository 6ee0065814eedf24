//! An observation as a fixed number of floats, in the frame of one ship: x ahead and y to its left.

use ejecta_shared::geometry::direction;
use ejecta_shared::pilot::{Id, Observation, ShipView, Torus, Vec2};
use ejecta_shared::rules::VIEW;
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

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
    slots: [u16; Kind::ALL.len()],
    sightings: Vec<Sensed>,
    /// The distance to each sighting's bounding circle, and its index.
    by_gap: Vec<(f64, usize)>,
}

#[pymethods]
impl Senses {
    #[new]
    pub fn new(slots: [u16; Kind::ALL.len()]) -> Senses {
        Senses { slots, sightings: Vec::new(), by_gap: Vec::new() }
    }

    #[getter]
    pub fn size(&self) -> usize {
        OWN_VALUES + SLOT_VALUES * self.slots.iter().copied().map(usize::from).sum::<usize>()
    }

    /// From a line of the bot protocol.
    fn read(
        &mut self,
        py: Python,
        line: &str,
        arena: (f64, f64),
        you: u64,
        into: PyBuffer<f32>,
    ) -> PyResult<()> {
        let seen: Observation = serde_json::from_str(line).map_err(value_error)?;
        let mut values = Vec::new();
        match seen.ship(Id(you)) {
            Some(ship) => self.append(Torus::new(arena.0, arena.1), &seen, ship, &mut values),
            None => values.resize(self.size(), 0.0),
        }
        into.copy_from_slice(py, &values)
    }
}

impl Senses {
    /// Adds `size` values.
    pub fn append(
        &mut self,
        torus: Torus,
        scenery: &impl Scenery,
        ship: &ShipView,
        to: &mut Vec<f32>,
    ) {
        let start = to.len();
        to.resize(start + self.size(), 0.0);
        let (own, slots) = to[start..].split_at_mut(OWN_VALUES);
        let nose = direction(ship.heading);
        let in_frame = |vector: Vec2| Vec2::new(nose.dot(vector), nose.perp_dot(vector)) / UNIT;

        let (vel, alive, lives) = (in_frame(ship.vel), ship.alive.into(), ship.lives.into());
        let (shield, laser_in, hyperspace_in) = (ship.shield, ship.laser_in, ship.hyperspace_in);
        let state = [alive, vel.x, vel.y, nose.x, nose.y, shield, laser_in, hyperspace_in, lives];
        own.copy_from_slice(&state.map(bounded));

        let mut free = slots.as_chunks_mut::<SLOT_VALUES>().0;
        for (kind, count) in Kind::ALL.into_iter().zip(self.slots.map(usize::from)) {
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
        let sight = VIEW.length() / 2.0;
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

fn bounded(value: f64) -> f32 {
    (value as f32).clamp(-BOUND, BOUND)
}
