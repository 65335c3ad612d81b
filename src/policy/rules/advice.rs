//! Warnings: specs that load, and probably do not do what their author meant.

use serde_json::Value;

use super::shape::{server_name_field, server_name_problem};
use crate::{
    api::Transport,
    librechat::{placeholder, title},
    policy::{
        defaults,
        detector::is_credential_name,
        facts::Facts,
        fault::{Fault, Faults},
        rule::{Check, Class, Example, Rule},
        subject::{AUTHORIZATION_URL, HEADERS, OAUTH, Role, Server, URL, UrlField},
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

fn timeout_short(server: &Server, faults: &mut Faults) {
    for (field, ms) in server.timeouts().filter(|(_, ms)| (1..1000).contains(ms)) {
        let remedy = format!("for {ms} seconds write {ms}000");
        faults.at(field, format!("{ms} milliseconds is under a second"), remedy);
    }
}

pub const TRANSPORT_MISMATCH: Rule = Rule {
    id: "transport-mismatch",
    class: Class::Advice,
    summary: "The transport agrees with the end of the URL's path",
    reason: "By convention `/sse` speaks sse and `/mcp` speaks streamable HTTP. With the wrong one \
             LibreChat does not connect.",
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
        format!("set type to {likely} if that is what the server speaks"),
    ))
}

pub const PLAINTEXT_CREDENTIALS: Rule = Rule {
    id: "plaintext-credentials",
    class: Class::Advice,
    summary: "Credentials leave the cluster only over TLS",
    reason: "Without TLS, every network on the way can read them.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs.example.com/mcp', \
          headersSecretRef: {name: docs-auth}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', \
          headersSecretRef: {name: docs-auth}}}",
    ),
    checks: &[Check::Server(plaintext_credentials)],
};

fn plaintext_credentials(server: &Server, faults: &mut Faults) {
    let Some(external) = server.external else { return };
    let has_credentials = || {
        let mut names = server.templates.iter().flat_map(|template| &template.scan.names);
        external.headers_secret_ref.is_some()
            || external.api_key.is_some()
            || external.oauth.is_some()
            || external.headers.keys().any(|name| is_credential_name(name))
            || names.any(|name| {
                let variable = server.spec.custom_user_vars.get(*name);
                variable.is_some_and(|variable| variable.sensitive != Some(false))
                    || placeholder::TOKENS.contains(name)
            })
    };
    for url in &server.urls {
        let Some(endpoint) = url.endpoint().filter(|url| url.is_plaintext()) else { continue };
        let is_sensitive = match url.role {
            Role::Server(_) => external.in_cluster != Some(true) && has_credentials(),
            Role::OAuth => true,
            Role::Proxy | Role::ExtraOrigin => false,
        };
        if is_sensitive && !endpoint.host().is_in_cluster() {
            let remedy = format!("use {}s", endpoint.scheme());
            faults.at(&*url.path, "credentials would leave the cluster unencrypted", remedy);
        }
    }
}

pub const INLINE_CREDENTIAL: Rule = Rule {
    id: "inline-credential",
    class: Class::Advice,
    summary: "A credential header holds no literal token",
    reason: "The value is seen by whoever can read the resource, the rendered ConfigMap or \
             LibreChat's log.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp', headers: {Authorization: Bearer abc123}}}",
        "{mode: external, external: {url: 'http://docs/mcp', headersSecretRef: {name: docs-auth}}}",
    ),
    checks: &[Check::Server(inline_credential)],
};

fn inline_credential(server: &Server, faults: &mut Faults) {
    for (name, value) in server.external.iter().flat_map(|external| &external.headers) {
        let is_literal = !(value.trim().is_empty() || value.contains("{{") || value.contains("${"));
        if is_literal && is_credential_name(name) {
            let remedy = "move it to a Secret, and name that in headersSecretRef";
            faults.at(entry(HEADERS, name), "this looks like a credential", remedy);
        }
    }
}

pub const HEADER_UNSENDABLE: Rule = Rule {
    id: "header-unsendable",
    class: Class::Advice,
    summary: "LibreChat can send each header",
    reason: "Its HTTP client fails on a value beyond Latin-1 and on the headers that it manages \
             itself. Over a websocket it sends no OAuth token.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp', headers: {X-Team: Zespół}}}",
        "{mode: external, external: {url: 'http://docs/mcp', headers: {X-Team: Zesp%C3%B3%C5%82}}}",
    ),
    checks: &[Check::Server(header_unsendable)],
};

fn header_unsendable(server: &Server, faults: &mut Faults) {
    const MANAGED: [&str; 5] =
        ["Content-Length", "Expect", "Keep-Alive", "Transfer-Encoding", "Upgrade"];
    let Some(external) = server.external else { return };
    for (name, value) in &external.headers {
        if MANAGED.iter().any(|managed| managed.eq_ignore_ascii_case(name)) {
            faults.at(entry(HEADERS, name), "every request with this header fails", "remove it");
        } else if value.contains(|c| c > '\u{ff}') {
            faults.at(entry(HEADERS, name), "a value beyond Latin-1 cannot be sent", "encode it");
        }
    }
    if server.interactive().is_some() && defaults::transport(external) == Transport::Websocket {
        faults.at(
            format!("{OAUTH}.interactive"),
            "LibreChat sends no token over a websocket",
            "connect by streamable-http or sse",
        );
    }
}

pub const OAUTH_ENDPOINTS_UNUSED: Rule = Rule {
    id: "oauth-endpoints-unused",
    class: Class::Advice,
    summary: "OAuth endpoints come with a client id",
    reason: "Without a client id LibreChat ignores the URLs, discovers the provider and registers \
             a client there.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: \
          {authorizationURL: 'https://sso.example.com/authorize', \
          tokenURL: 'https://sso.example.com/token'}}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: {}}}}",
    ),
    checks: &[Check::Server(oauth_endpoints_unused)],
};

fn oauth_endpoints_unused(server: &Server, faults: &mut Faults) {
    let Some(flow) = server.interactive().filter(|flow| flow.client_secret_ref.is_none()) else {
        return;
    };
    if flow.authorization_url.is_some() && flow.token_url.is_some() {
        faults.at(
            AUTHORIZATION_URL,
            "LibreChat ignores this and tokenURL without a client id",
            "name a Secret with the key client-id in clientSecretRef, or remove both URLs",
        );
    }
}

pub const INSTRUCTIONS_UNUSED: Rule = Rule {
    id: "instructions-unused",
    class: Class::Advice,
    summary: "serverInstructions: true is used only where LibreChat connects at its start",
    reason: "LibreChat fetches a server's own instructions only then, with no user. Text in the \
             spec always works.",
    example: Example::server(
        "{mode: external, serverInstructions: true, startup: false, external: {url: 'http://docs/mcp'}}",
        "{mode: external, serverInstructions: Search before you answer., startup: false, \
          external: {url: 'http://docs/mcp'}}",
    ),
    checks: &[Check::Server(instructions_unused)],
};

fn instructions_unused(server: &Server, faults: &mut Faults) {
    let wants_servers_own = match &server.spec.server_instructions {
        Some(Value::String(text)) => text.eq_ignore_ascii_case("true"),
        other => *other == Some(Value::Bool(true)),
    };
    if !wants_servers_own {
        return;
    }
    let obstacles = [
        ("startup: false", server.spec.startup == Some(false)),
        ("OAuth", server.has_oauth()),
        ("values that users enter", server.user_variables().next().is_some()),
        ("a placeholder", server.templates.iter().any(|text| !text.scan.names.is_empty())),
    ];
    let Some((obstacle, _)) = obstacles.into_iter().find(|(_, applies)| *applies) else { return };
    faults.at(
        "spec.serverInstructions",
        format!("LibreChat never fetches the instructions of a server with {obstacle}"),
        "write them out here",
    );
}

pub const DISPLAY_NAME: Rule = Rule {
    id: "display-name",
    class: Class::Advice,
    summary: "The display name is ASCII letters, digits and single spaces",
    reason: "LibreChat exits on most other characters, so they are rendered as spaces. Letters \
             beyond ASCII are kept, and LibreChat before 0.8.8-rc4 may refuse them.",
    example: Example::server(
        "{mode: external, displayName: Docs (EU), external: {url: 'http://docs/mcp'}}",
        "{mode: external, displayName: Docs EU, external: {url: 'http://docs/mcp'}}",
    ),
    checks: &[Check::Server(display_name)],
};

fn display_name(server: &Server, faults: &mut Faults) {
    let Some(written) = &server.spec.display_name else { return };
    let problem = match title(written) {
        None => "it has no letter or digit, so users see the server name".to_owned(),
        Some(shown) if !shown.is_ascii() => {
            format!("users see {}, which makes an older LibreChat exit", quoted(&shown))
        }
        Some(shown) if shown != *written => format!("users see {}", quoted(&shown)),
        Some(_) => return,
    };
    faults.at("spec.displayName", problem, "use ASCII letters, digits and single spaces");
}

pub const SERVER_NAME_LONG: Rule = Rule {
    id: "server-name-long",
    class: Class::Advice,
    summary: "The server name has at most 32 characters",
    reason: "Model providers refuse a request if one `<tool>_mcp_<server name>` is over 64 characters.",
    example: Example::server(
        "{mode: external, serverName: platform-infrastructure-documentation, \
          external: {url: 'http://docs/mcp'}}",
        "{mode: external, serverName: infra-docs, external: {url: 'http://docs/mcp'}}",
    ),
    checks: &[Check::Server(server_name_long)],
};

fn server_name_long(server: &Server, faults: &mut Faults) {
    let name = &server.server_name;
    if name.len() > 32 && server_name_problem(name).is_none() {
        let room = 64 - "_mcp_".len() - name.len();
        faults.at(
            server_name_field(server),
            format!("the server name leaves {room} characters for a tool's name"),
            "set a shorter spec.serverName",
        );
    }
}

pub const IN_CLUSTER_MISMATCH: Rule = Rule {
    id: "in-cluster-mismatch",
    class: Class::Advice,
    summary: "A private host is not marked inCluster: false",
    reason: "The mark contradicts the URL, so one of the two is probably left over from an edit.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs.team-a.svc/mcp', inCluster: false}}",
        "{mode: external, external: {url: 'http://docs.team-a.svc/mcp'}}",
    ),
    checks: &[Check::Server(in_cluster_mismatch)],
};

fn in_cluster_mismatch(server: &Server, faults: &mut Faults) {
    if server.external.is_some_and(|external| external.in_cluster == Some(false))
        && server.endpoint(URL).is_some_and(|endpoint| endpoint.host().is_in_cluster())
    {
        faults.at("spec.external.inCluster", "it is false, but the host is private", "remove it");
    }
}
