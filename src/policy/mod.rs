//! The one rule engine: is one object valid?
//!
//! ```text
//! spec + facts ── check_server ──▶ findings ── decide ──▶ denials and warnings
//!              └─ resolve ───────▶ Resolved, which `chat::plan` takes
//! ```

mod decision;
mod defaults;
mod engine;
mod facts;
mod fault;
mod finding;
mod permit;
mod resolved;
mod rule;
mod rules;
mod secrets;
mod sent_texts;
mod stored;
mod subject;
pub mod tools;
mod unwired;

pub use decision::{Decision, decide};
pub use defaults::{defaults_patch, is_unchanged};
pub use engine::{check_chat_ui, check_server, resolve, usable_extra_origins};
pub use facts::Facts;
pub use fault::Fault;
pub use finding::Finding;
pub use permit::Permit;
pub use resolved::{Auth, Connection, Key, Process, Proxy, Remote, Resolved, SignIn};
pub use rule::{Class, ExampleKind, Given, Rule, Severity};
pub use rules::base_config::{
    BASE_CONFIG, SERVER_UNKNOWN, check_base_schema, check_server_references,
};
pub use rules::probed::PROBE_RULES;
pub use rules::secrets::SECRET_INVALID;
pub use rules::settings::{SETTING_UNUSABLE, check_settings};
pub use rules::{
    INLINE_CREDENTIAL, RULES, SecretAccess, is_ingress_host, is_public_url, misspelled_fields,
    not_attached, ref_unwired, reported_not_attached, secret_access, server_name_held,
    server_name_problem, server_renamed, unlisted_provider, unmatched_by_listed, unreadable,
    would_unwire,
};
pub use secrets::credentials::{Credentials, Secrets};
pub use secrets::data::{MAX_SECRET_KEYS, MAX_SECRET_VALUE_BYTES};
pub use secrets::text::{SecretText, VARIABLE_PREFIX};
pub use secrets::uses::{SecretUse, login_use, secret_uses};
pub use secrets::vars::Piece;
pub use stored::Stored;
pub use unwired::{Reason, Unwired};

#[cfg(test)]
pub mod arbitrary;
#[cfg(test)]
mod tests;
