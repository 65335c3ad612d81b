//! The fields that attach a server to a ChatUI in another namespace. Both sides must agree.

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

/// Allows MCPServers in other namespaces to attach to this ChatUI. Set either `namespace` or
/// `namespaceSelector`.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AllowedServers {
    /// The name of the namespace to allow.
    #[schemars(length(max = NAME))]
    pub namespace: Option<String>,
    /// Allows every namespace that matches this label selector. Anyone who can label a namespace
    /// can then attach servers. An empty selector, `{}`, matches all namespaces.
    pub namespace_selector: Option<LabelSelector>,
    /// Server names that this namespace may use without a prefix. Any other name becomes
    /// `<namespace>_<name>`. Can be set only together with `namespace`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub server_names: Vec<String>,
    /// In-cluster hosts that the servers may use outside their own namespace, such as
    /// `*.shared-tools.svc`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub hosts: Vec<String>,
    /// How many servers each namespace may attach. Beyond this limit, the newest servers are left
    /// out. Defaults to 20.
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

/// The state of this server in one ChatUI.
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
    /// Whether that ChatUI's config contains the server with its current spec.
    pub wired: bool,
    /// A machine-readable reason why the server is not wired.
    pub reason: Option<String>,
    /// A human-readable message that says why the server is not wired, and how to fix it.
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
