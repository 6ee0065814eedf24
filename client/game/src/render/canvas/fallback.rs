//! The characters that the game's own font lacks. The platform draws each one once, large.

use std::collections::HashMap;

use crate::platform::GlyphImage;

/// More than a screen can show. Past this, all are forgotten and asked for again.
const MOST_KEPT: usize = 4_096;

pub(super) enum Fallback {
    Asked,
    Found(GlyphImage),
    Missing,
}

#[derive(Default)]
pub(super) struct Fallbacks {
    known: HashMap<char, Fallback>,
    wanted: Vec<char>,
}

impl Fallbacks {
    pub fn get(&self, character: char) -> &Fallback {
        self.known.get(&character).unwrap_or(&Fallback::Asked)
    }

    pub fn ask(&mut self, character: char) {
        self.known.entry(character).or_insert_with(|| {
            self.wanted.push(character);
            Fallback::Asked
        });
    }

    pub fn take_wanted(&mut self) -> Vec<char> {
        std::mem::take(&mut self.wanted)
    }

    pub fn supply(&mut self, character: char, image: Option<GlyphImage>) {
        if self.known.len() > MOST_KEPT {
            self.known.clear();
        }
        self.known.insert(character, image.map_or(Fallback::Missing, Fallback::Found));
    }
}
