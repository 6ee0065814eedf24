//! The game that the solo and host menus start.

use ejecta_shared::pilot::Side;
use ejecta_shared::rules::{Collisions, Difficulty, Mode, Rules};
use ejecta_sim::ai::autopilot::Skill;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    pub mode: Mode,
    pub difficulty: Difficulty,
    pub wingmates: u8,
    /// The bots of a solo game in a mode with sides.
    pub rivals: u8,
    pub start: Side,
    /// The wave at which a campaign begins, and the farthest that one has come.
    pub first_wave: u32,
    pub reached: u32,
    pub skill: Skill,
    pub collisions: Collisions,
    pub armed_pursuer: bool,
}

impl Setup {
    pub fn rules(self) -> Rules {
        let mut rules = Rules::preset(self.mode, self.difficulty);
        rules.rocks.collisions = self.collisions;
        // A player's pursuer has no gun.
        rules.pursuer.armed = self.armed_pursuer && !self.mode.info().has_sides;
        rules.hunt.start = self.start;
        if self.mode == Mode::Campaign {
            rules.campaign.start = rules.campaign.checkpoints(self.first_wave).last().unwrap_or(1);
        }
        rules
    }

    /// Without what only the solo menu shows: a hosted game with sides fills its own seats.
    pub fn for_hosting(self) -> Setup {
        let wingmates = if self.mode.info().has_sides { 0 } else { self.wingmates };
        Setup { wingmates, start: Setup::default().start, ..self }
    }

    pub fn solo_bots(self) -> u8 {
        if self.mode.info().has_sides { self.rivals } else { self.wingmates }
    }

    /// Whether the menus can make these rules, which is what lets a score into a table.
    pub fn could_make(rules: &Rules) -> bool {
        let setup = Setup {
            mode: rules.mode,
            difficulty: rules.difficulty,
            collisions: rules.rocks.collisions,
            armed_pursuer: rules.pursuer.armed,
            start: rules.hunt.start,
            ..Setup::default()
        };
        rules.mode.info().blurb.is_some()
            && *rules == Rules { cheats: rules.cheats, ..setup.rules() }
    }
}

impl Default for Setup {
    fn default() -> Setup {
        Setup {
            mode: Mode::Campaign,
            first_wave: 1,
            reached: 1,
            difficulty: Difficulty::Normal,
            wingmates: 0,
            rivals: 3,
            start: Side::Pilots,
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
    fn a_hosted_game_takes_no_choice_that_its_menu_hides() {
        let last = Setup { wingmates: 7, start: Side::Pursuers, ..Setup::default() };
        let hunt = Setup { mode: Mode::Hunt, ..last }.for_hosting();
        assert_eq!((hunt.wingmates, hunt.start), (0, Side::Pilots));
        assert!(!Setup { armed_pursuer: true, ..hunt }.rules().pursuer.armed);
        assert_eq!(last.for_hosting().wingmates, 7);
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
