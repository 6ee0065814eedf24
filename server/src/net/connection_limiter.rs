//! Limits on connections, applied before a handshake costs anything, and again when one moves.

use std::collections::BTreeMap;
use std::net::IpAddr;

use ejecta_room::ClientId;

use crate::host::network_of;

const MAX_PER_NETWORK: usize = 16;
/// Beyond the players, room for handshakes and for those who are about to be told that it is full.
const SPARE_CONNECTIONS: usize = 256;

#[derive(Debug)]
pub(super) struct ConnectionLimiter {
    capacity: usize,
    networks: BTreeMap<ClientId, IpAddr>,
}

impl ConnectionLimiter {
    pub fn new(max_players: usize) -> ConnectionLimiter {
        ConnectionLimiter { capacity: max_players + SPARE_CONNECTIONS, networks: BTreeMap::new() }
    }

    /// Counts a connection at `address`, and no longer where it was, or says why it cannot.
    pub fn place(&mut self, id: ClientId, address: IpAddr) -> Result<(), &'static str> {
        self.release(id);
        let network = network_of(address);
        if self.networks.len() >= self.capacity {
            return Err("the server has too many connections");
        }
        let from_there = self.networks.values().filter(|&&other| other == network).count();
        if from_there >= MAX_PER_NETWORK && !network.is_loopback() {
            return Err("too many connections come from this address");
        }
        self.networks.insert(id, network);
        Ok(())
    }

    pub fn release(&mut self, id: ClientId) {
        self.networks.remove(&id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(limiter: &mut ConnectionLimiter, id: u64, address: &str) -> bool {
        limiter.place(ClientId(id), address.parse().unwrap()).is_ok()
    }

    fn fill(limiter: &mut ConnectionLimiter, address: impl Fn(u64) -> String) -> usize {
        (1..1_000).filter(|&id| place(limiter, id, &address(id))).count()
    }

    #[test]
    fn one_address_has_a_cap_and_leaves_room_for_others() {
        let limiter = &mut ConnectionLimiter::new(16);
        assert_eq!(fill(limiter, |_| "192.0.2.1".to_owned()), MAX_PER_NETWORK);
        assert!(!place(limiter, 1_000, "::ffff:192.0.2.1"));
        assert!(place(limiter, 1_001, "192.0.2.2"));
        limiter.release(ClientId(1));
        assert!(place(limiter, 1_002, "192.0.2.1"));
    }

    #[test]
    fn a_connection_that_moves_counts_where_it_is_now() {
        let limiter = &mut ConnectionLimiter::new(16);
        fill(limiter, |_| "192.0.2.1".to_owned());
        assert!(place(limiter, 1, "192.0.2.1") && place(limiter, 1, "192.0.2.2"));
        assert!(place(limiter, 1_000, "192.0.2.1"));
        assert!(!place(limiter, 1, "192.0.2.1"));
    }

    #[test]
    fn an_ipv6_subscriber_counts_as_one_address() {
        let limiter = &mut ConnectionLimiter::new(16);
        assert_eq!(fill(limiter, |id| format!("2001:db8::{id:x}")), MAX_PER_NETWORK);
    }

    #[test]
    fn loopback_is_held_only_to_the_total() {
        let limiter = &mut ConnectionLimiter::new(16);
        assert_eq!(fill(limiter, |_| "127.0.0.1".to_owned()), 16 + SPARE_CONNECTIONS);
    }
}
