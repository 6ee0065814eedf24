//! A running server: the loop round a host and its sockets, and all that serves whoever runs it.
//!
//! The game has one thread. Whatever touches a disk has another, and is told through a channel.

pub(crate) mod admin;
mod agones;
mod announce;
mod background;
mod bans;
mod event_log;
mod scores;
mod start;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

pub use admin::{Console, Refusal};
use admin::{Executor, Request};
pub(crate) use agones::Agones;
use announce::Announcer;
pub use background::Background;
use bans::Bans;
use ejecta_room::replay::{Recorder, ReplayError};
use ejecta_shared::protocol::Fingerprint;
use event_log::EventLog;
use scores::{Category, Scores, ScoresUpdate};
pub use start::StartError;
use tokio::sync::{mpsc, watch};
use tokio::time::MissedTickBehavior;

use crate::host::{Host, HostEvent};
use crate::net::{Listener, Metrics};

/// Multicast DNS allows a record to be sent once a second. An empty server wakes for nothing else.
const ANNOUNCE_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Service {
    host: Host,
    listener: Listener,
    fingerprint: Fingerprint,
    event_log: EventLog,
    metrics: Metrics,
    metrics_address: Option<SocketAddr>,
    recorder: Option<Recorder>,
    scores: Option<Scores>,
    score_reports: watch::Receiver<ScoresUpdate>,
    bans: Bans,
    console: Console,
    requests: mpsc::UnboundedReceiver<Request>,
    announcer: Option<Announcer>,
    players: watch::Sender<usize>,
}

/// How a running server is reached.
#[derive(Clone, Debug)]
pub struct Contact {
    /// With the real port, when 0 was asked for.
    pub address: SocketAddr,
    pub fingerprint: Fingerprint,
    metrics_address: Option<SocketAddr>,
    pub console: Console,
    pub(crate) players: watch::Receiver<usize>,
}

impl Contact {
    /// The lines that scripts wait for on standard output.
    pub fn banner(&self) -> String {
        let Contact { address, fingerprint, .. } = self;
        let metrics = self.metrics_address.map(|at| format!("metrics on {at}\n"));
        format!(
            "listening on {address}\n{}fingerprint {fingerprint}\n",
            metrics.unwrap_or_default()
        )
    }
}

impl Service {
    pub fn contact(&self) -> Contact {
        Contact {
            address: self.listener.address(),
            fingerprint: self.fingerprint,
            metrics_address: self.metrics_address,
            console: self.console.clone(),
            players: self.players.subscribe(),
        }
    }

    /// Runs until `stop` gives the reason that the clients are told.
    pub async fn run(mut self, stop: impl Future<Output = &'static str>) {
        let mut stop = std::pin::pin!(stop);
        let mut announcements = tokio::time::interval(ANNOUNCE_INTERVAL);
        announcements.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let why = loop {
            tokio::select! {
                biased;
                why = &mut stop => break why,
                Some(request) = self.requests.recv() => self.obey(request),
                Ok(()) = self.score_reports.changed() => self.hear_of_scores(),
                _ = announcements.tick() => self.announce(),
                () = self.listener.carry_until_due(&mut self.host) => self.step(),
            }
            self.settle();
        };
        self.shut_down(why).await;
    }

    fn step(&mut self) {
        let began = Instant::now();
        if self.host.step_if_due(self.listener.now()) {
            self.with_recorder(|recorder, host| recorder.record(host.world()));
            self.metrics.count_tick(&self.host, began.elapsed());
        }
    }

    fn hear_of_scores(&mut self) {
        let report = self.score_reports.borrow_and_update().clone();
        if self.scores.as_ref().is_some_and(|scores| scores.is_covered_by(&report)) {
            self.host.room.handle_round_stored();
        }
        self.host.room.set_high_scores(report.best);
    }

    fn announce(&mut self) {
        if let Some(announcer) = &mut self.announcer {
            announcer.update(&self.host);
        }
    }

    /// Follows whatever may have changed the host.
    fn settle(&mut self) {
        self.take_events();
        if self.host.next_step_at().is_none() {
            // This stops the host's clock, or it would count the wait for a pilot as a delay.
            self.step();
            self.with_recorder(|recorder, _| recorder.flush());
        }
    }

    fn with_recorder(&mut self, act: impl FnOnce(&mut Recorder, &Host) -> Result<(), ReplayError>) {
        if let Some(Err(error)) = self.recorder.as_mut().map(|recorder| act(recorder, &self.host)) {
            tracing::error!(error = error.to_string(), "the replay ends here");
            self.recorder = None;
        }
    }

    fn obey(&mut self, Request { command, answer }: Request) {
        let (before, now) = (category(&self.host), self.listener.now());
        let done = Executor { host: &mut self.host, bans: &mut self.bans, now }.execute(command);
        if let Some(scores) = self.scores.as_ref().filter(|_| category(&self.host) != before) {
            scores.show(category(&self.host));
        }
        let _ = answer.send(done);
    }

    fn take_events(&mut self) {
        while let Some(event) = self.host.poll_event() {
            self.metrics.count_event(&self.host, &event);
            if matches!(event, HostEvent::Joined { .. } | HostEvent::Left { .. }) {
                self.players.send_replace(self.host.player_count());
            }
            match (event, &mut self.scores) {
                // It is logged once it is safe on the disk.
                (HostEvent::RoundOver(round), Some(scores)) => scores.add(round),
                (event, _) => self.event_log.note(self.listener.now(), event),
            }
        }
    }

    async fn shut_down(mut self, why: &str) {
        tracing::info!(why, "stopping");
        self.requests.close();
        let now = self.listener.now();
        self.listener.shut_down(&mut self.host, why).await;
        std::iter::from_fn(|| self.host.poll_event())
            .for_each(|event| self.event_log.note(now, event));
        if let Some(Err(error)) = self.recorder.map(Recorder::finish) {
            tracing::error!(error = error.to_string(), "the replay is incomplete");
        }
        if let Some(scores) = self.scores {
            scores.finish();
        }
    }
}

fn category(host: &Host) -> Category {
    (host.world().rules().mode, host.world().rules().difficulty)
}

#[cfg(test)]
mod tests {
    use ejecta_config::{Config, ServerConfig};
    use ejecta_shared::rules::Mode;
    use ejecta_shared::state::Outcome;

    use super::*;

    #[tokio::test]
    async fn time_spent_empty_is_not_falling_behind() {
        let server =
            ServerConfig { bind: "127.0.0.1:0".parse().ok(), bots: 1, ..Default::default() };
        let config = Config { server, seed: Some(1), ..Config::default() };
        let mut service = Service::start(config).await.unwrap();
        service.step();
        service.host.room.set_bots(0);
        service.settle();
        service.host.room.set_bots(1);
        assert!(service.host.step_if_due(Duration::from_hours(1)));
        assert_eq!(service.host.poll_event(), None);
    }

    #[tokio::test]
    async fn a_round_is_over_once_the_thread_of_the_scores_has_reported_it() {
        let folder = tempfile::tempdir().unwrap();
        let (bind, data_dir) = ("127.0.0.1:0".parse().ok(), Some(folder.path().into()));
        let server = ServerConfig { bind, data_dir, bots: 1, ..Default::default() };
        let mut config = Config { server, seed: Some(1), ..Config::default() };
        (config.rules.mode, config.rules.rocks.count) = (Mode::Classic, Some(0));
        let mut service = Service::start(config).await.unwrap();
        service.step();
        service.settle();
        assert_eq!(service.host.world().round().outcome, Outcome::Won);
        assert_eq!(service.host.room.round_state().outcome, Outcome::Open);

        let is_covered =
            |report: &ScoresUpdate| service.scores.as_ref().unwrap().is_covered_by(report);
        service.score_reports.wait_for(is_covered).await.unwrap();
        service.hear_of_scores();
        assert_eq!(service.host.room.round_state().outcome, Outcome::Won);
    }
}
