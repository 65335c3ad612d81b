//! Probes and tools: the parts that they add to an MCPServer and to the PlatformConfig.

use std::{collections::BTreeMap, time::Duration};

use jiff::SignedDuration;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::schema::{ENTRIES, MANY, NAME};

/// The most tools that LibreChat reads from one server.
pub const MAX_TOOLS: usize = 1000;

pub const REACHABLE: &str = "Reachable";
pub const TOOLS_USABLE: &str = "ToolsUsable";
pub const TOOLS_APPROVED: &str = "ToolsApproved";
pub const TOOL_RULES_MATCHED: &str = "ToolRulesMatched";
/// The types of an MCPServer's conditions that probes write.
pub const PROBE_CONDITIONS: [&str; 4] =
    [REACHABLE, TOOLS_USABLE, TOOLS_APPROVED, TOOL_RULES_MATCHED];

const DEFAULT_INTERVAL: Duration = Duration::from_secs(300);
const MIN_INTERVAL: Duration = Duration::from_secs(1);
const MAX_INTERVAL: Duration = Duration::from_secs(24 * 3600);

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tools {
    /// The names of tools that LibreChat must not call. `*` matches any text. The model still sees
    /// their descriptions. The ChatUI must set `librechat.toolRules`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub deny: Vec<String>,
    /// The names of tools that the user must confirm before each call. The patterns and
    /// requirements are the same as for `deny`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = ENTRIES), inner(length(max = NAME)))]
    pub ask: Vec<String>,
    /// The digest of each approved tool's definition, by name, as `kubectl mcp probe --pin` prints
    /// them. `any` in place of a digest approves every definition of that tool. Probes compare the
    /// server's tools with these, so probes must be enabled for the namespace.
    #[serde(default)]
    #[schemars(schema_with = "digests")]
    pub approved: Option<BTreeMap<String, String>>,
    /// What happens when a probe finds a tool that is not in `approved`, or whose digest has
    /// changed. `Report` (the default) sets the condition ToolsApproved to False. `Unwire` also
    /// removes the server from every ChatUI, and keeps it out until a probe has listed its tools.
    pub on_change: Option<OnChange>,
}

fn digests(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": "object",
        "maxProperties": MAX_TOOLS,
        "additionalProperties": {"type": "string", "maxLength": NAME},
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub enum OnChange {
    Report,
    Unwire,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProbeStatus {
    /// The name and version that the server reports.
    pub server_info: ServerInfo,
    /// The MCP protocol version that was negotiated.
    pub protocol_version: String,
    /// How many tools the server offers.
    pub tool_count: i64,
    /// The server's tools, sorted by name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<ToolDigest>,
    /// A digest of the URL and the proxy that were probed.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub endpoint: String,
}

impl ProbeStatus {
    /// Each tool's name and digest.
    pub fn digests(&self) -> impl Iterator<Item = (&String, &String)> {
        self.tools.iter().map(|tool| (&tool.name, &tool.digest))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct ServerInfo {
    /// The name of the server's software.
    pub name: String,
    /// The version of the server's software.
    pub version: String,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct ToolDigest {
    /// The tool's name on the server.
    pub name: String,
    /// The SHA-256 digest of its whole definition.
    pub digest: String,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Probes {
    /// The namespaces whose servers are probed, or `*` for all. The default is an empty list, which
    /// disables probes. For each listed namespace, the reconciler connects to the URLs in its
    /// MCPServers and sends their credentials.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = MANY), inner(length(max = NAME)))]
    pub namespaces: Vec<String>,
    /// The time between two probes of a working server, such as `90s` or `1h30m`. Defaults to `5m`.
    /// The value is clamped to between `1s` and `24h`.
    #[schemars(length(max = 16), pattern(r"^([0-9]{1,4}h)?([0-9]{1,4}m)?([0-9]{1,5}s)?$"))]
    pub interval: Option<String>,
}

impl Probes {
    pub fn covers(&self, namespace: &str) -> bool {
        self.namespaces.iter().any(|listed| listed == "*" || listed == namespace)
    }

    pub fn interval(&self) -> Duration {
        let written = self.interval.as_ref().and_then(|text| text.parse::<SignedDuration>().ok());
        let interval = written.map_or(DEFAULT_INTERVAL, SignedDuration::unsigned_abs);
        interval.clamp(MIN_INTERVAL, MAX_INTERVAL)
    }
}
