//! What is printed on each key of this keyboard.

use super::button::us_letter;
use super::{Button, Key};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// What each typing key is known to type. The others are taken to be as in the US.
    letters: Vec<(Key, char)>,
}

impl Layout {
    pub fn label(&self, button: Button) -> String {
        let letter = self.letters.iter().find(|&&(key, _)| Button::Key(key) == button);
        match letter {
            Some((_, letter)) => letter.to_uppercase().collect(),
            None => button.name().unwrap_or_default(),
        }
    }

    pub fn learn(&mut self, key: Key, letter: char) {
        if us_letter(key).is_some() && !letter.is_control() {
            self.letters.retain(|&(known, _)| known != key);
            self.letters.push((key, letter));
        }
    }

    pub(super) fn key_that_types(&self, letter: char) -> Option<Key> {
        let matches = |known: char| known.to_lowercase().eq(letter.to_lowercase());
        self.letters.iter().find(|&&(_, known)| matches(known)).map(|&(key, _)| key)
    }
}
