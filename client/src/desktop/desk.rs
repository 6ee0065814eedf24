//! The clipboard, the window's size, gamepads and the local network.

use std::net::IpAddr;

use ejecta_game::input::{Event, Probe};
use ejecta_game::platform::Desk;
use ejecta_game::screens::LanGame;
use macroquad::miniquad::window;

use super::lan::{self, Search};

#[derive(Default)]
pub struct DesktopDesk {
    #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
    gamepads: Option<super::gamepad::Gamepads>,
    /// The inner `None`: the search could not start.
    search: Option<Option<Search>>,
}

impl Desk for DesktopDesk {
    fn copy(&mut self, text: &str) {
        window::clipboard_set(text);
    }

    fn paste(&mut self) -> Option<String> {
        window::clipboard_get()
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        window::set_fullscreen(fullscreen);
    }

    fn poll_gamepads(&mut self) -> Vec<Event> {
        cfg_select! {
            any(feature = "gamepad", not(target_os = "linux")) => {
                self.gamepads.get_or_insert_with(super::gamepad::Gamepads::new).poll()
            }
            _ => Vec::new(),
        }
    }

    fn keyboard_probe(&self) -> Option<Box<dyn Probe>> {
        cfg_select! {
            target_os = "linux" => Some(Box::new(super::x11::X11Probe::connect()?)),
            _ => None,
        }
    }

    fn find_games(&mut self, wanted: bool) -> Option<Vec<LanGame>> {
        self.search = wanted.then(|| self.search.take().unwrap_or_else(Search::start));
        self.search.as_mut().map_or(Some(Vec::new()), |search| search.as_mut().map(Search::games))
    }

    fn own_addresses(&self) -> Vec<IpAddr> {
        lan::own_addresses()
    }
}
