//! What a player has chosen in the menus.

use ejecta_shared::rules::{Collisions, Difficulty, Mode, Rules};
use ejecta_shared::text::clean_name;
use ejecta_sim::ai::autopilot::Skill;
use serde::{Deserialize, Serialize};

use crate::input::Bindings;
use crate::render::EffectSettings;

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

/// The game that the solo and host menus start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    pub mode: Mode,
    pub difficulty: Difficulty,
    pub wingmates: u8,
    pub skill: Skill,
    pub collisions: Collisions,
    pub armed_pursuer: bool,
}

impl Setup {
    pub fn rules(self) -> Rules {
        let mut rules = Rules { mode: self.mode, ..Rules::preset(self.difficulty) };
        rules.rocks.collisions = self.collisions;
        rules.pursuer.armed = self.armed_pursuer;
        rules
    }

    /// Whether the menus can make these rules, which is what lets a score into a table.
    pub fn could_make(rules: &Rules) -> bool {
        let setup = Setup {
            mode: rules.mode,
            difficulty: rules.difficulty,
            collisions: rules.rocks.collisions,
            armed_pursuer: rules.pursuer.armed,
            ..Setup::default()
        };
        rules.mode.info().blurb.is_some()
            && *rules == Rules { cheats: rules.cheats, ..setup.rules() }
    }
}

impl Default for Setup {
    fn default() -> Setup {
        Setup {
            mode: Mode::Waves,
            difficulty: Difficulty::Normal,
            wingmates: 0,
            skill: Skill::Regular,
            collisions: Collisions::Pass,
            armed_pursuer: false,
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

    #[test]
    fn only_rules_from_the_menus_are_ranked() {
        let setup = Setup { difficulty: Difficulty::Hard, armed_pursuer: true, ..Setup::default() };
        let mut rules = Rules { cheats: true, ..setup.rules() };
        assert!(Setup::could_make(&rules));
        rules.ship.lives = 99;
        assert!(!Setup::could_make(&rules));
    }
}
