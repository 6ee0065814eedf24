//! One bot's stay on a server, and how it went.

use std::fmt;
use std::rc::Rc;
use std::time::Instant;

use ejecta_session::remote::{Connector, Join, Remote, Status};
use serde::Serialize;

use super::BotArgs;
use super::controller::BotController;

pub(super) struct Bot {
    remote: Remote,
    controller: BotController,
    joined_at: Option<Instant>,
    flying: bool,
    failure: Option<String>,
    started: Instant,
}

#[derive(Serialize)]
pub(super) struct BotSummary {
    name: String,
    snapshots: u64,
    corrections: u64,
    rtt_ms: f64,
    score: u32,
    deaths: u64,
    /// UDP payload, from the handshake on.
    bytes_up: u64,
    bytes_down: u64,
}

impl Bot {
    pub fn new(connector: Rc<dyn Connector>, join: Join, number: u64, args: &BotArgs) -> Bot {
        let (remote, controller) =
            (Remote::new(connector, join, false), BotController::new(args.skill, number));
        Bot {
            remote,
            controller,
            joined_at: None,
            flying: true,
            failure: None,
            started: Instant::now(),
        }
    }

    /// Returns a fault of its program when it happens. The ship then drifts.
    pub fn update(&mut self, args: &BotArgs) -> Option<&str> {
        if !self.flying {
            return None;
        }
        self.controller.rested = true;
        self.remote
            .update(self.started.elapsed(), |session| self.controller.controls(session, args));
        match self.remote.status() {
            Status::Connecting => {}
            Status::Playing | Status::Reconnecting => {
                let stayed = self.joined_at.get_or_insert_with(Instant::now).elapsed();
                self.flying = args.seconds.is_none_or(|seconds| stayed < seconds);
            }
            Status::Ended(failure) => {
                (self.flying, self.failure) = (false, Some(failure.to_string()))
            }
        }
        if !self.flying {
            self.remote.hang_up();
        }
        let fault = self.controller.take_fault()?;
        Some(self.failure.insert(fault.to_string()))
    }

    pub fn is_dialling(&self) -> bool {
        self.flying && self.joined_at.is_none()
    }

    pub fn is_flying(&self) -> bool {
        self.flying
    }

    pub fn leave(&mut self) {
        self.remote.hang_up();
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    /// `None` if it never got in.
    pub fn summary(&self) -> Option<BotSummary> {
        let (standing, stats) = (self.remote.session().standing()?, self.remote.stats());
        let bytes = self.remote.total_bytes();
        Some(BotSummary {
            name: standing.name.to_string(),
            snapshots: stats.snapshots,
            corrections: stats.corrections,
            rtt_ms: (stats.round_trip.as_secs_f64() * 10_000.0).round() / 10.0,
            score: standing.tally.score,
            deaths: stats.deaths,
            bytes_up: bytes.up,
            bytes_down: bytes.down,
        })
    }
}

impl fmt::Display for BotSummary {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let BotSummary { name, score, deaths, rtt_ms, corrections, .. } = self;
        write!(
            out,
            "{name}: score {score}, deaths {deaths}, round trip {rtt_ms} ms, corrections {corrections}"
        )
    }
}
