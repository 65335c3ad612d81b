//! Warnings about credentials that others could read.

use crate::{
    detector,
    endpoint::after_origin,
    librechat::placeholder,
    policy::{
        fault::{Fault, Faults},
        rule::{Check, Class, Example, Rule},
        sent_texts::{Slot, sent_texts},
        subject::{HEADERS, Role, Subject, Template, URL, headers_of},
    },
};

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

fn plaintext_credentials(server: &Subject, faults: &mut Faults) {
    let Some(external) = server.external else { return };
    let has_credentials = || {
        external.headers_secret_ref.is_some()
            || external.api_key.is_some()
            || external.oauth.is_some()
            || headers_of(external).any(|(_, name, _)| detector::is_credential_name(name))
            || !detector::find(Slot::Url.context(), &external.url).is_empty()
            || server.placeholders().any(|name| {
                let variable = server.spec.custom_user_vars.get(name);
                variable.is_some_and(|variable| variable.sensitive != Some(false))
                    || placeholder::TOKENS.contains(&name)
                    || server.is_secret_var(name)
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
    summary: "No URL, header, argument or environment variable contains a literal credential",
    reason: "Anyone who can read the resource, the rendered ConfigMap or LibreChat's log can see \
             the value.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp', headers: {Authorization: Bearer abc123}}}",
        "{mode: external, external: {url: 'http://docs/mcp', headersSecretRef: {name: docs-auth}}}",
    ),
    checks: &[Check::Server(inline_credential)],
};

fn inline_credential(server: &Subject, faults: &mut Faults) {
    const PROBLEM: &str = "this looks like a credential";
    const AS_VARIABLE: &str =
        "move it to a Secret, reference the Secret in spec.secretVars, and write `{{NAME}}` here";
    for (slot, text) in sent_texts(server) {
        if !detector::find(slot.context(), text).is_empty() {
            let remedy = match slot {
                _ if text.contains("{{") => AS_VARIABLE,
                Slot::Header { map: HEADERS, .. } => {
                    "move it to a Secret, and reference the Secret in headersSecretRef"
                }
                Slot::Variable(_) => {
                    "move it to a Secret, and reference the Secret in envSecretRef"
                }
                _ => AS_VARIABLE,
            };
            faults.at(slot.path(), PROBLEM, remedy);
        }
    }
    let has_one = |text| !detector::find(detector::Context::Text, text).is_empty();
    if server.stdio.is_some_and(|stdio| has_one(&stdio.command)) {
        faults.at(
            "spec.stdio.command",
            PROBLEM,
            "move it to a Secret, and reference the Secret in envSecretRef",
        );
    }
    for url in
        server.urls.iter().filter(|url| url.role == Role::OAuth && has_one(after_origin(url.text)))
    {
        faults.at(
            &*url.path,
            PROBLEM,
            "move it to the Secret that clientSecretRef or headersSecretRef references",
        );
    }
}

pub const SECRET_IN_PATH: Rule = Rule {
    id: "secret-in-path",
    class: Class::Advice,
    summary: "No secret is in the path of the server's URL",
    reason: "LibreChat writes the path to its log, and shows it to users during OAuth. It does not log the query.",
    example: Example::server(
        "{mode: external, secretVars: {KEY: {name: docs, key: token}}, external: {url: 'https://docs.example.com/{{KEY}}/mcp'}}",
        "{mode: external, secretVars: {KEY: {name: docs, key: token}}, external: {url: 'https://docs.example.com/mcp?key={{KEY}}'}}",
    ),
    checks: &[Check::Template(secret_in_path)],
};

fn secret_in_path(template: &Template, server: &Subject) -> Option<Fault> {
    let path = template.text.split(['?', '#']).next().filter(|_| template.path == URL)?;
    let is_secret = |name: &&str| server.is_secret_var(name) && !detector::is_id_variable(name);
    placeholder::scan(path).names.into_iter().find(is_secret)?;
    Some(Fault::new(
        "LibreChat will log the secret in this path",
        "send it in the query or a header if the server supports that, or restrict access to \
         LibreChat's log",
    ))
}
