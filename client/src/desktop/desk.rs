//! The clipboard, fonts, the window's size, gamepads and the local network.

use std::net::IpAddr;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use ejecta_game::input::{Event, Probe};
use ejecta_game::platform::{Answer, Desk, Errand, LanGame};
use macroquad::miniquad::window;

use super::lan::Search;
use super::{clipboard, fonts};

pub struct DesktopDesk {
    /// Each is a thread that starts with its first errand, and that nobody waits for.
    clipboard: Option<Sender<Errand>>,
    fonts: Option<Sender<Errand>>,
    answers: (Sender<Answer>, Receiver<Answer>),
    #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
    gamepads: Option<super::gamepad::Gamepads>,
    /// The inner `None`: the search could not start.
    search: Option<Option<Search>>,
}

impl Default for DesktopDesk {
    fn default() -> DesktopDesk {
        DesktopDesk {
            clipboard: None,
            fonts: None,
            answers: channel(),
            #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
            gamepads: None,
            search: None,
        }
    }
}

impl Desk for DesktopDesk {
    fn ask(&mut self, errand: Errand) {
        let is_glyph = matches!(errand, Errand::Glyph(_));
        let worker = if is_glyph { &mut self.fonts } else { &mut self.clipboard };
        let worker = worker.get_or_insert_with(|| {
            let ((worker, errands), answers) = (channel(), self.answers.0.clone());
            let answer = move |answer| _ = answers.send(answer);
            let serve = if is_glyph { fonts::serve } else { clipboard::serve };
            // With no thread there is no answer, which the game is ready for.
            let _ =
                thread::Builder::new().name("desk".into()).spawn(move || serve(errands, answer));
            worker
        });
        let _ = worker.send(errand);
    }

    fn poll_answer(&mut self) -> Option<Answer> {
        self.answers.1.try_recv().ok()
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        #[cfg(target_os = "linux")]
        if super::x11::set_fullscreen(fullscreen).is_some() {
            return;
        }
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
        ejecta_server::net::lan::own_addresses()
    }
}
