//! What a ChatUI offers its servers, and whether that meets a server's needs.

use std::collections::BTreeSet;

use super::{
    engine::check_url,
    facts::Facts,
    finding::Finding,
    resolved::{Auth, Resolved},
    rules::{is_ingress_host, is_public_url},
    subject,
    unwired::{Reason, Unwired},
};
use crate::{
    api::ChatUiSpec,
    endpoint::Endpoint,
    librechat::{self, Version, placeholder},
};

/// The valid parts of a ChatUI's spec. Audit mode admits invalid values, and they count as unset.
#[derive(Clone, Debug, PartialEq)]
pub struct Chat {
    public_url: Option<String>,
    declared_version: Option<Version>,
    /// From the tag of the Deployment's image.
    pub image_version: Option<Version>,
    has_sso: bool,
    has_tool_rules: bool,
    pub allows_native_tools: bool,
    pub extra_origins: Vec<Endpoint>,
    pub token_reuse: TokenReuse,
    /// The servers that release 0.1.0 wired with a token placeholder. It did not ask for `spec.sso`,
    /// and they may work.
    pub sso_exempt: BTreeSet<String>,
}

/// What LibreChat's Deployment says about `OPENID_REUSE_TOKENS`, which SSO tokens depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TokenReuse {
    /// We set it if a server needs it, or there is no Deployment to look at.
    #[default]
    Settable,
    /// The Deployment's owner has turned it on, so SSO is set up.
    EnabledByOwner,
    /// `OPENID_SCOPE` lacks `offline_access`, so turning it on could fail every SSO login.
    Unsafe,
}

impl Chat {
    pub fn new(spec: &ChatUiSpec, facts: Facts) -> Self {
        let origins = subject::extra_origins(spec).into_iter();
        let sound = origins.filter(|url| !check_url(url, facts).iter().any(Finding::is_error));
        let url = spec.public_url().filter(|url| is_public_url(url));
        let host = spec.ingress_host().filter(|host| is_ingress_host(host));
        Self {
            public_url: url
                .map(|url| url.trim_end_matches('/').to_owned())
                .or(host.map(|host| format!("https://{host}"))),
            declared_version: spec.version().and_then(Version::parse),
            image_version: None,
            has_sso: spec.has_sso(),
            has_tool_rules: spec.has_tool_rules(),
            allows_native_tools: facts.settings.security.allow_native_tools,
            extra_origins: sound.filter_map(|url| url.parsed.ok()).collect(),
            token_reuse: TokenReuse::default(),
            sso_exempt: BTreeSet::new(),
        }
    }

    /// LibreChat's `DOMAIN_SERVER`.
    pub fn public_url(&self) -> Option<String> {
        self.public_url.clone()
    }

    /// The version that titles must suit. An image's tag only ever makes them plainer: a tag may
    /// mislead, and LibreChat exits on a title that it does not take.
    pub fn title_version(&self) -> Option<Version> {
        self.declared_version.or(self.image_version.filter(|it| *it < Version::FULL_TITLES))
    }

    /// Where the OAuth provider sends a user back to, for an interactive server.
    pub fn callback_url(&self, server: &Resolved) -> Option<String> {
        let Auth::Interactive(_) = server.auth() else { return None };
        Some(librechat::callback_url(&self.public_url()?, &server.server_name))
    }

    /// Whether we must turn on `OPENID_REUSE_TOKENS` for this server.
    pub fn reuses_tokens_for(&self, server: &Resolved) -> bool {
        matches!(server.auth(), Auth::OnBehalfOf { .. })
            || (self.has_sso
                && !self.sso_exempt.contains(&server.server_name)
                && forwards_token(server))
    }

    pub(super) fn meets_needs_of(&self, server: &Resolved) -> Result<(), Unwired> {
        let has_tokens = self.has_sso
            || self.token_reuse == TokenReuse::EnabledByOwner
            || self.sso_exempt.contains(&server.server_name);
        match server.auth() {
            Auth::Interactive(_) if self.public_url.is_none() => Err(Unwired::new(
                Reason::IngressRequired,
                "interactive OAuth redirects users to LibreChat; set the ChatUI's \
                 spec.ingress.host to the name that they reach it under",
            )),
            Auth::OnBehalfOf { .. } if !self.has_sso => Err(Unwired::new(
                Reason::SsoRequired,
                "on-behalf-of OAuth exchanges the user's SSO token; set up LibreChat's OpenID \
                 login and the ChatUI's spec.sso.issuer",
            )),
            _ if !has_tokens && forwards_token(server) => Err(Unwired::new(
                Reason::SsoRequired,
                "a token placeholder stands for the user's SSO token; set up LibreChat's OpenID \
                 login and the ChatUI's spec.sso.issuer",
            )),
            _ if self.token_reuse == TokenReuse::Unsafe && self.reuses_tokens_for(server) => {
                Err(Unwired::new(
                    Reason::OfflineAccessRequired,
                    "it needs OPENID_REUSE_TOKENS, which can fail every SSO login unless the \
                     provider issues refresh tokens; add offline_access to the Deployment's \
                     OPENID_SCOPE, or set OPENID_REUSE_TOKENS=true there yourself",
                ))
            }
            _ if server.tools.has_rules() && !self.has_tool_rules => Err(Unwired::new(
                Reason::ToolRulesDisabled,
                "it has spec.tools.deny or ask, which this ChatUI would not enforce; set the \
                 ChatUI's spec.librechat.toolRules to true",
            )),
            _ => self.is_new_enough_for(server),
        }
    }

    /// An older LibreChat would ignore these keys, and run the server without them.
    fn is_new_enough_for(&self, server: &Resolved) -> Result<(), Unwired> {
        let Some(version) = self.declared_version.or(self.image_version) else { return Ok(()) };
        let has_request_headers = server.remote().is_some_and(|it| !it.request_headers.is_empty());
        let features = [
            (has_request_headers, "spec.external.requestHeaders", Version::REQUEST_HEADERS),
            (server.tools.has_rules(), "spec.tools.deny or ask", Version::TOOL_APPROVAL),
            (
                matches!(server.auth(), Auth::OnBehalfOf { .. }),
                "on-behalf-of OAuth",
                Version::ON_BEHALF_OF,
            ),
        ];
        let lacking = features.into_iter().find(|(is_used, _, since)| *is_used && version < *since);
        let Some((_, feature, since)) = lacking else { return Ok(()) };
        let message = format!(
            "{feature} needs LibreChat {since}, and this one is {version}; upgrade it, or say what \
             it is in the ChatUI's spec.librechat.version"
        );
        Err(Unwired::new(Reason::LibreChatTooOld, message))
    }
}

fn forwards_token(server: &Resolved) -> bool {
    server.remote().is_some_and(|remote| {
        let headers =
            remote.headers.values().chain(remote.request_headers.values()).map(String::as_str);
        headers.chain([remote.endpoint.as_str()]).any(placeholder::holds_token)
    })
}
