//! Where a replay stands and how fast it goes, and the bar that shows and moves it.

use ejecta_room::replay::Death;
use ejecta_session::scene::Scene;
use ejecta_shared::pilot::{Id, Outcome};
use ejecta_shared::time::{TICK_SECONDS, TICKS_PER_SECOND};
use macroquad::math::{Rect, vec2};

use super::death_marks::DeathMarks;
use super::keycaps::{self, Legend, Look};
use super::overlay::followed_name;
use super::style::{self, MARGIN};
use super::thumbs::{self, Thumbs};
use crate::input::{Action, Bindings, Button, Device, Event, Pad};
use crate::render::{Canvas, Stroke, palette, shows_ending};

const SPEEDS: [f64; 7] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
const NORMAL_SPEED: usize = 3;
const SEEK_TICKS: f64 = 5.0 * TICKS_PER_SECOND as f64;
const BAR_WIDTH: f32 = 520.0;
/// Drawn again, over the marks.
const KNOB: Stroke = Stroke::new(palette::ACCENT, 13.0);

/// Positions are in ticks from the start. One between two ticks counts as the later.
#[derive(Debug)]
pub(crate) struct Playhead {
    position: f64,
    length: f64,
    speed: usize,
    paused: bool,
    /// Steps forward that are still to be played, so that their events show.
    steps: u32,
    /// Where the bar was last drawn.
    bar: Rect,
    deaths: DeathMarks,
}

impl Playhead {
    pub fn new(length: u64) -> Playhead {
        let (length, bar, deaths) = (length as f64, Rect::default(), DeathMarks::default());
        Playhead {
            position: 0.0,
            length,
            speed: NORMAL_SPEED,
            paused: false,
            steps: 0,
            bar,
            deaths,
        }
    }

    pub fn position(&self) -> f64 {
        self.position
    }

    pub fn is_at_end(&self) -> bool {
        self.position >= self.length
    }

    /// Takes all that have been found so far.
    pub fn mark(&mut self, deaths: &[Death]) {
        self.deaths.learn(deaths, self.length);
    }

    pub fn rewind(&mut self) {
        (self.position, self.paused) = (0.0, false);
    }

    /// Plays on, and returns the seconds of game that have passed.
    pub fn advance(&mut self, seconds: f64) -> f64 {
        let from = self.position;
        if self.steps > 0 {
            let steps = std::mem::take(&mut self.steps);
            self.go_to(from.ceil() + f64::from(steps));
        } else if !self.paused {
            self.go_to(from + seconds * SPEEDS[self.speed] / TICK_SECONDS);
        }
        (self.position - from) * TICK_SECONDS
    }

    /// After a jump to a death, gives the ship that dies.
    pub fn handle(&mut self, event: &Event, bindings: &Bindings) -> Option<Id> {
        let Some(death) = self.death_asked_for(event, bindings) else {
            self.steer(event, bindings);
            return None;
        };
        let (position, ship) = self.deaths.choose(death);
        self.go_to(position);
        Some(ship)
    }

    fn death_asked_for(&self, event: &Event, bindings: &Bindings) -> Option<usize> {
        // A pad has no buttons to spare, so these two serve here unless they have been rebound.
        match (event, event.pressed(bindings)) {
            (_, Some(Action::PreviousDeath)) | (Event::Press(Button::Pad(Pad::X)), None) => {
                self.deaths.previous(self.position)
            }
            (_, Some(Action::NextDeath))
            | (Event::Press(Button::Pad(Pad::Y)), None | Some(Action::Lead)) => {
                self.deaths.next(self.position)
            }
            (&Event::Click(at), _) if self.bar.contains(at) => {
                self.deaths.near(at, self.bar, self.length)
            }
            _ => None,
        }
    }

    fn steer(&mut self, event: &Event, bindings: &Bindings) {
        let (action, is_repeat) = match *event {
            Event::Press(button) => (bindings.action(button), false),
            Event::Repeat(button) => (bindings.action(button), true),
            Event::Click(at) | Event::Slide(at) if self.bar.contains(at) => {
                return self.go_to(f64::from((at.x - self.bar.x) / self.bar.w) * self.length);
            }
            _ => return,
        };
        match action {
            Some(Action::Left) => self.go_to(self.position - SEEK_TICKS),
            Some(Action::Right) => self.go_to(self.position + SEEK_TICKS),
            Some(Action::StepBack) => {
                self.paused = true;
                self.go_to(self.position.ceil() - 1.0);
            }
            Some(Action::StepForward) => (self.paused, self.steps) = (true, self.steps + 1),
            _ if is_repeat => {}
            Some(Action::Thrust) => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            Some(Action::Reverse) => self.speed = self.speed.saturating_sub(1),
            Some(Action::Fire) if self.is_at_end() => self.rewind(),
            Some(Action::Fire) => self.paused = !self.paused,
            Some(Action::Restart) => self.rewind(),
            _ => {}
        }
    }

    pub fn thumbs(&self) -> Thumbs {
        let mut buttons = vec![
            (Action::Fire, if self.paused || self.is_at_end() { "Play" } else { "Pause" }),
            (Action::Reverse, "Slower"),
            (Action::Thrust, "Faster"),
            (Action::Follow, "Follow"),
        ];
        buttons.extend((!self.deaths.is_empty()).then_some((Action::NextDeath, "Death")));
        Thumbs { icons: vec![Action::Menu], buttons, ..Thumbs::default() }
    }

    pub fn draw(&mut self, canvas: &mut Canvas, scene: &Scene, legend: Legend) {
        let size = canvas.size();
        let width = BAR_WIDTH.min(size.x - 2.0 * MARGIN);
        let (raise, height) = match legend.device {
            Device::Touch => (thumbs::FOOT + 48.0, 48.0),
            Device::Keys | Device::Pad => (72.0, 24.0),
        };
        self.bar = Rect::new((size.x - width) / 2.0, size.y - raise, width, height);
        // Earth fills the window's foot at a campaign's end.
        if shows_ending(scene) {
            let top = self.bar.y - 28.0;
            canvas.fill(Rect::new(0.0, top, size.x, size.y - top), palette::SPACE.with_alpha(0.85));
        }
        let share = (self.position / self.length.max(1.0)) as f32;
        style::track(canvas, self.bar, share, palette::ACCENT);
        self.deaths.draw(canvas, scene, self.bar, self.length);
        canvas.dot(vec2(self.bar.x + self.bar.w * share, self.bar.center().y), KNOB);

        let state = match (self.is_at_end(), self.paused) {
            (true, _) if scene.round.outcome == Outcome::Won => "Round won".to_owned(),
            (true, _) if scene.round.outcome == Outcome::Lost => "Round lost".to_owned(),
            (true, _) => "The end".to_owned(),
            (_, true) => format!("Paused at tick {}", scene.world.tick),
            _ => format!("Replay ×{}", SPEEDS[self.speed]),
        };
        let caption = self.deaths.caption(self.position);
        let parts = [Some(state.as_str()), followed_name(scene), caption.as_deref()];
        let state = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        let [now, end] = [self.position, self.length].map(|at| style::clock(at * TICK_SECONDS));
        let line = Rect { y: self.bar.y - 22.0, ..self.bar };
        style::pair(
            canvas,
            [&state, &format!("{now} / {end}")],
            line,
            [style::small(palette::TEXT); 2],
        );

        let jumps = match legend.hint(&[Action::PreviousDeath, Action::NextDeath], "deaths") {
            _ if self.deaths.is_empty() => legend.hint(&[], ""),
            bound if bound.has_keys() => bound,
            _ => legend.fixed(&[], &["X", "Y"], "deaths"),
        };
        let hints = [
            legend.hint(
                &[Action::Fire],
                if self.paused || self.is_at_end() { "play" } else { "pause" },
            ),
            legend.hint(&[Action::Left, Action::Right], "seek"),
            jumps,
            legend.hint(&[Action::Thrust, Action::Reverse], "speed"),
            legend.hint(&[Action::StepBack, Action::StepForward], "step"),
            legend.hint(&[Action::Follow], "follow"),
            legend.hint(&[Action::Menu], "menu"),
        ];
        keycaps::draw_line(canvas, &hints, size.y - MARGIN, Look::QUIET);
    }

    fn go_to(&mut self, position: f64) {
        self.position = position.clamp(0.0, self.length);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Key;

    fn press(playhead: &mut Playhead, keys: &[Key]) -> f64 {
        keys.iter().for_each(|&key| _ = playhead.handle(&Event::press(key), &Bindings::default()));
        playhead.position()
    }

    #[test]
    fn a_replay_plays_at_its_speed_and_stands_when_paused() {
        let mut playhead = Playhead::new(1_000);
        press(&mut playhead, &[Key::Up]);
        assert_eq!(playhead.advance(1.0), 2.0);
        assert_eq!(press(&mut playhead, &[Key::Space]), 120.0);
        assert_eq!(playhead.advance(1.0), 0.0);
    }

    #[test]
    fn a_step_goes_to_a_whole_tick_and_pauses() {
        let mut playhead = Playhead::new(1_000);
        playhead.advance(2.5 * TICK_SECONDS);
        press(&mut playhead, &[Key::Period, Key::Period]);
        assert_eq!((playhead.advance(1.0), playhead.position()), (2.5 * TICK_SECONDS, 5.0));
        assert_eq!(press(&mut playhead, &[Key::Comma, Key::Comma]), 3.0);
        assert_eq!(playhead.advance(1.0), 0.0);
    }

    #[test]
    fn seeking_stops_at_both_ends_and_play_at_the_end_starts_again() {
        let mut playhead = Playhead::new(400);
        assert_eq!(press(&mut playhead, &[Key::Left]), 0.0);
        assert_eq!(press(&mut playhead, &[Key::Right, Key::Right]), 400.0);
        assert_eq!(press(&mut playhead, &[Key::Space]), 0.0);
    }

    /// Ships 1, 2 and 3 die, the first two together.
    fn with_deaths() -> Playhead {
        let mut playhead = Playhead::new(1_000);
        let deaths = [(300, 1), (300, 2), (800, 3)];
        let deaths = deaths.map(|(position, ship)| Death { position, ship: Id(ship) });
        playhead.mark(&deaths[..1]);
        playhead.mark(&deaths);
        playhead
    }

    fn show(playhead: &mut Playhead, device: Device) {
        let (mut canvas, bindings, layout) =
            (Canvas::new(), &Bindings::default(), &Default::default());
        canvas.begin(vec2(1280.0, 720.0));
        playhead.draw(&mut canvas, &Scene::default(), Legend { bindings, layout, device });
    }

    #[test]
    fn a_click_on_the_bar_seeks() {
        let mut playhead = Playhead::new(400);
        show(&mut playhead, Device::Keys);
        playhead.handle(&Event::Click(playhead.bar.center()), &Bindings::default());
        assert_eq!(playhead.position(), 200.0);
    }

    #[test]
    fn every_device_goes_round_the_deaths_and_lands_two_seconds_before_each() {
        for (next, previous) in [
            (Button::Key(Key::N), Button::Key(Key::B)),
            (Button::Pad(Pad::Y), Button::Pad(Pad::X)),
            (Button::Touch(Action::NextDeath), Button::Touch(Action::PreviousDeath)),
        ] {
            let mut playhead = with_deaths();
            let jumps = [next, next, next, next, previous, previous].map(|button| {
                let ship = playhead.handle(&Event::Press(button), &Bindings::default());
                let landed = playhead.position();
                playhead.advance(0.5);
                (ship.unwrap().0, landed)
            });
            assert_eq!(
                jumps,
                [(1, 180.0), (2, 180.0), (3, 680.0), (1, 180.0), (3, 680.0), (2, 180.0)]
            );
        }
    }

    #[test]
    fn back_shows_again_a_death_that_has_just_passed() {
        let mut playhead = with_deaths();
        playhead.advance(14.0);
        assert_eq!(press(&mut playhead, &[Key::B]), 680.0);
        assert_eq!(press(&mut Playhead::new(9), &[Key::B, Key::N]), 0.0);
    }

    #[test]
    fn a_click_or_a_tap_near_a_mark_jumps_and_a_drag_does_not() {
        for (device, miss) in [(Device::Keys, 7.0), (Device::Touch, 15.0)] {
            let (mut playhead, bindings) = (with_deaths(), &Bindings::default());
            show(&mut playhead, device);
            let at = playhead.bar.center() + vec2(0.3 * playhead.bar.w + miss, 0.0);
            assert_eq!(playhead.handle(&Event::Slide(at), bindings), None);
            assert!(playhead.position() > 800.0);
            assert_eq!(playhead.handle(&Event::Click(at), bindings), Some(Id(3)));
            assert_eq!(playhead.position(), 680.0);
        }
    }
}
