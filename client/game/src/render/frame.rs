//! What every part of the picture is drawn from.

use ejecta_session::scene::Scene;
use ejecta_shared::pilot::{Id, ShipView};
use macroquad::prelude::Color;

use super::camera::Camera;
use super::{EffectSettings, Quality, Stroke, palette};

/// How much farther light spreads at high quality.
const RICH_GLOW: f32 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub scene: &'a Scene,
    pub camera: Camera,
    pub effects: EffectSettings,
    /// Seconds of animation so far.
    pub clock: f64,
}

impl Frame<'_> {
    /// A glowing stroke, measured in world units.
    pub fn neon(&self, colour: Color, width: f32, glow: f32) -> Stroke {
        let spread = if self.is_rich() { RICH_GLOW } else { 1.0 };
        Stroke::new(colour, width).glow(glow * spread).scaled(self.camera.zoom)
    }

    /// A stroke with no glow, measured in world units.
    pub fn plain(&self, colour: Color, width: f32) -> Stroke {
        Stroke::new(colour, width).scaled(self.camera.zoom)
    }

    pub fn is_rich(&self) -> bool {
        self.effects.quality == Quality::High
    }

    /// The angle of something that turns `hertz` times a second.
    pub fn spin(&self, hertz: f64) -> f32 {
        ((self.clock * hertz).fract() * std::f64::consts::TAU) as f32
    }

    /// Swings between 0 and 1, or rests at 1 when flashes are off.
    pub fn pulse(&self, hertz: f64) -> f32 {
        if self.effects.flashes { 0.5 + 0.5 * self.spin(hertz).sin() } else { 1.0 }
    }

    pub fn colour_of(&self, ship: Id) -> Color {
        self.scene.pilot(ship).map_or(palette::DIM, |entry| palette::seat(entry.seat))
    }

    /// The viewer's ship, while it flies.
    pub fn own_ship(&self) -> Option<&ShipView> {
        self.scene.world.ship(self.scene.you?).filter(|ship| ship.alive)
    }

    /// Other pilots' points would only clutter the view of someone who has a ship to mind.
    pub fn shows_scores_of(&self, ship: Id) -> bool {
        self.scene.is_featured(ship) || self.scene.you.or(self.scene.followed).is_none()
    }
}
