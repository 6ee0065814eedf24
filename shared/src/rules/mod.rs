//! Every tunable of the game, shaped like the config file. Angles here are in degrees.

mod campaign;
pub mod config;
mod json;
mod place;

pub use campaign::{Boss, CampaignRules, MAX_WAVE_LINE_CHARS, MAX_WAVE_NAME_CHARS, WaveRules};
pub use place::{Key, PlacedPursuer, PlacedRock, PlacedSaucer, PlacedShip, Placements};
use serde::{Deserialize, Serialize};

use crate::geometry::{Torus, Vec2};
use crate::kinds::Side;
pub use crate::mode::Mode;

/// The part of the arena that one screen shows.
pub const VIEW: Vec2 = Vec2::new(1600.0, 900.0);

pub const MAX_ROCKS: u32 = 100_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    pub mode: Mode,
    pub difficulty: Difficulty,
    pub cheats: bool,
    pub arena: ArenaRules,
    pub ship: ShipRules,
    pub laser: LaserRules,
    pub rocks: RockRules,
    pub saucer: SaucerRules,
    pub pursuer: PursuerRules,
    pub hunt: HuntRules,
    pub campaign: CampaignRules,
    pub place: Placements,
}

impl Rules {
    /// The defaults of a mode at a difficulty.
    pub fn preset(mode: Mode, difficulty: Difficulty) -> Rules {
        let mut rules = Rules { mode, difficulty, ..Rules::default() };
        rules.pursuer.max_speed = mode.info().pursuer_speeds[difficulty as usize];
        rules.pursuer.lunge = mode.info().lunge;
        (rules.pursuer.pack, rules.pursuer.hunger) = (mode.info().pack, mode.info().pack);
        rules
    }

    /// The same rules in another mode and difficulty. What they set apart from their preset stays.
    pub fn at(&self, mode: Mode, difficulty: Difficulty) -> Rules {
        let old = Rules::preset(self.mode, self.difficulty).pursuer;
        let new = Rules::preset(mode, difficulty).pursuer;
        let mut rules = Rules { mode, difficulty, ..self.clone() };
        if self.pursuer.max_speed == old.max_speed {
            rules.pursuer.max_speed = new.max_speed;
        }
        let PursuerRules { lunge, pack, hunger, .. } = &mut rules.pursuer;
        for (flag, old, new) in [
            (lunge, old.lunge, new.lunge),
            (pack, old.pack, new.pack),
            (hunger, old.hunger, new.hunger),
        ] {
            *flag = if *flag == old { new } else { *flag };
        }
        rules
    }

    #[inline]
    pub fn torus(&self) -> Torus {
        Torus::new(self.arena.width.into(), self.arena.height.into())
    }

    /// The arena's area, in views.
    pub fn views(&self) -> f64 {
        self.torus().size().element_product() / VIEW.element_product()
    }

    /// Whether the arena is too large for one view.
    pub fn scrolls(&self) -> bool {
        self.torus().size().cmpgt(VIEW).any()
    }

    pub fn allows_hyperspace(&self) -> bool {
        self.mode.info().hyperspace
    }
}

impl Default for Rules {
    fn default() -> Rules {
        Rules {
            mode: Mode::default(),
            difficulty: Difficulty::Normal,
            cheats: false,
            arena: ArenaRules::default(),
            ship: ShipRules::default(),
            laser: LaserRules::default(),
            rocks: RockRules::default(),
            saucer: SaucerRules::default(),
            pursuer: PursuerRules::default(),
            hunt: HuntRules::default(),
            campaign: CampaignRules::default(),
            place: Placements::default(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Difficulty {
    Easy,
    #[default]
    Normal,
    Hard,
}

/// Whole units, so that the grids of positions meet at the seams.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ArenaRules {
    pub width: u32,
    pub height: u32,
}

impl Default for ArenaRules {
    fn default() -> Self {
        ArenaRules { width: VIEW.x as u32, height: VIEW.y as u32 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShipRules {
    pub thrust: f64,
    pub turn_rate: f64,
    pub max_speed: f64,
    pub lives: u32,
}

impl Default for ShipRules {
    fn default() -> Self {
        ShipRules { thrust: 400.0, turn_rate: 225.0, max_speed: 800.0, lives: 3 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LaserRules {
    pub range: f64,
}

impl Default for LaserRules {
    fn default() -> Self {
        LaserRules { range: 400.0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RockRules {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    pub collisions: Collisions,
    pub dodge: bool,
    /// New rocks fade in whenever the field is short of its size, so it is never cleared.
    pub refill: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Collisions {
    #[default]
    Pass,
    Bounce,
    Merge,
    Shatter,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SaucerRules {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    pub shot_speed: f64,
}

impl Default for SaucerRules {
    fn default() -> Self {
        SaucerRules { count: None, shot_speed: 300.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PursuerRules {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u32>,
    pub planner: Planner,
    pub predict: Prediction,
    pub max_speed: f64,
    pub thrust: f64,
    pub armed: bool,
    pub lunge: bool,
    pub pack: bool,
    pub hunger: bool,
    /// How far ahead it plans, in timeframes.
    pub depth: u32,
    /// The most extend steps in one plan.
    pub effort: u32,
}

impl Default for PursuerRules {
    fn default() -> Self {
        PursuerRules {
            count: None,
            planner: Planner::Rrt,
            predict: Prediction::Reach,
            max_speed: 130.0,
            thrust: 400.0,
            armed: false,
            lunge: false,
            pack: false,
            hunger: false,
            depth: 32,
            effort: 3_000,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HuntRules {
    /// The side that people take first, where the server's bots can take the other.
    pub start: Side,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Planner {
    Rrt,
    Classic,
    Straight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Prediction {
    Drift,
    Reach,
}
