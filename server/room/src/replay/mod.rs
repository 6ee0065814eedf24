//! Replays: a game's states and events, stored in types of their own so that a file outlives
//! changes to the rules, the AI and the wire. docs/replay-format.md describes the format.

mod additions;
mod block;
mod capture;
mod deaths;
mod error;
mod event;
mod frame;
mod limits;
mod reader;
mod recorder;
mod scale;
mod state;
mod table;
#[cfg(test)]
mod tests;
mod view;

pub use block::{Block, SIGNATURE, signature};
pub use deaths::Death;
pub use error::{Problem, ReplayError};
pub use reader::Replay;
pub use recorder::{BlockSink, Recorder};
pub use view::RecordedRound;

/// For zstd. Every writer uses it, so that one game gives one file.
pub const COMPRESSION_LEVEL: i32 = 6;
