//! URLs and hosts, read as LibreChat's runtime reads them (WHATWG), so that every spelling of a
//! host gets the same verdict. Nothing here does a DNS lookup.

mod host;

pub use host::{Forbidden, Host};

use url::Url;

/// An absolute URL whose scheme, host and port are literal. Its path and query may be a template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    text: String,
    url: Url,
    host: Host,
    has_user_info: bool,
}

/// Why a text is not a valid [`Endpoint`]. No message quotes the text, which may contain a
/// password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum UrlError {
    #[error("its scheme, host or port comes from an environment variable")]
    VariableInOrigin,
    #[error("its scheme, host or port contains a placeholder")]
    PlaceholderInOrigin,
    #[error("it contains whitespace or a control character")]
    WhiteSpace,
    #[error("it contains a backslash")]
    Backslash,
    #[error("it does not start with a scheme, `://` and a host")]
    NotAbsolute,
    #[error("its host is not a valid DNS name or IP address")]
    BadHost,
    #[error("its port is not between 1 and 65535")]
    BadPort,
}

impl From<url::ParseError> for UrlError {
    fn from(error: url::ParseError) -> Self {
        match error {
            url::ParseError::InvalidPort => Self::BadPort,
            url::ParseError::RelativeUrlWithoutBase | url::ParseError::EmptyHost => {
                Self::NotAbsolute
            }
            _ => Self::BadHost,
        }
    }
}

impl Endpoint {
    pub fn parse(text: &str) -> Result<Self, UrlError> {
        let written = RawUrl::split(text);
        let origin_holds =
            |part| written.scheme.unwrap_or("").contains(part) || written.address.contains(part);
        // Most URLs need none of the slower searches.
        let is_plain = text.bytes().all(|b| b.is_ascii_graphic() && !matches!(b, b'{' | b'\\'));
        if !is_plain {
            if origin_holds("${") {
                return Err(UrlError::VariableInOrigin);
            }
            if origin_holds("{{") {
                return Err(UrlError::PlaceholderInOrigin);
            }
            // URL parsers repair these silently, and disagree about the result.
            if text.contains(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}') {
                return Err(UrlError::WhiteSpace);
            }
            if text.contains('\\') {
                return Err(UrlError::Backslash);
            }
        }
        if written.scheme.is_none_or(|scheme| scheme.contains(':')) || written.address.is_empty() {
            return Err(UrlError::NotAbsolute);
        }
        let url = Url::parse(text)?;
        if url.port() == Some(0) {
            return Err(UrlError::BadPort);
        }
        let host = if url.is_special() {
            url.host().and_then(|host| Host::checked(host.to_owned()))
        } else {
            // The host of a scheme such as socks5 comes back as it was written.
            url.host_str().and_then(Host::parse)
        };
        let host = host.ok_or(UrlError::BadHost)?;
        Ok(Self { text: text.to_owned(), url, host, has_user_info: written.has_user_info })
    }

    /// The URL exactly as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn scheme(&self) -> &str {
        self.url.scheme()
    }

    pub fn host(&self) -> &Host {
        &self.host
    }

    pub fn port(&self) -> Option<u16> {
        self.url.port_or_known_default()
    }

    /// The port, unless it is the scheme's default.
    pub fn explicit_port(&self) -> Option<u16> {
        self.url.port()
    }

    pub fn path(&self) -> &str {
        self.url.path()
    }

    pub fn has_user_info(&self) -> bool {
        self.has_user_info
    }

    pub fn is_http(&self) -> bool {
        matches!(self.scheme(), "http" | "https")
    }

    pub fn is_websocket(&self) -> bool {
        matches!(self.scheme(), "ws" | "wss")
    }

    pub fn is_plaintext(&self) -> bool {
        matches!(self.scheme(), "http" | "ws")
    }

    /// The entry for `allowedDomains`. LibreChat never matches one that spells out a default port.
    pub fn origin(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    /// The entry for `allowedAddresses`, unless the host is an IP that LibreChat refuses there.
    pub fn private_address(&self) -> Option<String> {
        Some(format!("{}:{}", self.host.as_private_address()?, self.port()?))
    }
}

/// The path, query and fragment of a URL as written, whether or not it parses.
pub fn after_origin(text: &str) -> &str {
    RawUrl::split(text).rest
}

/// The parts of a URL as written. They are split off before parsing, since a template may not parse.
struct RawUrl<'a> {
    scheme: Option<&'a str>,
    has_user_info: bool,
    address: &'a str,
    rest: &'a str,
}

impl<'a> RawUrl<'a> {
    fn split(text: &'a str) -> Self {
        let up_to_path = |text: &'a str| {
            let end = text.bytes().position(|b| matches!(b, b'/' | b'?' | b'#'));
            text.split_at(end.unwrap_or(text.len()))
        };
        let (first, after) = up_to_path(text);
        let (scheme, (authority, rest)) =
            match first.strip_suffix(':').zip(after.strip_prefix("//")) {
                Some((scheme, after)) => (Some(scheme), up_to_path(after)),
                None => (None, (first, after)),
            };
        let at = authority.bytes().rposition(|b| b == b'@');
        let address = at.map_or(authority, |at| &authority[at + 1..]);
        Self { scheme, has_user_info: at.is_some(), address, rest }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_what_is_wrong_with_a_url() {
        for (text, error) in [
            ("", UrlError::NotAbsolute),
            ("docs:8080/mcp", UrlError::NotAbsolute),
            ("http:docs/mcp", UrlError::NotAbsolute),
            ("http:///docs", UrlError::NotAbsolute),
            ("http:u@docs://x", UrlError::NotAbsolute),
            ("/mcp?next=http://docs", UrlError::NotAbsolute),
            ("http://docs/\tmcp", UrlError::WhiteSpace),
            ("http://docs/mcp\u{a0}", UrlError::WhiteSpace),
            ("http://docs\\@example.com", UrlError::Backslash),
            ("http://*.example.com", UrlError::BadHost),
            ("http://a..example.com", UrlError::BadHost),
            ("http://docs:0", UrlError::BadPort),
            ("http://docs:65536", UrlError::BadPort),
            ("${BASE}/mcp", UrlError::VariableInOrigin),
            ("http://docs:{{PORT}}/mcp", UrlError::PlaceholderInOrigin),
            ("{{SCHEME}}://docs", UrlError::PlaceholderInOrigin),
        ] {
            assert_eq!(Endpoint::parse(text), Err(error), "{text}");
        }
    }

    #[test]
    fn gives_allowlist_entries_in_the_forms_that_librechat_matches() {
        for (text, origin, address) in [
            ("HTTP://Wiki:80/sse", "http://wiki", Some("wiki:80")),
            ("wss://sso.internal./x", "wss://sso.internal.", Some("sso.internal.:443")),
            ("http://0xa000001:81", "http://10.0.0.1:81", Some("10.0.0.1:81")),
            ("http://[FD00::1]", "http://[fd00::1]", Some("[fd00::1]:80")),
            ("http://[::ffff:10.0.0.1]", "http://[::ffff:a00:1]", Some("10.0.0.1:80")),
            ("https://203.0.113.7", "https://203.0.113.7", None),
        ] {
            let endpoint = Endpoint::parse(text).unwrap();
            assert_eq!(endpoint.as_str(), text);
            assert_eq!(endpoint.origin(), origin);
            assert_eq!(endpoint.private_address().as_deref(), address);
        }
    }
}
