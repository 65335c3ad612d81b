//! Which MCP requests LibreChat sends through a proxy because of its own variables.

use crate::endpoint::Endpoint;

pub const VARIABLES: [&str; 7] =
    ["PROXY", "http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY", "no_proxy", "NO_PROXY"];

/// It holds no proxy's URL, which may contain a password.
#[derive(Clone, Debug, Default)]
pub struct EnvProxy {
    has_http: bool,
    has_https: bool,
    exceptions: String,
}

impl EnvProxy {
    pub fn new(variable: impl Fn(&str) -> Option<String>) -> Self {
        let either = |name: &str| variable(&name.to_lowercase()).or_else(|| variable(name));
        let is_set = |value: Option<String>| value.is_some_and(|value| !value.trim().is_empty());
        // LibreChat ignores NO_PROXY for this one.
        if is_set(variable("PROXY")) {
            return Self { has_http: true, has_https: true, exceptions: String::new() };
        }
        let has_http = is_set(either("HTTP_PROXY"));
        let has_https = has_http || is_set(either("HTTPS_PROXY"));
        let exceptions = either("NO_PROXY").unwrap_or_default();
        // The kubelet expands `$(NAME)`, to a list that may have any host.
        Self {
            has_http,
            has_https,
            exceptions: if exceptions.contains("$(") { "*".into() } else { exceptions },
        }
    }

    pub fn carries(&self, url: &Endpoint) -> bool {
        let has_proxy = match url.scheme() {
            "http" => self.has_http,
            "https" => self.has_https,
            _ => false,
        };
        let mut exceptions = self.exceptions.split(|c: char| c == ',' || c.is_whitespace());
        has_proxy && !exceptions.any(|entry| exempts(&entry.to_lowercase(), url))
    }
}

/// A range of IP addresses is taken to cover every address.
fn exempts(entry: &str, url: &Endpoint) -> bool {
    let Some(name) = url.host().name() else {
        return entry == "*"
            || entry.contains(['/', '-'])
            || entry.contains(url.host().to_string().trim_matches(['[', ']']));
    };
    let (domain, port) = entry.split_once(':').unwrap_or((entry, "0"));
    let domain = domain.trim_start_matches('*').trim_start_matches('.');
    let is_below = name.strip_suffix(domain).is_some_and(|it| it.is_empty() || it.ends_with('.'));
    entry == "*" || (is_below && port.parse().is_ok_and(|it| it == 0 || Some(it) == url.port()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_librechats_reading_of_the_variables() {
        let urls = ["https://a.example.com", "http://docs.team.svc:8080", "wss://a.example.com"];
        for (variables, expected) in [
            ("", [false, false, false]),
            ("PROXY=p;NO_PROXY=*", [true, true, false]),
            ("HTTPS_PROXY=p", [true, false, false]),
            ("HTTP_PROXY=p;NO_PROXY=10.0.0.0/8, .SVC", [true, false, false]),
            ("HTTP_PROXY=p;NO_PROXY=*.example.com:443,svc:80", [false, true, false]),
            ("HTTP_PROXY=p;NO_PROXY=ample.com,", [true, true, false]),
            ("HTTP_PROXY=p;NO_PROXY=$(CORP),.svc", [false, false, false]),
            ("http_proxy= ;HTTP_PROXY=p", [false, false, false]),
        ] {
            let pairs = Vec::from_iter(variables.split(';').filter_map(|it| it.split_once('=')));
            let proxy =
                EnvProxy::new(|name| pairs.iter().find(|it| it.0 == name).map(|it| it.1.into()));
            let carried = urls.map(|url| proxy.carries(&Endpoint::parse(url).unwrap()));
            assert_eq!(carried, expected, "{variables}");
        }
    }
}
