//! The step against plain geometry that shares no code with it: every image, in small steps.

use ejecta_shared::rules::{Collisions, PlacedPursuer, PlacedRock, PlacedSaucer, PlacedShip};
use ejecta_shared::state::Missile;
use ejecta_shared::trajectory::Trajectory;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const SAMPLES: u32 = 120;
const ARENAS: [(u32, u32); 4] = [(1600, 900), (200, 200), (200, 3000), (65_536, 65_536)];

/// The corners of an outline, or the centre of a disc.
#[derive(Debug)]
struct Body {
    corners: Vec<Vec2>,
    radius: f64,
    vel: Vec2,
}

impl Body {
    fn rock(rock: &Rock, world: &World) -> Body {
        let corners =
            rock.outline_at(world.tick).iter().map(|c| *c + rock.trajectory.origin).collect();
        Body { corners, radius: 0.0, vel: rock.trajectory.vel }
    }

    fn ship(ship: &Ship) -> Body {
        let turn = Vec2::from_angle(ship.flight.heading.radians());
        let hull = [(16.0, 0.0), (-10.0, 10.0), (-10.0, -10.0)];
        let corners = hull.map(|corner| turn.rotate(corner.into()) + ship.flight.pos).into();
        Body { corners, radius: 0.0, vel: ship.flight.vel }
    }

    fn disc(pos: Vec2, radius: f64, vel: Vec2) -> Body {
        Body { corners: vec![pos], radius, vel }
    }

    fn edges(&self, shift: Vec2) -> impl Iterator<Item = (Vec2, Vec2)> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(move |(a, b)| (*a + shift, *b + shift))
    }

    fn contains(&self, point: Vec2) -> bool {
        self.corners.len() > 2
            && self.edges(Vec2::ZERO).all(|(a, b)| (b - a).perp_dot(point - a) >= 0.0)
    }

    /// The gap to `other` when that is moved by `shift`.
    fn gap(&self, other: &Body, shift: Vec2) -> f64 {
        if self.contains(other.corners[0] + shift) || other.contains(self.corners[0] - shift) {
            return 0.0;
        }
        let pairs = self.edges(Vec2::ZERO).flat_map(|a| other.edges(shift).map(move |b| (a, b)));
        let between = pairs.map(|(a, b)| segment_gap(a, b)).fold(f64::INFINITY, f64::min);
        (between - self.radius - other.radius).max(0.0)
    }

    /// Whether they touch in the coming tick. `None` if the samples are too coarse to tell.
    fn touches(&self, other: &Body, arena: Vec2) -> Option<bool> {
        let step = (other.vel - self.vel) / 60.0 / f64::from(SAMPLES);
        let shifts =
            laps(arena).flat_map(|lap| (0..=SAMPLES).map(move |n| lap + step * f64::from(n)));
        let near =
            shifts.filter(|&shift| self.corners[0].distance(other.corners[0] + shift) < 260.0);
        let least = near.map(|shift| self.gap(other, shift)).fold(f64::INFINITY, f64::min);
        (least == 0.0 || least > step.length()).then_some(least == 0.0)
    }
}

fn laps(arena: Vec2) -> impl Iterator<Item = Vec2> {
    let most = (600.0 / arena.min_element()) as i32 + 2;
    (-most..=most)
        .flat_map(move |x| (-most..=most).map(move |y| Vec2::new(x.into(), y.into()) * arena))
}

/// The fraction of the first segment at which it crosses the second.
fn crossing((a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)) -> Option<f64> {
    let [along, across] =
        [d - c, b - a].map(|edge| (c - a).perp_dot(edge) / (b - a).perp_dot(d - c));
    ((0.0..=1.0).contains(&along) && (0.0..=1.0).contains(&across)).then_some(along)
}

fn segment_gap(first: (Vec2, Vec2), second: (Vec2, Vec2)) -> f64 {
    let to_segment = |point: Vec2, (a, b): (Vec2, Vec2)| {
        let along = (point - a).dot(b - a) / (b - a).length_squared().max(1e-12);
        point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
    };
    let ends = [(first.0, second), (first.1, second), (second.0, first), (second.1, first)];
    let nearest =
        ends.map(|(end, segment)| to_segment(end, segment)).into_iter().fold(f64::MAX, f64::min);
    if crossing(first, second).is_some() { 0.0 } else { nearest }
}

fn vector(limit: f64) -> impl Strategy<Value = Vec2> {
    (-limit..limit, -limit..limit).prop_map(Vec2::from)
}

/// A place near the corner where all four seams meet, and a velocity, slow or fast.
fn motion() -> impl Strategy<Value = (Vec2, Vec2)> {
    (vector(55.0), prop_oneof![vector(200.0), vector(6_000.0)])
}

fn rock((pos, vel): (Vec2, Vec2), radius: f64) -> PlacedRock {
    PlacedRock { pos, vel, radius: Some(radius), ..PlacedRock::default() }
}

fn scene(arena: usize, seed: u64, place: impl FnOnce(&mut Rules)) -> Scene {
    let mut rules = Rules::clone(&rules(""));
    (rules.arena.width, rules.arena.height) = ARENAS[arena];
    place(&mut rules);
    Scene::of(World::new(rules.into(), seed, &[]))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ship_dies_exactly_when_something_touches_it(
        (arena, seed, kind) in (0..4_usize, any::<u64>(), 0..5),
        ((pos, vel), heading) in (motion(), 0.0..360.0),
        (other, radius) in (motion(), 5.0..64.0),
    ) {
        let mut scene = scene(arena, seed, |rules| {
            rules.place.ship.push(PlacedShip { pos, vel, heading, ..PlacedShip::default() });
            let (pos, vel) = other;
            match kind {
                0 => rules.place.pursuer.push(PlacedPursuer { pos, vel }),
                1 => rules.place.saucer.push(PlacedSaucer { pos, vel, ..PlacedSaucer::default() }),
                _ => rules.place.rock.push(rock(other, radius)),
            }
        });
        let world = &scene.world;
        let threat = match kind {
            0 => Body::disc(world.pursuers[0].motion.pos, 12.0, other.1),
            1 => Body::disc(world.saucers[0].trajectory.origin, 22.0, other.1),
            _ => Body::rock(&scene.rocks()[0], world),
        };
        if let Some(touches) = Body::ship(scene.ship(0)).touches(&threat, world.torus.size()) {
            prop_assert_eq!(scene.run(1).ship(0).alive, !touches);
        }
    }

    #[test]
    fn rock_breaks_exactly_when_something_touches_it(
        (arena, seed, kind) in (0..4_usize, any::<u64>(), 0..3),
        (first, second, radius) in (motion(), motion(), 5.0..64.0),
    ) {
        let mut scene = scene(arena, seed, |rules| {
            rules.place.rock.push(rock(first, radius));
            match kind {
                0 => rules.place.pursuer.push(PlacedPursuer { pos: second.0, vel: second.1 }),
                1 => rules.place.rock.push(rock(second, 20.0)),
                _ => {}
            }
            rules.rocks.collisions = Collisions::Shatter;
        });
        let world = &mut scene.world;
        let line = Trajectory::new(world.torus, second.0, second.1, world.tick);
        let other = match kind {
            0 => Body::disc(world.pursuers[0].motion.pos, 12.0, second.1),
            1 => Body::rock(&world.field.rocks()[1], world),
            _ => {
                let missile = Missile { id: world.ids.next(), by: Id(0), trajectory: line };
                world.missiles.push(missile);
                Body::disc(line.origin, 0.0, line.vel)
            }
        };
        let (target, size) = (Body::rock(&world.field.rocks()[0], world), world.torus.size());
        let apart = laps(size).all(|lap| target.gap(&other, lap) > 0.0);
        let must_shatter = apart && first.1.distance(second.1) > 101.0;
        if let Some(touches) = target.touches(&other, size).filter(|_| kind != 1 || must_shatter) {
            prop_assert_eq!(scene.run(1).breaks() > 0, touches);
        }
    }

    #[test]
    fn laser_stops_at_the_nearest_edge_of_any_image(
        (arena, seed) in (0..4_usize, any::<u64>()),
        (pos, heading) in (vector(100.0), 0.0..360.0),
        rocks in prop::collection::vec((vector(400.0), 5.0..64.0), 1..90),
    ) {
        let mut scene = scene(arena, seed, |rules| {
            rules.place.ship.push(PlacedShip { pos, heading, ..PlacedShip::default() });
            let kept = if arena == 1 { 2 } else { rocks.len() };
            let placed = rocks.iter().take(kept).map(|&(pos, radius)| rock((pos, Vec2::ZERO), radius));
            rules.place.rock.extend(placed);
        });
        let (flight, size) = (scene.ship(0).flight, scene.world.torus.size());
        let beam = (flight.pos, flight.pos + Vec2::from_angle(flight.heading.radians()) * 400.0);
        let hits = scene.rocks().iter().filter_map(|rock| {
            let body = Body::rock(rock, &scene.world);
            let inside = laps(size).any(|lap| body.contains(flight.pos - lap));
            let edges = laps(size).flat_map(|lap| body.edges(lap));
            let nearest = edges.filter_map(|edge| crossing(beam, edge)).reduce(f64::min);
            Some((if inside { 0.0 } else { nearest? }, rock.id))
        });
        let expected = hits.min_by(|a, b| a.0.total_cmp(&b.0));
        let (hit, span) = scene.hold(0, Input::new(0.0, 0.0, true)).run(1).first_beam();
        prop_assert_eq!(hit, expected.map(|(_, id)| id));
        prop_assert!((span.length() - 400.0 * expected.map_or(1.0, |(at, _)| at)).abs() < 1e-6);
    }
}

#[test]
fn missiles_find_every_ship_in_a_crowd() {
    let ship =
        |n| format!("{{ pos = [{}, {}], vel = [0, {}] }},", 200 + n * 40, n * 22, n * 100 - 1_500);
    let ships: String = (0..30).map(ship).collect();
    let crowd = Scene::new(&format!("place.ship = [{ships}]"));
    for index in 0..30 {
        let mut scene = crowd.clone();
        let (flight, world) = (scene.ship(index).flight, &mut scene.world);
        let line = Trajectory::new(
            world.torus,
            flight.pos + flight.stride() + Vec2::Y * 90.0,
            Vec2::Y * -5_400.0,
            world.tick,
        );
        world.missiles.push(Missile { id: world.ids.next(), by: Id(0), trajectory: line });
        assert!(!scene.run(1).ship(index).alive);
    }
}
