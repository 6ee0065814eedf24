//! Why a connection ends. It travels as QUIC's close code and reason.

use crate::text::{MAX_CHAT_CHARS, clean_line};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisconnectCode {
    /// The client chose to go. Also any reason that this release does not know.
    Left = 0,
    Version = 1,
    Full = 2,
    Password = 3,
    Banned = 4,
    Kicked = 5,
    Shutdown = 6,
    Silent = 7,
    Misbehaved = 8,
    Replaced = 9,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text}")]
pub struct DisconnectReason {
    pub code: DisconnectCode,
    /// Complete in itself, and safe to print.
    pub text: String,
}

impl DisconnectReason {
    pub fn new(code: DisconnectCode, text: impl AsRef<str>) -> DisconnectReason {
        DisconnectReason { code, text: clean_line(text.as_ref(), MAX_CHAT_CHARS) }
    }

    pub fn silence() -> DisconnectReason {
        DisconnectReason::new(DisconnectCode::Silent, "nothing was heard from this client")
    }

    pub fn from_wire(code: u64, text: &[u8]) -> DisconnectReason {
        use DisconnectCode::{
            Banned, Full, Kicked, Left, Misbehaved, Password, Replaced, Shutdown, Silent, Version,
        };
        let known =
            [Version, Full, Password, Banned, Kicked, Shutdown, Silent, Misbehaved, Replaced];
        let reason = known.into_iter().find(|&reason| reason as u64 == code).unwrap_or(Left);
        let text = if text.is_empty() { b"the connection was closed" } else { text };
        DisconnectReason::new(reason, String::from_utf8_lossy(text))
    }
}
