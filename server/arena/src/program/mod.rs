//! A bot in another process, which reads observations and answers with controls.
//!
//! [`Program::offer`] asks. `sim` then waits for the answer; a live game, which cannot stop for
//! a bot, calls [`Program::latest`].

mod answer;
mod clock;
mod launch;
mod pipes;
mod process_group;
#[cfg(test)]
#[cfg(unix)]
mod tests;
mod thinking;
mod warning;

use std::io::{self, Write};
use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use answer::MAX_ANSWER_BYTES;
use ejecta_shared::pilot::{Briefing, Drawing, Event, Input, Observation, TimeLimits};
use ejecta_sim::trace::{Header, json_line};
pub use launch::{BotCommand, TimeoutArgs};
pub(super) use launch::{DEFAULT_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS, parse_timeout};
use pipes::Pipes;
use process_group::ProcessGroup;
pub(super) use thinking::Thinking;
use warning::Warning;

/// How long a bot has to end by itself once its input is closed.
const GRACE: Duration = Duration::from_secs(1);

/// Why a bot no longer flies.
#[derive(Clone, Debug, thiserror::Error)]
#[error("bot {name} ({command}) {fault}")]
pub struct BotError {
    pub(super) name: String,
    command: String,
    pub(super) fault: Fault,
}

#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("could not be started: {0}")]
    Start(Arc<io::Error>),
    #[error("ended without answering ({0})")]
    Ended(ExitStatus),
    #[error("closed its standard output")]
    ClosedOutput,
    #[error(
        "timed out: no answer in {0:?} (does it end the line, and flush it? see --bot-timeout)"
    )]
    Silent(Duration),
    #[error("timed out: no first answer in {0} s (does it end the line, and flush it?)")]
    SlowStart(f64),
    #[error("timed out: a move took more than {0} s")]
    SlowMove(f64),
    #[error("timed out: its moves took more than {} s, and used up its bank of {} s", .0.each_move, .0.bank)]
    EmptyBank(TimeLimits),
    #[error("timed out: it has not read its input for {0:?}")]
    Deaf(Duration),
    #[error("timed out: it writes more lines than it reads, and they have filled the pipes")]
    Flooding,
    #[error("wrote a line of more than {MAX_ANSWER_BYTES} bytes")]
    EndlessLine,
    #[error("wrote nonsense, `{line}`: {why}")]
    Nonsense { line: String, why: String },
}

/// What to start.
#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    pub command: &'a BotCommand,
    /// Stands before each line of its standard error, and in its errors.
    pub name: &'a str,
    /// For each answer, unless the briefing has limits.
    pub timeout: Duration,
    pub seed: u64,
    pub briefing: &'a Briefing,
}

impl Launch<'_> {
    fn error(&self, fault: Fault) -> BotError {
        BotError { name: self.name.to_owned(), command: self.command.to_string(), fault }
    }
}

/// A running bot. Dropping it ends the process and all that the process started.
pub struct Program {
    timeout: Duration,
    /// They stand in for `timeout`.
    limits: Option<TimeLimits>,
    thinking: Thinking,
    link: Arc<Pipes>,
    questions: Option<Sender<Vec<u8>>>,
    /// Each with when it came.
    answers: Receiver<(Result<Input, Fault>, Duration)>,
    /// Disconnects when all of its standard error and its warnings have been shown.
    relayed: Receiver<()>,
    /// By [`clock`], as is `closed_at`.
    asked_at: Option<Duration>,
    /// When its input was closed, until it has been ended.
    closed_at: Option<Duration>,
    missed: Vec<Event>,
    standing: Result<Input, BotError>,
}

impl Program {
    /// The bot's standard error goes to ours.
    pub fn start(launch: Launch) -> Result<Program, BotError> {
        Program::start_with(launch, to_standard_error)
    }

    /// Each warning, and each line of the bot's standard error, goes to `show`, on another thread.
    pub(super) fn start_with(
        launch: Launch,
        show: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Program, BotError> {
        Program::spawn(launch, show).map_err(|error| launch.error(Fault::Start(error.into())))
    }

    fn spawn(launch: Launch, show: impl Fn(&str) + Send + Sync + 'static) -> io::Result<Program> {
        let Launch { command, name, timeout, seed, briefing } = launch;
        let (group, (input, output, errors)) = ProcessGroup::start(command.to_command())?;
        let link = Arc::new(Pipes {
            group,
            name: name.to_owned(),
            command: command.clone(),
            show: Box::new(show),
            showing: Default::default(),
            writing: false.into(),
            ahead: false.into(),
            killed: false.into(),
            drawing: Default::default(),
        });
        let (questions, asked) = mpsc::channel();
        let (answered, answers) = mpsc::channel();
        let (relaying, relayed) = mpsc::channel();

        let (far_end, conversing) = (Arc::clone(&link), relaying.clone());
        thread::Builder::new().spawn(move || {
            pipes::relay(errors, |line| far_end.say(&format!("[{}] {line}", far_end.name)));
            // Said here, since a window's frame must not wait for standard error.
            if far_end.killed.load(Ordering::SeqCst) {
                far_end.warn(&Warning::Killed);
            }
            drop(relaying);
        })?;
        let time_limits = briefing.time_limits.or(Some(TimeLimits::flat(timeout)));
        let header = json_line(&Header { time_limits, ..Header::new(seed, briefing) });
        let far_end = Arc::clone(&link);
        thread::Builder::new().spawn(move || {
            pipes::converse(&far_end, (input, output), &header, &asked, &answered);
            drop(conversing);
        })?;

        Ok(Program {
            timeout,
            limits: briefing.time_limits,
            thinking: Thinking::default(),
            link,
            questions: Some(questions),
            answers,
            relayed,
            asked_at: None,
            closed_at: None,
            missed: Vec::new(),
            standing: Ok(Input::default()),
        })
    }

    /// Shows the bot an observation, or only keeps its events if the bot is busy. Never waits.
    pub fn offer(&mut self, observation: &Observation) {
        self.collect(Duration::ZERO);
        let Some(questions) = &self.questions else { return };
        self.missed.extend_from_slice(&observation.events);
        if self.asked_at.is_some() {
            return;
        }
        let question = if self.missed.len() == observation.events.len() {
            json_line(observation)
        } else {
            let mut caught_up = observation.clone();
            caught_up.events = std::mem::take(&mut self.missed);
            json_line(&caught_up)
        };
        self.missed.clear();
        // If nobody takes it, the time limit says so.
        let _ = questions.send(question);
        self.asked_at = Some(clock::now());
    }

    /// The newest answer, without waiting for another. After a failure, that failure for ever.
    pub fn latest(&mut self) -> Result<Input, BotError> {
        self.collect(Duration::ZERO);
        self.standing.clone()
    }

    /// What it drew with its newest answer. Nothing, once it has failed.
    pub fn drawing(&self) -> Drawing {
        let drawing = self.link.drawing.lock().ok().filter(|_| self.standing.is_ok());
        drawing.map(|drawing| drawing.clone()).unwrap_or_default()
    }

    /// The answer to the last observation that the bot was shown, within the time limit. Once
    /// `stop` is set, the newest answer.
    pub(super) fn wait(&mut self, stop: &AtomicBool) -> Result<Input, BotError> {
        while self.asked_at.is_some() && !stop.load(Ordering::Relaxed) {
            self.collect(clock::POLL_EVERY.min(self.timeout));
        }
        self.standing.clone()
    }

    /// It is kept only where the briefing has limits.
    pub(super) fn thinking(&self) -> Thinking {
        self.thinking
    }

    /// Starts its time to end by itself, so that several bots can take theirs together.
    pub(super) fn close_input(&mut self) {
        if self.questions.take().is_some() {
            self.closed_at = Some(clock::now());
        }
    }

    fn collect(&mut self, patience: Duration) {
        let Some(asked_at) = self.asked_at else { return };
        let allowed = self.limits.map_or(self.timeout, |limits| self.thinking.allowed(limits));
        let (answer, ended_at) = match self.answers.recv_timeout(patience) {
            // Nobody may have been watching the clock, as while another bot was heard.
            Ok((Ok(_), at)) if self.limits.is_some() && at.saturating_sub(asked_at) > allowed => {
                (Err(self.too_slow()), at)
            }
            Ok(answer) => answer,
            Err(_) if self.link.is_held_up() => {
                self.asked_at = Some(clock::now());
                return;
            }
            Err(_) if clock::now() - asked_at < allowed => return,
            Err(_) => (Err(self.why_no_answer()), clock::now()),
        };
        if let Some(limits) = self.limits {
            self.thinking.add(ended_at.saturating_sub(asked_at), limits);
        }
        self.asked_at = None;
        self.standing = answer.map_err(|fault| {
            self.end(Duration::ZERO);
            BotError { name: self.link.name.clone(), command: self.link.command.to_string(), fault }
        });
    }

    fn why_no_answer(&self) -> Fault {
        let is = |flag: &AtomicBool| flag.load(Ordering::Relaxed);
        // Its pipes stay open after it ends if something that it started holds them.
        match self.link.group.exit_within(Duration::ZERO) {
            Some(status) => Fault::Ended(status),
            None if !is(&self.link.writing) => self.too_slow(),
            None if is(&self.link.ahead) => Fault::Flooding,
            None if self.limits.is_some() => self.too_slow(),
            None => Fault::Deaf(self.timeout),
        }
    }

    fn too_slow(&self) -> Fault {
        match self.limits {
            None => Fault::Silent(self.timeout),
            Some(limits) if self.thinking.startup.is_none() => Fault::SlowStart(limits.startup),
            Some(limits) if limits.bank == 0.0 => Fault::SlowMove(limits.each_move),
            Some(limits) => Fault::EmptyBank(limits),
        }
    }

    fn end(&mut self, grace: Duration) {
        self.close_input();
        let Some(closed_at) = self.closed_at.take() else { return };
        while !grace.is_zero() && self.link.group.exit_within(clock::POLL_EVERY).is_none() {
            if clock::now() - closed_at >= grace {
                self.link.killed.store(true, Ordering::SeqCst);
                break;
            }
        }
        self.link.group.kill();
        let _ = self.relayed.recv_timeout(GRACE);
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.end(GRACE);
    }
}

pub(super) fn to_standard_error(line: &str) {
    // If it is closed, nobody is left to tell.
    let _ = writeln!(io::stderr(), "{line}");
}
