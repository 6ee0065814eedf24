//! The window's network: a thread for its connections, and a server of its own.

use std::io;
use std::net::Ipv6Addr;
use std::time::Duration;

use ejecta_config::Config;
use ejecta_game::platform::{Hosted, Network};
use ejecta_game::reach::Reach;
use ejecta_game::screens::Invitation;
use ejecta_game::setup::Setup;
use ejecta_server::service::{Contact, StartError};
use ejecta_session::remote::{ConnectError, Connector, Join, Link};
use ejecta_system::storage::default_data_dir;
use tokio::runtime::{Builder, Runtime};

use super::lan;
use super::servers::Server;
use crate::net::{KnownHosts, QuicConnector};

/// Long enough for a goodbye to leave, and too short to notice.
const GOODBYE_WAIT: Duration = Duration::from_millis(50);

pub struct DesktopNetwork {
    quic: QuicConnector,
    runtime: Option<Runtime>,
}

impl DesktopNetwork {
    pub fn start(known_hosts: Option<KnownHosts>) -> io::Result<DesktopNetwork> {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        Ok(DesktopNetwork {
            quic: QuicConnector::new(runtime.handle().clone(), known_hosts),
            runtime: Some(runtime),
        })
    }
}

impl Connector for DesktopNetwork {
    fn connect(&self, join: &Join) -> Box<dyn Link> {
        self.quic.connect(join)
    }

    fn client_key(&self, join: &Join) -> Result<[u8; 16], ConnectError> {
        self.quic.client_key(join)
    }
}

impl Network for DesktopNetwork {
    fn reach(&self) -> Reach {
        Reach::Desktop
    }

    fn host(
        &self,
        name: &str,
        setup: Setup,
        port: u16,
        password: Option<String>,
    ) -> Result<Hosted, String> {
        let mut config = Config { rules: setup.rules(), ..Config::default() };
        config.server.bind = Some((Ipv6Addr::UNSPECIFIED, port).into());
        (config.server.bots, config.server.password) = (setup.wingmates.into(), password);
        config.server.skill = setup.skill;
        host(config, name).map(|(hosted, _)| hosted).map_err(|error| error.to_string())
    }

    fn random_seed(&self) -> u64 {
        Config::default().seed_or_random()
    }
}

impl Drop for DesktopNetwork {
    fn drop(&mut self) {
        let Some(runtime) = self.runtime.take() else { return };
        let _ = runtime
            .block_on(async { tokio::time::timeout(GOODBYE_WAIT, self.quic.say_goodbyes()).await });
        // A name lookup cannot be cancelled, and must not hold up the window.
        runtime.shutdown_background();
    }
}

/// Unless the config names it, the game goes by its host's name.
pub fn host(mut config: Config, name: &str) -> Result<(Hosted, Contact), StartError> {
    if config.server.name == Config::default().server.name {
        config.server.name = format!("{name}'s game");
    }
    config.server.data_dir = config.server.data_dir.or_else(default_data_dir);
    let password = config.server.password.clone().unwrap_or_default();
    let (server, contact) = Server::start(config)?;

    let (ip, port, fingerprint) =
        (contact.address.ip(), contact.address.port(), Some(contact.fingerprint));
    let mut addresses = if ip.is_unspecified() { lan::own_addresses() } else { vec![ip] };
    addresses.retain(|address| address.is_ipv4() || ip.is_ipv6());
    let join = Join {
        password,
        fingerprint,
        is_own_server: true,
        ..Join::new(contact.address.into(), name)
    };
    let invitation = Invitation { addresses, port, fingerprint };
    Ok((Hosted { join, invitation, server: Box::new(server) }, contact))
}
