//! The mixer's samples, handed to the page once a frame.

use std::cell::RefCell;
use std::rc::Rc;

use ejecta_game::platform::{SampleSource, SoundOutput};

use crate::page;

#[derive(Clone, Default)]
pub struct PageSound(Rc<RefCell<Option<SampleSource>>>);

impl SoundOutput for PageSound {
    fn play(&mut self, source: SampleSource) {
        self.0.replace(Some(source));
    }
}

impl PageSound {
    pub fn top_up(&self) {
        let wanted = page::ask_json("sound.wanted", "").unwrap_or(0);
        if let Some(source) = self.0.borrow().as_ref().filter(|_| wanted > 0) {
            let mut samples = vec![[0.0; 2]; wanted];
            source(&mut samples);
            let bytes: Vec<u8> =
                samples.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
            page::ask("sound.play", "", &bytes);
        }
    }
}
