//! What both programs need of the operating system: files, sockets, signals and an exit status.
//!
//! This crate is internal to Ejecta, and changes freely.

pub mod exit;
pub mod quic;
pub mod replay_file;
pub mod signals;
pub mod storage;
pub mod web_bundle;

/// Runs sockets, timers and signals on the thread that waits on it.
pub fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}
