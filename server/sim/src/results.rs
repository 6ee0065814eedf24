//! What `sim` adds to its summary: each ship's result, and each round's.

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_shared::pilot::{Cause, Event, Id, Side};
use serde::Serialize;

use crate::world::World;

#[derive(Clone, Debug, Default)]
pub(crate) struct ResultLog {
    deaths: BTreeMap<Id, Deaths>,
    rounds: Vec<RoundRecord>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Results {
    pub ships: Vec<ShipRecord>,
    /// In a mode with sides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<Vec<RoundRecord>>,
    /// In a campaign.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wave: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earth: Option<u8>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ShipRecord {
    pub id: Id,
    pub name: Arc<str>,
    pub score: u32,
    /// 1 is best, and equal scores share one.
    pub rank: usize,
    pub deaths: Deaths,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Deaths {
    pub rock: u32,
    pub saucer: u32,
    pub missile: u32,
    pub pursuer: u32,
}

#[derive(Clone, Debug, Serialize)]
pub struct RoundRecord {
    pub winner: Side,
    pub ticks: i64,
    pub first_pursuers: Vec<Id>,
}

impl ResultLog {
    pub fn note(&mut self, event: &Event, world: &World) {
        match (event, &world.round().contest) {
            (&Event::Death { ship, cause, .. }, _) => {
                let deaths = self.deaths.entry(ship).or_default();
                *match cause {
                    Cause::Saucer => &mut deaths.saucer,
                    Cause::Missile => &mut deaths.missile,
                    Cause::Pursuer => &mut deaths.pursuer,
                    _ => &mut deaths.rock,
                } += 1;
            }
            (&Event::Round { winner, .. }, Some(contest)) => self.rounds.push(RoundRecord {
                winner,
                ticks: world.tick() - contest.began,
                first_pursuers: contest.first_pursuers.clone(),
            }),
            _ => {}
        }
    }

    pub fn results(&self, world: &World) -> Results {
        let ships = world.ships().iter().map(|ship| ShipRecord {
            id: ship.id,
            name: ship.name.clone(),
            score: ship.tally.score,
            rank: 1 + world.ships().iter().filter(|it| it.tally.score > ship.tally.score).count(),
            deaths: self.deaths.get(&ship.id).copied().unwrap_or_default(),
        });
        let rounds = world.round().contest.as_ref().map(|_| self.rounds.clone());
        let earth = world.round().defence.as_ref().map(|defence| defence.earth);
        Results { ships: ships.collect(), rounds, wave: earth.and(Some(world.round().wave)), earth }
    }
}
