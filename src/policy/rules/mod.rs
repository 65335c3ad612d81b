//! The rules, by topic. To add one, write its constant beside its check and list it here.

mod advice;
mod attachment;
mod audience;
mod auth;
pub(super) mod base_config;
mod exposure;
mod leftovers;
mod limits;
mod lookups;
mod oauth_advice;
pub(super) mod probed;
mod rollout;
pub(super) mod secrets;
pub(super) mod settings;
mod shape;
mod spelling;
mod templates;
mod tools;
mod urls;
mod values;

pub use attachment::{
    not_attached, reported_not_attached, server_name_held, server_renamed, would_unwire,
};
pub(super) use auth::is_header_name;
pub use exposure::INLINE_CREDENTIAL;
pub(super) use limits::LICENSE_CATALOG;
pub(super) use lookups::SECRET_ACCESS;
pub use lookups::{SecretAccess, ref_unwired, secret_access, unlisted_provider, unreadable};
pub use shape::server_name_problem;
pub use spelling::misspelled_fields;
pub use tools::unmatched_by_listed;
pub(super) use urls::URL_CREDENTIALS;
pub use urls::{is_ingress_host, is_public_url};
pub(super) use values::is_env_name;

use super::rule::Rule;

/// In the order in which findings are reported: spec, security, license, policy, advice.
pub static RULES: &[Rule] = &[
    shape::MODE_FIELDS,
    shape::CATALOG_UNKNOWN,
    urls::URL_INVALID,
    urls::URL_SCHEME,
    shape::TRANSPORT_FIELD,
    auth::OAUTH_ONE_OF,
    auth::OAUTH_ENDPOINTS,
    auth::OAUTH_SCOPES,
    auth::API_KEY,
    auth::HEADER_INVALID,
    auth::AUTH_CONFLICT,
    templates::PLACEHOLDER_UNKNOWN,
    templates::SECRET_VAR,
    shape::SERVER_NAME,
    urls::INGRESS_HOST,
    urls::PUBLIC_URL,
    attachment::CHAT_UI_REF,
    attachment::ALLOWED_SERVERS,
    attachment::SERVER_ENTRY,
    attachment::WOULD_UNWIRE,
    audience::AUDIENCE,
    rollout::ROLLOUT_DURATION,
    rollout::ROLLOUT_WINDOW,
    spelling::FIELD_MISSPELLED,
    values::VALUE_INVALID,
    tools::TOOL_PATTERN,
    tools::TOOL_DIGEST,
    templates::ENV_REFERENCE,
    urls::PLACEHOLDER_IN_HOST,
    urls::URL_CREDENTIALS,
    urls::HOST_FORBIDDEN,
    templates::TOKEN_FORWARDING,
    limits::STDIO_DISABLED,
    lookups::SECRET_ACCESS,
    limits::LICENSE_OAUTH,
    limits::LICENSE_CATALOG,
    limits::HOST_NOT_ALLOWED,
    limits::TLS_REQUIRED,
    limits::TIMEOUT_LIMIT,
    advice::TIMEOUT_SHORT,
    advice::TRANSPORT_MISMATCH,
    exposure::PLAINTEXT_CREDENTIALS,
    exposure::INLINE_CREDENTIAL,
    exposure::SECRET_IN_PATH,
    advice::HEADER_UNSENDABLE,
    oauth_advice::OAUTH_ENDPOINTS_UNUSED,
    oauth_advice::OAUTH_UNSUPPORTED,
    oauth_advice::OAUTH_HEADERS_SHARED,
    oauth_advice::OAUTH_PROXY_BYPASSED,
    oauth_advice::BODY_PLACEHOLDER,
    oauth_advice::OAUTH_ENTRA,
    advice::DISPLAY_NAME,
    advice::SERVER_NAME_LONG,
    advice::IN_CLUSTER_MISMATCH,
    advice::PORT_BLOCKED,
    advice::TIMEOUT_IGNORED,
    leftovers::DESKTOP_HOST,
    leftovers::COMMAND_ARGUMENTS,
    leftovers::SAMPLE_VALUE,
    leftovers::PLACEHOLDER_SYNTAX,
    leftovers::VARIABLE_UNUSED,
    tools::TOOLS_UNPROBED,
    tools::TOOL_UNMATCHED,
    limits::LICENSE_EXPIRING,
    attachment::NOT_ATTACHED,
    attachment::SERVER_NAME_HELD,
    attachment::SERVER_RENAMED,
    lookups::REF_UNWIRED,
    lookups::OAUTH_PROVIDER_UNLISTED,
];
