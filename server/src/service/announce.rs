//! Tells games on the local network of this server, by multicast DNS.

use std::hash::{BuildHasher, RandomState};
use std::net::SocketAddr;
use std::time::Duration;

use ejecta_shared::protocol::SERVICE_TYPE;
use ejecta_shared::text::word;
use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};

use crate::host::RoomRunner;
use crate::net::ThreadedHost as Host;

const GOODBYE_PATIENCE: Duration = Duration::from_millis(500);

/// What the TXT record says of the game.
type Listing = [(&'static str, String); 5];

/// Dropping it withdraws the announcement.
pub(super) struct Announcer {
    daemon: ServiceDaemon,
    address: SocketAddr,
    /// Random, so that two servers of one name never have to settle which keeps it.
    instance: String,
    record: TxtRecord,
}

/// `mdns-sd` tells a browser nothing of a record that it still has in its cache, so a listing that
/// returns to what it just was would go unseen. The key `rev` makes each one new.
#[derive(Default)]
struct TxtRecord {
    listing: Option<Listing>,
    revision: u64,
}

impl TxtRecord {
    /// What to announce, unless nothing has changed.
    fn revise(&mut self, listing: Listing) -> Option<Vec<(&'static str, String)>> {
        if self.listing.as_ref() == Some(&listing) {
            return None;
        }
        self.revision += 1;
        Some([&self.listing.insert(listing)[..], &[("rev", self.revision.to_string())]].concat())
    }
}

impl Announcer {
    /// `None` for a server bound to loopback, which nobody else could join, or after a failure.
    pub fn start(address: SocketAddr) -> Option<Announcer> {
        let is_reachable = !address.ip().to_canonical().is_loopback();
        is_reachable.then(|| Announcer::open(address).inspect_err(complain).ok()).flatten()
    }

    fn open(address: SocketAddr) -> Result<Announcer, mdns_sd::Error> {
        let daemon = ServiceDaemon::new()?;
        if !address.ip().is_unspecified() {
            daemon.disable_interface(IfKind::All)?;
            daemon.enable_interface(IfKind::Addr(address.ip()))?;
        } else if address.is_ipv4() {
            daemon.disable_interface(IfKind::IPv6)?;
        }
        let instance = format!("ejecta-{:016x}", RandomState::new().hash_one(address));
        Ok(Announcer { daemon, address, instance, record: TxtRecord::default() })
    }

    /// Sends nothing unless the listing has changed.
    pub fn update(&mut self, host: &Host) {
        if let Some(record) = self.record.revise(listing(host))
            && let Err(error) = self.register(&record)
        {
            complain(&error);
        }
    }

    fn register(&self, record: &[(&str, String)]) -> Result<(), mdns_sd::Error> {
        let (ip, port, host) =
            (self.address.ip(), self.address.port(), format!("{}.local.", self.instance));
        let addresses = if ip.is_unspecified() { &[][..] } else { &[ip] };
        let mut info =
            ServiceInfo::new(SERVICE_TYPE, &self.instance, &host, addresses, port, record)?;
        info.set_requires_probe(false);
        self.daemon.register(if ip.is_unspecified() { info.enable_addr_auto() } else { info })
    }
}

impl Drop for Announcer {
    fn drop(&mut self) {
        if let Ok(withdrawn) = self.daemon.unregister(&format!("{}.{SERVICE_TYPE}", self.instance))
        {
            let _ = withdrawn.recv_timeout(GOODBYE_PATIENCE);
        }
        let _ = self.daemon.shutdown();
    }
}

fn complain(error: &mdns_sd::Error) {
    tracing::warn!(error = error.to_string(), "cannot announce on the local network");
}

fn listing(host: &Host) -> Listing {
    let options = host.options();
    [
        ("name", options.room.name.clone()),
        ("players", host.player_count().to_string()),
        ("max", options.max_players.to_string()),
        (
            "mode",
            host.rooms.status(host.main_id()).map(|it| word(it.rules.mode)).unwrap_or_default(),
        ),
        ("password", u8::from(options.password.is_some()).to_string()),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_that_returns_to_an_earlier_one_is_a_new_record() {
        let mut record = TxtRecord::default();
        let mut revise = |players: &str| {
            record.revise(
                ["name", "players", "max", "mode", "password"].map(|key| (key, players.to_owned())),
            )
        };
        let [empty, _, empty_again] = ["0", "1", "0"].map(|players| revise(players).unwrap());
        assert_eq!(empty[..5], empty_again[..5]);
        assert_ne!(empty, empty_again);
        assert_eq!(revise("0"), None);
    }

    #[test]
    fn a_server_on_loopback_is_never_announced() {
        for address in ["127.0.0.1:4747", "127.9.9.9:1", "[::1]:4747", "[::ffff:127.0.0.1]:1"] {
            assert!(Announcer::start(address.parse().unwrap()).is_none());
        }
    }
}
