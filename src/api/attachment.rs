//! The fields that attach a server to a ChatUI in another namespace. Both sides must agree.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::core::Selector;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{
    namespaced_name::NamespacedName,
    schema::{ENTRIES, LINE, NAME},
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
    /// Private hosts and proxies that the servers may use besides their own Services, such as
    /// `*.shared-tools.svc`. LibreChat does not check which address such a host has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub hosts: Vec<String>,
    /// How many servers each namespace may attach. Beyond this limit, the newest servers are left
    /// out. Defaults to 20.
    pub max_servers: Option<i64>,
    /// Set to true to let LibreChat connect to these servers when it starts. By default it connects
    /// on first use, so that a server that hangs delays nobody else.
    pub connect_at_startup: Option<bool>,
    /// Set to true to take only the servers that are in `spec.approvedServers`. It has no effect on
    /// a namespace that another entry allows without it.
    pub require_approval: Option<bool>,
}

/// `None` if it is invalid.
pub fn parse_selector(selector: &LabelSelector) -> Option<Selector> {
    let is_valid = selector.match_expressions.iter().flatten().all(|test| {
        let has_values = test.values.as_ref().is_some_and(|values| !values.is_empty());
        has_values == matches!(&*test.operator, "In" | "NotIn")
    });
    selector.clone().try_into().ok().filter(|_| is_valid)
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct BlockedServer {
    /// The MCPServer's namespace.
    #[schemars(length(max = NAME))]
    pub namespace: String,
    /// The MCPServer's name. Omit it to block every server of the namespace.
    #[schemars(length(max = NAME))]
    pub name: Option<String>,
    /// Why it is blocked. The server's status shows this to its team.
    #[schemars(length(max = NAME))]
    pub reason: Option<String>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct ApprovedServer {
    /// The MCPServer's namespace.
    #[schemars(length(max = NAME))]
    pub namespace: String,
    /// The MCPServer's name.
    #[schemars(length(max = NAME))]
    pub name: String,
    /// If set, the approval holds only while the server's `external.url` is exactly this.
    #[schemars(length(max = LINE))]
    pub url: Option<String>,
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
    /// Whether every pod runs the server's current spec and Secrets. Absent if the ChatUI names no
    /// Deployment.
    pub live: Option<bool>,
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
