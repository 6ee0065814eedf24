//! A link made worse on purpose: for trying the game on one, and for the tests.

use std::collections::BTreeMap;
use std::time::Duration;

use ejecta_shared::dice::Dice;

const MAX_DELAY_MS: i64 = 2_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "A worse link, for trying it")]
pub struct Impairment {
    /// Add this to the round trip
    #[arg(long, value_name = "MS", default_value_t, value_parser = clap::value_parser!(u32).range(..=MAX_DELAY_MS))]
    pub delay: u32,
    /// Make each packet early or late by up to this much
    #[arg(long, value_name = "MS", default_value_t, value_parser = clap::value_parser!(u32).range(..=MAX_DELAY_MS))]
    pub jitter: u32,
    /// Lose this share of datagrams, each way
    #[arg(long, value_name = "PERCENT", default_value_t, value_parser = percent)]
    pub loss: f64,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("use a number from 0 to 100")
}

/// One direction of an impaired link.
#[derive(Debug)]
pub struct DelayLine<T> {
    pub impairment: Impairment,
    dice: Dice,
    /// By when it arrives, and then by when it was sent.
    in_flight: BTreeMap<(Duration, u64), T>,
    sent: u64,
    ordered_until: Duration,
}

impl<T> DelayLine<T> {
    pub fn new(impairment: Impairment, dice: Dice) -> DelayLine<T> {
        DelayLine {
            impairment,
            dice,
            in_flight: BTreeMap::new(),
            sent: 0,
            ordered_until: Duration::ZERO,
        }
    }

    /// It may be lost, or overtaken.
    pub fn send_datagram(&mut self, now: Duration, item: T) {
        if !self.loses() {
            let arrives = now + self.transit();
            self.launch(arrives, item);
        }
    }

    /// It arrives in order, and each loss costs it a round trip.
    pub fn send_reliably(&mut self, now: Duration, item: T) {
        const MOST_RETRIES: usize = 8;
        let retries = (0..MOST_RETRIES).take_while(|_| self.loses()).count() as u32;
        self.ordered_until = self.ordered_until.max(now + self.transit() * (1 + 2 * retries));
        self.launch(self.ordered_until, item);
    }

    /// The next thing to have arrived by `now`, and when it did.
    pub fn receive(&mut self, now: Duration) -> Option<(Duration, T)> {
        let first = self.in_flight.first_entry().filter(|first| first.key().0 <= now)?;
        Some((first.key().0, first.remove()))
    }

    fn launch(&mut self, arrives: Duration, item: T) {
        self.sent += 1;
        self.in_flight.insert((arrives, self.sent), item);
    }

    fn loses(&mut self) -> bool {
        self.dice.chance(self.impairment.loss / 100.0)
    }

    fn transit(&mut self) -> Duration {
        let jitter = self.dice.between(-1.0..1.0) * f64::from(self.impairment.jitter);
        Duration::from_secs_f64(
            (f64::from(self.impairment.delay) / 2.0 + jitter).max(0.0) / 1_000.0,
        )
    }
}
