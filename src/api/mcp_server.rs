//! MCPServer: one server that ChatUIs may use.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Condition;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use super::{
    attachment::{ChatUiRef, ChatUiWiring, MAX_CHAT_UI_REFS},
    audience::Audience,
    external::External,
    schema::{self, ENTRIES, LINE, NAME, PROSE, SECRET_VARS},
    secret_ref::{SecretKeyRef, SecretRef},
    tools::{ProbeStatus, Tools},
};

/// Where the server runs and how LibreChat shows it.
#[skip_serializing_none]
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[kube(
    group = "core.navique.com",
    version = "v1alpha1",
    kind = "MCPServer",
    root = "McpServer",
    namespaced,
    status = "McpServerStatus",
    shortname = "mcp",
    shortname = "nmcp",
    doc = "MCPServer declares one Model Context Protocol server. A ChatUI of the same namespace uses it by naming it in spec.mcpRefs. To attach the server to a ChatUI in another namespace, list that ChatUI in spec.chatUIRefs.",
    printcolumn(name = "Status", type_ = "string", json_path = ".status.summary"),
    printcolumn(
        name = "Reachable",
        type_ = "string",
        json_path = ".status.conditions[?(@.type==\"Reachable\")].reason"
    ),
    printcolumn(name = "Tools", type_ = "integer", json_path = ".status.probe.toolCount"),
    printcolumn(name = "URL", type_ = "string", json_path = ".status.url"),
    printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp"),
    printcolumn(name = "Mode", type_ = "string", json_path = ".spec.mode", priority = 1),
    printcolumn(name = "Phase", type_ = "string", json_path = ".status.phase", priority = 1),
    printcolumn(
        name = "Reason",
        type_ = "string",
        json_path = ".status.conditions[?(@.type==\"Ready\")].reason",
        priority = 1
    ),
    printcolumn(
        name = "Chat",
        type_ = "string",
        json_path = ".status.conditions[?(@.type==\"InUse\")].reason",
        priority = 1
    ),
    printcolumn(
        name = "Transport",
        type_ = "string",
        json_path = ".status.transport",
        priority = 1
    )
)]
#[serde(rename_all = "camelCase")]
pub struct McpServerSpec {
    /// How the server runs. `catalog` is a bundled server that the operator deploys, and requires a
    /// license. `external` is an endpoint that you run. `stdio` is a process inside LibreChat's
    /// pod. Set the field that has the same name as the mode, and leave the other two unset.
    pub mode: Mode,
    /// The key of a bundled server, such as `websearch`.
    #[schemars(length(max = NAME))]
    pub catalog: Option<String>,
    /// The endpoint to connect to, in mode `external`.
    pub external: Option<External>,
    /// The process to start, in mode `stdio`. The namespace must be listed in the PlatformConfig's
    /// `security.stdioNamespaces`.
    pub stdio: Option<Box<Stdio>>,
    /// ChatUIs to attach this server to. Each must allow this namespace in its
    /// `spec.allowedServers`. Listing a ChatUI permits the operator to copy the values of this
    /// server's Secrets into that ChatUI's namespace.
    #[serde(rename = "chatUIRefs", default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MAX_CHAT_UI_REFS), extend("x-kubernetes-list-type" = "map", "x-kubernetes-list-map-keys" = ["namespace", "name"]))]
    pub chat_ui_refs: Vec<ChatUiRef>,
    /// Set to true to take the server out of every ChatUI. It keeps its server name.
    pub disabled: Option<bool>,
    /// Limits the server to the users who are in any of these groups and roles. The ChatUI must set
    /// `librechat.adminAPI`. By default every user has the server.
    pub audience: Option<Audience>,
    /// The name that users see. Letters, digits and spaces are kept. `-` and `'` are kept if the
    /// ChatUI's `librechat.version` is v0.8.8-rc2 or newer. Any other character is shown as a
    /// space. Defaults to the server name.
    #[schemars(length(max = LINE))]
    pub display_name: Option<String>,
    /// The server's key under `mcpServers` in librechat.yaml. It is part of every tool name and of
    /// the OAuth callback URL, so after a change saved agents lose these tools and users lose their
    /// stored tokens. Defaults to the catalog key in mode `catalog`, and otherwise to
    /// `metadata.name` with dots replaced by dashes.
    #[schemars(length(max = NAME))]
    pub server_name: Option<String>,
    /// Instructions for the model on how to use this server. Set a string for your own text, `true`
    /// for the text that the server provides, or `false` for none.
    #[serde(default)]
    #[schemars(schema_with = "schema::untyped")]
    pub server_instructions: Option<Value>,
    /// What the server is for, shown to users.
    #[schemars(length(max = PROSE))]
    pub description: Option<String>,
    /// The icon in the tool picker: a URL, a data URL or a path in LibreChat's pod.
    #[schemars(length(max = PROSE))]
    pub icon_path: Option<String>,
    /// Set to false to hide the server from the chat menu, so that only agents can use it.
    pub chat_menu: Option<bool>,
    /// Set to false to connect on first use instead of when LibreChat starts. For an attached
    /// server it is always false, unless the ChatUI sets `connectAtStartup`.
    pub startup: Option<bool>,
    /// Values that each user enters in LibreChat, by name. Write `{{NAME}}` to use one in a header,
    /// a URL's path or query, an argument or an environment value.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(extend("maxProperties" = ENTRIES))]
    pub custom_user_vars: BTreeMap<String, UserVar>,
    /// Variables whose values come from Secrets, by name. Write `{{NAME}}` to use one in a header,
    /// the URL's path or query, an argument or an environment value. In the URL it is
    /// percent-encoded.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(extend("maxProperties" = SECRET_VARS))]
    pub secret_vars: BTreeMap<String, SecretKeyRef>,
    /// Restricts which of the server's tools may be called, and pins the approved tool definitions.
    pub tools: Option<Tools>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    Catalog,
    #[default]
    External,
    Stdio,
}

/// One value that each user enters.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct UserVar {
    /// The label of the input field.
    #[schemars(length(max = LINE))]
    pub title: String,
    /// Help shown below the field. LibreChat shows it as HTML.
    #[schemars(length(max = LINE))]
    pub description: Option<String>,
    /// Set to false to show the value while it is typed.
    pub sensitive: Option<bool>,
    /// Set to true to offer the tools to users who have entered no value. The placeholder is then
    /// empty. LibreChat v0.8.8-rc4 and older ignore it.
    pub optional: Option<bool>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stdio {
    /// The program to run. It must exist in LibreChat's image.
    #[schemars(length(max = LINE))]
    pub command: String,
    /// The program's arguments. They may contain `{{...}}` placeholders.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = LINE)))]
    pub args: Vec<String>,
    /// The program's working directory, in LibreChat's pod.
    #[schemars(length(max = LINE))]
    pub cwd: Option<String>,
    /// The program's environment. Values may contain `{{...}}` placeholders.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(schema_with = "schema::text_map")]
    pub env: BTreeMap<String, String>,
    /// A Secret whose keys become environment variables.
    pub env_secret_ref: Option<SecretRef>,
    /// Where the program's error output goes: `inherit`, `pipe`, `ignore` or a file descriptor.
    #[serde(default)]
    #[schemars(schema_with = "schema::int_or_string")]
    pub stderr: Option<Value>,
    /// The timeout for a tool call, in milliseconds. Defaults to 30000.
    pub timeout_ms: Option<i64>,
    /// The timeout for starting the program, in milliseconds.
    pub init_timeout_ms: Option<i64>,
}

/// The observed state of the server.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct McpServerStatus {
    /// `Live`, or the first reason why users do not have the server or why it does not work.
    /// `Wired` means that its ChatUI names no Deployment, so the pods are unknown.
    pub summary: Option<String>,
    /// The value of the annotation `core.navique.com/requested-at` when the Secrets were last read.
    /// A script can set a new value and wait for it here, to be sure that the status is current.
    pub requested_at: Option<String>,
    /// `Ready` means that ChatUIs can use the server. `Pending` means that it is waiting for
    /// something, such as a Secret. `Refused` means that something must be fixed first. The `Ready`
    /// condition gives the reason.
    pub phase: Option<Phase>,
    /// The URL that LibreChat connects to, with `***` in place of anything that looks like a
    /// credential.
    pub url: Option<String>,
    /// The transport that LibreChat uses.
    pub transport: Option<String>,
    /// Whether the endpoint is put on LibreChat's list of allowed private addresses.
    pub in_cluster: Option<bool>,
    /// The server's key under `mcpServers` in librechat.yaml.
    pub server_name: Option<String>,
    /// One entry for each of `spec.chatUIRefs`, and for each ChatUI that lists the server.
    #[serde(rename = "chatUIs", default, skip_serializing_if = "Vec::is_empty")]
    pub chat_uis: Vec<ChatUiWiring>,
    /// The result of the last probe that listed the server's tools.
    pub probe: Option<ProbeStatus>,
    /// `Accepted` means that the server is not refused. `Ready` means that ChatUIs can use it, and
    /// `InUse` that at least one does. `Live` means that every pod of each of its ChatUIs runs its
    /// current spec and Secrets. `Stalled` is present while somebody must act first.
    /// Probes add four more conditions. `Reachable` means that the
    /// server responds in the way that LibreChat needs. `ToolsUsable` means that LibreChat and the
    /// model providers accept its tools. `ToolsApproved` means that the tools match
    /// `spec.tools.approved`. `ToolRulesMatched` means that each entry of `spec.tools.deny` and
    /// `spec.tools.ask` matches a tool.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "schema::conditions")]
    pub conditions: Vec<Condition>,
    /// The `metadata.generation` that this status is based on.
    pub observed_generation: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum Phase {
    Ready,
    Pending,
    Refused,
}

impl Phase {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ready => "Ready",
            Self::Pending => "Pending",
            Self::Refused => "Refused",
        }
    }
}
