//! PlatformConfig: the cluster's settings. If there is none, the defaults of these types apply.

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
    /// How many resources the bundled catalog servers use. `full`, the default, reranks search
    /// results with a model. `minimal` needs no model and far less memory.
    #[serde(default, skip_serializing_if = "is_default")]
    pub footprint: Footprint,
    /// What the webhook does with a spec that breaks a rule.
    #[serde(default, skip_serializing_if = "is_default")]
    pub admission: Admission,
    /// Settings that relax the security rules. Tightening them removes the affected servers from
    /// LibreChat, so preview a change with `kubectl mcp audit --platform-config`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub security: Security,
    /// Your organization's own limits on servers. Tightening them denies new violations, but does
    /// not remove existing servers from LibreChat.
    #[serde(default, skip_serializing_if = "is_default")]
    pub policy: Policy,
    /// Whether the reconciler connects to servers, to check that they work and to see which tools
    /// they have.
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
    /// `enforce`, the default, denies the request. `warn` admits it and returns warnings. `audit`
    /// admits it without warnings. In every mode, an unsafe server is left out of LibreChat's
    /// config.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mode: AdmissionMode,
    /// Overrides the mode for individual namespaces, by name.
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
    /// Hosts that may receive users' SSO tokens. Each entry is an exact host or a wildcard such as
    /// `*.example.com`. If the list is not empty, servers that use on-behalf-of OAuth must also be
    /// on it.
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
    /// The hosts outside the cluster that servers may use. Each entry is an exact host or a
    /// wildcard such as `*.example.com`. An empty list allows every host.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(length(max = MANY), inner(length(max = NAME)))]
    pub allowed_hosts: Vec<String>,
    /// Set to true to require https or wss for servers outside the cluster.
    #[serde(rename = "requireTLS", default, skip_serializing_if = "is_default")]
    pub require_tls: bool,
    /// The highest `timeoutMs` that a server may have.
    pub max_timeout_ms: Option<i64>,
    /// By default only Kubernetes Services and sidecars are exempt from `allowedHosts` and
    /// `requireTLS`. Set to false to exempt every private host, including your company's.
    pub exempt_only_services: Option<bool>,
    /// Temporary exceptions to these limits, each for one server or one namespace.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(length(max = MANY))]
    pub exceptions: Vec<Exception>,
}

impl Settings {
    /// These settings without the exceptions that have expired by `now`. Always call this before
    /// passing settings to the rules.
    pub fn at(&self, now: Timestamp) -> Cow<'_, Self> {
        let mut settings = Cow::Borrowed(self);
        if !self.policy.exceptions.iter().all(|exception| exception.is_in_force(now)) {
            settings.to_mut().policy.exceptions.retain(|exception| exception.is_in_force(now));
        }
        settings
    }
}

/// Skipping a default also keeps it out of the CRD's schema, so the API server does not store it.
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
    /// `Licensed` means that a license is in effect. `Ready` means that the license can be read and
    /// that every bundled server in use is available.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(schema_with = "schema::conditions")]
    pub conditions: Vec<Condition>,
    /// The `metadata.generation` that this status is based on.
    pub observed_generation: Option<i64>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LicenseStatus {
    /// `Valid` until the license expires, then `Grace` for 14 days. `Community` if no license is in
    /// effect. `Invalid` if the license cannot be read or its signature is wrong.
    pub state: LicenseState,
    /// The features that new specs may use.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    /// When the license expires.
    pub expires_at: Option<Time>,
    /// True if a license is installed, and the operator has no public key to verify it with.
    pub lacks_public_key: Option<bool>,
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
    /// Whether the bundled server is deployed and available.
    pub ready: bool,
}
