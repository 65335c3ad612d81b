//! Rules on what LibreChat expands: `${VAR}` from its environment, `{{NAME}}` from the user.

use crate::{
    librechat::placeholder,
    policy::{
        facts::Facts,
        fault::{Fault, Faults},
        rule::{Check, Class, Example, Given, Rule},
        subject::{Destination, OAUTH, PROXY, Server, Template, URL, UrlField},
    },
    text::{entry, nearest, quoted},
};

pub const PLACEHOLDER_UNKNOWN: Rule = Rule {
    id: "placeholder-unknown",
    class: Class::Spec,
    summary: "Every {{placeholder}} is built in or declared, and no stray braces surround it",
    reason: "LibreChat sends an unknown placeholder as it stands. It also expands in several \
             passes, so stray braces could assemble a placeholder that no rule has seen.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp', headers: {X-User: '{{user.id}}'}}}",
        "{mode: external, external: {url: 'http://docs/mcp', \
          headers: {X-User: '{{LIBRECHAT_USER_ID}}'}}}",
    ),
    checks: &[Check::Template(placeholder_unknown), Check::Server(reserved_variables)],
};

fn placeholder_unknown(template: &Template, server: &Server) -> Option<Fault> {
    /// Each template is compared with each known name, so a very large spec gets no suggestions.
    const MOST_COMPARISONS: usize = 2000;
    let known = || placeholder::built_in().chain(server.user_variables());
    let is_known = |name: &str| {
        server.spec.custom_user_vars.contains_key(name) || known().any(|known| known == name)
    };
    let braced = |name: &str| quoted(&format!("{{{{{name}}}}}"));
    if let Some(name) = template.scan.names.iter().find(|name| !is_known(name)) {
        let mut remedy = "declare it in spec.customUserVars, or use a known one".to_owned();
        if server.templates.len() * known().count() <= MOST_COMPARISONS {
            remedy += &format!(" such as {}", braced(nearest(name, known()).unwrap_or_default()));
        }
        return Some(Fault::new(format!("{} is no placeholder", braced(name)), remedy));
    }
    template.scan.has_loose_braces.then(|| {
        Fault::new(
            "stray braces could form a placeholder once LibreChat expands the text",
            "remove them, or put a space between them",
        )
    })
}

fn reserved_variables(server: &Server, faults: &mut Faults) {
    let names = server.spec.custom_user_vars.keys();
    for name in names.filter(|name| name.starts_with(placeholder::RESERVED_PREFIX)) {
        faults.at(
            entry("spec.customUserVars", name),
            "this name would let users overwrite LibreChat's own placeholders",
            "choose one that does not start with LIBRECHAT_",
        );
    }
}

pub const ENV_REFERENCE: Rule = Rule {
    id: "env-reference",
    class: Class::Security,
    summary: "No field that LibreChat expands holds ${",
    reason: "LibreChat fills `${NAME}` from its own environment, which holds its API keys and SSO \
             secret. In a URL it sends the value out when it starts, before anybody logs in.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.com/mcp?key=${OPENAI_API_KEY}'}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', \
          headersSecretRef: {name: docs-auth}}}",
    ),
    checks: &[Check::Url(variable_in_url), Check::Template(variable_in_text)],
};

fn variable_in_url(url: &UrlField, _: Facts) -> Option<Fault> {
    variable_in(url.text)
}

fn variable_in_text(template: &Template, _: &Server) -> Option<Fault> {
    variable_in(template.text).filter(|_| !template.is_url)
}

fn variable_in(text: &str) -> Option<Fault> {
    text.contains("${").then(|| {
        Fault::new(
            "`${...}` would be filled from LibreChat's environment",
            "write the value out, or keep it in a Secret that the spec names",
        )
    })
}

pub const TOKEN_FORWARDING: Rule = Rule {
    id: "token-forwarding",
    class: Class::Security,
    summary: "Users' SSO tokens go only to the PlatformConfig's security.tokenHosts",
    reason: "Whoever receives an OpenID or Graph token can act as that user. Both the server and \
             its proxy must be listed. Once the list is not empty, it also limits on-behalf-of servers.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.org/mcp', \
          headers: {Authorization: 'Bearer {{LIBRECHAT_OPENID_ACCESS_TOKEN}}'}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', \
          headers: {Authorization: 'Bearer {{LIBRECHAT_OPENID_ACCESS_TOKEN}}'}}}",
    )
    .given(Given::Settings("{security: {tokenHosts: ['*.example.com']}}")),
    checks: &[Check::Template(token_placeholder), Check::Server(exchanged_token)],
};

fn token_placeholder(template: &Template, server: &Server) -> Option<Fault> {
    template.scan.names.iter().find(|name| placeholder::TOKENS.contains(name))?;
    let receiver = match template.destination {
        Destination::Server => return unlisted_receiver(server),
        Destination::OAuthProvider => "the OAuth provider",
        Destination::Process => "a process, which can send it anywhere",
    };
    Some(Fault::new(
        format!("the user's SSO token would go to {receiver}"),
        "remove the placeholder",
    ))
}

fn exchanged_token(server: &Server, faults: &mut Faults) {
    let is_limited = !server.facts.settings.security.token_hosts.is_empty();
    if is_limited
        && server.on_behalf_of().is_some()
        && let Some(fault) = unlisted_receiver(server)
    {
        faults.add(format!("{OAUTH}.onBehalfOf"), fault);
    }
}

fn unlisted_receiver(server: &Server) -> Option<Fault> {
    if server.external?.proxy_secret_ref.is_some() {
        return Some(Fault::new(
            "the user's token would pass a proxy whose host is hidden in a Secret",
            "name the proxy in spec.external.proxy",
        ));
    }
    let listed = &server.facts.settings.security.token_hosts;
    let mut hosts = [URL, PROXY].into_iter().filter_map(|path| Some(server.endpoint(path)?.host()));
    let host = hosts.find(|host| !host.is_listed_in(listed))?;
    Some(Fault::new(
        format!("the user's token would go to {}", quoted(&host.to_string())),
        "have that host added to the PlatformConfig's security.tokenHosts",
    ))
}
