//! The API server's validation of an object's name, labels and annotations, which is not part of
//! any CRD schema.

use super::{checks::FIELD_INVALID, place::Place, resource::Resource};
use crate::{
    api::{PLATFORM_CONFIG_NAME, is_dns_label, is_dns_name},
    policy::Finding,
    yaml::Node,
};

pub fn check_names(resource: Resource, manifest: &Node, found: &mut Vec<Finding>) {
    let Some(metadata) = manifest.get("metadata").filter(|node| node.is_map()) else { return };
    let mut refuse = |field, problem, remedy| {
        let at = Place::root(manifest).below(manifest, field);
        found.push(FIELD_INVALID.error(&at, problem, remedy));
    };
    let is_set = |key| metadata.get(key).is_some_and(|node| !node.is_null());
    match metadata.text("name") {
        None if is_set("name") || is_set("generateName") => {}
        None => refuse("metadata.name", "is required", "set it"),
        Some(name) if resource == Resource::PlatformConfig && name != PLATFORM_CONFIG_NAME => {
            refuse("metadata.name", "a cluster has one PlatformConfig", "name it default");
        }
        Some(name) if !is_dns_name(name) => refuse(
            "metadata.name",
            "is not a valid DNS name",
            "use up to 253 lower-case letters, digits, dashes and dots",
        ),
        Some(_) => {}
    }
    if metadata.text("namespace").is_some_and(|name| !name.is_empty() && !is_dns_label(name)) {
        let remedy = "use up to 63 lower-case letters, digits and dashes";
        refuse("metadata.namespace", "is not a valid DNS label", remedy);
    }
}

/// Checks labels, and also annotation keys, whose prefix is case-insensitive.
pub fn check_labels(manifest: &Node, found: &mut Vec<Finding>) {
    const WORD: &str =
        "up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end";
    for (field, is_label) in [("labels", true), ("annotations", false)] {
        let Some(map) = manifest.get("metadata").and_then(|node| node.get(field)) else { continue };
        let at = Place::root(manifest).below(manifest, &format!("metadata.{field}"));
        for entry in map.entries() {
            let key = if is_label { entry.key.to_string() } else { entry.key.to_lowercase() };
            let is_key = match key.split_once('/') {
                Some((prefix, name)) => is_dns_name(prefix) && is_label_word(name),
                None => is_label_word(&key),
            };
            let value = entry.value.as_str().unwrap_or_default();
            if !is_key {
                let remedy = format!("after an optional DNS name and a slash, use {WORD}");
                found.push(FIELD_INVALID.error(&at.key(entry), "is not a valid key", remedy));
            } else if is_label && !value.is_empty() && !is_label_word(value) {
                let remedy = format!("use {WORD}");
                found.push(FIELD_INVALID.error(
                    &at.value(entry),
                    "is not a valid label value",
                    remedy,
                ));
            }
        }
    }
}

fn is_label_word(word: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    word.len() <= 63
        && word.starts_with(is_plain)
        && word.ends_with(is_plain)
        && word.chars().all(|c| is_plain(c) || "-_.".contains(c))
}
