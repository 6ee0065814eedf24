//! Asks a server for its listed rooms, on a connection that never says hello.

use std::task::Poll;

use ejecta_game::platform::RoomQuery;
use ejecta_session::remote::Link;
use ejecta_shared::protocol::{
    DecodeError, FrameReader, MAX_TO_CLIENT_BYTES, RoomListing, ToClient, ToServer,
};
use ejecta_shared::transport::{Packet, Transport};

use super::link::QuicLink;

pub(super) struct QuicRoomQuery {
    link: QuicLink,
    reader: FrameReader,
}

impl QuicRoomQuery {
    pub fn new(mut link: QuicLink) -> QuicRoomQuery {
        let mut question = Vec::new();
        ToServer::ListRooms.encode(&mut question);
        // The link holds it until it has opened.
        link.send(Packet::Stream(question.into()));
        QuicRoomQuery { link, reader: FrameReader::new(MAX_TO_CLIENT_BYTES) }
    }

    fn read(&mut self) -> Result<Option<Vec<RoomListing>>, DecodeError> {
        while let Some((_, Packet::Stream(bytes))) = self.link.receive() {
            self.reader.push(&bytes);
            while let Some((tag, body)) = self.reader.next_frame()? {
                if let Some(ToClient::Rooms(rooms)) = ToClient::decode(tag, body)? {
                    return Ok(Some(rooms));
                }
            }
        }
        Ok(None)
    }
}

impl RoomQuery for QuicRoomQuery {
    fn poll(&mut self) -> Poll<Option<Vec<RoomListing>>> {
        match self.read() {
            Ok(None) if self.link.is_open().is_ok() => Poll::Pending,
            answer => Poll::Ready(answer.ok().flatten()),
        }
    }
}
