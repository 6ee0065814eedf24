//! What a client and a server say to each other.
//!
//! Inputs and snapshots travel as datagrams, everything else on one ordered stream. Both are made
//! of frames that a reader skips when it does not know their tag, which is how the protocol grows.

mod acks;
mod bits;
mod campaign;
mod capabilities;
mod codec;
mod disconnect;
mod fingerprint;
pub mod hangar;
mod input;
mod messages;
mod net_event;
mod rooms;
mod snapshot;
mod snapshot_writer;
#[cfg(test)]
mod tests;
mod things;
pub mod web;

pub use acks::{AckLog, Acks, ShortTick};
pub use campaign::{WireGear, WireTraits};
pub use capabilities::Capabilities;
pub use codec::{DecodeError, FrameReader};
pub use disconnect::{DisconnectCode, DisconnectReason};
pub use fingerprint::{Fingerprint, NotAFingerprint};
pub use input::{InputPacket, MAX_INPUTS_PER_PACKET};
pub use messages::{
    Blip, BlipKind, Chat, Hello, HighScore, Joined, RoundState, Standing, ToClient, ToServer,
    Welcome,
};
pub use net_event::{NetEvent, Places};
pub use rooms::{BadRoomName, MAX_ROOM_NAME_CHARS, Phase, RoomInfo, RoomListing, RoomName};
pub use snapshot::{Echo, Header, Progress, Snapshot};
pub use snapshot_writer::{SnapshotWriter, encode_entry, entry_bytes, id_bytes};
pub use things::{
    Origin, OtherShip, OwnShip, Packed, PursuerPlan, WireLunge, WireMissile, WirePursuer, WireRock,
    WireSaucer, WireVelocity,
};

/// Covers the encodings and the predicted arithmetic: flight, trajectories, outlines and pieces.
pub const VERSION: u16 = 1;
pub const ALPN: &[u8] = b"ejecta";
pub const DEFAULT_PORT: u16 = 4747;
/// Under which a server is announced by multicast DNS.
pub const SERVICE_TYPE: &str = "_ejecta._udp.local.";

pub const TICKS_PER_SNAPSHOT: u32 = 2;
/// Fits the smallest packet that QUIC allows.
pub const MAX_SNAPSHOT_BYTES: usize = 1_100;
pub const MAX_INPUT_BYTES: usize = 256;
pub const MAX_TO_SERVER_BYTES: usize = 2_048;
pub const MAX_TO_CLIENT_BYTES: usize = 256 * 1_024;
