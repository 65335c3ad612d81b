//! Facts about LibreChat, each stated once: its config keys, what it expands, and what it blocks.
//!
//! Nothing here knows this operator's rules.

pub mod allowlist;
pub mod config;
pub mod config_schema;
pub mod fields;
pub mod http;
pub mod placeholder;
pub mod proxy;
mod server_name;
mod server_references;
mod title;
mod transport;
pub mod variables;
mod version;

pub use server_name::{callback_url, is_object_property, public_url_of, tool_suffix};
pub use server_references::{TOOL_DELIMITER, server_references};
pub use title::{is_title, title};
pub use transport::{Transport, UNKNOWN_TYPE};
pub use variables::{Environment, holds_variable};
pub use version::Version;
