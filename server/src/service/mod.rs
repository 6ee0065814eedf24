//! A running server: the loop round a host and its sockets, and all that serves whoever runs it.
//!
//! The sockets have one thread, and each room has one. Whatever touches a disk has another, and is
//! told through a channel.

pub(crate) mod admin;
mod agones;
mod announce;
mod background;
mod backup;
mod ban_keeper;
mod bans;
mod companion;
mod event_log;
mod links;
mod room_scores;
mod scores;
mod start;
mod stop;
#[cfg(test)]
mod tests;
mod web;

use std::net::SocketAddr;
use std::time::Duration;

pub use admin::{Console, Refusal};
use admin::{Done, Executor, Request};
pub(crate) use agones::Agones;
use announce::Announcer;
pub use background::Background;
pub(crate) use backup::back_up;
use ban_keeper::{BanKeeper, BansUpdate};
use bans::Bans;
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason, Fingerprint};
use event_log::EventLog;
use room_scores::RoomScores;
pub use start::StartError;
use tokio::sync::{mpsc, watch};
use tokio::time::MissedTickBehavior;

use crate::host::{HostEvent, RoomId, RoomRunner};
use crate::net::{Listener, Metrics, PortMap, PortMapper, ThreadedHost};

/// Between saves of the scores, and between announcements, which multicast DNS allows no faster.
const CHORE_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct Service {
    host: ThreadedHost,
    listener: Listener,
    fingerprint: Fingerprint,
    event_log: EventLog,
    metrics: Metrics,
    metrics_address: Option<SocketAddr>,
    web_address: Option<SocketAddr>,
    public_url: Option<String>,
    scores: Option<RoomScores>,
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
            let scores_changed = async { self.scores.as_mut()?.updates.changed().await.ok() };
            tokio::select! {
                biased;
                why = &mut stop => break why,
                Some(request) = self.requests.recv() => self.obey(request),
                Some(()) = scores_changed => self.deal_scores(),
                Ok(()) = self.ban_updates.changed() => self.hear_of_bans(),
                _ = chores.tick() => self.do_chores(),
                () = self.listener.carry(&mut self.host) => {}
            }
            self.take_events();
            for room in self.host.rooms.take_panicked() {
                self.give_up(room, "this room has failed");
            }
        }
    }

    fn do_chores(&mut self) {
        for room in self.host.rooms.find_stuck() {
            self.give_up(room, "this room has stopped answering");
        }
        self.host.attend(self.listener.now());
        self.listener.report_links(&mut self.host);
        self.announcer.iter_mut().for_each(|announcer| announcer.update(&self.host));
        self.scores.iter().for_each(|scores| scores.ask_for_scores(&mut self.host));
        self.deal_scores();
    }

    /// Its players may come straight back, to a new room of the same name.
    fn give_up(&mut self, room: RoomId, why: &str) {
        self.metrics.count_failed_room();
        let reason = DisconnectReason::new(DisconnectCode::Silent, why);
        self.host.close_room(self.listener.now(), room, &reason);
        self.take_events();
    }

    fn deal_scores(&mut self) {
        self.scores.iter_mut().for_each(|scores| scores.deal(&mut self.host));
    }

    fn hear_of_bans(&mut self) {
        let update = self.ban_updates.borrow_and_update().clone();
        if self.ban_keeper.as_ref().is_some_and(|keeper| keeper.is_covered_by(&update)) {
            self.bans = update.bans;
            self.host.set_banned(self.listener.now(), self.bans.networks());
        }
    }

    fn obey(&mut self, Request { command, answer }: Request) {
        self.listener.report_links(&mut self.host);
        let (host, bans, now) = (&mut self.host, &mut self.bans, self.listener.now());
        match (Executor { host, bans, now, room: None }.execute(command), &mut self.ban_keeper) {
            (Ok(Done { text, to_keep: Some(change), .. }), Some(keeper)) => {
                keeper.keep(change, text, answer);
            }
            (Ok(Done { text, awaits: Some(room), .. }), _) => {
                self.host.rooms.run(room, move |_| _ = answer.send(Ok(text)));
            }
            (done, _) => _ = answer.send(done.map(|done| done.text)),
        }
    }

    fn take_events(&mut self) {
        let now = self.listener.now();
        while let Some(event) = self.host.poll_event(now) {
            self.metrics.count_event(&self.host, &event);
            match (&event, &mut self.scores) {
                (HostEvent::Joined { .. } | HostEvent::Left { .. }, _) => {
                    self.players.send_replace(self.host.player_count());
                }
                (HostEvent::RoomOpened { .. }, _) => self.deal_scores(),
                (&HostEvent::RoomClosed { id, .. }, Some(scores)) => scores.forget(id),
                _ => {}
            }
            match (event, &mut self.scores) {
                // It is logged once it is safe on the disk.
                (HostEvent::RoundOver(room, round), Some(it)) => it.save_ended(room, round),
                (HostEvent::ScoresSoFar(room, round), Some(it)) => _ = it.scores.save(room, round),
                (event, _) => self.event_log.note(now, event),
            }
        }
    }
}
