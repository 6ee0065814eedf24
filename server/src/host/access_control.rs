//! Who may come in: bans, and the password with its guesses slowed.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;

use ejecta_room::RateLimiter;
use ejecta_shared::protocol::{DisconnectCode, DisconnectReason};
use ring::digest::{Digest, SHA256, digest};
use subtle::ConstantTimeEq;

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
pub(super) struct AccessControl {
    /// Hashed, so that a comparison does not give away its length.
    password: Option<Digest>,
    banned: BTreeSet<IpAddr>,
    /// When each network that has guessed wrong has served its penalty.
    free_at: BTreeMap<IpAddr, Duration>,
    joins: BTreeMap<IpAddr, RateLimiter>,
}

impl AccessControl {
    pub fn new(password: Option<&str>) -> AccessControl {
        let password =
            password.filter(|text| !text.is_empty()).map(|text| digest(&SHA256, text.as_bytes()));
        AccessControl {
            password,
            banned: BTreeSet::new(),
            free_at: BTreeMap::new(),
            joins: BTreeMap::new(),
        }
    }

    pub fn set_banned(&mut self, addresses: impl IntoIterator<Item = IpAddr>) {
        self.banned = addresses.into_iter().map(network_of).collect();
    }

    pub fn check_ban(&self, address: IpAddr) -> Result<(), DisconnectReason> {
        if self.banned.contains(&network_of(address)) {
            return refuse(DisconnectCode::Banned, "this address is banned from the server");
        }
        Ok(())
    }

    /// Judges a guess whose turn has come, and counts the join.
    pub fn check(
        &mut self,
        now: Duration,
        address: IpAddr,
        guess: &str,
    ) -> Result<(), DisconnectReason> {
        if !self.accepts(guess) {
            let text =
                if guess.is_empty() { "the server needs a password" } else { "wrong password" };
            return refuse(DisconnectCode::Password, text);
        }
        if !self.may_join(now, address) {
            return refuse(
                DisconnectCode::Full,
                "too many joins have come from this address; try again shortly",
            );
        }
        Ok(())
    }

    /// Counts a join, and says whether its network may make one. Everybody is told of each.
    fn may_join(&mut self, now: Duration, address: IpAddr) -> bool {
        self.joins.retain(|_, limiter| !limiter.is_unspent(now));
        let network = network_of(address);
        network.is_loopback()
            || self.joins.entry(network).or_insert(RateLimiter::new(1, 32)).spend(now)
    }

    fn accepts(&self, guess: &str) -> bool {
        let guess = digest(&SHA256, guess.as_bytes());
        self.password.is_none_or(|password| password.as_ref().ct_eq(guess.as_ref()).into())
    }

    /// When a guess made now gets its answer.
    /// A right guess waits behind wrong ones, or a quick answer would tell it apart.
    pub fn book(
        &mut self,
        now: Duration,
        address: IpAddr,
        guess: &str,
    ) -> Result<Duration, DisconnectReason> {
        self.check_ban(address)?;
        self.free_at.retain(|_, free_at| *free_at > now);
        let network = network_of(address);
        let turn = self.free_at.get(&network).copied().unwrap_or(now);
        if turn > now + LONGEST_WAIT {
            let text = "too many wrong passwords have come from this address; try again shortly";
            return refuse(DisconnectCode::Password, text);
        }
        if self.accepts(guess) {
            return Ok(turn);
        }
        self.free_at.insert(network, turn + WRONG_GUESS_PENALTY);
        Ok(turn + WRONG_GUESS_PENALTY)
    }
}

fn refuse<T>(code: DisconnectCode, text: &str) -> Result<T, DisconnectReason> {
    Err(DisconnectReason::new(code, text))
}
