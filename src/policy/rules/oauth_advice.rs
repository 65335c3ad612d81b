//! Warnings about OAuth settings that LibreChat loads but cannot use as written.

use crate::{
    librechat::placeholder,
    policy::{
        fault::{Fault, Faults},
        rule::{Check, Class, Example, Rule},
        subject::{AUTHORIZATION_URL, HEADERS, OAUTH, PROXY, Subject, Template, URL},
    },
};

pub const OAUTH_ENDPOINTS_UNUSED: Rule = Rule {
    id: "oauth-endpoints-unused",
    class: Class::Advice,
    summary: "OAuth endpoints are set only together with a client id",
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

fn oauth_endpoints_unused(server: &Subject, faults: &mut Faults) {
    let Some(flow) = server.interactive().filter(|flow| flow.client_secret_ref.is_none()) else {
        return;
    };
    if flow.authorization_url.is_some() && flow.token_url.is_some() {
        faults.at(
            AUTHORIZATION_URL,
            "without a client id, LibreChat ignores the authorization and token URLs",
            "set clientSecretRef to a Secret that has the key client-id, or remove both URLs",
        );
    }
}

pub const OAUTH_UNSUPPORTED: Rule = Rule {
    id: "oauth-unsupported",
    class: Class::Advice,
    summary: "The provider supports the authorization code grant with S256",
    reason: "That is LibreChat's only interactive flow. It has no client_credentials grant, and shows no \
             sign-in link for `plain` or for the response type `token`.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/mcp', \
          oauth: {interactive: {grantTypes: [client_credentials]}}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', \
          oauth: {interactive: {grantTypes: [authorization_code, refresh_token]}}}}",
    ),
    checks: &[Check::Server(oauth_unsupported)],
};

fn oauth_unsupported(server: &Subject, faults: &mut Faults) {
    let Some(flow) = server.interactive() else { return };
    for (field, listed, needed) in [
        ("grantTypes", &flow.grant_types, "authorization_code"),
        ("responseTypes", &flow.response_types, "code"),
        ("codeChallengeMethods", &flow.code_challenge_methods, "S256"),
    ] {
        if !listed.is_empty() && !listed.iter().any(|item| item == needed) {
            faults.at(
                format!("{OAUTH}.interactive.{field}"),
                format!("LibreChat signs users in only with `{needed}`, which is not listed"),
                "add it if the provider supports it, or else use apiKey or headersSecretRef",
            );
        }
    }
}

pub const OAUTH_HEADERS_SHARED: Rule = Rule {
    id: "oauth-headers-shared",
    class: Class::Advice,
    summary: "Headers for the OAuth provider are set only together with both endpoints and a \
              client id",
    reason: "Otherwise LibreChat discovers the provider by asking the MCP server, and sends it those headers too.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/mcp', \
          oauth: {interactive: {headersSecretRef: {name: sso}}}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: \
          {authorizationURL: 'https://sso.example.com/authorize', tokenURL: 'https://sso.example.com/token', \
          clientSecretRef: {name: docs-oauth}, headersSecretRef: {name: sso}}}}}",
    ),
    checks: &[Check::Server(oauth_headers_shared)],
};

fn oauth_headers_shared(server: &Subject, faults: &mut Faults) {
    let Some(flow) = server.interactive().filter(|flow| flow.headers_secret_ref.is_some()) else {
        return;
    };
    if flow.authorization_url.is_none()
        || flow.token_url.is_none()
        || flow.client_secret_ref.is_none()
    {
        faults.at(
            format!("{OAUTH}.interactive.headersSecretRef"),
            "with discovery, the MCP server also receives these headers",
            "set authorizationURL, tokenURL and clientSecretRef",
        );
    }
}

pub const OAUTH_PROXY_BYPASSED: Rule = Rule {
    id: "oauth-proxy-bypassed",
    class: Class::Advice,
    summary: "A server with interactive OAuth has no proxy",
    reason: "LibreChat sends only MCP requests through the proxy. Discovery and token requests go directly.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/mcp', proxy: 'http://egress:3128', \
          oauth: {interactive: {}}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: {}}}}",
    ),
    checks: &[Check::Server(oauth_proxy_bypassed)],
};

fn oauth_proxy_bypassed(server: &Subject, faults: &mut Faults) {
    let Some(external) = server.external.filter(|_| server.interactive().is_some()) else { return };
    let field = match (&external.proxy, &external.proxy_secret_ref) {
        (None, None) => return,
        (Some(_), _) => PROXY,
        (None, Some(_)) => "spec.external.proxySecretRef",
    };
    faults.at(
        field,
        "OAuth requests bypass this proxy",
        "make sure that LibreChat can reach the server and its provider directly",
    );
}

pub const BODY_PLACEHOLDER: Rule = Rule {
    id: "body-placeholder",
    class: Class::Advice,
    summary: "With OAuth, a {{LIBRECHAT_BODY_...}} placeholder is in requestHeaders and not in headers",
    reason: "Such a placeholder has a value only during a chat request. LibreChat lists a server's \
             tools outside of any chat, so it would find no tools.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: {}}, \
          headers: {X-Chat: '{{LIBRECHAT_BODY_CONVERSATIONID}}'}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: {}}, \
          requestHeaders: {X-Chat: '{{LIBRECHAT_BODY_CONVERSATIONID}}'}}}",
    ),
    checks: &[Check::Template(body_placeholder)],
};

fn body_placeholder(template: &Template, server: &Subject) -> Option<Fault> {
    template.scan.names.iter().find(|name| name.starts_with(placeholder::BODY_PREFIX))?;
    (server.interactive().is_some() && (template.path.starts_with(HEADERS) || template.path == URL))
        .then(|| {
            Fault::new(
                "this placeholder keeps LibreChat from listing the tools",
                "send it in spec.external.requestHeaders",
            )
        })
}

pub const OAUTH_ENTRA: Rule = Rule {
    id: "oauth-entra",
    class: Class::Advice,
    summary: "With Microsoft Entra ID, the `resource` parameter is off and the scopes include offline_access",
    reason: "Entra ID refuses a sign-in that has both `resource` and `scope`. Without \
             `offline_access` it issues no refresh token, so users must sign in again when theirs expires.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: \
          {authorizationURL: 'https://login.microsoftonline.com/common/oauth2/v2.0/authorize', \
          tokenURL: 'https://login.microsoftonline.com/common/oauth2/v2.0/token', \
          clientSecretRef: {name: docs}, scopes: [User.Read, offline_access]}}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', oauth: {interactive: \
          {authorizationURL: 'https://login.microsoftonline.com/common/oauth2/v2.0/authorize', \
          tokenURL: 'https://login.microsoftonline.com/common/oauth2/v2.0/token', \
          clientSecretRef: {name: docs}, scopes: [User.Read, offline_access], sendResourceParameter: false}}}}",
    ),
    checks: &[Check::Server(oauth_entra)],
};

fn oauth_entra(server: &Subject, faults: &mut Faults) {
    let Some((flow, url)) = server.interactive().zip(server.endpoint(AUTHORIZATION_URL)) else {
        return;
    };
    let is_entra =
        |host: &str| host.starts_with("login.microsoftonline.") || host.ends_with(".ciamlogin.com");
    // The older endpoint takes `resource` instead of scopes.
    if !url.host().name().is_some_and(is_entra) || !url.path().contains("/v2.0/") {
        return;
    }
    if flow.send_resource_parameter != Some(false) {
        let field = format!("{OAUTH}.interactive.sendResourceParameter");
        faults.at(field, "Entra ID refuses the `resource` parameter", "set this to false");
    }
    if !flow.scopes.is_empty() && !flow.scopes.iter().any(|scope| scope == "offline_access") {
        let field = format!("{OAUTH}.interactive.scopes");
        faults.at(field, "Entra ID will issue no refresh token", "add offline_access");
    }
}
