//! From the world to the frame that brings a replay's state up to date with it.

use ejecta_shared::geometry::Vec2;
use ejecta_shared::rock;
use ejecta_shared::state::{self as live, SaucerSize};
use ejecta_shared::trajectory::Trajectory;
use ejecta_sim::trace::BotAnswer;
use ejecta_sim::world::World;

use super::event::Event;
use super::frame::{Body, Frame, Missile, Name, Path, Rock, Round, Saucer, Shape, Ship};
use super::scale::{ANGLE, FINE, FINEST};
use super::state::ReplayState;

/// The frame has no rules: the recorder knows when they are due.
pub(super) fn capture(world: &World, answers: &[BotAnswer], state: &ReplayState) -> Frame {
    let rocks = || world.field().rocks().iter().map(|rock| (rock.id.0, rock));

    let saucers = world.saucers().iter().map(|saucer| {
        let small = saucer.size == SaucerSize::Small;
        (saucer.id.0, Saucer { path: path(&saucer.trajectory), small })
    });
    let missiles = world.missiles().iter().map(|missile| {
        (missile.id.0, Missile { path: path(&missile.trajectory), expires: missile.expires_at().0 })
    });
    let targets = world.pursuers().iter().map(|it| (it.id.0, it.target.map(|ship| ship.0)));
    let (mut events, mut later_events) = (Vec::new(), Vec::new());
    for event in world.events() {
        Event::of(event).map_or_else(|| later_events.push(event), |stored| events.push(stored));
    }
    Frame {
        ticks_passed: world.tick().0.wrapping_sub(state.tick),
        rules: None,
        round: Some(round(world)).filter(|round| *round != state.round),
        ships: state.ships.changes(world.ships().iter().map(|it| (it.id.0, ship(world, it)))),
        pursuers: state.pursuers.changes(targets),
        bodies: bodies(world).map(|(id, body)| body.change_from(state.body(id))).collect(),
        rocks: state.rocks.changes(rocks().map(|(id, it)| (id, rock(it)))),
        shapes: state.shapes.changes_by(rocks(), |it, old| old.is_none().then(|| shape(&it.shape))),
        saucers: state.saucers.changes(saucers),
        missiles: state.missiles.changes(missiles),
        events,
        additions: state.added.changes(world, later_events, answers),
    }
}

fn round(world: &World) -> Round {
    let round = world.round();
    Round {
        started: round.started.0,
        ended: round.ended.map(|tick| (tick.0, round.outcome.into())),
        wave: round.wave,
        rocks_left: world.rocks_left(),
        pursuer_due: world.pursuer_warning().map(|tick| tick.0),
    }
}

fn ship(world: &World, ship: &live::Ship) -> Ship {
    let runs_out = |left: u16| if left == 0 { 0 } else { world.tick().0 + u64::from(left) };
    Ship {
        name: name(&ship.name),
        seat: ship.seat,
        alive: ship.alive,
        invincible: ship.invincible,
        cheated: ship.tally.cheated,
        lives: ship.tally.lives,
        score: ship.tally.score,
        deaths: ship.tally.deaths,
        shots: ship.tally.shots,
        hits: ship.tally.hits,
        shield_until: runs_out(ship.flight.shield),
        laser_at: runs_out(ship.flight.laser_in),
        hyperspace_at: runs_out(ship.flight.hyperspace_in),
    }
}

fn name(name: &str) -> Name {
    let mut stored = Name::new();
    stored.push_str(&name[..name.floor_char_boundary(stored.capacity())]);
    stored
}

fn bodies(world: &World) -> impl Iterator<Item = (u64, Body)> {
    let body = |pos: Vec2, vel: Vec2, heading: f64, thrust: i8| Body {
        pos: FINEST.pair(pos),
        vel: FINE.pair(vel),
        heading: ANGLE.steps(heading),
        thrust,
    };
    let ships = world.ships().iter().map(move |ship| {
        let (flight, thrust) = (&ship.flight, ship.controls.thrust.hundredths());
        (ship.id.0, body(flight.pos, flight.vel, flight.heading.radians(), thrust))
    });
    let pursuers = world.pursuers().iter();
    ships
        .chain(pursuers.map(move |it| (it.id.0, body(it.motion.pos, it.motion.vel, it.heading, 0))))
}

fn path(trajectory: &Trajectory) -> Path {
    let Trajectory { origin, vel, start } = *trajectory;
    Path { origin: FINE.pair(origin), vel: FINE.pair(vel), start: start.0 }
}

fn rock(rock: &rock::Rock) -> Rock {
    let (angle, spin) = (ANGLE.steps(rock.angle), ANGLE.steps(rock.spin));
    Rock { path: path(&rock.trajectory), angle, spin }
}

fn shape(shape: &rock::Shape) -> Shape {
    let corners = shape.outline.iter().map(|&corner| FINE.pair(corner)).collect();
    Shape { seed: shape.seed, radius: FINE.steps(shape.radius), corners }
}
