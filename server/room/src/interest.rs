//! Interest management: the part of the arena that one client must know: its view, and what can soon reach it.

use ejecta_shared::geometry::{Torus, Vec2};
use ejecta_shared::protocol::Origin;
use ejecta_shared::rules::VIEW;
use ejecta_shared::state::{Id, Ship};
use ejecta_shared::time::{seconds, ticks};
use ejecta_sim::world::World;

use crate::changes::Tracked;

/// Beyond the client's lead, the time allowed for a snapshot to be lost and sent again.
const SLACK_SECONDS: f64 = 0.2;
/// How often a client's interest is searched for what has drifted in.
pub(crate) const SURVEY_TICKS: u32 = 16;
/// A view that has moved farther than a ship at top speed does between surveys has jumped.
const JUMP: f64 = 220.0;
/// A known thing is forgotten only this much farther out, so that one on the edge does not flicker.
pub(crate) const LINGER: f64 = 60.0;
/// What is sent ahead round the end of a jump.
const LANDING_RADIUS: f64 = 400.0;
const LANDING_NOTICE_TICKS: u32 = ticks(1.0);

/// What a client's view depends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewer {
    pub ship: Option<Id>,
    pub following: Option<Id>,
    /// Where the view stays when there is nothing to follow.
    pub focus: Vec2,
    pub lead_ticks: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Interest {
    torus: Torus,
    pub focus: Vec2,
    /// Half the sides of the view, grown by how far the viewer can move within `horizon`.
    half: Vec2,
    horizon: f64,
    /// Where the ship would come out of hyperspace, if that is out of view.
    landing: Option<Vec2>,
}

impl Interest {
    /// Also returns whose view it is, if not that of the viewer's own ship.
    pub fn of(world: &World, viewer: Viewer) -> (Interest, Option<Id>) {
        let own = viewer.ship.and_then(|id| world.ship(id)).filter(|ship| ship.tally.lives > 0);
        let flown = || Some(world.pursuer_of(viewer.ship?)?.id);
        let subject = own.map(subject_of).or_else(|| watched(world, flown().or(viewer.following)));
        let (id, pos, vel) = subject.unwrap_or((Id::default(), viewer.focus, Vec2::ZERO));

        let horizon = seconds(viewer.lead_ticks).min(1.0) + seconds(SURVEY_TICKS) + SLACK_SECONDS;
        let half =
            VIEW / 2.0 + vel.abs() * horizon + world.rules().ship.thrust * horizon * horizon / 2.0;
        let half = half.min(Vec2::splat(Origin::REACH - LINGER));
        let can_jump = |ship: &&Ship| {
            world.rules().scrolls()
                && world.rules().allows_hyperspace()
                && u32::from(ship.flight.hyperspace_in) < LANDING_NOTICE_TICKS
        };
        let landing = own.filter(can_jump).map(|ship| ship.jump_to);
        let following = subject.filter(|_| own.is_none()).map(|_| id);
        (Interest { torus: world.torus(), focus: pos, half, horizon, landing }, following)
    }

    pub fn is_much_like(&self, earlier: &Interest) -> bool {
        (self.torus, self.landing) == (earlier.torus, earlier.landing)
            && self.distance_squared(earlier.focus) < JUMP * JUMP
    }

    /// For ships, pursuers and events, which are sent afresh each time.
    #[inline]
    pub fn sees(&self, pos: Vec2) -> bool {
        self.torus.offset(self.focus, pos).abs().cmple(self.half + LINGER).all()
    }

    #[inline]
    pub fn distance_squared(&self, pos: Vec2) -> f64 {
        self.torus.offset(self.focus, pos).length_squared()
    }

    /// How far a thing at `pos` is from mattering: zero or less if it does.
    #[inline]
    pub fn remoteness(&self, thing: &Tracked, pos: Vec2) -> f64 {
        let reach = thing.line.vel.abs() * self.horizon + thing.radius;
        let from_view =
            (self.torus.offset(self.focus, pos).abs() - self.half - reach).max_element();
        match self.landing {
            Some(landing) if from_view > 0.0 => from_view.min(
                (self.torus.offset(landing, pos).abs() - LANDING_RADIUS - reach).max_element(),
            ),
            _ => from_view,
        }
    }

    /// The centre and half the sides of what it sees.
    pub fn view(&self) -> (Vec2, Vec2) {
        (self.focus, self.half + LINGER)
    }

    /// Rectangles like the view's that hold all within `LINGER` of mattering, if nothing is faster
    /// or larger than this.
    pub fn areas(&self, speed: Vec2, radius: f64) -> impl Iterator<Item = (Vec2, Vec2)> {
        let margin = speed * self.horizon + radius + LINGER;
        let landing = self.landing.map(|pos| (pos, margin + LANDING_RADIUS));
        [(self.focus, self.half + margin)].into_iter().chain(landing)
    }
}

fn subject_of(ship: &Ship) -> (Id, Vec2, Vec2) {
    (ship.id, ship.flight.pos, ship.flight.vel)
}

/// What a spectator has asked to follow, or else the first ship that is still in the round.
fn watched(world: &World, wanted: Option<Id>) -> Option<(Id, Vec2, Vec2)> {
    let pursuer = wanted.and_then(|id| world.pursuer(id).or_else(|| world.pursuer_of(id)));
    let ship = || {
        let asked_for = wanted.and_then(|id| world.ship(id)).filter(|ship| ship.tally.lives > 0);
        asked_for.or_else(|| world.ships().iter().find(|ship| ship.tally.lives > 0)).map(subject_of)
    };
    pursuer.map(|pursuer| (pursuer.id, pursuer.motion.pos, pursuer.motion.vel)).or_else(ship)
}
