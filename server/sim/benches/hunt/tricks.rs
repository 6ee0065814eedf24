//! Cheap ways to play. Each is a regular's play but for the trick, so that the trick is what differs.

use std::sync::Arc;

use ejecta_shared::flight::Controls;
use ejecta_shared::geometry::{Vec2, angle_of, turn_between};
use ejecta_shared::pilot::{Briefing, Id, Input, Observation, Pilot, PursuerView, ShipView};
use ejecta_shared::rules::Rules;
use ejecta_sim::ai::autopilot::{Autopilot, Skill};
use ejecta_sim::episode::Episode;

/// From a pursuer this near, a pilot crashes to escape: just too far for it to count as a catch.
const CRASH_FROM: f64 = 330.0;
const LAST_ROCKS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trick {
    FlatOut,
    Hide,
    Jump,
    Crash,
    Guard,
    Surrender,
}

impl Trick {
    pub const ALL: [Trick; 6] =
        [Trick::FlatOut, Trick::Hide, Trick::Jump, Trick::Crash, Trick::Guard, Trick::Surrender];
}

pub struct Trickster {
    trick: Trick,
    briefing: Briefing,
    autopilot: Autopilot,
    seen: Observation,
}

impl Trickster {
    pub fn new(trick: Trick, ship: Id, rules: Arc<Rules>, seed: u64) -> Trickster {
        let (briefing, autopilot) =
            (Briefing::new(ship, rules), Autopilot::new(Skill::Regular, seed));
        Trickster { trick, briefing, autopilot, seen: Observation::default() }
    }

    /// `None` leaves its pursuer to the planner.
    pub fn fly(&mut self, episode: &Episode) -> Option<(Id, Controls)> {
        episode.observe(&mut self.seen);
        let (you, usual) = (self.briefing.you, self.autopilot.fly(&self.briefing, &self.seen));
        let input = match self.seen.pursuer_of(you) {
            Some(own) => self.guard(own, usual)?,
            None => self.as_pilot(self.seen.ship(you)?, usual).unwrap_or(usual),
        };
        Some((you, input.into()))
    }

    fn as_pilot(&self, ship: &ShipView, mut usual: Input) -> Option<Input> {
        let offset = |pos| self.briefing.arena.offset(ship.pos, pos);
        let nearer = |a: &Vec2, b: &Vec2| a.length().total_cmp(&b.length());
        let pursuer = self.seen.pursuers.iter().map(|it| offset(it.pos)).min_by(nearer)?;
        let rock = self.seen.rocks.iter().min_by(|a, b| nearer(&offset(a.pos), &offset(b.pos)))?;
        let take_up = |vel: Vec2| {
            let change = vel - ship.vel;
            let turn = turn_between(ship.heading, angle_of(change));
            Input::new(f64::from(turn.abs() < 0.5), turn * 8.0, false)
        };
        match self.trick {
            Trick::FlatOut => usual.thrust = 1.0,
            Trick::Jump => usual.hyperspace = true,
            Trick::Hide => {
                let behind =
                    (offset(rock.pos) - pursuer).normalize_or_zero() * (rock.radius + 45.0);
                let vel = rock.vel + (offset(rock.pos) + behind).clamp_length_max(150.0);
                return (vel.distance(ship.vel) > 40.0).then(|| take_up(vel));
            }
            Trick::Crash if pursuer.length() < CRASH_FROM && ship.shield == 0.0 => {
                return Some(take_up(rock.vel + offset(rock.pos).normalize_or_zero() * 300.0));
            }
            Trick::Surrender => return Some(take_up(pursuer.normalize_or_zero() * 200.0)),
            Trick::Crash | Trick::Guard => {}
        }
        Some(usual)
    }

    /// Once few rocks are left it stays by one, and lunges at whoever comes.
    fn guard(&self, own: &PursuerView, mut usual: Input) -> Option<Input> {
        let is_time = self.trick == Trick::Guard && self.seen.rocks.len() <= LAST_ROCKS;
        let rock = self.seen.rocks.first().filter(|_| is_time)?;
        if !usual.fire {
            let way = self.briefing.arena.offset(own.pos, rock.pos);
            let post = way - way.normalize_or_zero() * (rock.radius + 35.0);
            usual.steer = (rock.vel + post * 2.0 - own.vel) / 60.0;
        }
        Some(usual)
    }
}
