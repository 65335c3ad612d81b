//! Facts about LibreChat, each stated once: its config keys, what it expands, and what it blocks.
//!
//! Nothing here knows this operator's rules.

pub mod allowlist;
pub mod config;
pub mod placeholder;
pub mod schema;
mod server_name;
mod title;
mod transport;
pub mod variables;

pub use server_name::{callback_url, tool_suffix};
pub use title::title;
pub use transport::Transport;
pub use variables::{Environment, holds_variable};
