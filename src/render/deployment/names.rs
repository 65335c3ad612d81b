//! The names of what we add to a Deployment, and of the objects that its pods mount.

use std::collections::BTreeMap;

use super::environment::EXTRA_CA_CERTS;
use crate::api::{CA_BUNDLE_KEY, CONFIG_KEY};

/// The owner's consent: this annotation, with the ChatUI's name.
pub const CONSENT: &str = "core.navique.com/chat-ui";
pub const CHECKSUM: &str = "core.navique.com/config-checksum";
pub const VOLUME: &str = "mcp-gate-config";
pub const MOUNT_PATH: &str = "/etc/mcp-gate";

pub fn config_map_name(chat_ui: &str) -> String {
    format!("{chat_ui}-librechat")
}

pub fn secret_name(chat_ui: &str) -> String {
    format!("{chat_ui}-mcp-env")
}

/// The ConfigMap with the base config that the Deployment keeps when its ChatUI lets go of it.
pub fn kept_base_name(deployment: &str) -> String {
    with_suffix(deployment, "mcp-base")
}

/// Shortens the name if the result would be too long for an object.
pub fn with_suffix(name: &str, suffix: &str) -> String {
    let prefix = &name[..name.floor_char_boundary(253 - 1 - suffix.len())];
    format!("{}-{suffix}", prefix.trim_end_matches('.'))
}

pub fn config_path() -> String {
    format!("{MOUNT_PATH}/{CONFIG_KEY}")
}

pub fn ca_setting() -> (String, String) {
    (EXTRA_CA_CERTS.into(), format!("{MOUNT_PATH}/{CA_BUNDLE_KEY}"))
}

/// The data of a ConfigMap that pods mount.
pub fn files(config: &str, ca_bundle: Option<&str>) -> BTreeMap<String, String> {
    let files =
        [(CONFIG_KEY, config)].into_iter().chain(ca_bundle.map(|text| (CA_BUNDLE_KEY, text)));
    files.map(|(name, text)| (name.into(), text.into())).collect()
}
