//! Starting a server: its identity, its sockets and its files.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::Path;

use ejecta_config::{Config, ServerConfig};
use ejecta_room::RoomOptions;
use ejecta_room::replay::ReplayError;
use ejecta_shared::protocol::{DEFAULT_PORT, RoomInfo};
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line};
use ejecta_system::storage::{StorageError, StorageFault};
use tokio::sync::watch;

use super::admin::{Console, Socket};
use super::announce::Announcer;
use super::ban_keeper::{BanKeeper, BansUpdate};
use super::bans::Bans;
use super::links::direct_page;
use super::room_scores::RoomScores;
use super::scores::{Scores, ScoresUpdate};
use super::{Service, companion};
use crate::host::{Host, HostOptions};
use crate::net::{
    BindError, Board, Identity, IdentityError, Listener, Metrics, PortMapper, RoomThreads, Sockets,
};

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
        let (address, board) = (listener.address(), Board::default());
        let metrics = Metrics::new(board.clone());
        let metrics_address = match server.metrics {
            Some(at) => {
                Some(metrics.serve(at).await.map_err(|cause| StartError::Metrics(at, cause))?)
            }
            None => None,
        };

        let (name, category) =
            (clean_line(&server.name, MAX_CHAT_CHARS), (rules.mode, rules.difficulty));
        let web_address = super::web::open(&server, &name, board.clone(), &mut listener).await?;
        let companions = companion::companions(&server, metrics.main_room.clone())?;
        let rooms = RoomThreads::new(listener.started(), board, server.max_rooms, companions);
        let options = host_options(&server, &name, address, web_address, hides_seed);
        let mut host = Host::with(rooms, rules.into(), seed, options)?;
        host.set_banned(listener.now(), bans.networks());
        let (publish, ban_updates) = watch::channel(BansUpdate::default());
        let publish = move |update| _ = publish.send(update);
        let ban_keeper =
            data_dir.map(|dir| BanKeeper::start(dir, bans.clone(), publish)).transpose()?;
        let (publish, score_updates) = watch::channel(ScoresUpdate::default());
        let publish = move |report| _ = publish.send(report);
        let scores = data_dir.map(|dir| Scores::start(dir, category, publish)).transpose()?;
        let scores = scores.map(|scores| RoomScores::new(scores, score_updates));
        let (console, requests) = Console::new(server.data_dir.clone());
        if let Some(socket) = data_dir.and_then(|dir| admin_socket(dir, address)) {
            tokio::spawn(socket.serve(console.clone()));
        }

        let data_dir = data_dir.map(|dir| dir.display().to_string());
        tracing::info!(name, %address, seed, data_dir, "started");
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
            web_address,
            public_url: server.public_url,
            scores,
            bans,
            ban_keeper,
            ban_updates,
            console,
            requests,
        })
    }
}

fn host_options(
    server: &ServerConfig,
    name: &str,
    game: SocketAddr,
    page: Option<SocketAddr>,
    hides_seed: bool,
) -> HostOptions {
    let (public_url, web_port) =
        (server.public_url.clone(), direct_page(game, page).map(|page| page.port()));
    let room = RoomOptions {
        name: name.to_owned(),
        info: RoomInfo { name: Default::default(), public_url, web_port },
        hangar: server.hangar,
        greeting: clean_line(&server.greeting, MAX_CHAT_CHARS),
        bots: server.bots,
        skill: server.skill,
        hides_seed,
        stores_rounds: server.data_dir.is_some(),
        endless: true,
        is_offline: false,
    };
    let password = server.password.clone().filter(|password| !password.is_empty());
    HostOptions { password, max_players: server.max_players, max_rooms: server.max_rooms, room }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guests_are_not_told_of_a_page_that_only_a_proxy_can_reach() {
        let told = ["10.0.0.2:80", "127.0.0.1:80"].map(|page| {
            let (game, page) = ("10.0.0.2:47".parse().unwrap(), page.parse().ok());
            host_options(&ServerConfig::default(), "", game, page, true).room.info.web_port
        });
        assert_eq!(told, [Some(80), None]);
    }
}
