//! Which blocks and fields go together, and the server's name.

use crate::{
    api::{Mode, Transport},
    catalog,
    librechat::{TOOL_DELIMITER, is_object_property},
    policy::{
        defaults,
        fault::Faults,
        rule::{Check, Class, Example, Rule},
        subject::Subject,
    },
    text::{nearest, quoted},
};

pub const MODE_FIELDS: Rule = Rule {
    id: "mode-fields",
    class: Class::Spec,
    summary: "The field for the chosen mode is set, and the fields for the other modes are not",
    reason: "A block that the mode does not use would look configured and do nothing.",
    example: Example::server(
        "{mode: catalog, catalog: websearch, external: {url: 'https://docs.example.com/mcp'}}",
        "{mode: catalog, catalog: websearch}",
    ),
    checks: &[Check::Server(mode_fields)],
};

fn mode_fields(server: &Subject, faults: &mut Faults) {
    let spec = server.spec;
    for (mode, name, is_set) in [
        (Mode::Catalog, "catalog", spec.catalog.is_some()),
        (Mode::External, "external", spec.external.is_some()),
        (Mode::Stdio, "stdio", spec.stdio.is_some()),
    ] {
        let (problem, remedy) = match (spec.mode == mode, is_set) {
            (true, false) => (format!("mode {name} needs this field"), "set it, or change mode"),
            (false, true) => {
                (format!("only mode {name} uses this field"), "remove it, or change mode")
            }
            _ => continue,
        };
        faults.at(format!("spec.{name}"), problem, remedy);
    }
}

pub const CATALOG_UNKNOWN: Rule = Rule {
    id: "catalog-unknown",
    class: Class::Spec,
    summary: "The catalog key names a bundled server",
    reason: "The operator can deploy only the servers that it bundles.",
    example: Example::server(
        "{mode: catalog, catalog: web-search}",
        "{mode: catalog, catalog: websearch}",
    ),
    checks: &[Check::Server(catalog_unknown)],
};

fn catalog_unknown(server: &Subject, faults: &mut Faults) {
    let Some(key) = server.catalog_key().filter(|key| catalog::find(key).is_none()) else { return };
    let nearest = nearest(key, catalog::ENTRIES.iter().map(|entry| entry.key)).unwrap_or_default();
    faults.at(
        "spec.catalog",
        format!("no bundled server is called {}", quoted(key)),
        format!("the closest match is {}", quoted(nearest)),
    );
}

pub const TRANSPORT_FIELD: Rule = Rule {
    id: "transport-field",
    class: Class::Spec,
    summary: "A websocket server has no headers, API key, proxy or on-behalf-of flow",
    reason: "LibreChat does not send headers or use a proxy for a websocket. It exits at startup \
             if a websocket server uses on-behalf-of OAuth.",
    example: Example::server(
        "{mode: external, external: {url: 'wss://docs.example.com/ws', headers: {X-Team: a}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', headers: {X-Team: a}}}",
    ),
    checks: &[Check::Server(transport_field)],
};

fn transport_field(server: &Subject, faults: &mut Faults) {
    let is_websocket = |external: &_| defaults::transport(external) == Transport::Websocket;
    let Some(external) = server.external.filter(|external| is_websocket(external)) else { return };
    let fields = [
        ("spec.external.headers", !external.headers.is_empty()),
        ("spec.external.requestHeaders", !external.request_headers.is_empty()),
        ("spec.external.headersSecretRef", external.headers_secret_ref.is_some()),
        ("spec.external.apiKey", external.api_key.is_some()),
        ("spec.external.proxy", external.proxy.is_some()),
        ("spec.external.proxySecretRef", external.proxy_secret_ref.is_some()),
        ("spec.external.oauth.onBehalfOf", server.on_behalf_of().is_some()),
    ];
    for (field, _) in fields.into_iter().filter(|(_, is_set)| *is_set) {
        let remedy = "remove it, or use the streamable-http or sse transport";
        faults.at(field, "LibreChat cannot use this over a websocket", remedy);
    }
}

pub const SERVER_NAME: Rule = Rule {
    id: "server-name",
    class: Class::Spec,
    summary: "The server name is 1 to 58 letters, digits, dashes and underscores, and is not \
              reserved",
    reason: "Tools are named `<tool>_mcp_<server name>`. Model providers reject such a name if it \
             has dots or is longer than 64 characters, and LibreChat splits it at `_mcp_` and \
             `_action_`. Chats also fail if the server name is a built-in property of JavaScript \
             objects, such as `constructor`.",
    example: Example::server(
        "{mode: external, serverName: my_mcp_docs, external: {url: 'http://docs/mcp'}}",
        "{mode: external, serverName: my-docs, external: {url: 'http://docs/mcp'}}",
    ),
    checks: &[Check::Server(server_name)],
};

fn server_name(server: &Subject, faults: &mut Faults) {
    if let Some(problem) = server_name_problem(&server.server_name) {
        faults.at(
            server_name_field(server),
            format!("the server name {} {problem}", quoted(&server.server_name)),
            "set spec.serverName to a short name of letters, digits and dashes",
        );
    }
}

pub fn server_name_field(server: &Subject) -> &'static str {
    if server.spec.server_name.is_some() { "spec.serverName" } else { "metadata.name" }
}

pub fn server_name_problem(name: &str) -> Option<&'static str> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
    Some(match name {
        "" => "is empty",
        _ if is_object_property(name) => "is reserved in JavaScript",
        _ if !name.chars().all(is_allowed) => {
            "contains characters other than ASCII letters, digits, - and _"
        }
        _ if name.len() > 58 => "is longer than 58 characters",
        _ if name.contains(TOOL_DELIMITER) => {
            "contains `_mcp_`, which LibreChat uses as a separator in tool names"
        }
        _ if name.contains("_action_") || name.starts_with("action_") => {
            "makes LibreChat mistake the server's tools for Actions"
        }
        _ => return None,
    })
}
