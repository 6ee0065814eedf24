//! Frames (a tag, a length and a body), and the only use of bincode.

use bincode::config::{Configuration, Limit, LittleEndian, Varint};
use bincode::enc::write::SizeWriter;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Without a limit, a string that claims 2^40 bytes aborts the process.
const MAX_DECODED_BYTES: usize = 1 << 20;
const FORMAT: Configuration<LittleEndian, Varint, Limit<MAX_DECODED_BYTES>> =
    bincode::config::standard().with_limit();
/// A tag and the longest form of a length.
const MAX_HEAD_BYTES: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("a message does not decode")]
    Malformed,
    #[error("a message of {bytes} bytes is over the limit of {limit}")]
    TooLong { bytes: usize, limit: usize },
    #[error("a message holds an impossible {0}")]
    Impossible(&'static str),
    #[error("the rules do not decode: {0}")]
    Rules(String),
}

pub fn put<T: Serialize + ?Sized>(out: &mut Vec<u8>, value: &T) {
    let written = bincode::serde::encode_into_std_write(value, out, FORMAT);
    debug_assert!(written.is_ok(), "every message type encodes, and a Vec takes any write");
}

pub fn size_of<T: Serialize>(value: &T) -> usize {
    let mut size = SizeWriter::default();
    bincode::serde::encode_into_writer(value, &mut size, FORMAT).map_or(0, |()| size.bytes_written)
}

/// Reads a value off the front of `bytes`.
pub fn take<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, DecodeError> {
    let (value, read) =
        bincode::serde::decode_from_slice(bytes, FORMAT).map_err(|_| DecodeError::Malformed)?;
    *bytes = &bytes[read..];
    Ok(value)
}

/// Reads a frame's body. What follows the value was added by a later release, and is ignored.
pub fn body<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, DecodeError> {
    take(&mut bytes)
}

pub fn put_frame<T: Serialize + ?Sized>(out: &mut Vec<u8>, tag: u8, value: &T) {
    put_frame_with(out, tag, |out| put(out, value));
}

pub fn put_frame_with(out: &mut Vec<u8>, tag: u8, write_body: impl FnOnce(&mut Vec<u8>)) {
    out.push(tag);
    let start = out.len();
    write_body(out);
    let length = out.len() - start;
    put(out, &(length as u32));
    let length_bytes = out.len() - start - length;
    out[start..].rotate_right(length_bytes);
}

/// Reads a frame off the front of a datagram.
pub fn take_frame<'a>(bytes: &mut &'a [u8]) -> Result<(u8, &'a [u8]), DecodeError> {
    let (tag, length): (u8, u32) = take(bytes)?;
    let body = bytes.split_off(..length as usize).ok_or(DecodeError::Malformed)?;
    Ok((tag, body))
}

/// Cuts a stream, which arrives in any pieces, into frames of at most `limit` bytes.
#[derive(Debug)]
pub struct FrameReader {
    limit: usize,
    buffer: Vec<u8>,
    read: usize,
}

impl FrameReader {
    pub fn new(limit: usize) -> FrameReader {
        FrameReader { limit, buffer: Vec::new(), read: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.drain(..std::mem::take(&mut self.read));
        self.buffer.extend_from_slice(bytes);
    }

    /// The next frame's tag and body, once all of it has come.
    pub fn next_frame(&mut self) -> Result<Option<(u8, &[u8])>, DecodeError> {
        let unread = &self.buffer[self.read..];
        let mut rest = unread;
        let (tag, length) = match take::<(u8, u32)>(&mut rest) {
            Ok((tag, length)) => (tag, length as usize),
            Err(_) if unread.len() < MAX_HEAD_BYTES => return Ok(None),
            Err(error) => return Err(error),
        };
        if length > self.limit {
            return Err(DecodeError::TooLong { bytes: length, limit: self.limit });
        }
        let Some(body) = rest.get(..length) else { return Ok(None) };
        self.read += unread.len() - rest.len() + length;
        Ok(Some((tag, body)))
    }
}
