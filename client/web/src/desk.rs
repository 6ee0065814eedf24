//! The clipboard, fullscreen and fonts, as a browser has them.

use std::collections::VecDeque;
use std::net::IpAddr;

use ejecta_game::input::{Event, Probe};
use ejecta_game::platform::{Answer, Desk, Errand, GlyphImage};
use ejecta_game::screens::LanGame;

use crate::page;

#[derive(Default)]
pub struct PageDesk {
    answers: VecDeque<Answer>,
}

impl Desk for PageDesk {
    fn ask(&mut self, errand: Errand) {
        self.answers.push_back(match errand {
            Errand::Copy(text) => Answer::Copied(page::try_ask("copy", &text, &[]).map(|_| text)),
            Errand::Paste => {
                let text = page::ask("paste", "", &[]).unwrap_or_default();
                Answer::Pasted(Ok(String::from_utf8_lossy(&text).into_owned()))
            }
            Errand::Glyph(character) => Answer::Glyph(character, glyph(character)),
        });
    }

    fn poll_answer(&mut self) -> Option<Answer> {
        self.answers.pop_front()
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        page::ask(if fullscreen { "fullscreen.enter" } else { "fullscreen.leave" }, "", &[]);
    }

    fn poll_gamepads(&mut self) -> Vec<Event> {
        Vec::new()
    }

    fn keyboard_probe(&self) -> Option<Box<dyn Probe>> {
        None
    }

    fn find_games(&mut self, _: bool) -> Option<Vec<LanGame>> {
        None
    }

    fn own_addresses(&self) -> Vec<IpAddr> {
        Vec::new()
    }
}

/// The page puts four numbers before the pixels.
fn glyph(character: char) -> Option<GlyphImage> {
    let bytes = page::ask("glyph", &character.to_string(), &GlyphImage::EM.to_le_bytes())?;
    let (numbers, coverage) = bytes.split_first_chunk::<16>()?;
    let [advance, x, y, width] = std::array::from_fn(|index| f32::from_le_bytes(numbers.as_chunks().0[index]));
    Some(GlyphImage { advance, offset: [x, y], width: width as usize, coverage: coverage.to_vec() })
}
