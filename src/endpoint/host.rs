//! Classifies a host as forbidden, inside the cluster, or public.

use std::{
    fmt,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
};

use crate::api::CATALOG_NAMESPACE;

const METADATA_NAMES: &[&str] = &[
    "instance-data",
    "instance-data.ec2.internal",
    "metadata",
    "metadata.azure.internal",
    "metadata.goog",
    "metadata.google.internal",
    "metadata.tencentyun.com",
];

/// The metadata services that are not link-local: Alibaba, Azure, Oracle, then AWS and Google on IPv6.
const METADATA_ADDRESSES: &[IpAddr] = &[
    IpAddr::V4(Ipv4Addr::new(100, 100, 100, 200)),
    IpAddr::V4(Ipv4Addr::new(168, 63, 129, 16)),
    IpAddr::V4(Ipv4Addr::new(192, 0, 0, 192)),
    IpAddr::V6(Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x23)),
    IpAddr::V6(Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x254)),
    IpAddr::V6(Ipv6Addr::new(0xfd20, 0xce, 0, 0, 0, 0, 0, 0x254)),
];

/// The ClusterIP of the `kubernetes` Service in the default Service CIDR. A custom CIDR cannot be
/// known offline.
const KUBERNETES_ADDRESS: Ipv4Addr = Ipv4Addr::new(10, 96, 0, 1);

const LOOPBACK_NAMES: &[&str] = &[
    "ip6-localhost",
    "ip6-loopback",
    "localhost.localdomain",
    "localhost4",
    "localhost4.localdomain4",
    "localhost6",
    "localhost6.localdomain6",
];

/// A host in its one canonical spelling: lower case, punycode, IP addresses as numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host(url::Host);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forbidden {
    Loopback,
    LinkLocal,
    Metadata,
    Unspecified,
    KubernetesApi,
    Catalog,
}

impl Host {
    pub fn parse(text: &str) -> Option<Self> {
        Self::checked(url::Host::parse(text).ok()?)
    }

    pub(super) fn checked(host: url::Host) -> Option<Self> {
        let host = Self(host);
        // The WHATWG URL parser accepts `*`, quotes and empty labels. `*` would be a wildcard in an
        // allowlist.
        let is_label = |label: &[u8]| {
            (1..=63).contains(&label.len())
                && label.iter().all(|b| b.is_ascii_alphanumeric() || matches!(b, b'-' | b'_'))
        };
        host.name()
            .is_none_or(|name| name.as_bytes().split(|b| *b == b'.').all(is_label))
            .then_some(host)
    }

    /// The DNS name without its final dot, unless this is an IP address.
    pub fn name(&self) -> Option<&str> {
        match &self.0 {
            url::Host::Domain(name) => Some(name.strip_suffix('.').unwrap_or(name)),
            _ => None,
        }
    }

    /// The IP address, if this is one. An IPv4 address embedded in an IPv6 one is unwrapped.
    fn ip(&self) -> Option<IpAddr> {
        match self.0 {
            url::Host::Domain(_) => None,
            url::Host::Ipv4(ip) => Some(ip.into()),
            url::Host::Ipv6(ip) => Some(embedded_ipv4(ip).map_or(ip.into(), IpAddr::V4)),
        }
    }

    pub fn forbidden(&self) -> Option<Forbidden> {
        self.ip().map_or_else(|| forbidden_name(self.name()?), forbidden_ip)
    }

    pub fn is_in_cluster(&self) -> bool {
        let is_private_name = |name: &str| match name.rsplit_once('.') {
            None | Some((_, "svc" | "local" | "internal" | "localhost")) => true,
            Some(_) => !psl::suffix(name.as_bytes()).is_some_and(|suffix| suffix.is_known()),
        };
        self.ip().is_some_and(is_private_ip) || self.name().is_some_and(is_private_name)
    }

    /// Whether this can only be a Service of the cluster. `docs.team` could also be a company's host.
    pub fn is_service(&self) -> bool {
        self.name().is_some_and(|name| {
            !name.contains('.') || name.ends_with(".svc") || name.ends_with(".svc.cluster.local")
        })
    }

    /// LibreChat also mistakes any name that starts with `fc` or `fd` for a private IPv6 address.
    pub fn is_private_to_librechat(&self) -> bool {
        self.is_in_cluster()
            || self.name().is_some_and(|name| name.starts_with("fc") || name.starts_with("fd"))
    }

    /// Whether one of the patterns is this host, or is `*.domain` with this host below the domain.
    pub fn is_listed_in(&self, patterns: &[String]) -> bool {
        patterns.iter().any(|pattern| match pattern.strip_prefix("*.") {
            // Try the fast comparison first. Only a pattern that is not in canonical form needs
            // parsing.
            Some(domain) => {
                self.is_below(domain)
                    || Self::parse(domain)
                        .is_some_and(|d| d.name().is_some_and(|d| self.is_below(d)))
            }
            None if self.name() == Some(pattern) => true,
            None => Self::parse_listed(pattern)
                .is_some_and(|listed| (listed.name(), listed.ip()) == (self.name(), self.ip())),
        })
    }

    /// Whether any host can match this entry of a list.
    pub fn is_pattern(pattern: &str) -> bool {
        match pattern.strip_prefix("*.") {
            Some(domain) => Self::parse(domain).is_some_and(|domain| domain.name().is_some()),
            None => Self::parse_listed(pattern).is_some(),
        }
    }

    /// Outside a URL, an IPv6 address needs no brackets.
    fn parse_listed(text: &str) -> Option<Self> {
        text.parse().map_or_else(|_| Self::parse(text), |ip| Some(Self(url::Host::Ipv6(ip))))
    }

    fn is_below(&self, domain: &str) -> bool {
        let prefix = self.name().and_then(|name| name.strip_suffix(domain));
        prefix.is_some_and(|prefix| prefix.ends_with('.'))
    }

    /// LibreChat exits on an `allowedAddresses` entry with a public IP or a mapped IPv6 one.
    pub(super) fn as_private_address(&self) -> Option<String> {
        match self.ip() {
            None => Some(self.to_string()),
            Some(ip) if !is_private_ip(ip) => None,
            Some(IpAddr::V4(ip)) => Some(ip.to_string()),
            Some(IpAddr::V6(_)) => Some(self.to_string()),
        }
    }
}

impl From<IpAddr> for Host {
    fn from(address: IpAddr) -> Self {
        Self(match address {
            IpAddr::V4(address) => url::Host::Ipv4(address),
            IpAddr::V6(address) => url::Host::Ipv6(address),
        })
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

fn forbidden_ip(ip: IpAddr) -> Option<Forbidden> {
    match ip {
        _ if METADATA_ADDRESSES.contains(&ip) => Some(Forbidden::Metadata),
        _ if ip.is_loopback() => Some(Forbidden::Loopback),
        IpAddr::V4(KUBERNETES_ADDRESS) => Some(Forbidden::KubernetesApi),
        IpAddr::V4(ip) if ip.is_link_local() => Some(Forbidden::LinkLocal),
        IpAddr::V4(ip) if ip.octets()[0] == 0 => Some(Forbidden::Unspecified),
        IpAddr::V6(ip) if ip.is_unicast_link_local() => Some(Forbidden::LinkLocal),
        IpAddr::V6(ip) if ip.is_unspecified() => Some(Forbidden::Unspecified),
        _ => None,
    }
}

fn forbidden_name(name: &str) -> Option<Forbidden> {
    let labels: Vec<&[u8]> = name.as_bytes().split(|b| *b == b'.').collect();
    // The cluster's domain is not known, so anything may follow `svc` or `pod`.
    let in_cluster_dns = match labels.iter().rposition(|label| matches!(*label, b"svc" | b"pod")) {
        Some(zone) => &labels[..zone],
        None => &labels[..],
    };
    match in_cluster_dns {
        _ if labels.ends_with(&[b"localhost"]) || LOOPBACK_NAMES.contains(&name) => {
            Some(Forbidden::Loopback)
        }
        _ if METADATA_NAMES.contains(&name) => Some(Forbidden::Metadata),
        _ if name == "kubernetes" => Some(Forbidden::KubernetesApi),
        [.., b"kubernetes", b"default"] => Some(Forbidden::KubernetesApi),
        [.., _, namespace] if *namespace == CATALOG_NAMESPACE.as_bytes() => {
            Some(Forbidden::Catalog)
        }
        _ => None,
    }
}

/// The ranges that LibreChat blocks unless they are allowlisted.
fn is_private_ip(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => matches!(
            ip.octets(),
            [0 | 10 | 127 | 224.., ..]
                | [100, 64..=127, ..]
                | [169, 254, ..]
                | [172, 16..=31, ..]
                | [192, 0, 0, _]
                | [192, 168, ..]
                | [198, 18 | 19, ..]
        ),
        IpAddr::V6(ip) => {
            ip.is_unspecified()
                || ip.is_loopback()
                || ip.is_unique_local()
                || ip.is_unicast_link_local()
        }
    }
}

fn embedded_ipv4(ip: Ipv6Addr) -> Option<Ipv4Addr> {
    let join = |high: u16, low: u16| Some(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)));
    match ip.segments() {
        _ if ip.is_loopback() || ip.is_unspecified() => None,
        // Compatible, mapped and translated addresses, and NAT64.
        [0, 0, 0, 0, 0, 0 | 0xffff, high, low]
        | [0, 0, 0, 0, 0xffff, 0, high, low]
        | [0x64, 0xff9b, 0 | 1, 0, 0, 0, high, low] => join(high, low),
        // 6to4
        [0x2002, high, low, ..] => join(high, low),
        // Teredo stores the address inverted.
        [0x2001, 0, .., high, low] => join(!high, !low),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::{Forbidden::*, *};

    fn host(text: &str) -> Host {
        Host::parse(text).unwrap()
    }

    #[test]
    fn finds_forbidden_hosts_in_any_spelling() {
        let spellings: [(_, &[&str]); 7] = [
            (Some(Loopback), &["LocalHost.", "a.localhost", "127.1", "0177.0.0.1", "[::1]"]),
            (Some(Loopback), &["[::ffff:7f00:1]", "[2002:7f00:1::]", "ⓛocalhost", "%6cocalhost"]),
            (
                Some(LinkLocal),
                &["0xa9fe0a0a", "[fe80::1]", "[64:ff9b::a9fe:a0a]", "[2001::5601:f5f5]"],
            ),
            (Some(Metadata), &["Metadata.Google.Internal.", "100.100.100.200", "[fd00:ec2::254]"]),
            (Some(Unspecified), &["0", "0.0.0.0", "[::]", "[::ffff:0:0]"]),
            (Some(KubernetesApi), &["kubernetes.default", "kubernetes.default.svc.corp.example."]),
            (Some(Catalog), &["searxng.navique-mcp-system", "10-0-0-1.navique-mcp-system.pod.c"]),
        ];
        let allowed: &[&str] =
            &["kubernetes.team-a.svc", "kubernetes.default.example.com", "localhost.example.com"];
        for (expected, texts) in spellings.into_iter().chain([(None, allowed)]) {
            for text in texts {
                assert_eq!(host(text).forbidden(), expected, "{text}");
            }
        }
    }

    #[test]
    fn tells_hosts_inside_the_cluster_from_public_ones() {
        for text in
            ["wiki", "docs.forge", "a.b.svc", "a.svc.cluster.local.", "a.internal", "100.64.0.1"]
        {
            assert!(host(text).is_in_cluster(), "{text}");
        }
        for text in ["a.example.com", "docs.dev", "a.svc.example.com", "a.co.za", "172.32.0.1"] {
            assert!(!host(text).is_in_cluster(), "{text}");
        }
        assert!(host("fcm.example.com").is_private_to_librechat());
    }

    #[test]
    fn a_wildcard_covers_subdomains_and_nothing_else() {
        let list = ["*.Example.com", "api.example.org.", "2001:db8::1"].map(String::from);
        for text in ["a.example.com", "a.b.example.com.", "API.example.org", "[2001:db8:0::1]"] {
            assert!(host(text).is_listed_in(&list), "{text}");
        }
        for text in ["example.com", "badexample.com", "a.example.com.test", "x.api.example.org"] {
            assert!(!host(text).is_listed_in(&list), "{text}");
        }
    }
}
