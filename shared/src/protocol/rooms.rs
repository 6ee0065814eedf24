//! A server's rooms: their names, their links and the list of them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::text::{MAX_CHAT_CHARS, clean_line};

pub const MAX_ROOM_NAME_CHARS: usize = 24;

/// One word of clean text. Two that differ only by case name one room.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct RoomName(String);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a room's name has 1 to {MAX_ROOM_NAME_CHARS} characters")]
pub struct BadRoomName;

impl RoomName {
    pub fn is_main(&self) -> bool {
        *self == RoomName::default()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// The main room.
impl Default for RoomName {
    fn default() -> RoomName {
        RoomName("main".to_owned())
    }
}

impl PartialEq for RoomName {
    fn eq(&self, other: &RoomName) -> bool {
        self.0.to_lowercase() == other.0.to_lowercase()
    }
}

impl FromStr for RoomName {
    type Err = BadRoomName;

    /// A space becomes a hyphen, so that an admin's command can tell where the name ends.
    fn from_str(text: &str) -> Result<RoomName, BadRoomName> {
        let name: String = clean_line(text, MAX_CHAT_CHARS).replace(' ', "-").nfc().collect();
        let fits = (1..=MAX_ROOM_NAME_CHARS).contains(&name.chars().count());
        fits.then_some(RoomName(name)).ok_or(BadRoomName)
    }
}

impl TryFrom<String> for RoomName {
    type Error = BadRoomName;

    fn try_from(text: String) -> Result<RoomName, BadRoomName> {
        text.parse()
    }
}

impl fmt::Display for RoomName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.0)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Hangar,
    Countdown,
    Podium,
    /// Also how a phase from a later release is read.
    #[default]
    #[serde(other)]
    Playing,
}

/// Which room a client is in, and what it needs to make the room's link.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RoomInfo {
    pub name: RoomName,
    /// The page's address, if the host has given one.
    pub public_url: Option<String>,
    /// The TCP port of the page, at the server's own address. `None` if there is none.
    pub web_port: Option<u16>,
}

/// A line of the list of rooms.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RoomListing {
    pub name: RoomName,
    /// Of the match in play, or else of the next one, as the config spells it.
    pub mode: String,
    pub phase: Phase,
    pub players: usize,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_one_clean_word_whatever_its_case() {
        let name = |text: &str| text.parse::<RoomName>();
        assert_eq!(name(" Friday\tNight\x1b ").unwrap().as_str(), "Friday-Night");
        assert_eq!(name("ZOE\u{308}"), name("zo\u{eb}"));
        assert!(name("Main").unwrap().is_main());
        for bad in ["", " \u{200b}", &"x".repeat(MAX_ROOM_NAME_CHARS + 1)] {
            assert_eq!(name(bad), Err(BadRoomName));
        }
    }
}
