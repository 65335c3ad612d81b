//! The fields by which a server of one namespace joins a ChatUI of another. Both sides must agree.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{
    namespaced_name::NamespacedName,
    schema::{ENTRIES, NAME},
};

/// The most ChatUIs that one server can attach to.
pub const MAX_CHAT_UI_REFS: usize = 32;

/// Admits the servers of some namespaces. Set either `namespace` or `namespaceSelector`.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AllowedServers {
    /// One namespace, by name.
    #[schemars(length(max = NAME))]
    pub namespace: Option<String>,
    /// Every namespace with these labels. Whoever can label a namespace can join, and `{}` admits all.
    pub namespace_selector: Option<LabelSelector>,
    /// Server names that the namespace may use as they are. Any other becomes `<namespace>_<name>`.
    /// Only beside `namespace`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub server_names: Vec<String>,
    /// In-cluster hosts that the servers may use outside their own namespace, such as
    /// `*.shared-tools.svc`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub hosts: Vec<String>,
    /// How many servers each namespace may attach. The newest are left out. Defaults to 20.
    pub max_servers: Option<i64>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct ChatUiRef {
    /// The ChatUI's namespace.
    #[schemars(length(max = NAME))]
    pub namespace: String,
    /// The ChatUI's name.
    #[schemars(length(max = NAME))]
    pub name: String,
}

impl ChatUiRef {
    pub fn key(&self) -> NamespacedName {
        NamespacedName::new(&self.namespace, &self.name)
    }

    pub fn names(&self, chat_ui: &NamespacedName) -> bool {
        self.namespace == chat_ui.namespace && self.name == chat_ui.name
    }
}

/// What one ChatUI has done with this server.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChatUiWiring {
    /// The ChatUI's namespace.
    pub namespace: String,
    /// The ChatUI's name.
    pub name: String,
    /// The server's key under that ChatUI's `mcpServers`.
    pub server_name: Option<String>,
    /// Whether that ChatUI's config has the server as it is now declared.
    pub wired: bool,
    /// Why it is not wired, as a stable name for programs.
    pub reason: Option<String>,
    /// Why it is not wired, and what to do next.
    pub message: Option<String>,
    /// The redirect URI to register with the OAuth provider.
    #[serde(rename = "oauthCallbackURL")]
    pub oauth_callback_url: Option<String>,
}

impl ChatUiWiring {
    pub fn key(&self) -> NamespacedName {
        NamespacedName::new(&self.namespace, &self.name)
    }
}
