//! A search of the whole arena for a way round a wall: A* on a lattice, a few cells at a time.

use std::cmp::Reverse;
use std::collections::hash_map::Entry;
use std::collections::{BinaryHeap, HashMap};

use ejecta_shared::geometry::Vec2;
use ejecta_shared::rock::Rock;
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_shared::time::Tick;

use crate::world::World;

/// A diagonal is shorter than a pursuer is wide, so no rock fits between two open neighbours.
const SPACING: f64 = 16.0;
/// The search has arrived when it is this near the goal.
const ARRIVAL: f64 = 20.0;
/// Above 1, the search finds a way sooner, but perhaps not the shortest.
const GREED: f64 = 1.2;
const CELLS_AT_A_TIME: u32 = 600;
/// A wall with no way round in this many cells has none. The default arena has 5,700.
const MAX_CELLS: usize = 12_000;
/// Rocks whose velocities differ by less than this hold together as a wall.
const COHESION: f64 = 15.0;

/// The rocks that move at about one velocity. All others will pass, so they are no lasting obstacle.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub vel: Vec2,
}

impl Wall {
    pub fn holds(self, rock: &Rock) -> bool {
        rock.trajectory.vel.distance_squared(self.vel) < COHESION * COHESION
    }
}

pub enum Verdict {
    /// Places as they were when the survey began, from the goal back to the start.
    Route(Vec<Vec2>),
    Shut,
}

type Cell = [i32; 2];

#[derive(Clone, Debug)]
pub struct Survey {
    wall: Wall,
    /// It sees the wall as it was at this tick.
    pub began: Tick,
    /// Where cell (0, 0) is.
    origin: Vec2,
    goal: Vec2,
    counts: [i32; 2],
    spacing: Vec2,
    /// The estimate of the whole route, the distance so far, the cell and the cell before it.
    frontier: BinaryHeap<Reverse<(u32, u32, Cell, Cell)>>,
    /// Each cell that has been looked at, and the cell before it.
    seen: HashMap<Cell, Cell>,
}

impl Survey {
    pub fn new(world: &World, wall: Wall, origin: Vec2, goal: Vec2) -> Survey {
        let counts = (world.torus().size() / SPACING).ceil();
        Survey {
            wall,
            began: world.tick(),
            origin,
            goal,
            counts: [counts.x as i32, counts.y as i32],
            spacing: world.torus().size() / counts,
            frontier: [Reverse((0, 0, Cell::default(), Cell::default()))].into(),
            seen: HashMap::new(),
        }
    }

    /// `None` while there is more to search.
    pub fn continue_search(&mut self, world: &World) -> Option<Verdict> {
        let enough = self.seen.len() + CELLS_AT_A_TIME as usize;
        while self.seen.len() < enough {
            let Some(Reverse((_, so_far, cell, before))) = self.frontier.pop() else {
                return Some(Verdict::Shut);
            };
            let Entry::Vacant(entry) = self.seen.entry(cell) else { continue };
            entry.insert(before);
            if cell != before && !self.is_open(world, self.place(cell)) {
                continue;
            }
            if world.torus().distance(self.place(cell), self.goal) <= ARRIVAL {
                return Some(Verdict::Route(self.route_to(cell)));
            }
            self.spread(world, cell, so_far);
        }
        (self.seen.len() >= MAX_CELLS).then_some(Verdict::Shut)
    }

    fn spread(&mut self, world: &World, cell: Cell, so_far: u32) {
        for step in [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]] {
            let next = [0, 1].map(|axis| (cell[axis] + step[axis]).rem_euclid(self.counts[axis]));
            if !self.seen.contains_key(&next) {
                let so_far = so_far + (self.place(step) - self.origin).length() as u32;
                let to_go = world.torus().distance(self.place(next), self.goal) * GREED;
                self.frontier.push(Reverse((so_far + to_go as u32, so_far, next, cell)));
            }
        }
    }

    fn route_to(&self, last: Cell) -> Vec<Vec2> {
        let before = |cell: &Cell| self.seen.get(cell).copied().filter(|before| before != cell);
        std::iter::successors(Some(last), before).map(|cell| self.place(cell)).collect()
    }

    fn place(&self, [column, row]: Cell) -> Vec2 {
        self.origin + Vec2::new(column.into(), row.into()) * self.spacing
    }

    fn is_open(&self, world: &World, place: Vec2) -> bool {
        let torus = world.torus();
        let place_now = place + self.wall.vel * world.tick().seconds_since(self.began);
        let mut open = true;
        world.field().near(place_now, PURSUER_RADIUS, |rock, pos| {
            if open && self.wall.holds(rock) {
                let outline = rock.outline_at(world.tick());
                let mut images = torus.images(pos, place_now, rock.radius() + PURSUER_RADIUS);
                open = images.all(|image| outline.distance(image) > PURSUER_RADIUS);
            }
        });
        open
    }
}
