//! What each request is answered with, and who is believed to have sent it.

use std::net::{IpAddr, SocketAddr};

use http_body_util::Full;
use hyper::body::{self, Body, Bytes};
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::http::uri::Authority;
use hyper::{Method, Request, Response, StatusCode, Uri};
use serde_json::json;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::bundle::{self, VERSION, respond};
use super::{Incoming, Site, WebOptions};

impl Site {
    pub(super) fn answer(
        &self,
        request: Request<body::Incoming>,
        from: IpAddr,
        local: SocketAddr,
    ) -> Response<Full<Bytes>> {
        let address = self.options.sender(request.headers(), from);
        let is_head = request.method() == Method::HEAD;
        let is_allowed = |answer: &Response<Full<Bytes>>| {
            is_head || self.limits.download(address, answer.body().size_hint().lower())
        };
        let answer =
            self.limits.request(address).then(|| self.route(request, address, from, local));
        answer.filter(is_allowed).unwrap_or_else(|| {
            let why = "too many requests come from this address\n";
            let mut refusal = refuse(StatusCode::TOO_MANY_REQUESTS, why);
            refusal.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
            refusal
        })
    }

    fn route(
        &self,
        request: Request<body::Incoming>,
        address: IpAddr,
        from: IpAddr,
        local: SocketAddr,
    ) -> Response<Full<Bytes>> {
        match (request.method(), request.uri().path()) {
            (&Method::GET, "/play") => {
                let rtc_address =
                    self.options.rtc_address(request.headers(), from, local, self.game_port);
                self.open_socket(request, address, rtc_address)
            }
            (&Method::GET | &Method::HEAD, "/server.json") => {
                let about = json!({ "name": self.options.server_name, "bundle": VERSION });
                respond(StatusCode::OK, "application/json", about.to_string())
            }
            (&Method::GET | &Method::HEAD, "/rooms.json") => {
                let rooms = self.options.board.rooms();
                let listed: Vec<_> = rooms.iter().filter_map(|it| it.status().listing()).collect();
                respond(StatusCode::OK, "application/json", json!({ "rooms": listed }).to_string())
            }
            (&Method::GET | &Method::HEAD, path) => bundle::file(path, request.headers())
                .unwrap_or_else(|| refuse(StatusCode::NOT_FOUND, "the game is at /\n")),
            _ => refuse(StatusCode::METHOD_NOT_ALLOWED, "only GET and HEAD are answered\n"),
        }
    }

    fn open_socket(
        &self,
        request: Request<body::Incoming>,
        address: IpAddr,
        rtc_address: SocketAddr,
    ) -> Response<Full<Bytes>> {
        let Ok(response) = create_response_with_body(&request, Full::default) else {
            return refuse(StatusCode::BAD_REQUEST, "this path takes a WebSocket\n");
        };
        if !self.options.allows_origin(request.headers()) {
            return refuse(StatusCode::FORBIDDEN, "only this server's own page may join it\n");
        }
        match self.incoming.try_send(Incoming {
            upgrade: hyper::upgrade::on(request),
            address,
            rtc_address,
        }) {
            Ok(()) => response,
            Err(_) => refuse(StatusCode::SERVICE_UNAVAILABLE, "the server is busy\n"),
        }
    }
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

fn refuse(status: StatusCode, why: &'static str) -> Response<Full<Bytes>> {
    respond(status, "text/plain; charset=utf-8", why)
}

#[cfg(test)]
mod tests {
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
