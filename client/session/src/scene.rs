//! One frame of a game: all that is drawn and heard. A session makes one, and so does a replay.

use std::sync::Arc;

use ejecta_shared::contest::Contest;
use ejecta_shared::defence::Defence;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::mode::Objective;
use ejecta_shared::pilot::{Drawing, Id, Observation, Outcome, PursuerView, Side};
pub use ejecta_shared::protocol::BlipKind;
use ejecta_shared::rules::Rules;
use ejecta_shared::state::RosterEntry;

#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub rules: Arc<Rules>,
    /// Things where they are at this instant, between ticks, and the events since the last scene.
    /// In a large arena: only what is near the focus.
    pub world: Observation,
    /// The viewer's ship. A spectator has none.
    pub you: Option<Id>,
    /// The ship or pursuer that the view follows.
    pub followed: Option<Id>,
    /// The centre of the view in an arena that scrolls.
    pub focus: Vec2,
    pub objective: Arc<Objective>,
    pub round: Round,
    /// In a mode with sides.
    pub contest: Option<Contest>,
    /// In a campaign.
    pub defence: Option<Arc<Defence>>,
    /// Every ship in the game, near or not, in the order of joining.
    pub roster: Vec<RosterEntry>,
    pub spectators: Arc<[String]>,
    /// Coarse places of ships and threats all over an arena that scrolls.
    pub radar: Vec<Blip>,
    /// Empty unless they were asked for.
    pub ai_debug: AiDebug,
    /// What bots have drawn, by their ships.
    pub drawings: Vec<(Id, Drawing)>,
}

impl Scene {
    pub fn pilot(&self, ship: Id) -> Option<&RosterEntry> {
        self.roster.iter().find(|entry| entry.ship == ship)
    }

    /// A text of the objective, as it reads now.
    pub fn fill_in(&self, text: &str) -> String {
        text.replace("{wave}", &self.world.wave.to_string())
    }

    pub fn own_pilot(&self) -> Option<&RosterEntry> {
        self.pilot(self.you?)
    }

    /// The player of a ship, or of a pursuer that one flies.
    pub fn player_of(&self, id: Id) -> Option<&RosterEntry> {
        let pursuer = self.world.pursuers.iter().find(|pursuer| pursuer.id == id);
        self.pilot(pursuer.and_then(|pursuer| pursuer.pilot).unwrap_or(id))
    }

    /// `None` in a mode with no sides, and for a pilot who is out. Snapshots and the stream each
    /// tell of a change of side, and either may come first.
    pub fn side_of(&self, pilot: &RosterEntry) -> Option<Side> {
        let told = self.contest.as_ref()?.side_of(pilot.ship);
        if self.world.ship(pilot.ship).is_some_and(|ship| ship.alive) {
            Some(Side::Pilots)
        } else if told == Side::Pursuers || self.world.pursuer_of(pilot.ship).is_some() {
            Some(Side::Pursuers)
        } else {
            (pilot.tally.lives > 0).then_some(Side::Pilots)
        }
    }

    pub fn own_side(&self) -> Option<Side> {
        self.side_of(self.own_pilot()?)
    }

    /// Whether they have nothing to fly, and nothing on the way.
    pub fn is_out(&self, pilot: &RosterEntry) -> bool {
        pilot.tally.lives == 0 && self.side_of(pilot).is_none()
    }

    /// The pursuer that the viewer flies.
    pub fn own_pursuer(&self) -> Option<&PursuerView> {
        self.world.pursuer_of(self.you?)
    }

    /// Whether it is the viewer's ship, or the one being watched.
    pub fn is_featured(&self, ship: Id) -> bool {
        [self.you, self.followed].contains(&Some(ship))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Round {
    pub outcome: Outcome,
    /// How long the round has lasted.
    pub seconds: f64,
    /// In the field and still to come in this wave.
    pub rocks_left: u32,
    /// How much of the wave's work is done, from 0 to 1. `None` where that is not known.
    pub cleared: Option<f32>,
    /// Seconds until a pursuer arrives, once its warning has begun.
    pub pursuer_in: Option<f64>,
    /// Seconds until the next round, when this one is over and a server will start another.
    pub next_round_in: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blip {
    pub id: Id,
    pub kind: BlipKind,
    pub pos: Vec2,
}

/// What the pursuers and the saucers plan. Lines are not wrapped: each runs on from its start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AiDebug {
    /// The edges of the pursuers' trees, known in solo play alone.
    pub branches: Vec<[Vec2; 2]>,
    /// Each pursuer's chosen path.
    pub paths: Vec<Vec<Vec2>>,
    /// Where each pursuer expects to meet its target.
    pub goals: Vec<Vec2>,
    /// From each saucer to where its shot would meet a ship.
    pub intercepts: Vec<[Vec2; 2]>,
    /// The escapes of each ship that a pack is after, and whether each is covered. Solo play alone.
    pub escapes: Vec<(Vec<Vec2>, bool)>,
    /// From a pursuer to where it cuts off an escape.
    pub cut_offs: Vec<[Vec2; 2]>,
}
