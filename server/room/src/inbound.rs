//! What comes from one client: cut into messages, decoded, and limited in size and rate.

use std::time::Duration;

use ejecta_shared::protocol::{
    DecodeError, DisconnectCode, DisconnectReason, FrameReader, InputPacket, MAX_TO_SERVER_BYTES,
    ToServer,
};
use ejecta_shared::transport::Packet;

use crate::RateLimiter;

/// What a client is dropped for.
#[derive(Debug, thiserror::Error)]
pub enum Violation {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("too many {0}")]
    Flood(&'static str),
    #[error("a second hello")]
    SecondHello,
}

impl From<Violation> for DisconnectReason {
    fn from(violation: Violation) -> DisconnectReason {
        DisconnectReason::new(
            DisconnectCode::Misbehaved,
            format!("dropped by the server: {violation}"),
        )
    }
}

/// Admission reads the hello from it, and then hands it to a room.
#[derive(Debug)]
pub struct Inbound {
    reader: FrameReader,
    datagrams: RateLimiter,
    messages: RateLimiter,
}

impl Default for Inbound {
    fn default() -> Inbound {
        Inbound {
            reader: FrameReader::new(MAX_TO_SERVER_BYTES),
            // The burst covers the ten seconds of inputs that a choked link can release at once.
            datagrams: RateLimiter::new(120, 600),
            messages: RateLimiter::new(40, 80),
        }
    }
}

impl Inbound {
    /// Gives a datagram's inputs. A piece of the stream waits for [`Inbound::next_message`].
    pub fn receive(
        &mut self,
        now: Duration,
        packet: &Packet,
    ) -> Result<Option<InputPacket>, Violation> {
        match packet {
            Packet::Datagram(_) if !self.datagrams.spend(now) => Err(Violation::Flood("datagrams")),
            Packet::Datagram(bytes) => Ok(InputPacket::decode(bytes)?),
            Packet::Stream(bytes) => {
                self.reader.push(bytes);
                Ok(None)
            }
        }
    }

    pub fn next_message(&mut self, now: Duration) -> Result<Option<ToServer>, Violation> {
        while let Some((tag, body)) = self.reader.next_frame()? {
            if !self.messages.spend(now) {
                return Err(Violation::Flood("messages"));
            }
            if let Some(message) = ToServer::decode(tag, body)? {
                return Ok(Some(message));
            }
        }
        Ok(None)
    }
}
