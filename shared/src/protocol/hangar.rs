//! What is said of a room's hangar. It travels as JSON, so that a later release can add fields.

use serde::{Deserialize, Serialize};

use super::Phase;
use crate::geometry::Vec2;
use crate::rules::Difficulty;
use crate::state::Id;
use crate::time::Tick;

pub const MAX_LEADER_BOTS: u8 = 7;
/// A pilot who flies into the ring is ready. The hangar's arena is one view.
pub const RING_CENTRE: Vec2 = Vec2::new(800.0, 200.0);
pub const RING_RADIUS: f64 = 70.0;

/// Sent to each client whenever it changes, in every phase, by a room that has a hangar.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hangar {
    pub phase: Phase,
    /// When the countdown ends.
    pub starts_at: Option<Tick>,
    /// When the countdown will begin without the idle, if only they are being waited for.
    pub waits_until: Option<Tick>,
    pub next: NextMatch,
    pub modes: Vec<ModeOffer>,
    /// The waves at which the next match could begin, if it is a campaign.
    pub checkpoints: Vec<u32>,
    pub listed: bool,
    /// As the main room is, whatever its leader asks.
    pub always_listed: bool,
    pub leader: Option<u64>,
    pub you: Attendee,
    /// The longest present first. In a crowd, only the first of them.
    pub attendees: Vec<Attendee>,
}

/// What a leader chooses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NextMatch {
    /// The name of one of [`Hangar::modes`].
    pub mode: String,
    pub difficulty: Difficulty,
    /// A choice without it leaves the number to the room, which always gives it.
    pub bots: Option<usize>,
    /// One of [`Hangar::checkpoints`], or zero for the first.
    pub first_wave: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModeOffer {
    pub name: String,
    pub title: String,
    pub blurb: String,
    /// How many of those here have a client that cannot play it, and would be dropped.
    pub turns_away: usize,
}

/// A pilot or a spectator. The room's own bots are not listed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attendee {
    pub id: u64,
    pub name: String,
    /// A spectator has none.
    pub ship: Option<Id>,
    pub ready: bool,
    /// It has touched nothing for so long that it is not waited for.
    pub idle: bool,
    /// A bot and a released client cannot, and are always ready.
    pub can_lead: bool,
}

/// Only `Ready` is taken from one who does not lead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HangarRequest {
    /// On the podium this is *Again*.
    Ready(bool),
    Choose(NextMatch),
    List(bool),
    /// Begins the countdown without those who are not ready.
    Start,
    /// Ends the match in play, as it stands.
    End,
    Remove(u64),
    PassLead(u64),
}

/// The last match, and the evening so far. Sent as a match ends, and to whoever comes later.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Podium {
    /// The match's number in this room, from 1.
    pub number: u32,
    /// Such as "Ada wins".
    pub verdict: String,
    /// Such as "Waves, normal: wave 4".
    pub summary: String,
    /// The headings of each finisher's figures.
    pub columns: Vec<String>,
    /// Best first.
    pub finishers: Vec<Finisher>,
    /// Best first.
    pub evening: Vec<EveningScore>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finisher {
    pub name: String,
    /// `None` for one who left before the end.
    pub ship: Option<Id>,
    /// From 1. Equal scores share one.
    pub rank: u32,
    pub figures: Vec<String>,
    pub award: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EveningScore {
    pub name: String,
    pub wins: u32,
    pub matches: u32,
    pub score: u32,
}
