//! ChatUI: one LibreChat and the servers it uses.
//!
//! Another operator may own the rest of this resource, so unknown fields are kept and ignored.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use super::{
    attachment::{AllowedServers, ApprovedServer, BlockedServer},
    audience::AdminApi,
    namespaced_name::NamespacedName,
    rollout::{Rollout, RolloutRecord},
    schema::{self, ENTRIES, LINE, MANY, NAME},
};

/// The ConfigMap key of the config file. It is the default for the base ConfigMap, and always used
/// in the rendered one.
pub const CONFIG_KEY: &str = "librechat.yaml";
/// The ConfigMap key of the CA bundle, used in the same way.
pub const CA_BUNDLE_KEY: &str = "ca.crt";

/// The MCP servers to add to a LibreChat, and where that LibreChat runs. A server that is in
/// LibreChat's config is called wired. Unknown fields are preserved and ignored, so that another
/// operator can use them.
#[skip_serializing_none]
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[kube(
    group = "core.navique.com",
    version = "v1alpha1",
    kind = "ChatUI",
    root = "ChatUi",
    plural = "chatuis",
    namespaced,
    status = "ChatUiStatus",
    doc = "ChatUI lists the MCPServers of one LibreChat. The operator renders them into the ConfigMap <name>-librechat and the Secret <name>-mcp-env.",
    printcolumn(
        name = "Ready",
        type_ = "string",
        json_path = ".status.conditions[?(@.type==\"Ready\")].status"
    ),
    printcolumn(name = "Servers", type_ = "string", json_path = ".status.wiredServers"),
    printcolumn(
        name = "Rollout",
        type_ = "string",
        json_path = ".status.conditions[?(@.type==\"RolledOut\")].reason"
    ),
    printcolumn(
        name = "Rendered",
        type_ = "string",
        json_path = ".status.conditions[?(@.type==\"ConfigRendered\")].status"
    ),
    printcolumn(
        name = "Wired",
        type_ = "string",
        json_path = ".status.conditions[?(@.type==\"MCPWired\")].status"
    ),
    printcolumn(
        name = "Deployment",
        type_ = "string",
        json_path = ".status.conditions[?(@.type==\"DeploymentWired\")].reason"
    ),
    printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp")
)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-preserve-unknown-fields" = true))]
pub struct ChatUiSpec {
    /// The MCPServers to add to LibreChat's config, from the same namespace. If two servers ask for
    /// the same server name, the one that already has it keeps it. If neither has it yet, the first
    /// in this list gets it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MANY), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["name"]))]
    pub mcp_refs: Vec<McpRef>,
    /// The namespaces whose MCPServers may attach themselves with `spec.chatUIRefs`. If several
    /// entries match a namespace, it gets everything that they allow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES))]
    pub allowed_servers: Vec<AllowedServers>,
    /// Servers that are cut off. Each is removed from the pods at once, even while rollouts are
    /// paused, and stays out until its entry is removed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES))]
    pub blocked_servers: Vec<BlockedServer>,
    /// The servers that may attach from namespaces that have `requireApproval`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MANY))]
    pub approved_servers: Vec<ApprovedServer>,
    /// The host at which users reach LibreChat. The operator does not create an Ingress.
    pub ingress: Option<Ingress>,
    /// Declares that LibreChat's OpenID login is set up. Required for servers that use a user's SSO
    /// token.
    pub sso: Option<Sso>,
    /// The rest of LibreChat's config, and the Deployment that runs LibreChat.
    pub librechat: Option<LibreChat>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct McpRef {
    /// The MCPServer's name.
    #[schemars(length(max = NAME))]
    pub name: String,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(extend("x-kubernetes-preserve-unknown-fields" = true))]
pub struct Ingress {
    /// A DNS name with an optional port, served over HTTPS. After an interactive OAuth sign-in,
    /// users are redirected to this host.
    #[schemars(length(max = LINE))]
    pub host: Option<String>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Sso {
    /// The URL of the OpenID issuer.
    #[schemars(length(max = LINE))]
    pub issuer: Option<String>,
    #[serde(flatten)]
    pub other: BTreeMap<String, Value>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LibreChat {
    /// A ConfigMap with your own librechat.yaml, called the base config. The operator adds the
    /// servers to it, so it must not have `mcpServers`, `mcpSettings.allowedDomains` or
    /// `mcpSettings.allowedAddresses`.
    pub base_config_ref: Option<BaseConfigRef>,
    /// An existing LibreChat Deployment to mount the config into. The Deployment must opt in with
    /// the annotation `core.navique.com/chat-ui: <this ChatUI's name>`.
    pub deployment_ref: Option<DeploymentRef>,
    /// The URL at which users reach LibreChat. Set it if LibreChat is served under a subpath or
    /// over plain http. It takes precedence over `ingress.host`.
    #[serde(rename = "publicURL")]
    #[schemars(length(max = LINE))]
    pub public_url: Option<String>,
    /// A ConfigMap with CA certificates in PEM format. LibreChat trusts them for every host, in
    /// addition to the public CAs.
    pub ca_bundle_ref: Option<CaBundleRef>,
    /// LibreChat's version, such as `v0.8.8-rc4`. Servers that need a newer version are left out of
    /// the config. Defaults to the tag of the Deployment's image, if that is a version.
    #[schemars(length(max = NAME))]
    pub version: Option<String>,
    /// Additional origins to put on LibreChat's allowlist, such as a private identity provider that
    /// LibreChat finds through OAuth discovery.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = LINE)))]
    pub extra_allowed_origins: Vec<String>,
    /// Set to true to enforce the servers' `tools.deny` and `tools.ask` lists. Such a list turns on
    /// LibreChat's tool approval, which disables eager tool execution and background subagents in
    /// every chat. Unless this is true, a server that has such a list is left out of the config.
    pub tool_rules: Option<bool>,
    /// How often the Deployment is restarted for changes, and when a change is rolled back.
    pub rollout: Option<Rollout>,
    /// The account with which the operator gives servers to groups and roles. Required for servers
    /// that have an `audience`.
    #[serde(rename = "adminAPI")]
    pub admin_api: Option<AdminApi>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct BaseConfigRef {
    /// A ConfigMap in the same namespace.
    #[schemars(length(max = NAME))]
    pub name: String,
    /// The key that holds the file. Defaults to `librechat.yaml`.
    #[schemars(length(max = NAME))]
    pub key: Option<String>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct CaBundleRef {
    /// A ConfigMap in the same namespace.
    #[schemars(length(max = NAME))]
    pub name: String,
    /// The key that holds the certificates. Defaults to `ca.crt`.
    #[schemars(length(max = NAME))]
    pub key: Option<String>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct DeploymentRef {
    /// A Deployment in the same namespace.
    #[schemars(length(max = NAME))]
    pub name: String,
    /// LibreChat's container. May be omitted if the pod has only one.
    #[schemars(length(max = NAME))]
    pub container: Option<String>,
}

impl BaseConfigRef {
    pub fn key(&self) -> &str {
        self.key.as_deref().unwrap_or(CONFIG_KEY)
    }
}

impl CaBundleRef {
    pub fn key(&self) -> &str {
        self.key.as_deref().unwrap_or(CA_BUNDLE_KEY)
    }
}

impl ChatUiSpec {
    /// Whether other namespaces may add servers.
    pub fn is_shared(&self) -> bool {
        !self.allowed_servers.is_empty()
    }

    pub fn block_on(&self, server: &NamespacedName) -> Option<&BlockedServer> {
        let mut blocks = self.blocked_servers.iter().filter(|it| it.namespace == server.namespace);
        blocks.find(|block| block.name.as_ref().is_none_or(|name| *name == server.name))
    }

    pub fn admin_api(&self) -> Option<&AdminApi> {
        self.librechat.as_ref()?.admin_api.as_ref()
    }

    pub fn ingress_host(&self) -> Option<&str> {
        self.ingress.as_ref()?.host.as_deref()
    }

    pub fn public_url(&self) -> Option<&str> {
        self.librechat.as_ref()?.public_url.as_deref()
    }

    pub fn version(&self) -> Option<&str> {
        self.librechat.as_ref()?.version.as_deref()
    }

    pub fn ca_bundle_ref(&self) -> Option<&CaBundleRef> {
        self.librechat.as_ref()?.ca_bundle_ref.as_ref()
    }

    pub fn has_sso(&self) -> bool {
        self.sso.as_ref().is_some_and(|sso| {
            sso.issuer.as_ref().map_or(!sso.other.is_empty(), |issuer| !issuer.trim().is_empty())
        })
    }

    pub fn base_config_ref(&self) -> Option<&BaseConfigRef> {
        self.librechat.as_ref()?.base_config_ref.as_ref()
    }

    pub fn deployment_ref(&self) -> Option<&DeploymentRef> {
        self.librechat.as_ref()?.deployment_ref.as_ref()
    }

    pub fn rollout(&self) -> Rollout {
        self.librechat.as_ref().and_then(|librechat| librechat.rollout.clone()).unwrap_or_default()
    }

    pub fn has_tool_rules(&self) -> bool {
        self.librechat.as_ref().is_some_and(|librechat| librechat.tool_rules == Some(true))
    }

    pub fn extra_allowed_origins(&self) -> &[String] {
        self.librechat.as_ref().map_or(&[], |librechat| &librechat.extra_allowed_origins)
    }
}

/// Which servers are in LibreChat's config, why the others are not, and the state of the rollout.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-preserve-unknown-fields" = true))]
pub struct ChatUiStatus {
    /// One entry for each of `spec.mcpRefs`, then one for each attached server that is allowed. The
    /// list is truncated if it would make the object too large.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub servers: Vec<ServerWiring>,
    /// The number of wired servers out of all listed and attached ones, such as `3/4`.
    pub wired_servers: Option<String>,
    /// The config revision that the Deployment's pod template uses.
    pub revision: Option<String>,
    /// The last revision that was rolled out to all pods.
    pub available_revision: Option<String>,
    /// The last ten rollouts, the oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<RolloutRecord>,
    /// `ConfigRendered` means that the rendered ConfigMap is up to date. `MCPWired` means that it
    /// contains every server in `spec.mcpRefs`. `DeploymentWired` means that the Deployment uses
    /// it, and `RolledOut` that the pods are running it. `Ready` means that all of these are true.
    /// Attached servers do not affect `Ready`. `Stalled` is present while the ChatUI cannot
    /// become ready by itself. `OverridesApplied` is present while calls to the admin API fail.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "schema::conditions")]
    pub conditions: Vec<Condition>,
    /// The `metadata.generation` that this status is based on.
    pub observed_generation: Option<i64>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ServerWiring {
    /// The MCPServer's namespace.
    pub namespace: Option<String>,
    /// The MCPServer's name.
    pub name: String,
    /// The server's key under `mcpServers` in librechat.yaml.
    pub server_name: Option<String>,
    /// Whether the config contains the server with its current spec.
    pub wired: bool,
    /// Whether every pod runs the server's current spec and Secrets. Absent if the ChatUI names no
    /// Deployment.
    pub live: Option<bool>,
    /// `Live`, or the first reason why users do not have the server.
    pub summary: Option<String>,
    /// The groups and roles that the server is limited to.
    pub audience: Option<String>,
    /// A machine-readable reason why the server is not wired.
    pub reason: Option<String>,
    /// A human-readable message that says why the server is not wired, and how to fix it.
    pub message: Option<String>,
    /// The redirect URI to register with the OAuth provider.
    #[serde(rename = "oauthCallbackURL")]
    pub oauth_callback_url: Option<String>,
}

impl ServerWiring {
    /// Release 0.1.0 wrote no namespace, since every server was in the ChatUI's.
    pub fn key(&self, chat_ui: &NamespacedName) -> NamespacedName {
        NamespacedName::new(self.namespace.as_ref().unwrap_or(&chat_ui.namespace), &self.name)
    }
}
