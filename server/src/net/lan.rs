//! This computer's addresses on its networks.

use std::net::IpAddr;

/// Networks for containers, virtual machines and tunnels, on which no friend sits.
const VIRTUAL_PREFIXES: [&str; 9] =
    ["docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "vEthernet", "tun", "utun"];

/// The likeliest to be of use to a friend first.
pub fn own_addresses() -> Vec<IpAddr> {
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|interface| !interface.is_loopback() && is_usable(interface.ip()));
    interfaces.sort_by_key(|interface| {
        let is_virtual = VIRTUAL_PREFIXES.iter().any(|prefix| interface.name.starts_with(prefix));
        (!interface.is_oper_up(), is_virtual, rank(interface.ip()))
    });
    interfaces.iter().map(if_addrs::Interface::ip).collect()
}

/// An IPv6 link-local address means nothing without its interface.
pub fn is_usable(ip: IpAddr) -> bool {
    !matches!(ip, IpAddr::V6(ip) if ip.is_unicast_link_local())
}

/// Lower is likelier to be on a home or office network.
pub fn rank(ip: IpAddr) -> u8 {
    match ip {
        _ if ip.is_loopback() => 4,
        IpAddr::V4(ip) if matches!(ip.octets(), [192, 168, ..]) => 0,
        IpAddr::V4(ip) if matches!(ip.octets(), [10, ..]) => 1,
        IpAddr::V4(_) => 2,
        IpAddr::V6(_) => 3,
    }
}
