//! From a state to what a screen shows. Nothing in a file is trusted to be in range.

use ejecta_shared::defence::Defence;
use ejecta_shared::flight::Axis;
use ejecta_shared::geometry::{Polygon, Torus, Vec2, direction, turn_between};
use ejecta_shared::pilot::{
    Id, MissileView, Observation, Outcome, PursuerView, RockView, SaucerSize, SaucerView, ShipView,
};
use ejecta_shared::rock;
use ejecta_shared::state::{RosterEntry, Tally};
use ejecta_shared::text::clean_name;
use ejecta_shared::time::{TICK_SECONDS, Tick};
use ejecta_shared::trajectory::Trajectory;
use ejecta_sim::clearing::hits_left;

use super::frame::{Missile, Path, Rock, Saucer, Shape, Ship};
use super::scale::{ANGLE, FINE, FINEST};
use super::state::ReplayState;

/// Larger than any rock. It bounds the work of drawing one from a forged file.
const MAX_RADIUS: f64 = 2_048.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RecordedRound {
    /// The tick at which the round began, and the wave's number.
    pub wave: (u64, u32),
    pub outcome: Outcome,
    /// How long the round has lasted.
    pub seconds: f64,
    pub rocks_left: u32,
    /// About how many hits would clear the wave.
    pub hits_left: f64,
    /// Seconds until a pursuer arrives, once its warning has begun.
    pub pursuer_in: Option<f64>,
}

pub(super) struct View<'a> {
    pub state: &'a ReplayState,
    pub torus: Torus,
    /// How long before the state's tick the instant shown is, in seconds.
    pub early: f64,
}

impl View<'_> {
    pub fn round(&self) -> RecordedRound {
        let round = self.state.round;
        let over_for = round.ended.map_or(0.0, |(tick, _)| self.since(tick).max(0.0));
        let shapes = self.state.shapes.rows();
        let hits = shapes.iter().map(|(_, shape)| u64::from(rock::hits_to_clear(radius(shape))));
        let reserve = round.rocks_left.saturating_sub(shapes.len() as u32);
        RecordedRound {
            wave: (round.started, round.wave),
            outcome: round.ended.map_or(Outcome::Open, |(_, outcome)| outcome.into()),
            seconds: (self.since(round.started) - over_for).max(0.0),
            rocks_left: round.rocks_left,
            hits_left: hits_left(hits.sum(), reserve),
            pursuer_in: round.pursuer_due.map(|tick| self.until(tick)),
        }
    }

    pub fn roster(&self) -> Vec<RosterEntry> {
        let pilot = |(id, ship): &(u64, Ship)| {
            let Ship { seat, lives, score, deaths, shots, hits, cheated, .. } = *ship;
            let tally = Tally { score, lives, deaths, shots, hits, cheated };
            RosterEntry {
                ship: Id(*id),
                name: clean_name(&ship.name).into(),
                seat,
                tally,
                ping_ms: None,
            }
        };
        self.state.ships.rows().iter().map(pilot).collect()
    }

    pub fn observe(&self, wanted: impl Fn(Vec2) -> bool, into: &mut Observation) {
        let state = self.state;
        (into.tick, into.wave) = (state.tick, state.round.wave);
        into.clock = state.added.contest.as_ref().map(|contest| contest.clock(Tick(state.tick)));
        into.ships = state.ships.rows().iter().map(|(id, it)| self.ship(*id, it)).collect();
        into.saucers = state.saucers.rows().iter().map(|(id, it)| self.saucer(*id, it)).collect();
        into.missiles =
            state.missiles.rows().iter().map(|(id, it)| self.missile(*id, it)).collect();
        into.pursuers =
            state.pursuers.rows().iter().map(|&(id, it)| self.pursuer(id, it)).collect();
        let rocks = state.rocks.rows().iter().filter(|(_, it)| wanted(self.place(it.path)));
        into.rocks.clear();
        into.rocks
            .extend(rocks.filter_map(|(id, it)| Some(self.rock(*id, it, state.shapes.get(*id)?))));
        into.set_defence(self.defence().as_ref(), self.torus);
    }

    pub fn defence(&self) -> Option<Defence> {
        self.state.added.defence.clone().map(|defence| defence.cleaned(self.torus))
    }

    fn since(&self, tick: u64) -> f64 {
        Tick(self.state.tick).seconds_since(Tick(tick)) - self.early
    }

    fn until(&self, tick: u64) -> f64 {
        (-self.since(tick)).max(0.0)
    }

    fn place(&self, path: Path) -> Vec2 {
        let pos = FINE.vector(path.origin) + FINE.vector(path.vel) * self.since(path.start);
        // Wrapping is exact only for distances that a real game reaches.
        self.torus.wrap(pos).max(Vec2::ZERO)
    }

    /// A body's place, velocity and heading.
    fn motion(&self, id: u64) -> (Vec2, Vec2, f64) {
        let (body, before) = (self.state.body(id), self.state.body_before(id));
        let (vel, heading) = (FINE.vector(body.vel), ANGLE.value(body.heading));
        let turn = turn_between(ANGLE.value(before.heading), heading);
        let pos = self.torus.wrap(FINEST.vector(body.pos) - vel * self.early);
        (pos, vel, heading - turn * self.early / TICK_SECONDS)
    }

    fn ship(&self, id: u64, ship: &Ship) -> ShipView {
        let mut view = ShipView::default();
        (view.id, view.name) = (Id(id), clean_name(&ship.name).into());
        (view.pos, view.vel, view.heading) = self.motion(id);
        (view.alive, view.invincible) = (ship.alive, ship.invincible);
        (view.lives, view.score) = (ship.lives, ship.score);
        view.thrust = Axis::from_hundredths(self.state.body(id).thrust).value();
        view.set_gear(self.state.added.gear.get(id).copied().unwrap_or_default());
        view.shield = self.until(ship.shield_until);
        view.laser_in = self.until(ship.laser_at);
        view.hyperspace_in = self.until(ship.hyperspace_at);
        view
    }

    fn pursuer(&self, id: u64, target: Option<u64>) -> PursuerView {
        let mut view = PursuerView::default();
        (view.id, view.target) = (Id(id), target.map(Id));
        self.state.added.show(self.state.tick, &mut view);
        (view.pos, view.vel, view.heading) = self.motion(id);
        view
    }

    fn saucer(&self, id: u64, saucer: &Saucer) -> SaucerView {
        let mut view = SaucerView::default();
        (view.id, view.pos) = (Id(id), self.place(saucer.path));
        view.vel = FINE.vector(saucer.path.vel);
        view.size = if saucer.small { SaucerSize::Small } else { SaucerSize::Large };
        view.radius = view.size.radius();
        view
    }

    fn missile(&self, id: u64, missile: &Missile) -> MissileView {
        let mut view = MissileView::default();
        (view.id, view.pos) = (Id(id), self.place(missile.path));
        (view.vel, view.life) = (FINE.vector(missile.path.vel), self.until(missile.expires));
        view
    }

    /// By way of a rock that is born at this instant, already turned.
    fn rock(&self, id: u64, rock: &Rock, shape: &Shape) -> RockView {
        let spin = ANGLE.value(rock.spin);
        let facing = direction(ANGLE.value(rock.angle) + spin * self.since(rock.path.start));
        let corners = shape.corners.iter().map(|&it| FINE.vector(it).clamp_length_max(MAX_RADIUS));
        let shape = rock::Shape {
            radius: radius(shape),
            seed: shape.seed,
            seeded: false,
            outline: Polygon::new(corners).turned(facing),
        };
        let (origin, vel, now) =
            (self.place(rock.path), FINE.vector(rock.path.vel), Tick(self.state.tick));
        let rock = rock::Rock::new(Id(id), Trajectory { origin, vel, start: now }, spin, shape);
        let traits = self.state.added.traits.get(id).copied().unwrap_or_default();
        RockView::of(&rock::Rock { traits, ..rock }, self.torus, now)
    }
}

fn radius(shape: &Shape) -> f64 {
    FINE.value(shape.radius).clamp(0.0, MAX_RADIUS)
}
