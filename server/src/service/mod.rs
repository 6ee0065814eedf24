//! A running server: the loop round a host and its sockets, and all that serves whoever runs it.
//!
//! The game has one thread. Whatever touches a disk has another, and is told through a channel.

pub(crate) mod admin;
mod agones;
mod announce;
mod background;
mod backup;
mod ban_keeper;
mod bans;
mod event_log;
mod links;
mod recording;
mod scores;
mod start;
mod stop;
mod web;

use std::net::SocketAddr;
use std::time::{Duration, Instant};

pub use admin::{Console, Refusal};
use admin::{Done, Executor, Request};
pub(crate) use agones::Agones;
use announce::Announcer;
pub use background::Background;
pub(crate) use backup::back_up;
use ban_keeper::{BanKeeper, BansUpdate};
use bans::Bans;
use ejecta_shared::protocol::{Fingerprint, HighScore};
use event_log::EventLog;
use recording::Recording;
use scores::{Category, Scores, ScoresUpdate};
pub use start::StartError;
use tokio::sync::{mpsc, watch};
use tokio::time::MissedTickBehavior;

use crate::host::{Host, HostEvent};
use crate::net::{Listener, Metrics, PortMap, PortMapper};

/// Between saves of the scores, and between announcements, which multicast DNS allows no faster.
const CHORE_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Service {
    host: Host,
    listener: Listener,
    fingerprint: Fingerprint,
    event_log: EventLog,
    metrics: Metrics,
    metrics_address: Option<SocketAddr>,
    recording: Recording,
    web_address: Option<SocketAddr>,
    public_url: Option<String>,
    scores: Option<Scores>,
    score_updates: watch::Receiver<ScoresUpdate>,
    /// As the pilots were last told.
    high_scores: Vec<HighScore>,
    bans: Bans,
    ban_keeper: Option<BanKeeper>,
    ban_updates: watch::Receiver<BansUpdate>,
    console: Console,
    requests: mpsc::UnboundedReceiver<Request>,
    announcer: Option<Announcer>,
    players: watch::Sender<usize>,
    port_mapper: PortMapper,
}

/// How a running server is reached.
#[derive(Clone, Debug)]
pub struct Contact {
    /// With the real port, when 0 was asked for.
    pub address: SocketAddr,
    pub fingerprint: Fingerprint,
    metrics_address: Option<SocketAddr>,
    /// Where the page is served, if it is.
    pub web_address: Option<SocketAddr>,
    pub public_url: Option<String>,
    pub console: Console,
    pub port_map: PortMap,
    pub(crate) players: watch::Receiver<usize>,
}

impl Contact {
    /// The lines that scripts wait for on standard output.
    pub fn banner(&self) -> String {
        let Contact { address, fingerprint, .. } = self;
        let metrics = self.metrics_address.map(|at| format!("metrics on {at}\n"));
        let web = self.web_address.map(|at| format!("web on http://{at}/\n"));
        let (metrics, web) = (metrics.unwrap_or_default(), web.unwrap_or_default());
        format!("listening on {address}\n{metrics}fingerprint {fingerprint}\n{web}")
    }
}

impl Service {
    pub fn contact(&self) -> Contact {
        Contact {
            address: self.listener.address(),
            fingerprint: self.fingerprint,
            metrics_address: self.metrics_address,
            web_address: self.web_address,
            public_url: self.public_url.clone(),
            console: self.console.clone(),
            port_map: self.port_mapper.handle(),
            players: self.players.subscribe(),
        }
    }

    /// Runs until `stop` gives the reason that the clients are told. A panic stops it as gently.
    pub async fn run(mut self, stop: impl Future<Output = &'static str>) {
        let ended = stop::catch_panic(self.serve(stop)).await;
        self.shut_down(ended.as_ref().unwrap_or(&"the server has failed")).await;
        if let Err(panic) = ended {
            std::panic::resume_unwind(panic);
        }
    }

    async fn serve(&mut self, stop: impl Future<Output = &'static str>) -> &'static str {
        let mut stop = std::pin::pin!(stop);
        let mut chores = tokio::time::interval(CHORE_INTERVAL);
        chores.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                biased;
                why = &mut stop => break why,
                Some(request) = self.requests.recv() => self.obey(request),
                Ok(()) = self.score_updates.changed() => self.hear_of_scores(),
                Ok(()) = self.ban_updates.changed() => self.hear_of_bans(),
                _ = chores.tick() => {
                    self.announce();
                    self.save_scores_if_due();
                }
                () = self.listener.carry_until_due(&mut self.host) => self.step(),
            }
            self.settle();
        }
    }

    fn step(&mut self) {
        let began = Instant::now();
        self.recording.begin_if_played(self.host.world());
        if self.host.step_if_due(self.listener.now()) {
            self.recording.record(self.host.world());
            self.metrics.count_tick(&self.host, began.elapsed());
        }
    }

    fn hear_of_scores(&mut self) {
        let report = self.score_updates.borrow_and_update().clone();
        if self.scores.as_ref().is_some_and(|scores| scores.is_covered_by(&report)) {
            self.host.room.handle_round_stored();
        }
        if report.best != self.high_scores {
            self.high_scores.clone_from(&report.best);
            self.host.room.set_high_scores(report.best);
        }
    }

    /// Bots that play alone do not keep a disk busy, and a slow disk is not given a backlog.
    fn save_scores_if_due(&mut self) {
        let is_idle = |scores: &Scores| scores.is_covered_by(&self.score_updates.borrow());
        if self.host.player_count() > 0 && self.scores.as_ref().is_some_and(is_idle) {
            self.save_scores();
        }
    }

    fn save_scores(&mut self) {
        if let Some(scores) = &mut self.scores
            && let Some(round) = self.host.room.scores_so_far()
        {
            scores.save(round);
        }
    }

    fn hear_of_bans(&mut self) {
        let update = self.ban_updates.borrow_and_update().clone();
        if self.ban_keeper.as_ref().is_some_and(|keeper| keeper.is_covered_by(&update)) {
            self.bans = update.bans;
            self.host.set_banned(self.listener.now(), self.bans.networks());
        }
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
            self.recording.flush();
        }
    }

    fn obey(&mut self, Request { command, answer }: Request) {
        let (before, now) = (category(&self.host), self.listener.now());
        let done = Executor { host: &mut self.host, bans: &mut self.bans, now }.execute(command);
        if let Some(scores) = self.scores.as_ref().filter(|_| category(&self.host) != before) {
            scores.show(category(&self.host));
        }
        match (done, &mut self.ban_keeper) {
            (Ok(Done { text, to_keep: Some(change) }), Some(keeper)) => {
                keeper.keep(change, text, answer);
            }
            (done, _) => _ = answer.send(done.map(|done| done.text)),
        }
    }

    fn take_events(&mut self) {
        let mut has_anyone_left = false;
        while let Some(event) = self.host.poll_event() {
            has_anyone_left |= matches!(event, HostEvent::Left { .. });
            self.metrics.count_event(&self.host, &event);
            if matches!(event, HostEvent::Joined { .. } | HostEvent::Left { .. }) {
                self.players.send_replace(self.host.player_count());
            }
            match (event, &mut self.scores) {
                // It is logged once it is safe on the disk.
                (HostEvent::RoundOver(round) | HostEvent::RoundAbandoned(round), Some(scores)) => {
                    scores.save(round)
                }
                (event, _) => self.event_log.note(self.listener.now(), event),
            }
        }
        if has_anyone_left {
            self.save_scores();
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
    async fn a_panic_still_saves_the_scores() {
        let folder = tempfile::tempdir().unwrap();
        let (bind, data_dir) = ("127.0.0.1:0".parse().ok(), Some(folder.path().into()));
        let server = ServerConfig { bind, data_dir, bots: 1, ..Default::default() };
        let config = Config { server, seed: Some(1), ..Config::default() };
        let mut service = Service::start(config).await.unwrap();
        while service.host.room.scores_so_far().is_none() {
            service.host.step_if_due(service.host.next_step_at().unwrap());
        }
        let score = service.host.world().ships()[0].tally.score;
        assert!(stop::catch_panic(service.run(async { panic!("a bug") })).await.is_err());
        let db = rusqlite::Connection::open(folder.path().join(scores::FILE_NAME)).unwrap();
        assert_eq!(db.query_one("SELECT score FROM scores", [], |row| row.get(0)), Ok(score));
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
        service.score_updates.wait_for(is_covered).await.unwrap();
        service.hear_of_scores();
        assert_eq!(service.host.room.round_state().outcome, Outcome::Won);
    }
}
