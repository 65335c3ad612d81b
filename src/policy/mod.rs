//! The one rule engine. The webhook, the reconciler and the CLI all call it, so they cannot disagree.
//!
//! ```text
//! spec + facts ── check_server ──▶ findings ── decide ──▶ denials and warnings
//!              └─ resolve ───────▶ Resolved ── wire ────▶ what a ChatUI may render
//! ```

pub mod attachment;
mod base_config;
mod chat;
mod credentials;
mod decision;
mod defaults;
pub mod detector;
mod engine;
mod facts;
mod fault;
mod finding;
mod name_holders;
mod preview;
mod resolved;
mod rule;
mod rules;
mod secret_data;
mod secret_shape;
mod secret_text;
mod secret_use;
mod secret_vars;
mod sent_texts;
mod settings;
mod subject;
pub mod tools;
mod unwired;
mod verdict;
mod wiring;

pub use base_config::{BASE_CONFIG, SERVER_UNKNOWN, check_base_schema, check_server_references};
pub use chat::{Chat, TokenReuse};
pub use credentials::{Credentials, SECRET_INVALID, Secrets};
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
pub use rules::{
    INLINE_CREDENTIAL, RULES, SecretAccess, is_ingress_host, is_public_url, misspelled_fields,
    not_attached, reported_not_attached, secret_access, server_name_problem, unreadable,
    unwired_references,
};
pub use secret_data::MAX_SECRET_KEYS;
pub use secret_text::{SecretText, VARIABLE_PREFIX};
pub use secret_use::{SecretUse, secret_uses};
pub use secret_vars::Piece;
pub use settings::{SETTING_UNUSABLE, check_settings};
pub use unwired::{Reason, Unwired};
pub use verdict::{Verdict, resolve};
pub use wiring::{Declared, Member, select, wire};

#[cfg(test)]
pub mod arbitrary;
#[cfg(test)]
mod tests;
