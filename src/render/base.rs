//! The user's own part of librechat.yaml, and the settings that the operator overrides in it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::allowlist::{ADDRESSES, DOMAINS};
use crate::{
    librechat::config::{CONFIG_VERSION, SERVERS, SETTINGS, TOOL_APPROVAL, top_level_keys},
    policy::{self, Finding, VARIABLE_PREFIX},
    yaml,
};

/// A ConfigMap holds 1 MiB, and the servers need some of that.
const MAX_BYTES: usize = 900_000;

/// The keys of `mcpSettings` that the operator writes, each with its path.
const LISTS: [(&str, &str); 2] =
    [(DOMAINS, "mcpSettings.allowedDomains"), (ADDRESSES, "mcpSettings.allowedAddresses")];

/// LibreChat's default capabilities without Web Search and Code Interpreter. A list in the config
/// replaces the default list, so the others must be written out.
const DEFAULT_CAPABILITIES: &str = "deferred_tools file_search artifacts subagents actions context \
    skills memory ask_user_question tools chain ocr";

#[derive(Debug, thiserror::Error)]
#[error("{}; {}", self.problem(), self.remedy())]
pub enum BaseError {
    Yaml(#[from] yaml::Error),
    /// An empty path stands for the whole file.
    Shape {
        path: &'static str,
        expected: &'static str,
    },
    OwnServers(&'static str),
    Version,
    Variables,
    TooLarge,
}

impl BaseError {
    /// The path of the offending value, or an empty one.
    pub fn field(&self) -> &'static str {
        match self {
            Self::OwnServers(path) | Self::Shape { path, .. } => path,
            Self::Version => "version",
            Self::Yaml(_) | Self::Variables | Self::TooLarge => "",
        }
    }

    pub fn problem(&self) -> String {
        match self {
            Self::Yaml(error) => format!("line {}: {}", error.line, error.cause),
            Self::Shape { path: "", expected } => format!("the file is not a {expected}"),
            Self::Shape { path, expected } => format!("{path} is not a {expected}"),
            Self::OwnServers(key) => format!("it sets {key}, which the operator manages"),
            Self::Version => "version is not a string".into(),
            Self::Variables => {
                format!(
                    "it mentions {VARIABLE_PREFIX}, the prefix that is reserved for the servers' \
                     credentials"
                )
            }
            Self::TooLarge => "it is over 900 KB after expanding YAML anchors".into(),
        }
    }

    pub fn remedy(&self) -> &'static str {
        match self {
            Self::Yaml(error) => error.cause.remedy(),
            Self::Shape { .. } => "change it to that type",
            Self::OwnServers(_) => {
                "remove that key, and convert the servers with `kubectl mcp import`"
            }
            Self::Version => "put it in quotes",
            Self::Variables => "remove that reference",
            Self::TooLarge => "shorten it",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Base {
    config: Map<String, Value>,
    /// False for the empty base of a ChatUI that names none.
    pub is_users: bool,
    /// Stored with the base config, so that falling back or rolling back restores both together.
    pub ca_bundle: Option<String>,
}

impl Base {
    pub fn parse(text: &str) -> Result<Self, BaseError> {
        Self::check(read(text)?)
    }

    /// Extracts the base from a config that we rendered earlier. It includes the switches that we set.
    /// `tool_approval` is that rendering's `base_tool_approval`.
    pub fn recover(rendered: &str, tool_approval: Option<&str>) -> Option<Self> {
        let mut config = read(rendered).ok()?;
        if let Some(own) = tool_approval {
            let agents = section(section(&mut config, "endpoints"), "agents");
            match serde_json::from_str(own).ok()? {
                Value::Null => agents.shift_remove(TOOL_APPROVAL),
                own => agents.insert(TOOL_APPROVAL.into(), own),
            };
        }
        if let Some(Value::Object(settings)) = config.get_mut(SETTINGS) {
            settings.retain(|key, _| key != DOMAINS && key != ADDRESSES);
        }
        config.retain(|key, value| key != SERVERS && (key != SETTINGS || *value != json!({})));
        Self::check(config).ok()
    }

    fn check(config: Map<String, Value>) -> Result<Self, BaseError> {
        if config.contains_key(SERVERS) {
            return Err(BaseError::OwnServers(SERVERS));
        }
        if let Some((_, path)) =
            LISTS.iter().find(|it| config.get(SETTINGS).and_then(|all| all.get(it.0)).is_some())
        {
            return Err(BaseError::OwnServers(path));
        }
        if config.get("version").is_some_and(|version| !version.is_string()) {
            return Err(BaseError::Version);
        }
        let base = Self { config, is_users: true, ca_bundle: None };
        let whole = json!(base.config);
        let agents = &whole["endpoints"]["agents"];
        for (path, value) in [
            ("interface", &whole["interface"]),
            (SETTINGS, &whole[SETTINGS]),
            ("endpoints", &whole["endpoints"]),
            ("endpoints.agents", agents),
        ] {
            if !(value.is_null() || value.is_object()) {
                return Err(BaseError::Shape { path, expected: "mapping" });
            }
        }
        if !(agents["capabilities"].is_null() || agents["capabilities"].is_array()) {
            return Err(BaseError::Shape {
                path: "endpoints.agents.capabilities",
                expected: "list",
            });
        }
        // Search the serialized form, because the user's text may hide the prefix with YAML
        // escapes.
        match yaml::write(&whole) {
            text if text.contains(VARIABLE_PREFIX) => Err(BaseError::Variables),
            text if text.len() > MAX_BYTES => Err(BaseError::TooLarge),
            _ => Ok(base),
        }
    }

    /// Top-level keys that we do not know. They are kept, because LibreChat may be newer than we are.
    pub fn unknown_keys(&self) -> impl Iterator<Item = &str> {
        let keys = self.config.keys().map(String::as_str);
        keys.filter(|key| *key != SETTINGS && !top_level_keys().any(|known| known == *key))
    }

    /// The schema violations in the config that is rendered from this base.
    pub fn schema_findings(&self, allows_native_tools: bool) -> Vec<Finding> {
        policy::check_base_schema(&self.with_switches(allows_native_tools, true).into())
    }

    /// The places that name a server other than these.
    pub fn unknown_servers<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<Finding> {
        policy::check_server_references(&json!(self.config), &names.collect())
    }

    pub fn model_specs(&self) -> &Value {
        self.config.get("modelSpecs").unwrap_or(&Value::Null)
    }

    pub fn tool_approval(&self) -> &Value {
        self.config.get("endpoints").map_or(&Value::Null, |it| &it["agents"][TOOL_APPROVAL])
    }

    pub fn with_switches(
        &self,
        allows_native_tools: bool,
        has_references: bool,
    ) -> Map<String, Value> {
        let mut config = self.config.clone();
        config.entry("version").or_insert(json!(CONFIG_VERSION));

        let interface = section(&mut config, "interface");
        if !allows_native_tools {
            interface.insert("webSearch".into(), json!(false));
            interface.insert("runCode".into(), json!(false));
        }
        let rights = [("use", true), ("create", false), ("share", false), ("public", false)];
        section(interface, SERVERS)
            .extend(rights.map(|(right, is_on)| (right.into(), json!(is_on))));
        if has_references {
            section(interface, "agents").insert("use".into(), json!(true));
        }

        let agents = section(section(&mut config, "endpoints"), "agents");
        let mut capabilities = match agents.get("capabilities") {
            Some(Value::Array(listed)) => listed.clone(),
            // LibreChat's default list has `tools`.
            _ if allows_native_tools => {
                agents.shift_remove("capabilities");
                return config;
            }
            _ => DEFAULT_CAPABILITIES.split(' ').map(Value::from).collect(),
        };
        if !allows_native_tools {
            capabilities
                .retain(|capability| capability != "web_search" && capability != "execute_code");
        }
        if has_references && !capabilities.contains(&json!("tools")) {
            capabilities.push(json!("tools"));
        }
        agents.insert("capabilities".into(), capabilities.into());
        config
    }
}

fn read(text: &str) -> Result<Map<String, Value>, BaseError> {
    match yaml::read_librechat(text)? {
        Value::Null => Ok(Map::new()),
        Value::Object(config) => Ok(config),
        _ => Err(BaseError::Shape { path: "", expected: "mapping" }),
    }
}

/// The mapping under `key`. Any other value there, such as `true`, is replaced by an empty mapping.
pub(super) fn section<'a>(
    parent: &'a mut Map<String, Value>,
    key: &str,
) -> &'a mut Map<String, Value> {
    let value = parent.entry(key).or_insert(Value::Null);
    if !value.is_object() {
        *value = json!({});
    }
    value.as_object_mut().expect("it was just made a mapping")
}
