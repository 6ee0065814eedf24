//! What the window library cannot ask of the X server, over a connection of our own.

use ejecta_game::input::{Key, Layout, Probe, TYPING_ROWS};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask};
use x11rb::rust_connection::RustConnection;
use xkeysym::Keysym;

/// The X key code of the first key in each of [`TYPING_ROWS`]. The rest follow on.
const ROW_CODES: [u8; 4] = [10, 24, 38, 51];
const TYPING_CODES_END: u8 = 62;

pub(super) struct X11Probe {
    connection: RustConnection,
    layout_is_stale: bool,
}

impl X11Probe {
    pub fn connect() -> Option<X11Probe> {
        let (connection, _screen) = x11rb::connect(None).ok()?;
        Some(X11Probe { connection, layout_is_stale: true })
    }

    fn read_layout(&self) -> Option<Layout> {
        let first = ROW_CODES[0];
        let request = self.connection.get_keyboard_mapping(first, TYPING_CODES_END - first).ok()?;
        let mapping = request.reply().ok()?;
        let mut layout = Layout::default();
        for (code, key) in places() {
            let plain = usize::from(code - first) * usize::from(mapping.keysyms_per_keycode);
            if let Some(letter) = Keysym::new(*mapping.keysyms.get(plain)?).key_char() {
                layout.learn(key, letter);
            }
        }
        Some(layout)
    }
}

impl Probe for X11Probe {
    fn new_layout(&mut self) -> Option<Layout> {
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            self.layout_is_stale |= matches!(event, Event::MappingNotify(_));
        }
        std::mem::take(&mut self.layout_is_stale).then(|| self.read_layout())?
    }

    fn typing_keys_down(&self) -> Vec<Key> {
        let reply = self.connection.query_keymap().ok().and_then(|request| request.reply().ok());
        let bits = reply.map(|reply| reply.keys).unwrap_or_default();
        let is_down = |code: u8| bits[usize::from(code / 8)] & (1 << (code % 8)) != 0;
        places().filter(|&(code, _)| is_down(code)).map(|(_, key)| key).collect()
    }
}

/// Asks the window manager, as EWMH has it. The window library unmaps the window instead, which
/// loses its focus and its old size.
///
/// It does not tell which window is ours, but the player has just pressed a key in it.
pub(super) fn set_fullscreen(fullscreen: bool) -> Option<()> {
    const FROM_AN_APPLICATION: u32 = 1;
    let (x, screen) = x11rb::connect(None).ok()?;
    let window = x.get_input_focus().ok()?.reply().ok()?.focus;
    let class = x.get_property(false, window, AtomEnum::WM_CLASS, AtomEnum::STRING, 0, 16);
    let class = class.ok()?.reply().ok()?.value;
    if class.split(|&byte| byte == 0).next() != Some(crate::window::WM_CLASS.as_bytes()) {
        return None;
    }
    let atom = |name: &str| Some(x.intern_atom(false, name.as_bytes()).ok()?.reply().ok()?.atom);
    let change = [fullscreen.into(), atom("_NET_WM_STATE_FULLSCREEN")?, 0, FROM_AN_APPLICATION, 0];
    let message = ClientMessageEvent::new(32, window, atom("_NET_WM_STATE")?, change);
    let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
    x.send_event(false, x.setup().roots.get(screen)?.root, mask, message).ok()?.check().ok()
}

fn places() -> impl Iterator<Item = (u8, Key)> {
    let rows = ROW_CODES.into_iter().zip(TYPING_ROWS);
    rows.flat_map(|(first, row)| (first..).zip(row.iter().copied()))
}
