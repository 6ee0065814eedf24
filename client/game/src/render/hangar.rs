//! The hangar's ring, which a pilot flies into to get ready, and the ship that stands for a pilot.

use std::f32::consts::{FRAC_PI_2, TAU};

use ejecta_shared::protocol::hangar::{RING_CENTRE, RING_RADIUS};
use macroquad::prelude::{Color, Vec2};

use super::frame::Frame;
use super::shapes::Pose;
use super::{Align, Canvas, Stroke, TextStyle, palette, ships};

const DASHES: usize = 12;
/// Past this many pilots, the ring's arcs would be too short to count.
const MOST_ARCS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ring {
    /// The viewer is ready, or has no need to be.
    pub is_lit: bool,
    pub ready: usize,
    pub pilots: usize,
}

impl Ring {
    /// It has an arc for each pilot, lit once they are ready.
    pub(super) fn draw(self, canvas: &mut Canvas, frame: &Frame) {
        let (radius, arcs) = (RING_RADIUS as f32 * frame.camera.zoom, self.pilots.min(MOST_ARCS));
        let colour = if self.is_lit { palette::GOOD } else { palette::WARNING };
        let pulse = if self.is_lit { 1.0 } else { frame.pulse(0.7) };
        for at in frame.camera.images(RING_CENTRE, RING_RADIUS) {
            canvas.halo(at, 1.6 * radius, colour.with_alpha(0.12 + 0.14 * pulse));
            let step = TAU / DASHES as f32;
            for dash in 0..DASHES {
                let (start, stroke) = (frame.spin(0.05), frame.plain(colour, 2.0).faded(0.45));
                canvas.arc(at, 1.16 * radius, start + step * dash as f32, step / 2.0, stroke);
            }
            let (step, gap) = (TAU / arcs as f32, if arcs > 1 { 0.12 } else { 0.0 });
            for arc in 0..arcs {
                let stroke = if arc < self.ready * arcs / self.pilots {
                    frame.neon(palette::GOOD, 5.0, 10.0)
                } else {
                    frame.neon(palette::WARNING, 2.0, 6.0).faded(0.5 + 0.4 * pulse)
                };
                let start = step * arc as f32 - FRAC_PI_2 + gap / 2.0;
                canvas.arc(at, radius, start, step - gap, stroke);
            }
            let size = (0.3 * radius).max(13.0);
            let style = TextStyle::new(size, colour).bold().spaced(0.1).align(Align::Centre);
            canvas.text("READY", at - Vec2::Y * 0.55 * size, style);
            let count = format!("{} of {}", self.ready, self.pilots);
            let style = TextStyle::new(size, palette::TEXT).align(Align::Centre);
            canvas.text(&count, at + Vec2::Y * 0.7 * size, style);
        }
    }
}

/// Nose up. At a `scale` of 1 it is as large as in an arena.
pub(crate) fn draw_emblem(canvas: &mut Canvas, at: Vec2, scale: f32, colour: Color) {
    let pose = Pose { at, ahead: Vec2::NEG_Y * scale };
    let hull = ships::outline().map(|corner| pose.place(corner));
    canvas.outline(&hull, Stroke::new(colour, 1.0 + 0.7 * scale).glow(5.0 * scale));
}
