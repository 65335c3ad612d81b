//! Renders a ChatUI: its librechat.yaml, the variables that the file refers to, and the fields that
//! hand both to a Deployment.
//!
//! ```text
//! server + Secrets ─▶ Part ─┐
//! base config ─▶ BasePart ──┴─▶ Config ─▶ librechat.yaml, variables, Deployment fields
//! ```

mod allowlist;
mod base;
pub mod ca_bundle;
mod chat;
mod config;
pub mod deployment;
mod entry;
mod limits;
mod part;
mod subset;
mod tool_rules;
mod variables;
mod wired;

pub use allowlist::Allowlist;
pub use base::{Base, BaseError};
pub use chat::Chat;
pub use config::{BasePart, Config};
pub use limits::{Evicted, MAX_FILE_BYTES, MAX_VARIABLE_BYTES};
pub use part::{Fingerprint, Part};
pub use subset::contains;
pub use tool_rules::ToolPatterns;
pub use wired::Wired;

#[cfg(test)]
mod tests;
