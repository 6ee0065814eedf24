//! The container: a signature, then compressed blocks of frames, each with checksums.

use std::io::{self, Read, Seek, SeekFrom};

use ruzstd::decoding::StreamingDecoder;

use super::error::{Problem, TOO_MANY_THINGS};
use super::limits::MAX_BLOCK_BYTES;

/// What a file of any format begins with.
pub const SIGNATURE: &[u8; 14] = b"Ejecta replay\n";
const FORMAT: u16 = 1;

/// The one flag of a block. A reader ignores the others, which later releases may use.
const KEY: u32 = 1;

/// The length, the number of frames, the flags, the checksum of the body, and the
/// checksum of those four. With the last, a damaged length cannot pass for a cut.
type Header = [[u8; 4]; 5];
const HEADER_BYTES: usize = size_of::<Header>();

#[derive(Debug, Default)]
pub struct Block {
    /// A key block starts from an empty state, so playing can begin there.
    pub key: bool,
    pub frames: u32,
    pub bytes: Vec<u8>,
}

/// What a file begins with.
pub fn signature() -> Vec<u8> {
    [SIGNATURE.as_slice(), &FORMAT.to_le_bytes()].concat()
}

impl Block {
    /// As it is stored. `body` is its bytes, compressed as one zstd frame.
    pub fn pack(&self, body: &[u8]) -> io::Result<Vec<u8>> {
        if self.bytes.len().max(body.len()) > MAX_BLOCK_BYTES {
            return Err(io::Error::other(TOO_MANY_THINGS));
        }
        let flags = if self.key { KEY } else { 0 };
        let fields = [body.len() as u32, self.frames, flags, crc32fast::hash(body)];
        let fields = fields.map(u32::to_le_bytes).concat();
        let check = crc32fast::hash(&fields).to_le_bytes();
        Ok([fields.as_slice(), &check, body].concat())
    }
}

/// Where a block is, in the file and in the game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub offset: u64,
    pub first_frame: u64,
    pub frames: u32,
    pub key: bool,
    length: usize,
}

impl Entry {
    pub fn end_frame(&self) -> u64 {
        self.first_frame + u64::from(self.frames)
    }

    pub fn load(&self, file: &mut (impl Read + Seek)) -> Result<Vec<u8>, Problem> {
        file.seek(SeekFrom::Start(self.offset + HEADER_BYTES as u64))?;
        let body = read_up_to(file, self.length)?;
        let damage = |cause: &dyn ToString| Problem::damage(self.offset, cause.to_string());
        let mut decoder = StreamingDecoder::new(body.as_slice()).map_err(|error| damage(&error))?;
        let bytes =
            read_up_to(&mut decoder, MAX_BLOCK_BYTES + 1).map_err(|error| damage(&error))?;
        if bytes.len() > MAX_BLOCK_BYTES { Err(damage(&TOO_MANY_THINGS)) } else { Ok(bytes) }
    }
}

#[derive(Debug, Default)]
pub(super) struct Index {
    /// Never empty, and the first is a key.
    pub entries: Vec<Entry>,
    /// The file ends inside a block.
    pub cut: bool,
}

impl Index {
    /// Reads the whole file once, and checks every checksum.
    pub fn scan(file: &mut impl Read) -> Result<Index, Problem> {
        let mut offset = read_signature(file)?;
        let mut index = Index::default();
        while let Some(entry) = index.next_entry(file, offset)? {
            offset += (HEADER_BYTES + entry.length) as u64;
            index.entries.push(entry);
        }
        match index.entries.first() {
            None => Err(Problem::Empty),
            Some(first) if first.key => Ok(index),
            Some(first) => Err(Problem::damage(first.offset, "its beginning is missing")),
        }
    }

    fn next_entry(&mut self, file: &mut impl Read, offset: u64) -> Result<Option<Entry>, Problem> {
        let header = read_up_to(file, HEADER_BYTES)?;
        let Ok(fields) = Header::try_from(header.as_chunks().0) else {
            self.cut = !header.is_empty();
            return Ok(None);
        };
        let [length, frames, flags, of_body, of_header] = fields.map(u32::from_le_bytes);
        let length = length as usize;
        let sound = crc32fast::hash(fields[..4].as_flattened()) == of_header;
        if !sound || length > MAX_BLOCK_BYTES || frames == 0 {
            return Err(Problem::damage(offset, "a block's header is wrong"));
        }
        let body = read_up_to(file, length)?;
        if body.len() < length {
            self.cut = true;
            return Ok(None);
        }
        if crc32fast::hash(&body) != of_body {
            return Err(Problem::damage(offset, "a block's checksum is wrong"));
        }
        let first_frame = self.entries.last().map_or(0, Entry::end_frame);
        Ok(Some(Entry { offset, first_frame, frames, key: flags & KEY != 0, length }))
    }
}

/// Gives the number of bytes read.
fn read_signature(file: &mut impl Read) -> Result<u64, Problem> {
    let start = read_up_to(file, SIGNATURE.len() + size_of_val(&FORMAT))?;
    match start.strip_prefix(SIGNATURE) {
        Some(&[low, high]) => match u16::from_le_bytes([low, high]) {
            FORMAT => Ok(start.len() as u64),
            0 => Err(Problem::Foreign),
            later => Err(Problem::TooNew(later)),
        },
        Some(_) => Err(Problem::Empty),
        None => Err(Problem::Foreign),
    }
}

fn read_up_to(file: &mut impl Read, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
