//! What a room tells the program round it.

use std::time::Duration;

use ejecta_shared::rules::{Difficulty, Mode};
use ejecta_shared::state::{Controller, Outcome, Tally};

use crate::ClientId;

/// Names and chat are already cleaned.
#[derive(Clone, Debug, PartialEq)]
pub enum RoomEvent {
    Left {
        client: ClientId,
        muted: bool,
        why: String,
    },
    Chat {
        name: String,
        text: String,
    },
    RoundOver(RoundResult),
    /// The room was overloaded or suspended, and this much time was not played.
    FellBehind {
        skipped: Duration,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct RoundResult {
    pub mode: Mode,
    pub difficulty: Difficulty,
    pub outcome: Outcome,
    pub wave: u32,
    /// Those who scored and then left are among them.
    pub pilots: Vec<PilotResult>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PilotResult {
    pub name: String,
    pub controller: Controller,
    pub tally: Tally,
    /// `None` for one who was there at the end.
    pub left_in_wave: Option<u32>,
}
