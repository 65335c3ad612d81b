//! What LibreChat would be given for one server, so that a probe can connect in the same way.

use serde_json::Value;

use super::{allowlist, entry, variables::Variables, wired::Wired};
use crate::policy::Chat;

pub struct Standalone {
    /// The server's entry of `mcpServers`.
    pub entry: Value,
    /// `mcpSettings` if this were the ChatUI's only server, or null.
    pub settings: Value,
    pub variables: Variables,
}

impl Standalone {
    pub fn new(wired: &Wired, chat: &Chat) -> Self {
        let (entry, variables) = entry::entry(wired, chat);
        let settings = allowlist::settings(chat, [&wired.server].into_iter()).into();
        Self { entry, settings, variables }
    }
}
