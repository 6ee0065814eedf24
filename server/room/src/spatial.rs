//! A spatial index of one tick's things, so that a client costs what it sees and not what there is.

use std::f64::consts::PI;

use ejecta_shared::geometry::{Grid, Torus, Vec2};

/// A view spans a few rows of these.
const MIN_CELL: f64 = 300.0;
/// More than rounding can move a place across the edge of a cell.
const ROUNDING: f64 = 1.0;

/// It names a thing by its index in the list that it was filled from.
#[derive(Debug, Default)]
pub(crate) struct SpatialIndex {
    grid: Grid,
    places: Vec<Vec2>,
}

impl SpatialIndex {
    pub fn fill(&mut self, torus: Torus, places: impl Iterator<Item = Vec2>) {
        self.places.clear();
        self.places.extend(places);
        self.grid.fill(torus, MIN_CELL, self.places.iter().map(|&pos| torus.wrap(pos)));
    }

    pub fn place(&self, index: u32) -> Vec2 {
        self.places[index as usize]
    }

    /// Adds to `found`, in no order, what passes `test`, which must fail for whatever is farther
    /// than `reach` from `centre` on either axis.
    #[inline]
    pub fn search(
        &self,
        (centre, reach): (Vec2, Vec2),
        found: &mut Vec<u32>,
        mut test: impl FnMut(usize, Vec2) -> bool,
    ) {
        self.grid.near(centre, reach + ROUNDING, |index| {
            // Whether it passes is too close to chance for a branch.
            let kept = found.len() + usize::from(test(index, self.places[index]));
            found.push(index as u32);
            found.truncate(kept);
        });
    }

    /// The `most` things that are nearest to `centre`, in no order.
    pub fn nearest(&self, torus: Torus, centre: Vec2, most: usize) -> Vec<usize> {
        if self.places.len() <= most {
            return (0..self.places.len()).collect();
        }
        // A circle that holds half as many again, if they are spread evenly.
        let share = 1.5 * (most + 1) as f64 / self.places.len() as f64;
        let mut radius = (share * torus.size().element_product() / PI).sqrt();
        let mut found = Vec::with_capacity(2 * most);
        while found.len() <= most {
            found.clear();
            self.grid.near(centre, Vec2::splat(radius + ROUNDING), |index| {
                let squared = torus.offset(centre, self.places[index]).length_squared();
                if squared <= radius * radius {
                    // Floats that are not negative sort as their bits do.
                    found.push((squared.to_bits(), index));
                }
            });
            radius *= 1.5;
        }
        found.select_nth_unstable_by_key(most, |&(squared, _)| squared);
        found[..most].iter().map(|&(_, index)| index).collect()
    }
}
