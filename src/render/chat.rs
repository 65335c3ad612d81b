//! The settings of a ChatUI that show in its servers' entries.

use crate::{
    api::ChatUiSpec,
    librechat::{self, Version},
    policy::{Auth, Resolved, is_ingress_host, is_public_url},
};

/// Audit mode admits invalid values, and they count as unset.
#[derive(Clone, Debug, Default)]
pub struct Chat {
    /// LibreChat's `DOMAIN_SERVER`.
    pub public_url: Option<String>,
    pub has_sso: bool,
    declared_version: Option<Version>,
    image_version: Option<Version>,
}

impl Chat {
    pub fn new(spec: &ChatUiSpec, image_version: Option<Version>) -> Self {
        let url = spec.public_url().filter(|url| is_public_url(url));
        let host = spec.ingress_host().filter(|host| is_ingress_host(host));
        Self {
            public_url: url
                .map(|url| url.trim_end_matches('/').to_owned())
                .or(host.map(|host| format!("https://{host}"))),
            has_sso: spec.has_sso(),
            declared_version: spec.version().and_then(Version::parse),
            image_version,
        }
    }

    pub fn version(&self) -> Option<Version> {
        self.declared_version.or(self.image_version)
    }

    /// The version that titles must suit. An image's tag only ever makes them plainer: a tag may
    /// mislead, and LibreChat exits on a title that it does not take.
    pub fn title_version(&self) -> Option<Version> {
        self.declared_version.or(self.image_version.filter(|it| *it < Version::FULL_TITLES))
    }

    /// Where the OAuth provider sends a user back to, for an interactive server.
    pub fn callback_url(&self, server: &Resolved) -> Option<String> {
        let Auth::Interactive(_) = server.auth() else { return None };
        Some(librechat::callback_url(self.public_url.as_ref()?, &server.server_name))
    }

    /// Whether we must turn on `OPENID_REUSE_TOKENS` for this server.
    pub fn reuses_tokens_for(&self, server: &Resolved) -> bool {
        matches!(server.auth(), Auth::OnBehalfOf { .. })
            || (self.has_sso && server.forwards_token())
    }
}
