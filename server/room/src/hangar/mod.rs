//! A room's evening: hangar, countdown, match and podium, and round again.
//!
//! Between matches the world is a harmless sandbox, which is all that a released client sees.

mod attendance;
mod awards;
mod leader;
mod next_match;
mod notices;
mod podium;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use attendance::Attendance;
pub(crate) use awards::Figures;
use ejecta_shared::protocol::Phase;
use ejecta_shared::rules::{Mode, RockRules, Rules};
use ejecta_shared::time::{Tick, ticks};

use crate::round::starting_at;
use crate::{ClientId, PilotId, Room};

const COUNTDOWN_TICKS: u32 = ticks(3.0);
/// The last explosion plays out before the podium.
const AFTERMATH_TICKS: u32 = ticks(3.0);
const PODIUM_TICKS: u32 = ticks(20.0);
/// Where nobody can ask for *Again*, the result still stands this long.
const UNATTENDED_PODIUM_TICKS: u32 = ticks(3.0);
const HANGAR_ROCKS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Hangar,
    Countdown {
        ends: Tick,
        /// The leader began it, so one who is not ready does not stop it.
        is_forced: bool,
    },
    Playing,
    Podium {
        since: Tick,
    },
}

#[derive(Debug)]
pub(crate) struct Hangar {
    stage: Stage,
    /// Those that the room opened with. A leader changes only their mode and difficulty.
    base_rules: Arc<Rules>,
    /// Of the match in play, or else of the next.
    rules: Arc<Rules>,
    /// Those asked for, before any are added to fill the mode's seats.
    bots: usize,
    /// Until the leader says how many bots this mode is to have.
    fills_seats: bool,
    /// The farthest wave that a campaign has come to in this room.
    reached: u32,
    is_listed: bool,
    leader: Option<ClientId>,
    /// Who led last, and the last tick at which they were here.
    last_leader: Option<(PilotId, Tick)>,
    /// Since when somebody has been ready.
    awaited_since: Option<Tick>,
    /// Whom a leader has removed, and when.
    removed: Vec<(PilotId, Duration)>,
    pub figures: awards::FigureBook,
    evening: podium::Evening,
    told: notices::Told,
}

impl Hangar {
    pub fn new(rules: Arc<Rules>, bots: usize) -> Hangar {
        let (leader, awaited_since, removed, figures, evening, told) = Default::default();
        Hangar {
            stage: Stage::Hangar,
            base_rules: rules.clone(),
            reached: rules.campaign.start,
            rules,
            bots,
            fills_seats: true,
            is_listed: false,
            leader,
            last_leader: None,
            awaited_since,
            removed,
            figures,
            evening,
            told,
        }
    }

    /// The ship handles as it will in the match.
    pub fn arena(&self) -> Arc<Rules> {
        Arc::new(Rules {
            mode: Mode::Sandbox,
            ship: self.rules.ship.clone(),
            laser: self.rules.laser.clone(),
            rocks: RockRules { count: Some(HANGAR_ROCKS), refill: true, ..RockRules::default() },
            ..Rules::default()
        })
    }
}

impl Room {
    pub fn phase(&self) -> Phase {
        match self.hangar.as_ref().map(|hangar| hangar.stage) {
            Some(Stage::Hangar) => Phase::Hangar,
            Some(Stage::Countdown { .. }) => Phase::Countdown,
            Some(Stage::Podium { .. }) => Phase::Podium,
            Some(Stage::Playing) | None => Phase::Playing,
        }
    }

    /// Those of the match in play, or else of the next.
    pub fn match_rules(&self) -> &Arc<Rules> {
        self.hangar.as_ref().map_or(self.world().rules(), |hangar| &hangar.rules)
    }

    pub(crate) fn is_listed(&self) -> bool {
        self.options.info.name.is_main() || self.hangar.as_ref().is_some_and(|it| it.is_listed)
    }

    pub(crate) fn is_between_matches(&self) -> bool {
        self.phase() != Phase::Playing
    }

    /// A match at once, under these rules. Clients that would misread it are told so, and dropped.
    pub fn restart_with(&mut self, now: Duration, mut rules: Arc<Rules>) {
        self.drop_those_without(now, rules.mode);
        if let Some(hangar) = &mut self.hangar {
            if rules.mode != hangar.rules.mode {
                rules = starting_at(&rules, hangar.base_rules.campaign.start);
            }
            hangar.set_rules(rules.clone());
        }
        self.fill_seats();
        self.enter(Stage::Playing, rules);
    }

    /// With no podium, since nobody who played is left to see it.
    pub(crate) fn abandon_match(&mut self) {
        if let Some(arena) = self.hangar.as_ref().map(Hangar::arena) {
            self.enter(Stage::Hangar, arena);
        }
    }

    /// Follows each step.
    pub(crate) fn follow_hangar(&mut self, now: Duration) {
        let Some(hangar) = &mut self.hangar else { return };
        let (stage, tick) = (hangar.stage, self.game.world().tick());
        if stage == Stage::Playing {
            hangar.figures.count(self.game.world());
            let has_ended = self
                .round_state()
                .ended
                .is_some_and(|at| tick >= at + AFTERMATH_TICKS + self.ending_ticks());
            if has_ended || self.hangs_on_the_idle() {
                self.end_match();
            }
        } else {
            self.fall_back_for_the_leaderless();
            self.fill_seats();
            self.watch_the_ring();
            self.await_match(now, stage);
        }
        self.settle_the_lead();
        self.post_hangar_if_due();
    }

    fn await_match(&mut self, now: Duration, stage: Stage) {
        let (tick, may_start) = (self.world().tick(), self.is_everyone_ready());
        match stage {
            Stage::Countdown { is_forced: false, .. } if !may_start => self.set(Stage::Hangar),
            Stage::Countdown { ends, .. } if tick >= ends => {
                self.restart_with(now, self.match_rules().clone());
            }
            Stage::Podium { since } if tick < since + UNATTENDED_PODIUM_TICKS => {}
            Stage::Hangar | Stage::Podium { .. } if may_start => self.count_down(false),
            Stage::Podium { since } if tick >= since + PODIUM_TICKS => self.set(Stage::Hangar),
            _ => {}
        }
    }

    fn count_down(&mut self, is_forced: bool) {
        self.set(Stage::Countdown { ends: self.world().tick() + COUNTDOWN_TICKS, is_forced });
        let title = self.match_rules().mode.info().title;
        self.tell_released_clients(&format!("{title} is about to begin."));
    }

    fn end_match(&mut self) {
        let Some(arena) = self.hangar.as_ref().map(Hangar::arena) else { return };
        self.award_podium();
        self.offer_checkpoint();
        self.enter(Stage::Podium { since: self.world().tick() }, arena);
    }

    /// *Again* takes a lost campaign up from its checkpoint, and any other from the start.
    fn offer_checkpoint(&mut self) {
        let (defence, lost_at) = (&self.game.world().round().defence, self.checkpoint());
        if let Some((hangar, defence)) = self.hangar.as_mut().zip(defence.as_ref()) {
            hangar.reached = hangar.reached.max(defence.checkpoint);
            hangar.rules =
                starting_at(&hangar.rules, lost_at.unwrap_or(hangar.base_rules.campaign.start));
        }
    }

    /// A stage that begins with a new world.
    fn enter(&mut self, stage: Stage, rules: Arc<Rules>) {
        self.report_scores();
        let tick = self.world().tick();
        self.members.values_mut().for_each(|member| member.attendance.begin_afresh(tick));
        if let Some(hangar) = &mut self.hangar {
            (hangar.figures, hangar.awaited_since) = Default::default();
        }
        self.set(stage);
        self.begin_round(rules);
    }

    fn set(&mut self, stage: Stage) {
        if let Some(hangar) = &mut self.hangar {
            hangar.stage = stage;
            self.post_hangar();
        }
    }
}
