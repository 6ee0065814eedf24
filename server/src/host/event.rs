//! What a host tells the program round it.

use std::net::IpAddr;
use std::time::Duration;

use ejecta_room::RoundResult;
use ejecta_shared::protocol::RoomName;

use super::RoomId;

/// Names and chat are already cleaned.
#[derive(Clone, Debug, PartialEq)]
pub enum HostEvent {
    Joined {
        room: RoomName,
        name: String,
        address: IpAddr,
        spectator: bool,
    },
    Left {
        room: RoomName,
        name: String,
        address: IpAddr,
        why: String,
    },
    /// A connection ended before it was admitted.
    Refused {
        address: IpAddr,
        why: String,
    },
    /// Not told of the main room.
    RoomOpened {
        id: RoomId,
        name: RoomName,
    },
    RoomClosed {
        id: RoomId,
        name: RoomName,
        why: String,
    },
    Chat {
        room: RoomName,
        name: String,
        text: String,
    },
    RoundOver(RoomId, RoundResult),
    ScoresSoFar(RoomId, RoundResult),
    FellBehind {
        room: RoomName,
        skipped: Duration,
    },
}
