//! Gamepads: the left stick turns, the triggers thrust, and the buttons are bound like keys.

use ejecta_game::input::{Button, Event, Pad, PadAxis, PadState};
use gilrs::{Axis, EventType, Gilrs};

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
                EventType::ButtonChanged(gilrs::Button::LeftTrigger2, pull, _) => {
                    self.state.set(PadAxis::LeftTrigger, pull, &mut events);
                }
                EventType::ButtonChanged(gilrs::Button::RightTrigger2, pull, _) => {
                    self.state.set(PadAxis::RightTrigger, pull, &mut events);
                }
                EventType::AxisChanged(axis, lean, _) => {
                    if let Some(axis) = axis_of(axis) {
                        self.state.set(axis, lean, &mut events);
                    }
                }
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

fn axis_of(axis: Axis) -> Option<PadAxis> {
    match axis {
        Axis::LeftStickX => Some(PadAxis::StickX),
        Axis::LeftStickY => Some(PadAxis::StickY),
        // A pad with no mapping gives its triggers as axes that rest at -1. Only the far half
        // counts, since on some such pads these are a stick that rests at 0.
        Axis::LeftZ => Some(PadAxis::LeftTrigger),
        Axis::RightZ => Some(PadAxis::RightTrigger),
        _ => None,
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
