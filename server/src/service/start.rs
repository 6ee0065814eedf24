//! Starting a server: its identity, its sockets and its files.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;

use ejecta_config::{Config, ServerConfig};
use ejecta_room::RoomOptions;
use ejecta_room::replay::ReplayError;
use ejecta_shared::protocol::DEFAULT_PORT;
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line};
use ejecta_system::storage::{StorageError, StorageFault};
use tokio::sync::watch;

use super::admin::{Console, Socket};
use super::announce::Announcer;
use super::ban_keeper::{BanKeeper, BansUpdate};
use super::bans::Bans;
use super::recording::Recording;
use super::scores::{Scores, ScoresUpdate};
use super::{Service, category};
use crate::host::{Host, HostOptions};
use crate::net::{BindError, Identity, IdentityError, Listener, Metrics, PortMapper, Sockets};

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    Identity(#[from] IdentityError),
    #[error(transparent)]
    Bans(#[from] StorageError),
    #[error(transparent)]
    Bind(#[from] BindError),
    #[error("cannot serve the page on {0}: {1}")]
    Web(SocketAddr, io::Error),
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
        let bans = data_dir.map(Bans::read).transpose()?.flatten().unwrap_or_default();
        let mut listener = listen(&server, &identity)?;
        let (address, metrics) = (listener.address(), Metrics::default());
        let metrics_address = match server.metrics {
            Some(at) => {
                Some(metrics.serve(at).await.map_err(|cause| StartError::Metrics(at, cause))?)
            }
            None => None,
        };

        let mut host = Host::new(rules.into(), seed, host_options(&server, hides_seed));
        let web_address =
            super::web::open(&server, &host.room.options().name, &mut listener).await?;
        host.set_banned(listener.now(), bans.networks());
        let recording = Recording::prepare(&server)?;
        let (publish, ban_updates) = watch::channel(BansUpdate::default());
        let publish = move |update| _ = publish.send(update);
        let ban_keeper =
            data_dir.map(|dir| BanKeeper::start(dir, bans.clone(), publish)).transpose()?;
        let (publish, score_updates) = watch::channel(ScoresUpdate::default());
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
            port_mapper: PortMapper::start(
                Sockets { game: address, web: web_address },
                server.map_port,
            )?,
            event_log: Default::default(),
            host,
            listener,
            metrics,
            metrics_address,
            recording,
            web_address,
            public_url: server.public_url,
            scores,
            score_updates,
            high_scores: Vec::new(),
            bans,
            ban_keeper,
            ban_updates,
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

fn admin_socket(data_dir: &Path, address: SocketAddr) -> Option<Socket> {
    let complain = |error: io::Error| {
        tracing::warn!(
            error = error.to_string(),
            "no admin socket: only the terminal takes commands"
        );
    };
    Socket::open(data_dir, address.port()).map_err(complain).ok()
}
