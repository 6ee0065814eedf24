//! A search for a way round a wall: A* on a lattice about the pursuer, a few cells at a time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ejecta_shared::geometry::Vec2;
use ejecta_shared::rock::Rock;
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_shared::time::Tick;

use super::sightline::Sightline;
use crate::world::{Budget, World};

/// A diagonal is shorter than a pursuer is wide, so no rock fits between two open neighbours.
const SPACING: f64 = 16.0;
/// The most cells along an axis. A lattice that spans the arena's axis wraps with it.
const MAX_SIDE: i32 = 128;
/// A route ends this near the goal; or, if that is far off, this much nearer to it than it began.
const ARRIVAL: f64 = 20.0;
const MAX_HEADWAY: f64 = 900.0;
/// Above 1, the search finds a way sooner, but perhaps not the shortest.
const GREED: f64 = 1.2;
const CELLS_AT_A_TIME: u32 = 500;
const NEIGHBOURS: [Cell; 8] =
    [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// Rocks whose velocities differ by less than this hold together.
const COHESION: f64 = 15.0;

/// The rocks that move at about one velocity, and those at rest. Any other will soon have passed.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub vel: Vec2,
}

impl Wall {
    pub fn holds(self, rock: &Rock) -> bool {
        self.moves_with(rock) || Wall { vel: Vec2::ZERO }.moves_with(rock)
    }

    pub fn moves_with(self, rock: &Rock) -> bool {
        rock.trajectory.vel.distance_squared(self.vel) < COHESION * COHESION
    }

    pub fn stands_still(self) -> bool {
        self.vel.length() < COHESION
    }
}

pub enum Verdict {
    /// Places as they were when the survey began, from the goal back to the start.
    Route(Vec<Vec2>),
    Shut,
}

/// A column and a row. The pursuer is in the middle of the lattice.
type Cell = [i32; 2];

#[derive(Clone, Debug)]
pub struct Survey {
    wall: Wall,
    pub began: Tick,
    start: Cell,
    origin: Vec2,
    goal: Vec2,
    arrival: f64,
    sides: [i32; 2],
    wraps: [bool; 2],
    spacing: Vec2,
    /// The estimate of the whole route, the distance so far, and the cell.
    frontier: BinaryHeap<Reverse<(u32, u32, Cell)>>,
    /// For each cell that has been reached, the cell before it. The start is its own.
    before: Vec<Option<[u8; 2]>>,
}

impl Survey {
    pub fn new(world: &World, wall: Wall, origin: Vec2, goal: Vec2) -> Survey {
        let torus = world.torus();
        let counts = (torus.size() / SPACING).ceil();
        let sides = counts.to_array().map(|count| MAX_SIDE.min(count as i32));
        let start = sides.map(|side| side / 2);
        let mut survey = Survey {
            wall,
            began: world.tick(),
            start,
            origin,
            goal,
            arrival: ARRIVAL.max(torus.distance(origin, goal) - MAX_HEADWAY),
            sides,
            wraps: counts.to_array().map(|count| count as i32 <= MAX_SIDE),
            spacing: torus.size() / counts,
            frontier: BinaryHeap::new(),
            before: vec![None; (sides[0] * sides[1]) as usize],
        };
        survey.reach(world, start, start, 0);
        survey
    }

    /// `None` while there is more to search.
    pub fn continue_search(&mut self, world: &World, budget: Budget) -> Option<Verdict> {
        for _ in (0..CELLS_AT_A_TIME).take_while(|_| !world.work().has_spent(budget)) {
            let Some(Reverse((_, so_far, cell))) = self.frontier.pop() else {
                return Some(Verdict::Shut);
            };
            if cell != self.start && !self.is_open(world, self.place(cell)) {
                continue;
            }
            if world.torus().distance(self.place(cell), self.goal) <= self.arrival {
                return Some(Verdict::Route(self.route_to(cell)));
            }
            for step in NEIGHBOURS {
                if let Some(next) = self.neighbour(cell, step) {
                    self.reach(world, cell, next, so_far + self.span(step).length() as u32);
                }
            }
        }
        None
    }

    fn reach(&mut self, world: &World, from: Cell, cell: Cell, so_far: u32) {
        let index = self.index(cell);
        if self.before[index].is_none() {
            self.before[index] = Some(from.map(|axis| axis as u8));
            let to_go = world.torus().distance(self.place(cell), self.goal) * GREED;
            self.frontier.push(Reverse((so_far + to_go as u32, so_far, cell)));
        }
    }

    fn neighbour(&self, cell: Cell, step: Cell) -> Option<Cell> {
        let along = |axis: usize| {
            let next = cell[axis] + step[axis];
            let inside = (0..self.sides[axis]).contains(&next);
            if inside {
                Some(next)
            } else {
                self.wraps[axis].then(|| next.rem_euclid(self.sides[axis]))
            }
        };
        Some([along(0)?, along(1)?])
    }

    fn route_to(&self, last: Cell) -> Vec<Vec2> {
        let before = |&cell: &Cell| {
            self.before[self.index(cell)]
                .map(|from| from.map(i32::from))
                .filter(|&from| from != cell)
        };
        std::iter::successors(Some(last), before).map(|cell| self.place(cell)).collect()
    }

    fn index(&self, [column, row]: Cell) -> usize {
        (row * self.sides[0] + column) as usize
    }

    fn place(&self, cell: Cell) -> Vec2 {
        self.origin + self.span(cell) - self.span(self.start)
    }

    fn span(&self, [columns, rows]: Cell) -> Vec2 {
        Vec2::new(columns.into(), rows.into()) * self.spacing
    }

    /// The lattice moves with the wall while the search goes on.
    fn is_open(&self, world: &World, place: Vec2) -> bool {
        let from = place + self.wall.vel * world.tick().seconds_since(self.began);
        let hull =
            Sightline { from, span: Vec2::ZERO, radius: PURSUER_RADIUS, wait: 0.0, seconds: 0.0 };
        hull.first_rock(world, |rock| self.wall.holds(rock)).is_none()
    }
}
