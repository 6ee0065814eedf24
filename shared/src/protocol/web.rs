//! How a browser carries the protocol: on a WebSocket, and a WebRTC data channel for the datagrams.
//!
//! A binary message is a byte for its kind and then a packet. A text message is a [`Signal`], as JSON.

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::transport::Packet;

const DATAGRAM: u8 = 0;
const STREAM: u8 = 1;
/// A whole message, which the server echoes on the data channel.
pub const PROBE: &[u8] = &[2];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Signal {
    /// The server's first message. `bundle` is the version of its page.
    Greeting {
        bundle: String,
        challenge: String,
        webrtc: bool,
    },
    /// In SDP, for one unordered, unreliable channel with the negotiated id 0.
    Offer(String),
    Answer(String),
    /// The server's last message: a [`DisconnectReason`](super::DisconnectReason).
    Closed(u64, String),
}

pub fn encode(packet: &Packet) -> Bytes {
    let (kind, bytes) = match packet {
        Packet::Datagram(bytes) => (DATAGRAM, bytes),
        Packet::Stream(bytes) => (STREAM, bytes),
    };
    [&[kind], &bytes[..]].concat().into()
}

/// `None` for any other kind of message.
pub fn decode(message: Bytes) -> Option<Packet> {
    match *message.first()? {
        DATAGRAM => Some(Packet::Datagram(message.slice(1..))),
        STREAM => Some(Packet::Stream(message.slice(1..))),
        _ => None,
    }
}

/// What a browser's hello holds in place of a password, since anyone on the way can read plain http.
/// It is of no use on another connection. No password has an empty proof.
pub fn prove(password: &str, challenge: &str) -> String {
    if password.is_empty() {
        return String::new();
    }
    hex::encode(
        Sha256::new().chain_update(challenge).chain_update(Sha256::digest(password)).finalize(),
    )
}
