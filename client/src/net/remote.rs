//! A session with a server across the network, which connects again when the link is lost.

use std::time::{Duration, Instant};

use ejecta_server::net::{Fingerprint, transport};
use ejecta_shared::dice::Dice;
use ejecta_shared::flight::Controls;
use ejecta_shared::protocol::{Hello, MAX_PASSWORD_BYTES};
use ejecta_shared::text::clean_name;
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use super::link::{Link, Packet};
use super::{Address, DelayLine, Failure, Impairment, KnownHosts, NetStats, Status};
use crate::session::Session;

/// With no snapshot for this long the pilot is told, and for this long the link is given up.
const QUIET: Duration = Duration::from_secs(1);
const SILENT: Duration = Duration::from_secs(8);
const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// As long as a server keeps a pilot's place.
const RETRY_FOR: Duration = Duration::from_mins(1);

#[derive(Clone, Debug)]
pub struct Join {
    pub address: Address,
    pub name: String,
    pub password: String,
    pub spectate: bool,
    /// The server must have this one, which then replaces any that is pinned.
    pub fingerprint: Option<Fingerprint>,
    pub known_hosts: Option<KnownHosts>,
    pub impairment: Impairment,
}

impl Join {
    /// With no password, and nothing pinned or demanded.
    pub fn new(address: Address, name: &str) -> Join {
        let (password, fingerprint, known_hosts, impairment) = Default::default();
        Join {
            address,
            name: name.to_owned(),
            password,
            spectate: false,
            fingerprint,
            known_hosts,
            impairment,
        }
    }
}

pub(crate) struct Remote {
    join: Join,
    runtime: Handle,
    started: Instant,
    hello: Hello,
    reconnects: bool,
    attempt: Option<Attempt>,
    /// The last one is kept while the next link is made.
    session: Session,
    /// When a game in progress was lost.
    lost_at: Option<Duration>,
    retry_at: Duration,
    failure: Option<Failure>,
    traffic: Traffic,
}

struct Attempt {
    link: Link,
    up: DelayLine<Packet>,
    down: DelayLine<Packet>,
    greeted: bool,
}

#[derive(Default)]
struct Traffic {
    counted_at: Duration,
    totals: (u64, u64),
    rates: (u64, u64),
}

impl Remote {
    pub fn new(runtime: Handle, join: Join, reconnects: bool) -> Remote {
        let mut hello = Hello {
            name: clean_name(&join.name),
            password: join.password.clone(),
            spectate: join.spectate,
            key: [0; 16],
        };
        let failure = if hello.password.len() > MAX_PASSWORD_BYTES {
            Some(format!("a password has at most {MAX_PASSWORD_BYTES} bytes"))
        } else {
            transport::crypto()
                .secure_random
                .fill(&mut hello.key)
                .err()
                .map(|_| "the system gives no random numbers".to_owned())
        };
        Remote {
            session: Session::new(Duration::ZERO, hello.clone()),
            join,
            runtime,
            started: Instant::now(),
            hello,
            reconnects,
            attempt: None,
            lost_at: None,
            retry_at: Duration::ZERO,
            failure: failure.map(Failure::Local),
            traffic: Traffic::default(),
        }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    pub fn status(&self) -> Status {
        let quiet = self.started.elapsed() > self.session.heard_at() + QUIET;
        match (&self.failure, self.session.predicted_tick()) {
            (Some(failure), _) => Status::Ended(failure.clone()),
            (None, _) if self.lost_at.is_some() => Status::Reconnecting,
            (None, Some(_)) if quiet => Status::Reconnecting,
            (None, Some(_)) => Status::Playing,
            (None, None) => Status::Connecting,
        }
    }

    pub fn stats(&self) -> NetStats {
        NetStats {
            bytes_up: self.traffic.rates.0,
            bytes_down: self.traffic.rates.1,
            ..self.session.stats()
        }
    }

    /// UDP payload sent and received on the present link, as of the last second.
    pub fn total_bytes(&self) -> (u64, u64) {
        self.traffic.totals
    }

    pub fn update(&mut self, pilot: impl FnMut(&mut Session) -> Controls) {
        let now = self.started.elapsed();
        if self.attempt.is_none() && self.failure.is_none() && now >= self.retry_at {
            let seed = u64::from_le_bytes(std::array::from_fn(|index| self.hello.key[index]));
            let line = |stream| DelayLine::new(self.join.impairment, Dice::new(seed, stream));
            let link = Link::open(&self.runtime, self.join.clone());
            self.attempt = Some(Attempt { link, up: line(0), down: line(1), greeted: false });
        }
        if let Err(failure) = self.exchange(now, pilot) {
            self.hang_up();
            self.lost_at = self.lost_at.or(self.session.predicted_tick().map(|_| now));
            let may_retry =
                self.reconnects && self.lost_at.is_some_and(|lost_at| now < lost_at + RETRY_FOR);
            self.retry_at = now + RETRY_PAUSE;
            self.failure = Some(failure).filter(|failure| !(may_retry && failure.is_passing()));
        }
    }

    /// The task ends once the server has been told.
    pub fn hang_up(&mut self) -> Option<JoinHandle<()>> {
        self.attempt.take().map(|attempt| attempt.link.hang_up())
    }

    fn exchange(
        &mut self,
        now: Duration,
        pilot: impl FnMut(&mut Session) -> Controls,
    ) -> Result<(), Failure> {
        let Some(attempt) = &mut self.attempt else { return Ok(()) };
        if let Some(failure) = attempt.link.failure() {
            return Err(failure);
        }
        if !attempt.greeted {
            if !attempt.link.is_connected() {
                return Ok(());
            }
            (attempt.greeted, self.session) = (true, Session::new(now, self.hello.clone()));
        }
        attempt.deliver(self.started, now, &mut self.session)?;
        if now > self.session.heard_at() + SILENT {
            return Err(Failure::Lost(self.join.address.clone()));
        }
        self.session.advance(now, pilot);
        attempt.dispatch(now, &mut self.session);
        self.traffic.count(now, &attempt.link);
        if self.session.predicted_tick().is_some() {
            self.lost_at = None;
        }
        Ok(())
    }
}

impl Attempt {
    fn deliver(
        &mut self,
        started: Instant,
        now: Duration,
        session: &mut Session,
    ) -> Result<(), Failure> {
        while let Some((arrived, packet)) = self.link.receive() {
            send(&mut self.down, arrived.saturating_duration_since(started).min(now), packet);
        }
        while let Some((arrived, packet)) = self.down.receive(now) {
            match packet {
                Packet::Datagram(bytes) => session.handle_datagram(arrived, &bytes)?,
                Packet::Stream(bytes) => session.handle_stream(arrived, &bytes)?,
            }
        }
        Ok(())
    }

    fn dispatch(&mut self, now: Duration, session: &mut Session) {
        let stream = session.poll_stream().map(|bytes| Packet::Stream(bytes.into()));
        for packet in stream
            .into_iter()
            .chain(session.poll_datagram().map(|bytes| Packet::Datagram(bytes.into())))
        {
            send(&mut self.up, now, packet);
        }
        while let Some((_, packet)) = self.up.receive(now) {
            self.link.send(packet);
        }
    }
}

fn send(line: &mut DelayLine<Packet>, now: Duration, packet: Packet) {
    match packet {
        Packet::Datagram(_) => line.send_datagram(now, packet),
        Packet::Stream(_) => line.send_reliably(now, packet),
    }
}

impl Traffic {
    fn count(&mut self, now: Duration, link: &Link) {
        let seconds = now.saturating_sub(self.counted_at).as_secs_f64();
        if seconds >= 1.0
            && let Some(totals) = link.bytes()
        {
            let rate = |new: u64, old: u64| (new.saturating_sub(old) as f64 / seconds) as u64;
            let rates = (rate(totals.0, self.totals.0), rate(totals.1, self.totals.1));
            *self = Traffic { counted_at: now, totals, rates };
        }
    }
}
