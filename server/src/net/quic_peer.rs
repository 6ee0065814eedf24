//! One QUIC connection: a task that reads it, and a handle that writes to it.

use std::time::Duration;

use bytes::Bytes;
use ejecta_room::ClientId;
use ejecta_shared::protocol::{DisconnectReason, MAX_TO_SERVER_BYTES};
use ejecta_shared::transport::{Packet, Transport, TransportStats};
use ejecta_system::quic;
use quinn::{Connection, ConnectionError, Incoming, RecvStream, SendStream};
use tokio::sync::mpsc;

use super::Arrival;
use super::backlog::{Backlog, Waiting};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);

struct Peer {
    connection: Connection,
    backlog: Backlog<Bytes>,
}

impl Transport for Peer {
    fn send(&mut self, packet: Packet) -> bool {
        match packet {
            // One that cannot be sent is as good as lost, which the protocol survives.
            Packet::Datagram(bytes) => _ = self.connection.send_datagram(bytes),
            Packet::Stream(bytes) => return self.backlog.push(bytes.len(), bytes),
        }
        true
    }

    fn close(&mut self, reason: &DisconnectReason) {
        quic::close(&self.connection, reason);
    }

    fn name(&self) -> &'static str {
        "quic"
    }

    fn stats(&self) -> TransportStats {
        quic::stats(&self.connection)
    }
}

/// Runs a connection from its handshake to its end. `arrivals` is bounded, so a flood waits its turn.
pub(super) async fn serve(
    incoming: Incoming,
    id: ClientId,
    arrivals: mpsc::Sender<(ClientId, Arrival)>,
) {
    let tell = async |arrival| _ = arrivals.send((id, arrival)).await;
    let mut address = incoming.remote_address().ip().to_canonical();
    let connection = match tokio::time::timeout(HANDSHAKE_TIMEOUT, incoming).await {
        Ok(Ok(connection)) => connection,
        Ok(Err(_)) => return tell(Arrival::Refused(address, "the handshake failed")).await,
        Err(_) => return tell(Arrival::Refused(address, "the handshake timed out")).await,
    };
    let (backlog, waiting) = Backlog::new();
    let peer = Peer { connection: connection.clone(), backlog };
    tell(Arrival::Connected(Box::new(peer), address)).await;

    let stream = tokio::spawn(run_stream(connection.clone(), waiting, id, arrivals.clone()));
    while let Ok(datagram) = connection.read_datagram().await {
        // Quinn gives no event for a migration.
        let present = connection.remote_address().ip().to_canonical();
        if std::mem::replace(&mut address, present) != present {
            tell(Arrival::Moved(present)).await;
        }
        tell(Arrival::Packet(Packet::Datagram(datagram))).await;
    }
    stream.abort();
    tell(Arrival::Closed(describe(connection.close_reason()))).await;
}

async fn run_stream(
    connection: Connection,
    waiting: Waiting<Bytes>,
    id: ClientId,
    arrivals: mpsc::Sender<(ClientId, Arrival)>,
) {
    let Ok((send, receive)) = connection.accept_bi().await else { return };
    tokio::select! {
        () = read_stream(receive, id, &arrivals) => {}
        () = write_stream(send, waiting) => {}
    }
    if connection.close_reason().is_none() {
        let _ = arrivals.send((id, Arrival::Closed("closed its stream"))).await;
    }
}

async fn read_stream(
    mut stream: RecvStream,
    id: ClientId,
    arrivals: &mpsc::Sender<(ClientId, Arrival)>,
) {
    while let Ok(Some(chunk)) = stream.read_chunk(MAX_TO_SERVER_BYTES, true).await {
        let _ = arrivals.send((id, Arrival::Packet(Packet::Stream(chunk.bytes)))).await;
    }
}

async fn write_stream(mut stream: SendStream, mut waiting: Waiting<Bytes>) {
    while let Some((bytes, _room)) = waiting.recv().await {
        if stream.write_chunk(bytes).await.is_err() {
            return;
        }
    }
}

/// In the server's own words, since a client chooses the text of its close.
fn describe(reason: Option<ConnectionError>) -> &'static str {
    match reason {
        Some(ConnectionError::ApplicationClosed(_)) => "left",
        Some(ConnectionError::TimedOut) => "timed out",
        Some(ConnectionError::TransportError(_)) => "broke the rules of QUIC",
        _ => "lost the connection",
    }
}
