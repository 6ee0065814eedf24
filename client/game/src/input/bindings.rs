//! Which buttons do what.

use std::collections::BTreeMap;

use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

use super::{Button, Key, Pad};

const KEYS_PER_ACTION: usize = 2;
const PAD_BUTTONS_PER_ACTION: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Left,
    Right,
    Thrust,
    Reverse,
    Fire,
    Hyperspace,
    Menu,
    Restart,
    Chat,
    Scoreboard,
    Follow,
    Lead,
    CopyLink,
    Help,
    #[serde(rename = "thoughts")]
    AiDebug,
    Network,
    Invincible,
    Mute,
    Fullscreen,
    StepBack,
    StepForward,
    PreviousDeath,
    NextDeath,
    Drawings,
}

const DEFAULTS: [(Action, &str, &[Key], Option<Pad>); 24] = [
    (Action::Left, "Turn left", &[Key::Left, Key::A], Some(Pad::Left)),
    (Action::Right, "Turn right", &[Key::Right, Key::D], Some(Pad::Right)),
    (Action::Thrust, "Thrust", &[Key::Up, Key::W], Some(Pad::Up)),
    (Action::Reverse, "Reverse", &[Key::Down, Key::S], Some(Pad::Down)),
    (Action::Fire, "Fire", &[Key::Space], Some(Pad::A)),
    (Action::Hyperspace, "Hyperspace", &[Key::LeftShift, Key::H], Some(Pad::B)),
    (Action::Menu, "Pause, menu", &[Key::P], Some(Pad::Start)),
    (Action::Restart, "Restart, ready", &[Key::R], None),
    (Action::Chat, "Chat", &[Key::Enter, Key::T], None),
    (Action::Scoreboard, "Scoreboard", &[Key::Tab], Some(Pad::Select)),
    (Action::Follow, "Follow next", &[Key::F], Some(Pad::RightBumper)),
    (Action::Lead, "Leader's menu", &[Key::L], Some(Pad::Y)),
    (Action::CopyLink, "Copy the link", &[Key::C], Some(Pad::LeftBumper)),
    (Action::Help, "Show the keys", &[Key::F1], None),
    (Action::AiDebug, "Enemy plans", &[Key::F2], None),
    (Action::Network, "Network figures", &[Key::F3], None),
    (Action::Invincible, "Invincibility", &[Key::I], None),
    (Action::Mute, "Mute", &[Key::M], None),
    (Action::Fullscreen, "Fullscreen", &[Key::F11], None),
    (Action::StepBack, "Replay: step back", &[Key::Comma], None),
    (Action::StepForward, "Replay: step on", &[Key::Period], None),
    (Action::PreviousDeath, "Replay: previous death", &[Key::B, Key::PageUp], None),
    (Action::NextDeath, "Replay: next death", &[Key::N, Key::PageDown], None),
    (Action::Drawings, "Replay: drawings", &[Key::V], None),
];

impl Action {
    pub fn all() -> impl Iterator<Item = Action> {
        DEFAULTS.into_iter().map(|(action, ..)| action)
    }

    pub fn label(self) -> &'static str {
        DEFAULTS[self as usize].1
    }
}

/// As it is kept: by the name of each action.
type Stored = BTreeMap<String, Vec<Button>>;

/// No button has two actions. An action's first button is the one that hints name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Bindings(BTreeMap<Action, Vec<Button>>);

impl Bindings {
    pub fn action(&self, button: Button) -> Option<Action> {
        if let Button::Touch(action) = button {
            return Some(action);
        }
        if button == Button::Key(Key::Escape) {
            // Whatever else is rebound, there is a way to the menu.
            return Some(Action::Menu);
        }
        self.0.iter().find(|(_, buttons)| buttons.contains(&button)).map(|(&action, _)| action)
    }

    pub fn buttons(&self, action: Action) -> &[Button] {
        self.0.get(&action).map_or(&[], Vec::as_slice)
    }

    /// Puts the button first, pushing out the action's oldest if it is full. Returns the other
    /// action that lost the button, if one did.
    pub fn bind(&mut self, action: Action, button: Button) -> Option<Action> {
        let loser = self.action(button).filter(|&owner| owner != action);
        for buttons in self.0.values_mut() {
            buttons.retain(|&bound| bound != button);
        }
        let buttons = self.0.entry(action).or_default();
        buttons.insert(0, button);
        let (mut pad, mut keys): (Vec<_>, Vec<_>) = buttons.iter().partition(|b| b.is_pad());
        keys.truncate(KEYS_PER_ACTION);
        pad.truncate(PAD_BUTTONS_PER_ACTION);
        *buttons = [keys, pad].concat();
        loser
    }

    pub fn clear(&mut self, action: Action) {
        self.0.insert(action, Vec::new());
    }
}

impl Default for Bindings {
    fn default() -> Bindings {
        let rows = DEFAULTS.into_iter().map(|(action, _, keys, pad)| {
            (action, keys.iter().copied().map(Button::Key).chain(pad.map(Button::Pad)).collect())
        });
        Bindings(rows.collect())
    }
}

/// An action that the file does not mention keeps those of its defaults that are still free. One
/// that only a later release has is passed over.
impl From<Stored> for Bindings {
    fn from(stored: Stored) -> Bindings {
        let mut bindings = Bindings::default();
        for (name, buttons) in stored {
            let Ok(action) = Action::deserialize(StrDeserializer::<Error>::new(&name)) else {
                continue;
            };
            bindings.clear(action);
            for button in buttons.into_iter().rev() {
                bindings.bind(action, button);
            }
        }
        bindings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_button_has_one_action() {
        let bindings = Bindings::default();
        for (index, action) in Action::all().enumerate() {
            assert_eq!(action as usize, index);
            for &button in bindings.buttons(action) {
                assert_eq!(bindings.action(button), Some(action));
            }
        }
    }

    #[test]
    fn a_rebound_key_leaves_its_old_action() {
        let mut bindings = Bindings::default();
        assert_eq!(bindings.bind(Action::Fire, Button::Key(Key::W)), Some(Action::Thrust));
        assert_eq!(bindings.buttons(Action::Thrust), [Button::Key(Key::Up), Button::Pad(Pad::Up)]);
        assert_eq!(bindings.action(Button::Key(Key::W)), Some(Action::Fire));
    }

    #[test]
    fn a_third_key_pushes_out_the_oldest_and_spares_the_pad() {
        let mut bindings = Bindings::default();
        bindings.bind(Action::Thrust, Button::Key(Key::K));
        let expected = [Button::Key(Key::K), Button::Key(Key::Up), Button::Pad(Pad::Up)];
        assert_eq!(bindings.buttons(Action::Thrust), expected);
    }

    #[test]
    fn escape_opens_the_menu_whatever_is_bound() {
        let mut bindings = Bindings::default();
        bindings.clear(Action::Menu);
        assert_eq!(bindings.action(Button::Key(Key::Escape)), Some(Action::Menu));
    }

    #[test]
    fn a_file_that_names_few_actions_wins_over_the_defaults_of_the_rest() {
        let bindings: Bindings = toml::from_str("fire = ['M', 'X']").unwrap();
        assert_eq!(bindings.buttons(Action::Fire), [Button::Key(Key::M), Button::Key(Key::X)]);
        assert_eq!(bindings.buttons(Action::Mute), []);
        assert_eq!(bindings.action(Button::Key(Key::R)), Some(Action::Restart));
    }
}
