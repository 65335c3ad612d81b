//! Each key of an entry of `mcpServers`, with the field of an MCPServer that it corresponds to.
//!
//! `render` and `import` copy a plain key without knowing it by name. The keys' types are in
//! LibreChat's own schema.

use std::{collections::BTreeMap, sync::LazyLock};

use serde_json::Value;

pub struct Field {
    /// A path in the entry.
    pub key: &'static str,
    /// A path in the spec.
    pub path: &'static str,
    /// Whether the value is the same in both places. `render` and `import` convert the others.
    pub is_plain: bool,
}

const fn plain(key: &'static str, path: &'static str) -> Field {
    Field { key, path, is_plain: true }
}

const fn converted(key: &'static str, path: &'static str) -> Field {
    Field { key, path, is_plain: false }
}

/// In the order in which the keys are rendered. Reordering them restarts every LibreChat.
#[rustfmt::skip]
pub static FIELDS: &[Field] = &[
    converted("type", "external.type"),
    converted("url", "external.url"),
    converted("proxy", "external.proxy"),
    converted("headers", "external.headers"),
    converted("requestHeaders", "external.requestHeaders"),
    converted("apiKey", "external.apiKey"),
    converted("apiKey.custom_header", "external.apiKey.customHeader"),
    converted("requiresOAuth", "external.oauth"),
    converted("oauth", "external.oauth.interactive"),
    converted("oauth.authorization_url", "external.oauth.interactive.authorizationURL"),
    converted("oauth.token_url", "external.oauth.interactive.tokenURL"),
    converted("oauth.revocation_endpoint", "external.oauth.interactive.revocationURL"),
    converted("oauth.client_id", "external.oauth.interactive.clientSecretRef"),
    converted("oauth.client_secret", "external.oauth.interactive.clientSecretRef"),
    converted("oauth.redirect_uri", "external.oauth.interactive"),
    converted("oauth.scope", "external.oauth.interactive.scopes"),
    converted("oauth.token_exchange_method", "external.oauth.interactive.tokenExchangeMethod"),
    converted("oauth.audience", "external.oauth.interactive.audience"),
    plain("oauth.skip_code_challenge_check", "external.oauth.interactive.skipCodeChallengeCheck"),
    plain("oauth.send_resource_parameter", "external.oauth.interactive.sendResourceParameter"),
    plain("oauth.grant_types_supported", "external.oauth.interactive.grantTypes"),
    plain("oauth.response_types_supported", "external.oauth.interactive.responseTypes"),
    plain("oauth.code_challenge_methods_supported", "external.oauth.interactive.codeChallengeMethods"),
    plain("oauth.token_endpoint_auth_methods_supported", "external.oauth.interactive.tokenEndpointAuthMethods"),
    plain("oauth.revocation_endpoint_auth_methods_supported", "external.oauth.interactive.revocationEndpointAuthMethods"),
    plain("oauth.forward_audience_on_refresh", "external.oauth.interactive.forwardAudienceOnRefresh"),
    converted("oauth_headers", "external.oauth.interactive.headersSecretRef"),
    plain("oauthRefreshCoordination", "external.oauth.interactive.refreshCoordination"),
    plain("oauthRefreshWaitTimeout", "external.oauth.interactive.refreshWaitTimeoutMs"),
    plain("oauthPersistenceWaitTimeout", "external.oauth.interactive.persistenceWaitTimeoutMs"),
    plain("oauthPrompt", "external.oauth.interactive.prompt"),
    plain("oauthToolCatalog", "external.oauth.interactive.toolCatalog"),
    converted("obo", "external.oauth.onBehalfOf"),
    plain("sseReadTimeout", "external.sseReadTimeoutMs"),
    plain("command", "stdio.command"),
    converted("args", "stdio.args"),
    plain("cwd", "stdio.cwd"),
    converted("env", "stdio.env"),
    plain("stderr", "stdio.stderr"),
    converted("title", "displayName"),
    plain("description", "description"),
    plain("iconPath", "iconPath"),
    plain("timeout", "external.timeoutMs"),
    plain("timeout", "stdio.timeoutMs"),
    plain("initTimeout", "external.initTimeoutMs"),
    plain("initTimeout", "stdio.initTimeoutMs"),
    plain("startup", "startup"),
    plain("chatMenu", "chatMenu"),
    converted("customUserVars", "customUserVars"),
    plain("serverInstructions", "serverInstructions"),
];

/// The keys in which LibreChat expands `${VAR}` and `{{placeholders}}`.
pub const EXPANDED: [&str; 8] =
    ["url", "headers", "requestHeaders", "oauth", "oauth_headers", "apiKey", "args", "env"];

/// The value at a path such as `oauth.scope`, unless it is missing or null.
pub fn get<'a>(root: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(root, |value, key| value.get(key)).filter(|value| !value.is_null())
}

/// The value of each plain key that a spec sets.
pub fn plain_values(spec: &Value) -> BTreeMap<&'static str, Value> {
    /// Grouped by the spec's blocks, so that each block is looked up once.
    static BLOCKS: LazyLock<BTreeMap<&str, Vec<(&str, &str)>>> = LazyLock::new(|| {
        let mut blocks = BTreeMap::<_, Vec<_>>::new();
        for Field { key, path, .. } in FIELDS.iter().filter(|field| field.is_plain) {
            let (block, name) = path.rsplit_once('.').unwrap_or(("", path));
            blocks.entry(block).or_default().push((name, *key));
        }
        blocks
    });
    let mut values = BTreeMap::new();
    for (block, keys) in &*BLOCKS {
        let block = if block.is_empty() { Some(spec) } else { get(spec, block) };
        for (name, value) in block.and_then(Value::as_object).into_iter().flatten() {
            values.extend(keys.iter().find(|it| it.0 == name).map(|it| (it.1, value.clone())));
        }
    }
    values
}

/// Sets the value at a path, and creates the mappings above it.
pub fn set(root: &mut Value, path: &str, value: Value) {
    *path.split('.').fold(root, |parent, key| &mut parent[key]) = value;
}

/// The path in an entry that a path in the spec comes from, or an empty one for the entry itself.
pub fn key_of(path: &str) -> String {
    let candidates =
        FIELDS.iter().filter_map(|field| Some((field.key, path.strip_prefix(field.path)?)));
    match candidates.min_by_key(|(_, rest)| rest.len()) {
        Some((key, rest)) if rest.starts_with(['.', '[']) => format!("{key}{rest}"),
        Some(("requiresOAuth", _)) => "oauth".into(),
        // This also gives `proxy` for `proxySecretRef`.
        Some((key, _)) => key.into(),
        None if path == "mode" => "command".into(),
        None => String::new(),
    }
}
