//! Which addresses the fetcher may connect to.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;

/// Permits public addresses and the allowed ranges, except for the denied ranges.
#[derive(Debug, Default)]
pub struct AddressGuard {
    pub allowed: Vec<IpNet>,
    pub denied: Vec<IpNet>,
}

impl AddressGuard {
    pub fn permits(&self, address: IpAddr) -> bool {
        let destination = destination(address);
        let listed = |ranges: &[IpNet]| ranges.iter().any(|range| range.contains(&destination));
        let is_public = match destination {
            IpAddr::V4(address) => is_public_v4(address),
            IpAddr::V6(address) => is_public_v6(address),
        };
        (is_public || listed(&self.allowed)) && !listed(&self.denied)
    }
}

/// Unwraps an IPv4 address inside an IPv6 one. IPv6-only clusters reach IPv4 through NAT64.
fn destination(address: IpAddr) -> IpAddr {
    match address {
        IpAddr::V6(address) if address.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            let [.., a, b, c, d] = address.octets();
            [a, b, c, d].into()
        }
        _ => address.to_canonical(),
    }
}

/// Outside IANA's special-purpose ranges, multicast and the reserved block.
fn is_public_v4(address: Ipv4Addr) -> bool {
    !matches!(
        address.octets(),
        [0 | 10 | 127 | 224.., ..]
            | [100, 64..=127, ..]
            | [168, 63, 129, 16] // Azure's host agent
            | [169, 254, ..]
            | [172, 16..=31, ..]
            | [192, 0, 0 | 2, _]
            | [192, 88, 99, _]
            | [192, 168, ..]
            | [198, 18 | 19, ..]
            | [198, 51, 100, _]
            | [203, 0, 113, _]
    )
}

/// Global unicast, except for the IETF protocol block (Teredo), 6to4 and the documentation ranges.
fn is_public_v6(address: Ipv6Addr) -> bool {
    match address.segments() {
        [0x2001, ..0x200 | 0xdb8, ..] | [0x2002, ..] | [0x3fff, ..0x1000, ..] => false,
        [first, ..] => matches!(first, 0x2000..0x4000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_verdict(guard: &AddressGuard, permitted: bool, addresses: &str) {
        for address in addresses.split_whitespace() {
            assert_eq!(guard.permits(address.parse().unwrap()), permitted, "{address}");
        }
    }

    #[test]
    fn refuses_every_range_that_is_not_public() {
        let addresses = "0.0.0.0 0.1.2.3 10.96.0.1 100.64.0.0 100.100.100.200 100.127.255.255
            127.0.0.1 127.255.255.254 168.63.129.16 169.254.169.254 172.16.0.0 172.31.255.255
            192.0.0.192 192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.1 198.19.255.255 198.51.100.1
            203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
            :: ::1 100::1 2001:db8::1 3fff::1 5f00::1 fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1";
        assert_verdict(&AddressGuard::default(), false, addresses);
    }

    #[test]
    fn refuses_private_addresses_wrapped_in_ipv6() {
        let addresses = "::ffff:127.0.0.1 ::ffff:169.254.169.254 ::10.0.0.1 ::ffff:0:10.0.0.1
            64:ff9b::10.0.0.1 64:ff9b:1::10.0.0.1 2002:a00:1:: 2001::f5ff:fffe";
        assert_verdict(&AddressGuard::default(), false, addresses);
    }

    #[test]
    fn permits_public_addresses_up_to_the_edge_of_each_range() {
        let addresses = "1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255
            172.32.0.0 192.0.1.1 198.20.0.0 223.255.255.255
            2001:200::1 2003::1 2a00::1 ::ffff:11.0.0.0 64:ff9b::11.0.0.0";
        assert_verdict(&AddressGuard::default(), true, addresses);
    }

    #[test]
    fn a_denied_range_overrides_an_allowed_one_and_a_public_one() {
        let ranges = |text: &str| text.split(' ').map(|range| range.parse().unwrap()).collect();
        let guard = AddressGuard {
            allowed: ranges("10.1.0.0/16"),
            denied: ranges("10.1.2.0/24 2a00::/32"),
        };
        assert_verdict(&guard, true, "10.1.0.1 ::ffff:10.1.0.1 2a01::1");
        assert_verdict(&guard, false, "10.2.0.1 10.1.2.3 ::ffff:10.1.2.3 2a00::1");
    }
}
