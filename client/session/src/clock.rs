//! Two clocks, in ticks: the predicted one, ahead of the server, and the one for ships that are only watched, behind.
//!
//! Each is local time plus an offset. An echo gives the offset that one input needed to arrive in
//! time, whatever the clock did meanwhile, so trimming is no feedback loop and cannot oscillate.

use std::collections::VecDeque;
use std::time::Duration;

use ejecta_shared::protocol::TICKS_PER_SNAPSHOT;
use ejecta_shared::time::{TICKS_PER_SECOND, Tick};

const SAMPLES: usize = 60;
/// The share of samples that an offset must cover. Repeats catch the rest.
const COVERED: f64 = 0.9;
/// The most that a clock runs fast or slow.
const SLEW: f64 = 0.05;
/// Farther than this from where it should be, a clock jumps.
const JUMP_TICKS: f64 = 12.0;
/// This many far samples in a row are a change in the link, not jitter.
const SAMPLES_FOR_A_CHANGE: usize = 8;

pub(crate) fn in_ticks(time: Duration) -> f64 {
    time.as_secs_f64() * f64::from(TICKS_PER_SECOND)
}

/// A moment of play, as ticks with a fraction.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RenderTime {
    pub predicted: f64,
    pub others: f64,
}

impl RenderTime {
    pub fn at_whole(self, tick: Tick) -> RenderTime {
        RenderTime {
            predicted: tick.0 as f64,
            others: self.others + (tick.0 as f64 - self.predicted),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Clock {
    local: f64,
    ahead: Offset,
    /// Negated, so that for both a larger offset is the safer one.
    behind: Offset,
}

impl Clock {
    pub fn new(arrived: Duration, snapshot: Tick, round_trip: Duration) -> Clock {
        let (local, server) = (in_ticks(arrived), snapshot.0 as f64);
        Clock {
            local,
            ahead: Offset::new(server - local + in_ticks(round_trip)),
            behind: Offset::new(local - server),
        }
    }

    pub fn note_snapshot(&mut self, arrived: Duration, tick: Tick, round_trip: Duration) {
        // Local time stands still while a machine sleeps. A clock that is behind sends no input,
        // so no echo would ever put it right.
        if tick.0 as f64 > in_ticks(arrived) + self.ahead.value + 1.0 {
            *self = Clock::new(arrived, tick, round_trip);
        }
        self.behind.note(in_ticks(arrived) - tick.0 as f64);
    }

    pub fn note_needed_offset(&mut self, needed: f64) {
        self.ahead.note(needed);
    }

    /// An input must be early by `cover_ticks`, and `snapshot_copies` may be lost in a row.
    pub fn advance(&mut self, now: Duration, cover_ticks: u32, snapshot_copies: u32) {
        let elapsed = (in_ticks(now) - self.local).max(0.0);
        self.local += elapsed;
        self.ahead.trim(elapsed, cover_ticks.into());
        self.behind.trim(elapsed, (TICKS_PER_SNAPSHOT * (1 + snapshot_copies)).into());
    }

    pub fn render_time(&self) -> RenderTime {
        RenderTime {
            predicted: self.local + self.ahead.value,
            others: self.local - self.behind.value,
        }
    }

    /// The picture lies between this tick and the one before, so a key shows on the next frame.
    pub fn predicted_tick(&self) -> Tick {
        Tick(self.render_time().predicted as u64) + 1
    }

    /// The local time, in ticks, at which the predicted clock shows `tick`.
    pub fn local_time_of(&self, tick: Tick) -> f64 {
        tick.0 as f64 - self.ahead.value
    }
}

#[derive(Debug)]
struct Offset {
    value: f64,
    wanted: f64,
    samples: VecDeque<f64>,
}

impl Offset {
    fn new(guess: f64) -> Offset {
        Offset { value: guess, wanted: guess, samples: VecDeque::with_capacity(SAMPLES) }
    }

    fn note(&mut self, sample: f64) {
        if self.samples.is_empty() {
            self.value = sample;
        }
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        self.samples.push_back(sample);
        let recent = || self.samples.iter().rev().take(SAMPLES_FOR_A_CHANGE);
        if recent().all(|sample| (sample - self.wanted).abs() > JUMP_TICKS) {
            self.samples.drain(..self.samples.len().saturating_sub(SAMPLES_FOR_A_CHANGE / 2));
        }

        let mut sorted = [0.0; SAMPLES];
        let sorted = &mut sorted[..self.samples.len()];
        sorted.iter_mut().zip(&self.samples).for_each(|(slot, sample)| *slot = *sample);
        let rank = ((sorted.len() - 1) as f64 * COVERED) as usize;
        self.wanted = *sorted.select_nth_unstable_by(rank, f64::total_cmp).1;
    }

    fn trim(&mut self, elapsed: f64, margin: f64) {
        let error = self.wanted + margin - self.value;
        let far = error.abs() > JUMP_TICKS + margin;
        self.value += if far { error } else { error.clamp(-SLEW * elapsed, SLEW * elapsed) };
    }
}
