//! What a player has chosen in the menus.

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
    pub effects: EffectSettings,
    pub game: Setup,
    pub keys: Bindings,
}

impl Settings {
    pub fn pilot_name(&self) -> String {
        clean_name(&self.name)
    }

    /// From 0 to 1.
    pub fn loudness(&self) -> f32 {
        if self.muted { 0.0 } else { f32::from(self.volume.min(100)) / 100.0 }
    }

    pub fn remember_server(&mut self, address: &str) {
        self.recent_servers.retain(|recent| recent != address);
        self.recent_servers.insert(0, address.to_owned());
        self.recent_servers.truncate(MAX_RECENT_SERVERS);
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            name: String::new(),
            volume: 70,
            muted: false,
            fullscreen: false,
            frame_limit: 360,
            fine_aim: true,
            key_hints: true,
            taught: false,
            recent_servers: Vec::new(),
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
        "abcdefd".chars().for_each(|host| settings.remember_server(&host.to_string()));
        assert_eq!(settings.recent_servers, ["d", "f", "e", "c", "b"]);
    }

    #[test]
    fn mute_silences_and_keeps_the_volume() {
        let loudness = |muted| Settings { volume: 50, muted, ..Settings::default() }.loudness();
        assert_eq!([true, false].map(loudness), [0.0, 0.5]);
    }
}
