//! The window's network: a thread for its connections, and a server of its own.

use std::io;
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use ejecta_config::Config;
use ejecta_game::platform::{Forwarding, Hosted, HostedServer, Invitation, Network, RoomQuery};
use ejecta_game::reach::Reach;
use ejecta_game::setup::Setup;
use ejecta_server::net::MapStatus;
use ejecta_server::service::{Contact, StartError};
use ejecta_session::remote::{Address, ConnectError, Connector, Join, Link};
use ejecta_system::storage::default_data_dir;
use tokio::runtime::{Builder, Runtime};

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
        let setup = setup.for_hosting();
        let mut config = Config { rules: setup.rules(), ..Config::default() };
        config.server.bind = Some((Ipv6Addr::UNSPECIFIED, port).into());
        (config.server.bots, config.server.password) = (setup.wingmates.into(), password);
        (config.server.skill, config.server.hangar) = (setup.skill, true);
        host(config, name).map(|(hosted, _)| hosted).map_err(|error| error.to_string())
    }

    fn list_rooms(&self, server: Address) -> Box<dyn RoomQuery> {
        self.quic.list_rooms(server)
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

    let join = Join {
        password,
        fingerprint: Some(contact.fingerprint),
        is_own_server: true,
        ..Join::new(contact.address.into(), name)
    };
    let server =
        OwnServer { local_ip: contact.local_ip(), contact: contact.clone(), _running: server };
    Ok((Hosted { join, server: Box::new(server) }, contact))
}

struct OwnServer {
    contact: Contact,
    local_ip: IpAddr,
    _running: Server,
}

impl HostedServer for OwnServer {
    fn invitation(&self) -> Invitation {
        let forwarding = match self.contact.port_map.status() {
            MapStatus::Closed => Forwarding::Off,
            MapStatus::Asking => Forwarding::Asking,
            MapStatus::Open(_) => Forwarding::On,
            MapStatus::Failed(why) => Forwarding::Failed(why),
        };
        Invitation {
            local_link: self.contact.link_at(self.local_ip),
            is_loopback: self.local_ip.is_loopback(),
            public_link: self.contact.public_link(),
            forwarding,
            fingerprint: self.contact.fingerprint,
        }
    }

    fn open_to_internet(&self, open: bool) {
        self.contact.port_map.set_open(open);
    }
}
