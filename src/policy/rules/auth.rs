//! Rules on OAuth, API keys and headers.

use std::collections::BTreeSet;

use crate::{
    api::{ApiKeySource, AuthorizationType},
    librechat::config::PROTOTYPE_KEY,
    policy::{
        fault::Faults,
        rule::{Check, Class, Example, Rule},
        subject::{AUTHORIZATION_URL, HEADERS, OAUTH, Subject, TOKEN_URL, headers_of},
    },
    text::{entry, quoted},
};

const CUSTOM_HEADER: &str = "spec.external.apiKey.customHeader";

pub const OAUTH_ONE_OF: Rule = Rule {
    id: "oauth-one-of",
    class: Class::Spec,
    summary: "OAuth uses exactly one flow",
    reason: "Both flows set the Authorization header, and they need different settings on the \
             ChatUI.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/mcp', \
          oauth: {interactive: {}, onBehalfOf: {scopes: [read]}}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: {}}}}",
    ),
    checks: &[Check::Server(oauth_one_of)],
};

fn oauth_one_of(server: &Subject, faults: &mut Faults) {
    match (server.interactive(), server.on_behalf_of()) {
        (Some(_), Some(_)) => faults.at(OAUTH, "both flows are set", "keep one"),
        (None, None) if server.has_oauth() => {
            faults.at(OAUTH, "no flow is set", "set `interactive: {}` or onBehalfOf");
        }
        _ => {}
    }
}

pub const OAUTH_ENDPOINTS: Rule = Rule {
    id: "oauth-endpoints",
    class: Class::Spec,
    summary: "The authorization and token URLs are set together or not at all",
    reason: "If only one is set, LibreChat ignores it and finds both through OAuth discovery.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: \
          {tokenURL: 'https://sso.example.com/token', clientSecretRef: {name: docs-oauth}}}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: \
          {authorizationURL: 'https://sso.example.com/authorize', \
          tokenURL: 'https://sso.example.com/token', clientSecretRef: {name: docs-oauth}}}}}",
    ),
    checks: &[Check::Server(oauth_endpoints)],
};

fn oauth_endpoints(server: &Subject, faults: &mut Faults) {
    let Some(flow) = server.interactive() else { return };
    let (missing, given) = match (&flow.authorization_url, &flow.token_url) {
        (Some(_), None) => (TOKEN_URL, "authorizationURL"),
        (None, Some(_)) => (AUTHORIZATION_URL, "tokenURL"),
        _ => return,
    };
    faults.at(missing, format!("only {given} is set"), "set both, or neither to use discovery");
}

pub const OAUTH_SCOPES: Rule = Rule {
    id: "oauth-scopes",
    class: Class::Spec,
    summary: "On-behalf-of OAuth has at least one scope, and no scope is blank",
    reason: "LibreChat exits at startup if an on-behalf-of server has no scopes.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {onBehalfOf: {}}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', \
          oauth: {onBehalfOf: {scopes: ['api://docs/Files.Read']}}}}",
    ),
    checks: &[Check::Server(oauth_scopes)],
};

fn oauth_scopes(server: &Subject, faults: &mut Faults) {
    if server.on_behalf_of().is_some_and(|flow| flow.scopes.is_empty()) {
        let remedy = "list the scopes of the downstream token";
        faults.at(format!("{OAUTH}.onBehalfOf.scopes"), "at least one scope is required", remedy);
    }
    let is_blank = |scope: &str| scope.chars().all(|c| c.is_whitespace() || c == '\u{feff}');
    for (flow, scopes) in [
        ("interactive", server.interactive().map(|flow| &flow.scopes)),
        ("onBehalfOf", server.on_behalf_of().map(|flow| &flow.scopes)),
    ] {
        for (index, _) in scopes.into_iter().flatten().enumerate().filter(|(_, s)| is_blank(s)) {
            let field = format!("{OAUTH}.{flow}.scopes[{index}]");
            faults.at(field, "the scope is blank", "fill it in or remove it");
        }
    }
}

pub const API_KEY: Rule = Rule {
    id: "api-key",
    class: Class::Spec,
    summary: "An API key has a header name and exactly one source",
    reason: "LibreChat would load such a server and send no key, or send it in the wrong header.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/mcp', \
          apiKey: {source: admin, authorizationType: bearer}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', apiKey: \
          {source: admin, authorizationType: bearer, secretRef: {name: docs-key, key: token}}}}",
    ),
    checks: &[Check::Server(api_key)],
};

fn api_key(server: &Subject, faults: &mut Faults) {
    let Some(key) = server.external.and_then(|external| external.api_key.as_ref()) else { return };
    if key.header().is_none() {
        faults.at(
            CUSTOM_HEADER,
            "authorizationType custom requires a header name",
            "set one, such as X-Api-Key",
        );
    }
    let (problem, remedy) = match (key.source, &key.secret_ref) {
        (ApiKeySource::Admin, None) => {
            ("source admin requires a Secret", "set secretRef, or set source to user")
        }
        (ApiKeySource::User, Some(_)) => (
            "with source user, each user enters their own key",
            "remove secretRef, or set source to admin",
        ),
        _ => return,
    };
    faults.at("spec.external.apiKey.secretRef", problem, remedy);
}

pub const HEADER_INVALID: Rule = Rule {
    id: "header-invalid",
    class: Class::Spec,
    summary: "Headers have valid, distinct names and values on one line",
    reason: "LibreChat's HTTP client refuses to send anything else, and joins two values whose \
             names differ only in case.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp', headers: {X Team: a}}}",
        "{mode: external, external: {url: 'http://docs/mcp', headers: {X-Team: a}}}",
    ),
    checks: &[Check::Server(header_invalid)],
};

fn header_invalid(server: &Subject, faults: &mut Faults) {
    const BAD_NAME: (&str, &str) =
        ("this is not a valid header name", "use letters, digits and dashes");
    let Some(external) = server.external else { return };
    let mut seen = BTreeSet::new();
    for (map, name, value) in headers_of(external) {
        let is_first = seen.insert((map, name.to_ascii_lowercase()));
        let (problem, remedy) = if !is_header_name(name) {
            BAD_NAME
        } else if !is_first {
            ("this header is set twice, because header names are case-insensitive", "keep one")
        } else if value.contains(char::is_control) {
            (
                "the value contains a control character",
                "put it on one line, without a trailing newline",
            )
        } else {
            continue;
        };
        faults.at(entry(map, name), problem, remedy);
    }
    let key =
        external.api_key.as_ref().filter(|k| k.authorization_type == AuthorizationType::Custom);
    if key.and_then(|key| key.header()).is_some_and(|name| !is_header_name(name)) {
        faults.at(CUSTOM_HEADER, BAD_NAME.0, BAD_NAME.1);
    }
}

pub fn is_header_name(name: &str) -> bool {
    name != PROTOTYPE_KEY && http::HeaderName::from_bytes(name.as_bytes()).is_ok()
}

pub const AUTH_CONFLICT: Rule = Rule {
    id: "auth-conflict",
    class: Class::Spec,
    summary: "No header and no proxy is set by two different fields",
    reason: "One field would silently overwrite the other.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/mcp', \
          apiKey: {source: user, authorizationType: bearer}, oauth: {interactive: {}}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: {}}}}",
    ),
    checks: &[Check::Server(auth_conflict)],
};

fn auth_conflict(server: &Subject, faults: &mut Faults) {
    let Some(external) = server.external else { return };
    let has_flow = server.interactive().is_some() || server.on_behalf_of().is_some();
    let oauth_sets = |header: &str| has_flow && header.eq_ignore_ascii_case("Authorization");
    let key_header = external.api_key.as_ref().and_then(|key| key.header());
    let mut conflict = |field: String, other: &str, header: &str| {
        faults.at(field, format!("{other} also sets the header {}", quoted(header)), "keep one");
    };
    for (map, name, _) in headers_of(external) {
        if oauth_sets(name) {
            conflict(entry(map, name), "oauth", name);
        } else if map == HEADERS
            && key_header.is_some_and(|header| header.eq_ignore_ascii_case(name))
        {
            conflict(entry(map, name), "apiKey", name);
        }
    }
    if let Some(header) = key_header.filter(|header| oauth_sets(header)) {
        conflict("spec.external.apiKey".into(), "oauth", header);
    }
    if external.proxy.is_some() && external.proxy_secret_ref.is_some() {
        faults.at("spec.external.proxySecretRef", "proxy is also set", "keep one");
    }
}
