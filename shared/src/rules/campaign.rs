//! The waves of a campaign: the `[campaign]` table.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Collisions;
use super::config::{KEYS, Layer};

pub const MAX_WAVE_NAME_CHARS: usize = 24;
pub const MAX_WAVE_LINE_CHARS: usize = 80;

static DEFEND_EARTH: LazyLock<CampaignRules> = LazyLock::new(|| {
    let file = Layer::from_text(include_str!("campaign.toml"), KEYS).unwrap_or_default();
    file.get("campaign").and_then(|it| CampaignRules::deserialize(it).ok()).unwrap_or_default()
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CampaignRules {
    /// The wave to begin at, counted from 1.
    pub start: u32,
    /// With none, the game's own.
    pub wave: Vec<WaveRules>,
}

impl CampaignRules {
    pub fn waves(&self) -> &[WaveRules] {
        if self.wave.is_empty() { &DEFEND_EARTH.wave } else { &self.wave }
    }

    /// The waves up to `reached` from which a campaign can be taken up, the first included.
    pub fn checkpoints(&self, reached: u32) -> impl Iterator<Item = u32> {
        let waves = (1..=reached.max(1)).zip(self.waves());
        waves.filter(|(number, wave)| *number == 1 || wave.checkpoint).map(|(number, _)| number)
    }
}

impl Default for CampaignRules {
    fn default() -> Self {
        CampaignRules { start: 1, wave: Vec::new() }
    }
}

/// The mode scales its amounts by the crew and the difficulty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WaveRules {
    pub name: String,
    pub line: String,
    pub rocks: u32,
    /// The most at once.
    pub field: u32,
    pub speed: f64,
    /// The share of new rocks that is of each kind.
    pub iron: f64,
    pub ice: f64,
    pub volatile: f64,
    /// The way that every rock flies, in degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storm: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collisions: Option<Collisions>,
    /// In a minute.
    pub impactors: f64,
    /// The hits that an impactor takes before the one that breaks it.
    pub armour: u32,
    pub saucers: u32,
    pub pursuers: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boss: Option<Boss>,
    pub checkpoint: bool,
}

impl Default for WaveRules {
    fn default() -> Self {
        WaveRules {
            name: String::new(),
            line: String::new(),
            rocks: 20,
            field: 12,
            speed: 1.0,
            iron: 0.0,
            ice: 0.0,
            volatile: 0.0,
            storm: None,
            collisions: None,
            impactors: 2.0,
            armour: 0,
            saucers: 0,
            pursuers: 0,
            boss: None,
            checkpoint: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Boss {
    Mothership,
    Parent,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_game_s_own_campaign_has_twelve_named_waves_and_two_checkpoints() {
        Layer::from_text(include_str!("campaign.toml"), KEYS).unwrap();
        let rules = CampaignRules::default();
        assert_eq!(rules.waves().iter().filter(|wave| !wave.name.is_empty()).count(), 12);
        assert_eq!(rules.checkpoints(12).collect::<Vec<_>>(), [1, 5, 9]);
        assert_eq!(rules.checkpoints(8).collect::<Vec<_>>(), [1, 5]);
    }
}
