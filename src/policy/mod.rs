//! The one rule engine. The webhook, the reconciler and the CLI all call it, so they cannot disagree.
//!
//! ```text
//! spec + facts ── check_server ──▶ findings ── decide ──▶ denials and warnings
//!              └─ resolve ───────▶ Resolved ── wire ────▶ what a ChatUI may render
//! ```

pub mod attachment;
mod chat;
mod decision;
mod defaults;
mod engine;
mod facts;
mod fault;
mod finding;
mod name_holders;
mod preview;
mod resolved;
mod rule;
mod rules;
mod secrets;
mod sent_texts;
mod subject;
pub mod tools;
mod unwired;
mod verdict;
mod wiring;

pub use chat::{Chat, TokenReuse};
pub use decision::{Decision, decide};
pub use defaults::{defaults_patch, is_unchanged, server_name};
pub use engine::{check_chat_ui, check_server};
pub use facts::Facts;
pub use fault::Fault;
pub use finding::Finding;
pub use name_holders::NameHolders;
pub use preview::Preview;
pub use resolved::{Auth, Connection, Key, Process, Proxy, Remote, Resolved, SignIn};
pub use rule::{Class, ExampleKind, Given, Rule, Severity};
pub use rules::base_config::{
    BASE_CONFIG, SERVER_UNKNOWN, check_base_schema, check_server_references,
};
pub use rules::settings::{SETTING_UNUSABLE, check_settings};
pub use rules::{
    INLINE_CREDENTIAL, RULES, SecretAccess, is_ingress_host, is_public_url, misspelled_fields,
    not_attached, reported_not_attached, secret_access, server_name_problem, unreadable,
    unwired_references,
};
pub use secrets::credentials::{Credentials, SECRET_INVALID, Secrets};
pub use secrets::data::MAX_SECRET_KEYS;
pub use secrets::text::{SecretText, VARIABLE_PREFIX};
pub use secrets::uses::{SecretUse, secret_uses};
pub use secrets::vars::Piece;
pub use unwired::{Reason, Unwired};
pub use verdict::{Verdict, resolve};
pub use wiring::{Declared, Member, select, wire};

#[cfg(test)]
pub mod arbitrary;
#[cfg(test)]
mod tests;
