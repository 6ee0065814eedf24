//! Gamepads: the left stick turns, the triggers thrust, and the buttons are bound like keys.

use ejecta_game::input::{Button, Event, Pad, Sticks};
use gilrs::{Axis, EventType, Gilrs};

/// How far the stick must lean to move through a menu, and how far back it must come to do so again.
const LEAN: f32 = 0.6;
const UPRIGHT: f32 = 0.3;

pub(super) struct Gamepads {
    /// `None` where the system has no gamepad service.
    gilrs: Option<Gilrs>,
    state: PadState,
}

impl Gamepads {
    pub fn new() -> Gamepads {
        Gamepads { gilrs: Gilrs::new().ok(), state: PadState::default() }
    }

    pub fn poll(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        while let Some(gilrs::Event { event, .. }) = self.gilrs.as_mut().and_then(Gilrs::next_event)
        {
            match event {
                EventType::ButtonPressed(button, _) => events.extend(pad(button).map(Event::Press)),
                EventType::ButtonReleased(button, _) => {
                    events.extend(pad(button).map(Event::Release));
                }
                EventType::ButtonChanged(button, pull, _) => {
                    events.extend(self.state.pull(button, pull));
                }
                EventType::AxisChanged(axis, lean, _) => self.state.lean(axis, lean, &mut events),
                EventType::Disconnected => {
                    self.state = PadState::default();
                    events.push(Event::FocusLost);
                }
                _ => {}
            }
        }
        events
    }
}

#[derive(Default)]
struct PadState {
    right: f32,
    forward: f32,
    backward: f32,
    /// Along x and along y.
    leaning: [bool; 2],
}

impl PadState {
    fn pull(&mut self, trigger: gilrs::Button, pull: f32) -> Option<Event> {
        match trigger {
            gilrs::Button::RightTrigger2 => self.forward = pull,
            gilrs::Button::LeftTrigger2 => self.backward = pull,
            _ => return None,
        }
        Some(self.sticks())
    }

    fn lean(&mut self, axis: Axis, lean: f32, events: &mut Vec<Event>) {
        let (index, ways) = match axis {
            Axis::LeftStickX => (0, [Pad::Left, Pad::Right]),
            Axis::LeftStickY => (1, [Pad::Down, Pad::Up]),
            // A pad with no mapping gives its triggers as axes that rest at -1. Only the far half
            // counts, since on some such pads these are a stick that rests at 0.
            Axis::RightZ => {
                return events.extend(self.pull(gilrs::Button::RightTrigger2, lean.max(0.0)));
            }
            Axis::LeftZ => {
                return events.extend(self.pull(gilrs::Button::LeftTrigger2, lean.max(0.0)));
            }
            _ => return,
        };
        if axis == Axis::LeftStickX {
            self.right = lean;
            events.push(self.sticks());
        }
        let was_leaning = self.leaning[index];
        self.leaning[index] = lean.abs() > if was_leaning { UPRIGHT } else { LEAN };
        if self.leaning[index] && !was_leaning {
            // Menus heed a repeat, and the ship does not.
            events.push(Event::Repeat(Button::Pad(ways[usize::from(lean > 0.0)])));
        }
    }

    /// The turn is squared, which leaves room near the centre for fine aim.
    fn sticks(&self) -> Event {
        let turn = -self.right * self.right.abs();
        Event::Sticks(Sticks { turn: turn.into(), thrust: (self.forward - self.backward).into() })
    }
}

fn pad(button: gilrs::Button) -> Option<Button> {
    use gilrs::Button::*;
    Some(Button::Pad(match button {
        South => Pad::A,
        East => Pad::B,
        West => Pad::X,
        North => Pad::Y,
        LeftTrigger => Pad::LeftBumper,
        RightTrigger => Pad::RightBumper,
        Select => Pad::Select,
        Start => Pad::Start,
        DPadUp => Pad::Up,
        DPadDown => Pad::Down,
        DPadLeft => Pad::Left,
        DPadRight => Pad::Right,
        _ => return None,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stick_turns_clockwise_to_the_right_and_the_triggers_oppose() {
        let mut state = PadState::default();
        state.lean(Axis::LeftStickX, 0.5, &mut Vec::new());
        state.pull(gilrs::Button::RightTrigger2, 1.0);
        let sticks = state.pull(gilrs::Button::LeftTrigger2, 0.25);
        assert_eq!(sticks, Some(Event::Sticks(Sticks { turn: -0.25, thrust: 0.75 })));
    }

    #[test]
    fn triggers_that_come_as_axes_thrust_and_rest() {
        let (mut state, mut events) = (PadState::default(), Vec::new());
        let moves =
            [(Axis::RightZ, 1.0), (Axis::RightZ, -1.0), (Axis::LeftZ, 1.0), (Axis::LeftZ, 0.0)];
        moves.into_iter().for_each(|(axis, lean)| state.lean(axis, lean, &mut events));
        let thrusts = [1.0, 0.0, -1.0, 0.0];
        assert_eq!(events, thrusts.map(|thrust| Event::Sticks(Sticks { turn: 0.0, thrust })));
    }

    #[test]
    fn a_trembling_stick_moves_a_menu_once() {
        let (mut state, mut events) = (PadState::default(), Vec::new());
        for lean in [0.7, 0.5, 0.7, 0.0, -0.9] {
            state.lean(Axis::LeftStickY, lean, &mut events);
        }
        assert_eq!(events, [Pad::Up, Pad::Down].map(|way| Event::Repeat(Button::Pad(way))));
    }
}
