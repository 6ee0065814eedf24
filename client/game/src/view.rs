//! The part of the arena that a scene shows. Picture and sound are both placed by it.

use ejecta_session::scene::Scene;
use ejecta_shared::geometry::{Torus, Vec2};
use ejecta_shared::rules::VIEW;

#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub torus: Torus,
    pub centre: Vec2,
    pub extent: Vec2,
}

impl View {
    /// It follows the focus only along an axis on which the arena does not fit.
    pub fn of(scene: &Scene) -> View {
        let torus = scene.rules.torus();
        let centre = Vec2::select(torus.size().cmpgt(VIEW), scene.focus, torus.size() / 2.0);
        View { torus, centre, extent: torus.size().min(VIEW) }
    }

    pub fn scrolls(&self) -> bool {
        self.extent != self.torus.size()
    }

    /// The shortest way from the centre to `pos`.
    pub fn offset(&self, pos: Vec2) -> Vec2 {
        self.torus.offset(self.centre, pos)
    }

    pub fn contains(&self, pos: Vec2) -> bool {
        self.distance_outside(pos) == 0.0
    }

    /// How far outside the view `pos` is.
    pub fn distance_outside(&self, pos: Vec2) -> f64 {
        (self.offset(pos).abs() - self.extent / 2.0).max(Vec2::ZERO).length()
    }
}
