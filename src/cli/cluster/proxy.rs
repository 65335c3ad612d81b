//! Chooses the proxy for the API server as kubectl does.
//!
//! kube's own choice differs: its `NO_PROXY=example.com` leaves out the subdomains, matches no IPv6
//! address and overrides `proxy-url`, and it sends loopback to the proxy.

use std::{env, net::IpAddr};

use anyhow::{Context, ensure};
use http::Uri;
use hyper_util::client::proxy::matcher::Matcher;

pub struct ProxySettings {
    /// From the kubeconfig.
    proxy_url: Option<String>,
    https_proxy: Option<String>,
    no_proxy: String,
}

impl ProxySettings {
    pub fn from_environment(proxy_url: Option<String>) -> Self {
        let first = |names: [&str; 2]| {
            names.into_iter().filter_map(|name| env::var(name).ok()).find(|it| !it.is_empty())
        };
        Self {
            proxy_url: proxy_url.filter(|url| !url.is_empty()),
            https_proxy: first(["HTTPS_PROXY", "https_proxy"]),
            no_proxy: first(["NO_PROXY", "no_proxy"]).unwrap_or_default(),
        }
    }

    /// An error names the setting and not its value, which may hold a password.
    pub fn proxy(&self, server: &Uri) -> anyhow::Result<Option<Uri>> {
        let (name, url) = match (&self.proxy_url, &self.https_proxy) {
            (Some(url), _) => ("proxy-url", url),
            (None, Some(url)) if !self.is_direct(server) => ("HTTPS_PROXY", url),
            (None, _) => return Ok(None),
        };
        let scheme = if url.contains("://") { "" } else { "http://" };
        let url: Uri =
            format!("{scheme}{url}").parse().with_context(|| format!("{name} is not a URL"))?;
        ensure!(
            matches!(url.scheme_str(), Some("http" | "https" | "socks5" | "socks5h")),
            "{name} must start with http://, https:// or socks5://"
        );
        Ok(Some(url))
    }

    fn is_direct(&self, server: &Uri) -> bool {
        let host = server.host().unwrap_or_default();
        let is_loopback =
            host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        if is_loopback || host == "localhost" || server.scheme_str() != Some("https") {
            return true;
        }
        let port = server.port_u16().unwrap_or(443);
        let entries = self.no_proxy.split(',').filter_map(|entry| hosts_at(entry.trim(), port));
        let entries: Vec<_> = entries.collect();
        // The matcher is asked only whether the list applies, so any proxy will do.
        let matcher = Matcher::builder().https("http://proxy").no(entries.join(",")).build();
        entries.contains(&"*") || matcher.intercept(server).is_none()
    }
}

/// An entry of `NO_PROXY` as the matcher reads it, unless it is for another port.
fn hosts_at(entry: &str, port: u16) -> Option<&str> {
    let hosts = match entry.rsplit_once(':') {
        // Any other colon belongs to an IPv6 address.
        Some((hosts, wanted)) if hosts.ends_with(']') || !hosts.contains(':') => {
            (wanted.parse() == Ok(port)).then_some(hosts)?
        }
        _ => entry,
    };
    Some(hosts.trim_start_matches("*.").trim_matches(['[', ']']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(https_proxy: &str, no_proxy: &str) -> ProxySettings {
        let (https_proxy, no_proxy) = (Some(https_proxy.into()), no_proxy.into());
        ProxySettings { proxy_url: None, https_proxy, no_proxy }
    }

    fn proxy(settings: &ProxySettings, server: &str) -> Option<String> {
        let server = format!("https://{server}").parse().unwrap();
        settings.proxy(&server).unwrap().map(|url| url.to_string())
    }

    #[test]
    fn no_proxy_lists_names_addresses_ranges_and_ports() {
        for (server, listed, not_listed) in [
            ("api.example.com", "example.com", "ample.com"),
            ("api.example.com", "a.test, .example.com", ""),
            ("api.example.com", "*.example.com", "*.example.org"),
            ("api.example.com", "api.example.com:443", "api.example.com:6443"),
            ("192.0.2.1:6443", "192.0.2.1:6443", "192.0.2.1:443"),
            ("192.0.2.1", "192.0.2.0/24", "198.51.100.0/24"),
            ("192.0.2.1", "*", "192.0.2.10"),
            ("[2001:db8::1]:6443", "2001:db8::/32", "2001:db8:1::/48"),
            ("[2001:db8::1]:6443", "2001:db8::1", "2001:db8::2"),
            ("[2001:db8::1]:6443", "[2001:db8::1]:6443", "[2001:db8::1]:443"),
        ] {
            assert_eq!(proxy(&settings("proxy:3128", listed), server), None, "{listed}");
            let chosen = proxy(&settings("proxy:3128", not_listed), server);
            assert_eq!(chosen.as_deref(), Some("http://proxy:3128/"), "{not_listed}");
        }
    }

    #[test]
    fn loopback_is_direct_unless_the_kubeconfig_names_a_proxy() {
        for server in ["localhost:6443", "127.0.0.1", "[::1]:6443"] {
            assert_eq!(proxy(&settings("proxy:3128", ""), server), None);
            let proxy_url = Some("socks5://jump:1080".into());
            let named = ProxySettings { proxy_url, ..settings("proxy:3128", "*") };
            assert_eq!(proxy(&named, server).as_deref(), Some("socks5://jump:1080/"));
        }
    }

    #[test]
    fn an_unusable_proxy_is_refused_without_its_password() {
        let server = Uri::from_static("https://api.example.com");
        let error = settings("ftp://me:hunter2@proxy", "").proxy(&server).unwrap_err();
        assert_eq!(error.to_string(), "HTTPS_PROXY must start with http://, https:// or socks5://");
    }
}
