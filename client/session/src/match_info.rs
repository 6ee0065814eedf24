//! All that the stream tells: the rules, the roster, the round, the radar and the chat.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use ejecta_shared::contest::Contest;
use ejecta_shared::defence::Defence;
use ejecta_shared::mode::Objective;
use ejecta_shared::pilot::{Id, Outcome, Side};
use ejecta_shared::protocol::hangar::{Hangar, Podium};
use ejecta_shared::protocol::{
    Blip, Capabilities, DecodeError, HighScore, Joined, Progress, RoomInfo, RoundState, Standing,
    ToClient, Welcome,
};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::{RosterEntry, Tally};
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line, clean_name};
use ejecta_shared::time::Tick;

use crate::clean;

const MAX_NOTICES: usize = 256;
const MAX_OBJECTIVE_CHARS: usize = 40;
const MAX_ROSTER: usize = 8_192;
const MAX_HIGH_SCORES: usize = 100;
/// Half a million years of play, and still exact as a float.
const LATEST_TICK: Tick = Tick(1 << 50);

/// Its text, like all that a session hands out, is cleaned.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ServerInfo {
    pub name: String,
    pub greeting: String,
    pub seed: u64,
    pub capabilities: Capabilities,
    /// For the present mode and difficulty, best first.
    pub high_scores: Vec<HighScore>,
    pub room: RoomInfo,
    /// `None` in a room that has none.
    pub hangar: Option<Hangar>,
    pub podium: Option<Podium>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// With no sender, it is from the server itself.
    Chat {
        from: Option<String>,
        text: String,
    },
    Joined {
        name: Arc<str>,
    },
    Left {
        name: Arc<str>,
    },
}

#[derive(Debug, Default)]
pub(crate) struct MatchInfo {
    rules: Arc<Rules>,
    welcome: Option<Welcome>,
    server: ServerInfo,
    roster: BTreeMap<Id, RosterEntry>,
    notices: VecDeque<Notice>,
    /// The tick of the latest standings. The first release's servers do not say.
    standings_tick: Option<Tick>,
    /// The tick of the pilot's own score and lives, which snapshots tell too.
    own_tick: Option<Tick>,
    pub objective: Arc<Objective>,
    pub round: RoundState,
    pub rocks_left: u32,
    pub cleared: Option<u8>,
    pub spectators: Arc<[String]>,
    pub radar: Vec<Blip>,
    /// Set when a round ends, until the event has been passed on.
    pub ending: Option<Outcome>,
    pub contest: Option<Contest>,
    /// Like `ending`, for a round of a contest.
    pub winner: Option<Side>,
    pub defence: Option<Arc<Defence>>,
}

impl MatchInfo {
    pub fn hear(&mut self, message: ToClient) -> Result<(), DecodeError> {
        match message {
            ToClient::Rules(rules) => {
                // The first release's servers send no objective.
                self.objective = Arc::new(rules.mode.objective());
                (self.rules, self.radar) = (rules, Vec::new());
            }
            ToClient::Objective(objective) => {
                self.objective =
                    Arc::new(objective.map(|text| clean_line(&text, MAX_OBJECTIVE_CHARS)));
            }
            ToClient::Capabilities(capabilities) => self.server.capabilities = capabilities,
            ToClient::Welcome(welcome) => self.hear_welcome(welcome)?,
            ToClient::Joined(pilots) => pilots.iter().for_each(|pilot| self.hear_joined(pilot)),
            ToClient::Left(ship) => {
                if let Some(RosterEntry { name, .. }) = self.roster.remove(&ship) {
                    self.notify(Notice::Left { name });
                }
            }
            ToClient::AsOf(tick) => self.standings_tick = Some(tick),
            ToClient::Standings(standings) => {
                standings.iter().for_each(|standing| self.hear_standing(standing))
            }
            ToClient::Round(round) => {
                if self.round.outcome == Outcome::Open && round.outcome != Outcome::Open {
                    self.ending = Some(round.outcome);
                }
                self.round = round;
            }
            ToClient::Chat(chat) => {
                let (from, text) =
                    (chat.from.as_deref().map(clean_name), clean_line(&chat.text, MAX_CHAT_CHARS));
                self.notify(Notice::Chat { from, text });
            }
            ToClient::HighScores(scores) => {
                let clean = |score: HighScore| HighScore { name: clean_name(&score.name), ..score };
                self.server.high_scores =
                    scores.into_iter().take(MAX_HIGH_SCORES).map(clean).collect();
            }
            ToClient::Radar(blips) => self.radar = blips,
            ToClient::Room(room) => self.server.room = clean::room(room),
            ToClient::Hangar(hangar) => self.server.hangar = Some(clean::hangar(*hangar)),
            ToClient::Podium(podium) => self.server.podium = Some(clean::podium(*podium)),
            ToClient::Spectators(names) => self.spectators = clean::names(&names),
            ToClient::Cleared(share) => self.cleared = share,
            ToClient::Contest(contest) => {
                let winner = |contest: &Option<Contest>| contest.as_ref().and_then(Contest::winner);
                self.winner = winner(&contest).filter(|_| winner(&self.contest).is_none());
                self.contest = contest;
            }
            ToClient::Defence(defence) => {
                self.defence = defence.map(|it| Arc::new(it.cleaned(self.rules().torus())));
            }
            ToClient::Rooms(_) => {}
        }
        if self.roster.len() > MAX_ROSTER {
            Err(DecodeError::Impossible("number of pilots"))
        } else {
            Ok(())
        }
    }

    pub fn note_progress(&mut self, tick: Tick, progress: Option<Progress>) {
        let Some(progress) = progress else { return };
        self.rocks_left = progress.rocks_left;
        let is_news = Some(tick) > self.own_tick;
        if is_news && let Some(own) = self.own_ship().and_then(|ship| self.roster.get_mut(&ship)) {
            self.own_tick = Some(tick);
            (own.tally.score, own.tally.lives) = (progress.score, progress.lives);
        }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn welcome(&self) -> Option<&Welcome> {
        self.welcome.as_ref()
    }

    pub fn server(&self) -> &ServerInfo {
        &self.server
    }

    pub fn roster(&self) -> impl Iterator<Item = &RosterEntry> {
        self.roster.values()
    }

    pub fn entry(&self, ship: Id) -> Option<&RosterEntry> {
        self.roster.get(&ship)
    }

    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.notices.drain(..).collect()
    }

    fn own_ship(&self) -> Option<Id> {
        self.welcome.as_ref()?.ship
    }

    fn hear_welcome(&mut self, welcome: Welcome) -> Result<(), DecodeError> {
        if self.welcome.is_some() || welcome.tick > LATEST_TICK {
            return Err(DecodeError::Impossible("welcome"));
        }
        self.server.name = clean_line(&welcome.server_name, MAX_CHAT_CHARS);
        self.server.greeting = clean_line(&welcome.greeting, MAX_CHAT_CHARS);
        self.server.seed = welcome.seed;
        // What came before the welcome is how things stand, and not news.
        self.notices.clear();
        (self.ending, self.winner) = (None, None);
        self.welcome = Some(welcome);
        Ok(())
    }

    fn hear_joined(&mut self, pilot: &Joined) {
        let name: Arc<str> = clean_name(&pilot.name).into();
        self.notify(Notice::Joined { name: name.clone() });
        let tally = Tally { lives: self.rules.ship.lives, ..Tally::default() };
        self.roster.insert(
            pilot.ship,
            RosterEntry { ship: pilot.ship, name, seat: pilot.seat, tally, ping_ms: None },
        );
    }

    fn hear_standing(&mut self, standing: &Standing) {
        let is_own = self.own_ship() == Some(standing.ship);
        let Some(entry) = self.roster.get_mut(&standing.ship) else { return };
        let Tally { score, lives, .. } = entry.tally;
        (entry.tally, entry.ping_ms) = (standing.tally, standing.ping_ms);
        if is_own && self.standings_tick < self.own_tick {
            (entry.tally.score, entry.tally.lives) = (score, lives);
        } else if is_own {
            self.own_tick = self.standings_tick;
        }
    }

    fn notify(&mut self, notice: Notice) {
        if self.notices.len() == MAX_NOTICES {
            self.notices.pop_front();
        }
        self.notices.push_back(notice);
    }
}
