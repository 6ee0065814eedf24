//! A session with a server across the network, which connects again when the link is lost.

mod address;
mod connector;
mod error;

use std::rc::Rc;
use std::time::Duration;

pub use address::{Address, BadAddress};
pub use connector::{Connector, Join, Link};
use ejecta_shared::flight::Controls;
use ejecta_shared::protocol::Hello;
use ejecta_shared::rng::Rng;
use ejecta_shared::text::{MAX_PASSWORD_CHARS, clean_name};
pub use error::ConnectError;

use crate::throughput::{ByteCounts, Throughput};
use crate::{DelayLine, NetStats, Session};

/// With no snapshot for this long the pilot is told, and for this long the link is given up.
const QUIET: Duration = Duration::from_secs(1);
const SILENT: Duration = Duration::from_secs(8);
const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// As long as a server keeps a disconnected pilot's score.
const RETRY_FOR: Duration = Duration::from_mins(1);

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Connecting,
    Playing,
    /// The server has gone quiet. The scene is the last that is known.
    Reconnecting,
    Ended(ConnectError),
}

pub struct Remote {
    join: Join,
    connector: Rc<dyn Connector>,
    /// Of the last update.
    now: Duration,
    hello: Hello,
    reconnects: bool,
    attempt: Option<Attempt>,
    /// The last one is kept while the next link is made.
    session: Session,
    /// When a game in progress was lost.
    lost_at: Option<Duration>,
    retry_at: Duration,
    failure: Option<ConnectError>,
    throughput: Throughput,
}

struct Attempt {
    link: Box<dyn Link>,
    up: DelayLine,
    down: DelayLine,
    greeted: bool,
}

impl Remote {
    pub fn new(connector: Rc<dyn Connector>, join: Join, reconnects: bool) -> Remote {
        let key = if join.password.chars().count() > MAX_PASSWORD_CHARS {
            Err(ConnectError::Local(format!(
                "a password has at most {MAX_PASSWORD_CHARS} characters"
            )))
        } else {
            connector.client_key(&join)
        };
        let hello = Hello {
            name: clean_name(&join.name),
            password: join.password.clone(),
            spectate: join.spectate,
            key: key.clone().unwrap_or_default(),
        };
        Remote {
            session: Session::new(Duration::ZERO, hello.clone()),
            join,
            connector,
            now: Duration::ZERO,
            hello,
            reconnects,
            attempt: None,
            lost_at: None,
            retry_at: Duration::ZERO,
            failure: key.err(),
            throughput: Throughput::default(),
        }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    pub fn status(&self) -> Status {
        let quiet = self.now > self.session.heard_at() + QUIET;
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
            bytes_up: self.throughput.per_second.up,
            bytes_down: self.throughput.per_second.down,
            ..self.session.stats()
        }
    }

    /// UDP payload sent and received on the present link, as of the last second.
    pub fn total_bytes(&self) -> ByteCounts {
        self.throughput.totals
    }

    /// `now` is the time since it was made.
    pub fn update(&mut self, now: Duration, pilot: impl FnMut(&mut Session) -> Controls) {
        self.now = now;
        if self.attempt.is_none() && self.failure.is_none() && now >= self.retry_at {
            let seed = u64::from_le_bytes(std::array::from_fn(|index| self.hello.key[index]));
            let line = |stream| DelayLine::new(self.join.impairment, Rng::new(seed, stream));
            let link = self.connector.connect(&self.join);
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

    pub fn hang_up(&mut self) {
        self.attempt = None;
    }

    fn exchange(
        &mut self,
        now: Duration,
        pilot: impl FnMut(&mut Session) -> Controls,
    ) -> Result<(), ConnectError> {
        let Some(attempt) = &mut self.attempt else { return Ok(()) };
        if !attempt.link.is_open()? {
            return Ok(());
        }
        if !attempt.greeted {
            (attempt.greeted, self.session) = (true, Session::new(now, self.hello.clone()));
        }
        attempt.deliver(now, &mut self.session)?;
        if now > self.session.heard_at() + SILENT {
            return Err(ConnectError::Lost(self.join.address.clone()));
        }
        self.session.advance(now, pilot);
        attempt.dispatch(now, &mut self.session);
        self.throughput.sample(now, || {
            let stats = attempt.link.stats();
            ByteCounts { up: stats.bytes_sent, down: stats.bytes_received }
        });
        if self.session.predicted_tick().is_some() {
            self.lost_at = None;
        }
        Ok(())
    }
}

impl Attempt {
    fn deliver(&mut self, now: Duration, session: &mut Session) -> Result<(), ConnectError> {
        while let Some((age, packet)) = self.link.receive() {
            self.down.send(now.saturating_sub(age), packet);
        }
        while let Some((arrived, packet)) = self.down.receive(now) {
            session.handle(arrived, &packet)?;
        }
        Ok(())
    }

    fn dispatch(&mut self, now: Duration, session: &mut Session) {
        while let Some(packet) = session.poll() {
            self.up.send(now, packet);
        }
        while let Some((_, packet)) = self.up.receive(now) {
            self.link.send(packet);
        }
    }
}
