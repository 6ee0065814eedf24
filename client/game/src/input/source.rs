//! Gathers a frame's events from the window and the gamepads.

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::input::{MouseButton, clear_input_queue, simulate_mouse_with_touch};
use macroquad::math::{Vec2, vec2};
use macroquad::miniquad::{EventHandler, KeyMods, TouchPhase};

use super::keyboard::{Keyboard, Probe};
use super::{Event, Key, Layout, Touch};
use crate::platform::Desk;

/// Linux reports a letter and then its key; the others report the key first.
const LETTER_COMES_FIRST: bool = cfg!(target_os = "linux");

pub(crate) struct EventSource {
    subscriber: usize,
    keyboard: Keyboard,
    /// Half a keystroke, which waits for the other half.
    stroke: Stroke,
    events: Vec<Event>,
    /// macOS reports a window that is moved as having lost focus, so a key or a click restores it.
    focused: bool,
}

#[derive(Default)]
struct Stroke {
    key: Option<Key>,
    letter: Option<char>,
    mods: KeyMods,
}

impl EventSource {
    /// Needs an open window.
    pub fn new(probe: Option<Box<dyn Probe>>) -> EventSource {
        simulate_mouse_with_touch(false);
        EventSource {
            subscriber: register_input_subscriber(),
            keyboard: Keyboard::new(probe),
            stroke: Stroke::default(),
            events: Vec::new(),
            focused: true,
        }
    }

    pub fn layout(&self) -> &Layout {
        self.keyboard.layout()
    }

    /// Once a frame. `from_pixels` gives the pointer's place in the screens' units.
    pub fn poll(&mut self, desk: &mut dyn Desk, from_pixels: impl Fn(Vec2) -> Vec2) -> Vec<Event> {
        self.keyboard.follow_layout();
        repeat_all_miniquad_input(self, self.subscriber);
        self.finish_stroke();
        // Nothing reads macroquad's own queue of letters, which would grow for ever.
        clear_input_queue();
        self.events.extend(desk.poll_gamepads().into_iter().filter(|_| self.focused));
        self.events.extend(desk.poll_events());
        for event in &mut self.events {
            if let Event::Pointer(at) | Event::Click(at) | Event::Touch(Touch { at, .. }) = event {
                *at = from_pixels(*at);
            }
        }
        std::mem::take(&mut self.events)
    }

    fn finish_stroke(&mut self) {
        let Stroke { key, letter, mods } = std::mem::take(&mut self.stroke);
        let mut presses = Vec::new();
        let place = key.map(|key| self.keyboard.down(key, letter, &mut presses));
        // Windows reports AltGr, which types, as Ctrl and Alt together.
        let is_shortcut = (mods.ctrl && !mods.alt) || mods.logo;
        let is_v = place == Some(Key::V) || letter == Some('v');
        if (is_shortcut && is_v) || (mods.shift && place == Some(Key::Insert)) {
            self.events.push(Event::Paste);
        } else if !is_shortcut {
            let typed = letter.filter(|&letter| is_text(letter));
            self.events.extend(typed.map(|letter| Event::Text(letter.into())));
        }
        self.events.append(&mut presses);
    }
}

impl EventHandler for EventSource {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn char_event(&mut self, letter: char, mods: KeyMods, _repeat: bool) {
        if LETTER_COMES_FIRST || self.stroke.letter.is_some() {
            self.finish_stroke();
        }
        (self.stroke.letter, self.stroke.mods) = (Some(letter), mods);
    }

    fn key_down_event(&mut self, key: Key, mods: KeyMods, _repeat: bool) {
        self.focused = true;
        if !LETTER_COMES_FIRST || self.stroke.key.is_some() {
            self.finish_stroke();
        }
        (self.stroke.key, self.stroke.mods) = (Some(key), mods);
    }

    fn key_up_event(&mut self, key: Key, _mods: KeyMods) {
        self.finish_stroke();
        self.keyboard.up(key, &mut self.events);
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.events.push(Event::Pointer(vec2(x, y)));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.focused = true;
        self.finish_stroke();
        if button == MouseButton::Left {
            self.events.push(Event::Click(vec2(x, y)));
        }
    }

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        self.events.push(Event::Touch(Touch { id, phase: phase.into(), at: vec2(x, y) }));
    }

    fn mouse_wheel_event(&mut self, _x: f32, y: f32) {
        if y != 0.0 {
            self.events.push(Event::Wheel(y));
        }
    }

    fn window_minimized_event(&mut self) {
        self.finish_stroke();
        self.keyboard.lose_focus();
        self.focused = false;
        self.events.push(Event::FocusLost);
    }

    fn window_restored_event(&mut self) {
        self.focused = true;
    }
}

/// macOS types its arrow and function keys as private-use characters.
fn is_text(letter: char) -> bool {
    !letter.is_control() && !('\u{f700}'..='\u{f8ff}').contains(&letter)
}
