//! The resources against LibreChat's schema: every key can be declared, and none escapes the rules.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{load_in_librechat, render_all, render_with, servers};
use crate::{
    api::Settings,
    librechat::{config::SCHEMA, fields::EXPANDED},
    render::Base,
    yaml,
};

fn every_key_input() -> Value {
    yaml::read_librechat(include_str!("../goldens/every-key.input.yaml")).unwrap()
}

/// The JSON pointer of every key that `schema` allows. `*` stands for any key of a map.
fn keys_of(schema: &Value, path: &str, keys: &mut BTreeSet<String>) {
    for alternative in schema["anyOf"].as_array().into_iter().flatten() {
        keys_of(alternative, path, keys);
    }
    for (key, schema) in schema["properties"].as_object().into_iter().flatten() {
        keys.insert(format!("{path}/{key}"));
        keys_of(schema, &format!("{path}/{key}"), keys);
    }
    if schema["additionalProperties"].is_object() {
        keys_of(&schema["additionalProperties"], &format!("{path}/*"), keys);
    }
}

fn has(value: &Value, path: &[&str]) -> bool {
    match path {
        [] => !value.is_null(),
        ["*", rest @ ..] => {
            value.as_object().is_some_and(|map| map.values().any(|it| has(it, rest)))
        }
        [key, rest @ ..] => has(&value[key], rest),
    }
}

#[test]
fn every_key_of_librechats_server_schema_can_be_declared() {
    let mut input = every_key_input();
    let rendered =
        render_all(&Base::default(), input["chatUi"].take(), &servers(input["servers"].take()));
    let mut written = yaml::read_librechat(&rendered.yaml).unwrap();
    let mut newer = yaml::read_librechat(include_str!("../goldens/newer-keys.input.yaml")).unwrap();
    let rendered =
        render_all(&Base::default(), newer["chatUi"].take(), &servers(newer["servers"].take()));
    json_patch::merge(&mut written, &yaml::read_librechat(&rendered.yaml).unwrap());
    let mut keys = BTreeSet::new();
    keys_of(&SCHEMA["properties"]["mcpServers"], "mcpServers", &mut keys);
    assert!(keys.len() > 50 && keys.contains("mcpServers/*/oauth/audience"), "{keys:?}");
    keys.retain(|key| !has(&written, &Vec::from_iter(key.split('/'))));
    assert_eq!(keys, [].into(), "add a field for each, and use it in every-key.input.yaml");
}

fn string_pointers(value: &Value, pointer: String, found: &mut Vec<String>) {
    let children: Vec<_> = match value {
        Value::String(_) => return found.push(pointer),
        Value::Array(items) => {
            items.iter().enumerate().map(|(i, it)| (i.to_string(), it)).collect()
        }
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), it)).collect(),
        _ => return,
    };
    children
        .into_iter()
        .for_each(|(key, it)| string_pointers(it, format!("{pointer}/{key}"), found));
}

#[test]
fn no_field_carries_a_variable_into_a_key_that_librechat_expands() {
    let (input, mut pointers, mut wired) = (every_key_input(), Vec::new(), 0);
    string_pointers(&input["servers"], String::new(), &mut pointers);
    for pointer in pointers {
        let mut specs = input["servers"].clone();
        let text = specs.pointer_mut(&pointer).unwrap();
        *text = json!(format!("{}/${{CANARY}}", text.as_str().unwrap()));
        let name = pointer.split('/').nth(1).unwrap();
        // The value of an enum.
        let Ok(spec) = serde_json::from_value(specs[name].take()) else { continue };
        let rendered =
            render_all(&Base::default(), input["chatUi"].clone(), &[(name.into(), spec)]);
        wired += rendered.config.servers.len();
        let mut config = yaml::read_librechat(&rendered.yaml).unwrap();
        for entry in config["mcpServers"].as_object_mut().unwrap().values_mut() {
            // LibreChat does not expand the lists of `oauth`.
            entry["oauth"]
                .as_object_mut()
                .into_iter()
                .for_each(|it| it.retain(|_, value| !value.is_array()));
            for key in EXPANDED.into_iter().chain(["proxy"]) {
                assert!(!entry[key].to_string().contains("CANARY"), "{pointer} reaches {key}");
            }
        }
    }
    assert!(wired > 5, "texts such as a description may have a variable");
}

#[test]
fn a_base_may_set_catalog_recovery_beside_our_allowlists() {
    let base = Base::parse("mcpSettings: {catalogRecovery: {reauthRetryMs: 5}}").unwrap();
    let specs = servers(json!({"a": {"mode": "external", "external": {"url": "http://a/mcp"}}}));
    let rendered = render_all(&base, json!({}), &specs);
    assert_eq!(
        yaml::read_librechat(&rendered.yaml).unwrap()["mcpSettings"],
        json!({"catalogRecovery": {"reauthRetryMs": 5}, "allowedDomains": ["http://a"], "allowedAddresses": ["a:80"]})
    );
    let recovered = Base::recover(&rendered.yaml, None).unwrap();
    assert_eq!(render_all(&recovered, json!({}), &specs).yaml, rendered.yaml);
    load_in_librechat(&[rendered]);
    assert!(Base::parse("mcpSettings: {catalogRecovery: {}, allowedDomains: [a]}").is_err());
}

#[test]
fn allow_native_tools_keeps_the_bases_own_switches() {
    let settings: Settings =
        serde_json::from_value(json!({"security": {"allowNativeTools": true}})).unwrap();
    let own = "interface: {webSearch: true}\nendpoints: {agents: {capabilities: [web_search]}}";
    let rendered =
        [own, ""].map(|base| render_with(&settings, &Base::parse(base).unwrap(), json!({}), &[]));
    let switches = rendered.each_ref().map(|rendered| {
        let config = yaml::read_librechat(&rendered.yaml).unwrap();
        json!([
            config["interface"]["webSearch"],
            config["interface"]["runCode"],
            config["endpoints"]["agents"]["capabilities"]
        ])
    });
    assert_eq!(switches, [json!([true, null, ["web_search"]]), json!([null, null, null])]);
    load_in_librechat(&rendered);
}
