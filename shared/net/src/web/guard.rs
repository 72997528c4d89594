//! Which addresses may be fetched.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use ipnet::IpNet;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};

/// IANA's special-purpose ranges, inside IPv4 and IPv6's global unicast space.
const NOT_PUBLIC: [&str; 18] = [
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "224.0.0.0/3",
    "2001::/23",
    "2001:db8::/32",
    "2002::/16",
    "3fff::/20",
];

pub(super) fn is_public(address: IpAddr) -> bool {
    let address = match address.to_canonical() {
        // NAT64 reaches the IPv4 address in the last 32 bits.
        IpAddr::V6(v6) if v6.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            Ipv4Addr::from_bits(v6.to_bits() as u32).into()
        }
        IpAddr::V6(v6) if v6.segments()[0] & 0xe000 != 0x2000 => return false,
        other => other,
    };
    !NOT_PUBLIC
        .iter()
        .any(|range| range.parse::<IpNet>().is_ok_and(|range| range.contains(&address)))
}

#[derive(Debug, Clone, thiserror::Error)]
#[error(
    "{0} is a private, loopback or link-local address; web.allow_hosts or web.allow_private lets it through"
)]
pub(super) struct NotPublic(pub String);

/// The connection uses the very addresses that were checked, so a second DNS answer cannot differ.
pub(super) struct PublicOnly;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found: Vec<SocketAddr> =
                tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            if !found.iter().all(|address| is_public(address.ip())) {
                return Err(NotPublic(name.as_str().to_owned()).into());
            }
            Ok(Box::new(found.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_addresses_pass() {
        assert!(NOT_PUBLIC.iter().all(|range| range.parse::<IpNet>().is_ok()));
        let refused = "0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.31.255.255 192.168.0.1 224.0.0.1 255.255.255.255 \
                       :: ::1 fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::7f00:1 2002:7f00:1::";
        refused
            .split_whitespace()
            .for_each(|address| assert!(!is_public(address.parse().unwrap()), "{address}"));
        for address in [
            "11.0.0.1",
            "172.32.0.1",
            "100.128.0.1",
            "2600::1",
            "::ffff:11.0.0.1",
            "64:ff9b::b00:1",
        ] {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }
}
