//! Compares a whole librechat.yaml with LibreChat's own schema.
//!
//! A wrong type stops every release of LibreChat. An unknown key or value may be right for a newer
//! release than the one that the schema is from.

use std::sync::LazyLock;

use boon::{Compiler, ErrorKind, InstanceToken, SchemaIndex, Schemas, ValidationError};
use serde_json::Value;

use super::config::{SCHEMA, SERVERS};
use crate::text::{likely_meant, printable};

/// Limits the work: locating each mismatch searches the file.
const MAX_MISMATCHES: usize = 100;

static COMPILED: LazyLock<(Schemas, SchemaIndex)> = LazyLock::new(|| {
    const URL: &str = "urn:librechat";
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.add_resource(URL, SCHEMA.clone()).expect("a valid URL");
    let index = compiler.compile(URL, &mut schemas).expect("a valid schema");
    (schemas, index)
});

/// It never quotes a value, which may be a credential.
#[derive(Debug)]
pub struct Mismatch {
    /// Such as `endpoints.custom[0].models`.
    pub path: String,
    pub problem: String,
    pub remedy: String,
    pub is_wrong_type: bool,
}

pub fn mismatches(config: &Value) -> Vec<Mismatch> {
    let (schemas, index) = &*COMPILED;
    let mut found =
        schemas.validate(config, *index).err().map_or(Vec::new(), |error| explain(&error));
    found.sort_by_key(|mismatch| !mismatch.is_wrong_type);
    found.truncate(MAX_MISMATCHES);
    found
}

fn explain(error: &ValidationError) -> Vec<Mismatch> {
    let path = path_of(error);
    let below =
        |key: &str| format!("{path}{}{}", if path.is_empty() { "" } else { "." }, printable(key));
    let unknown_value = |remedy: String| {
        let problem = "LibreChat 0.8.8 exits on this value".into();
        vec![Mismatch { path: path.clone(), problem, remedy, is_wrong_type: false }]
    };
    match &error.kind {
        ErrorKind::Type { got, want } => {
            let wanted = Vec::from_iter(want.iter().map(|wanted| wanted.to_string()));
            vec![wrong_type(path, &got.to_string(), &wanted)]
        }
        ErrorKind::AnyOf => closest_alternative(error),
        ErrorKind::Required { want } => Vec::from_iter(want.iter().map(|key| Mismatch {
            path: below(key),
            problem: "is missing, so LibreChat exits".into(),
            remedy: "add it".into(),
            is_wrong_type: true,
        })),
        ErrorKind::AdditionalProperties { got } => {
            Vec::from_iter(got.iter().take(MAX_MISMATCHES).map(|key| Mismatch {
                path: below(key),
                problem: "LibreChat 0.8.8 does not know this key, and ignores it or exits".into(),
                remedy: unknown_key_remedy(key, &path, error.schema_url),
                is_wrong_type: false,
            }))
        }
        ErrorKind::Enum { want } => {
            let choices = want.iter().map(|choice| choice.to_string().replace('"', ""));
            unknown_value(format!("write one of {}", Vec::from_iter(choices).join(", ")))
        }
        ErrorKind::Const { want } => unknown_value(format!("write {want}")),
        ErrorKind::Minimum { want, .. } => unknown_value(format!("write at least {want}")),
        ErrorKind::ExclusiveMinimum { want, .. } => {
            unknown_value(format!("write more than {want}"))
        }
        ErrorKind::Maximum { want, .. } => unknown_value(format!("write at most {want}")),
        ErrorKind::ExclusiveMaximum { want, .. } => {
            unknown_value(format!("write less than {want}"))
        }
        ErrorKind::MinLength { .. } => unknown_value("fill it in, or remove it".into()),
        ErrorKind::MinItems { want, .. } => unknown_value(format!("list at least {want}")),
        ErrorKind::MaxItems { want, .. } => unknown_value(format!("list at most {want}")),
        _ if error.causes.is_empty() => unknown_value("remove it".into()),
        _ => error.causes.iter().flat_map(explain).collect(),
    }
}

/// Of a union's alternatives, explains the one that is closest to the value.
fn closest_alternative(union: &ValidationError) -> Vec<Mismatch> {
    let mut refusals = Vec::new();
    let of_right_type: Vec<_> =
        union.causes.iter().filter(|cause| !is_other_type(cause, union, &mut refusals)).collect();
    let cost =
        |found: &Vec<Mismatch>| (found.iter().filter(|it| it.is_wrong_type).count(), found.len());
    of_right_type.into_iter().map(explain).min_by_key(cost).unwrap_or_else(|| {
        let got = refusals.first().map(|(got, _)| got.clone()).unwrap_or_default();
        let mut wanted = Vec::from_iter(refusals.into_iter().map(|(_, wanted)| wanted));
        wanted.dedup();
        vec![wrong_type(path_of(union), &got, &wanted)]
    })
}

/// Whether an alternative is for another type altogether. If so, adds the actual and the expected
/// type to `refusals`.
fn is_other_type(
    cause: &ValidationError,
    union: &ValidationError,
    refusals: &mut Vec<(String, String)>,
) -> bool {
    let is_same_value =
        cause.instance_location.tokens.len() == union.instance_location.tokens.len();
    match &cause.kind {
        ErrorKind::Type { got, want } if is_same_value => {
            refusals.extend(want.iter().map(|wanted| (got.to_string(), wanted.to_string())));
            true
        }
        // The converter writes an optional value as a union with "nothing".
        ErrorKind::Not => true,
        ErrorKind::AnyOf if is_same_value => {
            cause.causes.iter().all(|inner| is_other_type(inner, union, refusals))
        }
        _ => false,
    }
}

/// A JSON Schema type, as a message names it.
pub fn type_in_words(name: &str) -> &'static str {
    match name {
        "null" => "empty",
        "boolean" => "true or false",
        "integer" => "a whole number",
        "number" => "a number",
        "string" => "a string",
        "array" => "a list",
        _ => "a mapping",
    }
}

fn wrong_type(path: String, got: &str, wanted: &[String]) -> Mismatch {
    let wanted = Vec::from_iter(wanted.iter().map(|name| type_in_words(name))).join(" or ");
    Mismatch {
        path,
        problem: format!("is {}, so LibreChat exits", type_in_words(got)),
        remedy: format!("write {wanted}"),
        is_wrong_type: true,
    }
}

fn unknown_key_remedy(key: &str, path: &str, schema_url: &str) -> String {
    let object = schema_url.split_once('#').and_then(|(_, pointer)| SCHEMA.pointer(pointer));
    let known = object.and_then(|object| object["properties"].as_object()).into_iter().flatten();
    match likely_meant(key, known.map(|(name, _)| name.as_str())) {
        Some(name) => format!("did you mean `{name}`?"),
        None if key == SERVERS || path.ends_with(SERVERS) => {
            "servers are read only from the top-level mcpServers".into()
        }
        None => "remove it or fix its indentation, unless your LibreChat is newer".into(),
    }
}

fn path_of(error: &ValidationError) -> String {
    let steps = error.instance_location.tokens.iter().map(|token| match token {
        InstanceToken::Prop(key) => format!(".{}", printable(key)),
        InstanceToken::Item(index) => format!("[{index}]"),
    });
    steps.collect::<String>().trim_start_matches('.').to_owned()
}
