//! Whether Ajv can compile a tool's output schema. LibreChat's client compiles each one as it lists
//! the tools, and one failure loses them all.
//!
//! Ajv reads draft 7 without its metaschema, and only the parts that the root leads to. So this
//! follows the same path, and checks one level at a time.

use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;
use regress::{Flags, Regex};
use serde_json::Value;
use url::Url;

use super::{
    budget::{Budget, TooExpensive},
    shape::{Mismatch, Shape},
};

/// The only schemas that Ajv knows without being given them.
const BUILT_IN: [&str; 2] =
    ["http://json-schema.org/draft-07/schema", "http://json-schema.org/schema"];
/// Their values are data, in which `$id` means nothing.
const DATA: [&str; 4] = ["const", "default", "enum", "examples"];
/// They hold schemas under names, which may be those of keywords.
const NAMED: [&str; 5] =
    ["$defs", "definitions", "dependencies", "patternProperties", "properties"];

pub enum Fault {
    Invalid(Mismatch),
    TooExpensive,
}

impl Fault {
    fn at(key: &str, problem: &str) -> Self {
        Self::Invalid(Mismatch::new(problem).under(key))
    }

    pub fn under(self, key: &str) -> Self {
        match self {
            Self::Invalid(mismatch) => Self::Invalid(mismatch.under(key)),
            Self::TooExpensive => self,
        }
    }
}

impl From<TooExpensive> for Fault {
    fn from(_: TooExpensive) -> Self {
        Self::TooExpensive
    }
}

pub fn compile(root: &Value, budget: &mut Budget) -> Result<(), Fault> {
    let base = Url::parse("schema://root/").expect("a valid URL");
    let mut compiler = Compiler {
        budget,
        identified: HashMap::from([(base.clone(), (root, base.clone()))]),
        pending: vec![(root, base.clone(), String::new())],
        compiled: HashSet::new(),
    };
    compiler.identify(root, &base)?;
    while let Some((schema, base, path)) = compiler.pending.pop() {
        let compiled = compiler.compile(schema, &base);
        compiled.map_err(|fault| if path.is_empty() { fault } else { fault.under(&path) })?;
    }
    Ok(())
}

struct Compiler<'a> {
    budget: &'a mut Budget,
    /// Each schema that has an `$id` or an anchor, with the base URL around it.
    identified: HashMap<Url, (&'a Value, Url)>,
    /// The targets of references, each with the base URL around it and its path.
    pending: Vec<(&'a Value, Url, String)>,
    compiled: HashSet<*const Value>,
}

impl<'a> Compiler<'a> {
    fn identify(&mut self, schema: &'a Value, outer: &Url) -> Result<(), Fault> {
        if let Value::Array(items) = schema {
            return items.iter().try_for_each(|item| self.identify(item, outer));
        }
        let Value::Object(keywords) = schema else { return Ok(()) };
        let base = self.base_of(schema, outer)?;
        let anchors = ["$anchor", "$dynamicAnchor"].map(|key| schema[key].as_str());
        let anchors = anchors.into_iter().flatten().map(|name| join(&base, &format!("#{name}")));
        for url in anchors.flatten().chain((base != *outer).then(|| base.clone())) {
            if self.identified.insert(url, (schema, outer.clone())).is_some() {
                return Err(Fault::at("$id", "is the same in two schemas"));
            }
        }
        for (keyword, value) in keywords.iter().filter(|(key, _)| !DATA.contains(&key.as_str())) {
            match value.as_object().filter(|_| NAMED.contains(&keyword.as_str())) {
                Some(named) => named.values().try_for_each(|inner| self.identify(inner, &base))?,
                None => self.identify(value, &base)?,
            }
        }
        Ok(())
    }

    fn base_of(&mut self, schema: &Value, outer: &Url) -> Result<Url, TooExpensive> {
        self.budget.spend_on_text(outer.as_str())?;
        Ok(schema["$id"].as_str().and_then(|id| join(outer, id)).unwrap_or_else(|| outer.clone()))
    }

    fn compile(&mut self, schema: &'a Value, outer: &Url) -> Result<(), Fault> {
        if schema.is_null() {
            return Err(Fault::Invalid(Mismatch::new("must be a schema")));
        }
        if !schema.is_object() || !self.compiled.insert(schema) {
            return Ok(());
        }
        let base = self.base_of(schema, outer)?;
        Shape::AjvKeywords.check(schema).map_err(Fault::Invalid)?;
        let types =
            schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), |it| it);
        if schema["nullable"] == false && types.iter().any(|name| name == "null") {
            return Err(Fault::at("nullable", "contradicts `type`"));
        }
        if let Some(reference) = schema["$ref"].as_str() {
            self.refer(reference, &base)?;
        }
        if let Some(pattern) = schema["pattern"].as_str() {
            self.compile_pattern("pattern", pattern)?;
        }
        if let Some(patterns) = schema["patternProperties"].as_object()
            && !patterns.values().chain(schema.get("additionalProperties")).all(accepts_anything)
        {
            patterns.keys().try_for_each(|it| self.compile_pattern("patternProperties", it))?;
        }
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            if is_applied(schema, keyword) {
                self.compile_below(keyword, value, &base).map_err(|fault| fault.under(keyword))?;
            }
        }
        Ok(())
    }

    fn compile_below(&mut self, keyword: &str, value: &'a Value, base: &Url) -> Result<(), Fault> {
        match value {
            Value::Object(named) if NAMED.contains(&keyword) => {
                named.iter().try_for_each(|(name, inner)| {
                    self.compile(inner, base).map_err(|fault| fault.under(name))
                })
            }
            Value::Array(items) => items.iter().enumerate().try_for_each(|(index, inner)| {
                self.compile(inner, base).map_err(|fault| fault.under(&index.to_string()))
            }),
            _ => self.compile(value, base),
        }
    }

    fn compile_pattern(&mut self, keyword: &str, pattern: &str) -> Result<(), Fault> {
        if self.budget.valid_patterns.contains(pattern) {
            return Ok(());
        }
        self.budget.spend_on_pattern(pattern)?;
        let flags = Flags { unicode: true, no_opt: true, ..Flags::default() };
        let invalid = "is not a valid regular expression in JavaScript with the `u` flag";
        Regex::with_flags(pattern, flags).map_err(|_| Fault::at(keyword, invalid))?;
        self.budget.valid_patterns.insert(pattern.into());
        Ok(())
    }

    fn refer(&mut self, reference: &str, base: &Url) -> Result<(), Fault> {
        self.budget.spend_on_text(reference)?;
        let dangling = || Fault::at("$ref", "does not resolve within the schema");
        let url = join(base, reference).ok_or_else(dangling)?;
        let mut document = url.clone();
        document.set_fragment(None);
        if BUILT_IN.contains(&document.as_str()) {
            return Ok(());
        }
        let pointer = percent_decode_str(url.fragment().unwrap_or_default()).decode_utf8_lossy();
        let (target, outer) = match self.identified.get(&url) {
            Some((schema, outer)) => (*schema, outer.clone()),
            None => {
                let (schema, _) = self.identified.get(&document).ok_or_else(dangling)?;
                (schema.pointer(&pointer).ok_or_else(dangling)?, document)
            }
        };
        self.pending.push((target, outer, pointer.trim_start_matches('/').replace('/', ".")));
        Ok(())
    }
}

/// To Ajv, a trailing `#` or `#/` is the same as none.
fn join(base: &Url, reference: &str) -> Option<Url> {
    let mut url = base.join(reference).ok()?;
    if matches!(url.fragment(), Some("" | "/")) {
        url.set_fragment(None);
    }
    Some(url)
}

/// Whether Ajv compiles the schemas under this keyword. It skips those that cannot matter.
fn is_applied(schema: &Value, keyword: &str) -> bool {
    let matters = |keyword: &str| schema.get(keyword).is_some_and(|it| !accepts_anything(it));
    match keyword {
        "additionalProperties"
        | "allOf"
        | "contains"
        | "dependencies"
        | "items"
        | "not"
        | "oneOf"
        | "patternProperties"
        | "properties"
        | "propertyNames" => true,
        "additionalItems" => schema["items"].is_array(),
        "anyOf" => !schema[keyword].as_array().into_iter().flatten().any(accepts_anything),
        "if" => matters("then") || matters("else"),
        "then" | "else" => schema.get("if").is_some(),
        _ => false,
    }
}

fn accepts_anything(schema: &Value) -> bool {
    let is_note = |keyword: &String| matches!(&**keyword, "title" | "description" | "default");
    *schema == true || schema.as_object().is_some_and(|keywords| keywords.keys().all(is_note))
}
