//! The clipboard. Reading it waits for the program that owns it, so a thread does that.

use std::sync::mpsc::Receiver;

use arboard::{Clipboard, Error};
use ejecta_game::platform::{Answer, Errand};

/// More than any field takes.
const MOST_CHARS: usize = 4_096;

pub(super) fn serve(errands: Receiver<Errand>, answer: impl Fn(Answer)) {
    // On X11, what was copied can be pasted only while this lives.
    let mut clipboard = Clipboard::new().map_err(describe);
    while let Ok(first) = errands.recv() {
        let mut waiting: Vec<_> = [first].into_iter().chain(errands.try_iter()).collect();
        // Each try at an owner that hangs takes seconds, and they must not add up.
        waiting.dedup();
        for errand in waiting {
            let clipboard = clipboard.as_mut().map_err(|cause| cause.clone());
            answer(match errand {
                Errand::Copy(text) => Answer::Copied(
                    clipboard.and_then(|it| it.set_text(&text).map_err(describe)).map(|()| text),
                ),
                _ => {
                    let text = clipboard.and_then(|it| it.get_text().map_err(describe));
                    Answer::Pasted(text.map(|text| text.chars().take(MOST_CHARS).collect()))
                }
            });
        }
    }
}

fn describe(error: Error) -> String {
    match error {
        Error::ContentNotAvailable | Error::ConversionFailure => {
            "the clipboard holds no text".into()
        }
        Error::ClipboardOccupied => "another program is using the clipboard".into(),
        _ => format!("the clipboard cannot be reached ({error})"),
    }
}
