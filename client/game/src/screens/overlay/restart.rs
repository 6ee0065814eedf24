//! A round in play restarts only once its key has been held, so that a slip of a finger costs nothing.

use macroquad::math::{Rect, vec2};

use crate::input::Action;
use crate::render::{Canvas, palette};
use crate::screens::keycaps::{self, Legend, Look};
use crate::screens::style;

const HOLD_SECONDS: f64 = 0.8;
/// So that a tap during a stall is still a tap.
const LONGEST_FRAME_SECONDS: f64 = 0.2;
/// Long enough to read, after a tap.
const LINGER_SECONDS: f64 = 1.5;
const SIZE: (f32, f32) = (260.0, 68.0);

#[derive(Debug, Default)]
pub(crate) struct RestartHold {
    held_for: f64,
    shown_for: f64,
}

impl RestartHold {
    pub fn press(&mut self) {
        *self = RestartHold { held_for: 0.0, shown_for: LINGER_SECONDS };
    }

    /// Says whether it has now been held for long enough.
    pub fn advance(&mut self, is_held: bool, seconds: f64) -> bool {
        let seconds = seconds.min(LONGEST_FRAME_SECONDS);
        self.held_for = if is_held { self.held_for + seconds } else { 0.0 };
        self.shown_for = (self.shown_for - seconds).max(0.0);
        self.held_for >= HOLD_SECONDS
    }

    pub fn draw(&self, canvas: &mut Canvas, legend: Legend) {
        if self.shown_for == 0.0 {
            return;
        }
        let panel = Rect { y: style::BELOW_HUD, ..style::centred(canvas, vec2(SIZE.0, SIZE.1)) };
        canvas.panel(panel, palette::WARNING);
        let look = Look { size: 18.0, key: palette::WARNING, text: palette::TEXT };
        let hint = legend.hint(&[Action::Restart], "Hold to restart");
        keycaps::draw_line(canvas, &[hint], panel.y + 24.0, look);
        let bar = Rect { y: panel.y + 51.0, h: 0.0, ..style::inset(panel, 24.0) };
        style::track(canvas, bar, (self.held_for / HOLD_SECONDS) as f32, palette::WARNING);
    }
}
