//! Teaches the keys: one at a time in a first game, then as a quiet line, and all at once on request.

use ejecta_session::scene::Scene;
use macroquad::math::{Rect, vec2};

use crate::input::{Action, Device};
use crate::render::{Canvas, palette};
use crate::screens::keycaps::{Hint, Legend, Look};
use crate::screens::style;

const LESSONS: [(&[Action], &str); 5] = [
    (&[Action::Left, Action::Right], "Turn. A tap aims finely."),
    (&[Action::Fire], "Fire. The mark ahead of you is the laser's reach."),
    (&[Action::Thrust], "Thrust. Nothing in space will slow you down…"),
    (&[Action::Reverse], "…so use reverse thrust to brake."),
    (&[Action::Hyperspace], "Cornered? Jump to a random place."),
];
/// The same lessons, for a touch screen.
const THUMB_LESSONS: [(&str, &str); 5] = [
    ("Left thumb", "Drag, and the ship points that way."),
    ("Right thumb", "Hold to fire, as far as the mark."),
    ("Left thumb", "Drag beyond the ring to thrust."),
    ("Left thumb", "Thrust the other way to brake."),
    ("Jump", "Cornered? Jump to a random place."),
];
/// A lesson stays long enough to be read, and under fire gives up on a player who ignores it.
const LESSON_SECONDS: std::ops::Range<f64> = 2.5..12.0;
const HELP_LINE: f32 = 36.0;

#[derive(Debug, Default)]
pub(super) struct Coach {
    lesson: usize,
    seconds: f64,
    tried: Vec<Action>,
}

impl Coach {
    pub fn notice(&mut self, action: Action) {
        if !self.tried.contains(&action) {
            self.tried.push(action);
        }
    }

    /// Says whether the lessons are over. Where it `is_safe`, each waits for its key.
    pub fn advance(&mut self, scene: &Scene, seconds: f64, is_safe: bool) -> bool {
        let Some((actions, _)) = LESSONS.get(self.lesson) else { return true };
        self.seconds += seconds;
        let learnt = self.seconds >= LESSON_SECONDS.start && self.has_tried(actions);
        if learnt || (!is_safe && self.seconds >= LESSON_SECONDS.end) {
            let is_due = |actions: &[Action]| {
                actions != [Action::Hyperspace] || scene.rules.allows_hyperspace()
            };
            let next = (self.lesson + 1..LESSONS.len()).find(|&next| is_due(LESSONS[next].0));
            (self.lesson, self.seconds) = (next.unwrap_or(LESSONS.len()), 0.0);
        }
        false
    }

    pub fn draw(&self, canvas: &mut Canvas, legend: Legend, in_hangar: bool) {
        let Some(&(actions, text)) = LESSONS.get(self.lesson) else { return };
        let key = if self.has_tried(actions) { palette::GOOD } else { palette::ACCENT };
        let opacity = (self.seconds as f32 * 3.0).min(1.0);
        let [key, text_colour] = [key, palette::TEXT].map(|colour| colour.with_alpha(opacity));
        let mut look =
            Look { size: if canvas.is_compact() { 20.0 } else { 24.0 }, key, text: text_colour };
        let (thumb, deed) = THUMB_LESSONS[self.lesson];
        let on_touch = legend.device == Device::Touch;
        let hint = if on_touch {
            Hint::new(vec![thumb.to_owned()], deed)
        } else {
            flight_hint(legend, actions, text)
        };
        let width = hint.width(canvas, look);
        look.size *= style::fitted(canvas, width + style::MARGIN) / (width + style::MARGIN);
        if hint.has_keys() {
            let depth = match (on_touch && canvas.is_compact(), canvas.is_narrow()) {
                // Above the ship, since the ring is below it.
                (_, false) if in_hangar => 0.33,
                (_, true) if in_hangar => 0.39,
                (true, false) => 0.9,
                (true, true) => 0.66,
                _ => 0.72,
            };
            let line = style::centred(canvas, vec2(hint.width(canvas, look), look.size));
            let line = Rect { y: canvas.size().y * depth, ..line };
            style::shade(canvas, line);
            hint.draw(canvas, vec2(line.x, line.center().y), look);
        }
    }

    fn has_tried(&self, actions: &[Action]) -> bool {
        actions.iter().any(|action| self.tried.contains(action))
    }
}

/// On a gamepad, turn and thrust are best done with the analogue controls, which are not bound.
pub(super) fn flight_hint(legend: Legend, actions: &[Action], text: &str) -> Hint {
    let analogue: &[&str] = match actions {
        [Action::Left, Action::Right, ..] => &["Stick"],
        [Action::Thrust, Action::Reverse] => &["RT", "LT"],
        [Action::Thrust] => &["RT"],
        [Action::Reverse] => &["LT"],
        _ => &[],
    };
    if legend.device == Device::Pad && !analogue.is_empty() {
        legend.fixed(&[], analogue, text)
    } else {
        legend.hint(actions, text)
    }
}

/// Every key of a game, in two columns.
pub(super) fn draw_help(canvas: &mut Canvas, legend: Legend) {
    let actions: Vec<Action> = Action::all().take_while(|&a| a != Action::StepBack).collect();
    let rows = actions.len().div_ceil(2);
    let line = HELP_LINE.min((canvas.size().y - 116.0) / rows as f32);
    let panel = style::centred(canvas, vec2(740.0, rows as f32 * line + 100.0));
    canvas.panel(panel, palette::ACCENT);
    canvas.text("KEYS", vec2(panel.center().x, panel.y + 40.0), style::title(palette::TEXT));
    let inside = style::inset(panel, 32.0);
    for (column, actions) in actions.chunks(rows).enumerate() {
        let place = Rect { x: inside.x + inside.w / 2.0 * column as f32, ..inside };
        for (row, &action) in actions.iter().enumerate() {
            let at = vec2(place.x, panel.y + 94.0 + line * row as f32);
            canvas.text(action.label(), at, style::body(palette::DIM));
            legend.all_keys(action).draw(canvas, at + vec2(184.0, 0.0), Look::PLAIN);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use ejecta_shared::rules::{Mode, Rules};

    use super::*;

    fn seconds_to_finish(coach: &mut Coach, scene: &Scene) -> usize {
        (0..100).position(|_| coach.advance(scene, 1.0, false)).unwrap()
    }

    #[test]
    fn a_lesson_waits_for_its_key() {
        let (mut coach, scene) = (Coach::default(), Scene::default());
        coach.advance(&scene, 5.0, false);
        assert_eq!(coach.lesson, 0);
        coach.notice(Action::Right);
        coach.advance(&scene, 0.1, false);
        assert_eq!(coach.lesson, 1);
    }

    #[test]
    fn in_the_hangar_no_lesson_passes_until_its_key_is_used() {
        let (mut coach, scene) = (Coach::default(), Scene::default());
        for (lesson, (actions, _)) in LESSONS.iter().enumerate() {
            assert!(!coach.advance(&scene, 600.0, true));
            assert_eq!(coach.lesson, lesson);
            coach.notice(actions[0]);
            coach.advance(&scene, 0.1, true);
        }
        assert!(coach.advance(&scene, 0.1, true));
    }

    #[test]
    fn ignored_lessons_end_and_classic_has_none_on_hyperspace() {
        let rules = Arc::new(Rules { mode: Mode::Classic, ..Rules::default() });
        assert_eq!(seconds_to_finish(&mut Coach::default(), &Scene::default()), 60);
        assert_eq!(
            seconds_to_finish(&mut Coach::default(), &Scene { rules, ..Scene::default() }),
            48
        );
    }
}
