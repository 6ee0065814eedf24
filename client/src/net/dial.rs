//! Opens a QUIC connection, and checks who answered before anything is said to them.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use ejecta_session::remote::{Address, ConnectError, Join};
use ejecta_shared::protocol::{ALPN, Fingerprint};
use ejecta_shared::text::{MAX_CHAT_CHARS, clean_line};
use ejecta_system::quic;
use quinn::crypto::rustls::QuicClientConfig;
use quinn::{ClientConfig, Connection, ConnectionError, Endpoint, EndpointConfig, TokioRuntime};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{DigitallySignedStruct, SignatureScheme};
use tokio::task::JoinSet;

use super::KnownHosts;

const TIMEOUT: Duration = Duration::from_secs(8);
/// QUIC doubles its wait at each loss, so a fresh handshake often overtakes an unlucky one.
const REDIAL: Duration = Duration::from_secs(2);
/// A name's next address is tried if the last has not answered in this time.
const HEAD_START: Duration = Duration::from_millis(200);
const MAX_ADDRESSES: u32 = 6;
const SOCKET_BUFFER_BYTES: usize = 256 * 1_024;
/// A snapshot at most, with room for QUIC. Each endpoint's buffers are a large multiple of it.
const MAX_UDP_PAYLOAD: u16 = 1_200;

pub(super) async fn dial(
    join: &Join,
    known_hosts: Option<&KnownHosts>,
) -> Result<(Endpoint, Connection), ConnectError> {
    let address = &join.address;
    let answer = tokio::time::timeout(TIMEOUT, first_to_answer(address)).await;
    let (endpoint, connection) =
        answer.map_err(|_| ConnectError::Unreachable(address.clone()))??;
    check_identity(join, known_hosts, &connection)?;
    Ok((endpoint, connection))
}

async fn first_to_answer(address: &Address) -> Result<(Endpoint, Connection), ConnectError> {
    let lookup = |error: std::io::Error| ConnectError::Lookup {
        address: address.clone(),
        why: error.to_string(),
    };
    let found = tokio::net::lookup_host(address.host_and_port()).await.map_err(lookup)?;
    let sockets: Vec<SocketAddr> = found.flat_map(ways_to).collect();
    let mut attempts = JoinSet::new();
    let mut redial = tokio::time::interval(REDIAL);
    loop {
        let attempt = tokio::select! {
            biased;
            _ = redial.tick() => {
                for (rank, &socket) in (0..MAX_ADDRESSES).zip(&sockets) {
                    attempts.spawn(async move {
                        tokio::time::sleep(HEAD_START * rank).await;
                        connect(socket).await
                    });
                }
                continue;
            }
            Some(Ok(attempt)) = attempts.join_next() => attempt,
        };
        match attempt {
            Ok(answered) => return Ok(answered),
            Err(_) if !attempts.is_empty() => {}
            Err(error) => {
                let why = match error.downcast_ref() {
                    Some(ConnectionError::ConnectionClosed(close))
                        if close.error_code == quinn::TransportErrorCode::CONNECTION_REFUSED =>
                    {
                        "it has too many connections, in all or from this address".to_owned()
                    }
                    _ => clean_line(&error.to_string(), MAX_CHAT_CHARS),
                };
                return Err(ConnectError::Handshake { address: address.clone(), why });
            }
        }
    }
}

/// A server that listens everywhere prints an address that cannot be dialled, and people paste it.
/// `[::]` takes IPv4 too, and can be bound on a machine that has no `::1`.
fn ways_to(server: SocketAddr) -> Vec<SocketAddr> {
    let at = |ip: IpAddr| SocketAddr::new(ip, server.port());
    match server.ip() {
        ip if !ip.is_unspecified() => vec![server],
        IpAddr::V4(_) => vec![at(Ipv4Addr::LOCALHOST.into())],
        IpAddr::V6(_) => vec![at(Ipv6Addr::LOCALHOST.into()), at(Ipv4Addr::LOCALHOST.into())],
    }
}

async fn connect(
    server: SocketAddr,
) -> Result<(Endpoint, Connection), Box<dyn std::error::Error + Send + Sync>> {
    let (any, loopback) = match server {
        SocketAddr::V4(_) => (Ipv4Addr::UNSPECIFIED.into(), Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => (Ipv6Addr::UNSPECIFIED.into(), Ipv6Addr::LOCALHOST.into()),
    };
    let local = SocketAddr::new(if server.ip().is_loopback() { loopback } else { any }, 0);
    let mut options = EndpointConfig::default();
    // One socket has one connection, so packets to it need not name it.
    options
        .max_udp_payload_size(MAX_UDP_PAYLOAD)?
        .cid_generator(|| Box::new(quinn_proto::RandomConnectionIdGenerator::new(0)));
    let endpoint = Endpoint::new(
        options,
        None,
        quic::bind_socket(local, SOCKET_BUFFER_BYTES)?,
        Arc::new(TokioRuntime),
    )?;
    let connection = endpoint.connect_with(client_config()?, server, "ejecta")?.await?;
    Ok((endpoint, connection))
}

/// Accepts any certificate. The caller must check the fingerprint.
pub fn client_config() -> Result<ClientConfig, Box<dyn std::error::Error + Send + Sync>> {
    let crypto = quic::crypto();
    let verifier = HoldsItsKey(crypto.signature_verification_algorithms);
    let mut tls = rustls::ClientConfig::builder_with_provider(crypto)
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier))
        .with_no_client_auth();
    tls.alpn_protocols = vec![ALPN.to_vec()];
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(quic::config(0));
    Ok(config)
}

fn check_identity(
    join: &Join,
    known_hosts: Option<&KnownHosts>,
    connection: &Connection,
) -> Result<(), ConnectError> {
    let address = join.address.clone();
    let Some(found) = fingerprint_of(connection) else {
        return Err(ConnectError::Handshake {
            address,
            why: "it showed no certificate".to_owned(),
        });
    };
    if join.fingerprint.is_some_and(|demanded| demanded != found) {
        return Err(ConnectError::WrongFingerprint { address, found });
    }
    let Some(known_hosts) = known_hosts else { return Ok(()) };
    match known_hosts.pinned(&address)? {
        Some(pinned) if pinned == found => Ok(()),
        // A demanded fingerprint is proof enough, so a home that cannot be written is no obstacle.
        _ if join.fingerprint.is_some() => known_hosts.pin(&address, found).or(Ok(())),
        Some(_) => Err(ConnectError::IdentityChanged { address, found }),
        None => known_hosts.pin(&address, found),
    }
}

pub(super) fn fingerprint_of(connection: &Connection) -> Option<Fingerprint> {
    let chain = connection.peer_identity()?.downcast::<Vec<CertificateDer>>().ok()?;
    chain.first().map(|certificate| quic::fingerprint(certificate))
}

/// Checks that the server holds its certificate's key. No authority vouches for a game server.
#[derive(Debug)]
struct HoldsItsKey(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for HoldsItsKey {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signed, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signed, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_that_listens_everywhere_is_sought_on_each_loopback_that_it_has() {
        let ways = |address: &str| format!("{:?}", ways_to(address.parse().unwrap()));
        assert_eq!(ways("[::]:5"), "[[::1]:5, 127.0.0.1:5]");
        assert_eq!(ways("0.0.0.0:5"), "[127.0.0.1:5]");
        assert_eq!(ways("192.0.2.1:5"), "[192.0.2.1:5]");
    }
}
