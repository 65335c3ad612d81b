//! Rules that depend on other objects. The caller looks those up and passes in the result.

use super::values::VALUE_INVALID;
use crate::{
    api::{ChatUiSpec, Unreadable},
    policy::{
        fault::Fault,
        finding::Finding,
        resolved::{Auth, Resolved},
        rule::{Class, Example, Given, Rule},
        secrets::uses::SecretUse,
        unwired::Unwired,
    },
    text::{printable, quoted},
};

pub const SECRET_ACCESS: Rule = Rule {
    id: "secret-access",
    class: Class::Security,
    summary: "The user who changes a spec has the get permission on every Secret that it \
              references",
    reason: "The Secret's values are sent to the spec's URL, so writing the spec amounts to \
             reading them. This rule is enforced in every admission mode, because only the webhook \
             knows who made the request. For a ChatUI it covers the Secret of `adminAPI`, whenever \
             that field or `deploymentRef` changes.",
    example: Example::server(
        "{mode: external, external: {url: 'http://docs/mcp', headersSecretRef: {name: payroll}}}",
        "{mode: external, external: {url: 'http://docs/mcp', headersSecretRef: {name: docs-auth}}}",
    )
    .given(Given::OnlySecret("docs-auth")),
    checks: &[],
};

/// The API server's answer to whether the requester may get a Secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SecretAccess {
    Allowed,
    Denied,
    /// The access review failed.
    Unknown,
}

pub fn secret_access(secret: &SecretUse, access: SecretAccess) -> Option<Finding> {
    let name = || quoted(secret.name);
    let fault = match access {
        SecretAccess::Allowed => return None,
        SecretAccess::Denied => Fault::new(
            format!("you do not have permission to get the Secret {}", name()),
            "ask for that permission, or ask someone who has it to make this change",
        ),
        SecretAccess::Unknown => Fault::new(
            format!("the check of your permission to get the Secret {} failed", name()),
            "try again",
        ),
    };
    Some(Finding::new(&SECRET_ACCESS, secret.field(), fault).with_secret(secret.name))
}

/// A spec that does not fit its type, so that no rule can run.
pub fn unreadable(Unreadable { path, problem }: &Unreadable) -> Finding {
    let fault =
        Fault::new(printable(problem), "`kubectl explain` shows which values the field accepts");
    Finding::new(&VALUE_INVALID, format!("spec{}", printable(path)), fault)
}

pub const REF_UNWIRED: Rule = Rule {
    id: "ref-unwired",
    class: Class::Advice,
    summary: "Every server in a ChatUI's mcpRefs can be added to the config",
    reason: "A server that cannot be added is left out, and the others still work. This is only a \
             warning, because GitOps tools apply objects in any order.",
    example: Example::chat_ui("{mcpRefs: [{name: dosc}]}", "{mcpRefs: [{name: docs}]}")
        .given(Given::OnlyServer("docs")),
    checks: &[],
};

/// The warning on `spec.mcpRefs[index]`.
pub fn ref_unwired(index: usize, name: &str, Unwired { reason, message }: &Unwired) -> Finding {
    let problem = format!("{} is left out ({})", quoted(name), reason.as_str());
    // A refusal's message has rule ids in it, which would look like findings on the ChatUI.
    let remedy = if reason.is_refusal() { "fix that MCPServer first" } else { message };
    Finding::new(&REF_UNWIRED, format!("spec.mcpRefs[{index}]"), Fault::new(problem, remedy))
}

pub const OAUTH_PROVIDER_UNLISTED: Rule = Rule {
    id: "oauth-provider-unlisted",
    class: Class::Advice,
    summary: "A ChatUI sets extraAllowedOrigins if one of its private servers uses OAuth discovery",
    reason: "Such a server often has a private provider too. The operator cannot know its address, \
             and LibreChat blocks it unless it is on the allowlist.",
    example: Example::chat_ui(
        "{mcpRefs: [{name: crm}], ingress: {host: chat.example.com}}",
        "{mcpRefs: [{name: crm}], ingress: {host: chat.example.com}, \
          librechat: {extraAllowedOrigins: ['https://sso.corp.internal']}}",
    )
    .given(Given::PrivateOAuthServer("crm")),
    checks: &[],
};

/// The warning on `spec.mcpRefs[index]`, which is wired.
pub fn unlisted_provider(index: usize, spec: &ChatUiSpec, server: &Resolved) -> Option<Finding> {
    let remote = server.remote().filter(|remote| remote.in_cluster)?;
    let Auth::Interactive(sign_in) = &remote.auth else { return None };
    (sign_in.endpoints.is_none() && spec.extra_allowed_origins().is_empty()).then(|| {
        let fault = Fault::new(
            "this server is private and uses OAuth discovery, and LibreChat will block its OAuth \
             provider if that is private too",
            "add the provider's origin to spec.librechat.extraAllowedOrigins",
        );
        Finding::new(&OAUTH_PROVIDER_UNLISTED, format!("spec.mcpRefs[{index}]"), fault)
    })
}
