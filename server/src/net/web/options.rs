//! Whom the web port believes: proxies, other sites' pages, and the address that a browser has used.

use std::net::{IpAddr, SocketAddr};

use hyper::Uri;
use hyper::header::{self, HeaderMap};
use hyper::http::uri::Authority;

use crate::net::Board;

#[derive(Clone, Default)]
pub struct WebOptions {
    pub server_name: String,
    pub board: Board,
    /// Whose pages may open a socket, besides the server's own.
    pub origins: Vec<String>,
    /// Whose `X-Forwarded-For` is believed.
    pub proxies: Vec<IpAddr>,
    /// Where WebRTC goes for a page that was opened by a name.
    pub public_ip: Option<IpAddr>,
}

impl WebOptions {
    /// Each proxy adds to the end of the list, so what comes before the last stranger may be made up.
    pub fn sender(&self, headers: &HeaderMap, from: IpAddr) -> IpAddr {
        let lists = headers.get_all("x-forwarded-for").into_iter();
        // As bytes, or a client could spoil the whole list with one that is not text.
        let mut hops = lists.flat_map(|list| list.as_bytes().split(|&byte| byte == b','));
        let mut sender = from;
        while self.proxies.contains(&sender)
            && let Some(Ok(hop)) =
                hops.next_back().map(|hop| String::from_utf8_lossy(hop).trim().parse::<IpAddr>())
        {
            sender = hop.to_canonical();
        }
        sender
    }

    /// A browser always says whose page is asking. Another program need not, and could say anything.
    pub fn allows_origin(&self, headers: &HeaderMap) -> bool {
        let Some(origin) = headers.get(header::ORIGIN) else { return true };
        let Ok(origin) = Uri::try_from(origin.as_bytes()) else { return false };
        let is_listed = |listed: &String| {
            Uri::try_from(listed).is_ok_and(|it| {
                (it.scheme(), it.authority()) == (origin.scheme(), origin.authority())
            })
        };
        origin.scheme().is_some()
            && (origin.authority() == host(headers).as_ref() || self.origins.iter().any(is_listed))
    }

    /// Where the browser should send its UDP. It takes only an IP address, not a name.
    pub fn rtc_address(
        &self,
        headers: &HeaderMap,
        from: IpAddr,
        local: SocketAddr,
        game_port: u16,
    ) -> SocketAddr {
        let host = host(headers);
        let literal =
            host.as_ref().and_then(|host| host.host().trim_matches(['[', ']']).parse().ok());
        let ip = literal.or(self.public_ip).unwrap_or(local.ip().to_canonical());
        // A router or a container that gives the port another number does so for both protocols.
        let is_direct = local.port() == game_port && !self.proxies.contains(&from);
        let forwarded = host.and_then(|host| host.port_u16()).filter(|_| is_direct);
        SocketAddr::new(ip, forwarded.unwrap_or(game_port))
    }
}

fn host(headers: &HeaderMap) -> Option<Authority> {
    Authority::try_from(headers.get(header::HOST)?.as_bytes()).ok()
}

#[cfg(test)]
mod tests {
    use hyper::header::HeaderValue;

    use super::*;

    const PROXY: IpAddr = IpAddr::V4(std::net::Ipv4Addr::new(10, 0, 0, 1));
    const STRANGER: IpAddr = IpAddr::V4(std::net::Ipv4Addr::new(192, 0, 2, 7));

    fn site(public_ip: Option<IpAddr>) -> WebOptions {
        let origins = vec!["https://rocks.example/play/".to_owned()];
        WebOptions { origins, proxies: vec![PROXY], public_ip, ..WebOptions::default() }
    }

    fn headers(pairs: &[(&'static str, &str)]) -> HeaderMap {
        pairs
            .iter()
            .map(|&(name, value)| {
                (name.parse().unwrap(), HeaderValue::from_bytes(value.as_bytes()).unwrap())
            })
            .collect()
    }

    #[test]
    fn a_forwarded_address_is_believed_only_from_a_named_proxy() {
        let sender = |list, from| site(None).sender(&headers(&[("x-forwarded-for", list)]), from);
        assert_eq!(sender("127.0.0.1", STRANGER), STRANGER);
        assert_eq!(sender("127.0.0.1, 192.0.2.7", PROXY), STRANGER);
        assert_eq!(sender("192.0.2.7,10.0.0.1", PROXY), STRANGER);
        assert_eq!(sender("é, 192.0.2.7", PROXY), STRANGER);
        assert_eq!(sender("192.0.2.7, nonsense", PROXY), PROXY);
    }

    #[test]
    fn a_socket_is_taken_only_from_the_servers_own_page_or_a_listed_one() {
        let allows = |origin| {
            site(None).allows_origin(&headers(&[("host", "192.0.2.1:4747"), ("origin", origin)]))
        };
        assert!(allows("http://192.0.2.1:4747") && allows("https://rocks.example"));
        for other in
            ["http://192.0.2.1", "http://rocks.example", "https://rocks.example.net", "null", ""]
        {
            assert!(!allows(other), "{other}");
        }
    }

    #[test]
    fn webrtc_is_sent_where_the_page_came_from() {
        let target = |public: Option<IpAddr>, host, from| {
            site(public)
                .rtc_address(
                    &headers(&[("host", host)]),
                    from,
                    "10.0.0.2:4747".parse().unwrap(),
                    4747,
                )
                .to_string()
        };
        let public = "198.51.100.9".parse().ok();
        assert_eq!(target(public, "203.0.113.5:7001", STRANGER), "203.0.113.5:7001");
        assert_eq!(target(None, "[2001:db8::1]:4747", STRANGER), "[2001:db8::1]:4747");
        assert_eq!(target(None, "desk.local:4747", STRANGER), "10.0.0.2:4747");
        assert_eq!(target(public, "rocks.example:8443", PROXY), "198.51.100.9:4747");
    }
}
