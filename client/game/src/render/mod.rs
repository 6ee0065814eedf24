//! The picture. It is drawn from a [`Scene`] alone, and decides nothing about the game.

mod ai_debug;
mod backdrop;
mod camera;
mod canvas;
mod contest;
mod drawings;
mod earth;
mod effects;
mod figures;
mod frame;
mod hangar;
mod headline;
mod hud;
mod introductions;
mod labels;
mod leaders;
mod logo;
mod markers;
mod marks;
pub(crate) mod palette;
mod particles;
mod pursuers;
mod radar;
mod reward;
mod rocks;
mod salvage;
mod shapes;
mod ships;
#[cfg(test)]
mod tests;
mod threats;

use backdrop::Backdrop;
use camera::Camera;
pub(crate) use canvas::{Align, Stroke, TextStyle};
pub use canvas::{Canvas, GraphicsError, window_pixels};
pub(crate) use earth::{
    ENDING_SECONDS, LAST_WORDS_SECONDS, SUMMARY_DELAY_SECONDS, ending, shows_ending,
};
use effects::Effects;
use ejecta_session::scene::Scene;
use ejecta_shared::geometry::Vec2 as Place;
pub(crate) use figures::{accuracy, clock, grouped, percent};
use frame::Frame;
pub use hangar::Ring;
pub(crate) use hangar::draw_emblem;
use hud::Dashboard;
use labels::Labels;
pub(crate) use leaders::ranking;
pub(crate) use logo::draw_logo;
use macroquad::prelude::Vec2;
use rocks::Rocks;
use serde::{Deserialize, Serialize};

use crate::view::{Pan, View};
use crate::waves::WaveWatcher;

/// A longer frame counts as this long, so that a stall throws no burst of particles.
const MAX_FRAME_SECONDS: f32 = 0.25;
/// A view that moves farther than this in one frame has cut to another place.
const CUT_DISTANCE: f64 = 250.0;

/// The player's choice of effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct EffectSettings {
    pub shake: bool,
    /// Bursts of light, and everything that pulses or flickers.
    pub flashes: bool,
    pub quality: Quality,
}

impl Default for EffectSettings {
    fn default() -> EffectSettings {
        EffectSettings { shake: true, flashes: true, quality: Quality::Normal }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    #[default]
    Normal,
    /// Clouds, the whole grid, a wider glow, more shock waves and twice the sparks.
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hud {
    Shown,
    /// Ships keep their names.
    Hidden,
    /// The same, with the ring. The view stays still, so that no list covers the ring.
    Hangar(Ring),
}

/// Draws scenes, and keeps what outlasts one: particles, shake and fades.
pub struct Renderer {
    clock: f64,
    /// Of the last frame's view.
    centre: Option<Place>,
    pub(crate) pan: Pan,
    backdrop: Backdrop,
    rocks: Rocks,
    event_effects: Effects,
    labels: Labels,
    dashboard: Dashboard,
    waves: WaveWatcher,
}

impl Default for Renderer {
    fn default() -> Renderer {
        Renderer::new()
    }
}

impl Renderer {
    pub fn new() -> Renderer {
        Renderer {
            clock: 0.0,
            centre: None,
            pan: Pan::default(),
            backdrop: Backdrop::new(),
            rocks: Rocks::default(),
            event_effects: Effects::new(),
            labels: Labels::default(),
            dashboard: Dashboard::default(),
            waves: WaveWatcher::default(),
        }
    }

    /// Forgets the past, for another game or a seek in a replay.
    pub(crate) fn reset(&mut self) {
        *self = Renderer::new();
    }

    /// Paints the whole canvas. With no `seconds` since the last frame, everything stands still
    /// and the scene's events are taken to have been shown already.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        scene: &Scene,
        seconds: f32,
        effects: &EffectSettings,
        hud: Hud,
    ) {
        let seconds = if seconds > 0.0 { seconds.min(MAX_FRAME_SECONDS) } else { 0.0 };
        self.clock += f64::from(seconds);
        let shake = if effects.shake { self.event_effects.shake(self.clock) } else { Vec2::ZERO };
        if matches!(hud, Hud::Hangar(_)) {
            self.pan = Pan::default();
        } else if seconds > 0.0 {
            self.pan.advance(scene, seconds.into());
        }
        let camera = Camera::new(View::of(scene, self.pan.offset), canvas.size(), shake);
        let frame = Frame { scene, camera, effects: *effects, clock: self.clock };
        if seconds > 0.0 {
            self.advance(&frame, seconds);
        }
        self.draw_arena(canvas, &frame);
        if let Hud::Hangar(ring) = hud {
            ring.draw(canvas, &frame);
        } else if hud == Hud::Shown {
            if frame.camera.view.scrolls() {
                let radar = radar::draw(canvas, &frame);
                markers::draw(canvas, &frame, radar);
            }
            self.dashboard.draw(canvas, &frame, self.waves.cleared());
        }
    }

    fn advance(&mut self, frame: &Frame, seconds: f32) {
        let view = frame.camera.view;
        let moved = self.centre.replace(view.centre).map(|last| -view.offset(last));
        let cut = moved.is_none_or(|moved| moved.length() > CUT_DISTANCE);
        self.backdrop.scroll(moved.unwrap_or_default());
        self.event_effects.advance(frame, &self.rocks, seconds, cut);
        self.rocks.update(&frame.scene.world.rocks, view.torus, seconds, cut);
        self.waves.advance(frame.scene, seconds);
        if let Some(cleared) = self.waves.cleared() {
            self.event_effects.celebrate(frame, cleared.age - seconds..cleared.age);
        }
        self.dashboard.advance(frame.scene, self.waves.cleared(), seconds);
    }

    /// From the back to the front: no debris covers anything that kills.
    fn draw_arena(&mut self, canvas: &mut Canvas, frame: &Frame) {
        let particles = &self.event_effects.particles;
        self.backdrop.draw(canvas, frame, particles);
        particles.draw(canvas, frame);
        self.rocks.draw(canvas, frame);
        ai_debug::draw(canvas, frame);
        drawings::draw(canvas, frame);
        particles.draw_scores(canvas, frame);
        pursuers::draw_lines(canvas, frame);
        salvage::draw(canvas, frame);
        self.labels.draw(canvas, frame);
        ships::draw(canvas, frame);
        threats::draw(canvas, frame);
        backdrop::draw_letterbox(canvas, frame.camera.port);
    }
}
