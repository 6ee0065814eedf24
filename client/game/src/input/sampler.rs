//! From buttons and sticks, which move at any time, to one set of controls for each tick.

use ejecta_shared::flight::{Axis, Controls, Heading};
use ejecta_shared::geometry::{Vec2, direction, turn_between};
use ejecta_shared::time::TICK_SECONDS;

use super::{Action, Aim, Bindings, Button, Event, Sticks};

/// The share of the full rate of turn in each of a key's first ticks. A tap of up to five ticks
/// turns the default ship by under 3°, less than the smallest rock spans at the laser's range.
const TURN_RAMP: [f64; 8] = [0.10, 0.11, 0.13, 0.16, 0.20, 0.40, 0.65, 0.85];
/// A thumb that only turns a ship would do nothing for a pursuer.
const LEAST_THUMB_THRUST: f64 = 0.5;

#[derive(Debug, Default)]
pub(crate) struct InputSampler {
    held: Vec<(Button, Action)>,
    /// Pressed since the last tick, even if already released.
    tapped: Vec<Action>,
    sticks: Sticks,
    aim: Option<Aim>,
    /// The way that the keys turned in the last tick, and for how many ticks they have.
    turning: (f64, usize),
    invincible: bool,
}

impl InputSampler {
    pub fn handle(&mut self, event: &Event, bindings: &Bindings) {
        match *event {
            Event::Press(button) => {
                if let Some(action) = bindings.action(button) {
                    self.press(button, action);
                }
            }
            Event::Release(button) => self.held.retain(|&(held, _)| held != button),
            Event::Sticks(sticks) => self.sticks = sticks,
            Event::Aim(aim) => self.aim = aim,
            Event::FocusLost => self.let_go(),
            _ => {}
        }
    }

    pub fn let_go(&mut self) {
        *self = InputSampler { invincible: self.invincible, ..InputSampler::default() };
    }

    pub fn holds(&self, action: Action) -> bool {
        self.held.iter().any(|&(_, held)| held == action)
    }

    pub fn is_invincible(&self) -> bool {
        self.invincible
    }

    pub fn set_invincible(&mut self, invincible: bool) {
        self.invincible = invincible;
    }

    /// The controls for the next tick. With `fine_aim`, a turn by key starts gently.
    pub fn tick(&mut self, fine_aim: bool) -> Controls {
        let way = self.axis(Action::Left, Action::Right);
        let ticks = if way == self.turning.0 { self.turning.1 } else { 0 };
        self.turning = (way, ticks.saturating_add(1));
        let share = TURN_RAMP.get(ticks).copied().filter(|_| fine_aim).unwrap_or(1.0);
        let controls = Controls {
            thrust: Axis::new(self.axis(Action::Thrust, Action::Reverse) + self.sticks.thrust),
            turn: Axis::new(way * share + self.sticks.turn),
            fire: self.wants(Action::Fire),
            // A held key must not jump again by itself, five seconds later.
            hyperspace: self.tapped.contains(&Action::Hyperspace),
            invincible: self.invincible,
            steer: self.lean().clamp_length_max(1.0).to_array().map(Axis::new),
        };
        self.tapped.clear();
        controls
    }

    /// Turns a ship toward where a thumb points, and no farther. `turn_rate` is in degrees a second.
    pub fn steer(&self, controls: Controls, heading: Heading, turn_rate: f64) -> Controls {
        let Some(aim) = self.aim else { return controls };
        let error = turn_between(heading.radians(), aim.heading);
        // Toward zero, so that the last step falls short by less than it could overshoot.
        let turn = (100.0 * error.to_degrees() / (turn_rate * TICK_SECONDS)) as i8;
        // A ship that has yet to come round would be pushed the wrong way.
        let thrust = aim.thrust * error.cos().max(0.0).powi(2);
        Controls { turn: Axis::from_hundredths(turn), thrust: Axis::new(thrust), ..controls }
    }

    /// The way that a pursuer is steered: as the keys, the stick or the thumb point on the screen.
    fn lean(&self) -> Vec2 {
        let keys = Vec2::new(
            self.axis(Action::Right, Action::Left),
            self.axis(Action::Thrust, Action::Reverse),
        );
        let thumb = self
            .aim
            .map_or(Vec2::ZERO, |aim| direction(aim.heading) * aim.thrust.max(LEAST_THUMB_THRUST));
        keys + Vec2::from(self.sticks.lean) + thumb
    }

    fn press(&mut self, button: Button, action: Action) {
        if matches!(action, Action::Left | Action::Right) && !self.holds(action) {
            self.turning = (0.0, 0);
        }
        self.held.push((button, action));
        if !self.tapped.contains(&action) {
            self.tapped.push(action);
        }
    }

    fn wants(&self, action: Action) -> bool {
        self.holds(action) || self.tapped.contains(&action)
    }

    fn axis(&self, positive: Action, negative: Action) -> f64 {
        f64::from(self.wants(positive)) - f64::from(self.wants(negative))
    }
}

#[cfg(test)]
mod tests {
    use ejecta_shared::flight::Flight;
    use ejecta_shared::rules::Rules;

    use super::*;
    use crate::input::Key;

    fn helm_after(events: &[Event]) -> InputSampler {
        let mut sampler = InputSampler::default();
        events.iter().for_each(|event| sampler.handle(event, &Bindings::default()));
        sampler
    }

    #[test]
    fn a_tap_shorter_than_a_tick_counts_once() {
        let taps = [Key::Space, Key::Up, Key::Left, Key::H];
        let mut sampler = helm_after(&[taps.map(Event::press), taps.map(Event::release)].concat());
        let controls = sampler.tick(true);
        assert!(controls.fire && controls.hyperspace);
        assert!(controls.thrust.value() == 1.0 && controls.turn.value() > 0.0);
        assert_eq!(sampler.tick(true), Controls::default());
    }

    #[test]
    fn a_brief_tap_turns_by_less_than_the_smallest_rock_at_full_range() {
        let rules = Rules::default();
        let mut sampler = helm_after(&[Event::press(Key::Left)]);
        let mut flight = Flight::default();
        (0..5).for_each(|_| flight.steer(sampler.tick(true), &rules.ship));
        let smallest_radius = 20.0 * 0.65;
        let square_side = smallest_radius * std::f64::consts::SQRT_2;
        let swept = flight.heading.radians() * rules.laser.range;
        assert!(0.0 < swept && swept < square_side, "{swept}");
    }

    #[test]
    fn a_held_key_reaches_the_full_rate_and_a_new_tap_starts_gently() {
        let mut sampler = helm_after(&[Event::press(Key::Right)]);
        let turns: Vec<f64> = (0..9).map(|_| sampler.tick(true).turn.value()).collect();
        assert_eq!(turns[8], -1.0);
        sampler.handle(&Event::release(Key::Right), &Bindings::default());
        sampler.handle(&Event::press(Key::Right), &Bindings::default());
        assert_eq!(sampler.tick(true).turn.value(), turns[0]);
    }

    #[test]
    fn without_fine_aim_a_turn_is_full_at_once() {
        assert_eq!(helm_after(&[Event::press(Key::A)]).tick(false).turn.value(), 1.0);
    }

    #[test]
    fn an_action_lasts_while_either_of_its_keys_is_down() {
        let mut sampler =
            helm_after(&[Event::press(Key::Up), Event::press(Key::W), Event::release(Key::Up)]);
        sampler.tick(true);
        assert_eq!(sampler.tick(true).thrust.value(), 1.0);
    }

    #[test]
    fn losing_focus_releases_everything() {
        let sticks = Event::Sticks(Sticks { turn: 0.5, thrust: 0.25, lean: [0.5; 2] });
        let mut sampler = helm_after(&[Event::press(Key::Space), sticks, Event::FocusLost]);
        assert_eq!(sampler.tick(true), Controls::default());
    }

    #[test]
    fn keys_stick_and_thumb_all_steer_a_pursuer_the_way_that_they_point() {
        let stick = Event::Sticks(Sticks { lean: [-0.9, 0.9], ..Sticks::default() });
        let thumb = Event::Aim(Some(Aim { heading: 135_f64.to_radians(), thrust: 1.0 }));
        for events in
            [vec![Event::press(Key::Up), Event::press(Key::Left)], vec![stick], vec![thumb]]
        {
            assert_eq!(helm_after(&events).tick(true).steer.map(Axis::value), [-0.71, 0.71]);
        }
    }

    #[test]
    fn sticks_are_analogue() {
        let controls =
            helm_after(&[Event::Sticks(Sticks { turn: -0.3, thrust: 0.6, ..Sticks::default() })])
                .tick(true);
        assert_eq!((controls.turn.value(), controls.thrust.value()), (-0.3, 0.6));
    }
}
