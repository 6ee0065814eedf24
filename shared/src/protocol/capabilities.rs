//! What each end can do. The protocol grows by these, and its version stays as it is.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::mode::Mode;
use crate::text::word;

/// Names, of which a reader ignores those that it does not know. Each mode is one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capabilities(pub BTreeSet<String>);

impl Capabilities {
    /// A server has rooms, and a client can show a hangar.
    pub const ROOMS: &str = "rooms";
    /// A client shows a pursuer's lunge.
    pub const LUNGE: &str = "lunge";
    /// A program flies this client's ship.
    pub const BOT: &str = "bot";

    pub fn of_this_release() -> Capabilities {
        Capabilities::modes_and(Capabilities::ROOMS)
    }

    pub fn of_a_bot() -> Capabilities {
        Capabilities::modes_and(Capabilities::BOT)
    }

    fn modes_and(name: &str) -> Capabilities {
        let names = [Capabilities::LUNGE, name].map(String::from);
        Capabilities(Mode::ALL.map(word).into_iter().chain(names).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn has_mode(&self, mode: Mode) -> bool {
        self.has(&word(mode))
    }
}

/// Those of an end that lists none, as the first release does not.
impl Default for Capabilities {
    fn default() -> Capabilities {
        Capabilities(["waves", "classic", "sandbox"].map(String::from).into())
    }
}
