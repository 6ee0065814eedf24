//! The clipboard, fullscreen, fonts, gamepads and a phone's keyboard, as a browser has them.

use std::collections::VecDeque;
use std::net::IpAddr;

use ejecta_game::input::{Action, Button, Event, Pad, PadAxis, PadState, Probe};
use ejecta_game::platform::{Answer, Desk, Errand, GlyphImage, LanGame, Prompt};
use serde::Deserialize;

use crate::page;

/// In CSS pixels: the screens' body text is then 16 high.
const LEAST_UNIT: f32 = 0.8;
/// By their numbers in the standard mapping.
#[rustfmt::skip]
const PAD_BUTTONS: [(usize, Pad); 12] = [
    (0, Pad::A), (1, Pad::B), (2, Pad::X), (3, Pad::Y), (4, Pad::LeftBumper), (5, Pad::RightBumper),
    (8, Pad::Select), (9, Pad::Start), (12, Pad::Up), (13, Pad::Down), (14, Pad::Left), (15, Pad::Right),
];
const PAD_AXES: [PadAxis; 4] =
    [PadAxis::StickX, PadAxis::StickY, PadAxis::LeftTrigger, PadAxis::RightTrigger];

/// Every gamepad as one.
#[derive(Default, Deserialize)]
struct PadReading {
    pressed: Vec<usize>,
    axes: [f32; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum PageEvent {
    Line(String),
    Done,
    Back,
}

#[derive(Default)]
pub struct PageDesk {
    answers: VecDeque<Answer>,
    reading: PadReading,
    pad: PadState,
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
        let now: PadReading = page::ask_json("gamepads", "").unwrap_or_default();
        let mut events = Vec::new();
        for (number, pad) in PAD_BUTTONS {
            match [&self.reading, &now].map(|reading| reading.pressed.contains(&number)) {
                [false, true] => events.push(Event::Press(Button::Pad(pad))),
                [true, false] => events.push(Event::Release(Button::Pad(pad))),
                _ => {}
            }
        }
        for (index, axis) in PAD_AXES.into_iter().enumerate() {
            if now.axes[index] != self.reading.axes[index] {
                self.pad.set(axis, now.axes[index], &mut events);
            }
        }
        self.reading = now;
        events
    }

    fn poll_events(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        for event in page::ask_json::<Vec<_>>("events", "").unwrap_or_default() {
            match event {
                PageEvent::Line(text) => events.push(Event::Line(text)),
                PageEvent::Done => events.push(Event::LineDone),
                PageEvent::Back => events.extend(
                    [Event::Press, Event::Release].map(|event| event(Button::Touch(Action::Menu))),
                ),
            }
        }
        events
    }

    fn set_prompt(&mut self, prompt: Option<&Prompt>) {
        page::ask("prompt", &serde_json::json!(prompt).to_string(), &[]);
    }

    fn least_scale(&self) -> f32 {
        LEAST_UNIT * page::ask_json("pixel.ratio", "").unwrap_or(1.0)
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
    let [advance, x, y, width] =
        std::array::from_fn(|index| f32::from_le_bytes(numbers.as_chunks().0[index]));
    Some(GlyphImage { advance, offset: [x, y], width: width as usize, coverage: coverage.to_vec() })
}
