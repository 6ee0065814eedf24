//! Convex polygons, small enough to live on the stack.

use super::Vec2;

pub const MAX_CORNERS: usize = 9;

/// A convex polygon, its corners counter-clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polygon {
    corners: [Vec2; MAX_CORNERS],
    count: usize,
}

impl Polygon {
    /// Takes the first [`MAX_CORNERS`] corners on trust. For corners from outside, see `checked`.
    #[inline]
    pub fn new(corners: impl IntoIterator<Item = Vec2>) -> Polygon {
        let mut polygon = Polygon { corners: [Vec2::ZERO; MAX_CORNERS], count: 0 };
        for (slot, corner) in polygon.corners.iter_mut().zip(corners) {
            *slot = corner;
            polygon.count += 1;
        }
        polygon
    }

    /// `None` unless there are 3 to [`MAX_CORNERS`] corners, convex and counter-clockwise.
    pub fn checked(corners: &[Vec2]) -> Option<Polygon> {
        let polygon = Polygon::new(corners.iter().copied());
        // Left turns alone would let a star through: every corner must be inside every edge.
        let encloses_the_rest = |(from, to): (Vec2, Vec2)| {
            let inside = corners.iter().filter(|&&c| (to - from).perp_dot(c - from) > 0.0);
            inside.count() == corners.len() - 2
        };
        let fits = (3..=MAX_CORNERS).contains(&corners.len());
        (fits && polygon.edges().all(encloses_the_rest)).then_some(polygon)
    }

    #[inline]
    pub fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        let corners = self.corners();
        let mut previous = corners.last().copied().unwrap_or_default();
        corners.iter().map(move |&corner| (std::mem::replace(&mut previous, corner), corner))
    }

    /// The image under a map that keeps a polygon convex and counter-clockwise.
    #[inline]
    pub fn map(&self, transform: impl Fn(Vec2) -> Vec2) -> Polygon {
        Polygon::new(self.corners().iter().copied().map(transform))
    }

    /// Turned about the origin, so that +x lands on the unit vector `facing`.
    #[inline]
    pub fn turned(&self, facing: Vec2) -> Polygon {
        self.map(|corner| facing.rotate(corner))
    }

    /// The distance from the origin to the farthest corner.
    pub fn radius(&self) -> f64 {
        self.corners().iter().map(|corner| corner.length_squared()).fold(0.0, f64::max).sqrt()
    }

    pub fn area(&self) -> f64 {
        self.edges().map(|(from, to)| from.perp_dot(to)).sum::<f64>() / 2.0
    }

    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        self.edges().all(|(from, to)| (to - from).perp_dot(point - from) >= 0.0)
    }

    /// Zero for a point inside.
    pub fn distance(&self, point: Vec2) -> f64 {
        if self.contains(point) {
            return 0.0;
        }
        let squared = |(from, to): (Vec2, Vec2)| {
            let edge = to - from;
            let along = ((point - from).dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
            point.distance_squared(from + edge * along)
        };
        self.edges().map(squared).fold(f64::INFINITY, f64::min).sqrt()
    }
}

impl std::ops::Deref for Polygon {
    type Target = [Vec2];

    fn deref(&self) -> &[Vec2] {
        self.corners()
    }
}
