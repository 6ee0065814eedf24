//! The default route.

use std::net::{IpAddr, Ipv4Addr, UdpSocket};

/// The router's address, and this computer's as the router sees it. It sends nothing.
pub(super) fn default_route() -> Option<(Ipv4Addr, IpAddr)> {
    let gateway = cfg_select! {
        // Here `netdev` would build a whole netlink stack for one number.
        target_os = "linux" => gateway_in(&std::fs::read_to_string("/proc/self/net/route").ok()?)?,
        _ => *netdev::get_default_gateway().ok()?.ipv4.first()?,
    };
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect((gateway, crab_nat::GATEWAY_PORT)).ok()?;
    Some((gateway, socket.local_addr().ok()?.ip()))
}

/// The kernel lists the route that it prefers first.
#[cfg(target_os = "linux")]
fn gateway_in(table: &str) -> Option<Ipv4Addr> {
    const ANY: &str = "00000000";
    table.lines().find_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, ANY, gateway, _, _, _, _, ANY, ..] if gateway != ANY => {
            Some(u32::from_str_radix(gateway, 16).ok()?.to_ne_bytes().into())
        }
        _ => None,
    })
}

#[cfg(all(test, target_os = "linux", target_endian = "little"))]
mod tests {
    use super::*;

    #[test]
    fn the_router_is_that_of_the_default_route_and_no_tunnels() {
        let tunnels = "Iface Destination Gateway Flags RefCnt Use Metric Mask MTU Window IRTT
            tun0 00000000 0100080A 0003 0 0 0 00000080 0 0 0
            ppp0 00000000 00000000 0001 0 0 0 00000000 0 0 0\n";
        assert_eq!(gateway_in(tunnels), None);
        let table = format!("{tunnels}eth0 00000000 0101A8C0 0003 0 0 100 00000000 0 0 0");
        assert_eq!(gateway_in(&table), Some([192, 168, 1, 1].into()));
    }
}
