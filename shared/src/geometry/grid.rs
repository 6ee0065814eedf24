//! The broad phase: which of many points on a torus may be near a place.

use super::{Torus, Vec2};

/// Points sorted by cell. Refilling it allocates nothing once it has grown.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    columns: i32,
    rows: i32,
    cells_per_unit: Vec2,
    /// Cell `c` holds `points[starts[c]..starts[c + 1]]`.
    starts: Vec<u32>,
    points: Vec<u32>,
    cell_of_point: Vec<u32>,
}

impl Grid {
    /// Sorts wrapped `points` into cells that hold about one each and are at least `min_side` wide.
    pub fn fill(
        &mut self,
        torus: Torus,
        min_side: f64,
        points: impl ExactSizeIterator<Item = Vec2>,
    ) {
        let area_each = torus.size().element_product() / points.len().max(1) as f64;
        let counts = (torus.size() / area_each.sqrt().max(min_side)).floor().max(Vec2::ONE);
        let (columns, rows) = (counts.x as i32, counts.y as i32);
        (self.columns, self.rows, self.cells_per_unit) = (columns, rows, counts / torus.size());

        self.cell_of_point.clear();
        self.cell_of_point.extend(points.map(|point| {
            let cell = point * self.cells_per_unit;
            ((cell.y as i32).min(rows - 1) * columns + (cell.x as i32).min(columns - 1)) as u32
        }));

        self.starts.clear();
        self.starts.resize((columns * rows) as usize + 1, 0);
        for &cell in &self.cell_of_point {
            self.starts[cell as usize] += 1;
        }
        let mut total = 0;
        for end in &mut self.starts {
            total += *end;
            *end = total;
        }
        // Filling each cell from its end leaves `starts` at the beginnings.
        self.points.resize(self.cell_of_point.len(), 0);
        for (index, &cell) in self.cell_of_point.iter().enumerate().rev() {
            self.starts[cell as usize] -= 1;
            self.points[self.starts[cell as usize] as usize] = index as u32;
        }
    }

    /// Visits, once each, the index of every point within `reach` of `centre` on both axes, and
    /// of some that are a little farther.
    #[inline]
    pub fn near(&self, centre: Vec2, reach: Vec2, mut visit: impl FnMut(usize)) {
        self.any_near(centre, reach, |index| {
            visit(index);
            false
        });
    }

    /// Whether `test` holds for a point that [`Grid::near`] would visit. It stops at the first.
    #[inline]
    pub fn any_near(&self, centre: Vec2, reach: Vec2, mut test: impl FnMut(usize) -> bool) -> bool {
        if self.points.is_empty() {
            return false;
        }
        let low = (centre - reach) * self.cells_per_unit;
        let high = (centre + reach) * self.cells_per_unit;
        let (first_column, columns) = span(low.x, high.x, self.columns);
        let (first_row, rows) = span(low.y, high.y, self.rows);
        let past_seam = (first_column + columns - self.columns).max(0);
        for row in first_row..first_row + rows {
            let row_start = if row < self.rows { row } else { row - self.rows } * self.columns;
            for (from, to) in [(first_column, first_column + columns - past_seam), (0, past_seam)] {
                let start = |column: i32| self.starts[(row_start + column) as usize] as usize;
                if self.points[start(from)..start(to)].iter().any(|&index| test(index as usize)) {
                    return true;
                }
            }
        }
        false
    }
}

/// The first cell, wrapped, and the number of cells that cover `low..=high` on an axis of `count`.
#[inline]
fn span(low: f64, high: f64, count: i32) -> (i32, i32) {
    if high - low >= f64::from(count) {
        return (0, count);
    }
    let floor = |value: f64| value as i32 - i32::from(value < f64::from(value as i32));
    let first = floor(low);
    let wrapped = if (0..count).contains(&first) { first } else { first.rem_euclid(count) };
    (wrapped, (floor(high) - first + 1).min(count))
}
