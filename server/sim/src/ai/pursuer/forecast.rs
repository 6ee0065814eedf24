//! Where the rocks will be. All pursuers share one forecast, which lasts until the field changes.
//!
//! Space and time are cut into cells, each of which lists the rocks that pass through it. A cell is
//! filled when a path first enters it, so a rock that no path comes near costs nothing.

use std::ops::Range;

use ejecta_shared::course::{TIMEFRAME_SECONDS, TIMEFRAME_TICKS};
use ejecta_shared::geometry::{Polygon, Vec2, direction, sweep};
use ejecta_shared::rock::Rock;
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_shared::time::{TICK_SECONDS, Tick, seconds};

use crate::world::{VISIT_WORK, World};

const CELL_SIDE: f64 = 80.0;
const CELL_TICKS: u32 = 12 * TIMEFRAME_TICKS;
/// The longest piece of a path that one cell answers for.
const MAX_STRIDE: f64 = 16.0;
/// From the middle of a cell to the farthest point that it answers for.
const CELL_REACH: f64 = CELL_SIDE * std::f64::consts::FRAC_1_SQRT_2 + MAX_STRIDE / 2.0;
const SLOT_BITS: u32 = 12;
/// Past this, the forecast starts over, which drops the cells of the past.
const MAX_PASSERS: usize = 4_096;
/// A cell with more rocks than this has no way through, so the rest need not be listed.
const MAX_IN_A_CELL: usize = 256;
/// Left between hull and rock, besides what the rock's spin and the path's bend call for.
const MARGIN: f64 = 0.2;

#[derive(Clone, Debug, Default)]
pub struct Forecast {
    /// The round and the state of its field that the cells were made from.
    basis: (Tick, u64),
    /// Slots of an earlier edition are empty.
    edition: u64,
    /// A cell has one slot that it can be in, and takes it from any other.
    slots: Vec<Slot>,
    passers: Vec<Passer>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Cell {
    column: u32,
    row: u32,
    start: Tick,
}

#[derive(Clone, Debug, Default)]
struct Slot {
    cell: Cell,
    edition: u64,
    passers: Range<usize>,
}

/// One image of a rock that passes through a cell.
#[derive(Clone, Copy, Debug)]
struct Passer {
    /// At the cell's start. It is near the cell, so it may be outside the arena.
    pos: Vec2,
    vel: Vec2,
    /// A pursuer's centre is clear of the rock when it is this far from the rock's centre.
    bound: f64,
    /// Or when it is this far from the outline.
    berth: f64,
    index: usize,
}

/// The places round a rock that a pursuer's centre should keep out of, at some tick.
#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub pos: Vec2,
    pub vel: Vec2,
    pub radius: f64,
}

impl Forecast {
    /// Drops what is out of date, and says whether the field has changed since the last call.
    pub fn refresh(&mut self, world: &World) -> bool {
        let basis = (world.round().started, world.field().revision());
        let changed = self.slots.is_empty() || basis != self.basis;
        if changed {
            self.basis = basis;
            self.slots.resize(1 << SLOT_BITS, Slot::default());
            self.start_over();
        }
        changed
    }

    /// A rock that a pursuer would touch if it moved by `stride` in the timeframe from `tick`.
    #[inline]
    pub fn obstacle(
        &mut self,
        world: &World,
        tick: Tick,
        from: Vec2,
        stride: Vec2,
    ) -> Option<Disc> {
        if stride.length_squared() <= MAX_STRIDE * MAX_STRIDE {
            return self.obstacle_near(world, tick, from, stride, 0.5);
        }
        let pieces = (stride.length() / MAX_STRIDE) as u32 + 1;
        let mut middles = (0..pieces).map(|piece| (f64::from(piece) + 0.5) / f64::from(pieces));
        middles.find_map(|middle| self.obstacle_near(world, tick, from, stride, middle))
    }

    /// The textbook's test: one instant, bounding circles, and no sight across a seam.
    pub fn covers_in_plane(&mut self, world: &World, tick: Tick, pos: Vec2) -> bool {
        let (torus, wrapped) = (world.torus(), world.torus().wrap(pos));
        let (elapsed, passers) = self.passers(world, tick, wrapped);
        passers.iter().any(|passer| {
            let centre = passer.pos + passer.vel * elapsed;
            pos.distance(torus.wrap(centre)) < passer.bound
        })
    }

    /// Asks the cell that holds the point `fraction` of the way along the stride.
    #[inline]
    fn obstacle_near(
        &mut self,
        world: &World,
        tick: Tick,
        from: Vec2,
        stride: Vec2,
        fraction: f64,
    ) -> Option<Disc> {
        let point = world.torus().wrap(from + stride * fraction);
        let wrapped_from = point - stride * fraction;
        let (elapsed, passers) = self.passers(world, tick, point);
        passers.iter().find_map(|passer| {
            let start = wrapped_from - passer.pos - passer.vel * elapsed;
            let motion = stride - passer.vel * TIMEFRAME_SECONDS;
            let touches = comes_within(start, motion, passer.bound)
                && passer.touches(&world.field().rocks()[passer.index], tick, start, motion);
            touches.then_some(Disc { pos: from - start, vel: passer.vel, radius: passer.bound })
        })
    }

    /// The seconds since the start of the cell at `point`, and its rocks.
    #[inline]
    fn passers(&mut self, world: &World, tick: Tick, point: Vec2) -> (f64, &[Passer]) {
        let elapsed = (tick.0 % u64::from(CELL_TICKS)) as u32;
        let place = point * CELL_SIDE.recip();
        let start = Tick(tick.0 - u64::from(elapsed));
        let cell = Cell { column: place.x as u32, row: place.y as u32, start };
        let slot = cell.slot();
        if self.slots[slot].cell != cell || self.slots[slot].edition != self.edition {
            self.fill(world, cell);
        }
        let passers = &self.passers[self.slots[slot].passers.clone()];
        world.work().charge(passers.len() as u64);
        (f64::from(elapsed) * TICK_SECONDS, passers)
    }

    #[cold]
    fn fill(&mut self, world: &World, cell: Cell) {
        if self.passers.len() > MAX_PASSERS {
            self.start_over();
        }
        let (torus, field, first) = (world.torus(), world.field(), self.passers.len());
        let middle = (Vec2::new(cell.column.into(), cell.row.into()) + 0.5) * CELL_SIDE;
        let span = seconds(CELL_TICKS);
        let ahead = (cell.start.seconds_since(world.tick()) + span).max(span);
        // The world moves in ticks, which stray this far from a timeframe's chord.
        let bend = world.rules().pursuer.thrust * TICK_SECONDS * TICK_SECONDS;
        let berth = PURSUER_RADIUS + MARGIN + bend;
        field.near_while(middle, CELL_REACH + berth + field.max_speed() * ahead, |rock, _| {
            let (vel, bound) = (rock.trajectory.vel, rock.radius() + berth);
            let (origin, travel) = (rock.trajectory.at(torus, cell.start), vel * span);
            let reach = CELL_REACH + bound;
            for midway in torus.images(middle, origin + travel / 2.0, reach + travel.length() / 2.0)
            {
                world.work().charge(VISIT_WORK / 4);
                let offset = midway - travel / 2.0;
                if comes_within(offset, travel, reach)
                    && let Some(index) = field.index_of(rock.id)
                {
                    // A timeframe's three outlines are within a tick's turn of the middle one.
                    let berth = berth + rock.radius() * rock.spin.abs() * TICK_SECONDS;
                    self.passers.push(Passer { pos: middle + offset, vel, bound, berth, index });
                }
            }
            self.passers.len() - first < MAX_IN_A_CELL
        });
        let passers = first..self.passers.len();
        self.slots[cell.slot()] = Slot { cell, edition: self.edition, passers };
    }

    fn start_over(&mut self) {
        self.edition += 1;
        self.passers.clear();
    }
}

impl Cell {
    #[inline]
    fn slot(self) -> usize {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let key = self.start.0 << 24 ^ u64::from(self.row) << 12 ^ u64::from(self.column);
        (key.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - SLOT_BITS)) as usize
    }
}

impl Passer {
    /// `start` and `motion` are relative to the rock.
    fn touches(&self, rock: &Rock, tick: Tick, start: Vec2, motion: Vec2) -> bool {
        let unturn = direction(-rock.angle_at(tick + TIMEFRAME_TICKS / 2));
        let (start, motion) = (unturn.rotate(start), unturn.rotate(motion));
        let outline = &rock.shape.outline;
        if is_beyond_an_edge(outline, start, start + motion, self.berth) {
            return false;
        }
        match sweep::disc_into_polygon(self.berth, start, motion, outline) {
            None => false,
            // One that finds itself inside the margin must be let out.
            Some(0.0) => {
                let distance = outline.distance(start);
                distance < PURSUER_RADIUS || outline.distance(start + motion / 8.0) <= distance
            }
            Some(_) => true,
        }
    }
}

/// Whether a point that starts at `start` and moves by `motion` comes within `radius` of the origin.
#[inline]
fn comes_within(start: Vec2, motion: Vec2, radius: f64) -> bool {
    let nearest = -start.dot(motion) / (motion.length_squared() + f64::MIN_POSITIVE);
    let nearest = nearest.clamp(0.0, 1.0);
    (start + motion * nearest).length_squared() < radius * radius
}

#[inline]
fn is_beyond_an_edge(outline: &Polygon, start: Vec2, end: Vec2, berth: f64) -> bool {
    outline.edges().any(|(from, to)| {
        let outward = (from - to).perp();
        let height = outward.dot(start - from).min(outward.dot(end - from));
        height * height.abs() > berth * berth * outward.length_squared()
    })
}
