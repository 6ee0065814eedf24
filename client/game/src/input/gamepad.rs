//! A gamepad's left stick turns and works the menus, and its triggers thrust.

use super::{Button, Event, Pad, Sticks};

/// How far the stick must lean to move through a menu, and how far back it must come to do so again.
const LEAN: f32 = 0.6;
const UPRIGHT: f32 = 0.3;

/// The stick goes from -1 to 1, to the right and up. A trigger goes from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadAxis {
    StickX,
    StickY,
    LeftTrigger,
    RightTrigger,
}

#[derive(Debug, Default)]
pub struct PadState {
    right: f32,
    up: f32,
    forward: f32,
    backward: f32,
    /// Along x and along y.
    leaning: [bool; 2],
}

impl PadState {
    pub fn set(&mut self, axis: PadAxis, value: f32, events: &mut Vec<Event>) {
        match axis {
            PadAxis::StickX => self.right = value,
            PadAxis::StickY => self.up = value,
            PadAxis::LeftTrigger => self.backward = value.max(0.0),
            PadAxis::RightTrigger => self.forward = value.max(0.0),
        }
        // The turn is squared, which leaves room near the centre for fine aim.
        let (turn, thrust) = (-self.right * self.right.abs(), self.forward - self.backward);
        let lean = [self.right, self.up].map(f64::from);
        events.push(Event::Sticks(Sticks { turn: turn.into(), thrust: thrust.into(), lean }));
        events.extend(match axis {
            PadAxis::StickX => self.lean(0, value, [Pad::Left, Pad::Right]),
            PadAxis::StickY => self.lean(1, value, [Pad::Down, Pad::Up]),
            PadAxis::LeftTrigger | PadAxis::RightTrigger => None,
        });
    }

    /// Menus heed a repeat, and the ship does not.
    fn lean(&mut self, index: usize, lean: f32, ways: [Pad; 2]) -> Option<Event> {
        let was_leaning = self.leaning[index];
        self.leaning[index] = lean.abs() > if was_leaning { UPRIGHT } else { LEAN };
        let way = Button::Pad(ways[usize::from(lean > 0.0)]);
        (self.leaning[index] && !was_leaning).then_some(Event::Repeat(way))
    }
}

#[cfg(test)]
mod tests {
    use super::PadAxis::*;
    use super::*;

    fn events_of(moves: &[(PadAxis, f32)]) -> Vec<Event> {
        let (mut state, mut events) = (PadState::default(), Vec::new());
        moves.iter().for_each(|&(axis, value)| state.set(axis, value, &mut events));
        events
    }

    #[test]
    fn the_stick_turns_clockwise_to_the_right_and_the_triggers_oppose() {
        let events = events_of(&[(StickX, 0.5), (RightTrigger, 1.0), (LeftTrigger, 0.25)]);
        let sticks = Sticks { turn: -0.25, thrust: 0.75, lean: [0.5, 0.0] };
        assert_eq!(events.last(), Some(&Event::Sticks(sticks)));
    }

    #[test]
    fn triggers_that_come_as_axes_thrust_and_rest() {
        let moves =
            [(RightTrigger, 1.0), (RightTrigger, -1.0), (LeftTrigger, 1.0), (LeftTrigger, 0.0)];
        let thrusts = [1.0, 0.0, -1.0, 0.0];
        assert_eq!(
            events_of(&moves),
            thrusts.map(|thrust| Event::Sticks(Sticks { thrust, ..Sticks::default() }))
        );
    }

    #[test]
    fn a_trembling_stick_moves_a_menu_once() {
        let mut events = events_of(&[0.7, 0.5, 0.7, 0.0, -0.9].map(|lean| (StickY, lean)));
        events.retain(|event| !matches!(event, Event::Sticks(_)));
        assert_eq!(events, [Pad::Up, Pad::Down].map(|way| Event::Repeat(Button::Pad(way))));
    }
}
