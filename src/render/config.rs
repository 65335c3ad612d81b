//! A chat's whole config: a base, and one part for each server. Equal parts give equal bytes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{
    allowlist::Allowlist,
    base::{Base, section},
    deployment::{OVERRIDE_VARIABLES, ca_setting},
    part::{Fingerprint, Part},
    tool_rules,
};
use crate::{
    librechat::config::{SERVERS, SETTINGS},
    text::digest::short_digest,
    yaml,
};

/// Everything that is not one server's. Revisions store it, so every later version must be able to
/// read it.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct BasePart {
    pub base: Base,
    pub allows_native_tools: bool,
    pub is_shared: bool,
    /// From `extraAllowedOrigins`.
    pub allowlist: Allowlist,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Config {
    pub base: BasePart,
    /// Whether the ChatUI has any server, even one that is left out. That turns agents on.
    pub has_members: bool,
    /// By server name, so that reordering the references restarts nothing.
    pub servers: BTreeMap<String, Part>,
}

impl BasePart {
    /// What it takes of a ConfigMap.
    pub fn file_bytes(&self) -> usize {
        let file =
            Config { base: self.clone(), has_members: true, servers: BTreeMap::new() }.file();
        file.len() + self.base.ca_bundle.as_ref().map_or(0, String::len)
    }

    /// The same for a base as it was written, and as it is recovered from a rendered file.
    pub fn fingerprint(&self) -> Fingerprint {
        let Self { base, allows_native_tools, is_shared, allowlist } = self;
        let config = base.with_switches(*allows_native_tools, true);
        let all = json!([config, base.ca_bundle, base.is_users, is_shared, allowlist]);
        Fingerprint { config: short_digest([&*all.to_string()]), credentials: String::new() }
    }
}

impl Config {
    /// librechat.yaml.
    pub fn file(&self) -> String {
        self.file_with(|_| true)
    }

    pub(super) fn file_with(&self, is_kept: impl Fn(&str) -> bool) -> String {
        let BasePart { base, allows_native_tools, is_shared, allowlist } = &self.base;
        let mut config = base.with_switches(*allows_native_tools, self.has_members);
        let (mut entries, mut allowlist, mut is_shared) =
            (Map::new(), allowlist.clone(), *is_shared);
        let kept = Vec::from_iter(self.servers.iter().filter(|(name, _)| is_kept(name)));
        for (name, part) in &kept {
            allowlist.merge(&part.allowlist);
            // A rollout may add a team's server before the base that makes the chat a shared one.
            is_shared |= part.is_attached;
            if part.audience.is_none() {
                entries.insert((*name).clone(), part.entry.clone());
            }
        }
        tool_rules::add(&mut config, &Vec::from_iter(kept.iter().map(|(_, part)| &part.tools)));
        for (key, list) in allowlist.settings(is_shared) {
            section(&mut config, SETTINGS).insert(key, list);
        }
        config.insert(SERVERS.into(), entries.into());
        yaml::write(&Value::Object(config))
    }

    /// The names and plain-text values of the credentials. Use this only to write a Secret.
    pub fn exposed_variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.servers.values().flat_map(|part| part.variables.exposed())
    }

    /// The variables that LibreChat needs, other than credentials.
    pub fn settings(&self) -> BTreeMap<String, String> {
        let mut settings =
            BTreeMap::from_iter(self.base.base.ca_bundle.as_ref().map(|_| ca_setting()));
        settings.extend(self.servers.values().flat_map(|part| part.settings.clone()));
        let limited = self.servers.values().filter(|part| part.audience.is_some());
        let names = Vec::from_iter(limited.flat_map(|part| part.variables.names()));
        if !names.is_empty() {
            settings.insert(OVERRIDE_VARIABLES.into(), names.join(","));
        }
        settings
    }

    /// The base's own `toolApproval` as JSON, if servers have added to it. The file does not show
    /// whose each entry is, and [`Base::recover`] has to know.
    pub fn base_tool_approval(&self) -> Option<String> {
        let has_rules = self.servers.values().any(|part| !part.tools.is_empty());
        has_rules.then(|| self.base.base.tool_approval().to_string())
    }
}
