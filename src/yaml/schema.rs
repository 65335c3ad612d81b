//! Compares one value with a JSON Schema, which is a CRD's or LibreChat's. The callers walk through
//! lists and mappings, because the API server and LibreChat treat nulls and unknown keys differently.

use regex::Regex;
use serde_json::Value;

use super::node::{Kind, Node};

/// It never quotes the value, which may be a credential.
#[derive(Debug, thiserror::Error)]
#[error("{problem}; {remedy}")]
pub struct Violation {
    pub problem: String,
    pub remedy: String,
}

impl Violation {
    pub fn new(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { problem: problem.into(), remedy: remedy.into() }
    }
}

/// What is wrong with the value itself. Of a union, only the types are checked.
pub fn violation(schema: &Value, node: &Node) -> Option<Violation> {
    if accepts_type(schema, node) {
        let mut keywords = schema.as_object()?.iter();
        return keywords.find_map(|(keyword, limit)| broken_limit(keyword, limit, node));
    }
    let wanted = types_in_words(schema).join(" or ");
    let remedy = match &node.kind {
        Kind::Bool(_) | Kind::Number(_) | Kind::Date(_) if wanted == "a string" => {
            "quote it".into()
        }
        Kind::Null => format!("write {wanted}, or remove it"),
        Kind::String(_) if !wanted.contains("list") && !wanted.contains("mapping") => {
            format!("write {wanted}, unquoted")
        }
        _ => format!("write {wanted}"),
    };
    Some(Violation::new(format!("has the wrong type ({})", node.type_name()), remedy))
}

pub fn accepts_type(schema: &Value, node: &Node) -> bool {
    let is_of = |name: &str| match &node.kind {
        Kind::Number(number) if name == "integer" => {
            number.as_f64().is_some_and(|n| n.fract() == 0.0)
        }
        Kind::Number(_) => name == "number",
        Kind::String(_) => name == "string",
        Kind::Bool(_) => name == "boolean",
        Kind::List(_) => name == "array",
        Kind::Map(_) => name == "object",
        Kind::Null => name == "null",
        Kind::Date(_) => false,
    };
    match schema["type"].as_str() {
        Some(name) => is_of(name),
        None => types(schema).is_none_or(|types| types.into_iter().any(is_of)),
    }
}

/// `None` stands for any type.
fn types(schema: &Value) -> Option<Vec<&str>> {
    match (&schema["type"], &schema["anyOf"]) {
        (Value::String(name), _) => Some(vec![name]),
        (names @ Value::Array(_), _) => Some(words(names).collect()),
        (_, Value::Array(union)) => {
            Some(union.iter().map(types).collect::<Option<Vec<_>>>()?.concat())
        }
        _ if schema.get("not").is_some() => Some(Vec::new()),
        _ => schema.get("x-kubernetes-int-or-string").map(|_| vec!["string", "integer"]),
    }
}

fn types_in_words(schema: &Value) -> Vec<&str> {
    let wanted = types(schema).unwrap_or_default();
    let names = [
        ("string", "a string"),
        ("integer", "a whole number"),
        ("number", "a number"),
        ("boolean", "true or false"),
        ("array", "a list"),
        ("object", "a mapping"),
    ];
    names.into_iter().filter(|(name, _)| wanted.contains(name)).map(|(_, words)| words).collect()
}

fn broken_limit(keyword: &str, limit: &Value, node: &Node) -> Option<Violation> {
    let (amount, unit) = match (keyword, &node.kind) {
        ("minLength" | "maxLength", Kind::String(text)) => {
            (text.chars().count() as f64, "characters")
        }
        ("minItems" | "maxItems", Kind::List(items)) => (items.len() as f64, "items"),
        ("maxProperties", Kind::Map(entries)) => (entries.len() as f64, "entries"),
        ("minimum" | "maximum" | "exclusiveMinimum", Kind::Number(number)) => {
            (number.as_f64()?, "")
        }
        ("enum" | "const", _) => {
            let choices = limit.as_array().map_or(std::slice::from_ref(limit), Vec::as_slice);
            return (!choices.contains(&node.to_value())).then(|| {
                let choices = Vec::from_iter(choices.iter().map(Value::to_string)).join(" or ");
                Violation::new(
                    "this value is not supported",
                    format!("write {}", choices.replace('"', "")),
                )
            });
        }
        ("pattern", Kind::String(text)) if !Regex::new(limit.as_str()?).ok()?.is_match(text) => {
            return Some(Violation::new(
                "has the wrong format",
                format!("it must match {}", limit.as_str()?),
            ));
        }
        ("format", Kind::String(text)) if limit == "date-time" && !is_time(text) => {
            return Some(Violation::new("is not a time", "write it like 2030-03-01T00:00:00Z"));
        }
        _ => return None,
    };
    let remedy = match (&keyword[..3], limit.as_f64()?) {
        ("min", min) if amount < min => "the minimum is",
        ("exc", min) if amount <= min => "write more than",
        ("max", max) if amount > max => "the maximum is",
        _ => return None,
    };
    let problem =
        if unit.is_empty() { "is out of range".into() } else { format!("has {amount} {unit}") };
    Some(Violation::new(problem, format!("{remedy} {limit}")))
}

/// The API server takes the end of the year 9999, which is past `Timestamp::MAX`.
fn is_time(text: &str) -> bool {
    text.replacen("9999-", "2000-", 1).parse::<jiff::Timestamp>().is_ok()
}

/// The schema of a mapping's entry, if the mapping may have this key.
pub fn field<'a>(schema: &'a Value, key: &str) -> Option<&'a Value> {
    let field = schema["properties"].get(key).or_else(|| schema.get("additionalProperties"));
    field.filter(|field| field.is_object() && field.get("not").is_none())
}

pub fn field_names(schema: &Value) -> impl Iterator<Item = &str> {
    schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str())
}

pub fn words(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
