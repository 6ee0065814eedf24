//! Bounding circles in motion, one by one and in crowds.

use ejecta_shared::course::Motion;
use ejecta_shared::flight::{Flight, HULL_RADIUS};
use ejecta_shared::geometry::{Grid, Polygon, Torus, Vec2, sweep};
use ejecta_shared::rock::Rock;
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_shared::time::Tick;
use ejecta_shared::trajectory::Trajectory;

/// With fewer members, looking at each costs less than sorting them.
const GRID_FROM: usize = 24;
const MIN_CELL: f64 = 60.0;

/// A bounding circle over one tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mover {
    pub pos: Vec2,
    pub stride: Vec2,
    pub radius: f64,
}

impl Mover {
    pub fn ship(flight: &Flight) -> Mover {
        Mover { pos: flight.pos, stride: flight.stride(), radius: HULL_RADIUS }
    }

    pub fn pursuer(motion: &Motion) -> Mover {
        Mover { pos: motion.pos, stride: motion.stride(), radius: PURSUER_RADIUS }
    }

    pub fn rock(rock: &Rock, pos: Vec2) -> Mover {
        Mover { pos, stride: rock.trajectory.stride(), radius: rock.radius() }
    }

    pub fn on_line(line: &Trajectory, radius: f64, torus: Torus, tick: Tick) -> Mover {
        Mover { pos: line.at(torus, tick), stride: line.stride(), radius }
    }

    /// How far from `pos` it can touch something within `ticks`.
    #[inline]
    pub fn reach(self, ticks: f64) -> f64 {
        self.radius + self.stride.abs().element_sum() * ticks
    }

    /// The first touch with `other`: when, and where `self` started relative to `other`. Circles
    /// reject; `exact` decides from that start and the relative motion.
    #[inline]
    pub fn first_touch(
        self,
        other: Mover,
        torus: Torus,
        mut exact: impl FnMut(Vec2, Vec2) -> Option<f64>,
    ) -> Option<(f64, Vec2)> {
        let (motion, radii) = (self.stride - other.stride, self.radius + other.radius);
        let reach = radii + motion.abs().element_sum();
        if !torus.is_within(other.pos, self.pos, reach) {
            return None;
        }
        let circles_touch = |&start: &Vec2| sweep::point_into_disc(start, motion, radii).is_some();
        let starts = torus.images(other.pos, self.pos, reach).filter(circles_touch);
        let touches = starts.filter_map(|start| Some((exact(start, motion)?, start)));
        touches.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    #[inline]
    pub fn meets(
        self,
        other: Mover,
        torus: Torus,
        exact: impl FnMut(Vec2, Vec2) -> Option<f64>,
    ) -> Option<f64> {
        self.first_touch(other, torus, exact).map(|(time, _)| time)
    }

    pub fn meets_disc(self, other: Mover, torus: Torus) -> Option<f64> {
        let radii = self.radius + other.radius;
        self.meets(other, torus, |start, motion| sweep::point_into_disc(start, motion, radii))
    }

    pub fn meets_hull(self, ship: &Flight, torus: Torus) -> Option<f64> {
        self.meets(Mover::ship(ship), torus, |start, motion| self.cast(start, motion, &ship.hull()))
    }

    /// As a solid disc or a point, against an outline.
    pub fn cast(self, start: Vec2, motion: Vec2, outline: &Polygon) -> Option<f64> {
        if self.radius == 0.0 {
            sweep::point_into_polygon(start, motion, outline)
        } else {
            sweep::disc_into_polygon(self.radius, start, motion, outline)
        }
    }
}

/// Movers that can be searched by place.
#[derive(Clone, Debug, Default)]
pub(super) struct Crowd {
    members: Vec<Mover>,
    grid: Grid,
    /// The farthest that a member reaches in the time that the crowd was gathered for.
    reach: f64,
}

impl Crowd {
    pub fn gather(&mut self, torus: Torus, ticks: f64, members: impl Iterator<Item = Mover>) {
        self.members.clear();
        self.members.extend(members);
        if self.members.len() >= GRID_FROM {
            self.reach = self.members.iter().map(|it| it.reach(ticks)).fold(0.0, f64::max);
            self.grid.fill(torus, MIN_CELL, self.members.iter().map(|member| member.pos));
        }
    }

    /// Visits, with its index, every member that can come within `reach` of `centre`, and others.
    #[inline]
    pub fn near(&self, centre: Vec2, reach: f64, mut visit: impl FnMut(usize, Mover)) {
        let visit = |index: usize| visit(index, self.members[index]);
        if self.members.len() >= GRID_FROM {
            self.grid.near(centre, Vec2::splat(reach + self.reach), visit);
        } else {
            (0..self.members.len()).for_each(visit);
        }
    }
}
