//! The rocks, where they are now, and which are near a place.
//!
//! A rock's place follows from its trajectory, so a tick moves nothing. The broad phase searches a
//! chart that is some ticks old, and widens each search by how far a rock may have gone since.

use std::f64::consts::PI;

use ejecta_shared::geometry::{Grid, Torus, Vec2};
use ejecta_shared::rock::{Rock, Traits, hits_to_clear};
use ejecta_shared::state::Id;
use ejecta_shared::time::{TICK_SECONDS, Tick};
use ejecta_shared::trajectory::{STEPS_PER_UNIT, Trajectory};

use super::work::{VISIT_WORK, WorkMeter};

/// With fewer rocks, looking at each costs less than sorting them.
const GRID_FROM: usize = 16;
const MIN_CELL: f64 = 60.0;
/// The chart is drawn again once a rock may be this far from its mark.
const MAX_DRIFT: f64 = 45.0;
/// More than the rounding of a tick's redirections can move a rock.
const ROUNDING: f64 = 8.0 / STEPS_PER_UNIT;

#[derive(Clone, Debug)]
pub struct Field {
    torus: Torus,
    tick: Tick,
    rocks: Vec<Rock>,
    revision: u64,
    /// One for each rock.
    chart: Vec<Mark>,
    /// No rock is farther than this from its mark.
    drift: f64,
    /// Covers the first `sorted` marks. Those made since are searched one by one.
    grid: Grid,
    sorted: usize,
    max_radius: f64,
    max_speed: f64,
    radii_squared: f64,
    hits_to_clear: u64,
    pub(super) work: WorkMeter,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    pos: Vec2,
    radius: f64,
}

impl Field {
    pub(super) fn new(torus: Torus) -> Field {
        Field {
            torus,
            tick: Tick::default(),
            rocks: Vec::new(),
            revision: 0,
            chart: Vec::new(),
            drift: 0.0,
            grid: Grid::default(),
            sorted: 0,
            max_radius: 0.0,
            max_speed: 0.0,
            radii_squared: 0.0,
            hits_to_clear: 0,
            work: WorkMeter::default(),
        }
    }

    pub(super) fn at(torus: Torus, tick: Tick) -> Field {
        Field { tick, ..Field::new(torus) }
    }

    pub fn rocks(&self) -> &[Rock] {
        &self.rocks
    }

    /// Changes whenever a rock is added, removed or redirected.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub fn index_of(&self, id: Id) -> Option<usize> {
        self.rocks.binary_search_by_key(&id, |rock| rock.id).ok()
    }

    /// Where the rock at `index` is now.
    #[inline]
    pub fn pos(&self, index: usize) -> Vec2 {
        self.rocks[index].trajectory.at(self.torus, self.tick)
    }

    /// No rock is faster.
    pub fn max_speed(&self) -> f64 {
        self.max_speed
    }

    /// The hits that would destroy every rock and all its pieces.
    pub fn hits_to_clear(&self) -> u64 {
        self.hits_to_clear
    }

    /// The area of all bounding circles, as a share of the arena's.
    pub(super) fn cover(&self) -> f64 {
        PI * self.radii_squared / self.torus.size().element_product()
    }

    pub(super) fn max_radius(&self) -> f64 {
        self.max_radius
    }

    /// Visits each rock whose bounding circle comes within `reach` of `centre`, with its place.
    #[inline]
    pub fn near(&self, centre: Vec2, reach: f64, mut visit: impl FnMut(&Rock, Vec2)) {
        self.near_while(centre, reach, |rock, pos| {
            visit(rock, pos);
            true
        });
    }

    /// As [`Field::near`], for as long as `visit` says to go on.
    #[inline]
    pub(crate) fn near_while(
        &self,
        centre: Vec2,
        reach: f64,
        mut visit: impl FnMut(&Rock, Vec2) -> bool,
    ) {
        self.candidates(centre, reach, self.max_radius, |index| {
            let (rock, pos) = (&self.rocks[index], self.pos(index));
            !self.torus.is_within(centre, pos, reach + rock.radius()) || visit(rock, pos)
        });
    }

    /// Visits the index of each rock no larger than `largest` that may be within `reach`, for as
    /// long as `visit` says to go on.
    #[inline]
    pub(super) fn candidates(
        &self,
        centre: Vec2,
        reach: f64,
        largest: f64,
        mut visit: impl FnMut(usize) -> bool,
    ) {
        let (torus, reach) = (self.torus, reach + self.drift);
        let is_near = move |index: usize| {
            let Mark { pos, radius } = self.chart[index];
            torus.is_within(centre, pos, reach + radius) && radius <= largest
        };
        let (mut passed, mut visited) = (0, 0);
        let mut stops_at = |index| {
            visited += 1;
            !visit(index)
        };
        let stopped = self.sorted > 0
            && self.grid.any_near(centre, Vec2::splat(reach + largest), |index| {
                passed += 1;
                is_near(index) && stops_at(index)
            });
        if !stopped {
            passed += self.chart.len() - self.sorted;
            _ = (self.sorted..self.chart.len()).any(|index| is_near(index) && stops_at(index));
        }
        self.work.charge(passed as u64 + visited * VISIT_WORK);
    }

    /// Empties the field for a new round.
    pub(super) fn clear(&mut self, torus: Torus) {
        *self = Field { tick: self.tick, revision: self.revision + 1, ..Field::new(torus) };
    }

    /// Adds a rock that is born now, and has the highest id so far.
    pub(super) fn add(&mut self, rock: Rock) {
        self.max_radius = self.max_radius.max(rock.radius());
        self.max_speed = self.max_speed.max(rock.trajectory.vel.length());
        self.radii_squared += rock.radius() * rock.radius();
        self.hits_to_clear += u64::from(hits_to_clear(rock.radius()));
        self.chart.push(Mark { pos: rock.trajectory.origin, radius: rock.radius() });
        self.rocks.push(rock);
        self.revision += 1;
        // This many balances the cost of searching the new ones against that of sorting them all.
        if self.rocks.len() - self.sorted > GRID_FROM + 4 * self.sorted.isqrt() {
            self.draw_chart();
        }
    }

    /// Takes out the rocks whose ids are in the sorted list `gone`.
    pub(super) fn remove(&mut self, gone: &[Id]) {
        let mut gone = gone.iter().peekable();
        self.rocks.retain(|rock| {
            let stays = gone.next_if_eq(&&rock.id).is_none();
            if !stays {
                self.radii_squared -= rock.radius() * rock.radius();
                self.hits_to_clear -= u64::from(hits_to_clear(rock.radius()));
            }
            stays
        });
        self.revision += 1;
        self.draw_chart();
    }

    /// Gives a rock a new velocity from where it is, before a move. Its trajectory starts at the
    /// end of that move, which is the first tick at which anyone can see the change.
    pub(super) fn redirect(&mut self, index: usize, vel: Vec2) {
        let origin = self.pos(index) + vel * TICK_SECONDS;
        let trajectory = Trajectory::new(self.torus, origin, vel, self.tick + 1);
        self.max_speed = self.max_speed.max(trajectory.vel.length());
        self.rocks[index].redirect(trajectory);
        self.revision += 1;
    }

    /// Clients learn of a change with the rock's next line.
    pub(super) fn traits_mut(&mut self) -> impl Iterator<Item = &mut Traits> {
        self.rocks.iter_mut().map(|rock| &mut rock.traits)
    }

    /// Takes a hit off its armour. The new line also makes that news to the clients.
    pub(super) fn dent(&mut self, index: usize, vel: Vec2) {
        self.rocks[index].traits.armour -= 1;
        self.redirect(index, vel);
    }

    pub(super) fn advance(&mut self) {
        self.tick += 1;
        self.drift += self.max_speed * TICK_SECONDS + ROUNDING;
        if self.drift > MAX_DRIFT {
            self.draw_chart();
        }
    }

    fn draw_chart(&mut self) {
        let (mut radius, mut speed_squared) = (0.0, 0.0);
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        self.chart.clear();
        self.chart.extend(self.rocks.iter().map(|rock| {
            radius = larger(rock.radius(), radius);
            speed_squared = larger(rock.trajectory.vel.length_squared(), speed_squared);
            Mark { pos: rock.trajectory.at(self.torus, self.tick), radius: rock.radius() }
        }));
        (self.max_radius, self.max_speed, self.drift) = (radius, speed_squared.sqrt(), ROUNDING);
        self.sorted = if self.rocks.len() < GRID_FROM { 0 } else { self.rocks.len() };
        if self.sorted > 0 {
            self.grid.fill(self.torus, MIN_CELL, self.chart.iter().map(|mark| mark.pos));
        }
    }
}
