//! Reports to the Agones SDK sidecar, over the REST routes of Agones' `sdk.proto`.
//!
//! It runs on the game's own thread, so a game that hangs stops reporting health.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use http_body_util::{BodyExt, Limited};
use hyper::body::Bytes;
use hyper::client::conn::http1::handshake;
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
const DEFAULT_PORT: u16 = 9358;
const MAX_ANSWER_BYTES: usize = 1 << 20;
const FINGERPRINT: &str = "agones.dev/sdk-fingerprint";
const LAST_ALLOCATED: &str = "agones.dev/last-allocated";
/// The message `Empty`. The sidecar refuses a report of health with no body at all.
const EMPTY: &str = "{}";

type CallError = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
#[error("{PORT_VARIABLE} must be a port number")]
pub struct BadPort;

#[derive(Clone, Copy, Debug)]
pub struct Agones {
    sidecar: SocketAddr,
    /// Between two reports of health. Agones' default period is 5 s.
    beat: Duration,
    /// How long a call may take.
    patience: Duration,
    /// How long an emptied game waits: as long as it keeps a disconnected pilot's lives and score.
    grace: Duration,
    /// How long an allocated server waits for its first pilot.
    no_show: Duration,
}

impl Agones {
    pub fn from_environment() -> Result<Agones, BadPort> {
        let port = match std::env::var_os(PORT_VARIABLE) {
            Some(port) => port.to_str().and_then(|port| port.parse().ok()).ok_or(BadPort)?,
            None => DEFAULT_PORT,
        };
        Ok(Agones::at(port))
    }

    fn at(port: u16) -> Agones {
        Agones {
            sidecar: (Ipv4Addr::LOCALHOST, port).into(),
            beat: Duration::from_secs(2),
            patience: Duration::from_secs(2),
            grace: Duration::from_mins(1),
            no_show: Duration::from_mins(5),
        }
    }

    /// Reports until this server's one game is over, and says why it is.
    pub async fn attend(
        self,
        fingerprint: String,
        players: watch::Receiver<usize>,
    ) -> &'static str {
        let game = async {
            self.become_ready(&fingerprint).await;
            self.follow_game(players).await
        };
        tokio::select! {
            never = self.report_health() => match never {},
            why = game => why,
        }
    }

    /// All its tries together take no longer than one call may.
    pub async fn shut_down(self) {
        let tries = async {
            while !self.tell("POST", "/shutdown", EMPTY).await {
                sleep(self.beat / 4).await;
            }
        };
        if timeout(self.patience, tries).await.is_err() {
            tracing::warn!("Agones was not told of the shutdown");
        }
    }

    async fn report_health(self) -> std::convert::Infallible {
        loop {
            self.tell("POST", "/health", EMPTY).await;
            sleep(self.beat).await;
        }
    }

    /// The sidecar may start after the server, and its 200 means only that a change is queued. So
    /// the fingerprint is read back first, and no server is allocated without it.
    async fn become_ready(self, fingerprint: &str) {
        let annotation = json!({ "key": "fingerprint", "value": fingerprint }).to_string();
        while !(self.tell("PUT", "/metadata/annotation", &annotation).await
            && self.game_server().await.is_some_and(|it| it.annotation(FINGERPRINT) == fingerprint))
        {
            sleep(self.beat / 2).await;
        }
        while !self.tell("POST", "/ready", EMPTY).await {
            sleep(self.beat / 2).await;
            // A call that timed out may have been taken, and another would undo an allocation.
            if self.game_server().await.is_some_and(|it| it.allocation().is_some()) {
                break;
            }
        }
        tracing::info!("told Agones that the server is ready");
    }

    /// Agones may delete a server that is `Ready`, and never reclaims one that is `Allocated`.
    async fn follow_game(self, mut players: watch::Receiver<usize>) -> &'static str {
        let mut game = Occupancy::default();
        let mut changed = false;
        loop {
            let count = *players.borrow_and_update();
            let server = self.game_server().await;
            let now = Instant::now();
            if let Some(server) = server {
                game.see_allocation(now, server.allocation());
            }
            if changed || count > 0 {
                game.see_players(now, count);
            }
            if game.needs_allocating() {
                game.asked_to_allocate |= self.tell("POST", "/allocate", EMPTY).await;
            }
            if let Some(why) = game.why_over(now, self.grace, self.no_show)
                && !players.has_changed().unwrap_or(false)
            {
                return why;
            }
            changed = tokio::select! {
                biased;
                Ok(()) = players.changed() => true,
                () = sleep(self.beat) => false,
            };
        }
    }

    async fn game_server(self) -> Option<GameServer> {
        let body = self.call("GET", "/gameserver", "").await;
        let server = body.and_then(|body| Ok(GameServer(serde_json::from_slice(&body)?)));
        server.inspect_err(|error| self.complain("/gameserver", error)).ok()
    }

    /// Says whether the sidecar took it.
    async fn tell(self, method: &str, path: &str, body: &str) -> bool {
        self.call(method, path, body).await.inspect_err(|error| self.complain(path, error)).is_ok()
    }

    fn complain(self, path: &str, error: &CallError) {
        let (sidecar, error) = (self.sidecar, error.to_string());
        tracing::warn!(%sidecar, path, error, "a call to Agones failed");
    }

    async fn call(self, method: &str, path: &str, body: &str) -> Result<Bytes, CallError> {
        let request = (hyper::Request::builder().method(method).uri(path))
            .header("Host", self.sidecar.to_string())
            .header("Content-Type", "application/json")
            .body(body.to_owned())?;
        let exchange = async {
            let stream = TcpStream::connect(self.sidecar).await?;
            let (mut sender, connection) = handshake(TokioIo::new(stream)).await?;
            tokio::spawn(connection);
            let answer = sender.send_request(request).await?;
            match answer.status().as_u16() {
                200..300 => Ok(Limited::new(answer, MAX_ANSWER_BYTES).collect().await?.to_bytes()),
                status => Err(format!("it answered with status {status}").into()),
            }
        };
        timeout(self.patience, exchange).await.map_err(|_| "timed out")?
    }
}

/// The record that the sidecar keeps. Its JSON has the field names of `sdk.proto`.
struct GameServer(Value);

impl GameServer {
    fn annotation(&self, key: &str) -> &str {
        self.0["object_meta"]["annotations"][key].as_str().unwrap_or_default()
    }

    /// A stamp that differs from one allocation to the next.
    fn allocation(&self) -> Option<&str> {
        (self.0["status"]["state"] == "Allocated").then(|| self.annotation(LAST_ALLOCATED))
    }
}

/// Who is in the game, and who is expected.
#[derive(Debug, Default)]
struct Occupancy {
    players: usize,
    /// When the game was last known to have a player.
    occupied_at: Option<Instant>,
    allocation: Option<String>,
    /// The next allocation to be seen is this server's own, and brings nobody.
    asked_to_allocate: bool,
    /// When a matchmaker allocated the server, if nobody has joined since.
    awaited_since: Option<Instant>,
}

impl Occupancy {
    fn see_allocation(&mut self, now: Instant, allocation: Option<&str>) {
        if allocation != self.allocation.as_deref() {
            self.allocation = allocation.map(str::to_owned);
            let is_own = std::mem::take(&mut self.asked_to_allocate);
            self.awaited_since = (allocation.is_some() && !is_own).then_some(now);
        }
    }

    fn see_players(&mut self, now: Instant, players: usize) {
        if players > self.players {
            self.awaited_since = None;
        }
        (self.players, self.occupied_at) = (players, Some(now));
    }

    fn needs_allocating(&self) -> bool {
        self.occupied_at.is_some() && self.allocation.is_none()
    }

    fn why_over(&self, now: Instant, grace: Duration, no_show: Duration) -> Option<&'static str> {
        if self.players > 0 || self.occupied_at.is_some_and(|at| now < at + grace) {
            return None;
        }
        match self.awaited_since {
            Some(since) => (now >= since + no_show).then_some("nobody came to this game"),
            None => self.occupied_at.map(|_| "the game has emptied"),
        }
    }
}

#[cfg(test)]
mod tests;
