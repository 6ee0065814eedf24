//! Finds the router, and tries each protocol on it.

use std::net::{IpAddr, SocketAddr};
use std::num::NonZeroU16;

use super::Sockets;
use super::mapping::{Mapping, Port, Router, Transport, is_public};
use super::pcp::{Pcp, Version};
use super::route::default_route;
use super::upnp::Upnp;

pub(super) fn map(sockets: Sockets, is_wanted: &dyn Fn() -> bool) -> Result<Mapping, String> {
    if sockets.game.ip().to_canonical().is_loopback() {
        return Err(out_of_reach(sockets.game));
    }
    let (gateway, local) =
        default_route().ok_or("This computer has no IPv4 router. Connect it to a network.")?;
    let ports = ports(sockets, local)?;
    if is_public(local) {
        return Err(format!(
            "This computer has a public address, {local}, and needs no forwarding. \
            If friends cannot join, look at its firewall."
        ));
    }
    let pcp = |version| Some(Box::new(Pcp::new(version, gateway, local).ok()?) as Box<dyn Router>);
    let upnp = || Some(Box::new(Upnp::search(local)?) as Box<dyn Router>);
    let protocols: [&dyn Fn() -> _; 3] = [&|| pcp(Version::Pcp), &|| pcp(Version::NatPmp), &upnp];
    let routers = protocols.iter().take_while(|_| is_wanted()).filter_map(|find| find());
    Mapping::from_first(routers.take_while(|_| is_wanted()), &ports)
        .map_err(|fault| fault.explain(&ports, local))
}

/// A page that listens elsewhere, as behind a proxy, is left out.
pub(super) fn ports(sockets: Sockets, local: IpAddr) -> Result<Vec<Port>, String> {
    let port = |transport, at: SocketAddr| {
        let listens = at.ip().is_unspecified() || at.ip().to_canonical() == local;
        Some(Port { transport, number: NonZeroU16::new(at.port()).filter(|_| listens)? })
    };
    let game = port(Transport::Udp, sockets.game).ok_or_else(|| out_of_reach(sockets.game))?;
    Ok(sockets.web.and_then(|at| port(Transport::Tcp, at)).into_iter().chain([game]).collect())
}

fn out_of_reach(game: SocketAddr) -> String {
    let ip = game.ip();
    format!("The game listens only on {ip}, which the router cannot reach. Bind it to 0.0.0.0.")
}
