//! When a moving shape first touches a still one, in the plane.
//!
//! The still shape is at the origin. The other starts at `start` and moves by `motion`. An answer
//! is the fraction of that motion, from 0 (they already touch) to 1.

use super::{Polygon, Vec2};

/// The fractions of the motion at which no test so far has kept the shapes apart.
struct Window {
    opens: f64,
    closes: f64,
}

impl Window {
    const WHOLE: Window = Window { opens: 0.0, closes: 1.0 };

    /// Keeps the fractions `t` with `gap + rate * t <= 0`, and says whether any are left.
    #[inline]
    fn narrow(&mut self, gap: f64, rate: f64) -> bool {
        if rate < 0.0 {
            self.opens = self.opens.max(-gap / rate);
        } else if rate > 0.0 {
            self.closes = self.closes.min(-gap / rate);
        } else if gap > 0.0 {
            return false;
        }
        self.opens <= self.closes
    }

    /// Narrows to when `corners`, moving, reach behind every edge of `polygon`.
    fn reach_into(
        &mut self,
        polygon: &Polygon,
        corners: &[Vec2],
        start: Vec2,
        motion: Vec2,
    ) -> bool {
        polygon.edges().all(|(from, to)| {
            let outward = (from - to).perp();
            let deepest = least_along(outward, corners);
            self.narrow(deepest + outward.dot(start - from), outward.dot(motion))
        })
    }
}

/// A point against a disc; or, with the sum of their radii, a disc against a disc.
#[inline]
pub fn point_into_disc(start: Vec2, motion: Vec2, radius: f64) -> Option<f64> {
    let outside = start.length_squared() - radius * radius;
    if outside <= 0.0 {
        return Some(0.0);
    }
    let closing = -start.dot(motion);
    let discriminant = closing * closing - motion.length_squared() * outside;
    if closing <= 0.0 || discriminant < 0.0 {
        return None;
    }
    Some(outside / (closing + discriminant.sqrt())).filter(|&fraction| fraction <= 1.0)
}

pub fn point_into_polygon(start: Vec2, motion: Vec2, polygon: &Polygon) -> Option<f64> {
    let mut window = Window::WHOLE;
    window.reach_into(polygon, &[Vec2::ZERO], start, motion).then_some(window.opens)
}

/// Convex shapes are apart exactly when an edge of one has all of the other outside it.
pub fn polygon_into_polygon(
    moving: &Polygon,
    start: Vec2,
    motion: Vec2,
    still: &Polygon,
) -> Option<f64> {
    let mut window = Window::WHOLE;
    let touch = window.reach_into(still, moving, start, motion)
        && window.reach_into(moving, still, -start, -motion);
    touch.then_some(window.opens)
}

/// The disc's centre against the polygon grown by `radius`: edges moved out, corners rounded.
pub fn disc_into_polygon(radius: f64, start: Vec2, motion: Vec2, polygon: &Polygon) -> Option<f64> {
    if polygon.distance(start) <= radius {
        return Some(0.0);
    }
    let into_edge = |(from, to): (Vec2, Vec2)| {
        let edge = to - from;
        let outward = -edge.perp().normalize();
        let closing = -outward.dot(motion);
        let fraction = (outward.dot(start - from) - radius) / closing;
        let along = edge.dot(start + motion * fraction - from);
        let lands =
            (0.0..=1.0).contains(&fraction) && (0.0..=edge.length_squared()).contains(&along);
        (closing > 0.0 && lands).then_some(fraction)
    };
    let into_corner = |corner: &Vec2| point_into_disc(start - *corner, motion, radius);
    let edges = polygon.edges().filter_map(into_edge);
    edges.chain(polygon.iter().filter_map(into_corner)).reduce(f64::min)
}

/// The unit vector along which `moving`, placed `at`, is soonest clear of `still`. Where they just
/// touch, it is the normal of the contact.
pub fn way_apart(moving: &Polygon, at: Vec2, still: &Polygon) -> Vec2 {
    let widest_gap = |polygon: &Polygon, corners: &[Vec2], at: Vec2| {
        let gaps = polygon.edges().map(|(from, to)| {
            let outward = (from - to).perp().normalize_or(Vec2::X);
            (least_along(outward, corners) + outward.dot(at - from), outward)
        });
        gaps.fold((f64::NEG_INFINITY, Vec2::X), |best, gap| if gap.0 > best.0 { gap } else { best })
    };
    let (off_still, off_moving) = (widest_gap(still, moving, at), widest_gap(moving, still, -at));
    if off_still.0 >= off_moving.0 { off_still.1 } else { -off_moving.1 }
}

#[inline]
fn least_along(axis: Vec2, corners: &[Vec2]) -> f64 {
    let lengths = corners.iter().map(|corner| axis.dot(*corner));
    lengths.fold(f64::INFINITY, |least, length| if length < least { length } else { least })
}
