//! One QUIC connection, run by a task, and used from any thread without waiting.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bytes::Bytes;
use ejecta_session::remote::{ConnectError, Join, Link};
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason, Fingerprint};
use ejecta_shared::transport::{Packet, Transport, TransportStats};
use ejecta_system::quic;
use quinn::{Connection, ConnectionError};
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinSet};

use super::KnownHosts;
use super::dial::{dial, fingerprint_of};

/// For a window that has stalled. It wakes to the newest snapshots, and not to a queue of old ones.
const MAX_WAITING_DATAGRAMS: usize = 16;
const MAX_WAITING_CHUNKS: usize = 1_024;
const CHUNK_BYTES: usize = 4_096;
const GOODBYE_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) struct QuicLink {
    shared: Arc<Mutex<Shared>>,
    from_stream: mpsc::Receiver<(Instant, Bytes)>,
    to_stream: mpsc::UnboundedSender<Bytes>,
    task: AbortHandle,
}

#[derive(Default)]
struct Shared {
    connection: Option<Connection>,
    datagrams: VecDeque<(Instant, Bytes)>,
    failure: Option<ConnectError>,
}

impl QuicLink {
    /// Its task joins `tasks`, and ends once the server has been told of the hang-up.
    pub fn open(
        runtime: &Handle,
        tasks: &mut JoinSet<()>,
        join: Join,
        known_hosts: Option<KnownHosts>,
    ) -> QuicLink {
        let shared = Arc::<Mutex<Shared>>::default();
        let (to_stream, outgoing) = mpsc::unbounded_channel();
        let (incoming, from_stream) = mpsc::channel(MAX_WAITING_CHUNKS);
        let task = tasks
            .spawn_on(run(join, known_hosts, Arc::clone(&shared), outgoing, incoming), runtime);
        QuicLink { shared, from_stream, to_stream, task }
    }
}

impl Transport for QuicLink {
    fn send(&mut self, packet: Packet) -> bool {
        // Either fails only once the link has, which `is_open` tells.
        match (packet, &lock(&self.shared).connection) {
            (Packet::Stream(bytes), _) => _ = self.to_stream.send(bytes),
            (Packet::Datagram(bytes), Some(connection)) => _ = connection.send_datagram(bytes),
            (Packet::Datagram(_), None) => {}
        }
        true
    }

    fn close(&mut self, reason: &DisconnectReason) {
        match &lock(&self.shared).connection {
            Some(connection) => quic::close(connection, reason),
            None => self.task.abort(),
        }
    }

    fn stats(&self) -> TransportStats {
        lock(&self.shared).connection.as_ref().map(quic::stats).unwrap_or_default()
    }
}

impl Link for QuicLink {
    fn is_open(&self) -> Result<bool, ConnectError> {
        let shared = lock(&self.shared);
        shared.failure.clone().map_or(Ok(shared.connection.is_some()), Err)
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        fingerprint_of(lock(&self.shared).connection.as_ref()?)
    }

    fn receive(&mut self) -> Option<(Duration, Packet)> {
        if let Ok((at, bytes)) = self.from_stream.try_recv() {
            return Some((at.elapsed(), Packet::Stream(bytes)));
        }
        let (at, bytes) = lock(&self.shared).datagrams.pop_front()?;
        Some((at.elapsed(), Packet::Datagram(bytes)))
    }
}

impl Drop for QuicLink {
    fn drop(&mut self) {
        self.close(&DisconnectReason::new(DisconnectCode::Left, ""));
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

async fn run(
    join: Join,
    known_hosts: Option<KnownHosts>,
    shared: Arc<Mutex<Shared>>,
    outgoing: mpsc::UnboundedReceiver<Bytes>,
    incoming: mpsc::Sender<(Instant, Bytes)>,
) {
    let (endpoint, connection) = match dial(&join, known_hosts.as_ref()).await {
        Ok(answered) => answered,
        Err(failure) => return lock(&shared).failure = Some(failure),
    };
    lock(&shared).connection = Some(connection.clone());
    let datagrams = tokio::spawn(read_datagrams(connection.clone(), Arc::clone(&shared)));
    run_stream(&connection, outgoing, incoming).await;
    datagrams.abort();
    lock(&shared).failure = Some(match connection.close_reason() {
        Some(ConnectionError::ApplicationClosed(close)) => ConnectError::Dismissed(
            DisconnectReason::from_wire(close.error_code.into_inner(), &close.reason),
        ),
        _ => ConnectError::Lost(join.address),
    });
    connection.close((DisconnectCode::Left as u32).into(), b"");
    let _ = tokio::time::timeout(GOODBYE_TIMEOUT, endpoint.wait_idle()).await;
}

async fn read_datagrams(connection: Connection, shared: Arc<Mutex<Shared>>) {
    while let Ok(datagram) = connection.read_datagram().await {
        let waiting = &mut lock(&shared).datagrams;
        if waiting.len() == MAX_WAITING_DATAGRAMS {
            waiting.pop_front();
        }
        waiting.push_back((Instant::now(), datagram));
    }
}

/// Returns when the stream or the connection ends, or the link is dropped.
async fn run_stream(
    connection: &Connection,
    mut outgoing: mpsc::UnboundedReceiver<Bytes>,
    incoming: mpsc::Sender<(Instant, Bytes)>,
) {
    let Ok((mut send, mut receive)) = connection.open_bi().await else { return };
    let write = async {
        while let Some(bytes) = outgoing.recv().await
            && send.write_chunk(bytes).await.is_ok()
        {}
    };
    let read = async {
        while let Ok(Some(chunk)) = receive.read_chunk(CHUNK_BYTES, true).await
            && incoming.send((Instant::now(), chunk.bytes)).await.is_ok()
        {}
    };
    tokio::select! {
        () = write => {}
        () = read => {}
        _ = connection.closed() => {}
    }
}
