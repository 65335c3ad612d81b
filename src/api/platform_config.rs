//! PlatformConfig: the cluster's settings. Without one, the defaults of these types hold.

use std::{borrow::Cow, collections::BTreeMap};

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::{
    exception::Exception,
    schema::{self, MANY, NAME},
    tools::Probes,
};

/// The only name that a PlatformConfig may have.
pub const PLATFORM_CONFIG_NAME: &str = "default";

/// Settings for the whole cluster.
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[kube(
    group = "core.navique.com",
    version = "v1alpha1",
    kind = "PlatformConfig",
    status = "PlatformConfigStatus",
    doc = "PlatformConfig holds the cluster's settings for MCP servers, and reports on the license and the catalog. Its name must be default.",
    validation = Rule::new("self.metadata.name == 'default'").message("metadata.name must be default: a cluster has one PlatformConfig"),
    printcolumn(name = "Admission", type_ = "string", json_path = ".spec.mcp.admission.mode"),
    printcolumn(name = "License", type_ = "string", json_path = ".status.license.state"),
    printcolumn(name = "Expires", type_ = "string", json_path = ".status.license.expiresAt"),
    printcolumn(name = "Age", type_ = "date", json_path = ".metadata.creationTimestamp")
)]
pub struct PlatformConfigSpec {
    /// Settings for MCP servers.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mcp: Settings,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Settings {
    /// The size of the catalog's releases: `full` (the default) reranks with a model; `minimal`
    /// needs no model and far less memory.
    #[serde(default, skip_serializing_if = "is_default")]
    pub footprint: Footprint,
    /// What the webhook does with a spec that breaks a rule.
    #[serde(default, skip_serializing_if = "is_default")]
    pub admission: Admission,
    /// Exceptions to the security rules.
    #[serde(default, skip_serializing_if = "is_default")]
    pub security: Security,
    /// Your own limits on servers. Tightening them unwires nothing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub policy: Policy,
    /// Whether the reconciler connects to servers, to see that they work and which tools they have.
    #[serde(default, skip_serializing_if = "is_default")]
    pub probes: Probes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Footprint {
    #[default]
    Full,
    Minimal,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Admission {
    /// `enforce` (the default) denies it, `warn` admits it with warnings, and `audit` admits it
    /// quietly. An unsafe server is not wired in any mode.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mode: AdmissionMode,
    /// Namespaces that have a mode of their own.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(extend("maxProperties" = MANY))]
    pub namespaces: BTreeMap<String, AdmissionMode>,
}

impl Admission {
    pub fn mode_in(&self, namespace: &str) -> AdmissionMode {
        self.namespaces.get(namespace).copied().unwrap_or(self.mode)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum AdmissionMode {
    #[default]
    Enforce,
    Warn,
    Audit,
}

impl AdmissionMode {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Enforce => "enforce",
            Self::Warn => "warn",
            Self::Audit => "audit",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Security {
    /// Allow URLs on localhost, for servers that run as sidecars of LibreChat.
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow_loopback: bool,
    /// Namespaces that may use mode `stdio`, which runs their commands inside LibreChat's pod.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(length(max = MANY), inner(length(max = NAME)))]
    pub stdio_namespaces: Vec<String>,
    /// Hosts that may receive users' SSO tokens, each exact or like `*.example.com`. Once the list
    /// is not empty, it also limits on-behalf-of servers.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(length(max = MANY), inner(length(max = NAME)))]
    pub token_hosts: Vec<String>,
    /// Keep each base config's own settings for LibreChat's Web Search and Code Interpreter. By
    /// default both are turned off.
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow_native_tools: bool,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Policy {
    /// The only hosts outside the cluster that servers may be on, each exact or like
    /// `*.example.com`. Empty allows all.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(length(max = MANY), inner(length(max = NAME)))]
    pub allowed_hosts: Vec<String>,
    /// Servers outside the cluster must use https or wss.
    #[serde(rename = "requireTLS", default, skip_serializing_if = "is_default")]
    pub require_tls: bool,
    /// The highest `timeoutMs` that a server may have.
    pub max_timeout_ms: Option<i64>,
    /// Exempt only Kubernetes Services and sidecars from `allowedHosts` and `requireTLS`. By default
    /// every private host is exempt, including those of your company's network.
    #[serde(default, skip_serializing_if = "is_default")]
    pub exempt_only_services: bool,
    /// Servers that may break some of these limits until a given time.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(length(max = MANY))]
    pub exceptions: Vec<Exception>,
}

impl Settings {
    /// The settings in force at `now`, which have no expired exceptions. Rules must be given these.
    pub fn at(&self, now: Timestamp) -> Cow<'_, Self> {
        let mut settings = Cow::Borrowed(self);
        if !self.policy.exceptions.iter().all(|exception| exception.is_in_force(now)) {
            settings.to_mut().policy.exceptions.retain(|exception| exception.is_in_force(now));
        }
        settings
    }
}

/// Also keeps defaults out of the schema, where the API server would store them.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The state of the license and the catalog.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-preserve-unknown-fields" = true))]
pub struct PlatformConfigStatus {
    /// The license in the Secret navique-system/navique-license.
    pub license: Option<LicenseStatus>,
    /// One entry for each bundled server.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub catalog: Vec<CatalogStatus>,
    /// `Licensed`: a license is in force. `Ready`: the license is readable, and every release that
    /// is needed is available.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "schema::conditions")]
    pub conditions: Vec<Condition>,
    /// The generation that this status describes.
    pub observed_generation: Option<i64>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LicenseStatus {
    /// `Valid`; `Grace` for 14 days after expiry; `Community` with no license in force; `Invalid`
    /// if it is unreadable or badly signed.
    pub state: LicenseState,
    /// The features that new specs may use.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    /// When the license expires.
    pub expires_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum LicenseState {
    Valid,
    Grace,
    Community,
    Invalid,
}

impl LicenseState {
    pub const ALL: [Self; 4] = [Self::Valid, Self::Grace, Self::Community, Self::Invalid];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Valid => "Valid",
            Self::Grace => "Grace",
            Self::Community => "Community",
            Self::Invalid => "Invalid",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct CatalogStatus {
    /// The bundled server's key.
    pub key: String,
    /// How many accepted MCPServers use it.
    pub references: i64,
    /// Whether its release is available now.
    pub ready: bool,
}
