//! Validates a manifest against the CRD's schema, as the API server does before it calls any
//! webhook.

use std::{collections::BTreeSet, sync::LazyLock};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::Resource as _;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    checks::{FIELD_INVALID, FIELD_UNKNOWN},
    metadata::{check_labels, check_names},
    place::Place,
    resource::Resource,
};
use crate::{
    api::{self, McpServer},
    policy::Finding,
    text::{likely_meant, nearest, quoted},
    yaml::{
        Kind, Node,
        schema::{field, field_names, violation, words},
    },
};

static SCHEMAS: LazyLock<[Value; 3]> = LazyLock::new(|| {
    let settings = SchemaSettings::openapi3().with(|settings| settings.inline_subschemas = true);
    let metadata = settings.into_generator().into_root_schema_for::<ObjectMeta>();
    api::definitions().map(|crd| {
        let spec = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"];
        json!({
            "type": "object",
            "required": ["apiVersion", "kind", "metadata", "spec"],
            "properties": {
                "apiVersion": {"type": "string", "enum": [McpServer::api_version(&())]},
                "kind": {"type": "string", "enum": [crd["spec"]["names"]["kind"]]},
                "metadata": metadata,
                "spec": spec,
                // A write to the object drops its status.
                "status": {},
            },
        })
    })
});

/// The spec as the webhook would get it, unless the schema refuses the manifest.
pub fn decode<Spec: DeserializeOwned>(
    resource: Resource,
    manifest: &Node,
    found: &mut Vec<Finding>,
) -> Option<Spec> {
    let (root, before) = (Place::root(manifest), found.len());
    let mut pruned = check(&SCHEMAS[resource as usize], manifest, &root, found);
    check_names(resource, manifest, found);
    check_labels(manifest, found);
    if found[before..].iter().any(|finding| *finding.rule == FIELD_INVALID) {
        return None;
    }
    let unreadable = |error: serde_path_to_error::Error<_>| {
        let at = root.below(manifest, &format!("spec.{}", error.path()));
        found.push(FIELD_INVALID.error(&at, "is out of range", "write a smaller value"));
    };
    serde_path_to_error::deserialize(pruned["spec"].take()).map_err(unreadable).ok()
}

/// Returns the value without nulls and unknown fields, which the API server prunes.
fn check(schema: &Value, node: &Node, at: &Place, found: &mut Vec<Finding>) -> Value {
    if let Some(fault) = violation(schema, node) {
        found.push(FIELD_INVALID.error(at, fault.problem, fault.remedy));
        return Value::Null;
    }
    match (&node.kind, schema["type"].as_str()) {
        (Kind::Map(_), Some("object")) => check_object(schema, node, at, found),
        (Kind::List(items), Some("array")) => {
            let list_keys = || words(&schema["x-kubernetes-list-map-keys"]);
            let mut seen = BTreeSet::new();
            let check_item = |(index, item): (usize, &'_ Node)| {
                let at = at.item(index, item);
                let key = Vec::from_iter(list_keys().filter_map(|key| item.text(key))).join("/");
                if !key.is_empty() && !seen.insert(key.clone()) {
                    let problem = format!("{} is listed twice", quoted(&key));
                    found.push(FIELD_INVALID.error(&at, problem, "keep one"));
                }
                check(&schema["items"], item, &at, found)
            };
            items.iter().enumerate().map(check_item).collect()
        }
        _ => node.to_value(),
    }
}

fn check_object(schema: &Value, node: &Node, at: &Place, found: &mut Vec<Finding>) -> Value {
    for key in words(&schema["required"]).filter(|key| node.get(key).is_none_or(Node::is_null)) {
        found.push(FIELD_INVALID.error(&at.missing(key), "is required", "set it"));
    }
    let mut kept = serde_json::Map::new();
    for entry in node.entries() {
        let value = match field(schema, &entry.key) {
            Some(_) if entry.value.is_null() => continue,
            Some(field) => check(field, &entry.value, &at.value(entry), found),
            None if keeps_unknown_fields(schema) => entry.value.to_value(),
            None => {
                let meant = likely_meant(&entry.key, field_names(schema));
                let meant = meant.or_else(|| nearest(&entry.key, field_names(schema)));
                let remedy = format!("the closest match is `{}`", meant.unwrap_or_default());
                found.push(FIELD_UNKNOWN.error(&at.key(entry), "there is no such field", remedy));
                continue;
            }
        };
        kept.insert(entry.key.to_string(), value);
    }
    kept.into()
}

fn keeps_unknown_fields(schema: &Value) -> bool {
    schema["x-kubernetes-preserve-unknown-fields"] == true || schema.get("properties").is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Keywords that `check` enforces, or that decoding the spec does.
    const ENFORCED: &str = "type required properties additionalProperties items enum pattern \
        minimum maximum minLength maxLength minItems maxItems maxProperties format \
        x-kubernetes-int-or-string x-kubernetes-list-type x-kubernetes-list-map-keys \
        x-kubernetes-preserve-unknown-fields";
    /// Keywords that refuse nothing.
    const DESCRIPTIVE: &str = "description title nullable default";

    fn assert_known(schema: &Value, path: &str) {
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            let mut known = ENFORCED.split(' ').chain(DESCRIPTIVE.split(' '));
            assert!(known.any(|it| it == keyword), "teach lint `{keyword}`, which {path} has");
            match keyword.as_str() {
                "properties" => field_names(schema)
                    .for_each(|name| assert_known(&value[name], &format!("{path}.{name}"))),
                "items" | "additionalProperties" => assert_known(value, path),
                "pattern" => _ = regex::Regex::new(value.as_str().unwrap()).unwrap(),
                "format" => {
                    assert!(value == "date-time" || value.as_str().unwrap().contains("int"))
                }
                "x-kubernetes-list-type" => assert_ne!(value, "set", "{path}"),
                _ => {}
            }
        }
    }

    #[test]
    fn knows_every_keyword_of_the_crds() {
        for schema in &*SCHEMAS {
            assert_known(&schema["properties"]["spec"], "spec");
        }
    }
}
