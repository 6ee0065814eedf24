//! A server's address as people type and paste it.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;

use ejecta_shared::protocol::{BadRoomName, DEFAULT_PORT};
use ejecta_shared::text::clean_line;

const MAX_HOST_CHARS: usize = 253;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    /// A name in lower case, or an IP address with no brackets.
    host: String,
    port: u16,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadAddress {
    #[error("the address is empty")]
    Empty,
    #[error("\"{0}\" is not a port: use a number from 1 to 65535")]
    Port(String),
    #[error("\"{0}\" is not a host's name or an IP address")]
    Host(String),
    #[error(transparent)]
    Room(#[from] BadRoomName),
}

impl Address {
    pub fn host_and_port(&self) -> (&str, u16) {
        (&self.host, self.port)
    }
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Address {
        Address { host: address.ip().to_string(), port: address.port() }
    }
}

impl FromStr for Address {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Address, BadAddress> {
        let text = without_link(text.trim());
        let (host, port) = match text.rsplit_once(':') {
            Some(_) if text.contains('/') => (text, DEFAULT_PORT),
            Some((host, port)) if !host.contains(':') || host.ends_with(']') => {
                let number = port.parse().ok().filter(|&port| port != 0);
                (host, number.ok_or_else(|| BadAddress::Port(clean_line(port, 20)))?)
            }
            _ => (text, DEFAULT_PORT),
        };
        let host = host.strip_prefix('[').and_then(|host| host.strip_suffix(']')).unwrap_or(host);
        let is_plain =
            |text: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || "-._".contains(c));
        let is_scoped = host
            .split_once('%')
            .is_some_and(|(ip, zone)| ip.parse::<IpAddr>().is_ok() && is_plain(zone));
        match host.parse::<IpAddr>() {
            Ok(ip) => Ok(SocketAddr::new(ip, port).into()),
            Err(_) if host.is_empty() => Err(BadAddress::Empty),
            Err(_) if host.len() <= MAX_HOST_CHARS && (is_plain(host) || is_scoped) => {
                Ok(Address { host: host.to_ascii_lowercase(), port })
            }
            Err(_) => Err(BadAddress::Host(clean_line(host, 60))),
        }
    }
}

/// The host and port of a link to a server's page. Any other text is left as it is.
fn without_link(text: &str) -> &str {
    let is_web =
        |scheme: &str| ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
    let rest = match text.split_once("://") {
        Some((scheme, rest)) if is_web(scheme) => rest,
        Some(_) => return text,
        // A browser's address bar hides the scheme.
        None if text.ends_with('/') || text.contains("/?") => text,
        None => return text,
    };
    let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
    authority.rsplit('@').next().unwrap_or(authority)
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Address { host, port } = self;
        if host.contains(':') {
            write!(out, "[{host}]:{port}")
        } else {
            write!(out, "{host}:{port}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_spelling_is_understood() {
        for (typed, meant) in [
            ("LocalHost", "localhost:4747"),
            ("  example.org:99\n", "example.org:99"),
            ("10.0.0.1", "10.0.0.1:4747"),
            ("::1", "[::1]:4747"),
            ("[::1]", "[::1]:4747"),
            ("[0:0::1]:5000", "[::1]:5000"),
            ("[fe80::1%eth0]:5000", "[fe80::1%eth0]:5000"),
        ] {
            assert_eq!(typed.parse::<Address>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn a_link_will_do_and_its_port_is_the_games_unless_it_gives_one() {
        for (link, meant) in [
            ("http://host:5000/?name=x", "host:5000"),
            ("HTTPS://Rocks.Example/play/a:1@b", "rocks.example:4747"),
            (" http://10.0.0.1?name=a:1#b\n", "10.0.0.1:4747"),
            ("http://[::1]/", "[::1]:4747"),
            ("http://ada:secret@[::1]:80", "[::1]:80"),
            ("10.0.0.1:5000/?name=x", "10.0.0.1:5000"),
        ] {
            assert_eq!(link.parse::<Address>().unwrap().to_string(), meant);
        }
        assert_eq!("http:///".parse::<Address>(), Err(BadAddress::Empty));
        assert_eq!("http://host:x/".parse::<Address>(), Err(BadAddress::Port("x".into())));
        for other in ["ftp://host/", "10.0.0.0/8"] {
            assert_eq!(other.parse::<Address>(), Err(BadAddress::Host(other.into())));
        }
    }

    #[test]
    fn a_bad_address_is_named() {
        assert_eq!(" ".parse::<Address>(), Err(BadAddress::Empty));
        assert_eq!("host:70000".parse::<Address>(), Err(BadAddress::Port("70000".into())));
        assert_eq!("host:0".parse::<Address>(), Err(BadAddress::Port("0".into())));
        assert_eq!("a b\x1b".parse::<Address>(), Err(BadAddress::Host("a b".into())));
    }
}
