//! An override that should exist now.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    api::{Audience, NamespacedName},
    rollout::Override,
    text::digest::short_digest,
};

/// Marks an entry as a ChatUI's, so that it is still known after a restore of either LibreChat's
/// database or the cluster. LibreChat ignores the key.
pub const OWNER_KEY: &str = "mcpGateChatUI";

#[derive(Clone, Debug, PartialEq)]
pub struct Wanted {
    /// The MCPServer.
    pub server: NamespacedName,
    pub audience: Audience,
    /// `None` while the pods differ about it. What has been written then stays as it is.
    pub entry: Option<Value>,
}

/// Digests of an entry and of its audience.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Version {
    pub entry: String,
    pub audience: String,
}

impl Wanted {
    pub fn new(
        chat_ui: &NamespacedName,
        server: NamespacedName,
        Override { audience, entry }: Override,
    ) -> Self {
        let entry = entry.as_ref().and_then(Value::as_object).cloned().map(|mut entry| {
            // Otherwise every write makes all chats wait until LibreChat has connected to this server.
            entry.entry("startup").or_insert(false.into());
            entry.insert(OWNER_KEY.into(), chat_ui.to_string().into());
            entry.into()
        });
        Self { server, audience, entry }
    }

    pub fn version(&self) -> Option<Version> {
        let entry = short_digest([&*self.entry.as_ref()?.to_string()]);
        Some(Version { entry, audience: self.audience_digest() })
    }

    pub fn audience_digest(&self) -> String {
        short_digest([&*self.audience.to_string()])
    }
}
