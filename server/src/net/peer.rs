//! One connection: a task that reads it, and a handle that writes to it.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use ejecta_shared::protocol::{Farewell, MAX_TO_SERVER_BYTES};
use quinn::{Connection, ConnectionError, Incoming, RecvStream, SendStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use super::doorway::Pass;
use crate::host::ClientId;

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
/// What may wait for a client that does not read its stream.
const BACKLOG_BYTES: usize = 256 * 1_024;

type Backlog = mpsc::UnboundedReceiver<(Bytes, OwnedSemaphorePermit)>;

pub(super) enum Arrival {
    Connected(Peer),
    Datagram(Bytes),
    Stream(Bytes),
    Closed(&'static str),
}

pub(super) struct Peer {
    connection: Connection,
    backlog: mpsc::UnboundedSender<(Bytes, OwnedSemaphorePermit)>,
    room: Arc<Semaphore>,
}

impl Peer {
    pub fn address(&self) -> IpAddr {
        self.connection.remote_address().ip().to_canonical()
    }

    pub fn round_trip(&self) -> Duration {
        self.connection.rtt()
    }

    /// A datagram that cannot be sent is as good as lost, which the protocol survives.
    pub fn send_datagram(&self, bytes: Bytes) {
        let _ = self.connection.send_datagram(bytes);
    }

    /// Says whether there was room.
    pub fn send_on_stream(&self, bytes: Bytes) -> bool {
        let Ok(room) = Arc::clone(&self.room).try_acquire_many_owned(bytes.len() as u32) else {
            return false;
        };
        // If the reading task has ended, the listener is about to hear of it.
        let _ = self.backlog.send((bytes, room));
        true
    }

    pub fn close(&self, farewell: &Farewell) {
        self.connection.close((farewell.reason as u32).into(), farewell.text.as_bytes());
    }
}

/// Runs a connection from its handshake to its end. `arrivals` is bounded, so a flood waits its turn.
pub(super) async fn serve(
    incoming: Incoming,
    _pass: Pass,
    id: ClientId,
    arrivals: mpsc::Sender<(ClientId, Arrival)>,
) {
    let Ok(Ok(connection)) = tokio::time::timeout(HANDSHAKE_TIMEOUT, incoming).await else {
        return;
    };
    let (backlog, waiting) = mpsc::unbounded_channel();
    let peer = Peer {
        connection: connection.clone(),
        backlog,
        room: Arc::new(Semaphore::new(BACKLOG_BYTES)),
    };
    let tell = async |arrival| arrivals.send((id, arrival)).await.is_ok();
    tell(Arrival::Connected(peer)).await;

    let stream = tokio::spawn(run_stream(connection.clone(), waiting, id, arrivals.clone()));
    while let Ok(datagram) = connection.read_datagram().await {
        tell(Arrival::Datagram(datagram)).await;
    }
    stream.abort();
    tell(Arrival::Closed(describe(connection.close_reason()))).await;
}

async fn run_stream(
    connection: Connection,
    waiting: Backlog,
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
        let _ = arrivals.send((id, Arrival::Stream(chunk.bytes))).await;
    }
}

async fn write_stream(mut stream: SendStream, mut waiting: Backlog) {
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
