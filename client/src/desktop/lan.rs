//! The local network: the games announced on it.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use ejecta_game::platform::LanGame;
use ejecta_server::net::lan::{is_usable, rank};
use ejecta_shared::protocol::SERVICE_TYPE;
use ejecta_shared::text::{MAX_SERVER_NAME_CHARS, clean_line};
use mdns_sd::{Receiver, ResolvedService, ServiceDaemon, ServiceEvent};

const MOST_GAMES: usize = 32;
const MAX_DETAIL_CHARS: usize = 10;

pub(super) struct Search {
    daemon: ServiceDaemon,
    events: Receiver<ServiceEvent>,
    /// By the name of the announcement.
    games: BTreeMap<String, LanGame>,
}

impl Search {
    pub fn start() -> Option<Search> {
        let daemon = ServiceDaemon::new().ok()?;
        Some(Search { events: daemon.browse(SERVICE_TYPE).ok()?, daemon, games: BTreeMap::new() })
    }

    pub fn games(&mut self) -> Vec<LanGame> {
        for event in self.events.try_iter() {
            match event {
                ServiceEvent::ServiceResolved(service) => {
                    self.games.remove(&service.fullname);
                    if let Some(game) = describe(&service).filter(|_| self.games.len() < MOST_GAMES)
                    {
                        self.games.insert(service.fullname, game);
                    }
                }
                ServiceEvent::ServiceRemoved(_, name) => drop(self.games.remove(&name)),
                _ => {}
            }
        }
        self.games.values().cloned().collect()
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        // It fails only if the daemon has stopped already.
        let _ = self.daemon.shutdown();
    }
}

/// Anyone on the network can announce anything, so every word is cleaned.
fn describe(service: &ResolvedService) -> Option<LanGame> {
    let addresses = service.addresses.iter().map(|address| address.to_ip_addr());
    let ip = addresses.filter(|&ip| is_usable(ip)).min_by_key(|&ip| (rank(ip), ip))?;
    let address = SocketAddr::new(ip, service.port).to_string();
    let text = |key, limit| clean_line(service.get_property_val_str(key).unwrap_or(""), limit);
    let [mode, players, max, password] =
        ["mode", "players", "max", "password"].map(|key| text(key, MAX_DETAIL_CHARS));
    let name = Some(text("name", MAX_SERVER_NAME_CHARS)).filter(|name| !name.is_empty());
    let details = format!("{mode} · {players} of {max}");
    let needs_password = password == "1";
    Some(LanGame {
        name: name.unwrap_or_else(|| address.clone()),
        address,
        details,
        needs_password,
    })
}

#[cfg(test)]
mod tests {
    use mdns_sd::ServiceInfo;

    use super::*;

    fn announced(addresses: &str, texts: &[(&str, &str)]) -> Option<LanGame> {
        let info =
            ServiceInfo::new(SERVICE_TYPE, "game", "host.local.", addresses, 4747, texts).unwrap();
        describe(&info.as_resolved_service())
    }

    #[test]
    fn a_game_is_listed_cleanly_at_its_likeliest_address() {
        let texts = [
            ("name", "A\x1b\nB"),
            ("mode", "waves"),
            ("players", "2"),
            ("max", "16"),
            ("password", "1"),
        ];
        let game = announced("fe80::1,172.17.0.1,192.168.1.9", &texts).unwrap();
        let shown = [game.name, game.address, game.details];
        assert_eq!(shown, ["A B", "192.168.1.9:4747", "waves · 2 of 16"]);
        assert!(game.needs_password);
    }

    #[test]
    fn a_bare_announcement_goes_by_its_address_and_needs_one() {
        assert_eq!(announced("fd00::2", &[]).unwrap().name, "[fd00::2]:4747");
        assert_eq!(announced("fe80::1", &[]), None);
    }
}
