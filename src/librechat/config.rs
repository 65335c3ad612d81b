//! The top level of librechat.yaml.

use std::sync::LazyLock;

use serde_json::Value;

/// Under `endpoints.agents`.
pub const TOOL_APPROVAL: &str = "toolApproval";
pub const SERVERS: &str = "mcpServers";
pub const SETTINGS: &str = "mcpSettings";

/// The newest config version that we know. It is a macro so that examples can `concat!` it.
macro_rules! config_version {
    () => {
        "1.3.17"
    };
}
pub(crate) use config_version;

pub const CONFIG_VERSION: &str = config_version!();

/// The keys of `mcpSettings` that the operator derives from the servers.
pub const ALLOWLISTS: [&str; 2] = ["allowedDomains", "allowedAddresses"];

/// The JSON Schema of the whole file, generated from LibreChat's own.
pub static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("config-schema.json")).expect("the schema is JSON")
});

/// LibreChat's top-level keys, without the two that we write.
pub fn top_level_keys<'a>() -> impl Iterator<Item = &'a str> {
    let keys = SCHEMA["properties"].as_object().into_iter().flatten().map(|(key, _)| key.as_str());
    keys.filter(|key| ![SERVERS, SETTINGS].contains(key))
}

/// JavaScript treats this key specially, so LibreChat loses an entry that has it.
pub const PROTOTYPE_KEY: &str = "__proto__";
