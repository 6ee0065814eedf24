//! PCP (RFC 6887), and NAT-PMP (RFC 6886), which it grew out of.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::LazyLock;
use std::time::Duration;

use crab_nat::pcp::{self, BaseMapRequest, DropMappingRange, Nonce};
use crab_nat::{
    GatewayAddress, InternetProtocol, PortMapping, PortMappingOptions, PortMappingType,
    TimeoutConfig, natpmp,
};
use tokio::runtime::Runtime;

use super::fault::Fault;
use super::mapping::{Grant, LEASE_SECONDS, Port, Router, Transport};

/// Three tries in 1.75 s.
const TIMEOUTS: Option<TimeoutConfig> = Some(TimeoutConfig {
    initial_timeout: Duration::from_millis(250),
    max_retries: 2,
    max_retry_timeout: None,
});

/// A router lets only its holder change a mapping, so it must outlast a lost answer.
static NONCE: LazyLock<Nonce> =
    LazyLock::new(|| [0, 1, 2].map(|word| RandomState::new().hash_one(word) as u32));

#[derive(Clone, Copy)]
pub(super) enum Version {
    Pcp,
    NatPmp,
}

pub(super) struct Pcp {
    version: Version,
    gateway: GatewayAddress,
    local: IpAddr,
    runtime: Runtime,
}

impl Pcp {
    pub fn new(version: Version, gateway: Ipv4Addr, local: IpAddr) -> io::Result<Pcp> {
        Ok(Pcp { version, gateway: gateway.into(), local, runtime: ejecta_system::runtime()? })
    }

    async fn add_by_pcp(&self, port: Port) -> Result<Grant, Fault> {
        use pcp::Failure::*;
        let request = BaseMapRequest::new(self.gateway, self.local, protocol(port), port.number);
        // All zeros of IPv4 asks for an outer address of that family.
        let any = Some(Ipv4Addr::UNSPECIFIED.into());
        let mapped = pcp::port_mapping(request, Some(*NONCE), any, options(port)).await;
        let mapping = mapped.map_err(|failure| match failure {
            Socket(_) | Timeout | Nonce | InvalidResponse(_) | UnsupportedVersion(_) => {
                Fault::NoAnswer
            }
            NetworkFailure(_) => Fault::BehindNat(None),
            _ => Fault::Refused,
        })?;
        match mapping.mapping_type() {
            PortMappingType::Pcp { external_ip, .. } => Ok(grant(external_ip, &mapping)),
            PortMappingType::NatPmp => Err(Fault::NoAnswer),
        }
    }

    async fn add_by_nat_pmp(&self, port: Port) -> Result<Grant, Fault> {
        use natpmp::Failure::*;
        let fault = |failure| match failure {
            Socket(_) | Timeout | InvalidResponse(_) | UnsupportedVersion(_) => Fault::NoAnswer,
            NetworkFailure => Fault::BehindNat(None),
            NotAuthorized | OutOfResources | UnsupportedOpcode => Fault::Refused,
        };
        let outer_ip = natpmp::external_address(self.gateway, TIMEOUTS).await.map_err(fault)?;
        let mapped = natpmp::port_mapping(self.gateway, protocol(port), port.number, options(port));
        Ok(grant(outer_ip.into(), &mapped.await.map_err(fault)?))
    }
}

impl Router for Pcp {
    fn add(&self, port: Port) -> Result<Grant, Fault> {
        match self.version {
            Version::Pcp => self.runtime.block_on(self.add_by_pcp(port)),
            Version::NatPmp => self.runtime.block_on(self.add_by_nat_pmp(port)),
        }
    }

    fn remove(&self, port: Port) {
        let (gateway, protocol, internal_port) = (self.gateway, protocol(port), port.number);
        match self.version {
            Version::Pcp => {
                let range = DropMappingRange::Single { protocol, internal_port };
                let removal = pcp::try_drop_mapping(gateway, self.local, *NONCE, range, TIMEOUTS);
                let _ = self.runtime.block_on(removal);
            }
            Version::NatPmp => {
                let removal =
                    natpmp::try_drop_mapping(gateway, protocol, Some(internal_port), TIMEOUTS);
                let _ = self.runtime.block_on(removal);
            }
        }
    }
}

fn protocol(port: Port) -> InternetProtocol {
    match port.transport {
        Transport::Tcp => InternetProtocol::Tcp,
        Transport::Udp => InternetProtocol::Udp,
    }
}

fn options(port: Port) -> PortMappingOptions {
    PortMappingOptions {
        external_port: Some(port.number),
        lifetime_seconds: Some(LEASE_SECONDS),
        timeout_config: TIMEOUTS,
    }
}

fn grant(outer_ip: IpAddr, mapping: &PortMapping) -> Grant {
    Grant { outer_ip, outer_port: mapping.external_port(), seconds: mapping.lifetime() }
}
