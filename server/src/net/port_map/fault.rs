//! Why a router forwards nothing, and what the host can do about it.

use std::net::IpAddr;

use super::mapping::Port;

/// From the least telling to the most: each protocol fails in its own way, and one is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fault {
    NoAnswer,
    Refused,
    /// The router has given this number to someone else, or will give only another.
    Taken(u16),
    /// With the router's outer address, which many will not tell if it is private.
    BehindNat(Option<IpAddr>),
}

impl Fault {
    /// `local` is this computer, as the router sees it.
    pub fn explain(self, ports: &[Port], local: IpAddr) -> String {
        const WAYS_ROUND: &str = "If the outer router is yours, forward the port by hand on both. \
            If it is your provider's, use IPv6, a VPN or a rented server.";
        let ports: Vec<_> = ports.iter().map(Port::to_string).collect();
        let by_hand = format!("forward {} to {local} by hand", ports.join(" and "));
        match self {
            Fault::NoAnswer => format!(
                "The router does not answer. Turn on UPnP or NAT-PMP in its settings, or {by_hand}."
            ),
            Fault::Refused => format!(
                "The router refuses. Let this computer use UPnP or NAT-PMP in its settings, or {by_hand}."
            ),
            Fault::Taken(number) => format!(
                "The router will not give port {number}, which another computer may have. \
                Host on another port, or {by_hand}."
            ),
            Fault::BehindNat(Some(outer)) => {
                format!("The router is itself behind NAT, at {outer}. {WAYS_ROUND}")
            }
            Fault::BehindNat(None) => {
                format!("The router is itself behind NAT, or is offline. {WAYS_ROUND}")
            }
        }
    }
}
