//! What a room tells the program round it.

use std::time::Duration;

use ejecta_shared::rules::{Difficulty, Mode};
use ejecta_shared::state::{Controller, Id, Outcome, Tally};
use ejecta_shared::time::Tick;

use crate::ClientId;

/// Names and chat are already cleaned.
#[derive(Clone, Debug, PartialEq)]
pub enum RoomEvent {
    /// The room has ended its connection.
    Dropped {
        client: ClientId,
        why: String,
    },
    Chat {
        name: String,
        text: String,
    },
    RoundOver(RoundResult),
    /// Of a round that has points in it and no end: it goes on, or a new one has replaced it.
    ScoresSoFar(RoundResult),
    /// The room was overloaded or suspended, and this much time was not played.
    FellBehind {
        skipped: Duration,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct RoundResult {
    /// Tells one round of a room from another.
    pub started: Tick,
    pub mode: Mode,
    pub difficulty: Difficulty,
    pub outcome: Outcome,
    pub wave: u32,
    /// Those who scored and then left are among them.
    pub pilots: Vec<PilotResult>,
}

/// Whose score it is, for the length of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scorer {
    /// The number of a [`PilotId`](crate::PilotId), which outlasts a connection and its ship.
    Pilot(u64),
    /// One that the room flies.
    Ship(Id),
}

#[derive(Clone, Debug, PartialEq)]
pub struct PilotResult {
    pub scorer: Scorer,
    pub name: String,
    pub controller: Controller,
    pub tally: Tally,
    /// `None` for one who is still there.
    pub left_in_wave: Option<u32>,
}
