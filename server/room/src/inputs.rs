//! One client's inputs, held until their ticks. However many come, one is taken each tick.

use ejecta_shared::flight::Controls;
use ejecta_shared::time::{Tick, ticks};

/// How far ahead an input may be stamped.
const AHEAD_TICKS: i64 = 96;
/// How long a missing input is repeated, and how late a press may come and still count.
const PATIENCE_TICKS: i64 = ticks(0.4) as i64;
const SLOTS: usize = 128;

#[derive(Debug)]
pub(crate) struct InputQueue {
    slots: [Slot; SLOTS],
    last: Controls,
    last_at: Tick,
    late_fire: bool,
    late_hyperspace: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    tick: Tick,
    controls: Controls,
    /// These controls stood in for an input that had not come.
    guessed: bool,
}

impl Default for InputQueue {
    fn default() -> Self {
        let (last, last_at) = Default::default();
        InputQueue {
            slots: [Slot::default(); SLOTS],
            last,
            last_at,
            late_fire: false,
            late_hyperspace: false,
        }
    }
}

impl InputQueue {
    /// `controls` go back in time from `newest`. The world is at `now`.
    pub fn receive(&mut self, now: Tick, newest: Tick, controls: &[Controls]) {
        for (tick, &controls) in (0..=newest.0).rev().map(Tick).zip(controls) {
            let slot = &mut self.slots[tick.0 as usize % SLOTS];
            if (1..=AHEAD_TICKS).contains(&(tick - now)) {
                *slot = Slot { tick, controls, guessed: false };
            } else if slot.tick == tick && slot.guessed && now - tick <= PATIENCE_TICKS {
                slot.guessed = false;
                self.late_fire |= controls.fire && !slot.controls.fire;
                self.late_hyperspace |= controls.hyperspace;
                // Late, it is still the best guess at what the pilot holds.
                if tick > self.last_at {
                    (self.last, self.last_at) = (controls, tick);
                }
            }
        }
    }

    /// The controls for the step that leads to `tick`.
    pub fn take(&mut self, tick: Tick) -> Controls {
        let slot = &mut self.slots[tick.0 as usize % SLOTS];
        if slot.tick == tick {
            (self.last, self.last_at) = (slot.controls, tick);
        } else {
            let held =
                if tick - self.last_at <= PATIENCE_TICKS { self.last } else { Controls::default() };
            let controls = Controls { hyperspace: false, invincible: self.last.invincible, ..held };
            *slot = Slot { tick, controls, guessed: true };
        }
        let mut controls = slot.controls;
        controls.fire |= std::mem::take(&mut self.late_fire);
        controls.hyperspace |= std::mem::take(&mut self.late_hyperspace);
        controls
    }
}

#[cfg(test)]
mod tests {
    use ejecta_shared::flight::Axis;

    use super::*;

    fn turning() -> Controls {
        Controls { turn: Axis::new(1.0), ..Controls::default() }
    }

    #[test]
    fn missing_steering_repeats_for_under_half_a_second() {
        let mut queue = InputQueue::default();
        queue.receive(Tick(99), Tick(100), &[turning()]);
        let turns = (100..200).filter(|&tick| queue.take(Tick(tick)) == turning()).count();
        assert!((10..30).contains(&turns), "{turns}");
    }

    #[test]
    fn a_late_press_counts_once() {
        let mut queue = InputQueue::default();
        let tap =
            [Controls::default(), Controls { fire: true, hyperspace: true, ..Controls::default() }];
        queue.take(Tick(100));
        queue.take(Tick(101));
        queue.receive(Tick(101), Tick(101), &tap);
        assert_eq!(queue.take(Tick(102)), tap[1]);
        queue.receive(Tick(102), Tick(101), &tap);
        assert_eq!(queue.take(Tick(103)), Controls::default());
    }

    #[test]
    fn a_stale_press_and_one_from_the_far_future_are_dropped() {
        let mut queue = InputQueue::default();
        let press = [Controls { fire: true, ..Controls::default() }];
        (100..160).for_each(|tick| _ = queue.take(Tick(tick)));
        queue.receive(Tick(159), Tick(100), &press);
        queue.receive(Tick(159), Tick(400), &press);
        assert!((160..500).all(|tick| !queue.take(Tick(tick)).fire));
    }
}
