//! How well the autopilot flies. Every level has the same logic, with human failings added.

use ejecta_shared::time::ticks;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Skill {
    Novice,
    Regular,
    #[default]
    Ace,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Reflexes {
    /// It looks round for danger, and for a better target, this often.
    pub glance_ticks: u32,
    /// How far ahead it sees a collision coming, in seconds.
    pub foresight: f64,
    /// The most by which it misjudges a threat's motion, as a share of the closing speed.
    pub misjudgement: f64,
    /// The chance that a glance is thorough. A careless one misses the rocks behind the ship, and
    /// takes a pursuer for something that drifts.
    pub vigilance: f64,
    /// The most by which a shot goes wide, in radians.
    pub wobble: f64,
    /// The least time between two shots.
    pub trigger_ticks: u32,
    pub uses_hyperspace: bool,
    /// From a lunge's warning to the glance that it causes.
    pub startle_ticks: u32,
    /// Whether it shoots a pursuer to end a wind-up, and keeps near rocks as bait.
    pub fights_back: bool,
}

/// How well it flies a pursuer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instincts {
    /// The least time between two plans.
    pub plan_ticks: u32,
    /// Whether it holds a lunge that a rock would stop.
    pub sees_rocks: bool,
    /// The longest lunge that it tries. One that misses still closes the gap, so longer is better.
    pub reach: f64,
    /// The share of a ship's present thrust that it expects the ship to keep up.
    pub lead: f64,
}

impl Skill {
    pub(crate) fn instincts(self) -> Instincts {
        let (plan_seconds, sees_rocks, reach, lead) = match self {
            Skill::Novice => (0.6, false, 220.0, 0.0),
            Skill::Regular => (0.3, true, 280.0, 0.0),
            Skill::Ace => (0.0, true, 320.0, 0.6),
        };
        Instincts { plan_ticks: ticks(plan_seconds), sees_rocks, reach, lead }
    }

    pub(super) fn reflexes(self) -> Reflexes {
        match self {
            Skill::Novice => Reflexes {
                glance_ticks: ticks(0.5),
                foresight: 1.1,
                misjudgement: 0.25,
                vigilance: 0.4,
                wobble: 0.08,
                trigger_ticks: ticks(0.33),
                uses_hyperspace: false,
                startle_ticks: ticks(0.3),
                fights_back: false,
            },
            Skill::Regular => Reflexes {
                glance_ticks: ticks(0.4),
                foresight: 1.2,
                misjudgement: 0.2,
                vigilance: 0.55,
                wobble: 0.05,
                trigger_ticks: 0,
                uses_hyperspace: false,
                startle_ticks: ticks(0.2),
                fights_back: true,
            },
            Skill::Ace => Reflexes {
                glance_ticks: 4,
                foresight: 1.5,
                misjudgement: 0.0,
                vigilance: 1.0,
                wobble: 0.0,
                trigger_ticks: 0,
                uses_hyperspace: true,
                startle_ticks: 0,
                fights_back: true,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_instinct_is_better_at_a_lower_skill() {
        let [novice, regular, ace] =
            [Skill::Novice, Skill::Regular, Skill::Ace].map(Skill::instincts);
        for (lower, higher) in [(novice, regular), (regular, ace)] {
            assert!(lower.plan_ticks >= higher.plan_ticks && lower.reach <= higher.reach);
            assert!(lower.sees_rocks <= higher.sees_rocks && lower.lead <= higher.lead);
        }
    }
}
