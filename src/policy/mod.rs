//! The one rule engine. The webhook, the reconciler and the CLI all call it, so they cannot disagree.
//!
//! ```text
//! spec + facts ── check_server ──▶ findings ── decide ──▶ denials and warnings
//!              └─ resolve ───────▶ Resolved ── wire ────▶ what a ChatUI may render
//! ```

mod credentials;
mod decision;
mod defaults;
pub mod detector;
mod engine;
mod facts;
mod fault;
mod finding;
mod resolved;
mod rule;
mod rules;
mod secret_use;
mod settings;
mod subject;
pub mod tools;
mod unwired;
mod verdict;
mod wiring;

pub use credentials::{Credentials, SECRET_INVALID, SecretText, Secrets, VARIABLE_PREFIX};
pub use decision::{Decision, decide};
pub use defaults::{defaults_patch, is_unchanged, server_name};
pub use engine::{check_chat_ui, check_server};
pub use facts::Facts;
pub use fault::Fault;
pub use finding::Finding;
pub use resolved::{Auth, Connection, Key, Process, Proxy, Remote, Resolved, SignIn};
pub use rule::{Class, ExampleKind, Given, Rule, Severity};
pub use rules::{
    RULES, SecretAccess, misspelled_fields, secret_access, server_name_problem, unreadable,
    unwired_references,
};
pub use secret_use::{SecretUse, secret_uses};
pub use settings::{SETTING_UNUSABLE, check_settings};
pub use unwired::{Reason, Unwired};
pub use verdict::{Verdict, resolve};
pub use wiring::{Chat, wire};

#[cfg(test)]
pub mod arbitrary;
#[cfg(test)]
mod tests;
