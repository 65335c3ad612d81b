//! Rules on every URL: the server's, the proxy's, the OAuth endpoints and a ChatUI's extra origins.

use crate::{
    api::{ChatUiSpec, Transport, is_dns_name},
    endpoint::{Endpoint, Forbidden, UrlError},
    policy::{
        facts::Facts,
        fault::{Fault, Faults},
        rule::{Check, Class, Example, Rule},
        subject::{Role, UrlField},
    },
    text::quoted,
};

pub const URL_INVALID: Rule = Rule {
    id: "url-invalid",
    class: Class::Spec,
    summary: "A URL is absolute, has a host, and contains no whitespace or backslash",
    reason: "LibreChat exits at startup if it cannot parse a URL. URL parsers handle whitespace \
             and backslashes in different ways, so the host that was checked might not be the one \
             reached.",
    example: Example::server(
        "{mode: external, external: {url: 'docs:8080/mcp'}}",
        "{mode: external, external: {url: 'http://docs:8080/mcp'}}",
    ),
    checks: &[Check::Url(url_invalid)],
};

fn url_invalid(url: &UrlField, _: Facts) -> Option<Fault> {
    let error = url.parsed.as_ref().err()?;
    let remedy = match error {
        UrlError::VariableInOrigin | UrlError::PlaceholderInOrigin => return None,
        UrlError::WhiteSpace | UrlError::Backslash => "remove it, or percent-encode it",
        UrlError::NotAbsolute | UrlError::BadHost | UrlError::BadPort => {
            "write it like https://host:8443/path"
        }
    };
    Some(Fault::new(format!("this is not a valid URL: {error}"), remedy))
}

pub const URL_SCHEME: Rule = Rule {
    id: "url-scheme",
    class: Class::Spec,
    summary: "A URL's scheme is supported for that field and transport",
    reason: "LibreChat exits at startup if the scheme does not match the transport, or if a \
             proxy's scheme is unknown. It accepts other schemes, such as ftp, but can never \
             connect to them.",
    example: Example::server(
        "{mode: external, external: {url: 'wss://docs.example.com/mcp', type: streamable-http}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', type: streamable-http}}",
    ),
    checks: &[Check::Url(url_scheme)],
};

fn url_scheme(url: &UrlField, _: Facts) -> Option<Fault> {
    let endpoint = url.endpoint()?;
    let (is_http, is_websocket) = (endpoint.is_http(), endpoint.is_websocket());
    let is_socks = matches!(endpoint.scheme(), "socks" | "socks5");
    let (purpose, remedy) = match url.role {
        Role::Server(Transport::Websocket) if is_websocket => return None,
        Role::Server(Transport::Websocket) => ("websocket", "use ws or wss, or change type"),
        Role::Server(_) | Role::OAuth | Role::Proxy | Role::ExtraOrigin if is_http => return None,
        Role::Server(transport) if is_websocket => {
            (transport.as_str(), "use http or https, or set type to websocket")
        }
        Role::Server(transport) => (transport.as_str(), "use http or https"),
        Role::OAuth => ("OAuth", "use https or http"),
        Role::Proxy if is_socks => return None,
        Role::Proxy => ("a proxy", "use http, https, socks or socks5"),
        Role::ExtraOrigin if is_websocket => return None,
        Role::ExtraOrigin => ("an allowed origin", "use http, https, ws or wss"),
    };
    let scheme = quoted(endpoint.scheme());
    Some(Fault::new(format!("the scheme {scheme} does not work for {purpose}"), remedy))
}

pub const PLACEHOLDER_IN_HOST: Rule = Rule {
    id: "placeholder-in-host",
    class: Class::Security,
    summary: "A URL's scheme, host and port contain no placeholder",
    reason: "Users control their own names and variables, so they could choose where LibreChat \
             connects to and bypass every rule on hosts.",
    example: Example::server(
        "{mode: external, external: {url: 'https://{{LIBRECHAT_USER_ID}}.example.com/mcp'}}",
        "{mode: external, external: {url: 'https://docs.example.com/{{LIBRECHAT_USER_ID}}/mcp'}}",
    ),
    checks: &[Check::Url(placeholder_in_host)],
};

fn placeholder_in_host(url: &UrlField, _: Facts) -> Option<Fault> {
    (url.parsed == Err(UrlError::PlaceholderInOrigin)).then(|| {
        Fault::new(
            "the scheme, host or port contains a placeholder",
            "use literal values for them, and move the placeholder to the path or a header",
        )
    })
}

pub const URL_CREDENTIALS: Rule = Rule {
    id: "url-credentials",
    class: Class::Security,
    summary: "A URL contains no user name or password",
    reason: "Anyone who can read the resource or LibreChat's log would see them.",
    example: Example::server(
        "{mode: external, external: {url: 'https://user:password@docs.example.com/mcp'}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', \
          headersSecretRef: {name: docs-auth}}}",
    ),
    checks: &[Check::Url(url_credentials)],
};

fn url_credentials(url: &UrlField, _: Facts) -> Option<Fault> {
    let remedy = match url.role {
        Role::Server(_) => "remove them, and use headersSecretRef to send an Authorization header",
        Role::Proxy => "keep the URL in a Secret, and reference the Secret in proxySecretRef",
        Role::OAuth => "remove them, and reference the client's Secret in clientSecretRef",
        Role::ExtraOrigin => "remove them",
    };
    url.endpoint()?
        .has_user_info()
        .then(|| Fault::new("the URL contains a user name or password", remedy))
}

pub const HOST_FORBIDDEN: Rule = Rule {
    id: "host-forbidden",
    class: Class::Security,
    summary: "No URL points at localhost, a link-local address, a cloud metadata service, the \
              Kubernetes API or the catalog",
    reason: "The operator adds each server's host to LibreChat's allowlist, which turns off \
             LibreChat's own protection against server-side request forgery for that host. The \
             rule covers every way of writing an address. A cluster admin can allow loopback \
             addresses for sidecars.",
    example: Example::server(
        "{mode: external, external: {url: 'http://localhost:3001/mcp'}}",
        "{mode: external, external: {url: 'http://docs.team-a.svc:3001/mcp'}}",
    ),
    checks: &[Check::Url(host_forbidden)],
};

fn host_forbidden(url: &UrlField, facts: Facts) -> Option<Fault> {
    const ELSEWHERE: &str = "use the name of a Service or a public host";
    let host = url.endpoint()?.host();
    let (what, remedy) = match host.forbidden()? {
        Forbidden::Loopback if facts.settings.security.allow_loopback => return None,
        Forbidden::Loopback => (
            "LibreChat's own pod",
            "use the name of a Service, or, for a sidecar, ask a cluster admin to set the \
             PlatformConfig's security.allowLoopback",
        ),
        Forbidden::LinkLocal => ("a link-local address", ELSEWHERE),
        Forbidden::Metadata => ("a cloud's metadata service", ELSEWHERE),
        Forbidden::Unspecified => ("an unspecified address", ELSEWHERE),
        Forbidden::KubernetesApi => ("the Kubernetes API", ELSEWHERE),
        Forbidden::Catalog => ("part of the bundled catalog", "use mode catalog"),
    };
    Some(Fault::new(format!("the host {} is {what}", quoted(&host.to_string())), remedy))
}

pub const INGRESS_HOST: Rule = Rule {
    id: "ingress-host",
    class: Class::Spec,
    summary: "A ChatUI's ingress host is a DNS name with an optional port",
    reason: "The OAuth callback URL is built from it, and LibreChat exits at startup if it cannot \
             parse the callback URL.",
    example: Example::chat_ui(
        "{ingress: {host: 'https://chat.example.com/'}}",
        "{ingress: {host: chat.example.com}}",
    ),
    checks: &[Check::ChatUi(ingress_host)],
};

fn ingress_host(spec: &ChatUiSpec, faults: &mut Faults) {
    if spec.ingress_host().is_some_and(|host| !is_ingress_host(host)) {
        faults.at(
            "spec.ingress.host",
            "this is not a DNS name with an optional port",
            "write it like chat.example.com or chat.example.com:8443, with no scheme or path",
        );
    }
}

pub fn is_ingress_host(text: &str) -> bool {
    let (name, port) = text.split_once(':').unwrap_or((text, "443"));
    let is_port = !port.is_empty() && port.bytes().all(|b| b.is_ascii_digit());
    is_port
        && is_dns_name(&name.to_ascii_lowercase())
        && Endpoint::parse(&format!("https://{text}")).is_ok_and(|url| url.host().name().is_some())
}

pub const PUBLIC_URL: Rule = Rule {
    id: "public-url",
    class: Class::Spec,
    summary: "A ChatUI's public URL is an http or https URL without a query, fragment or \
              credentials",
    reason: "The OAuth callback is this URL with a path appended, and LibreChat exits at startup \
             if it cannot parse the callback URL.",
    example: Example::chat_ui(
        "{librechat: {publicURL: example.com/chat}}",
        "{librechat: {publicURL: 'https://example.com/chat'}}",
    ),
    checks: &[Check::ChatUi(public_url)],
};

fn public_url(spec: &ChatUiSpec, faults: &mut Faults) {
    if spec.public_url().is_some_and(|url| !is_public_url(url)) {
        faults.at(
            "spec.librechat.publicURL",
            "this is not an http or https URL with only a host, a port and a path",
            "write it like https://example.com/chat",
        );
    }
}

pub fn is_public_url(text: &str) -> bool {
    // LibreChat expands `${VAR}` in the callback, and Kubernetes `$(VAR)` in DOMAIN_SERVER.
    !text.contains(['?', '#', '$', '{', '}'])
        && Endpoint::parse(text).is_ok_and(|url| url.is_http() && !url.has_user_info())
}
