//! Opening a server's web port, as its config asks.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use ejecta_config::ServerConfig;
use hyper::Uri;

use super::StartError;
use crate::net::{Board, Listener, WebOptions};

const LOOKUP_PATIENCE: Duration = Duration::from_secs(3);

/// Where the page is served. A port that the host did not name may be taken, and the game goes on.
pub(super) async fn open(
    server: &ServerConfig,
    name: &str,
    board: Board,
    listener: &mut Listener,
) -> Result<Option<SocketAddr>, StartError> {
    if server.no_web {
        return Ok(None);
    }
    let mut origins = server.web_origins.clone();
    origins.extend(server.public_url.clone());
    let public_ip = match &server.public_url {
        Some(url) => look_up(url)
            .await
            .inspect_err(|error| {
                tracing::warn!(
                    url,
                    error = error.to_string(),
                    "cannot find the public URL's address, which WebRTC needs"
                );
            })
            .ok(),
        None => None,
    };
    let options = WebOptions {
        server_name: name.to_owned(),
        board,
        origins,
        proxies: server.web_proxies.clone(),
        public_ip,
    };
    let address = server.web.unwrap_or(listener.address());
    match listener.serve_web(address, options) {
        Ok(address) => Ok(Some(address)),
        Err(cause) if server.web.is_some() => Err(StartError::Web(address, cause)),
        Err(cause) => {
            tracing::warn!(%address, error = cause.to_string(), "no page is served: browsers cannot join");
            Ok(None)
        }
    }
}

/// IPv4 if there is any, since every browser can reach that.
async fn look_up(url: &str) -> io::Result<IpAddr> {
    let url = Uri::try_from(url).map_err(io::Error::other)?;
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    let found = tokio::time::timeout(LOOKUP_PATIENCE, tokio::net::lookup_host((host, 0))).await??;
    found.map(|found| found.ip()).min_by_key(IpAddr::is_ipv6).ok_or(io::ErrorKind::NotFound.into())
}
