//! Who may come in: bans, and the password with its guesses slowed.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use ring::digest::{Digest, SHA256, digest};
use subtle::ConstantTimeEq;

use super::allowance::Allowance;

const WRONG_GUESS_PENALTY: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(4);

/// What limits and bans apply to: an IPv4 address, or the /64 that one IPv6 subscriber is given.
pub fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) if !v6.is_loopback() => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        whole => whole,
    }
}

#[derive(Debug)]
pub(super) struct Gate {
    /// Hashed, so that a comparison does not give away its length.
    password: Option<Digest>,
    banned: BTreeSet<IpAddr>,
    /// When each network that has guessed wrong has served its penalty.
    free_at: BTreeMap<IpAddr, Duration>,
    joins: BTreeMap<IpAddr, Allowance>,
}

impl Gate {
    pub fn new(password: Option<&str>) -> Gate {
        let password =
            password.filter(|text| !text.is_empty()).map(|text| digest(&SHA256, text.as_bytes()));
        Gate { password, banned: BTreeSet::new(), free_at: BTreeMap::new(), joins: BTreeMap::new() }
    }

    pub fn set_banned(&mut self, addresses: impl IntoIterator<Item = IpAddr>) {
        self.banned = addresses.into_iter().map(network_of).collect();
    }

    pub fn is_banned(&self, address: IpAddr) -> bool {
        self.banned.contains(&network_of(address))
    }

    /// Counts a join, and says whether its network may make one. Everybody is told of each.
    pub fn may_join(&mut self, now: Duration, address: IpAddr) -> bool {
        self.joins.retain(|_, allowance| !allowance.is_unspent(now));
        let network = network_of(address);
        network.is_loopback()
            || self.joins.entry(network).or_insert(Allowance::new(1, 32)).spend(now)
    }

    pub fn accepts(&self, guess: &str) -> bool {
        let guess = digest(&SHA256, guess.as_bytes());
        self.password.is_none_or(|password| password.as_ref().ct_eq(guess.as_ref()).into())
    }

    /// When a guess made now gets its answer, or `None` if its network has too many waiting.
    /// A right guess waits behind wrong ones, or a quick answer would tell it apart.
    pub fn book(&mut self, now: Duration, address: IpAddr, guess: &str) -> Option<Duration> {
        self.free_at.retain(|_, free_at| *free_at > now);
        let network = network_of(address);
        let turn = self.free_at.get(&network).copied().unwrap_or(now);
        if turn > now + LONGEST_WAIT {
            return None;
        }
        if self.accepts(guess) {
            return Some(turn);
        }
        self.free_at.insert(network, turn + WRONG_GUESS_PENALTY);
        Some(turn + WRONG_GUESS_PENALTY)
    }
}
