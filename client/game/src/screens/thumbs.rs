//! The controls of a touch screen: where they are, and how they look.

use std::f32::consts::{FRAC_PI_2, TAU};

use ejecta_session::scene::Scene;
use ejecta_shared::flight::HYPERSPACE_TICKS;
use ejecta_shared::time::seconds;
use macroquad::color::Color;
use macroquad::math::{Rect, Vec2, vec2};

use super::style;
use crate::input::{Action, Fingers, STICK_RADIUS, THRUST_RADIUS, TouchButton, TouchLayout};
use crate::render::{Align, Canvas, Stroke, TextStyle, palette};

/// What a row of buttons takes of the window's foot.
pub(super) const FOOT: f32 = 64.0;
const WIDEST_IN_FOOT: f32 = 210.0;
pub(super) const ICON_SIDE: f32 = 54.0;
/// On an upright phone: clear of the controls of flight, and of the chat.
const ABOVE_THUMBS: f32 = 250.0;
/// Below the wave and its rocks.
const ICONS_TOP: f32 = 72.0;
/// From the bottom right corner to the middle, and the radius.
const FIRE: (Vec2, f32) = (vec2(76.0, 100.0), 52.0);
const JUMP: (Vec2, f32) = (vec2(190.0, 54.0), 40.0);
/// From the bottom left corner to the stick, while no thumb holds it.
const STICK_REST: Vec2 = vec2(110.0, -100.0);
const LABEL: TextStyle =
    TextStyle::new(15.0, palette::TEXT).bold().spaced(0.1).align(Align::Centre);

/// Which controls a screen has.
#[derive(Debug, Default)]
pub(crate) struct Thumbs {
    pub flies: bool,
    pub jumps: bool,
    /// The player flies a pursuer.
    pub lunges: bool,
    /// The controls of flight still work under the scoreboard, and are not drawn over it.
    pub is_covered: bool,
    /// Down the right edge.
    pub icons: Vec<Action>,
    /// Along the foot.
    pub buttons: Vec<(Action, &'static str)>,
}

impl Thumbs {
    pub fn lay_out(&self, size: Vec2) -> TouchLayout {
        let mut buttons = Vec::new();
        for (index, &action) in self.icons.iter().enumerate() {
            let top = ICONS_TOP + ICON_SIDE * index as f32;
            let place = Rect::new(size.x - ICON_SIDE, top, ICON_SIDE, ICON_SIDE);
            buttons.push(TouchButton { action, label: action.label(), place });
        }
        let count = self.buttons.len() as f32;
        let width = (size.x / count).min(WIDEST_IN_FOOT);
        // In flight they are between the thumbs, or above them where there is no room for that.
        let crowds = self.flies && count * width > size.x - 2.0 * (JUMP.0.x + JUMP.1);
        let (width, top) = match (crowds, size.y > size.x) {
            (true, true) => (width, size.y - ABOVE_THUMBS - FOOT),
            (true, false) => ((size.x - 2.0 * (JUMP.0.x + JUMP.1)) / count, size.y - FOOT),
            (false, _) => (width, size.y - FOOT),
        };
        for (index, &(action, label)) in self.buttons.iter().enumerate() {
            let left = size.x / 2.0 + width * (index as f32 - count / 2.0);
            let place = Rect::new(left, top, width, FOOT);
            buttons.push(TouchButton { action, label, place });
        }
        let fire = if self.lunges { "Lunge" } else { "Fire" };
        let round = [(Action::Fire, fire, FIRE), (Action::Hyperspace, "Jump", JUMP)];
        for ((action, label, (inset, radius)), shown) in
            round.into_iter().zip([self.flies, self.flies && self.jumps])
        {
            let corner = size - inset - radius;
            let place = Rect::new(corner.x, corner.y, 2.0 * radius, 2.0 * radius);
            buttons.extend(shown.then_some(TouchButton { action, label, place }));
        }
        TouchLayout { buttons, divide: self.flies.then_some(size.x / 2.0) }
    }

    pub fn draw(&self, canvas: &mut Canvas, fingers: &Fingers, scene: &Scene) {
        for TouchButton { action, label, place } in self.lay_out(canvas.size()).buttons {
            let is_held = fingers.holds(action);
            let label = label.to_uppercase();
            if self.icons.contains(&action) {
                draw_icon(canvas, action, place.center(), is_held);
            } else if self.buttons.iter().any(|&(it, _)| it == action) {
                let colour = if is_held { palette::TEXT } else { palette::ACCENT };
                canvas.panel(style::inset(place, 7.0), colour);
                style::squeeze(canvas, &label, place.center(), LABEL, place.w - 22.0);
            } else if self.is_covered {
                continue;
            } else if action == Action::Fire {
                draw_round(canvas, &label, place, palette::DANGER, 1.0, is_held);
            } else {
                let wait = scene.you.and_then(|you| scene.world.ship(you));
                let wait = wait.map_or(0.0, |ship| ship.hyperspace_in / seconds(HYPERSPACE_TICKS));
                let colour = if wait > 0.0 { palette::DIM } else { palette::GOOD };
                draw_round(canvas, &label, place, colour, 1.0 - wait as f32, is_held);
            }
        }
        if !self.flies || self.is_covered {
            return;
        }
        draw_stick(canvas, fingers.stick());
        let size = canvas.size();
        // The hangar has its lists there.
        if size.y > 1.5 * size.x && self.buttons.is_empty() {
            let text = style::small(palette::DIM).align(Align::Centre);
            canvas.text("Turn the phone for a larger view", size * vec2(0.5, 0.3), text);
        }
    }
}

/// They are outlines, so that a rock shows through them.
fn draw_round(canvas: &mut Canvas, label: &str, at: Rect, colour: Color, charge: f32, held: bool) {
    let (centre, radius) = (at.center(), at.w / 2.0 - 4.0);
    let ring = Stroke::new(colour, 2.0).glow(6.0).faded(if held { 1.0 } else { 0.55 });
    canvas.circle(centre, radius, style::rule());
    if charge > 0.0 {
        canvas.arc(centre, radius, -FRAC_PI_2, TAU * charge, ring);
    }
    if held {
        canvas.halo(centre, 1.4 * radius, colour.with_alpha(0.4));
    }
    canvas.text(label, centre, TextStyle { colour: colour.with_alpha(0.85), ..LABEL });
}

fn draw_stick(canvas: &mut Canvas, stick: Option<[Vec2; 2]>) {
    let Some([centre, thumb]) = stick else {
        let centre = STICK_REST + Vec2::Y * canvas.size();
        canvas.circle(centre, THRUST_RADIUS, Stroke::new(palette::ACCENT, 1.5).faded(0.3));
        canvas.text(
            "STEER",
            centre,
            TextStyle { colour: palette::ACCENT.with_alpha(0.6), ..LABEL },
        );
        return;
    };
    let thrusts = centre.distance(thumb) > THRUST_RADIUS;
    let stroke = Stroke::new(if thrusts { palette::WARNING } else { palette::ACCENT }, 2.0);
    canvas.circle(centre, THRUST_RADIUS, stroke.faded(0.55));
    canvas.line(centre, thumb, stroke.faded(0.3));
    canvas.circle(thumb, STICK_RADIUS - THRUST_RADIUS, stroke.glow(6.0).faded(0.7));
}

fn draw_icon(canvas: &mut Canvas, action: Action, centre: Vec2, is_held: bool) {
    let lines: &[&[(i8, i8)]] = match action {
        Action::Chat => {
            &[&[(-9, -7), (9, -7), (9, 5), (0, 5), (-5, 10), (-5, 5), (-9, 5), (-9, -7)]]
        }
        Action::Scoreboard => &[&[(-7, 8), (-7, -2)], &[(0, 8), (0, -8)], &[(7, 8), (7, 2)]],
        _ => &[&[(-9, -7), (9, -7)], &[(-9, 0), (9, 0)], &[(-9, 7), (9, 7)]],
    };
    let stroke = Stroke::new(if is_held { palette::ACCENT } else { palette::TEXT }, 2.0);
    canvas.circle(centre, 21.0, style::rule());
    for line in lines {
        let points: Vec<_> = line.iter().map(|&(x, y)| centre + vec2(x.into(), y.into())).collect();
        canvas.path(&points, stroke.faded(0.7));
    }
}
