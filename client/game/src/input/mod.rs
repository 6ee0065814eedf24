//! Keyboard, mouse and gamepad, turned into one stream of events and then into a ship's controls.

mod bindings;
mod button;

mod keyboard;
mod layout;
mod sampler;
mod source;

pub use bindings::{Action, Bindings};
pub use button::{Button, Key, Pad, TYPING_ROWS};
pub use keyboard::Probe;
pub use layout::Layout;
use macroquad::math::Vec2;
pub(crate) use sampler::InputSampler;
pub(crate) use source::EventSource;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Press(Button),
    /// The button is still down, and its auto-repeat has fired.
    Repeat(Button),
    Release(Button),
    /// Text, typed or pasted. It comes before the press of the key that typed it.
    Text(String),
    /// The keys that ask for the clipboard's text.
    Paste,
    Pointer(Vec2),
    Click(Vec2),
    /// Positive away from the user.
    Wheel(f32),
    Sticks(Sticks),
    FocusLost,
}

/// A gamepad's analogue controls, each from -1 to 1, with the signs of a ship's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sticks {
    pub turn: f64,
    pub thrust: f64,
}

impl Event {
    /// The action whose button this presses.
    pub fn pressed(&self, bindings: &Bindings) -> Option<Action> {
        match *self {
            Event::Press(button) => bindings.action(button),
            _ => None,
        }
    }

    pub fn press(key: Key) -> Event {
        Event::Press(Button::Key(key))
    }

    pub fn release(key: Key) -> Event {
        Event::Release(Button::Key(key))
    }
}
