//! What a pursuer does about a wall that is longer than its tree is deep: it looks for a way round,
//! and follows it from one visible waypoint to the next.

use ejecta_shared::course::Motion;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::rock::Rock;
use ejecta_shared::state::PURSUER_RADIUS;
use ejecta_shared::time::{Tick, ticks};

use super::sightline::Sightline;
use super::survey::{Survey, Verdict, Wall};
use crate::world::{Budget, World};

/// A wall that is farther off than this is not in the way yet.
const MAX_SIGHT: f64 = 900.0;
/// How many places of a route ahead the next waypoint may be.
const MAX_LEAP: usize = 24;
/// The quarry and the wall may move, so a route is surveyed again this often.
const RESURVEY_TICKS: u32 = ticks(2.0);
const PATIENCE_TICKS: u32 = ticks(5.0);

#[derive(Clone, Debug)]
pub struct Detour {
    wall: Wall,
    survey: Option<Survey>,
    /// When the last finished survey began.
    surveyed: Tick,
    /// From the goal back to the place nearest the pursuer.
    route: Vec<Vec2>,
    /// Since when no survey has found a way.
    shut_since: Option<Tick>,
}

impl Detour {
    /// `None` unless a rock lies between the pursuer and the ship. A ship that is inside a rock is
    /// waited for.
    pub fn begin(world: &World, from: Vec2, ship: Vec2) -> Option<Detour> {
        let inside =
            Sightline { from: ship, span: Vec2::ZERO, radius: 0.0, wait: 0.0, seconds: 0.0 };
        if inside.first_rock(world, |_| true).is_some() {
            return None;
        }
        let wall =
            Wall { vel: sightline(world, from, ship).first_rock(world, |_| true)?.trajectory.vel };
        let survey = Some(Survey::new(world, wall, from, ship));
        Some(Detour { wall, survey, surveyed: world.tick(), route: Vec::new(), shut_since: None })
    }

    /// The rock of the wall that is between two places.
    pub fn obstacle<'a>(&self, world: &'a World, from: Vec2, to: Vec2) -> Option<&'a Rock> {
        sightline(world, from, to).first_rock(world, |rock| self.wall.holds(rock))
    }

    /// Whether the way is clear, or is now blocked by something that its route does not move with.
    pub fn is_over(&self, world: &World, from: Vec2, ship: Vec2) -> bool {
        self.obstacle(world, from, ship).is_none_or(|rock| !self.wall.moves_with(rock))
    }

    pub fn is_shut(&self) -> bool {
        self.shut_since.is_some()
    }

    /// Whether waiting has been tried, and the wall is not going to move.
    pub fn is_hopeless(&self, now: Tick) -> bool {
        self.wall.stands_still() && self.shut_since.is_some_and(|at| at + PATIENCE_TICKS <= now)
    }

    pub fn is_surveying(&self) -> bool {
        self.survey.is_some()
    }

    /// Does a bounded part of the search for a way.
    pub fn survey(&mut self, world: &World, from: Vec2, ship: Vec2, budget: Budget) {
        if self.survey.is_none() && self.surveyed + RESURVEY_TICKS <= world.tick() {
            self.survey = Some(Survey::new(world, self.wall, from, ship));
        }
        let Some(survey) = &mut self.survey else { return };
        let Some(verdict) = survey.continue_search(world, budget) else { return };
        (self.route, self.shut_since) = match verdict {
            Verdict::Route(route) => (route, None),
            Verdict::Shut => (Vec::new(), self.shut_since.or(Some(world.tick()))),
        };
        (self.surveyed, self.survey) = (survey.began, None);
    }

    /// The farthest place ahead on the route that can be seen from `from`. It moves with the wall.
    pub fn waypoint(&mut self, world: &World, from: Vec2) -> Option<Motion> {
        let shift = self.wall.vel * world.tick().seconds_since(self.surveyed);
        let distance = |index: usize| world.torus().distance(from, self.route[index] + shift);
        let ahead = self.route.len().saturating_sub(MAX_LEAP)..self.route.len();
        let nearest = ahead.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))?;
        self.route.truncate(nearest + 1);

        let mut places = self.route[nearest.saturating_sub(MAX_LEAP)..].iter().map(|at| at + shift);
        let pos = places.find(|&place| self.obstacle(world, from, place).is_none())?;
        Some(Motion { pos, vel: self.wall.vel })
    }
}

fn sightline(world: &World, from: Vec2, to: Vec2) -> Sightline {
    let span = world.torus().offset(from, to).clamp_length_max(MAX_SIGHT);
    Sightline { from, span, radius: PURSUER_RADIUS, wait: 0.0, seconds: 0.0 }
}
