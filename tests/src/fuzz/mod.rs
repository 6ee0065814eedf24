//! The bodies of the fuzz targets. `tests/fuzz` runs them under libFuzzer, and `cargo test` from a seed.

mod config;
mod replay;
mod web;
mod wire;

pub use config::feed_config;
pub use replay::{feed_replay, mutate_replay};
pub use web::feed_web;
pub use wire::*;

fn file_of(bytes: &[u8]) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    file
}
