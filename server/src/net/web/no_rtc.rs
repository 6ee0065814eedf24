//! A server built without the feature `webrtc`. Its browsers stay on the WebSocket.

use std::net::SocketAddr;
use std::sync::Arc;

use bytes::Bytes;
use quinn::AsyncUdpSocket;

pub enum RtcEndpoint {}

pub enum DataChannel {}

pub fn share(socket: Arc<dyn AsyncUdpSocket>) -> (Arc<dyn AsyncUdpSocket>, Option<RtcEndpoint>) {
    (socket, None)
}

impl RtcEndpoint {
    pub fn accept(&self, _: &str, _: SocketAddr) -> Option<(DataChannel, String)> {
        match *self {}
    }
}

impl DataChannel {
    pub fn send(&mut self, _: &[u8]) {}

    pub async fn receive(&mut self) -> Option<Bytes> {
        match *self {}
    }
}
