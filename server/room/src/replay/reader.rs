//! Plays a replay: it holds one block in memory, and seeks from the nearest key.

use std::fmt::Debug;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ejecta_shared::contest::Contest;
use ejecta_shared::defence::Defence;
use ejecta_shared::geometry::Vec2;
use ejecta_shared::pilot::{Drawing, Event, Id, Observation};
use ejecta_shared::rules::Rules;
use ejecta_shared::state::RosterEntry;
use ejecta_shared::time::TICK_SECONDS;

use super::block::Index;
use super::deaths::{Death, DeathSearch};
use super::error::{Problem, ReplayError, TOO_MANY_THINGS};
use super::frame::Frame;
use super::state::ReplayState;
use super::view::{RecordedRound, View};

/// More than a screen can show in one frame.
const MAX_EVENTS_AT_ONCE: usize = 10_000;

trait Source: Read + Seek + Debug {}
impl<T: Read + Seek + Debug> Source for T {}

/// An open replay, standing at a position: the number of ticks, perhaps with a fraction, since the
/// recording began. Between two ticks it shows the things of the later one, moved back.
#[derive(Debug)]
pub struct Replay {
    path: PathBuf,
    file: Box<dyn Source>,
    index: Index,
    /// The frames of the block in hand that are still to be applied.
    unread: Cursor<Vec<u8>>,
    /// The number of the frame after the last one applied.
    next_frame: u64,
    position: f64,
    state: ReplayState,
    rules: Arc<Rules>,
    deaths: DeathSearch,
}

impl Replay {
    /// Checks the whole file, and stands at its start. `path` names it in errors.
    pub fn new(
        path: &Path,
        file: impl Read + Seek + Debug + 'static,
    ) -> Result<Replay, ReplayError> {
        let mut file = Box::new(file);
        let index =
            Index::scan(&mut BufReader::new(&mut file)).map_err(|problem| problem.at(path))?;
        let (unread, state, rules, deaths) = Default::default();
        let path = path.into();
        let mut replay = Replay {
            path,
            file,
            index,
            unread,
            next_frame: 0,
            position: 0.0,
            state,
            rules,
            deaths,
        };
        replay.seek(0.0)?;
        Ok(replay)
    }

    /// The last position. The first is 0.
    pub fn length(&self) -> u64 {
        self.index.entries.last().map_or(0, |entry| entry.end_frame() - 1)
    }

    /// Whether the file ends inside a block, whose second or so is lost.
    pub fn is_cut(&self) -> bool {
        self.index.cut
    }

    pub fn position(&self) -> f64 {
        self.position
    }

    /// Goes to the nearest position that there is, forward or back.
    pub fn seek(&mut self, position: f64) -> Result<(), ReplayError> {
        let frame = self.stand_at(position);
        let before = &self.index.entries[..=self.block_of(frame)];
        let key = before.iter().rfind(|entry| entry.key).map_or(0, |entry| entry.first_frame);
        if !(key..=frame + 1).contains(&self.next_frame) {
            self.next_frame = key;
        }
        while self.next_frame <= frame {
            self.advance().map_err(|problem| problem.at(&self.path))?;
        }
        Ok(())
    }

    /// As `seek`, and gives the events on the way forward, or the first of a flood.
    pub fn play_to(&mut self, position: f64) -> Result<Vec<Event>, ReplayError> {
        let (frame, mut events) = (self.stand_at(position), Vec::new());
        while self.next_frame <= frame {
            self.advance().map_err(|problem| problem.at(&self.path))?;
            let (state, torus) = (&self.state, self.rules.torus());
            let all = state
                .events
                .iter()
                .map(|event| event.revive(torus))
                .chain(state.added.events(torus));
            events.extend(all.take(MAX_EVENTS_AT_ONCE - events.len()));
        }
        self.seek(position)?;
        Ok(events)
    }

    /// Searches a little more of the file, and gives all that have been found, in order.
    pub fn find_deaths(&mut self) -> &[Death] {
        self.deaths.go_on(&self.index.entries, &mut self.file);
        &self.deaths.found
    }

    /// Those in force at this position.
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn round(&self) -> RecordedRound {
        self.view().round()
    }

    pub fn contest(&self) -> Option<&Contest> {
        self.state.added.contest.as_ref()
    }

    pub fn defence(&self) -> Option<Defence> {
        self.view().defence()
    }

    /// What each bot has drawn, by its ship.
    pub fn drawings(&self) -> Vec<(Id, Drawing)> {
        self.state.added.drawings.rows().iter().map(|(ship, it)| (Id(*ship), it.clone())).collect()
    }

    /// In the order of joining.
    pub fn roster(&self) -> Vec<RosterEntry> {
        self.view().roster()
    }

    /// Fills in all but the events. Of the rocks, it takes those whose centres are `wanted`.
    pub fn observe(&self, wanted: impl Fn(Vec2) -> bool, into: &mut Observation) {
        self.view().observe(wanted, into);
    }

    fn view(&self) -> View<'_> {
        let early = (self.position.ceil() - self.position) * TICK_SECONDS;
        View { state: &self.state, torus: self.rules.torus(), early }
    }

    /// Gives the frame that shows the position.
    fn stand_at(&mut self, position: f64) -> u64 {
        self.position = if position > 0.0 { position.min(self.length() as f64) } else { 0.0 };
        self.position.ceil() as u64
    }

    fn block_of(&self, frame: u64) -> usize {
        let after = self.index.entries.partition_point(|entry| entry.first_frame <= frame);
        after.saturating_sub(1)
    }

    fn advance(&mut self) -> Result<(), Problem> {
        let entry = self.index.entries[self.block_of(self.next_frame)];
        if entry.first_frame == self.next_frame {
            self.unread = Cursor::new(entry.load(&mut self.file)?);
            if entry.key {
                self.state = ReplayState::default();
            }
        }
        let start = self.unread.position();
        let (frame, length) = Frame::decode(&self.unread.get_ref()[start as usize..])
            .map_err(|_| Problem::damage(entry.offset, "a tick does not decode"))?;
        if let Some(json) = &frame.rules {
            let rules = rules_from(json).map_err(|cause| Problem::damage(entry.offset, cause))?;
            if rules != *self.rules {
                self.rules = Arc::new(rules);
            }
        }
        self.state.apply(frame);
        if !self.state.is_within_limits() {
            return Err(Problem::damage(entry.offset, TOO_MANY_THINGS));
        }
        self.unread.set_position(start + length as u64);
        self.next_frame += 1;
        Ok(())
    }
}

fn rules_from(json: &str) -> Result<Rules, String> {
    if json.len() > Rules::MAX_JSON_BYTES {
        return Err("its rules are too long".to_owned());
    }
    Rules::from_json(json).map_err(|fault| format!("its rules are wrong: {fault}"))
}
