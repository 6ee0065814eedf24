//! How much of the web port one address may take. A WebSocket counts as a game's connection instead.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use ejecta_room::RateLimiter;

use crate::host::network_of;

const MAX_CONNECTIONS: usize = 512;
/// A browser opens up to six, and a household shares an address.
const MAX_CONNECTIONS_OF_A_NETWORK: usize = 48;
const REQUESTS_PER_SECOND: u32 = 10;
const REQUEST_BURST: u32 = 200;
/// So that one address cannot fill a home's uplink. A classroom behind it can still load the page at once.
const KIB_PER_SECOND: u32 = 256;
const BURST_KIB: u32 = 48 * 1_024;
/// With more in the table than this, those that are idle are swept out.
const SWEEP_FROM: usize = 2 * MAX_CONNECTIONS;
const MAX_NETWORKS: usize = 8 * MAX_CONNECTIONS;

/// Holds one connection's place until it is dropped.
pub type Permit = (Arc<()>, Arc<()>);

pub struct Limits {
    started: Instant,
    /// Each connection holds a clone of this, and of its network's.
    connections: Arc<()>,
    networks: Mutex<HashMap<IpAddr, Network>>,
}

struct Network {
    connections: Arc<()>,
    requests: RateLimiter,
    downloads: RateLimiter,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { started: Instant::now(), connections: Arc::default(), networks: Mutex::default() }
    }
}

impl Limits {
    /// A proxy speaks for many, so only the total holds for it.
    pub fn connect(&self, address: IpAddr, is_proxy: bool) -> Option<Permit> {
        let own = self.with(address, |network| Arc::clone(&network.connections))?;
        let has_room = is_proxy
            || address.is_loopback()
            || Arc::strong_count(&own) <= MAX_CONNECTIONS_OF_A_NETWORK + 1;
        (has_room && Arc::strong_count(&self.connections) <= MAX_CONNECTIONS)
            .then(|| (own, Arc::clone(&self.connections)))
    }

    /// Counts a request, and says whether it is allowed.
    pub fn request(&self, address: IpAddr) -> bool {
        let now = self.started.elapsed();
        address.is_loopback() || self.with(address, |it| it.requests.spend(now)) == Some(true)
    }

    /// Counts an answer's bytes, and says whether they may be sent.
    pub fn download(&self, address: IpAddr, bytes: u64) -> bool {
        let (now, kib) = (self.started.elapsed(), (bytes / 1_024) as u32);
        address.is_loopback()
            || self.with(address, |it| it.downloads.spend_many(now, kib)) == Some(true)
    }

    fn with<T>(&self, address: IpAddr, act: impl FnOnce(&mut Network) -> T) -> Option<T> {
        let (now, network) = (self.started.elapsed(), network_of(address));
        let mut networks = self.networks.lock().unwrap_or_else(PoisonError::into_inner);
        if networks.len() >= SWEEP_FROM && !networks.contains_key(&network) {
            networks.retain(|_, it| {
                Arc::strong_count(&it.connections) > 1
                    || !(it.requests.is_unspent(now) && it.downloads.is_unspent(now))
            });
            (networks.len() < MAX_NETWORKS).then_some(())?;
        }
        Some(act(networks.entry(network).or_insert_with(|| Network {
            connections: Arc::default(),
            requests: RateLimiter::new(REQUESTS_PER_SECOND, REQUEST_BURST),
            downloads: RateLimiter::new(KIB_PER_SECOND, BURST_KIB),
        })))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(number: u32) -> IpAddr {
        std::net::Ipv4Addr::from_bits(0x0a00_0000 + number).into()
    }

    #[test]
    fn one_address_cannot_take_every_connection_and_all_together_have_a_cap() {
        let limits = Limits::default();
        let mut held: Vec<_> = (0..999).filter_map(|_| limits.connect(address(0), false)).collect();
        assert_eq!(held.len(), MAX_CONNECTIONS_OF_A_NETWORK);
        held.extend((0..999).filter_map(|_| limits.connect(address(1), true)));
        assert_eq!(held.len(), MAX_CONNECTIONS);
        held.remove(0);
        assert!(limits.connect(address(0), false).is_some());
    }

    #[test]
    fn a_flood_of_requests_slows_only_its_own_address_and_many_addresses_take_bounded_memory() {
        let limits = Limits::default();
        let allowed = (0..1_000).filter(|_| limits.request(address(0))).count();
        assert!((REQUEST_BURST as usize..500).contains(&allowed) && limits.request(address(1)));
        (2..2 * MAX_NETWORKS as u32).for_each(|number| _ = limits.request(address(number)));
        assert!(limits.networks.lock().unwrap().len() <= MAX_NETWORKS);
    }
}
