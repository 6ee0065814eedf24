//! UPnP's Internet Gateway Device protocol.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use igd_next::{
    AddPortError, Gateway, GetExternalIpError, PortMappingProtocol, RequestError, SearchOptions,
};

use super::fault::Fault;
use super::mapping::{Grant, LEASE_SECONDS, Port, Router, Transport};

/// The search lets a router wait 3 s before it answers.
const SEARCH_TIMEOUT: Duration = Duration::from_secs(4);
/// What the router's list of mappings shows.
const DESCRIPTION: &str = "Ejecta";
const PERMANENT: u32 = 0;

pub(super) struct Upnp {
    gateway: Gateway,
    local: IpAddr,
}

impl Upnp {
    pub fn search(local: IpAddr) -> Option<Upnp> {
        let mut options = SearchOptions::default();
        (options.bind_addr, options.timeout) = ((local, 0).into(), Some(SEARCH_TIMEOUT));
        Some(Upnp { gateway: igd_next::search_gateway(options).ok()?, local })
    }
}

impl Router for Upnp {
    fn add(&self, port: Port) -> Result<Grant, Fault> {
        let outer_ip = self.gateway.get_external_ip().map_err(|error| match error {
            GetExternalIpError::ActionNotAuthorized => Fault::Refused,
            // A router with no public address gives an empty one.
            GetExternalIpError::RequestError(RequestError::InvalidResponse(_)) => {
                Fault::BehindNat(None)
            }
            GetExternalIpError::RequestError(error) => fault(&error),
        })?;
        let (number, local) = (port.number.get(), SocketAddr::new(self.local, port.number.get()));
        let add = |lease| self.gateway.add_port(protocol(port), number, local, lease, DESCRIPTION);
        let added = match add(LEASE_SECONDS) {
            Err(AddPortError::OnlyPermanentLeasesSupported) => add(PERMANENT),
            added => added,
        };
        match added {
            Ok(()) => Ok(Grant { outer_ip, outer_port: port.number, seconds: LEASE_SECONDS }),
            Err(AddPortError::PortInUse) => Err(Fault::Taken(number)),
            Err(AddPortError::RequestError(error)) => Err(fault(&error)),
            Err(_) => Err(Fault::Refused),
        }
    }

    fn remove(&self, port: Port) {
        let _ = self.gateway.remove_port(protocol(port), port.number.get());
    }
}

fn fault(error: &RequestError) -> Fault {
    match error {
        RequestError::ErrorCode(..) | RequestError::UnsupportedAction(_) => Fault::Refused,
        _ => Fault::NoAnswer,
    }
}

fn protocol(port: Port) -> PortMappingProtocol {
    match port.transport {
        Transport::Tcp => PortMappingProtocol::TCP,
        Transport::Udp => PortMappingProtocol::UDP,
    }
}
