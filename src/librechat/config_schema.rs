//! Compares a librechat.yaml, or a part of it, with LibreChat's own schema.
//!
//! A wrong type stops every release of LibreChat. An unknown key or value may be right for a newer
//! release than the one that the schema is from.

use serde_json::Value;

use super::{
    config::{SCHEMA, SERVERS},
    transport::Transport,
};
use crate::{
    text::likely_meant,
    yaml::{
        Node, Place, Span,
        schema::{Violation, accepts_type, field, field_names, violation, words},
    },
};

/// Limits the work: locating each mismatch searches the file.
const MAX_MISMATCHES: usize = 100;
const IGNORED: &str = "LibreChat 0.8.8 does not know this key and ignores it";
const REMOVE: &str = "remove it or fix its indentation, unless your LibreChat is newer";

#[derive(Debug)]
pub struct Mismatch {
    /// Such as `endpoints.custom[0].models`.
    pub path: String,
    pub span: Span,
    pub problem: String,
    pub remedy: String,
    /// A missing key counts as a wrong type.
    pub is_wrong_type: bool,
    /// Whether LibreChat starts anyway.
    pub is_ignored: bool,
}

impl Mismatch {
    fn new(at: &Place, Violation { problem, remedy }: Violation) -> Self {
        let (path, span) = (at.field.clone(), at.span.clone());
        Self { path, span, problem, remedy, is_wrong_type: false, is_ignored: false }
    }
}

/// The mismatches of a base config, the worst first.
pub fn mismatches(config: &Value) -> Vec<Mismatch> {
    let mut found = summarized(check(&SCHEMA, &config.into(), &Place::default()));
    found.sort_by_key(|mismatch| !mismatch.is_wrong_type);
    found.truncate(MAX_MISMATCHES);
    found
}

/// Many configs keep keys of older releases. One mismatch stands for all those that do no harm.
pub fn summarized(mut found: Vec<Mismatch>) -> Vec<Mismatch> {
    let mut harmless =
        Vec::from_iter(found.extract_if(.., |it| it.is_ignored && it.remedy == REMOVE));
    if let [first, others @ ..] = &mut harmless[..]
        && !others.is_empty()
    {
        let paths = Vec::from_iter(others.iter().take(MAX_MISMATCHES).map(|it| &*it.path));
        first.problem = format!("{IGNORED}, as it does {}", paths.join(", "));
        first.remedy = "remove them, unless your LibreChat is newer".into();
    }
    found.extend(harmless.into_iter().next());
    found
}

pub fn check(schema: &Value, node: &Node, at: &Place) -> Vec<Mismatch> {
    if let Some(Violation { problem, remedy }) = violation(schema, node) {
        let is_wrong_type = !accepts_type(schema, node);
        let problem = if is_wrong_type { format!("is {}", node.type_name()) } else { problem };
        let why = Violation::new(format!("{problem}, so LibreChat exits"), remedy);
        return vec![Mismatch { is_wrong_type, ..Mismatch::new(at, why) }];
    }
    let parts = |keyword: &str| schema[keyword].as_array().into_iter().flatten();
    // Of a union's alternatives, explain the one that is closest to the value.
    let distance = |found: &Vec<Mismatch>| {
        let count = |applies: fn(&&Mismatch) -> bool| found.iter().filter(applies).count();
        (count(|it| it.is_wrong_type), count(|it| !it.is_ignored), found.len())
    };
    let alternatives = parts("anyOf").filter(|it| accepts_type(it, node));
    let mut found =
        alternatives.map(|it| check(it, node, at)).min_by_key(distance).unwrap_or_default();
    found.extend(parts("allOf").flat_map(|part| check(part, node, at)));

    for (index, item) in node.items().iter().enumerate() {
        found.extend(check(&schema["items"], item, &at.item(index, item)));
    }
    for key in words(&schema["required"]).filter(|key| node.get(key).is_none()) {
        let remedy = if key == "args" { "add `args: []`" } else { "add it" };
        let why = Violation::new("is missing, so LibreChat exits", remedy);
        found.push(Mismatch { is_wrong_type: true, ..Mismatch::new(&at.missing(key), why) });
    }
    for entry in node.entries() {
        if let Some(schema) = field(schema, &entry.key) {
            found.extend(check(schema, &entry.value, &at.value(entry)));
        } else if schema["additionalProperties"] == false {
            let mut mismatch = Mismatch::new(&at.key(entry), why_unknown(schema, &entry.key));
            // The schema lists a key that it forbids, such as `obo` beside a command.
            mismatch.is_ignored =
                schema["x-strict"] != true && schema["properties"].get(&*entry.key).is_none();
            if !mismatch.is_ignored {
                mismatch.problem = "LibreChat 0.8.8 exits on this key".into();
            }
            found.push(mismatch);
        }
    }
    found
}

/// Why LibreChat does nothing with a key that this mapping does not have, and what to do about it.
pub fn why_unknown(schema: &Value, key: &str) -> Violation {
    let is_server = field(schema, "requiresOAuth").is_some();
    let [stdio, http] = [Transport::Stdio, Transport::Sse].map(Transport::schema);
    let remedy = match likely_meant(key, field_names(schema)) {
        _ if is_server && field(stdio, key).or(field(http, key)).is_some() => {
            let remedy = "remove it, or change the transport";
            return Violation::new("LibreChat ignores this key with this transport", remedy);
        }
        _ if is_server && key == "transport" => "did you mean `type`?".into(),
        _ if is_server && field(&http["properties"]["oauth"], key).is_some() => {
            "move it under `oauth`".into()
        }
        Some(name) => format!("did you mean `{name}`?"),
        None if key == SERVERS || field(schema, "trustCheckbox").is_some() => {
            "servers are read only from the top-level mcpServers".into()
        }
        None => REMOVE.into(),
    };
    Violation::new(IGNORED, remedy)
}
