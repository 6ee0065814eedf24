//! The built-in pilot. It sees only an observation, so it flies alike on a server and over a network.

use ejecta_shared::geometry::{angle_of, turn_between};
use ejecta_shared::pilot::{Briefing, Input, Observation, Pilot};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Skill {
    Novice,
    Regular,
    #[default]
    Ace,
}

#[derive(Clone, Debug)]
pub struct Autopilot {
    skill: Skill,
}

impl Autopilot {
    pub fn new(skill: Skill, _seed: u64) -> Autopilot {
        Autopilot { skill }
    }
}

impl Pilot for Autopilot {
    fn fly(&mut self, briefing: &Briefing, seen: &Observation) -> Input {
        let Some(ship) = seen.ship(briefing.you) else { return Input::default() };
        let offsets = seen.rocks.iter().map(|rock| briefing.arena.offset(ship.pos, rock.pos));
        let Some(nearest) = offsets.min_by(|a, b| a.length().total_cmp(&b.length())) else {
            return Input::default();
        };
        let turn = turn_between(ship.heading, angle_of(nearest));
        let closes_in = nearest.length() > briefing.laser_range && self.skill != Skill::Novice;
        let thrust = f64::from(closes_in && ship.vel.length() < 100.0);
        Input::new(thrust, turn * 8.0, turn.abs() < 0.1)
    }
}
