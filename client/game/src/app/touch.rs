//! The app on a touch screen.

use macroquad::math::Vec2;

use super::{App, Environment, Screen};
use crate::input::{Action, Button, Device, Event, Touch};
use crate::platform::Prompt;
use crate::screens::Thumbs;

impl App {
    /// What a keyboard on the screen should be open for.
    pub fn prompt(&self) -> Option<Prompt> {
        match &self.screen {
            _ if self.device != Device::Touch => None,
            Screen::Game(game) if self.page().is_none() => game.prompt(),
            _ => self.menus.prompt(),
        }
    }

    /// The middle of each row and button, as a share of the window's width and height.
    pub fn targets(&self) -> Vec<(&str, Vec2)> {
        let buttons = self.thumbs().lay_out(self.size).buttons.into_iter();
        let all = buttons.map(|button| (button.label, button.place)).chain(self.menus.targets());
        all.map(|(label, place)| (label, place.center() / self.size)).collect()
    }

    pub(super) fn thumbs(&self) -> Thumbs {
        match &self.screen {
            Screen::Game(game) if self.page().is_none() => game.thumbs(),
            Screen::Replay(viewer) if self.page().is_none() => viewer.thumbs(),
            _ => Thumbs::default(),
        }
    }

    pub(super) fn handle_touch(&mut self, touch: Touch, environment: Environment) {
        self.device = Device::Touch;
        let layout = self.thumbs().lay_out(self.size);
        let in_game = self.page().is_none() && matches!(self.screen, Screen::Game(_));
        match self.fingers.handle(touch, &layout) {
            Some(Event::Click(_)) if self.is_chatting() => {
                self.handle(&Event::Press(Button::Touch(Action::Menu)), environment);
            }
            // A thumb may still be tapping to fire when the round's figures come.
            Some(Event::Click(_)) if in_game && !layout.buttons.is_empty() => {}
            Some(event) => self.handle(&event, environment),
            None => {}
        }
    }
}
