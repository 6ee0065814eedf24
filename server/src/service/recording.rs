//! A server's replay, which begins when the first ship flies.

use std::io;
use std::path::Path;

use ejecta_config::ServerConfig;
use ejecta_room::replay::{Problem, Recorder, ReplayError};
use ejecta_sim::world::World;
use ejecta_system::replay_file;

use super::backup::KEPT_FILES;

#[derive(Debug, Default)]
pub(super) struct Recording {
    recorder: Option<Recorder>,
    has_begun: bool,
}

impl Recording {
    pub fn prepare(server: &ServerConfig) -> Result<Recording, ReplayError> {
        let Some(path) = &server.record else { return Ok(Recording::default()) };
        let sink = if server.data_dir.as_ref().is_some_and(|dir| is_kept_in(dir, path)) {
            Err(io::Error::other("the server needs that name for a file of its own"))
        } else {
            replay_file::rotate(path, server.record_mib << 20)
        };
        let sink = sink.map_err(|cause| Problem::Unwritable(cause).at(path))?;
        Ok(Recording { recorder: Some(Recorder::blank(path, sink)), has_begun: false })
    }

    /// Call it before a step, so that the replay has the state from which the first tick ran.
    pub fn begin_if_played(&mut self, world: &World) {
        if !self.has_begun && !world.ships().is_empty() {
            self.has_begun = true;
            self.record(world);
        }
    }

    pub fn record(&mut self, world: &World) {
        if self.has_begun {
            log(self.recorder.as_mut().map(|recorder| recorder.record(world)));
        }
    }

    pub fn flush(&mut self) {
        log(self.recorder.as_mut().map(Recorder::flush));
    }

    /// Waits for the disk.
    pub fn finish(self) {
        log(self.recorder.map(Recorder::finish));
    }
}

fn log(result: Option<Result<(), ReplayError>>) {
    if let Some(Err(error)) = result {
        tracing::error!(error = error.to_string(), "the replay ends here");
    }
}

/// By its name, since such a file may be yet to come.
fn is_kept_in(data_dir: &Path, path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let folder = path.with_file_name(".").canonicalize().ok();
    (name == "bans.lock" || KEPT_FILES.iter().any(|kept| name.starts_with(kept)))
        && folder == data_dir.canonicalize().ok()
}
