//! The link and its QR code, for a person at the server's terminal.

use std::io::{self, Write};

use qrcodegen::{QrCode, QrCodeEcc};

use crate::service::Contact;

/// The blank border that the standard asks for, in modules.
const QUIET_ZONE: i32 = 4;
/// Outside the sixteen colours that a theme changes.
const WHITE_ON_BLACK: &str = "\x1b[38;5;231;48;5;16m";
const RESET: &str = "\x1b[0m";

/// Prints each new link, until the server stops.
pub(super) fn show(mut contact: Contact) -> io::Result<()> {
    let (runtime, mut shown) = (ejecta_system::runtime()?, None);
    let local = contact.link_at(contact.local_ip());
    loop {
        let link = contact.public_link().unwrap_or_else(|| local.clone());
        if shown.as_ref() != Some(&link) {
            anstream::stdout().lock().write_all(invitation(&link).as_bytes())?;
            shown = Some(link);
        }
        if runtime.block_on(contact.port_map.changed()).is_none() {
            return Ok(());
        }
    }
}

fn invitation(link: &str) -> String {
    if !link.contains("://") {
        return format!("Friends join with: ejecta join {link}\n");
    }
    let code = QrCode::encode_text(link, QrCodeEcc::Low).map(|code| draw(&code));
    format!("{}Friends join at {link}\n", code.unwrap_or_default())
}

/// Two modules to a character. The ink is the light ones, so that with no colour it still
/// reads on a dark terminal.
fn draw(code: &QrCode) -> String {
    let span = || -QUIET_ZONE..code.size() + QUIET_ZONE;
    let block = |x, y| match (code.get_module(x, y), code.get_module(x, y + 1)) {
        (false, false) => '█',
        (false, true) => '▀',
        (true, false) => '▄',
        (true, true) => ' ',
    };
    let line = |y| span().map(|x| block(x, y)).collect::<String>();
    span().step_by(2).map(|y| format!("{WHITE_ON_BLACK}{}{RESET}\n", line(y))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_usual_link_leaves_room_on_a_terminal_of_24_lines() {
        let shown = invitation("http://192.168.100.100:47470/");
        let lines: Vec<_> = shown.lines().collect();
        assert_eq!(lines.len(), 18);
        assert!(lines[2].starts_with(&format!("{WHITE_ON_BLACK}████ ▄▄▄▄▄ █")), "{shown}");
    }

    #[test]
    fn what_no_phone_could_open_gets_no_code() {
        assert_eq!(invitation("10.0.0.2:47"), "Friends join with: ejecta join 10.0.0.2:47\n");
        assert_eq!(invitation(&format!("http://{}/", "x".repeat(4_000))).lines().count(), 1);
    }
}
