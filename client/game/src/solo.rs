//! A game with nobody else: the same room and the same session, which hand each other their packets.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use ejecta_room::replay::{Problem, Recorder, ReplayError};
use ejecta_room::{ClientId, Newcomer, Output, Room, RoomEvent, RoomOptions};
use ejecta_session::remote::ConnectError;
use ejecta_session::scene::AiDebug;
use ejecta_session::{Notice, Session};
use ejecta_shared::flight::Controls;
use ejecta_shared::protocol::{Capabilities, Hello};
use ejecta_shared::rules::Rules;
use ejecta_shared::text::clean_name;
use ejecta_shared::time::ticks;
use ejecta_sim::ai::autopilot::Skill;
use ejecta_sim::trace::BotAnswer;

use crate::platform::Store;

const CLIENT: ClientId = ClientId(0);
/// A longer frame slows the game down, so a stalled window is a pause.
const LONGEST_FRAME: Duration = Duration::from_millis(125);
/// How long the replay runs on after its round has ended.
const AFTERMATH_TICKS: u32 = ticks(1.5);

#[derive(Clone, Debug, Default)]
pub struct Solo {
    pub rules: Arc<Rules>,
    pub seed: u64,
    pub name: String,
    pub wingmates: usize,
    pub skill: Skill,
    /// Watches the wingmates, who play round after round.
    pub spectate: bool,
}

pub(crate) struct LocalGame {
    room: Room,
    pub session: Session,
    now: Duration,
    /// Of a campaign, as the player chose it.
    first_wave: u32,
    /// Holds the latest round.
    record: Option<(Rc<dyn Store>, PathBuf)>,
    recorder: Option<Recorder>,
    /// Holds the drawing of a bot at the controls, for the recorder.
    pub answer: Option<BotAnswer>,
    /// Counts down once the round is over.
    ticks_to_record: Option<u32>,
    pub notices: Vec<Notice>,
    pub failure: Option<ConnectError>,
}

impl LocalGame {
    pub fn new(solo: Solo, record: Option<(Rc<dyn Store>, PathBuf)>) -> LocalGame {
        let options = RoomOptions {
            skill: solo.skill,
            endless: solo.spectate,
            is_offline: true,
            ..RoomOptions::default()
        };
        let first_wave = solo.rules.campaign.start;
        let mut room = Room::new(solo.rules, solo.seed, options);
        let mut session = Session::new(Duration::ZERO, Hello::default());
        // Its hello is for a server's admission, and there is none.
        session.poll();
        let (name, capabilities) =
            (room.free_name(&clean_name(&solo.name)), Capabilities::of_this_release());
        room.join(
            Duration::ZERO,
            CLIENT,
            Newcomer { name, spectator: solo.spectate, capabilities, ..Newcomer::default() },
        );
        let (now, recorder, ticks_to_record, notices, failure) = Default::default();
        let mut game = LocalGame {
            room,
            session,
            now,
            first_wave,
            record,
            recorder,
            answer: None,
            ticks_to_record,
            notices,
            failure,
        };
        game.update(Duration::ZERO, |_| Controls::default());
        // After the pilot, who so has the first seat and its colour.
        game.room.set_bots(solo.wingmates);
        game.begin_recording();
        game
    }

    pub fn update(&mut self, elapsed: Duration, pilot: impl FnMut(&mut Session) -> Controls) {
        self.now += elapsed.min(LONGEST_FRAME);
        self.session.advance(self.now, pilot);
        while let Some(packet) = self.session.poll() {
            self.room.handle_packet(self.now, CLIENT, &packet);
        }
        while self.room.step_if_due(self.now) {
            let recorded = self.recorder.as_mut().map_or(Ok(()), |recorder| {
                recorder.record_answered(self.room.world(), self.answer.as_slice())
            });
            self.check_recorder(recorded);
            self.ticks_to_record = self.ticks_to_record.map(|left| left.saturating_sub(1));
            if self.ticks_to_record == Some(0) {
                self.finish_recording();
            }
        }
        while let Some(output) = self.room.poll_output() {
            let failure = match output {
                Output::Send(_, packet) => {
                    self.session.handle(self.now, &packet).err().map(Into::into)
                }
                Output::Close(_, reason) => Some(ConnectError::Dismissed(reason)),
            };
            self.failure = self.failure.take().or(failure);
        }
        while let Some(event) = self.room.poll_event() {
            if let RoomEvent::RoundOver(_) = event {
                let flushed = self.recorder.as_mut().map_or(Ok(()), Recorder::flush);
                self.check_recorder(flushed);
                self.ticks_to_record = Some(AFTERMATH_TICKS);
            }
        }
    }

    /// A lost campaign is taken up from its last checkpoint.
    pub fn restart(&mut self) {
        self.room.restart_at(self.room.checkpoint().unwrap_or(self.first_wave));
        self.begin_recording();
    }

    /// Adds what only the room knows: trees, goals, escapes and whole paths.
    pub fn read_ai(&self, ai_debug: &mut AiDebug) {
        let world = self.room.world();
        ai_debug.paths = world
            .pursuers()
            .iter()
            .map(|p| p.course.path(p.motion, world.tick(), &p.pace.limits(&world.rules().pursuer)))
            .collect();
        for sketch in self.room.game().ai().sketches() {
            ai_debug.branches.extend(sketch.branches());
            ai_debug.goals.extend(sketch.goal);
        }
        for escape in self.room.game().ai().escapes() {
            ai_debug.escapes.push((escape.path.to_vec(), escape.cut_off.is_some()));
            ai_debug.cut_offs.extend(escape.cut_off.and_then(|(pursuer, at)| {
                let from = world.pursuer(pursuer)?.motion.pos;
                Some([from, from + world.torus().offset(from, at)])
            }));
        }
    }

    fn begin_recording(&mut self) {
        self.finish_recording();
        self.ticks_to_record = None;
        let Some((store, path)) = &self.record else { return };
        let sink = store.create_replay(path).map_err(|error| Problem::Unwritable(error).at(path));
        let created = sink
            .and_then(|sink| Recorder::new(path, sink, self.room.world()))
            .map(|recorder| self.recorder = Some(recorder));
        self.check_recorder(created);
    }

    fn finish_recording(&mut self) {
        let finished = self.recorder.take().map_or(Ok(()), Recorder::finish);
        self.check_recorder(finished);
    }

    /// The game goes on without its replay.
    fn check_recorder(&mut self, result: Result<(), ReplayError>) {
        if let Err(error) = result {
            self.recorder = None;
            self.notices
                .push(Notice::Chat { from: None, text: format!("No replay is kept: {error}") });
        }
    }
}

impl Drop for LocalGame {
    fn drop(&mut self) {
        self.finish_recording();
    }
}
