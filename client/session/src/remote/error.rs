//! Why a game could not be joined, or did not go on.

use ejecta_shared::protocol::{DecodeError, DisconnectCode, DisconnectReason, Fingerprint};

use super::Address;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ConnectError {
    #[error("cannot find {address}: {why}")]
    Lookup { address: Address, why: String },
    #[error(
        "no answer from {0}: check the address, that the server is running, and that its UDP port is open"
    )]
    Unreachable(Address),
    #[error("cannot connect to {address}: {why}")]
    Handshake { address: Address, why: String },
    #[error(
        "{address} is not the server that it was last time: its fingerprint is now {found}. \
         If its host says that this is right, join with --fingerprint {found}"
    )]
    IdentityChanged { address: Address, found: Fingerprint },
    #[error("{address} has the fingerprint {found}, which is not the one that was asked for")]
    WrongFingerprint { address: Address, found: Fingerprint },
    /// The server's own words. Its code tells a wrong password from the rest.
    #[error(transparent)]
    Dismissed(DisconnectReason),
    #[error("{0} is from before there were rooms, and has one game: join it without naming a room")]
    NoRooms(Address),
    #[error("the connection to {0} was lost")]
    Lost(Address),
    #[error("the server sent nonsense: {0}")]
    Nonsense(#[from] DecodeError),
    /// A fault of this machine: a file, a socket or a thread.
    #[error("{0}")]
    Local(String),
}

impl ConnectError {
    /// Whether a link that had opened went quiet, by the word of either end.
    pub(super) fn is_silence(&self) -> bool {
        matches!(
            self,
            ConnectError::Lost(_)
                | ConnectError::Dismissed(DisconnectReason { code: DisconnectCode::Silent, .. })
        )
    }

    /// Whether trying again, with nothing changed, may work.
    pub(super) fn is_passing(&self) -> bool {
        match self {
            ConnectError::Lookup { .. }
            | ConnectError::Unreachable(_)
            | ConnectError::Handshake { .. }
            | ConnectError::Lost(_) => true,
            ConnectError::Dismissed(reason) => {
                matches!(reason.code, DisconnectCode::Silent | DisconnectCode::Full)
            }
            _ => false,
        }
    }
}
