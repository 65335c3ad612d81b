//! One immutable version of a ChatUI's config, and the record of what went into it.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::{
    ByteString,
    api::core::v1::{ConfigMap, Secret},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    api::{CA_BUNDLE_KEY, CONFIG_KEY},
    policy::Secrets,
    render::{
        Fingerprint,
        deployment::{PodConfig, files},
    },
};

/// The key of the revision's Secret that holds its [`Record`]. The other keys are variables.
const RECORD_KEY: &str = "record.json";
/// A Secret holds 1 MiB.
const SECRET_BYTES: usize = 1_000_000;
const ID_LENGTH: usize = 10;

/// Not `Debug`, since it holds Secrets' values.
#[derive(Clone)]
pub struct Revision {
    /// librechat.yaml.
    pub config: String,
    pub ca_bundle: Option<String>,
    pub variables: BTreeMap<String, String>,
    pub record: Record,
}

/// It is stored, so every later version must be able to read it.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Record {
    /// A salted digest of the file and the variables.
    pub checksum: String,
    /// The fingerprint of the base.
    pub base: String,
    /// See `Rendered::base_tool_approval`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_tool_approval: Option<String>,
    /// The only setting of the ChatUI that changes the file and no server's entry.
    pub extra_origins: BTreeSet<String>,
    /// The variables that the servers need, other than their credentials.
    pub settings: BTreeMap<String, String>,
    /// By server name.
    pub servers: BTreeMap<String, ServerRecord>,
}

impl Record {
    /// Whether one of the earlier MCPServers is gone, even if another one has taken its name.
    pub fn drops_any_of(&self, earlier: &Self) -> bool {
        let is_kept = |(name, old): (_, &ServerRecord)| {
            self.servers.get(name).is_some_and(|new| new.object == old.object)
        };
        !earlier.servers.iter().all(is_kept)
    }
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ServerRecord {
    /// A digest of the MCPServer's uid, which tells it from a later one of the same name.
    pub object: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub attached: bool,
    #[serde(flatten)]
    pub fingerprint: Fingerprint,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inputs: Option<ServerInputs>,
}

/// What a rollback needs to render this version of a server again. It keeps the inputs and not the
/// result, so that the rules of that day judge them.
#[derive(Clone, Deserialize, Serialize)]
pub struct ServerInputs {
    pub spec: Value,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub secrets: Secrets,
}

/// The id of the revision with this checksum, unless the text is no checksum.
pub fn id_of(checksum: &str) -> Option<&str> {
    checksum.get(..ID_LENGTH).filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// The name of a revision's ConfigMap and of its Secret.
pub fn object_name(chat_ui: &str, id: &str) -> String {
    let prefix = &chat_ui[..chat_ui.floor_char_boundary(253 - 1 - ID_LENGTH)];
    format!("{}-{id}", prefix.trim_end_matches('.'))
}

impl Revision {
    pub fn id(&self) -> &str {
        id_of(&self.record.checksum).unwrap_or_default()
    }

    pub fn pod_config(&self, chat_ui: &str) -> PodConfig<'_> {
        PodConfig {
            object_name: object_name(chat_ui, self.id()),
            checksum: &self.record.checksum,
            variables: self.variables.keys().map(String::as_str).collect(),
            settings: &self.record.settings,
        }
    }

    /// `None` unless both objects are whole.
    pub fn read(config_map: &ConfigMap, secret: &Secret) -> Option<Self> {
        let mut data = secret.data.clone()?;
        let record = serde_json::from_slice(&data.remove(RECORD_KEY)?.0).ok()?;
        let variables = data.into_iter().map(|(k, v)| Some((k, String::from_utf8(v.0).ok()?)));
        let config = config_map.data.as_ref()?.get(CONFIG_KEY)?.clone();
        let ca_bundle = config_map.data.as_ref()?.get(CA_BUNDLE_KEY).cloned();
        Some(Self { config, ca_bundle, variables: variables.collect::<Option<_>>()?, record })
    }

    /// The objects, without metadata. If the record does not fit, its largest inputs are left out.
    pub fn to_objects(&self) -> (ConfigMap, Secret) {
        let size = |value: Value| value.to_string().len();
        let mut record = self.record.clone();
        let mut excess =
            (size(json!(record)) + size(json!(self.variables))).saturating_sub(SECRET_BYTES);
        let mut inputs: Vec<_> = record.servers.values_mut().map(|it| &mut it.inputs).collect();
        inputs.sort_by_cached_key(|inputs| size(json!(inputs)));
        while excess > 0
            && let Some(largest) = inputs.pop()
        {
            excess = excess.saturating_sub(size(json!(largest.take())));
        }

        let entries = self.variables.clone().into_iter();
        let entries = entries.chain([(RECORD_KEY.into(), json!(record).to_string())]);
        let data = entries.map(|(key, value)| (key, ByteString(value.into())));
        let files = files(&self.config, self.ca_bundle.as_deref());
        (
            ConfigMap { data: Some(files), immutable: Some(true), ..ConfigMap::default() },
            Secret { data: Some(data.collect()), immutable: Some(true), ..Secret::default() },
        )
    }
}
