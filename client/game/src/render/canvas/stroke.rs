//! Anti-aliased, glowing lines. A segment is one quad, lit by each pixel's distance from it.

use std::f32::consts::TAU;

use macroquad::prelude::{Color, Vec2, Vec4, vec2};

use super::Canvas;
use super::mesh::{Ink, vertex};
use crate::render::shapes::regular;

const GLOW_STRENGTH: f32 = 0.75;
/// Past this share of its radius a glow is too faint to be worth its pixels.
const VISIBLE_GLOW: f32 = 0.86;
/// How far a joint may stick out, in widths.
const MITRE_LIMIT: f32 = 3.0;
/// A streak's triangle is this much wider than its head, so that it does not cut into the glow.
const STREAK_FLARE: f32 = 1.4;
/// A dot that reaches no farther than this, in pixels, is cheaper as one triangle than as two.
const SPECK_REACH: f32 = 6.0;
/// How far a chord may stray from its arc, in pixels.
const ARC_TOLERANCE: f32 = 0.35;
const MAX_ARC_STEPS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stroke {
    pub colour: Color,
    pub width: f32,
    /// How far the glow reaches from the middle of the line.
    pub glow: f32,
}

impl Stroke {
    pub const fn new(colour: Color, width: f32) -> Stroke {
        Stroke { colour, width, glow: 0.0 }
    }

    pub const fn glow(self, radius: f32) -> Stroke {
        Stroke { glow: radius, ..self }
    }

    /// With `share` of its opacity.
    pub const fn faded(self, share: f32) -> Stroke {
        Stroke { colour: self.colour.with_alpha(self.colour.a * share), ..self }
    }

    pub const fn scaled(self, factor: f32) -> Stroke {
        Stroke { width: self.width * factor, glow: self.glow * factor, ..self }
    }
}

/// A stroke in pixels.
#[derive(Clone, Copy)]
struct Pen {
    /// How far from the line anything is drawn.
    reach: f32,
    /// As the light shader wants it, but for the length.
    shape: Vec4,
}

/// An end of a segment.
#[derive(Clone, Copy)]
struct End {
    at: Vec2,
    colour: Color,
    /// The tangent of half the turn to its neighbour. With no neighbour it is rounded off.
    mitre: Option<f32>,
}

impl Canvas {
    pub(crate) fn line(&mut self, from: Vec2, to: Vec2, stroke: Stroke) {
        self.blended_line(from, to, stroke, stroke.colour);
    }

    /// A line that tapers and fades to nothing at its `tail`. It costs one triangle.
    pub(crate) fn streak(&mut self, head: Vec2, tail: Vec2, stroke: Stroke) {
        let (pen, span) = (self.pen(stroke), (tail - head) * self.scale);
        let along = span.try_normalize().unwrap_or(Vec2::X);
        let (half, reach) = (span.length().max(pen.reach) / 2.0, pen.reach);
        let shape = Vec4::new(half, pen.shape.y, pen.shape.z, pen.shape.w);
        let middle = head * self.scale + along * half;
        let corner = |uv, colour| vertex(middle + along.rotate(uv), uv, colour, shape);
        let triangle = [
            corner(vec2(-half - reach, -reach * STREAK_FLARE), stroke.colour),
            corner(vec2(-half - reach, reach * STREAK_FLARE), stroke.colour),
            corner(vec2(half + reach, 0.0), stroke.colour.with_alpha(0.0)),
        ];
        self.batches.fan(Ink::Light, triangle.into_iter());
    }

    /// A line whose colour turns into `last`.
    pub(crate) fn blended_line(&mut self, from: Vec2, to: Vec2, stroke: Stroke, last: Color) {
        let end = |at, colour| End { at, colour, mitre: None };
        self.segment(end(from, stroke.colour), end(to, last), self.pen(stroke));
    }

    pub(crate) fn dot(&mut self, at: Vec2, stroke: Stroke) {
        let (pen, centre) = (self.pen(stroke), at * self.scale);
        if pen.reach > SPECK_REACH {
            return self.line(at, at, stroke);
        }
        let triangle = regular::<3>(Vec2::ZERO, 2.0 * pen.reach, 0.0).into_iter();
        self.batches
            .fan(Ink::Light, triangle.map(|uv| vertex(centre + uv, uv, stroke.colour, pen.shape)));
    }

    /// A soft light with no core.
    pub(crate) fn halo(&mut self, at: Vec2, radius: f32, colour: Color) {
        let glow = (radius * self.scale).max(1.0);
        let pen = Pen { reach: glow * VISIBLE_GLOW, shape: Vec4::new(0.0, 0.0, glow.recip(), 1.0) };
        let end = End { at, colour, mitre: None };
        self.segment(end, end, pen);
    }

    pub(crate) fn path(&mut self, points: &[Vec2], stroke: Stroke) {
        self.joined(points.len(), false, |index| points[index], stroke);
    }

    pub(crate) fn outline(&mut self, corners: &[Vec2], stroke: Stroke) {
        self.joined(corners.len(), true, |index| corners[index], stroke);
    }

    pub(crate) fn circle(&mut self, centre: Vec2, radius: f32, stroke: Stroke) {
        let steps = self.arc_steps(radius, TAU).max(6);
        let point = |step| centre + Vec2::from_angle(step as f32 * TAU / steps as f32) * radius;
        self.joined(steps, true, point, stroke);
    }

    /// Angles run clockwise from the right, in radians.
    pub(crate) fn arc(
        &mut self,
        centre: Vec2,
        radius: f32,
        start: f32,
        sweep: f32,
        stroke: Stroke,
    ) {
        let steps = self.arc_steps(radius, sweep.abs());
        let angle = |step| start + sweep * step as f32 / steps as f32;
        let point = |step| centre + Vec2::from_angle(angle(step)) * radius;
        self.joined(steps + 1, false, point, stroke);
    }

    fn arc_steps(&self, radius: f32, sweep: f32) -> usize {
        let per_radian = (radius * self.scale / (8.0 * ARC_TOLERANCE)).sqrt();
        ((sweep * per_radian).ceil() as usize).clamp(1, MAX_ARC_STEPS)
    }

    fn pen(&self, stroke: Stroke) -> Pen {
        let core = (stroke.width * self.scale + 1.0) / 2.0;
        let glow = core.max(stroke.glow * self.scale);
        let strength = if stroke.glow > 0.0 { GLOW_STRENGTH } else { 0.0 };
        Pen {
            reach: core.max(glow * VISIBLE_GLOW),
            shape: Vec4::new(0.0, core, glow.recip(), strength),
        }
    }

    /// Neighbours meet on the bisector of their corner, so that no pixel is lit twice.
    fn joined(
        &mut self,
        count: usize,
        closed: bool,
        point: impl Fn(usize) -> Vec2,
        stroke: Stroke,
    ) {
        if count < 2 {
            return;
        }
        let end = |index: usize| {
            let at = point(index);
            let mitre = (closed || (1..count - 1).contains(&index)).then(|| {
                let into = (at - point((index + count - 1) % count)).normalize_or_zero();
                let out = (point((index + 1) % count) - at).normalize_or_zero();
                let tangent = into.perp_dot(out) / (1.0 + into.dot(out)).max(f32::EPSILON);
                tangent.clamp(-MITRE_LIMIT, MITRE_LIMIT)
            });
            End { at, colour: stroke.colour, mitre }
        };
        let (pen, mut from) = (self.pen(stroke), end(0));
        for index in 1..count + usize::from(closed) {
            let to = end(index % count);
            self.segment(from, to, pen);
            from = to;
        }
    }

    #[inline]
    fn segment(&mut self, from: End, to: End, pen: Pen) {
        let span = (to.at - from.at) * self.scale;
        let middle = from.at * self.scale + span / 2.0;
        let (half, along) = (span.length() / 2.0, span.try_normalize().unwrap_or(Vec2::X));
        let shape = Vec4::new(half, pen.shape.y, pen.shape.z, pen.shape.w);
        let narrowing = from.mitre.unwrap_or(0.0) + to.mitre.unwrap_or(0.0);
        let corner = |end: End, way: f32, side: f32| {
            // Inside a tight bend, the two bisectors cross before the glow has run out.
            let closing = narrowing * side;
            let depth = if closing > 0.0 { pen.reach.min(2.0 * half / closing) } else { pen.reach };
            let beyond = end.mitre.map_or(pen.reach, |mitre| -mitre * side * depth);
            let uv = vec2(way * (half + beyond), side * depth);
            vertex(middle + along.rotate(uv), uv, end.colour, shape)
        };
        let quad = [
            corner(from, -1.0, -1.0),
            corner(to, 1.0, -1.0),
            corner(to, 1.0, 1.0),
            corner(from, -1.0, 1.0),
        ];
        self.batches.fan(Ink::Light, quad.into_iter());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::palette::TEXT;

    #[test]
    fn neighbouring_segments_share_their_joint() {
        let mut canvas = Canvas::new();
        let bend = [vec2(0.0, 0.0), vec2(100.0, 0.0), vec2(130.0, 80.0)];
        canvas.path(&bend, Stroke::new(TEXT, 2.0).glow(8.0));
        let marks = canvas.marks();
        assert!(marks[1].0.abs_diff_eq(marks[4].0, 1e-3));
        assert!(marks[2].0.abs_diff_eq(marks[7].0, 1e-3));
    }

    #[test]
    fn repeated_points_and_hairpins_stay_close_to_the_line() {
        let mut canvas = Canvas::new();
        let stroke = Stroke::new(TEXT, 2.0).glow(8.0);
        canvas.outline(&[Vec2::ZERO, Vec2::ZERO, vec2(9.0, 0.0), vec2(0.0, 0.01)], stroke);
        canvas.circle(Vec2::ZERO, 0.0, stroke);
        canvas.path(&[], stroke);
        assert!(canvas.marks().iter().all(|(at, _)| at.length() < 40.0));
    }
}
