//! Warnings about specs that LibreChat loads, but that probably do not do what their author meant.

use super::shape::{server_name_field, server_name_problem};
use crate::{
    api::Transport,
    librechat::{TOOL_DELIMITER, Version, http, title},
    policy::{
        defaults,
        facts::Facts,
        fault::{Fault, Faults},
        rule::{Check, Class, Example, Rule},
        subject::{OAUTH, Role, Subject, URL, UrlField, headers_of},
    },
    text::{entry, quoted},
};

pub const TIMEOUT_SHORT: Rule = Rule {
    id: "timeout-short",
    class: Class::Advice,
    summary: "A timeout is at least a second",
    reason: "Timeouts are in milliseconds, and a small number was probably meant as seconds.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp', timeoutMs: 600}}",
        "{mode: external, external: {url: 'http://docs/mcp', timeoutMs: 600000}}",
    ),
    checks: &[Check::Server(timeout_short)],
};

fn timeout_short(server: &Subject, faults: &mut Faults) {
    for (field, ms) in server.timeouts().filter(|(_, ms)| (1..1000).contains(ms)) {
        let remedy = format!("for {ms} seconds write {ms}000");
        faults.at(field, format!("{ms} milliseconds is under a second"), remedy);
    }
}

pub const TRANSPORT_MISMATCH: Rule = Rule {
    id: "transport-mismatch",
    class: Class::Advice,
    summary: "The transport matches the end of the URL's path",
    reason: "By convention, a path that ends in `/sse` uses the sse transport, and one that ends \
             in `/mcp` uses streamable HTTP. With the wrong transport, LibreChat cannot connect.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/sse'}}",
        "{mode: external, external: {url: 'http://docs/sse', type: sse}}",
    ),
    checks: &[Check::Url(transport_mismatch)],
};

fn transport_mismatch(url: &UrlField, _: Facts) -> Option<Fault> {
    let Role::Server(transport) = url.role else { return None };
    let (ending, likely) = match url.endpoint()?.path().trim_end_matches('/') {
        path if path.ends_with("/sse") && transport != Transport::Sse => ("/sse", "sse"),
        path if path.ends_with("/mcp") && transport == Transport::Sse => {
            ("/mcp", "streamable-http")
        }
        _ => return None,
    };
    Some(Fault::new(
        format!("the path ends in {ending}, but type is {}", transport.as_str()),
        format!("set type to {likely} if that is the transport that the server uses"),
    ))
}

pub const HEADER_UNSENDABLE: Rule = Rule {
    id: "header-unsendable",
    class: Class::Advice,
    summary: "LibreChat can send each header",
    reason: "LibreChat's HTTP client fails on values with characters outside Latin-1, and on \
             headers that it manages itself. Tool calls fail with a different Accept or \
             Content-Type. Over a websocket, LibreChat does not send an OAuth token.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp', headers: {X-Team: Zespół}}}",
        "{mode: external, external: {url: 'http://docs/mcp', headers: {X-Team: Zesp%C3%B3%C5%82}}}",
    ),
    checks: &[Check::Server(header_unsendable)],
};

fn header_unsendable(server: &Subject, faults: &mut Faults) {
    let Some(external) = server.external else { return };
    for (map, name, value) in headers_of(external) {
        if let Some((problem, remedy)) = http::header_problem(name, value) {
            faults.at(entry(map, name), problem, remedy);
        }
    }
    let key_header = external.api_key.as_ref().and_then(|key| key.header());
    if let Some((problem, _)) = key_header.and_then(|name| http::header_problem(name, "")) {
        faults.at("spec.external.apiKey.customHeader", problem, "choose another header");
    }
    if server.interactive().is_some() && defaults::transport(external) == Transport::Websocket {
        faults.at(
            format!("{OAUTH}.interactive"),
            "LibreChat does not send an OAuth token over a websocket",
            "use the streamable-http or sse transport",
        );
    }
}

pub const DISPLAY_NAME: Rule = Rule {
    id: "display-name",
    class: Class::Advice,
    summary: "The display name has only ASCII letters, digits, single spaces, hyphens and \
              apostrophes",
    reason: "Most other characters make LibreChat exit at startup, so the operator replaces them \
             with spaces. It also replaces hyphens and apostrophes, unless the ChatUI's \
             `librechat.version` is v0.8.8-rc2 or newer. Non-ASCII letters are kept, unless \
             LibreChat's version is known to be too old for them.",
    example: Example::server(
        "{mode: external, displayName: Docs (EU), external: {url: 'http://docs/mcp'}}",
        "{mode: external, displayName: Docs EU, external: {url: 'http://docs/mcp'}}",
    ),
    checks: &[Check::Server(display_name)],
};

fn display_name(server: &Subject, faults: &mut Faults) {
    let Some(written) = &server.spec.display_name else { return };
    let problem = match title(written, Some(Version::FULL_TITLES)) {
        None => "it has no letter or digit, so users see the server name".to_owned(),
        Some(shown) if !shown.is_ascii() => {
            format!(
                "users see {}, which makes LibreChat versions before {} exit at startup",
                quoted(&shown),
                Version::FULL_TITLES
            )
        }
        Some(shown) if shown != *written => format!("users see {}", quoted(&shown)),
        Some(_) => return,
    };
    faults.at("spec.displayName", problem, "use ASCII letters, digits, single spaces, - and '");
}

pub const SERVER_NAME_LONG: Rule = Rule {
    id: "server-name-long",
    class: Class::Advice,
    summary: "The server name has at most 32 characters",
    reason: "Tools are named `<tool>_mcp_<server name>`. Model providers reject the whole request \
             if one such name is longer than 64 characters.",
    example: Example::server(
        "{mode: external, serverName: platform-infrastructure-documentation, \
          external: {url: 'http://docs/mcp'}}",
        "{mode: external, serverName: infra-docs, external: {url: 'http://docs/mcp'}}",
    ),
    checks: &[Check::Server(server_name_long)],
};

fn server_name_long(server: &Subject, faults: &mut Faults) {
    let name = &server.server_name;
    if name.len() > 32 && server_name_problem(name).is_none() {
        let room = 64 - TOOL_DELIMITER.len() - name.len();
        faults.at(
            server_name_field(server),
            format!("the server name is long, and leaves only {room} characters for a tool's name"),
            "set a shorter spec.serverName",
        );
    }
}

pub const IN_CLUSTER_MISMATCH: Rule = Rule {
    id: "in-cluster-mismatch",
    class: Class::Advice,
    summary: "A private host is not marked inCluster: false",
    reason: "The field contradicts the URL, so one of the two is probably left over from an edit.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs.team-a.svc/mcp', inCluster: false}}",
        "{mode: external, external: {url: 'http://docs.team-a.svc/mcp'}}",
    ),
    checks: &[Check::Server(in_cluster_mismatch)],
};

fn in_cluster_mismatch(server: &Subject, faults: &mut Faults) {
    if server.external.is_some_and(|external| external.in_cluster == Some(false))
        && server.endpoint(URL).is_some_and(|endpoint| endpoint.host().is_in_cluster())
    {
        faults.at("spec.external.inCluster", "it is false, but the host is private", "remove it");
    }
}

pub const PORT_BLOCKED: Rule = Rule {
    id: "port-blocked",
    class: Class::Advice,
    summary: "No URL has a port that the Fetch standard blocks",
    reason: "LibreChat's HTTP client refuses to connect to some ports that are reserved for other \
             protocols, such as 6000 and 10080.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs:6000/mcp'}}",
        "{mode: external, external: {url: 'http://docs:8080/mcp'}}",
    ),
    checks: &[Check::Url(port_blocked)],
};

fn port_blocked(url: &UrlField, _: Facts) -> Option<Fault> {
    let port = url
        .endpoint()
        .filter(|url| url.is_http() || url.is_websocket())?
        .port()
        .filter(|port| url.role != Role::Proxy && http::is_blocked_port(*port))?;
    Some(Fault::new(
        format!("LibreChat never connects to port {port}"),
        "expose the server on another port",
    ))
}

pub const TIMEOUT_IGNORED: Rule = Rule {
    id: "timeout-ignored",
    class: Class::Advice,
    summary: "sseReadTimeoutMs is not set with type sse",
    reason: "Despite its name, LibreChat applies it only to streamable HTTP.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/sse', type: sse, sseReadTimeoutMs: 900000}}",
        "{mode: external, external: {url: 'http://docs/sse', type: sse, timeoutMs: 900000}}",
    ),
    checks: &[Check::Server(timeout_ignored)],
};

fn timeout_ignored(server: &Subject, faults: &mut Faults) {
    if server
        .external
        .is_some_and(|it| it.transport == Some(Transport::Sse) && it.sse_read_timeout_ms.is_some())
    {
        let problem = "with type sse, LibreChat ignores this field and closes an idle stream after the call timeout";
        faults.at("spec.external.sseReadTimeoutMs", problem, "set timeoutMs instead");
    }
}
