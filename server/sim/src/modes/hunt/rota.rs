//! Whose turn it is to start as a pursuer, and what makes up for a second turn.

use std::collections::BTreeMap;

use ejecta_shared::state::{Controller, Id, Ship, Side};

use crate::world::World;

const PLAYERS_PER_PURSUER: usize = 4;
pub(super) const PILOTS_PER_PURSUER: usize = PLAYERS_PER_PURSUER - 1;

pub(super) fn first_pursuers(players: usize) -> usize {
    if players > 1 { players.div_ceil(PLAYERS_PER_PURSUER) } else { 0 }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rota(BTreeMap<Id, Record>);

#[derive(Clone, Copy, Debug, Default)]
struct Record {
    turns: u32,
    pilot_rounds: u32,
    pilot_points: u32,
    score_before_round: u32,
}

impl Rota {
    pub fn of(world: &World) -> Rota {
        Rota(world.ships().iter().map(|ship| (ship.id, Record::default())).collect())
    }

    pub fn players(&self) -> impl Iterator<Item = Id> {
        self.0.keys().copied()
    }

    /// A latecomer counts as having had a turn, and so takes nobody else's.
    pub fn add_latecomers(&mut self, world: &World) {
        self.0.retain(|&id, _| world.ship(id).is_some());
        for ship in world.ships() {
            self.0.entry(ship.id).or_insert(Record { turns: 1, ..Record::default() });
        }
    }

    /// Answers with those who have had the fewest turns. Placed ships are never chosen.
    pub fn begin_round(&mut self, world: &World) -> Vec<Id> {
        let people_first = world.rules().hunt.start == Side::Pursuers;
        let mut players: Vec<&Ship> = self.players().filter_map(|id| world.ship(id)).collect();
        for ship in &players {
            self.0.entry(ship.id).or_default().score_before_round = ship.tally.score;
        }
        let wanted = first_pursuers(players.len());
        players.retain(|ship| !matches!(ship.controller, Controller::Placed(_)));
        players.sort_by_key(|ship| {
            (self.0[&ship.id].turns, (ship.controller == Controller::Pilot) != people_first)
        });
        players.truncate(wanted);
        for ship in &players {
            self.0.entry(ship.id).or_default().turns += 1;
        }
        players.iter().map(|ship| ship.id).collect()
    }

    /// In round number `round`, which `pursuers` began. The earlier turns went by id.
    pub fn resume(&mut self, pursuers: &[Id], round: u32) {
        let mut earlier = pursuers.len() * (round as usize - 1);
        for (id, record) in &mut self.0 {
            let has_been = !pursuers.contains(id) && earlier > 0;
            earlier -= usize::from(has_been);
            record.turns = (has_been || pursuers.contains(id)).into();
        }
    }

    /// A pilot's round pays far more than a pursuer's. So one who has filled up the pursuers for a
    /// second time is owed the gap between their usual round as a pilot and a pursuer's of this one.
    pub fn end_round(&mut self, world: &World, pursuers: &[Id]) -> Vec<(Id, u32)> {
        let gain = |id, record: &Record| {
            world
                .ship(id)
                .map_or(0, |ship| ship.tally.score.saturating_sub(record.score_before_round))
        };
        let mut earned = 0;
        for (&id, record) in &mut self.0 {
            if pursuers.contains(&id) {
                earned += gain(id, record) / pursuers.len() as u32;
            } else {
                record.pilot_points = record.pilot_points.saturating_add(gain(id, record));
                record.pilot_rounds += 1;
            }
        }
        let repeats = pursuers.iter().map(|id| (*id, self.0[id])).filter(|(_, it)| it.turns > 1);
        repeats
            .map(|(id, it)| (id, (it.pilot_points / it.pilot_rounds.max(1)).saturating_sub(earned)))
            .collect()
    }
}
