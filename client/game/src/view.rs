//! The part of the arena that a scene shows. Picture and sound are both placed by it.

use ejecta_session::scene::Scene;
use ejecta_shared::geometry::{Torus, Vec2};
use ejecta_shared::pilot::{EventKind, Id};
use ejecta_shared::rules::VIEW;

/// A ship that arrives this near to a side, or to the top or the foot, is on an edge or under the HUD.
const HARD_TO_SEE: Vec2 = Vec2::new(80.0, 150.0);
/// How far from the edges a pan leaves it.
const EASY_TO_SEE: Vec2 = Vec2::new(260.0, 220.0);
/// The share of a pan that is left falls by a factor of e in this long.
const PAN_SECONDS: f64 = 0.1;

/// A torus has no edge of its own, so the view slides round it to show a ship that arrives on one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pan {
    pub offset: Vec2,
    goal: Vec2,
    /// The viewer's own, as of the last scene.
    pursuer: Option<Id>,
}

impl Pan {
    pub fn advance(&mut self, scene: &Scene, seconds: f64) {
        let arrivals = scene.world.events.iter().filter_map(|event| match event.kind() {
            EventKind::Spawn { ship, .. } => Some((ship, scene.world.ship(ship)?.pos)),
            EventKind::Jump { ship, to, .. } => Some((ship, to)),
            _ => None,
        });
        let own = scene.own_pursuer();
        let known = std::mem::replace(&mut self.pursuer, own.map(|it| it.id));
        let new_pursuer = own.filter(|it| Some(it.id) != known).map(|it| it.pos);
        let arrivals = arrivals.filter(|&(ship, _)| scene.is_featured(ship)).map(|(_, pos)| pos);
        for pos in arrivals.chain(new_pursuer) {
            let view = View::of(scene, self.goal);
            let (offset, half) = (view.offset(pos), view.extent / 2.0);
            let room = (half - EASY_TO_SEE).max(Vec2::ZERO);
            let is_hidden = offset.abs().cmpgt(half - HARD_TO_SEE);
            self.goal += Vec2::select(is_hidden, offset - offset.clamp(-room, room), Vec2::ZERO);
        }
        self.offset = self.goal.lerp(self.offset, (-seconds / PAN_SECONDS).exp());
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub torus: Torus,
    pub centre: Vec2,
    pub extent: Vec2,
}

impl View {
    /// It follows the focus only along an axis on which the arena does not fit. Along the
    /// others it is `pan` away from the middle.
    pub fn of(scene: &Scene, pan: Vec2) -> View {
        let torus = scene.rules.torus();
        let centre = Vec2::select(
            torus.size().cmpgt(VIEW),
            scene.focus,
            torus.wrap(torus.size() / 2.0 + pan),
        );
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
