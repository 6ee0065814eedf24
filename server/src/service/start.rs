//! Starting a server: its identity, its sockets and its files.

use std::io;
use std::io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};

use ejecta_config::{Config, ServerConfig};
use ejecta_room::RoomOptions;
use ejecta_room::replay::{Problem, Recorder, ReplayError};
use ejecta_shared::protocol::DEFAULT_PORT;
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line};
use ejecta_system::replay_file;
use ejecta_system::replay_file::Backpressure;
use ejecta_system::storage::{StorageError, StorageFault};
use tokio::sync::watch;

use super::admin::{Console, Socket};
use super::announce::Announcer;
use super::bans::Bans;
use super::scores::{Scores, ScoresUpdate};
use super::{Service, category};
use crate::host::{Host, HostOptions};
use crate::net::{BindError, Identity, IdentityError, Listener, Metrics};

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Identity(#[from] IdentityError),
    #[error(transparent)]
    Bans(#[from] StorageError),
    #[error(transparent)]
    Bind(#[from] BindError),
    #[error("cannot serve metrics on {0}: {1}")]
    Metrics(SocketAddr, io::Error),
    #[error(transparent)]
    Replay(#[from] ReplayError),
    #[error("cannot start the server: {0}")]
    System(#[from] io::Error),
}

impl Service {
    /// Needs a tokio runtime. With no data directory it keeps nothing, not even its identity.
    pub async fn start(config: Config) -> Result<Service, StartError> {
        let hides_seed = config.seed.is_none();
        let (seed, Config { rules, server, .. }) = (config.seed_or_random(), config);
        let data_dir = server.data_dir.as_deref();
        let identity = identity(data_dir)?;
        let bans = data_dir.map(Bans::load).transpose()?.unwrap_or_default();
        let listener = listen(&server, &identity)?;
        let (address, metrics) = (listener.address(), Metrics::default());
        let metrics_address = match server.metrics {
            Some(at) => {
                Some(metrics.serve(at).await.map_err(|cause| StartError::Metrics(at, cause))?)
            }
            None => None,
        };

        let mut host = Host::new(rules.into(), seed, host_options(&server, hides_seed));
        host.set_banned(listener.now(), bans.networks());
        let recorder = match &server.record {
            Some(path) => record_if_the_disk_allows(path, &host)?,
            None => None,
        };
        let (publish, score_reports) = watch::channel(ScoresUpdate::default());
        let publish = move |report| _ = publish.send(report);
        let scores =
            data_dir.map(|dir| Scores::start(dir, category(&host), publish)).transpose()?;
        let (console, requests) = Console::new(server.data_dir.clone());
        if let Some(socket) = data_dir.and_then(|dir| admin_socket(dir, address)) {
            tokio::spawn(socket.serve(console.clone()));
        }

        let data_dir = data_dir.map(|dir| dir.display().to_string());
        tracing::info!(name = host.room.options().name, %address, seed, data_dir, "started");
        Ok(Service {
            announcer: server.announce.then(|| Announcer::start(address)).flatten(),
            fingerprint: identity.fingerprint(),
            players: watch::Sender::new(0),
            event_log: Default::default(),
            host,
            listener,
            metrics,
            metrics_address,
            recorder,
            scores,
            score_reports,
            bans,
            console,
            requests,
        })
    }
}

fn host_options(server: &ServerConfig, hides_seed: bool) -> HostOptions {
    let room = RoomOptions {
        name: clean_line(&server.name, MAX_CHAT_CHARS),
        greeting: clean_line(&server.greeting, MAX_CHAT_CHARS),
        bots: server.bots,
        skill: server.skill,
        hides_seed,
        stores_rounds: server.data_dir.is_some(),
        endless: true,
    };
    let password = server.password.clone().filter(|password| !password.is_empty());
    HostOptions { password, max_players: server.max_players, room }
}

/// A disk that takes no new identity does not stop the game. An old one is never passed over.
fn identity(data_dir: Option<&Path>) -> Result<Identity, IdentityError> {
    match data_dir.map(Identity::load_or_create) {
        Some(Err(IdentityError::Storage(error)))
            if matches!(error.fault, StorageFault::Unwritable(_)) =>
        {
            let error = error.to_string();
            tracing::error!(error, "cannot keep the identity: it lasts only for this run");
            Identity::generate()
        }
        Some(kept) => kept,
        None => Identity::generate(),
    }
}

/// `[::]` is one socket for both families, and IPv4 alone on a machine that has no IPv6.
fn listen(server: &ServerConfig, identity: &Identity) -> Result<Listener, BindError> {
    let bind = |address| Listener::bind(address, identity, server.max_players);
    let address = server.bind.unwrap_or((Ipv6Addr::UNSPECIFIED, DEFAULT_PORT).into());
    match bind(address) {
        Err(BindError::Socket(..)) if address.ip() == Ipv6Addr::UNSPECIFIED => {
            bind((Ipv4Addr::UNSPECIFIED, address.port()).into())
        }
        bound => bound,
    }
}

/// A wrong path is the host's to mend, but a disk that takes nothing does not stop the game.
fn record_if_the_disk_allows(path: &Path, host: &Host) -> Result<Option<Recorder>, ReplayError> {
    match record(path, host) {
        Err(ReplayError { problem: Problem::Unwritable(cause), .. })
            if matches!(cause.kind(), StorageFull | QuotaExceeded | ReadOnlyFilesystem) =>
        {
            let (path, error) = (path.display().to_string(), cause.to_string());
            tracing::error!(path, error, "cannot write the replay: the game goes on without one");
            Ok(None)
        }
        recorder => recorder.map(Some),
    }
}

/// A service that is restarted after a crash must not wipe the replay of that crash.
fn record(path: &Path, host: &Host) -> Result<Recorder, ReplayError> {
    let unwritable = |cause| Problem::Unwritable(cause).at(path);
    #[cfg(unix)]
    if path.metadata().is_ok_and(|file| std::os::unix::fs::FileTypeExt::is_fifo(&file.file_type()))
    {
        return Err(unwritable(io::Error::other("it is a pipe, and a server waits for no reader")));
    }
    let earlier = path.canonicalize().ok();
    let holds_a_replay =
        |file: &PathBuf| file.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    if let Some(earlier) = earlier.filter(holds_a_replay) {
        std::fs::rename(&earlier, earlier.with_added_extension("old")).map_err(unwritable)?;
    }
    replay_file::record(path, host.world(), Backpressure::Skip)
}

fn admin_socket(data_dir: &Path, address: SocketAddr) -> Option<Socket> {
    let complain = |error: io::Error| {
        tracing::warn!(
            error = error.to_string(),
            "no admin socket: only the terminal takes commands"
        );
    };
    Socket::open(data_dir, address.port()).map_err(complain).ok()
}
