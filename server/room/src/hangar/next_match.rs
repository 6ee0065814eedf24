//! What the next match is to be: its mode, its first wave and its bots.

use std::sync::Arc;

use ejecta_shared::protocol::hangar::{MAX_LEADER_BOTS, NextMatch};
use ejecta_shared::rules::{Mode, Rules};
use ejecta_shared::text::word;

use super::{Hangar, Stage};
use crate::round::starting_at;
use crate::{Member, Room};

impl Hangar {
    /// Those of the menus, and whichever the server's admin has chosen.
    pub(super) fn modes(&self) -> impl Iterator<Item = Mode> {
        let chosen = [self.base_rules.mode, self.rules.mode];
        Mode::ALL.into_iter().filter(move |it| it.info().blurb.is_some() || chosen.contains(it))
    }

    pub(super) fn checkpoints(&self, mode: Mode) -> Vec<u32> {
        let all = self.base_rules.campaign.checkpoints(self.reached);
        all.filter(|_| mode == Mode::Campaign).collect()
    }

    /// Zero but in a campaign.
    pub(super) fn first_wave(&self) -> u32 {
        if self.rules.mode == Mode::Campaign { self.rules.campaign.start } else { 0 }
    }

    pub fn ask_for_bots(&mut self, count: usize) {
        (self.bots, self.fills_seats) = (count, false);
    }

    pub(super) fn set_rules(&mut self, rules: Arc<Rules>) {
        self.fills_seats |= rules.mode != self.rules.mode;
        self.rules = rules;
    }
}

impl Room {
    /// Those who were ready for another match must say so again.
    pub(super) fn choose(&mut self, next: &NextMatch) {
        let Some(hangar) = &mut self.hangar else { return };
        let Some(mode) = hangar.modes().find(|&mode| word(mode) == next.mode) else { return };
        let mut rules = hangar.base_rules.at(mode, next.difficulty);
        if hangar.checkpoints(mode).contains(&next.first_wave) {
            rules.campaign.start = next.first_wave;
            // A room that opened at a checkpoint does not go back there once its leader has left it.
            let first = hangar.base_rules.campaign.start.min(next.first_wave);
            hangar.base_rules = starting_at(&hangar.base_rules, first);
        }
        let bots = next.bots.map(|bots| bots.min(MAX_LEADER_BOTS.into()));
        if rules == *hangar.rules && bots.is_none_or(|bots| bots == self.options.bots) {
            return;
        }
        hangar.set_rules(Arc::new(rules));
        if let Some(bots) = bots {
            hangar.ask_for_bots(bots);
        }
        hangar.awaited_since = None;
        self.members.values_mut().for_each(|member| member.attendance.is_ready = false);
        if matches!(hangar.stage, Stage::Countdown { .. }) {
            self.set(Stage::Hangar);
        }
        self.fill_seats();
    }

    /// Or a leader who has gone would leave a mode that turns away all who cannot change it.
    pub(super) fn fall_back_for_the_leaderless(&mut self) {
        let Some(hangar) = &mut self.hangar else { return };
        let lacks_it = |it: &Member| !it.capabilities.has_mode(hangar.rules.mode);
        let members = || self.members.values();
        if members().any(|it| lacks_it(it)) && !members().any(|it| it.can_lead()) {
            hangar.set_rules(hangar.base_rules.clone());
        }
    }

    pub(super) fn fill_seats(&mut self) {
        let Some(hangar) = &self.hangar else { return };
        let seats =
            if hangar.fills_seats { hangar.rules.mode.info().seats.into() } else { 0_usize };
        self.options.bots = hangar.bots.max(seats.saturating_sub(self.pilots().count()));
    }
}
