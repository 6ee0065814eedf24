//! What the room has to send.

use std::collections::VecDeque;

use bytes::{Bytes, BytesMut};
use ejecta_shared::protocol::{DisconnectReason, SnapshotWriter, ToClient};
use ejecta_shared::transport::Packet;

use crate::ClientId;

/// Datagrams are cut from blocks of this size, so that each does not cost an allocation.
const BLOCK_BYTES: usize = 16 * 1_024;

#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    Send(ClientId, Packet),
    /// The room has already forgotten this client.
    Close(ClientId, DisconnectReason),
}

#[derive(Debug, Default)]
pub(crate) struct Outbox {
    queue: VecDeque<Output>,
    scratch: Vec<u8>,
    block: BytesMut,
}

impl Outbox {
    pub fn pop(&mut self) -> Option<Output> {
        self.queue.pop_front()
    }

    pub fn send(&mut self, to: ClientId, message: &ToClient) {
        self.send_to_all([to], message);
    }

    pub fn send_to_all(&mut self, to: impl IntoIterator<Item = ClientId>, message: &ToClient) {
        self.send_together(to, std::slice::from_ref(message));
    }

    /// Encodes once, however many get them.
    pub fn send_together(&mut self, to: impl IntoIterator<Item = ClientId>, messages: &[ToClient]) {
        self.scratch.clear();
        messages.iter().for_each(|message| message.encode(&mut self.scratch));
        let bytes = Bytes::copy_from_slice(&self.scratch);
        self.queue.extend(to.into_iter().map(|id| Output::Send(id, Packet::Stream(bytes.clone()))));
    }

    pub fn send_snapshot(&mut self, to: ClientId, snapshot: &SnapshotWriter) {
        self.scratch.clear();
        snapshot.write(&mut self.scratch);
        if self.block.capacity() < self.scratch.len() {
            self.block.reserve(BLOCK_BYTES);
        }
        self.block.extend_from_slice(&self.scratch);
        self.queue.push_back(Output::Send(to, Packet::Datagram(self.block.split().freeze())));
    }

    pub fn close(&mut self, client: ClientId, reason: DisconnectReason) {
        self.queue.push_back(Output::Close(client, reason));
    }
}
