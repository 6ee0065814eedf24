//! What a host sends to friends: a link to the page, or with no page, the game's address.

use std::net::{IpAddr, SocketAddr};

use super::Contact;
use crate::net::{MapStatus, lan};

impl Contact {
    /// Where friends on its own network find it. Loopback if this computer is on none.
    pub fn local_ip(&self) -> IpAddr {
        let bound = self.direct_page().unwrap_or(self.address).ip().to_canonical();
        if !bound.is_unspecified() {
            return bound;
        }
        let own = lan::own_addresses().into_iter().find(|ip| ip.is_ipv4() || bound.is_ipv6());
        own.unwrap_or([127, 0, 0, 1].into())
    }

    pub fn link_at(&self, ip: IpAddr) -> String {
        match self.direct_page() {
            Some(page) => format!("http://{}/", SocketAddr::new(ip, page.port())),
            None => SocketAddr::new(ip, self.address.port()).to_string(),
        }
    }

    pub fn public_link(&self) -> Option<String> {
        self.public_url.clone().or_else(|| match self.port_map.status() {
            MapStatus::Open(ip) => Some(self.link_at(ip)),
            _ => None,
        })
    }

    fn direct_page(&self) -> Option<SocketAddr> {
        direct_page(self.address, self.web_address)
    }
}

/// A page that alone is on loopback is for a proxy, and no friend can open it there.
pub(super) fn direct_page(game: SocketAddr, page: Option<SocketAddr>) -> Option<SocketAddr> {
    let is_loopback = |at: SocketAddr| at.ip().to_canonical().is_loopback();
    page.filter(|&page| !is_loopback(page) || is_loopback(game))
}

#[cfg(test)]
mod tests {
    use ejecta_config::{Config, ServerConfig};

    use crate::service::Service;

    #[tokio::test]
    async fn a_link_leads_to_the_page_that_friends_can_open_or_else_to_the_game() {
        let server = ServerConfig { bind: "127.0.0.1:0".parse().ok(), ..Default::default() };
        let service = Service::start(Config { server, ..Config::default() }).await.unwrap();
        let mut contact = service.contact();
        for (game, page, link) in [
            ("10.0.0.2:47", "10.0.0.2:80", "http://10.0.0.2:80/"),
            ("[fd00::2]:47", "[fd00::2]:47", "http://[fd00::2]:47/"),
            ("127.0.0.1:47", "127.0.0.1:47", "http://127.0.0.1:47/"),
            ("10.0.0.2:47", "127.0.0.1:80", "10.0.0.2:47"),
            ("10.0.0.2:47", "none", "10.0.0.2:47"),
        ] {
            (contact.address, contact.web_address) = (game.parse().unwrap(), page.parse().ok());
            assert_eq!(contact.link_at(contact.local_ip()), link);
        }
        assert_eq!(contact.public_link(), None);
        contact.public_url = Some("https://rocks.example/".into());
        assert_eq!(contact.public_link(), contact.public_url);
    }
}
