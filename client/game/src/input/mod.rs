//! Keyboard, mouse, gamepad and touch, turned into one stream of events and then into a ship's controls.

mod bindings;
mod button;
mod gamepad;
mod keyboard;
mod layout;
mod sampler;
mod source;
mod touch;

pub use bindings::{Action, Bindings};
pub use button::{Button, Key, Pad, TYPING_ROWS};
pub use gamepad::{PadAxis, PadState};
pub use keyboard::Probe;
pub use layout::Layout;
use macroquad::math::Vec2;
pub(crate) use sampler::InputSampler;
pub(crate) use source::EventSource;
pub(crate) use touch::{Fingers, STICK_RADIUS, THRUST_RADIUS, TouchButton, TouchLayout};
pub use touch::{Touch, TouchPhase};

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
    /// The app turns it into other events.
    Touch(Touch),
    /// `None` once the thumb points nowhere.
    Aim(Option<Aim>),
    /// A finger has dragged this far down.
    Scroll(f32),
    /// A finger that drags sideways is here.
    Slide(Vec2),
    /// The whole text of a prompt, as it now stands.
    Line(String),
    /// The player has finished with the prompt.
    LineDone,
    FocusLost,
}

/// What the player used last, and so what hints speak of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Device {
    #[default]
    Keys,
    Pad,
    Touch,
}

/// Where a thumb points the ship, in radians, and how hard it thrusts, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub heading: f64,
    pub thrust: f64,
}

/// A gamepad's analogue controls, each from -1 to 1, with the signs of a ship's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sticks {
    pub turn: f64,
    pub thrust: f64,
    /// The stick as it leans, to the right and up, which is how a pursuer is steered.
    pub lean: [f64; 2],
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
