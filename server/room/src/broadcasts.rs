//! What every client is told on the stream: the roster, the round, spectators and high scores.

use std::sync::Arc;

use ejecta_shared::contest::Contest;
use ejecta_shared::defence::Defence;
use ejecta_shared::protocol::{HighScore, RoundState, ToClient};
use ejecta_shared::rules::Rules;
use ejecta_shared::time::ticks;
use ejecta_sim::clearing::Clearing;

use crate::roster::introduce;
use crate::{ClientId, Room};

const MAX_HIGH_SCORES: usize = 20;
const MAX_SPECTATORS: usize = 32;
/// How often the spectators and the wave's progress are looked at for a change.
const STATUS_TICKS: u64 = ticks(0.25) as u64;

#[derive(Debug, Default)]
pub(crate) struct Broadcasts {
    round: RoundState,
    high_scores: Vec<HighScore>,
    spectators: Vec<String>,
    clearing: Clearing,
    cleared: Option<u8>,
    contest: Option<Contest>,
    defence: Option<Box<Defence>>,
}

impl Room {
    pub fn set_high_scores(&mut self, mut scores: Vec<HighScore>) {
        scores.truncate(MAX_HIGH_SCORES);
        self.broadcast(&ToClient::HighScores(scores.clone()));
        self.broadcasts.high_scores = scores;
    }

    pub(crate) fn broadcast(&mut self, message: &ToClient) {
        self.outbox.send_to_all(self.members.keys().copied(), message);
    }

    pub(crate) fn update_roster(&mut self) {
        let (left, joined) = self.roster.reconcile(self.game.world().ships());
        for ship in left {
            self.broadcast(&ToClient::Left(ship));
        }
        if !joined.is_empty() {
            self.broadcast(&ToClient::Joined(joined));
        }
    }

    /// What a newcomer has missed.
    pub(crate) fn send_state_of_play(&mut self, id: ClientId) {
        describe(self.world().rules()).iter().for_each(|message| self.outbox.send(id, message));
        self.outbox
            .send(id, &ToClient::Joined(self.world().ships().iter().map(introduce).collect()));
        self.outbox.send(id, &ToClient::Standings(self.standings_of(self.world().ships())));
        self.outbox.send(id, &ToClient::Round(self.round_state()));
        self.outbox.send(id, &ToClient::HighScores(self.broadcasts.high_scores.clone()));
        self.outbox.send(id, &ToClient::Spectators(self.broadcasts.spectators.clone()));
        self.outbox.send(id, &ToClient::Cleared(self.broadcasts.cleared));
        self.outbox.send(id, &ToClient::Contest(self.broadcasts.contest.clone()));
        self.outbox.send(id, &ToClient::Defence(self.broadcasts.defence.clone()));
    }

    pub(crate) fn post_broadcasts(&mut self) {
        let tick = self.world().tick();
        if self.round_state() != self.broadcasts.round {
            self.broadcasts.round = self.round_state();
            self.broadcast(&ToClient::Round(self.broadcasts.round));
        }
        self.post_changed_standings();
        if self.world().round().contest != self.broadcasts.contest {
            self.broadcasts.contest = self.world().round().contest.clone();
            self.broadcast(&ToClient::Contest(self.broadcasts.contest.clone()));
        }
        if self.world().round().defence.as_ref() != self.broadcasts.defence.as_deref() {
            self.broadcasts.defence = self.world().round().defence.clone().map(Box::new);
            self.broadcast(&ToClient::Defence(self.broadcasts.defence.clone()));
        }
        self.broadcasts.clearing.follow(self.game.world());
        if tick.0.is_multiple_of(STATUS_TICKS) {
            self.post_spectators();
            self.post_cleared();
        }
        self.post_radar();
    }

    fn post_spectators(&mut self) {
        let spectators = self.members.values().filter(|member| member.ship.is_none());
        let names = spectators.map(|member| &member.name).take(MAX_SPECTATORS);
        if !names.clone().eq(&self.broadcasts.spectators) {
            self.broadcasts.spectators = names.cloned().collect();
            self.broadcast(&ToClient::Spectators(self.broadcasts.spectators.clone()));
        }
    }

    fn post_cleared(&mut self) {
        let cleared = self.broadcasts.clearing.hundredths(self.game.world());
        if std::mem::replace(&mut self.broadcasts.cleared, cleared) != cleared {
            self.broadcast(&ToClient::Cleared(cleared));
        }
    }
}

pub(crate) fn describe(rules: &Arc<Rules>) -> [ToClient; 2] {
    [ToClient::Rules(rules.clone()), ToClient::Objective(rules.mode.objective())]
}
