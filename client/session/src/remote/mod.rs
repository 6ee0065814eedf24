//! A session with a server across the network, which connects again when the link is lost.

mod address;
mod connector;
mod destination;
mod error;

use std::rc::Rc;
use std::time::Duration;

pub use address::{Address, BadAddress};
pub use connector::{Connector, Join, Link};
pub use destination::{Destination, room_link};
use ejecta_shared::flight::Controls;
use ejecta_shared::protocol::{Capabilities, Hello};
use ejecta_shared::rng::Rng;
use ejecta_shared::text::{MAX_PASSWORD_CHARS, clean_name};
pub use error::ConnectError;

use crate::throughput::{ByteCounts, Throughput};
use crate::{DelayLine, NetStats, Session};

/// With no snapshot for this long the pilot is told, and for this long the link is given up.
const QUIET: Duration = Duration::from_secs(1);
const SILENT: Duration = Duration::from_secs(8);
const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// As long as a server with no other pilot waits for one who has left.
const RETRY_FOR: Duration = Duration::from_mins(1);
/// Of a first join that a server answers, but that loss keeps from reaching the game.
const JOIN_TRIES: u32 = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Connecting,
    Playing,
    /// The server has gone quiet. The scene is the last that is known.
    Reconnecting,
    Ended(ConnectError),
}

pub struct Remote {
    /// Before the connector, which waits for its goodbye when it is dropped.
    attempt: Option<Attempt>,
    join: Join,
    connector: Rc<dyn Connector>,
    /// Of the last update.
    now: Duration,
    reconnects: bool,
    /// How many links have opened.
    opened: u32,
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
    /// Up and down, once the link is open.
    lines: Option<[DelayLine; 2]>,
}

impl Remote {
    pub fn new(connector: Rc<dyn Connector>, join: Join, reconnects: bool) -> Remote {
        let failure = (join.password.chars().count() > MAX_PASSWORD_CHARS).then(|| {
            ConnectError::Local(format!("a password has at most {MAX_PASSWORD_CHARS} characters"))
        });
        Remote {
            session: Session::new(Duration::ZERO, Hello::default()),
            join,
            connector,
            now: Duration::ZERO,
            reconnects,
            opened: 0,
            attempt: None,
            lost_at: None,
            retry_at: Duration::ZERO,
            failure,
            throughput: Throughput::default(),
        }
    }

    pub fn join(&self) -> &Join {
        &self.join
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
            self.attempt = Some(Attempt { link: self.connector.connect(&self.join), lines: None });
        }
        if let Err(failure) = self.exchange(now, pilot) {
            self.hang_up();
            self.lost_at = self.lost_at.or(self.session.predicted_tick().map(|_| now));
            let may_retry = match self.lost_at {
                Some(lost_at) => {
                    self.reconnects && now < lost_at + RETRY_FOR && failure.is_passing()
                }
                None => self.opened < JOIN_TRIES && failure.is_silence(),
            };
            self.retry_at = now + RETRY_PAUSE;
            self.failure = Some(failure).filter(|_| !may_retry);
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
        let is_open = attempt.link.is_open();
        if is_open.is_err() && self.session.predicted_tick().is_some() {
            // The final standings come just before the close.
            attempt.deliver(now, &mut self.session)?;
        }
        if !is_open? {
            return Ok(());
        }

        if attempt.lines.is_none() {
            let join = Join { fingerprint: attempt.link.fingerprint(), ..self.join.clone() };
            let key = self.connector.client_key(&join)?;
            let seed = (u128::from_le_bytes(key) as u64).wrapping_add(self.opened.into());
            let line = |stream| DelayLine::new(join.impairment, Rng::new(seed, stream));
            (attempt.lines, self.opened) = (Some([0, 1].map(line)), self.opened + 1);
            let Join { room, name, password, spectate, bot, .. } = join;
            let password = attempt.link.prove(&password);
            let hello = Hello { name: clean_name(&name), password, spectate, key };
            let can = bot.map_or_else(Capabilities::of_this_release, |_| Capabilities::of_a_bot());
            self.session = Session::in_room(now, hello, &room, can);
        }
        let was_in = self.session.predicted_tick().is_some();
        attempt.deliver(now, &mut self.session)?;
        let has_come_in = !was_in && self.session.predicted_tick().is_some();
        if has_come_in
            && !self.join.room.is_main()
            && !self.session.server().capabilities.has(Capabilities::ROOMS)
        {
            return Err(ConnectError::NoRooms(self.join.address.clone()));
        }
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
        let Some([_, down]) = &mut self.lines else { return Ok(()) };
        while let Some((age, packet)) = self.link.receive() {
            down.send(now.saturating_sub(age), packet);
        }
        while let Some((arrived, packet)) = down.receive(now) {
            session.handle(arrived, &packet)?;
        }
        Ok(())
    }

    fn dispatch(&mut self, now: Duration, session: &mut Session) {
        let Some([up, _]) = &mut self.lines else { return };
        while let Some(packet) = session.poll() {
            up.send(now, packet);
        }
        while let Some((_, packet)) = up.receive(now) {
            self.link.send(packet);
        }
    }
}
