//! From fingers on a screen to events: a stick under the left thumb, buttons, taps and drags.

pub use macroquad::input::TouchPhase;
use macroquad::math::{Rect, Vec2, vec2};

use super::{Action, Aim, Button, Event};

/// A thumb that has moved less from where it landed points nowhere.
const DEAD_ZONE: f32 = 10.0;
/// Beyond this ring the stick thrusts.
pub(crate) const THRUST_RADIUS: f32 = 56.0;
/// Thrust is full here. A thumb that goes farther drags the stick along, so the way back is short.
pub(crate) const STICK_RADIUS: f32 = 80.0;
/// A finger that has moved farther is dragging, and no longer taps.
const TAP_SLOP: f32 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    pub id: u64,
    pub phase: TouchPhase,
    pub at: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TouchButton {
    pub action: Action,
    pub label: &'static str,
    pub place: Rect,
}

/// What a finger finds on the screen.
#[derive(Clone, Debug, Default)]
pub(crate) struct TouchLayout {
    pub buttons: Vec<TouchButton>,
    /// In flight: off the buttons, a finger is the stick to the left of this, and fires to its right.
    pub divide: Option<f32>,
}

/// A finger keeps the role that it landed on, so none presses a menu that opens under it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Stick,
    Button(Action),
    Tap,
    Scroll,
    Slide,
}

#[derive(Debug)]
struct Finger {
    id: u64,
    role: Role,
    /// Where it landed, or the stick's centre.
    origin: Vec2,
    at: Vec2,
}

#[derive(Debug, Default)]
pub(crate) struct Fingers(Vec<Finger>);

impl Fingers {
    pub fn handle(&mut self, touch: Touch, layout: &TouchLayout) -> Option<Event> {
        let known = self.0.iter().position(|finger| finger.id == touch.id);
        match (touch.phase, known) {
            (TouchPhase::Started, None) => self.land(touch, layout),
            (TouchPhase::Ended | TouchPhase::Cancelled, Some(index)) => self.lift(index, touch),
            (_, Some(index)) => self.0[index].move_to(touch.at),
            (_, None) => None,
        }
    }

    /// Its centre, and the thumb.
    pub fn stick(&self) -> Option<[Vec2; 2]> {
        self.0.iter().find(|it| it.role == Role::Stick).map(|it| [it.origin, it.at])
    }

    pub fn holds(&self, action: Action) -> bool {
        self.0.iter().any(|finger| finger.role == Role::Button(action))
    }

    fn land(&mut self, Touch { id, at, .. }: Touch, layout: &TouchLayout) -> Option<Event> {
        let button = layout.buttons.iter().find(|button| button.place.contains(at));
        let role = match (button, layout.divide) {
            (Some(button), _) => Role::Button(button.action),
            (_, Some(divide)) if at.x < divide && self.stick().is_none() => Role::Stick,
            (_, Some(_)) => Role::Button(Action::Fire),
            (None, None) => Role::Tap,
        };
        self.0.push(Finger { id, role, origin: at, at });
        let Role::Button(action) = role else { return None };
        Some(Event::Press(Button::Touch(action)))
    }

    fn lift(&mut self, index: usize, touch: Touch) -> Option<Event> {
        let finger = self.0.remove(index);
        match finger.role {
            Role::Stick => Some(Event::Aim(None)),
            Role::Button(action) if !self.holds(action) => {
                Some(Event::Release(Button::Touch(action)))
            }
            Role::Tap if touch.phase == TouchPhase::Ended => Some(Event::Click(finger.origin)),
            _ => None,
        }
    }
}

impl Finger {
    fn move_to(&mut self, to: Vec2) -> Option<Event> {
        let from = std::mem::replace(&mut self.at, to);
        let lean = to - self.origin;
        if self.role == Role::Tap && lean.length() > TAP_SLOP {
            self.role = if lean.x.abs() > lean.y.abs() { Role::Slide } else { Role::Scroll };
        }
        match self.role {
            Role::Stick => {
                self.origin = to - lean.clamp_length_max(STICK_RADIUS);
                let thrust = (lean.length() - THRUST_RADIUS) / (STICK_RADIUS - THRUST_RADIUS);
                // The screen's y points down.
                let heading = (-lean.y).atan2(lean.x).into();
                let aim = Aim { heading, thrust: thrust.clamp(0.0, 1.0).into() };
                Some(Event::Aim((lean.length() > DEAD_ZONE).then_some(aim)))
            }
            Role::Scroll => Some(Event::Scroll(to.y - from.y)),
            Role::Slide => Some(Event::Slide(vec2(to.x, self.origin.y))),
            Role::Tap | Role::Button(_) => None,
        }
    }
}

#[cfg(test)]
mod tests;
