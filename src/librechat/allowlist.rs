//! Which URLs a file's own `mcpSettings` let LibreChat reach.

use std::{cmp::Ordering, collections::BTreeSet, net::Ipv4Addr};

use url::Url;

use crate::{
    endpoint::{Endpoint, Host},
    yaml::Node,
};

/// A problem and its remedy.
type InvalidEntry = (&'static str, &'static str);

#[derive(Default)]
pub struct Allowlist {
    /// Whether `allowedDomains` has entries, even if none of them can match.
    strict: bool,
    domains: BTreeSet<Domain>,
    addresses: BTreeSet<(String, u16)>,
    /// The ports of the addresses that are IPv4 ones.
    ipv4_ports: BTreeSet<u16>,
}

/// How LibreChat connects to a URL.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Direct,
    Proxied,
    OAuth,
}

impl Allowlist {
    pub fn of(config: &Node) -> Self {
        let texts = |key| entries(config, key).iter().filter_map(Node::as_str);
        let addresses: BTreeSet<_> =
            texts("allowedAddresses").filter_map(|t| parse_address(t).ok()).collect();
        let ipv4 = addresses.iter().filter(|(host, _)| host.parse::<Ipv4Addr>().is_ok());
        Self {
            ipv4_ports: ipv4.map(|(_, port)| *port).collect(),
            strict: texts("allowedDomains").next().is_some(),
            domains: texts("allowedDomains").filter_map(|text| Domain::parse(text).ok()).collect(),
            addresses,
        }
    }

    pub fn is_strict(&self) -> bool {
        self.strict
    }

    /// Why LibreChat does not connect to `url`, and the remedy.
    pub fn blocks(&self, url: &Endpoint, route: Route) -> Option<(&'static str, String)> {
        let private = url.host().is_private_to_librechat();
        if self.strict && (private || route != Route::OAuth) && !self.lists_domain(url) {
            let remedy = format!("add {} to mcpSettings.allowedDomains", url.origin());
            return Some(("no entry of allowedDomains matches it, so LibreChat blocks it", remedy));
        }
        let problem = match route {
            _ if self.strict && !url.is_websocket() => return None,
            _ if private => "LibreChat blocks a private host that has no entry in allowedAddresses",
            Route::Proxied => {
                "behind a proxy, LibreChat blocks a host that has no entry in allowedAddresses"
            }
            _ => return None,
        };
        let address = url.private_address()?;
        // A name is also let through if it resolves to a listed IP, which cannot be known here.
        let may_resolve_to_entry = url.host().name().is_some()
            && url.port().is_some_and(|port| self.ipv4_ports.contains(&port));
        (!self.lists_address(url) && !may_resolve_to_entry)
            .then(|| (problem, format!("add {address} to mcpSettings.allowedAddresses")))
    }

    pub fn lists_domain(&self, url: &Endpoint) -> bool {
        Domain::matching(url).iter().any(|domain| self.domains.contains(domain))
    }

    pub fn lists_address(&self, url: &Endpoint) -> bool {
        let address = url.private_address();
        address.is_some_and(|a| parse_address(&a).is_ok_and(|a| self.addresses.contains(&a)))
    }
}

/// The items of `mcpSettings.<key>`.
pub fn entries<'a>(config: &'a Node, key: &str) -> &'a [Node] {
    config.get("mcpSettings").and_then(|settings| settings.get(key)).map_or(&[], Node::items)
}

/// An entry of `allowedDomains`.
#[derive(Eq)]
pub struct Domain {
    scheme: Option<String>,
    host: String,
    with_subdomains: bool,
    port: Option<u16>,
}

impl Domain {
    /// Fails for an entry that matches nothing, or not what its author meant.
    pub fn parse(entry: &str) -> Result<Self, InvalidEntry> {
        let entry = entry.trim().to_lowercase();
        let (scheme, rest) = entry.split_once("://").map_or((None, &*entry), |(s, r)| (Some(s), r));
        let (address, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (with_subdomains, address) =
            address.strip_prefix("*.").map_or((false, address), |a| (true, a));
        if address.contains("${") {
            return Err((
                "LibreChat does not expand variables here",
                "write the literal host name",
            ));
        }
        if address.contains('*')
            || (address.parse::<Ipv4Addr>().is_ok() && path.parse::<u8>().is_ok())
        {
            let problem =
                "LibreChat does not support IP ranges, or any wildcard other than a leading `*.`";
            return Err((problem, "list each host"));
        }
        if with_subdomains && scheme.is_some() {
            return Err(("a wildcard with a scheme matches nothing", "remove the scheme"));
        }
        let no_host = ("is not a valid host or origin", "write example.com or https://example.com");
        let url = Url::parse(&format!("http://{address}")).map_err(|_| no_host)?;
        let port = address.rsplit_once(':').and_then(|(_, port)| port.parse().ok());
        match (scheme, port) {
            (Some("http" | "ws"), Some(80)) | (Some("https" | "wss"), Some(443)) => {
                Err(("an entry with its scheme's default port matches nothing", "remove the port"))
            }
            (None | Some("http" | "https" | "ws" | "wss"), _) => Ok(Self {
                scheme: scheme.map(str::to_owned),
                host: without_www(url.host_str().ok_or(no_host)?).to_owned(),
                with_subdomains,
                port,
            }),
            _ => Err(no_host),
        }
    }

    /// Every entry that would match `url`. There are few, so a list of any length is searched quickly.
    pub fn matching(url: &Endpoint) -> Vec<Self> {
        let host = url.host().to_string();
        let host = without_www(&host);
        let parents = host.match_indices('.').map(|(dot, _)| (&host[dot + 1..], true));
        let mut entries = Vec::new();
        for (host, with_subdomains) in [(host, false), (host, true)].into_iter().chain(parents) {
            for scheme in [None, Some(url.scheme())] {
                // LibreChat compares the origin, in which a default port is not written.
                for port in [None, url.explicit_port()] {
                    let (scheme, host) = (scheme.map(str::to_owned), host.to_owned());
                    entries.push(Self { scheme, host, with_subdomains, port });
                }
            }
        }
        entries
    }
}

/// Written by hand only so that a test can count the comparisons.
impl Ord for Domain {
    fn cmp(&self, other: &Self) -> Ordering {
        #[cfg(test)]
        tests::COMPARISONS.set(tests::COMPARISONS.get() + 1);
        let key = |it: &'_ Self| (it.with_subdomains, it.port);
        (&self.host, &self.scheme, key(self)).cmp(&(&other.host, &other.scheme, key(other)))
    }
}

impl PartialOrd for Domain {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Domain {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

fn without_www(host: &str) -> &str {
    host.strip_prefix("www.").unwrap_or(host)
}

/// The host and port of an entry of `allowedAddresses`. LibreChat exits on one that fails.
pub fn parse_address(entry: &str) -> Result<(String, u16), InvalidEntry> {
    let no_pair = ("is not a host:port pair", "write one such as docs:8080 or [fd00::1]:8080");
    let entry = entry.to_lowercase();
    let (written, port) = entry.rsplit_once(':').ok_or(no_pair)?;
    let port = port.parse().ok().filter(|n| *n > 0 && !port.starts_with('+')).ok_or(no_pair)?;
    let host = written.strip_prefix('[').unwrap_or(written);
    let host = host.strip_suffix(']').unwrap_or(host);
    let is_ipv6 = host.contains(':');
    if host.is_empty()
        || host.contains(|c: char| c == '/' || c == '\u{feff}' || c.is_whitespace())
        || (is_ipv6 && written != format!("[{host}]"))
    {
        return Err(no_pair);
    }
    let is_private = |text: &str| Host::parse(text).is_some_and(|host| host.is_in_cluster());
    let is_ipv4 =
        host.split('.').count() == 4 && host.chars().all(|c| c == '.' || c.is_ascii_digit());
    let accepted = if is_ipv6 {
        // LibreChat compares the text of the address, and recognizes only these prefixes.
        let known =
            ["fc", "fd", "fe", "2002:", "2001::", "64:ff9b::"].iter().any(|p| host.starts_with(p))
                || matches!(host, "::" | "::1")
                || (host.starts_with("::ffff:") && host.contains('.'));
        known && is_private(written)
    } else {
        !is_ipv4 || (host.parse::<Ipv4Addr>().is_ok() && is_private(host))
    };
    let public = (
        "is not an IP address that LibreChat considers private",
        "remove it, or list the host's name",
    );
    accepted.then(|| (host.to_owned(), port)).ok_or(public)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use serde_json::json;

    use super::*;
    use crate::yaml;

    thread_local! {
        pub static COMPARISONS: Cell<usize> = const { Cell::new(0) };
    }

    #[test]
    fn a_lookup_compares_a_url_with_few_entries_of_a_long_list() {
        let domains: Vec<_> = (1..=10_000).map(|port| format!("docs.example.com:{port}")).collect();
        let config = json!({"mcpSettings": {"allowedDomains": domains}}).to_string();
        let allowlist = Allowlist::of(&yaml::librechat_document(&config).unwrap());
        for (port, is_listed) in [(10_000, true), (10_001, false)] {
            let url = Endpoint::parse(&format!("https://docs.example.com:{port}")).unwrap();
            COMPARISONS.set(0);
            assert_eq!(allowlist.lists_domain(&url), is_listed);
            assert!((1..1000).contains(&COMPARISONS.get()), "{}", COMPARISONS.get());
        }
    }
}
