//! Limits on connections, applied before a handshake costs anything.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};

use crate::host::network_of;

const MAX_PER_NETWORK: usize = 16;
/// Beyond the players, room for handshakes and for those who are about to be told that it is full.
const SPARE_CONNECTIONS: usize = 256;

#[derive(Debug)]
pub(super) struct ConnectionLimiter {
    capacity: usize,
    inside: Arc<Mutex<HashMap<IpAddr, usize>>>,
}

/// Holds one connection's place until it is dropped.
#[derive(Debug)]
pub(super) struct Permit {
    network: IpAddr,
    inside: Arc<Mutex<HashMap<IpAddr, usize>>>,
}

impl ConnectionLimiter {
    pub fn new(max_players: usize) -> ConnectionLimiter {
        ConnectionLimiter { capacity: max_players + SPARE_CONNECTIONS, inside: Arc::default() }
    }

    pub fn enter(&self, address: IpAddr) -> Option<Permit> {
        let network = network_of(address);
        let mut inside = self.inside.lock().unwrap_or_else(PoisonError::into_inner);
        let from_there = inside.get(&network).copied().unwrap_or(0);
        if inside.values().sum::<usize>() >= self.capacity
            || (from_there >= MAX_PER_NETWORK && !network.is_loopback())
        {
            return None;
        }
        inside.insert(network, from_there + 1);
        Some(Permit { network, inside: Arc::clone(&self.inside) })
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut inside = self.inside.lock().unwrap_or_else(PoisonError::into_inner);
        match inside.get_mut(&self.network) {
            Some(count) if *count > 1 => *count -= 1,
            _ => _ = inside.remove(&self.network),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(limiter: &ConnectionLimiter, address: impl Fn(u16) -> String) -> Vec<Permit> {
        (1..1_000).filter_map(|number| limiter.enter(address(number).parse().unwrap())).collect()
    }

    #[test]
    fn one_address_has_a_cap_and_leaves_room_for_others() {
        let limiter = ConnectionLimiter::new(16);
        let mut held = fill(&limiter, |_| "192.0.2.1".to_owned());
        assert_eq!(held.len(), MAX_PER_NETWORK);
        assert!(limiter.enter("::ffff:192.0.2.1".parse().unwrap()).is_none());
        assert!(limiter.enter("192.0.2.2".parse().unwrap()).is_some());
        held.pop();
        assert!(limiter.enter("192.0.2.1".parse().unwrap()).is_some());
    }

    #[test]
    fn an_ipv6_subscriber_counts_as_one_address() {
        assert_eq!(
            fill(&ConnectionLimiter::new(16), |number| format!("2001:db8::{number:x}")).len(),
            MAX_PER_NETWORK
        );
    }

    #[test]
    fn loopback_is_held_only_to_the_total() {
        assert_eq!(
            fill(&ConnectionLimiter::new(16), |_| "127.0.0.1".to_owned()).len(),
            16 + SPARE_CONNECTIONS
        );
    }
}
