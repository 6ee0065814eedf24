//! The window's key reports, turned into presses and releases of places on the keyboard.
//!
//! Windows and macOS report the place. X11 reports the letter, and only a Latin one: on a French
//! keyboard the key above S is `Z`, and on a Russian one it is `Unknown`. There a [`Probe`] says
//! which place has which letter, and which places are down.

use super::button::us_letter;
use super::{Button, Event, Key, Layout};

/// Asks a window system that reports letters about places.
pub trait Probe {
    /// The layout, at the first call and whenever it has changed.
    fn new_layout(&mut self) -> Option<Layout>;
    fn typing_keys_down(&self) -> Vec<Key>;
}

#[derive(Default)]
pub(super) struct Keyboard {
    probe: Option<Box<dyn Probe>>,
    layout: Layout,
    held: Vec<Key>,
}

impl Keyboard {
    pub fn new(probe: Option<Box<dyn Probe>>) -> Keyboard {
        Keyboard { probe, ..Keyboard::default() }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn follow_layout(&mut self) {
        if let Some(layout) = self.probe.as_mut().and_then(|probe| probe.new_layout()) {
            self.layout = layout;
        }
    }

    /// A key went down or repeated, typing `letter`. Returns its place.
    pub fn down(&mut self, reported: Key, letter: Option<char>, events: &mut Vec<Event>) -> Key {
        let Some(key) = self.place(reported).or_else(|| self.unnamed_place(letter)) else {
            return Key::Unknown;
        };
        if let (None, Some(letter)) = (&self.probe, letter.filter(|c| c.is_alphabetic())) {
            self.layout.learn(key, letter);
        }
        if self.held.contains(&key) {
            events.push(Event::Repeat(Button::Key(key)));
        } else {
            self.held.push(key);
            events.push(Event::Press(Button::Key(key)));
        }
        key
    }

    pub fn up(&mut self, reported: Key, events: &mut Vec<Event>) {
        let released: Vec<Key> = match (self.place(reported), &self.probe) {
            (Some(key), _) => vec![key],
            (None, Some(probe)) => {
                let down = probe.typing_keys_down();
                let is_up = |key: &Key| us_letter(*key).is_some() && !down.contains(key);
                self.held.iter().copied().filter(is_up).collect()
            }
            (None, None) => Vec::new(),
        };
        self.held.retain(|key| !released.contains(key));
        events.extend(released.into_iter().map(|key| Event::Release(Button::Key(key))));
    }

    /// The releases go to another window now.
    pub fn lose_focus(&mut self) {
        self.held.clear();
    }

    fn place(&self, reported: Key) -> Option<Key> {
        match us_letter(reported) {
            Some(letter) if self.probe.is_some() => self.layout.key_that_types(letter),
            _ => Some(reported).filter(|&key| key != Key::Unknown),
        }
    }

    /// The letter comes first, since a quick tap is over before the probe is asked.
    fn unnamed_place(&self, letter: Option<char>) -> Option<Key> {
        let probe = self.probe.as_ref()?;
        letter
            .and_then(|letter| self.layout.key_that_types(letter))
            .or_else(|| probe.typing_keys_down().into_iter().find(|key| !self.held.contains(key)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct FakeProbe {
        letters: &'static str,
        down: Vec<Key>,
    }

    impl Probe for FakeProbe {
        fn new_layout(&mut self) -> Option<Layout> {
            let mut layout = Layout::default();
            let places = [Key::W, Key::A, Key::S, Key::D, Key::Q, Key::Z];
            places.into_iter().zip(self.letters.chars()).for_each(|(k, c)| layout.learn(k, c));
            Some(layout)
        }

        fn typing_keys_down(&self) -> Vec<Key> {
            self.down.clone()
        }
    }

    fn x11_keyboard(letters: &'static str, down: &[Key]) -> Keyboard {
        let mut keyboard = Keyboard::new(Some(Box::new(FakeProbe { letters, down: down.into() })));
        keyboard.follow_layout();
        keyboard
    }

    #[test]
    fn a_french_z_is_the_place_of_w_and_is_shown_as_z() {
        let (mut keyboard, mut events) = (x11_keyboard("zqsdaw", &[]), Vec::new());
        keyboard.down(Key::Z, Some('z'), &mut events);
        keyboard.up(Key::Z, &mut events);
        assert_eq!(events, [Event::press(Key::W), Event::release(Key::W)]);
        assert_eq!(keyboard.layout().label(Button::Key(Key::W)), "Z");
    }

    #[test]
    fn of_two_russian_keys_only_the_one_let_go_is_released() {
        let (mut keyboard, mut events) = (x11_keyboard("цфывйя", &[Key::W]), Vec::new());
        keyboard.down(Key::Unknown, Some('ц'), &mut events);
        keyboard.down(Key::Unknown, Some('Ф'), &mut events);
        keyboard.up(Key::Unknown, &mut events);
        assert_eq!(events, [Event::press(Key::W), Event::press(Key::A), Event::release(Key::A)]);
        assert_eq!(keyboard.layout().label(Button::Key(Key::W)), "Ц");
    }

    #[test]
    fn where_places_are_reported_a_letter_is_learnt_from_its_first_press() {
        let (mut keyboard, mut events) = (Keyboard::default(), Vec::new());
        keyboard.down(Key::W, Some('z'), &mut events);
        assert_eq!(events, [Event::press(Key::W)]);
        assert_eq!(keyboard.layout().label(Button::Key(Key::W)), "Z");
    }

    #[test]
    fn a_key_held_while_focus_was_lost_can_be_pressed_again() {
        let (mut keyboard, mut events) = (Keyboard::default(), Vec::new());
        keyboard.down(Key::Up, None, &mut events);
        keyboard.down(Key::Up, None, &mut events);
        keyboard.lose_focus();
        keyboard.down(Key::Up, None, &mut events);
        let repeat = Event::Repeat(Button::Key(Key::Up));
        assert_eq!(events, [Event::press(Key::Up), repeat, Event::press(Key::Up)]);
    }
}
