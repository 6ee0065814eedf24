//! The rocks, where they are now, and which are near a place.

use ejecta_shared::geometry::{Grid, Torus, Vec2};
use ejecta_shared::rock::Rock;
use ejecta_shared::state::Id;
use ejecta_shared::time::Tick;

/// With fewer rocks, looking at each costs less than sorting them.
const GRID_FROM: usize = 96;
const MIN_CELL: f64 = 100.0;

#[derive(Clone, Debug)]
pub struct Field {
    torus: Torus,
    rocks: Vec<Rock>,
    /// One for each rock, packed for the broad phase.
    discs: Vec<Disc>,
    /// Covers the first `sorted` rocks. Those born since are searched one by one.
    grid: Grid,
    sorted: usize,
    max_radius: f64,
    max_speed: f64,
}

#[derive(Clone, Copy, Debug)]
struct Disc {
    pos: Vec2,
    radius: f64,
}

impl Field {
    pub(super) fn new(torus: Torus) -> Field {
        let (rocks, discs, grid) = Default::default();
        Field { torus, rocks, discs, grid, sorted: 0, max_radius: 0.0, max_speed: 0.0 }
    }

    pub fn rocks(&self) -> &[Rock] {
        &self.rocks
    }

    pub fn index_of(&self, id: Id) -> Option<usize> {
        self.rocks.binary_search_by_key(&id, |rock| rock.id).ok()
    }

    /// Where the rock at `index` is now.
    pub fn pos(&self, index: usize) -> Vec2 {
        self.discs[index].pos
    }

    /// No rock is faster.
    pub fn max_speed(&self) -> f64 {
        self.max_speed
    }

    /// Visits each rock whose bounding circle comes within `reach` of `centre`, with its place.
    #[inline]
    pub fn near(&self, centre: Vec2, reach: f64, mut visit: impl FnMut(&Rock, Vec2)) {
        let mut consider = |index: usize| {
            let Disc { pos, radius } = self.discs[index];
            if self.torus.offset(centre, pos).length_squared()
                <= (reach + radius) * (reach + radius)
            {
                visit(&self.rocks[index], pos);
            }
        };
        if self.sorted > 0 {
            self.grid.near(centre, Vec2::splat(reach + self.max_radius), &mut consider);
        }
        (self.sorted..self.discs.len()).for_each(consider);
    }

    /// Adds a rock that is born now, and has the highest id so far.
    pub(super) fn add(&mut self, rock: Rock) {
        self.max_radius = self.max_radius.max(rock.radius());
        self.max_speed = self.max_speed.max(rock.trajectory.vel.length());
        self.discs.push(Disc { pos: rock.trajectory.origin, radius: rock.radius() });
        self.rocks.push(rock);
    }

    /// Takes out the rocks whose ids are in the sorted list `gone`. Call `advance` next.
    pub(super) fn remove(&mut self, gone: &[Id]) {
        self.rocks.retain(|rock| gone.binary_search(&rock.id).is_err());
        self.discs.clear();
        self.discs
            .extend(self.rocks.iter().map(|rock| Disc { pos: Vec2::ZERO, radius: rock.radius() }));
        let speeds = self.rocks.iter().map(|rock| rock.trajectory.vel.length_squared());
        self.max_speed = speeds.fold(0.0, f64::max).sqrt();
        self.max_radius = self.rocks.iter().map(Rock::radius).fold(0.0, f64::max);
    }

    pub(super) fn advance(&mut self, tick: Tick) {
        for (disc, rock) in self.discs.iter_mut().zip(&self.rocks) {
            disc.pos = rock.trajectory.at(self.torus, tick);
        }
        self.sorted = if self.rocks.len() < GRID_FROM { 0 } else { self.rocks.len() };
        if self.sorted > 0 {
            self.grid.fill(self.torus, MIN_CELL, self.discs.iter().map(|disc| disc.pos));
        }
    }
}
