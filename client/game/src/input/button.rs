//! Keys and gamepad buttons, and the names under which they are kept.

/// A place on the keyboard, named for what a US keyboard has there.
pub use macroquad::input::KeyCode as Key;
use serde::{Deserialize, Serialize};

use super::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Button {
    Key(Key),
    Pad(Pad),
    /// On the screen, or a browser's Back. It cannot be rebound.
    Touch(Action),
}

/// A gamepad's button, named as on an Xbox pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pad {
    A,
    B,
    X,
    Y,
    LeftBumper,
    RightBumper,
    Select,
    Start,
    Up,
    Down,
    Left,
    Right,
}

const PAD_NAMES: [(Pad, &str); 12] = [
    (Pad::A, "Pad A"),
    (Pad::B, "Pad B"),
    (Pad::X, "Pad X"),
    (Pad::Y, "Pad Y"),
    (Pad::LeftBumper, "Pad LB"),
    (Pad::RightBumper, "Pad RB"),
    (Pad::Select, "Select"),
    (Pad::Start, "Start"),
    (Pad::Up, "Pad Up"),
    (Pad::Down, "Pad Down"),
    (Pad::Left, "Pad Left"),
    (Pad::Right, "Pad Right"),
];

/// The rows of keys whose letters change with the layout, from left to right.
pub const TYPING_ROWS: [&[Key]; 4] = {
    use Key::*;
    [
        &[Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal],
        &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket],
        &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, GraveAccent],
        &[Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash],
    ]
};

#[rustfmt::skip]
const KEY_NAMES: [(Key, &str); 51] = {
    use Key::*;
    [
        (Space, "Space"), (Enter, "Enter"), (Tab, "Tab"), (Backspace, "Backspace"), (Escape, "Esc"),
        (Up, "Up"), (Down, "Down"), (Left, "Left"), (Right, "Right"),
        (Insert, "Insert"), (Delete, "Delete"), (Home, "Home"), (End, "End"),
        (PageUp, "Page Up"), (PageDown, "Page Down"), (Pause, "Pause"), (CapsLock, "Caps Lock"),
        (LeftShift, "Shift"), (LeftControl, "Ctrl"), (LeftAlt, "Alt"),
        (RightShift, "Right Shift"), (RightControl, "Right Ctrl"), (RightAlt, "Right Alt"),
        (F1, "F1"), (F2, "F2"), (F3, "F3"), (F4, "F4"), (F5, "F5"), (F6, "F6"),
        (F7, "F7"), (F8, "F8"), (F9, "F9"), (F10, "F10"), (F11, "F11"), (F12, "F12"),
        (Kp0, "Num 0"), (Kp1, "Num 1"), (Kp2, "Num 2"), (Kp3, "Num 3"), (Kp4, "Num 4"),
        (Kp5, "Num 5"), (Kp6, "Num 6"), (Kp7, "Num 7"), (Kp8, "Num 8"), (Kp9, "Num 9"),
        (KpDecimal, "Num ."), (KpDivide, "Num /"), (KpMultiply, "Num *"), (KpSubtract, "Num -"),
        (KpAdd, "Num +"), (KpEnter, "Num Enter"),
    ]
};

pub(super) fn typing_keys() -> impl Iterator<Item = Key> {
    TYPING_ROWS.into_iter().flatten().copied()
}

/// The capital that a US keyboard has on a typing key, which is also the key's code.
pub(super) fn us_letter(key: Key) -> Option<char> {
    typing_keys().find(|&typing| typing == key).map(|key| char::from(key as u8))
}

impl Button {
    /// `None` for a key that cannot be bound.
    pub fn name(self) -> Option<String> {
        match self {
            Button::Key(key) => us_letter(key).map(String::from).or(name_in(&KEY_NAMES, key)),
            Button::Pad(pad) => name_in(&PAD_NAMES, pad),
            Button::Touch(_) => None,
        }
    }

    pub fn is_pad(self) -> bool {
        matches!(self, Button::Pad(_))
    }

    pub fn is_function_key(self) -> bool {
        matches!(self, Button::Key(key) if (Key::F1 as u16..=Key::F12 as u16).contains(&(key as u16)))
    }

    fn all() -> impl Iterator<Item = Button> {
        let keys = typing_keys().chain(KEY_NAMES.map(|(key, _)| key));
        keys.map(Button::Key).chain(PAD_NAMES.map(|(pad, _)| Button::Pad(pad)))
    }
}

fn name_in<T: PartialEq>(names: &[(T, &str)], wanted: T) -> Option<String> {
    names.iter().find(|(named, _)| *named == wanted).map(|(_, name)| (*name).to_owned())
}

impl From<Button> for String {
    fn from(button: Button) -> String {
        button.name().unwrap_or_default()
    }
}

impl TryFrom<String> for Button {
    type Error = String;

    fn try_from(name: String) -> Result<Button, String> {
        Button::all()
            .find(|button| button.name().is_some_and(|known| known.eq_ignore_ascii_case(&name)))
            .ok_or_else(|| format!("no key is called {name:?}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_button_is_read_back_from_its_name() {
        for button in Button::all() {
            assert_eq!(Button::try_from(String::from(button)), Ok(button));
        }
        assert_eq!(Button::try_from("w".to_owned()), Ok(Button::Key(Key::W)));
        assert!(Button::try_from("Any".to_owned()).is_err());
    }
}
