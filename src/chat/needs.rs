//! Whether a ChatUI offers what a server needs.

use crate::{
    api::ChatUiSpec,
    librechat::Version,
    policy::{Auth, Facts, Reason, Resolved, Unwired},
    render::{Chat, deployment::TokenReuse},
    text::quoted,
};

pub(super) struct Offer<'a> {
    pub spec: &'a ChatUiSpec,
    pub chat: &'a Chat,
    /// `None` if the Deployment or its variables have not been read.
    pub token_reuse: Option<TokenReuse>,
}

/// A server that the rules accept, and how it joins the ChatUI.
#[derive(Clone, Copy)]
pub(super) struct Needs<'a> {
    pub server: &'a Resolved,
    pub is_attached: bool,
    pub has_audience: bool,
}

impl Offer<'_> {
    pub fn meets(&self, needs: Needs) -> Result<(), Unwired> {
        let (server, has_sso) = (needs.server, self.chat.has_sso);
        let has_tokens =
            has_sso || matches!(self.token_reuse, None | Some(TokenReuse::EnabledByOwner));
        let (reason, message) = match server.auth() {
            Auth::Interactive(_) if self.chat.public_url.is_none() => (
                Reason::IngressRequired,
                "interactive OAuth redirects users to LibreChat; set the ChatUI's \
                 spec.ingress.host to the name that they reach it under",
            ),
            Auth::OnBehalfOf { .. } if !has_sso => (
                Reason::SsoRequired,
                "on-behalf-of OAuth exchanges the user's SSO token; set up LibreChat's OpenID \
                 login and the ChatUI's spec.sso.issuer",
            ),
            _ if !has_tokens && server.forwards_token() => (
                Reason::SsoRequired,
                "a token placeholder stands for the user's SSO token; set up LibreChat's OpenID \
                 login and the ChatUI's spec.sso.issuer",
            ),
            _ if self.token_reuse == Some(TokenReuse::Unsafe)
                && self.chat.reuses_tokens_for(server) =>
            {
                (
                    Reason::OfflineAccessRequired,
                    "it needs OPENID_REUSE_TOKENS, which can fail every SSO login unless the provider \
                 issues refresh tokens; add offline_access to the Deployment's OPENID_SCOPE, or \
                 set OPENID_REUSE_TOKENS=true there yourself",
                )
            }
            _ if server.tools.has_rules() && !self.spec.has_tool_rules() => (
                Reason::ToolRulesDisabled,
                "it has spec.tools.deny or ask, which this ChatUI would not enforce; set the \
                 ChatUI's spec.librechat.toolRules to true",
            ),
            _ if needs.has_audience
                && self.spec.admin_api().and(self.spec.deployment_ref()).is_none() =>
            {
                (
                    Reason::AdminApiRequired,
                    "an audience is set through the admin API of LibreChat's pods; set the ChatUI's \
                 spec.librechat.adminAPI and deploymentRef",
                )
            }
            _ => return self.is_new_enough_for(needs),
        };
        Err(Unwired::new(reason, message))
    }

    /// An older LibreChat would ignore these keys, and run the server without them.
    fn is_new_enough_for(
        &self,
        Needs { server, is_attached, has_audience }: Needs,
    ) -> Result<(), Unwired> {
        let Some(version) = self.chat.version() else { return Ok(()) };
        let has_request_headers = server.remote().is_some_and(|it| !it.request_headers.is_empty());
        let features = [
            (has_request_headers, "spec.external.requestHeaders", Version::REQUEST_HEADERS),
            (server.tools.has_rules(), "spec.tools.deny or ask", Version::TOOL_APPROVAL),
            (has_audience, "spec.audience", Version::AUDIENCES),
            (
                matches!(server.auth(), Auth::OnBehalfOf { .. }),
                "on-behalf-of OAuth",
                Version::ON_BEHALF_OF,
            ),
            (is_attached, "an attached server", Version::ALLOWED_ADDRESSES),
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

/// What only an attached server is refused for.
pub(super) fn check_attachable(server: &Resolved, facts: Facts) -> Result<(), Unwired> {
    let Some(remote) = server.remote() else {
        return Err(Unwired::new(
            Reason::StdioNotAttachable,
            "a stdio server would run inside the shared LibreChat's pod; run it as a Service in \
             this namespace, and use mode external",
        ));
    };
    // The rule `token-forwarding` has checked the hosts against a list that is not empty. For a
    // listed server an empty one allows any host, because its ChatUI's admin chose it.
    if matches!(remote.auth, Auth::OnBehalfOf { .. })
        && facts.settings.security.token_hosts.is_empty()
    {
        let message = format!(
            "on-behalf-of OAuth would send users' tokens to {}; have that host added to the \
             PlatformConfig's security.tokenHosts",
            quoted(&remote.endpoint.host().to_string())
        );
        return Err(Unwired::new(Reason::TokenHostRequired, message));
    }
    Ok(())
}
