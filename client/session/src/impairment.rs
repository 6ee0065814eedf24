//! A link made worse on purpose: for trying the game on one, and for the tests.

use std::collections::BTreeMap;
use std::time::Duration;

use ejecta_shared::rng::Rng;
use ejecta_shared::transport::Packet;

const MAX_DELAY_MS: i64 = 2_000;
const MOST_RETRIES: usize = 8;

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
pub struct DelayLine {
    pub impairment: Impairment,
    rng: Rng,
    /// By when it arrives, and then by when it was sent.
    in_flight: BTreeMap<(Duration, u64), Packet>,
    sent: u64,
    ordered_until: Duration,
}

impl DelayLine {
    pub fn new(impairment: Impairment, rng: Rng) -> DelayLine {
        DelayLine {
            impairment,
            rng,
            in_flight: BTreeMap::new(),
            sent: 0,
            ordered_until: Duration::ZERO,
        }
    }

    /// The stream stays in order, and each loss costs it a round trip.
    pub fn send(&mut self, now: Duration, packet: Packet) {
        let arrives = match packet {
            Packet::Datagram(_) if self.loses() => return,
            Packet::Datagram(_) => now + self.transit(),
            Packet::Stream(_) => {
                let retries = (0..MOST_RETRIES).take_while(|_| self.loses()).count() as u32;
                self.ordered_until =
                    self.ordered_until.max(now + self.transit() * (1 + 2 * retries));
                self.ordered_until
            }
        };
        self.sent += 1;
        self.in_flight.insert((arrives, self.sent), packet);
    }

    /// The next packet to have arrived by `now`, and when it did.
    pub fn receive(&mut self, now: Duration) -> Option<(Duration, Packet)> {
        let first = self.in_flight.first_entry().filter(|first| first.key().0 <= now)?;
        Some((first.key().0, first.remove()))
    }

    fn loses(&mut self) -> bool {
        self.rng.chance(self.impairment.loss / 100.0)
    }

    fn transit(&mut self) -> Duration {
        let jitter = self.rng.between(-1.0..1.0) * f64::from(self.impairment.jitter);
        Duration::from_secs_f64(
            (f64::from(self.impairment.delay) / 2.0 + jitter).max(0.0) / 1_000.0,
        )
    }
}
