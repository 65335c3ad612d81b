//! The Secrets that a spec refers to.

use crate::{
    api::{ChatUiSpec, McpServerSpec, SecretKeyRef, SecretRef},
    policy::subject::SECRET_VARS,
    text::entry,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SecretUse<'a> {
    pub name: &'a str,
    pub key: Option<&'a str>,
    path: &'static str,
    /// Its key, if `path` is a map.
    variable: Option<&'a str>,
}

impl<'a> SecretUse<'a> {
    fn new(path: &'static str, name: &'a str, key: Option<&'a str>) -> Self {
        Self { name, key, path, variable: None }
    }

    /// The path of the reference, such as `spec.external.headersSecretRef`.
    pub fn field(&self) -> String {
        self.variable.map_or_else(|| self.path.into(), |name| entry(self.path, name))
    }
}

/// A ChatUI's login, if this edit changes which Secret is sent or where it goes. Any other edit,
/// such as blocking a server, must be possible without access to it.
pub fn login_use<'a>(spec: &'a ChatUiSpec, old: Option<&ChatUiSpec>) -> Option<SecretUse<'a>> {
    let is_unchanged = old.is_some_and(|old| {
        (old.admin_api(), old.deployment_ref()) == (spec.admin_api(), spec.deployment_ref())
    });
    let name = &spec.admin_api().filter(|_| !is_unchanged)?.credentials_secret_ref.name;
    Some(SecretUse::new("spec.librechat.adminAPI.credentialsSecretRef", name, None))
}

/// Every reference to a Secret, also in a block that the mode does not use.
pub fn secret_uses(spec: &McpServerSpec) -> Vec<SecretUse<'_>> {
    fn whole<'a>(field: &'static str, secret: &'a Option<SecretRef>) -> Option<SecretUse<'a>> {
        secret.as_ref().map(|secret| SecretUse::new(field, &secret.name, None))
    }
    fn keyed<'a>(field: &'static str, secret: &'a Option<SecretKeyRef>) -> Option<SecretUse<'a>> {
        secret.as_ref().map(|secret| SecretUse::new(field, &secret.name, Some(&secret.key)))
    }
    let mut uses = Vec::new();
    if let Some(external) = &spec.external {
        uses.extend(whole("spec.external.headersSecretRef", &external.headers_secret_ref));
        uses.extend(keyed("spec.external.proxySecretRef", &external.proxy_secret_ref));
        if let Some(key) = &external.api_key {
            uses.extend(keyed("spec.external.apiKey.secretRef", &key.secret_ref));
        }
        if let Some(flow) = external.oauth.as_ref().and_then(|oauth| oauth.interactive.as_ref()) {
            let (client, headers) = (&flow.client_secret_ref, &flow.headers_secret_ref);
            uses.extend(whole("spec.external.oauth.interactive.clientSecretRef", client));
            uses.extend(whole("spec.external.oauth.interactive.headersSecretRef", headers));
        }
    }
    if let Some(stdio) = &spec.stdio {
        uses.extend(whole("spec.stdio.envSecretRef", &stdio.env_secret_ref));
    }
    uses.extend(spec.secret_vars.iter().map(|(name, secret)| SecretUse {
        variable: Some(name),
        ..SecretUse::new(SECRET_VARS, &secret.name, Some(&secret.key))
    }));
    uses
}
