//! An observation as a fixed number of floats, in the frame of one ship: x ahead and y to its left.

use ejecta_shared::flight::HULL_RADIUS;
use ejecta_shared::geometry::direction;
use ejecta_shared::pilot::{Id, Observation, Torus, Vec2};
use ejecta_shared::state::{PURSUER_RADIUS, VIEW};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

use crate::value_error;

/// Every value is clipped to this, either side of zero.
pub const BOUND: f32 = 10.0;
/// Lengths and speeds are in multiples of this, the laser's default range.
const UNIT: f64 = 400.0;
const OWN_VALUES: usize = 9;
const SLOT_VALUES: usize = 6;
const KINDS: usize = 5;

/// How far a ship sees: to the corners of a screen.
pub fn sight() -> f64 {
    VIEW.length() / 2.0
}

#[derive(Clone, Copy)]
struct Sighting {
    /// To its bounding circle.
    gap: f64,
    offset: Vec2,
    vel: Vec2,
    radius: f64,
}

#[pyclass(module = "ejecta._native")]
#[derive(Clone)]
pub struct Senses {
    /// For rocks, saucers, missiles, pursuers and other ships.
    slots: [u16; KINDS],
    nearest: Vec<Sighting>,
}

#[pymethods]
impl Senses {
    #[new]
    pub fn new(slots: [u16; KINDS]) -> Senses {
        Senses { slots, nearest: Vec::new() }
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
        let observation = serde_json::from_str(line).map_err(value_error)?;
        let mut values = Vec::new();
        self.append(Torus::new(arena.0, arena.1), &observation, Id(you), &mut values);
        into.copy_from_slice(py, &values)
    }
}

impl Senses {
    /// Adds `size` values.
    pub fn append(&mut self, torus: Torus, seen: &Observation, you: Id, values: &mut Vec<f32>) {
        let start = values.len();
        values.resize(start + self.size(), 0.0);
        let Some(ship) = seen.ship(you) else { return };
        let (own, slots) = values[start..].split_at_mut(OWN_VALUES);
        let nose = direction(ship.heading);
        let in_frame = |vector: Vec2| Vec2::new(nose.dot(vector), nose.perp_dot(vector)) / UNIT;

        let (vel, alive, lives) = (in_frame(ship.vel), ship.alive.into(), ship.lives.into());
        let (shield, laser_in, hyperspace_in) = (ship.shield, ship.laser_in, ship.hyperspace_in);
        let state = [alive, vel.x, vel.y, nose.x, nose.y, shield, laser_in, hyperspace_in, lives];
        own.copy_from_slice(&state.map(bounded));

        let mut free = slots.as_chunks_mut::<SLOT_VALUES>().0;
        for (kind, count) in self.slots.map(usize::from).into_iter().enumerate() {
            self.nearest.clear();
            each_of_kind(seen, kind, you, |pos, vel, radius| {
                let offset = torus.offset(ship.pos, pos);
                self.consider(
                    Sighting { gap: offset.length() - radius, offset, vel, radius },
                    count,
                );
            });
            for (slot, thing) in free.iter_mut().zip(&self.nearest) {
                let (at, moving) = (in_frame(thing.offset), in_frame(thing.vel - ship.vel));
                *slot = [1.0, at.x, at.y, moving.x, moving.y, thing.radius / UNIT].map(bounded);
            }
            free = &mut free[count..];
        }
    }

    /// Keeps the `count` nearest, in order.
    fn consider(&mut self, sighting: Sighting, count: usize) {
        let place = self.nearest.iter().filter(|known| known.gap <= sighting.gap).count();
        if place < count && sighting.gap <= sight() {
            self.nearest.truncate(count - 1);
            self.nearest.insert(place, sighting);
        }
    }
}

/// Visits the place, velocity and radius of each. Kinds are numbered as the slots are.
fn each_of_kind(seen: &Observation, kind: usize, you: Id, mut visit: impl FnMut(Vec2, Vec2, f64)) {
    match kind {
        0 => seen.rocks.iter().for_each(|rock| visit(rock.pos, rock.vel, rock.radius)),
        1 => seen.saucers.iter().for_each(|saucer| visit(saucer.pos, saucer.vel, saucer.radius)),
        2 => seen.missiles.iter().for_each(|missile| visit(missile.pos, missile.vel, 0.0)),
        3 => seen.pursuers.iter().for_each(|it| visit(it.pos, it.vel, PURSUER_RADIUS)),
        _ => (seen.ships.iter().filter(|ship| ship.alive && ship.id != you))
            .for_each(|ship| visit(ship.pos, ship.vel, HULL_RADIUS)),
    }
}

fn bounded(value: f64) -> f32 {
    (value as f32).clamp(-BOUND, BOUND)
}
