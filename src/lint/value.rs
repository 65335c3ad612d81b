//! Compares one value with a JSON Schema, which is a CRD's or LibreChat's. The callers walk through
//! lists and mappings, because the API server and LibreChat treat nulls and unknown keys differently.

use regex::Regex;
use serde_json::Value;

use crate::{
    librechat::config_schema::type_in_words,
    policy::Fault,
    yaml::{Kind, Node},
};

/// What is wrong with the value itself. The value is never quoted, since it may be a credential.
pub fn fault(schema: &Value, node: &Node) -> Option<Fault> {
    let alternatives = schema.get("anyOf").and_then(Value::as_array);
    let alternatives = alternatives.map_or(std::slice::from_ref(schema), Vec::as_slice);
    let is_wanted = |schema: &&Value| {
        types(schema).next().is_none() || types(schema).any(|name| has_type(node, name))
    };
    if let Some(schema) = alternatives.iter().find(is_wanted) {
        return broken_limit(schema, node);
    }
    let wanted = Vec::from_iter(alternatives.iter().flat_map(types).map(type_in_words));
    let remedy = match &node.kind {
        Kind::Bool(_) | Kind::Number(_) | Kind::Date(_) if wanted == ["a string"] => {
            "quote it".into()
        }
        Kind::Null => format!("write {}, or remove it", wanted.join(" or ")),
        Kind::String(_) if !wanted.iter().any(|name| ["a list", "a mapping"].contains(name)) => {
            format!("write {}, unquoted", wanted.join(" or "))
        }
        _ => format!("write {}", wanted.join(" or ")),
    };
    Some(Fault::new(format!("has the wrong type ({})", node.type_name()), remedy))
}

fn types(schema: &Value) -> impl Iterator<Item = &str> {
    let both: &[_] = if schema.get("x-kubernetes-int-or-string").is_some() {
        &["string", "integer"]
    } else {
        &[]
    };
    schema["type"].as_str().into_iter().chain(words(&schema["type"])).chain(both.iter().copied())
}

fn has_type(node: &Node, name: &str) -> bool {
    match &node.kind {
        Kind::Number(number) if name == "integer" => {
            number.as_f64().is_some_and(|n| n.fract() == 0.0)
        }
        Kind::Number(_) => name == "number",
        Kind::String(_) => name == "string",
        Kind::Bool(_) => name == "boolean",
        Kind::List(_) => name == "array",
        Kind::Map(_) => name == "object",
        Kind::Null | Kind::Date(_) => false,
    }
}

fn broken_limit(schema: &Value, node: &Node) -> Option<Fault> {
    let (size, unit) = match &node.kind {
        Kind::String(text) => (text.chars().count(), " characters"),
        _ => (node.items().len() + node.entries().len(), " entries"),
    };
    let (amount, unit) = match &node.kind {
        Kind::Number(number) => (number.as_f64()?, ""),
        _ => (size as f64, unit),
    };
    let is_number = unit.is_empty();
    schema.as_object()?.iter().find_map(|(keyword, limit)| {
        let (is_broken, remedy) = match keyword.as_str() {
            "minimum" | "minLength" | "minItems" => (amount < limit.as_f64()?, "the minimum is"),
            "exclusiveMinimum" => (amount <= limit.as_f64()?, "write more than"),
            "maximum" | "maxItems" | "maxProperties" => {
                (amount > limit.as_f64()?, "the maximum is")
            }
            "maxLength" => (node.as_str().is_some() && amount > limit.as_f64()?, "the maximum is"),
            _ => return wrong_text(keyword, limit, node.as_str()?),
        };
        is_broken.then(|| {
            let problem =
                if is_number { "is out of range".into() } else { format!("has {size}{unit}") };
            Fault::new(problem, format!("{remedy} {limit}"))
        })
    })
}

fn wrong_text(keyword: &str, limit: &Value, text: &str) -> Option<Fault> {
    match keyword {
        "enum" if !words(limit).any(|choice| choice == text) => Some(Fault::new(
            "this value is not supported",
            format!("write {}", Vec::from_iter(words(limit)).join(" or ")),
        )),
        "pattern" if !Regex::new(limit.as_str()?).ok()?.is_match(text) => {
            Some(Fault::new("has the wrong format", format!("it must match {}", limit.as_str()?)))
        }
        "format" if limit == "date-time" && !is_time(text) => {
            Some(Fault::new("is not a time", "write it like 2030-03-01T00:00:00Z"))
        }
        _ => None,
    }
}

/// The API server takes the end of the year 9999, which is past `Timestamp::MAX`.
fn is_time(text: &str) -> bool {
    text.replacen("9999-", "2000-", 1).parse::<jiff::Timestamp>().is_ok()
}

/// The schema of a mapping's entry, if the mapping may have this key.
pub fn field<'a>(schema: &'a Value, key: &str) -> Option<&'a Value> {
    let field = schema["properties"].get(key).or(schema.get("additionalProperties"));
    field.filter(|field| field.is_object() && field.get("not").is_none())
}

pub fn field_names(schema: &Value) -> impl Iterator<Item = &str> {
    schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str())
}

pub fn words(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
