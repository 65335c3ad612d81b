//! A tool's input schema as LibreChat sends it to a model, and what makes a provider refuse it.
//!
//! LibreChat inlines `$ref`, drops `$` and `x-` keywords, repairs `required` and flattens unions for
//! Gemini, so none of those is a problem.

use std::{borrow::Cow, collections::BTreeSet};

use serde_json::{Map, Value, json};

use super::{
    budget::{Budget, TooExpensive},
    shape::{Mismatch, Shape},
    text::Sanitizer,
};

/// Anthropic's limit.
const MAX_PARAMETER_LENGTH: usize = 64;
/// Keeps the recursion within a thread's stack.
const MAX_DEPTH: usize = 100;

/// The keywords that hold a schema or a list of schemas. Examples and defaults are data.
const APPLICATORS: [&str; 16] = [
    "additionalItems",
    "additionalProperties",
    "allOf",
    "anyOf",
    "contains",
    "contentSchema",
    "else",
    "if",
    "items",
    "not",
    "oneOf",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];
const SCHEMA_MAPS: [&str; 4] =
    ["dependencies", "dependentSchemas", "patternProperties", "properties"];

#[derive(Default)]
pub struct InputSchema {
    /// The top level, with `true` in place of each schema below it.
    root: Value,
    /// The size of all levels.
    pub bytes: usize,
    has_bare_array: bool,
    /// The first place that JSON Schema 2020-12 does not allow.
    mismatch: Option<Mismatch>,
}

impl InputSchema {
    pub fn new(root: &Value, budget: &mut Budget) -> Result<Self, TooExpensive> {
        let (path, references) = (vec!["inputSchema".into()], Vec::new());
        let mut walk = Walk { root, budget, path, references, found: Self::default() };
        let root = walk.check(root)?;
        Ok(Self { root, ..walk.found })
    }

    pub fn problems(&self, sanitizer: &Sanitizer) -> Vec<String> {
        let mut found = Vec::new();
        let has = |keyword: &&str| self.root.get(keyword).is_some();
        if let Some(keyword) = ["oneOf", "anyOf", "allOf", "enum", "not"].into_iter().find(has) {
            found.push(format!(
                "has `{keyword}` at the root of inputSchema, which providers refuse"
            ));
        } else if !has(&"properties") {
            found.push("has no `properties` in inputSchema, which OpenAI refuses".into());
        }
        let is_accepted = |name: &str| {
            (1..=MAX_PARAMETER_LENGTH).contains(&name.len())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
        };
        let mut parameters = self.root["properties"].as_object().into_iter().flat_map(Map::keys);
        if let Some(name) = parameters.find(|name| !is_accepted(name)) {
            let name = sanitizer.clean(name, MAX_PARAMETER_LENGTH);
            found.push(format!("has a parameter named `{name}`, which Anthropic refuses"));
        }
        if self.has_bare_array {
            found.push("has an array without `items` in inputSchema, which OpenAI refuses".into());
        }
        if let Some(mismatch) = &self.mismatch {
            let mismatch = mismatch.describe(sanitizer);
            found.push(format!("breaks JSON Schema 2020-12, which Anthropic refuses: {mismatch}"));
        }
        found
    }
}

/// Gives the validator one level at a time, since its own recursion takes a lot of stack.
struct Walk<'a> {
    root: &'a Value,
    budget: &'a mut Budget,
    path: Vec<Cow<'a, str>>,
    /// Those that are being inlined.
    references: Vec<&'a str>,
    found: InputSchema,
}

impl<'a> Walk<'a> {
    /// Checks a schema and all below it, and returns its top level.
    fn check(&mut self, schema: &'a Value) -> Result<Value, TooExpensive> {
        let level = Value::from(self.level(schema)?);
        self.found.bytes += level.to_string().len();
        self.found.has_bare_array |= level["type"] == "array" && level.get("items").is_none();
        if self.found.mismatch.is_none() {
            let located = |mismatch: Mismatch| mismatch.under(&self.path.join("."));
            self.found.mismatch = Shape::Draft2020.check(&level).err().map(located);
        }
        Ok(level)
    }

    fn level(&mut self, schema: &'a Value) -> Result<Map<String, Value>, TooExpensive> {
        if self.path.len() + self.references.len() > MAX_DEPTH {
            return Err(TooExpensive);
        }
        let mut level = Map::new();
        if let Some(reference) = schema["$ref"].as_str() {
            self.budget.spend_on_text(reference)?;
            if self.references.contains(&reference) {
                return Ok(Map::from_iter([("type".into(), json!("object"))]));
            }
            if let Some(target) = reference.strip_prefix('#').and_then(|it| self.root.pointer(it)) {
                self.references.push(reference);
                level = self.level(target)?;
                self.references.pop();
            }
        }
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            self.budget.spend_on_text(keyword)?;
            let value = match (keyword.as_str(), value) {
                ("definitions", _) => continue,
                _ if keyword.starts_with('$') || keyword.starts_with("x-") => continue,
                ("required", Value::Array(_)) => unique_names(&self.data(value)?),
                ("required", _) => continue,
                (name, Value::Object(map)) if SCHEMA_MAPS.contains(&name) => {
                    self.path.push(name.into());
                    let stubs = map.iter().map(|(key, it)| Ok((key, self.below(key.into(), it)?)));
                    let stubs = stubs.collect::<Result<_, _>>()?;
                    self.path.pop();
                    stubs
                }
                (name, _) if APPLICATORS.contains(&name) => self.below(name.into(), value)?,
                _ => self.data(value)?,
            };
            level.insert(keyword.clone(), value);
        }
        Ok(level)
    }

    /// Checks a schema or a list of them, and returns what stands for it in the level above.
    fn below(&mut self, key: Cow<'a, str>, value: &'a Value) -> Result<Value, TooExpensive> {
        self.budget.spend_on_text(&key)?;
        self.path.push(key);
        let stub = match value {
            Value::Object(_) => self.check(value).map(|_| json!(true)),
            Value::Array(items) if self.path.len() <= MAX_DEPTH => {
                let items = items.iter().enumerate();
                items.map(|(index, item)| self.below(index.to_string().into(), item)).collect()
            }
            _ => self.data(value),
        };
        self.path.pop();
        stub
    }

    fn data(&mut self, value: &Value) -> Result<Value, TooExpensive> {
        self.budget.spend_on_copy(value).map(|()| value.clone())
    }
}

fn unique_names(list: &Value) -> Value {
    let names = list.as_array().into_iter().flatten().filter_map(Value::as_str);
    Value::from_iter(BTreeSet::from_iter(names))
}
