//! Which of a ChatUI's references can be wired, and why the others cannot.

use std::collections::{BTreeMap, btree_map::Entry};

use super::{
    engine::check_url,
    facts::Facts,
    finding::Finding,
    resolved::{Auth, Resolved},
    rules::is_ingress_host,
    subject,
    unwired::{Reason, Unwired},
};
use crate::{api::ChatUiSpec, endpoint::Endpoint, librechat, text::quoted};

/// The valid parts of a ChatUI's spec. Audit mode admits invalid values, and they count as unset.
#[derive(Clone, Debug, PartialEq)]
pub struct Chat {
    ingress_host: Option<String>,
    has_sso: bool,
    has_tool_rules: bool,
    pub allows_native_tools: bool,
    pub extra_origins: Vec<Endpoint>,
}

impl Chat {
    pub fn new(spec: &ChatUiSpec, facts: Facts) -> Self {
        let origins = subject::extra_origins(spec).into_iter();
        let sound = origins.filter(|url| !check_url(url, facts).iter().any(Finding::is_error));
        Self {
            ingress_host: spec.ingress_host().filter(|h| is_ingress_host(h)).map(str::to_owned),
            has_sso: spec.has_sso(),
            has_tool_rules: spec.has_tool_rules(),
            allows_native_tools: facts.settings.security.allow_native_tools,
            extra_origins: sound.filter_map(|url| url.parsed.ok()).collect(),
        }
    }

    /// LibreChat's `DOMAIN_SERVER`.
    pub fn public_url(&self) -> Option<String> {
        self.ingress_host.as_ref().map(|host| format!("https://{host}"))
    }

    /// Where the OAuth provider sends a user back to, for an interactive server.
    pub fn callback_url(&self, server: &Resolved) -> Option<String> {
        let Auth::Interactive(_) = server.auth() else { return None };
        Some(librechat::callback_url(&self.public_url()?, &server.server_name))
    }

    fn meets_needs_of(&self, server: &Resolved) -> Result<(), Unwired> {
        match server.auth() {
            Auth::Interactive(_) if self.ingress_host.is_none() => Err(Unwired::new(
                Reason::IngressRequired,
                "interactive OAuth redirects users to LibreChat; set the ChatUI's \
                 spec.ingress.host to the name that they reach it under",
            )),
            Auth::OnBehalfOf { .. } if !self.has_sso => Err(Unwired::new(
                Reason::SsoRequired,
                "on-behalf-of OAuth exchanges the user's SSO token; set up LibreChat's OpenID \
                 login and the ChatUI's spec.sso.issuer",
            )),
            _ if server.tools.has_rules() && !self.has_tool_rules => Err(Unwired::new(
                Reason::ToolRulesDisabled,
                "it has spec.tools.deny or ask, which this ChatUI would not enforce; set the \
                 ChatUI's spec.librechat.toolRules to true",
            )),
            _ => Ok(()),
        }
    }
}

/// One result for each of `spec.mcpRefs`, in order. `find` gives the verdict on an MCPServer of the
/// ChatUI's namespace, if it exists.
pub fn wire(
    spec: &ChatUiSpec,
    chat: &Chat,
    mut find: impl FnMut(&str) -> Option<Result<Resolved, Unwired>>,
) -> Vec<Result<Resolved, Unwired>> {
    // LibreChat files users' keys and tokens under the server name. So a server holds its name even
    // while it is refused or waiting, or a later one would receive them.
    let mut holders = BTreeMap::new();
    let mut wire_one = |name: &str, server: Option<Result<Resolved, Unwired>>| {
        let server = server.unwrap_or_else(|| {
            let message =
                format!("there is no MCPServer {}; create it, or drop the reference", quoted(name));
            Err(Unwired::new(Reason::ServerNotFound, message))
        });
        if let Err(Unwired { server_name: Some(held), .. }) = &server {
            holders.entry(held.clone()).or_insert_with(|| quoted(name));
        }
        let server = server?;
        match holders.entry(server.server_name.clone()) {
            Entry::Vacant(free) => free.insert(quoted(name)),
            Entry::Occupied(held) => {
                let (key, holder) = (quoted(held.key()), held.get());
                let message = format!(
                    "the earlier reference {holder} has the server name {key}; set spec.serverName \
                     on one of the two"
                );
                return Err(Unwired::new(Reason::DuplicateServerName, message));
            }
        };
        chat.meets_needs_of(&server).map(|()| server)
    };
    spec.mcp_refs.iter().map(|reference| wire_one(&reference.name, find(&reference.name))).collect()
}
