use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::rock::Shape;

const CLOSE: f64 = 1e-6;

pub(crate) fn seeded_cases() -> ProptestConfig {
    ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub(crate) fn vector(limit: f64) -> impl Strategy<Value = Vec2> {
    (-limit..limit, -limit..limit).prop_map(Vec2::from)
}

pub(crate) fn torus() -> impl Strategy<Value = Torus> {
    let side = || prop_oneof![200..2_000_u32, 200..=65_536_u32].prop_map(f64::from);
    (side(), side()).prop_map(|(width, height)| Torus::new(width, height))
}

fn polygon() -> impl Strategy<Value = Polygon> {
    (any::<u32>(), 5.0..64.0).prop_map(|(seed, radius)| Shape::seeded(seed, radius).outline)
}

fn square() -> [Vec2; 4] {
    [(0.0, 0.0), (2.0, 0.0), (2.0, 2.0), (0.0, 2.0)].map(Vec2::from)
}

/// A sweep's answer is right if the gap is closed then, and at no sample before.
fn check_sweep(answer: Option<f64>, gap_at: impl Fn(f64) -> f64) {
    let clear_until = answer.map_or(1.0, |fraction| fraction - CLOSE);
    let samples = (0..=200).map(|step| f64::from(step) / 200.0);
    assert!(
        samples.filter(|&at| at <= clear_until).all(|at| gap_at(at) > 0.0),
        "{answer:?} is late"
    );
    assert!(
        answer.is_none_or(|at| (0.0..=1.0).contains(&at) && gap_at(at) < CLOSE),
        "{answer:?} is early"
    );
}

fn gap_between(moving: &Polygon, at: Vec2, still: &Polygon) -> f64 {
    let moved = moving.map(|corner| corner + at);
    let straddles = |(a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)| {
        (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0
    };
    if moved.edges().any(|a| still.edges().any(|b| straddles(a, b) && straddles(b, a))) {
        return 0.0;
    }
    let gaps =
        moved.iter().map(|&c| still.distance(c)).chain(still.iter().map(|&c| moved.distance(c)));
    gaps.fold(f64::INFINITY, f64::min)
}

proptest! {
    #![proptest_config(seeded_cases())]

    #[test]
    fn wrap_gives_the_same_place_inside_the_arena(torus in torus(), pos in vector(1e7)) {
        let wrapped = torus.wrap(pos);
        let laps = (pos - wrapped) / torus.size();
        prop_assert!(wrapped.min_element() >= 0.0 && wrapped.cmplt(torus.size()).all());
        prop_assert!(laps.distance(laps.round()) < CLOSE);
        prop_assert_eq!(torus.wrap(wrapped), wrapped);
    }

    #[test]
    fn offset_is_the_shortest_way_there(torus in torus(), a in vector(1e5), b in vector(1e5)) {
        let offset = torus.offset(a, b);
        prop_assert!(offset.abs().cmple(torus.size() / 2.0 + CLOSE).all());
        prop_assert!(torus.wrap(a + offset).distance(torus.wrap(b)) < CLOSE);
        prop_assert!((torus.distance(a, torus.lerp(a, b, 0.25)) * 4.0 - offset.length()).abs() < CLOSE);
    }

    #[test]
    fn images_are_every_way_within_reach(torus in torus(), to in vector(1e3), reach in 0.0..2e3) {
        let laps = (-16..=16).flat_map(|y| (-16..=16).map(move |x| Vec2::new(x.into(), y.into())));
        let ways = laps.map(|lap| to + lap * torus.size());
        let expected: Vec<_> = ways.filter(|way| way.length() <= reach).collect();
        let found: Vec<_> = torus.images(Vec2::ZERO, to, reach).collect();
        prop_assert_eq!(found.len(), expected.len());
        prop_assert!(found.iter().zip(expected).all(|(a, b)| a.distance(b) < CLOSE));
    }

    #[test]
    fn grid_visits_every_near_point_once(
        (torus, min_side) in (torus(), 1.0..300.0),
        points in prop::collection::vec(vector(1_500.0), 0..200),
        (centre, reach) in (vector(3_000.0), vector(900.0).prop_map(Vec2::abs)),
    ) {
        let mut grid = Grid::default();
        grid.fill(torus, min_side, points.iter().map(|&point| torus.wrap(point)));
        let mut visits = vec![0; points.len()];
        grid.near(centre, reach, |index| visits[index] += 1);
        for (&point, visits) in points.iter().zip(visits) {
            let is_near = torus.offset(centre, point).abs().cmple(reach).all();
            prop_assert!(visits == 1 || visits == 0 && !is_near);
        }
    }

    #[test]
    fn distance_to_a_polygon_is_that_to_its_nearest_point(shape in polygon(), point in vector(99.0)) {
        let rim = shape.edges().flat_map(|(a, b)| (0..400).map(move |n| a.lerp(b, f64::from(n) / 400.0)));
        let nearest = rim.map(|on_rim| on_rim.distance(point)).fold(f64::INFINITY, f64::min);
        let fan: f64 = shape.edges().map(|(a, b)| (a - point).perp_dot(b - point).abs() / 2.0).sum();
        let inside = fan < shape.area() + CLOSE;
        prop_assert_eq!(shape.contains(point), inside);
        let expected = if inside { 0.0 } else { nearest };
        prop_assert!((shape.distance(point) - expected).abs() < 0.2);
    }

    #[test]
    fn sweeps_find_the_first_touch(
        (moving, still, radius) in (polygon(), polygon(), 1.0..40.0),
        (start, end) in (vector(150.0), vector(150.0)),
    ) {
        let (motion, at) = (end - start, |fraction| start.lerp(end, fraction));
        check_sweep(sweep::point_into_disc(start, motion, radius), |t| at(t).length() - radius);
        check_sweep(sweep::point_into_polygon(start, motion, &still), |t| still.distance(at(t)));
        check_sweep(sweep::disc_into_polygon(radius, start, motion, &still), |t| {
            still.distance(at(t)) - radius
        });
        check_sweep(sweep::polygon_into_polygon(&moving, start, motion, &still), |t| {
            gap_between(&moving, at(t), &still)
        });
    }

    #[test]
    fn way_apart_parts_shapes_that_touch(moving in polygon(), still in polygon(), angle in 0.0..7.0) {
        let start = direction(angle) * 200.0;
        let fraction = sweep::polygon_into_polygon(&moving, start, -start, &still).unwrap();
        let touching = start * (1.0 - fraction);
        let normal = sweep::way_apart(&moving, touching, &still);
        prop_assert!((gap_between(&moving, touching + normal, &still) - 1.0).abs() < CLOSE);
    }

    #[test]
    fn turn_between_is_the_shorter_way(from in -50.0..50.0, to in -50.0..50.0) {
        let turn = turn_between(from, to);
        prop_assert!(turn.abs() <= std::f64::consts::PI + CLOSE);
        prop_assert!(direction(from + turn).distance(direction(to)) < CLOSE);
    }
}

#[test]
fn wrap_never_gives_the_far_edge() {
    let torus = Torus::new(1600.0, 900.0);
    assert_eq!(torus.wrap(Vec2::new(-1e-20, 900.0)), Vec2::ZERO);
}

#[test]
fn grid_finds_a_point_exactly_on_a_cell_border_before_the_seam() {
    let mut grid = Grid::default();
    grid.fill(Torus::new(512.0, 512.0), 128.0, [Vec2::splat(384.0); 16].into_iter());
    let mut visits = 0;
    grid.near(Vec2::splat(-138.0), Vec2::splat(10.0), |_| visits += 1);
    assert_eq!(visits, 16);
}

#[test]
fn only_convex_counter_clockwise_corners_pass_the_check() {
    let [a, b, c, d] = square();
    let ring = |count: u32, step: u32| -> Vec<_> {
        let angle = |n| std::f64::consts::TAU * f64::from(n * step) / f64::from(count);
        (0..count).map(|n| direction(angle(n))).collect()
    };
    assert_eq!(Polygon::checked(&square()).map(|square| square.area()), Some(4.0));
    assert!(Polygon::checked(&ring(9, 1)).is_some());
    let dent = Vec2::new(1.5, 0.5);
    let bad = [
        vec![],
        vec![a, b],
        vec![d, c, b, a],
        vec![a, b, b, c],
        vec![a, b, c, dent],
        ring(5, 2),
        ring(10, 1),
    ];
    for corners in bad {
        assert_eq!(Polygon::checked(&corners), None, "{corners:?}");
    }
}
