//! What a player has chosen in the menus.

use ejecta_session::remote::Join;
use ejecta_shared::text::clean_name;
use serde::{Deserialize, Serialize};

use crate::input::Bindings;
use crate::render::EffectSettings;
use crate::setup::Setup;

const MAX_RECENT_SERVERS: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub name: String,
    /// In percent.
    pub volume: u8,
    /// In percent of that.
    pub music: u8,
    pub muted: bool,
    pub fullscreen: bool,
    /// The most frames drawn in a second.
    pub frame_limit: u16,
    pub fine_aim: bool,
    pub key_hints: bool,
    /// The first game's lessons are over.
    pub taught: bool,
    /// The latest first.
    pub recent_servers: Vec<String>,
    /// Apart from the addresses, which the first release reads too.
    pub last_visits: Vec<Visit>,
    pub effects: EffectSettings,
    pub game: Setup,
    pub keys: Bindings,
}

/// What a recent server was called, and which room of it was joined.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Visit {
    pub address: String,
    pub name: String,
    pub room: String,
}

impl Settings {
    pub fn pilot_name(&self) -> String {
        clean_name(&self.name)
    }

    /// From 0 to 1.
    pub fn loudness(&self) -> f32 {
        if self.muted { 0.0 } else { f32::from(self.volume.min(100)) / 100.0 }
    }

    pub fn last_visit(&self, address: &str) -> Option<&Visit> {
        self.last_visits.iter().find(|visit| visit.address == address)
    }

    pub fn remember_server(&mut self, join: &Join, name: &str) {
        let (address, recent) = (join.address.to_string(), &mut self.recent_servers);
        recent.retain(|other| *other != address);
        recent.insert(0, address.clone());
        recent.truncate(MAX_RECENT_SERVERS);
        self.last_visits.retain(|visit| recent[1..].contains(&visit.address));
        self.last_visits.push(Visit {
            address,
            name: name.to_owned(),
            room: join.room.to_string(),
        });
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            name: String::new(),
            volume: 70,
            music: 70,
            muted: false,
            fullscreen: false,
            frame_limit: 360,
            fine_aim: true,
            key_hints: true,
            taught: false,
            recent_servers: Vec::new(),
            last_visits: Vec::new(),
            effects: EffectSettings::default(),
            game: Setup::default(),
            keys: Bindings::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recent_servers_are_few_distinct_and_latest_first() {
        let mut settings = Settings::default();
        for (visit, host) in "abcdefd".chars().enumerate() {
            let join = Join::new(format!("{host}:1").parse().unwrap(), "Ada");
            settings.remember_server(&join, &format!("Game {visit}"));
        }
        assert_eq!(settings.recent_servers, ["d:1", "f:1", "e:1", "c:1", "b:1"]);
        assert_eq!(settings.last_visits.len(), 5);
        assert_eq!(settings.last_visit("d:1").unwrap().name, "Game 6");
    }

    #[test]
    fn mute_silences_and_keeps_the_volume() {
        let loudness = |muted| Settings { volume: 50, muted, ..Settings::default() }.loudness();
        assert_eq!([true, false].map(loudness), [0.0, 0.5]);
    }
}
