//! Numbers the datagrams that go out, and learns the round trip and the loss from those that come in.

use std::time::Duration;

use ejecta_shared::flight::Controls;
use ejecta_shared::protocol::{
    AckLog, Echo, InputPacket, MAX_INPUTS_PER_PACKET, ShortTick, TICKS_PER_SNAPSHOT,
};
use ejecta_shared::time::Tick;

use crate::clock::in_ticks;
use crate::throughput::{ByteCounts, Throughput};

/// The chance that we accept of every timely copy of an input being lost.
const INPUT_RISK: f64 = 2e-4;
/// The same for a gap in snapshots, which costs only a little extrapolation.
const SNAPSHOT_RISK: f64 = 1e-2;
const MAX_COPIES: f64 = 6.0;
/// Loss is averaged over about this many datagrams.
const LOSS_MEMORY: f64 = 400.0;
/// A longer gap is an outage, and says nothing of the loss after it.
const OUTAGE_DATAGRAMS: u32 = 12;
const LONGEST_GUESS: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct NetStats {
    pub round_trip: Duration,
    /// Shares of datagrams lost, from 0 to 1.
    pub loss_up: f64,
    pub loss_down: f64,
    /// In the last second. A real connection counts UDP payload, a session alone its messages.
    pub bytes_up: u64,
    pub bytes_down: u64,
    pub snapshots: u64,
    /// Times that the pilot's own ship was moved by over half a unit, deaths and spawns aside.
    pub corrections: u64,
    pub deaths: u64,
    pub predicted_ticks: u64,
    pub predicted_breaks: u64,
    pub breaks_taken_back: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sent {
    at: Duration,
    /// The local time, in ticks, at which its first new input was due.
    due: f64,
    newest: Tick,
}

#[derive(Debug)]
pub(crate) struct LinkQuality {
    stats: NetStats,
    acks: AckLog,
    heard_at: Duration,
    sequence: u8,
    sent: Box<[Option<Sent>; 256]>,
    last_echo: Option<Echo>,
    /// The server has every input up to this tick, or no more use for it.
    inputs_acked: Tick,
    up: Loss,
    down: Loss,
    bytes: ByteCounts,
    throughput: Throughput,
}

impl LinkQuality {
    pub fn new(now: Duration) -> LinkQuality {
        LinkQuality {
            stats: NetStats::default(),
            acks: AckLog::default(),
            heard_at: now,
            sequence: 0,
            sent: Box::new([None; 256]),
            last_echo: None,
            inputs_acked: Tick::default(),
            up: Loss::default(),
            down: Loss::default(),
            bytes: ByteCounts::default(),
            throughput: Throughput::starting(now),
        }
    }

    pub fn acks(&self) -> AckLog {
        self.acks
    }

    pub fn heard_at(&self) -> Duration {
        self.heard_at
    }

    pub fn round_trip(&self) -> Duration {
        self.stats.round_trip
    }

    pub fn stats(&self) -> NetStats {
        let (loss_up, loss_down) = (self.up.share(), self.down.share());
        let ByteCounts { up: bytes_up, down: bytes_down } = self.throughput.per_second;
        NetStats { loss_up, loss_down, bytes_up, bytes_down, ..self.stats }
    }

    /// How many later datagrams must also carry an input in time.
    pub fn input_copies(&self) -> u32 {
        self.up.copies(INPUT_RISK)
    }

    pub fn snapshot_copies(&self) -> u32 {
        self.down.copies(SNAPSHOT_RISK)
    }

    pub fn guess_round_trip(&mut self, handshake: Duration) {
        self.stats.round_trip = handshake.min(LONGEST_GUESS);
    }

    pub fn count_down(&mut self, bytes: usize) {
        self.bytes.down += bytes as u64;
    }

    pub fn sample_throughput(&mut self, now: Duration) {
        self.throughput.sample(now, || self.bytes);
    }

    /// Returns the offset from local time that the echoed datagram needed to be in time.
    pub fn note_snapshot(
        &mut self,
        arrived: Duration,
        tick: Tick,
        echo: Option<Echo>,
    ) -> Option<f64> {
        if let Some(previous) = self.acks.newest() {
            self.down.note(((tick - previous) as u32 / TICKS_PER_SNAPSHOT).into(), 1.0);
        }
        self.acks.insert(tick);
        self.stats.snapshots += 1;
        self.heard_at = arrived;

        let echo = echo?;
        let sent = self.sent[usize::from(echo.sequence)]?;
        let held = Duration::from_millis(echo.held_ms.into());
        let round_trip = arrived.saturating_sub(sent.at + held);
        self.stats.round_trip = match self.last_echo {
            Some(_) => (self.stats.round_trip * 7 + round_trip) / 8,
            None => round_trip,
        };
        self.note_echo(echo);
        self.inputs_acked = sent.newest;
        Some(tick.0 as f64 - in_ticks(held) - sent.due)
    }

    /// `controls` go back in time from `newest`.
    pub fn input_datagram(
        &mut self,
        now: Duration,
        due: f64,
        newest: Tick,
        controls: impl Iterator<Item = Controls>,
    ) -> Vec<u8> {
        self.sequence = self.sequence.wrapping_add(1);
        self.sent[usize::from(self.sequence)] = Some(Sent { at: now, due, newest });
        // After the clock has jumped back, what was acknowledged is in the future, and is void.
        let unacked = usize::try_from(newest - self.inputs_acked).ok().filter(|&ticks| ticks > 0);
        let controls =
            controls.take(unacked.unwrap_or(usize::MAX).min(MAX_INPUTS_PER_PACKET)).collect();
        let packet = InputPacket {
            sequence: self.sequence,
            acks: self.acks.to_wire(),
            newest: ShortTick::of(newest),
            controls,
        };
        let mut bytes = Vec::with_capacity(64);
        packet.encode(&mut bytes);
        self.bytes.up += bytes.len() as u64;
        bytes
    }

    fn note_echo(&mut self, echo: Echo) {
        if let Some(last) = self.last_echo.replace(echo) {
            let sent = echo.sequence.wrapping_sub(last.sequence).cast_signed();
            self.up.note(sent.into(), echo.received.wrapping_sub(last.received).into());
        }
    }
}

#[derive(Debug, Default)]
struct Loss {
    sent: f64,
    lost: f64,
}

impl Loss {
    /// Reordering makes one count too high and the next too low, which cancel.
    fn note(&mut self, sent: f64, received: f64) {
        if (sent - received).abs() <= OUTAGE_DATAGRAMS.into() {
            let kept = 1.0 - sent.abs() / LOSS_MEMORY;
            self.sent = self.sent * kept + sent;
            self.lost = self.lost * kept + sent - received;
        }
    }

    fn share(&self) -> f64 {
        (self.lost / self.sent.max(1.0)).clamp(0.0, 1.0)
    }

    /// The least `n` with `share ^ (n + 1) <= risk`.
    fn copies(&self, risk: f64) -> u32 {
        let share = self.share().min(0.9);
        if share <= risk {
            0
        } else {
            ((risk.ln() / share.ln()).ceil() - 1.0).min(MAX_COPIES) as u32
        }
    }
}
