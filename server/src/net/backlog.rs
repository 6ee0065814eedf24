//! What waits to be written to a client, so that nobody else waits for one that does not read.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

pub(super) const BACKLOG_BYTES: usize = 256 * 1_024;

/// A message counts against the backlog until its permit is dropped.
pub(super) type Waiting<T> = mpsc::UnboundedReceiver<(T, OwnedSemaphorePermit)>;

#[derive(Clone)]
pub(super) struct Backlog<T> {
    queue: mpsc::UnboundedSender<(T, OwnedSemaphorePermit)>,
    room: Arc<Semaphore>,
}

impl<T> Backlog<T> {
    pub fn new() -> (Backlog<T>, Waiting<T>) {
        let (queue, waiting) = mpsc::unbounded_channel();
        (Backlog { queue, room: Arc::new(Semaphore::new(BACKLOG_BYTES)) }, waiting)
    }

    /// Says whether there was room.
    pub fn push(&self, bytes: usize, message: T) -> bool {
        let room = Arc::clone(&self.room).try_acquire_many_owned(bytes as u32);
        // If the connection has ended, the listener is about to hear of it.
        room.map(|room| _ = self.queue.send((message, room))).is_ok()
    }

    pub fn bytes(&self) -> usize {
        BACKLOG_BYTES - self.room.available_permits()
    }
}
