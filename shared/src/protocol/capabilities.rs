//! What each end can do. The protocol grows by these, and its version stays as it is.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::mode::Mode;
use crate::text::word;

/// Names, of which a reader ignores those that it does not know. Each mode is one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capabilities(pub BTreeSet<String>);

impl Capabilities {
    pub fn of_this_release() -> Capabilities {
        Capabilities(Mode::ALL.map(word).into())
    }

    pub fn has_mode(&self, mode: Mode) -> bool {
        self.0.contains(&word(mode))
    }
}

/// Those of an end that lists none, as the first release does not.
impl Default for Capabilities {
    fn default() -> Capabilities {
        Capabilities(["waves", "classic", "sandbox"].map(String::from).into())
    }
}
