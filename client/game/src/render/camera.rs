//! Where in the window the view is drawn.

use ejecta_shared::geometry::Vec2 as Place;
use ejecta_shared::rules::VIEW;
use macroquad::prelude::{Rect, Vec2, vec2};

use crate::view::View;

/// A small arena is enlarged to fill the window, but by no more than this.
const MAX_ENLARGEMENT: f64 = 2.0;
/// How often a long line is repeated in a small arena, at most.
const MAX_IMAGES: usize = 64;
/// More than half the longest laser. It bounds the search for images.
const MAX_RADIUS: f64 = 5_120.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    pub view: View,
    /// The part of the canvas that shows the arena.
    pub port: Rect,
    /// Canvas units to the world unit.
    pub zoom: f32,
    /// Where the view's centre is drawn.
    origin: Vec2,
}

impl Camera {
    /// `shake` is in world units.
    pub fn new(view: View, canvas: Vec2, shake: Vec2) -> Camera {
        let fit =
            |extent: Place| (Place::new(canvas.x.into(), canvas.y.into()) / extent).min_element();
        let zoom = fit(view.extent).min(fit(VIEW) * MAX_ENLARGEMENT) as f32;
        let size = flipped(view.extent).abs() * zoom;
        let corner = (canvas - size) / 2.0;
        let port = Rect::new(corner.x, corner.y, size.x, size.y);
        Camera { view, port, zoom, origin: canvas / 2.0 + shake * zoom }
    }

    /// A world vector on the canvas.
    #[inline]
    pub fn span(&self, vector: Place) -> Vec2 {
        flipped(vector) * self.zoom
    }

    /// Where on the canvas something is that lies `offset` from the view's centre.
    #[inline]
    pub fn place(&self, offset: Place) -> Vec2 {
        self.origin + self.span(offset)
    }

    /// Everywhere that something within `radius` of `pos` shows: on a seam, on both sides.
    #[inline]
    pub fn images(&self, pos: Place, radius: f64) -> impl Iterator<Item = Vec2> {
        let bounds = self.view.extent / 2.0 + radius.min(MAX_RADIUS);
        let images = self.view.torus.images(self.view.centre, pos, bounds.length());
        images
            .filter(move |image| image.abs().cmple(bounds).all())
            .take(MAX_IMAGES)
            .map(|image| self.place(image))
    }

    /// Both ends of each image of a line that is not wrapped.
    pub fn lines(&self, from: Place, to: Place, margin: f64) -> impl Iterator<Item = [Vec2; 2]> {
        let half = (to - from) / 2.0;
        let middles = self.images(from + half, half.abs().max_element() + margin);
        middles.map(move |middle| [middle - self.span(half), middle + self.span(half)])
    }
}

/// The world's y points up, and the canvas's down.
#[inline]
pub(super) fn flipped(vector: Place) -> Vec2 {
    vec2(vector.x as f32, -vector.y as f32)
}
