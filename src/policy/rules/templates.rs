//! Rules on what LibreChat expands: `${VAR}` from its environment, `{{NAME}}` from the user.

use crate::{
    librechat::placeholder,
    policy::{
        facts::Facts,
        fault::{Fault, Faults},
        rule::{Check, Class, Example, Given, Rule},
        secrets::vars::would_not_expand,
        subject::{Destination, OAUTH, PROXY, SECRET_VARS, Subject, Template, URL, UrlField},
    },
    text::{entry, nearest, quoted},
};

pub const PLACEHOLDER_UNKNOWN: Rule = Rule {
    id: "placeholder-unknown",
    class: Class::Spec,
    summary: "Every {{placeholder}} is built in or declared, and no stray braces surround it",
    reason: "LibreChat sends an unknown placeholder as literal text. It also expands in several \
             passes, so stray braces could form a new placeholder that no rule has checked.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp', headers: {X-User: '{{user.id}}'}}}",
        "{mode: external, external: {url: 'http://docs/mcp', \
          headers: {X-User: '{{LIBRECHAT_USER_ID}}'}}}",
    ),
    checks: &[Check::Template(placeholder_unknown), Check::Server(reserved_variables)],
};

fn placeholder_unknown(template: &Template, server: &Subject) -> Option<Fault> {
    /// Each template is compared with each known name, so a very large spec gets no suggestions.
    const MAX_COMPARISONS: usize = 2000;
    // LibreChat does not know secretVars, and we fill them in only where the server receives them.
    let takes_secrets = template.destination != Destination::OAuthProvider;
    let secrets =
        || server.spec.secret_vars.keys().map(String::as_str).filter(move |_| takes_secrets);
    let known = || placeholder::built_in().chain(server.user_variables()).chain(secrets());
    let is_known = |name: &str| {
        server.spec.custom_user_vars.contains_key(name) || known().any(|known| known == name)
    };
    let braced = |name: &str| quoted(&format!("{{{{{name}}}}}"));
    if let Some(name) = template.scan.names.iter().find(|name| !is_known(name)) {
        if server.is_secret_var(name) {
            let remedy = "use clientSecretRef or the flow's headersSecretRef";
            return Some(Fault::new("secretVars cannot be used in OAuth settings", remedy));
        }
        let mut remedy =
            "declare it in spec.customUserVars or spec.secretVars, or use a known placeholder"
                .to_owned();
        if server.templates.len() * known().count() <= MAX_COMPARISONS {
            remedy += &format!(" such as {}", braced(nearest(name, known()).unwrap_or_default()));
        }
        return Some(Fault::new(format!("{} is not a known placeholder", braced(name)), remedy));
    }
    template.scan.has_loose_braces.then(|| {
        Fault::new(
            "stray braces could form a placeholder once LibreChat expands the text",
            "remove them, or put a space between them",
        )
    })
}

fn reserved_variables(server: &Subject, faults: &mut Faults) {
    let names = server.spec.custom_user_vars.keys();
    for name in names.filter(|name| name.starts_with(placeholder::RESERVED_PREFIX)) {
        faults.at(
            entry("spec.customUserVars", name),
            "this name would let users overwrite LibreChat's own placeholders",
            "choose a name that does not start with LIBRECHAT_",
        );
    }
}

pub const SECRET_VAR: Rule = Rule {
    id: "secret-var",
    class: Class::Spec,
    summary: "Each secretVars entry has a valid, unique name, and is used where LibreChat can send \
              it",
    reason: "The operator passes each value to LibreChat as a `${VARIABLE}`. LibreChat does not \
             expand a string that starts with such a variable, has another placeholder and ends \
             with `}`. It also never sends the fragment of a URL.",
    example: Example::server(
        "{mode: external, secretVars: {KEY: {name: docs, key: token}}, external: \
          {url: 'http://docs/mcp', headers: {X-Key: '{{KEY}}:{{LIBRECHAT_USER_ID}}'}}}",
        "{mode: external, secretVars: {KEY: {name: docs, key: token}}, external: \
          {url: 'http://docs/mcp', headers: {X-Key: '{{LIBRECHAT_USER_ID}}:{{KEY}}'}}}",
    ),
    checks: &[Check::Server(secret_var_names), Check::Template(secret_var_position)],
};

fn secret_var_names(server: &Subject, faults: &mut Faults) {
    for name in server.spec.secret_vars.keys() {
        let is_word = name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-.".contains(&b));
        let (problem, remedy) = if name.is_empty() || !is_word {
            ("this is not a valid variable name", "use letters, digits and underscores")
        } else if name.starts_with(placeholder::RESERVED_PREFIX) {
            (
                "the prefix LIBRECHAT_ is reserved for LibreChat's own placeholders",
                "choose another name",
            )
        } else if server.user_variables().any(|other| other == name) {
            ("a variable that users enter has the same name", "rename one of the two")
        } else {
            continue;
        };
        faults.at(entry(SECRET_VARS, name), problem, remedy);
    }
}

fn secret_var_position(template: &Template, server: &Subject) -> Option<Fault> {
    let is_secret = |name: &str| server.is_secret_var(name);
    let names = &template.scan.names;
    names.iter().find(|name| is_secret(name))?;
    if template.is_url {
        let (_, fragment) = template.text.split_once('#')?;
        placeholder::scan(fragment).names.into_iter().find(|name| is_secret(name))?;
        return Some(Fault::new(
            "the part of a URL after `#` is never sent to the server",
            "move the secret to the query",
        ));
    }
    // Without a placeholder of LibreChat's, the whole text goes into one variable.
    (!names.iter().all(|name| is_secret(name)) && would_not_expand(template.text, is_secret)).then(
        || {
            Fault::new(
                "LibreChat cannot expand a value that starts with a secret, contains one of \
                 LibreChat's placeholders and ends with `}`",
                "put some text before the secret or at the end, or use two headers or variables",
            )
        },
    )
}

pub const ENV_REFERENCE: Rule = Rule {
    id: "env-reference",
    class: Class::Security,
    summary: "No field that LibreChat expands contains a ${VAR} reference",
    reason: "LibreChat replaces `${NAME}` with a variable from its own environment, which contains \
             its API keys and SSO secret. If the reference is in a URL, LibreChat sends the value \
             to that server at startup, before anyone logs in.",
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

fn variable_in_text(template: &Template, _: &Subject) -> Option<Fault> {
    variable_in(template.text).filter(|_| !template.is_url)
}

fn variable_in(text: &str) -> Option<Fault> {
    text.contains("${").then(|| {
        Fault::new(
            "`${...}` would be expanded from LibreChat's own environment",
            "for a secret, write `{{NAME}}` and declare it in spec.secretVars, and otherwise write \
             the literal value",
        )
    })
}

pub const TOKEN_FORWARDING: Rule = Rule {
    id: "token-forwarding",
    class: Class::Security,
    summary: "Users' SSO tokens are sent only to hosts in the PlatformConfig's security.tokenHosts",
    reason: "Whoever receives an OpenID or Graph token can act as that user. Both the server and \
             its proxy must be listed. If the list is not empty, servers that use on-behalf-of \
             OAuth must also be on it.",
    example: Example::server(
        "{mode: external, external: {url: 'https://docs.example.org/mcp', \
          headers: {Authorization: 'Bearer {{LIBRECHAT_OPENID_ACCESS_TOKEN}}'}}}",
        "{mode: external, external: {url: 'https://docs.example.com/mcp', \
          headers: {Authorization: 'Bearer {{LIBRECHAT_OPENID_ACCESS_TOKEN}}'}}}",
    )
    .given(Given::Settings("{security: {tokenHosts: ['*.example.com']}}")),
    checks: &[Check::Template(token_placeholder), Check::Server(exchanged_token)],
};

fn token_placeholder(template: &Template, server: &Subject) -> Option<Fault> {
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

fn exchanged_token(server: &Subject, faults: &mut Faults) {
    let is_limited = !server.facts.settings.security.token_hosts.is_empty();
    if is_limited
        && server.on_behalf_of().is_some()
        && let Some(fault) = unlisted_receiver(server)
    {
        faults.add(format!("{OAUTH}.onBehalfOf"), fault);
    }
}

fn unlisted_receiver(server: &Subject) -> Option<Fault> {
    if server.external?.proxy_secret_ref.is_some() {
        return Some(Fault::new(
            "the user's token would pass through a proxy whose host is in a Secret and cannot be \
             checked",
            "put the proxy's URL in spec.external.proxy",
        ));
    }
    let listed = &server.facts.settings.security.token_hosts;
    let mut hosts = [URL, PROXY].into_iter().filter_map(|path| Some(server.endpoint(path)?.host()));
    let host = hosts.find(|host| !host.is_listed_in(listed))?;
    Some(Fault::new(
        format!("the user's token would go to {}", quoted(&host.to_string())),
        "ask a cluster admin to add that host to the PlatformConfig's security.tokenHosts",
    ))
}
