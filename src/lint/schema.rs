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
    yaml::{Kind, Node},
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
    if let Some((problem, remedy)) = type_fault(schema, node).or_else(|| value_fault(schema, node))
    {
        found.push(FIELD_INVALID.error(at, problem, remedy));
        return Value::Null;
    }
    match (&node.kind, schema["type"].as_str()) {
        (Kind::Map(_), Some("object")) => check_object(schema, node, at, found),
        (Kind::List(items), Some("array")) => {
            let list_key = schema["x-kubernetes-list-map-keys"][0].as_str();
            let mut seen = BTreeSet::new();
            let check_item = |(index, item): (usize, &'_ Node)| {
                let at = at.item(index, item);
                let key = list_key.and_then(|key| item.text(key));
                if let Some(key) = key.filter(|key| !seen.insert((*key).to_owned())) {
                    let problem = format!("{} is listed twice", quoted(key));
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
        let known = schema["properties"].get(&*entry.key).or(schema.get("additionalProperties"));
        let value = match known {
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

fn field_names(schema: &Value) -> impl Iterator<Item = &str> {
    schema["properties"]
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.keys().map(String::as_str))
}

fn words(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn type_fault(schema: &Value, node: &Node) -> Option<(String, String)> {
    let int_or_string = (schema["x-kubernetes-int-or-string"] == true).then_some("int-or-string");
    let remedy = match (schema["type"].as_str().or(int_or_string)?, &node.kind) {
        ("string" | "int-or-string", Kind::String(_))
        | ("boolean", Kind::Bool(_))
        | ("array", Kind::List(_))
        | ("object", Kind::Map(_)) => return None,
        ("integer" | "int-or-string", Kind::Number(number)) if number.is_i64() => return None,
        ("string", Kind::Bool(_) | Kind::Number(_)) => "quote it to make it a string",
        ("string", _) => "write a string",
        ("boolean", _) => "write true or false, unquoted",
        ("array", _) => "write a list",
        ("object", _) => "write a mapping",
        ("integer", _) => "write a whole number of up to 18 digits, unquoted",
        _ => "write a string or a whole number",
    };
    Some((format!("has the wrong type ({})", node.type_name()), remedy.to_owned()))
}

fn value_fault(schema: &Value, node: &Node) -> Option<(String, String)> {
    let (limit, size, unit) = match &node.kind {
        Kind::String(text) if schema.get("enum").is_some() => {
            let choices = || words(&schema["enum"]);
            return (!choices().any(|choice| choice == &**text)).then(|| {
                let remedy = format!("write {}", Vec::from_iter(choices()).join(" or "));
                (format!("{} is not supported", quoted(text)), remedy)
            });
        }
        Kind::String(text) => ("maxLength", text.chars().count(), "characters"),
        Kind::List(items) => ("maxItems", items.len(), "items"),
        Kind::Map(entries) => ("maxProperties", entries.len(), "entries"),
        _ => return None,
    };
    let limit = schema[limit].as_u64().filter(|limit| size as u64 > *limit)?;
    Some((format!("has {size} {unit}"), format!("the maximum is {limit}")))
}
