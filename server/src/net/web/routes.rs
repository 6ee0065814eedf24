//! What each request is answered with.

use std::net::{IpAddr, SocketAddr};

use http_body_util::Full;
use hyper::body::{self, Body, Bytes};
use hyper::header::{self, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use serde_json::json;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;

use super::bundle::{self, VERSION, respond};
use super::{Incoming, Site};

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

fn refuse(status: StatusCode, why: &'static str) -> Response<Full<Bytes>> {
    respond(status, "text/plain; charset=utf-8", why)
}
