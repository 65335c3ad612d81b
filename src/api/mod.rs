//! The three custom resources. Their field comments are what `kubectl explain` prints.
//!
//! These API types are permissive on purpose. The schemas check only types, enums and size limits.
//! Every other check is a rule in `policy`, so that all problems are reported at once and audit
//! mode sees them.

// Clippy mistakes the `type_` of two printer columns for a duplicated attribute.
#![allow(clippy::duplicated_attributes)]

mod attachment;
mod audience;
mod chat_ui;
mod condition;
mod definitions;
mod duration;
mod exception;
mod external;
mod mcp_server;
mod names;
mod namespaced_name;
mod parse;
mod platform_config;
mod rollout;
mod schema;
mod secret_ref;
mod tools;
mod window;

pub use attachment::*;
pub use audience::*;
pub use chat_ui::*;
pub use condition::*;
pub use definitions::definitions;
pub use duration::parse_duration;
pub use external::*;
pub use mcp_server::*;
pub use names::*;
pub use namespaced_name::NamespacedName;
pub use parse::{Unreadable, parse};
pub use platform_config::*;
pub use rollout::*;
pub use schema::ENTRIES;
pub use secret_ref::*;
pub use tools::*;
