//! What makes LibreChat's MCP client or a model provider refuse a tool, and invisible characters in
//! its text.
//!
//! LibreChat inlines `$ref`, drops `$` and `x-` keywords and flattens unions for Gemini, so none of
//! those is a problem.

use serde_json::Value;

use super::text::{Sanitizer, first_hidden};

pub const MOST_TOOLS_FOR_OPENAI: usize = 128;
/// The providers' limit, for a tool's whole name and for a parameter's.
const LONGEST_NAME: usize = 64;

type Shape = (&'static str, fn(&Value) -> bool);

const TEXT: Shape = ("a string", Value::is_string);
const FLAG: Shape = ("a boolean", Value::is_boolean);
const OBJECT: Shape = ("an object", Value::is_object);
const OBJECT_SCHEMA: Shape = ("a schema with `type: object`", |schema| schema["type"] == "object");
const NAMES: Shape = ("a list of strings", |list| is_list_of(list, Value::is_string));
const SCHEMAS: Shape = ("a map of objects", |map| {
    map.as_object().is_some_and(|map| map.values().all(|item| item.is_object() || item.is_array()))
});
const ICONS: Shape = ("a list of icons", |list| is_list_of(list, |icon| icon["src"].is_string()));
const TASK_SUPPORT: Shape = ("required, optional or forbidden", |value| {
    matches!(value.as_str(), Some("required" | "optional" | "forbidden"))
});

const REQUIRED_FIELDS: &[&str] = &["/name", "/inputSchema"];

/// The fields whose type the TypeScript client checks. It does not accept null for an optional
/// field.
const FIELDS: &[(&str, Shape)] = &[
    ("/name", TEXT),
    ("/title", TEXT),
    ("/description", TEXT),
    ("/icons", ICONS),
    ("/inputSchema", OBJECT_SCHEMA),
    ("/inputSchema/properties", SCHEMAS),
    ("/inputSchema/required", NAMES),
    ("/outputSchema", OBJECT_SCHEMA),
    ("/outputSchema/properties", SCHEMAS),
    ("/outputSchema/required", NAMES),
    ("/annotations", OBJECT),
    ("/annotations/title", TEXT),
    ("/annotations/readOnlyHint", FLAG),
    ("/annotations/destructiveHint", FLAG),
    ("/annotations/idempotentHint", FLAG),
    ("/annotations/openWorldHint", FLAG),
    ("/execution", OBJECT),
    ("/execution/taskSupport", TASK_SUPPORT),
    ("/_meta", OBJECT),
];

fn is_list_of(list: &Value, is_item: fn(&Value) -> bool) -> bool {
    list.as_array().is_some_and(|items| items.iter().all(is_item))
}

pub fn problems(tool: &Value, server_name: &str, sanitizer: &Sanitizer) -> Vec<String> {
    let mut found = Vec::new();
    if let Some(fault) = client_fault(tool) {
        found.push(format!("makes LibreChat drop all of this server's tools: {fault}"));
    } else {
        found.extend(name_problem(tool["name"].as_str().unwrap_or_default(), server_name));
        found.extend(schema_problems(&tool["inputSchema"], sanitizer));
    }
    if let Some(hidden) = hidden_character(tool) {
        found.push(format!("contains the invisible character U+{:04X}", u32::from(hidden)));
    }
    found
}

fn client_fault(tool: &Value) -> Option<String> {
    let mistyped = FIELDS.iter().find(|(pointer, (_, fits))| {
        tool.pointer(pointer).map_or(REQUIRED_FIELDS.contains(pointer), |value| !fits(value))
    });
    if let Some((pointer, (expected, _))) = mistyped {
        return Some(format!("{} must be {expected}", pointer[1..].replace('/', ".")));
    }
    // The client compiles each output schema as it lists the tools.
    let output = &tool["outputSchema"];
    let is_dangling = |schema: &Value| {
        let local = schema["$ref"].as_str().and_then(|target| target.strip_prefix('#'));
        let plain = local.filter(|pointer| pointer.starts_with('/') && !pointer.contains('%'));
        plain.is_some_and(|pointer| output.pointer(pointer).is_none())
    };
    any_schema(output, &is_dangling)
        .then(|| "outputSchema has a `$ref` that does not resolve".into())
}

fn name_problem(name: &str, server_name: &str) -> Option<String> {
    let length = name.chars().count() + "_mcp_".len() + server_name.len();
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c)) {
        Some("needs a name of only letters, digits, `_` and `-`, or providers refuse it".into())
    } else if length > LONGEST_NAME {
        Some(format!(
            "has a name of {length} characters with the server's name added, and providers refuse \
             more than {LONGEST_NAME}; a shorter spec.serverName may help"
        ))
    } else {
        name.starts_with(|c: char| c.is_ascii_digit())
            .then(|| "starts with a digit, which Gemini refuses".into())
    }
}

fn schema_problems(schema: &Value, sanitizer: &Sanitizer) -> Vec<String> {
    let mut found = Vec::new();
    let has = |keyword: &str| schema.get(keyword).is_some();
    if let Some(keyword) = ["oneOf", "anyOf", "allOf", "enum", "not"].into_iter().find(|k| has(k)) {
        found.push(format!("has `{keyword}` at the root of inputSchema, which providers refuse"));
    } else if !has("properties") && !has("$ref") {
        found.push("has no `properties` in inputSchema, which OpenAI refuses".into());
    }
    let is_accepted = |name: &str| {
        (1..=LONGEST_NAME).contains(&name.len())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
    };
    let mut parameters = schema["properties"].as_object().into_iter().flat_map(|map| map.keys());
    if let Some(name) = parameters.find(|name| !is_accepted(name)) {
        let name = sanitizer.clean(name, LONGEST_NAME);
        found.push(format!("has a parameter named `{name}`, which Anthropic refuses"));
    }
    if any_schema(schema, &|schema| schema["type"] == "array" && schema.get("items").is_none()) {
        found.push("has an array without `items` in inputSchema, which OpenAI refuses".into());
    }
    found
}

/// Whether this schema or one inside it matches. Examples and defaults are data, and are skipped.
fn any_schema(schema: &Value, matches: &dyn Fn(&Value) -> bool) -> bool {
    let named = ["properties", "$defs", "definitions"].into_iter();
    let named = named.filter_map(|keyword| schema[keyword].as_object()).flat_map(|m| m.values());
    let listed = ["oneOf", "anyOf", "allOf", "prefixItems"].into_iter();
    let listed = listed.filter_map(|keyword| schema[keyword].as_array()).flatten();
    let single = ["items", "additionalProperties"].into_iter().filter_map(|k| schema.get(k));
    matches(schema) || named.chain(listed).chain(single).any(|inner| any_schema(inner, matches))
}

fn hidden_character(value: &Value) -> Option<char> {
    match value {
        Value::String(text) => first_hidden(text),
        Value::Array(items) => items.iter().find_map(hidden_character),
        Value::Object(fields) => fields
            .iter()
            .find_map(|(key, value)| first_hidden(key).or_else(|| hidden_character(value))),
        _ => None,
    }
}
