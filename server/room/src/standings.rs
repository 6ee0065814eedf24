//! Everybody's score, lives and ping, as they change.

use std::collections::BTreeMap;

use ejecta_shared::protocol::{Standing, ToClient};
use ejecta_shared::state::{Id, Ship};
use ejecta_shared::time::ticks;

use crate::Room;
use crate::snapshots::is_served_at;

/// So many fit in a packet beside a snapshot. In a crowd, the ships take turns.
const SHIPS_PER_TURN: usize = 48;
const MAX_GAP_TICKS: usize = ticks(1.0) as usize;
/// Every ship has a turn within this time, which leaves half a second of two for the link.
const CYCLE_TICKS: usize = ticks(1.5) as usize;

#[derive(Debug, Default)]
pub(crate) struct StandingsTurns {
    /// The next turn begins after this ship.
    after: Id,
    /// The last tick's turn, for the clients whose snapshots leave in this one.
    held: Option<[ToClient; 2]>,
}

impl Room {
    pub(crate) fn post_all_standings(&mut self) {
        let standings = self.standings_of(self.world().ships());
        standings.iter().for_each(|&standing| _ = self.roster.tell(standing));
        self.standings.held = None;
        let messages = self.dated(standings);
        self.outbox.send_together(self.members.keys().copied(), &messages);
    }

    /// In a crowd each client is told with its next snapshot, so that one packet carries both.
    pub(crate) fn post_changed_standings(&mut self) {
        let (held, turn) = (self.standings.held.take(), self.take_turn());
        let (tick, is_crowd) = (self.world().tick(), self.world().ships().len() > SHIPS_PER_TURN);
        let served = self.members.keys().copied().filter(|&id| is_served_at(id, tick));
        held.iter().for_each(|held| self.outbox.send_together(served.clone(), held));
        match &turn {
            Some(turn) if is_crowd => self.outbox.send_together(served, turn),
            Some(turn) => self.outbox.send_together(self.members.keys().copied(), turn),
            None => {}
        }
        self.standings.held = turn.filter(|_| is_crowd);
    }

    /// `ships` is a run of the world's.
    pub(crate) fn standings_of(&self, ships: &[Ship]) -> Vec<Standing> {
        let (Some(first), Some(last)) = (ships.first(), ships.last()) else { return Vec::new() };
        let pings = self.members().filter_map(|(_, it)| Some((it.ship?, it.round_trip)));
        let pings: BTreeMap<_, _> =
            pings.filter(|(ship, _)| (first.id..=last.id).contains(ship)).collect();
        let standings = ships.iter().map(|ship| Standing {
            ship: ship.id,
            tally: ship.tally,
            ping_ms: pings.get(&ship.id).map(|it| it.as_millis().try_into().unwrap_or(u16::MAX)),
        });
        standings.collect()
    }

    fn take_turn(&mut self) -> Option<[ToClient; 2]> {
        let (ships, tick) = (self.game.world().ships(), self.game.world().tick());
        let turns = ships.len().div_ceil(SHIPS_PER_TURN).max(1);
        if !tick.0.is_multiple_of((CYCLE_TICKS / turns).clamp(1, MAX_GAP_TICKS) as u64) {
            return None;
        }
        let waiting = &ships[ships.partition_point(|ship| ship.id <= self.standings.after)..];
        let waiting = if waiting.is_empty() { ships } else { waiting };
        let (turn, rest) = waiting.split_at(waiting.len().min(SHIPS_PER_TURN));
        let last = turn.last().filter(|_| !rest.is_empty());
        self.standings.after = last.map_or(Id::default(), |ship| ship.id);

        let mut standings = self.standings_of(turn);
        standings.retain(|&standing| self.roster.tell(standing));
        (!standings.is_empty()).then(|| self.dated(standings))
    }

    fn dated(&self, standings: Vec<Standing>) -> [ToClient; 2] {
        [ToClient::AsOf(self.world().tick()), ToClient::Standings(standings)]
    }
}
