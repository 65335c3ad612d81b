//! Compares what a server sends with the shapes that its readers accept.

use std::sync::LazyLock;

use boon::{Compiler, ErrorKind, Format, InstanceToken, SchemaIndex, Schemas, ValidationError};
use serde_json::Value;
use url::Url;

use super::text::Sanitizer;

const MAX_PATH_LENGTH: usize = 120;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Initialize,
    Tool,
    AjvKeywords,
    ResourceMetadata,
    OAuthMetadata,
    OpenIdMetadata,
    Draft2020,
}

/// In the order of [`Shape`].
const LOCATIONS: [&str; 7] = [
    "urn:client#/$defs/initialize",
    "urn:client#/$defs/tool",
    "urn:client#/$defs/ajvKeywords",
    "urn:client#/$defs/resourceMetadata",
    "urn:client#/$defs/oauthMetadata",
    "urn:client#/$defs/openIdMetadata",
    "https://json-schema.org/draft/2020-12/schema",
];

static COMPILED: LazyLock<(Schemas, [SchemaIndex; 7])> = LazyLock::new(|| {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    let shapes = serde_saphyr::from_str(include_str!("shapes.yaml")).expect("valid YAML");
    compiler.add_resource("urn:client", shapes).expect("a valid URL");
    let [own @ .., draft] = LOCATIONS;
    // The draft is built into the validator. It comes first, so that its formats stay unchecked.
    let draft = compiler.compile(draft, &mut schemas).expect("a built-in schema");
    compiler.enable_format_assertions();
    compiler.register_format(Format {
        name: "url",
        func: |value| Ok(value.as_str().map(Url::parse).transpose().map(drop)?),
    });
    let mut indexes = [draft; 7];
    for (index, location) in indexes.iter_mut().zip(own) {
        *index = compiler.compile(location, &mut schemas).expect("a valid schema");
    }
    (schemas, indexes)
});

/// A field that does not fit. Its path is the server's text, and its value is never quoted.
#[derive(Debug)]
pub struct Mismatch {
    path: String,
    problem: String,
}

impl Mismatch {
    pub(super) fn new(problem: impl Into<String>) -> Self {
        Self { path: String::new(), problem: problem.into() }
    }

    /// The same mismatch, seen from the object that holds it under `key`.
    pub(super) fn under(self, key: &str) -> Self {
        let separator = if self.path.is_empty() { "" } else { "." };
        Self { path: format!("{key}{separator}{}", self.path), ..self }
    }

    /// Such as `icons.0.sizes must be an array`.
    pub fn describe(&self, sanitizer: &Sanitizer) -> String {
        let path = if self.path.is_empty() { "it" } else { &self.path };
        format!("{} {}", sanitizer.clean(path, MAX_PATH_LENGTH), self.problem)
    }
}

impl Shape {
    pub fn check(self, value: &Value) -> Result<(), Mismatch> {
        let (schemas, indexes) = &*COMPILED;
        schemas.validate(value, indexes[self as usize]).map_err(|error| explain(&error))
    }
}

fn explain(error: &ValidationError) -> Mismatch {
    // The validator's order changes from run to run, and one fault must always give one message.
    let causes = error.causes.iter().map(explain);
    if let Some(first) = causes.min_by(|a, b| (&a.path, &a.problem).cmp(&(&b.path, &b.problem))) {
        return first;
    }
    let bare = |value: &Value| value.to_string().replace('"', "");
    let mismatch = match &error.kind {
        ErrorKind::Required { want } => Mismatch::new("is missing").under(want[0]),
        ErrorKind::DependentRequired { prop, missing } => {
            Mismatch::new(format!("needs `{}` beside it", missing[0])).under(prop)
        }
        ErrorKind::Type { want, .. } => {
            let names = Vec::from_iter(want.iter().map(|name| name.to_string())).join(" or ");
            let article = if names.starts_with(['a', 'i', 'o']) { "an" } else { "a" };
            Mismatch::new(format!("must be {article} {names}"))
        }
        ErrorKind::Enum { want } => {
            let names = Vec::from_iter(want.iter().map(bare)).join(", ");
            Mismatch::new(format!("must be one of {names}"))
        }
        ErrorKind::Const { want } => Mismatch::new(format!("must be `{}`", bare(want))),
        ErrorKind::Format { .. } => Mismatch::new("must be a URL"),
        ErrorKind::MinItems { .. } => Mismatch::new("must not be empty"),
        _ => Mismatch::new("is not allowed as it is"),
    };
    error.instance_location.tokens.iter().rfold(mismatch, |mismatch, token| match token {
        InstanceToken::Prop(key) => mismatch.under(key),
        InstanceToken::Item(index) => mismatch.under(&index.to_string()),
    })
}
