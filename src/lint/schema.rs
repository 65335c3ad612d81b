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
    librechat::fields::FIELDS,
    policy::Finding,
    text::{likely_meant, nearest, quoted},
    yaml::{
        Kind, Node,
        schema::{field_names, violation, words},
    },
};

/// Limits the work: each suggestion compares the key with every field of the kind.
const MAX_SUGGESTIONS: usize = 100;

/// The schema of a whole manifest, for each [`Resource`].
pub static SCHEMAS: LazyLock<[Value; 3]> = LazyLock::new(|| {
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
    let mut pruned = check(&SCHEMAS[resource as usize], manifest, &|| root.clone(), found);
    let unknown = found[before..].iter_mut().filter(|finding| *finding.rule == FIELD_UNKNOWN);
    for finding in unknown.take(MAX_SUGGESTIONS) {
        if let Some(remedy) = suggestion(resource, manifest, &finding.field) {
            finding.remedy = remedy;
        }
    }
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

/// Most values have no finding, so their paths are never built.
type LazyPlace<'a> = &'a dyn Fn() -> Place;

/// Returns the value without nulls and unknown fields, which the API server prunes.
fn check(schema: &Value, node: &Node, at: LazyPlace, found: &mut Vec<Finding>) -> Value {
    if let Some(fault) = violation(schema, node) {
        found.push(FIELD_INVALID.error(&at(), fault.problem, fault.remedy));
        return Value::Null;
    }
    match &node.kind {
        Kind::Map(_) if schema["type"] == "object" => check_object(schema, node, at, found),
        Kind::List(items) if schema["type"] == "array" => {
            let list_keys = || words(&schema["x-kubernetes-list-map-keys"]);
            let mut seen = BTreeSet::new();
            let check_item = |(index, item): (usize, &'_ Node)| {
                let at = || at().item(index, item);
                let key = Vec::from_iter(list_keys().filter_map(|key| item.text(key))).join("/");
                if !key.is_empty() && !seen.insert(key.clone()) {
                    let problem = format!("{} is listed twice", quoted(&key));
                    found.push(FIELD_INVALID.error(&at(), problem, "keep one"));
                }
                check(&schema["items"], item, &at, found)
            };
            items.iter().enumerate().map(check_item).collect()
        }
        _ => node.to_value(),
    }
}

fn check_object(schema: &Value, node: &Node, at: LazyPlace, found: &mut Vec<Finding>) -> Value {
    for key in words(&schema["required"]).filter(|key| node.get(key).is_none_or(Node::is_null)) {
        found.push(FIELD_INVALID.error(&at().missing(key), "is required", "set it"));
    }
    let (mut kept, fields) =
        (serde_json::Map::with_capacity(node.entries().len()), &schema["properties"]);
    for entry in node.entries() {
        let value = match fields.get(&*entry.key).or_else(|| schema.get("additionalProperties")) {
            Some(_) if entry.value.is_null() => continue,
            Some(field) => check(field, &entry.value, &|| at().value(entry), found),
            None if keeps_unknown_fields(schema) => entry.value.to_value(),
            None => {
                found.push(FIELD_UNKNOWN.error(
                    &at().key(entry),
                    "there is no such field",
                    "remove it",
                ));
                continue;
            }
        };
        kept.insert(entry.key.to_string(), value);
    }
    kept.into()
}

/// Names the field that an unknown one was meant to be, which may be in another block.
fn suggestion(resource: Resource, manifest: &Node, unknown: &str) -> Option<String> {
    fn split(path: &str) -> (&str, &str) {
        path.rsplit_once('.').unwrap_or(("", path))
    }
    let mut fields = vec![(String::new(), &SCHEMAS[resource as usize])];
    // Breadth first, so that of two fields with one name the shallower comes first.
    let mut next = 0;
    while let Some((path, schema)) = fields.get(next).cloned() {
        let (dot, schema) =
            (if path.is_empty() { "" } else { "." }, schema.get("items").unwrap_or(schema));
        fields.extend(
            field_names(schema)
                .map(|name| (format!("{path}{dot}{name}"), &schema["properties"][name])),
        );
        next += 1;
    }
    let mut paths = Vec::from_iter(fields.iter().skip(1).map(|(path, _)| path.as_str()));
    // Of `external.timeoutMs` and `stdio.timeoutMs`, prefer the one whose block is there.
    paths.sort_by_key(|path| manifest.at(split(path).0).is_none());

    let (block, key) = split(unknown);
    let plain_block = String::from_iter(block.split(['[', ']']).step_by(2));
    let own =
        || paths.iter().map(|path| split(path)).filter(|it| it.0 == plain_block).map(|it| it.1);
    let named = |name: &str| {
        paths
            .iter()
            .find(|path| split(path).1 == name)
            .map(|path| format!("did you mean `{path}`?"))
    };
    let closest = |name: &str| format!("the closest match is `{name}`");
    let in_librechat =
        FIELDS.iter().find(|field| resource == Resource::McpServer && field.key == key);
    let renamed = in_librechat.map_or(key, |field| split(field.path).1);
    own()
        .find(|name| *name == renamed)
        .map(closest)
        .or_else(|| named(renamed))
        .or_else(|| likely_meant(key, own()).map(closest))
        .or_else(|| named(likely_meant(key, paths.iter().map(|path| split(path).1))?))
        .or_else(|| nearest(key, own()).map(closest))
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
