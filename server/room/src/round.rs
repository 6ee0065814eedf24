//! One round after another: how each ends, and when the pilots are told that it has.

use std::collections::BTreeMap;
use std::sync::Arc;

use ejecta_shared::defence::ENDING_TICKS;
use ejecta_shared::pilot::Event;
use ejecta_shared::protocol::RoundState;
use ejecta_shared::rules::Rules;
use ejecta_shared::state::Outcome;
use ejecta_shared::time::{Tick, ticks};

use crate::broadcasts::describe;
use crate::{PilotResult, Room, RoomEvent, RoundResult, Scorer};

const BREAK_TICKS: u32 = ticks(8.0);
/// A disk that hangs holds back the news of a round's end for no longer than this.
const STORING_PATIENCE_TICKS: u32 = ticks(3.0);

impl Room {
    /// A new round at once.
    pub fn restart(&mut self) {
        self.report_scores();
        self.begin_round(self.world().rules().clone());
    }

    /// As [`Room::restart`], and a campaign begins at this wave.
    pub fn restart_at(&mut self, wave: u32) {
        self.report_scores();
        self.begin_round(starting_at(self.world().rules(), wave));
    }

    /// The wave from which the campaign can be taken up, if it has been lost.
    pub fn checkpoint(&self) -> Option<u32> {
        let round = self.world().round();
        Some(round.defence.as_ref().filter(|_| round.outcome == Outcome::Lost)?.checkpoint)
    }

    /// Tells the program how the scores stand, if there are any that it has not had.
    pub fn report_scores(&mut self) {
        self.events.extend(self.scores_so_far().map(RoomEvent::ScoresSoFar));
    }

    pub(crate) fn begin_round(&mut self, rules: Arc<Rules>) {
        if rules != *self.world().rules() {
            describe(&rules).iter().for_each(|message| self.broadcast(message));
        }
        self.dismiss_stand_ins();
        // Bots have no part in the hangar, and must be there for a match to be sized for them.
        self.seat_bots();
        self.game.restart(rules);
        if self.is_between_matches() {
            self.game.make_harmless();
        }
        self.slots = Default::default();
        self.members.values_mut().for_each(|member| member.returns = 0);
        self.roster.warp_all();
        self.update_roster();
        self.post_all_standings();
    }

    /// `None` if nobody has scored, or if the round has had its [`RoomEvent::RoundOver`].
    pub fn scores_so_far(&self) -> Option<RoundResult> {
        let is_open = self.world().round().ended.is_none() && !self.is_between_matches();
        let result = is_open.then(|| self.round_result())?;
        result.pilots.iter().any(|pilot| pilot.tally.score > 0).then_some(result)
    }

    /// Tells everyone how the round stands, for a room that is about to close. It plays no further.
    pub fn post_final_standings(&mut self) {
        self.is_closing = true;
        self.handle_round_stored();
        self.post_all_standings();
        self.post_broadcasts();
    }

    /// The result of the last [`RoomEvent::RoundOver`] is on the disk, or cannot be put there.
    pub fn handle_round_stored(&mut self) {
        self.awaits_storing = false;
    }

    /// As all are told of it. A round has not finished until its result is stored, so that no
    /// crash can lose one that has.
    pub fn round_state(&self) -> RoundState {
        let (round, now) = (self.world().round(), self.world().tick());
        let is_told = |&end: &Tick| !self.awaits_storing || now >= end + STORING_PATIENCE_TICKS;
        let ended = round.ended.filter(is_told);
        RoundState {
            wave: round.wave,
            outcome: ended.map_or(Outcome::Open, |_| round.outcome),
            started: round.started,
            ended,
            pursuer_at: self.world().pursuer_warning(),
            next_round_at: ended
                .filter(|_| self.options.endless && self.hangar.is_none())
                .map(|end| end + BREAK_TICKS + self.ending_ticks()),
        }
    }

    /// What a campaign's ending adds to the pause after a round.
    pub(crate) fn ending_ticks(&self) -> u32 {
        self.world().round().defence.as_ref().map_or(0, |_| ENDING_TICKS)
    }

    pub(crate) fn follow_round(&mut self) {
        if self.world().events().iter().any(|event| matches!(event, Event::End { .. })) {
            self.awaits_storing = self.options.stores_rounds;
            self.events.push_back(RoomEvent::RoundOver(self.round_result()));
            self.post_all_standings();
        }
        if self.round_state().next_round_at.is_some_and(|at| at <= self.world().tick()) {
            self.restart();
        }
    }

    fn round_result(&self) -> RoundResult {
        let (rules, round) = (self.world().rules(), self.world().round());
        let pilots = self.members().filter_map(|(_, member)| Some((member.ship?, member.pilot)));
        let pilots: BTreeMap<_, _> = pilots.collect();
        let present = self.world().ships().iter().filter(|ship| !self.slots.is_abandoned(ship));
        let present = present.map(|ship| PilotResult {
            scorer: pilots.get(&ship.id).map_or(Scorer::Ship(ship.id), |id| Scorer::Pilot(id.0)),
            name: ship.name.to_string(),
            controller: ship.controller,
            tally: ship.tally,
            left_in_wave: None,
        });
        RoundResult {
            started: round.started,
            mode: rules.mode,
            difficulty: rules.difficulty,
            outcome: round.outcome,
            wave: round.wave,
            pilots: present.chain(self.slots.results()).collect(),
        }
    }
}

pub(crate) fn starting_at(rules: &Rules, wave: u32) -> Arc<Rules> {
    let mut rules = rules.clone();
    rules.campaign.start = wave;
    Arc::new(rules)
}
