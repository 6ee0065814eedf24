//! Ports that a router forwards, whatever protocol it was asked by.

use std::fmt;
use std::net::IpAddr;
use std::num::NonZeroU16;
use std::time::{Duration, Instant};

use super::fault::Fault;

/// How long a mapping outlives a server that was killed.
pub(super) const LEASE_SECONDS: u32 = 600;
/// A router that grants less is not asked any more often for it.
const SHORTEST_LIFETIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Transport {
    Tcp,
    Udp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Port {
    pub transport: Transport,
    pub number: NonZeroU16,
}

impl fmt::Display for Port {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let transport = if self.transport == Transport::Tcp { "TCP" } else { "UDP" };
        write!(out, "{transport} {}", self.number)
    }
}

pub(super) struct Grant {
    pub outer_ip: IpAddr,
    pub outer_port: NonZeroU16,
    pub seconds: u32,
}

/// One protocol's way of asking. Its calls block.
pub(super) trait Router {
    /// Asks for the same number outside. Asking again renews it.
    fn add(&self, port: Port) -> Result<Grant, Fault>;

    /// If it fails, the lease runs out.
    fn remove(&self, port: Port);
}

/// Every port or none. Dropping it removes them.
pub(super) struct Mapping {
    pub public_ip: IpAddr,
    pub lifetime: Duration,
    granted_at: Instant,
    router: Box<dyn Router>,
    /// Only what was granted: the same number may be another computer's.
    granted: Vec<Port>,
}

impl Mapping {
    /// From the first router that grants it all. Otherwise, the most telling fault.
    pub fn from_first(
        routers: impl Iterator<Item = Box<dyn Router>>,
        ports: &[Port],
    ) -> Result<Mapping, Fault> {
        let mut worst = Fault::NoAnswer;
        for router in routers {
            let mut mapping = Mapping {
                public_ip: [0; 4].into(),
                lifetime: Duration::ZERO,
                granted_at: Instant::now(),
                router,
                granted: Vec::new(),
            };
            match mapping.add(ports) {
                Ok(()) => return Ok(mapping),
                Err(fault) => worst = worst.max(fault),
            }
        }
        Err(worst)
    }

    /// A router that is silent may have restarted at another URL, and is looked for `anew`. If it is
    /// not found, it has not taken the lease back either.
    pub fn renew(mut self, anew: impl FnOnce() -> Option<Mapping>) -> Option<Mapping> {
        match self.add(&self.granted.clone()) {
            Err(Fault::NoAnswer) if self.granted_at.elapsed() < self.lifetime => {
                anew().inspect(|_| self.granted.clear()).or(Some(self))
            }
            renewed => renewed.ok().map(|()| self),
        }
    }

    fn add(&mut self, ports: &[Port]) -> Result<(), Fault> {
        let mut seconds = u32::MAX;
        for &port in ports {
            let grant = self.router.add(port).inspect_err(|fault| {
                self.granted.retain(|&own| own != port || !matches!(fault, Fault::Taken(_)));
            })?;
            if !self.granted.contains(&port) {
                self.granted.push(port);
            }
            if !is_public(grant.outer_ip) {
                return Err(Fault::BehindNat(
                    Some(grant.outer_ip).filter(|ip| !ip.is_unspecified()),
                ));
            }
            if grant.outer_port != port.number {
                return Err(Fault::Taken(port.number.get()));
            }
            (self.public_ip, seconds) = (grant.outer_ip, seconds.min(grant.seconds));
        }
        self.lifetime = Duration::from_secs(seconds.into()).max(SHORTEST_LIFETIME);
        self.granted_at = Instant::now();
        Ok(())
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.granted.iter().for_each(|&port| self.router.remove(port));
    }
}

pub(super) fn is_public(ip: IpAddr) -> bool {
    let IpAddr::V4(ip) = ip.to_canonical() else { return false };
    // Carrier-grade NAT (RFC 6598), and DS-Lite and 464XLAT (RFC 7335).
    let is_carriers = matches!(ip.octets(), [100, 64..128, ..] | [192, 0, 0, _]);
    !(is_carriers
        || ip.is_private()
        || ip.is_link_local()
        || ip.is_loopback()
        || ip.is_unspecified())
}
