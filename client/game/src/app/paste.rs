//! A paste that waits for the clipboard, and the keys that were pressed after it.

use crate::input::Event;

/// A clipboard that takes longer is given up, so that its text never lands in a later field.
const PATIENCE_SECONDS: f64 = 1.0;

#[derive(Debug, Default)]
pub(super) struct PendingPaste {
    pub answer: Option<Result<String, String>>,
    pub later_events: Vec<Event>,
    waited: f64,
}

impl PendingPaste {
    /// Says whether the wait is over.
    pub fn wait(&mut self, seconds: f64) -> bool {
        self.waited += seconds;
        self.answer.is_some() || self.waited > PATIENCE_SECONDS
    }
}
