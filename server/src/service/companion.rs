//! What goes on beside each room: its replay, which begins when the first ship flies, and the main
//! room's metrics.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ejecta_config::ServerConfig;
use ejecta_room::replay::{Problem, Recorder, ReplayError};
use ejecta_sim::world::World;
use ejecta_system::replay_file;

use super::backup::KEPT_FILES;
use crate::net::{Companion, CompanionMaker, TickMeter};

#[derive(Default)]
struct RoomCompanion {
    /// A path and its budget in bytes, until the room's own thread can go to the disk with them.
    plan: Option<(PathBuf, u64)>,
    recorder: Option<Recorder>,
    has_begun: bool,
    meter: Option<TickMeter>,
}

/// The main room is recorded to `FILE`. The others share a second budget, each in a file with its
/// thread's number, since anyone can name a room and the files must not grow in number.
pub(super) fn companions(
    server: &ServerConfig,
    meter: TickMeter,
) -> Result<CompanionMaker, ReplayError> {
    let (path, budget, max_rooms) =
        (server.record.clone(), server.record_mib << 20, server.max_rooms);
    let mut first = path
        .as_deref()
        .map(|path| {
            if server.data_dir.as_ref().is_some_and(|dir| is_kept_in(dir, path)) {
                let cause = io::Error::other("the server needs that name for a file of its own");
                return Err(Problem::Unwritable(cause).at(path));
            }
            prepare(path, budget)
        })
        .transpose()?;
    // A device takes one replay, and has no folder of its own for more.
    let path = path.filter(|path| path.metadata().map_or(true, |found| found.is_file()));
    Ok(Box::new(move |name, number| {
        let mut companion = RoomCompanion::default();
        if name.is_main() {
            (companion.meter, companion.recorder) = (Some(meter.clone()), first.take());
            companion.plan =
                path.clone().filter(|_| companion.recorder.is_none()).zip(Some(budget));
        } else if let Some(path) = path.as_deref().map(|path| numbered(path, number)) {
            tracing::info!(
                room = name.as_str(),
                path = path.display().to_string(),
                "to be recorded"
            );
            companion.plan = Some((path, budget / max_rooms as u64));
        }
        Box::new(companion)
    }))
}

fn prepare(path: &Path, budget: u64) -> Result<Recorder, ReplayError> {
    let sink = replay_file::rotate(path, budget);
    Ok(Recorder::blank(path, sink.map_err(|cause| Problem::Unwritable(cause).at(path))?))
}

fn numbered(path: &Path, number: usize) -> PathBuf {
    let extension = path.extension().unwrap_or_default();
    path.with_extension(format!("room{number}")).with_added_extension(extension)
}

impl RoomCompanion {
    fn record(&mut self, world: &World) {
        log(self.recorder.as_mut().filter(|_| self.has_begun).map(|it| it.record(world)));
    }
}

impl Companion for RoomCompanion {
    /// So that the replay has the state from which the first tick ran.
    fn before_step(&mut self, world: &World) {
        if !self.has_begun && !world.ships().is_empty() {
            self.has_begun = true;
            let prepared = self.plan.take().map(|(path, budget)| prepare(&path, budget));
            log(prepared.map(|it| it.map(|recorder| self.recorder = Some(recorder))));
            self.record(world);
        }
    }

    fn after_step(&mut self, world: &World, took: Duration) {
        self.record(world);
        self.meter.iter().for_each(|meter| meter.count(world, took));
    }

    fn rest(&mut self) {
        log(self.recorder.as_mut().map(Recorder::flush));
    }

    fn finish(self: Box<Self>) {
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
