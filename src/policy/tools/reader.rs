//! Reads the items of `tools/list` one by one, and finds what is wrong with each.

use std::collections::BTreeSet;

use aws_lc_rs::digest::{SHA256, digest};
use serde_json::{Value, value::RawValue};

use super::{
    budget::Budget,
    changes::DIGEST_PREFIX,
    cost::MAX_TOOLS_FOR_OPENAI,
    input_schema::InputSchema,
    names::Naming,
    output_schema::{self, Fault},
    shape::Shape,
    text::{Sanitizer, first_hidden},
};
use crate::{api, text::digest::hex};

/// The longest name that the protocol allows.
const MAX_NAME_LENGTH: usize = 128;
const TOO_EXPENSIVE: &str = "is too large or too deeply nested to check";

/// One tool, in a form that is safe to show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tool {
    pub name: String,
    /// The name without a leading `<server>_`, if LibreChat drops that.
    pub short_name: Option<String>,
    /// Of the whole definition, including fields that the protocol does not know.
    pub digest: String,
    /// The whole definition with [`Detail::Definitions`], or else null.
    pub definition: Value,
    /// The size of what a model is sent about the tool.
    pub context_bytes: usize,
    /// Each continues a sentence that starts with the tool's name.
    pub problems: Vec<String>,
}

/// How much of each tool is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Digests,
    Definitions,
}

pub struct Reader<'a> {
    naming: Naming<'a>,
    sanitizer: &'a Sanitizer,
    detail: Detail,
    budget: Budget,
    /// Each with its real name, if LibreChat's client accepts the tool.
    tools: Vec<(Option<String>, Tool)>,
}

impl<'a> Reader<'a> {
    pub fn new(naming: Naming<'a>, sanitizer: &'a Sanitizer, detail: Detail) -> Self {
        Self { naming, sanitizer, detail, budget: Budget::default(), tools: Vec::new() }
    }

    pub fn add(&mut self, json: &RawValue) {
        let mut tool = Tool::default();
        let mut real_name = None;
        let definition = match api::parse::<Value>(json) {
            Ok(mut definition) => {
                definition.sort_all_objects();
                tool.digest = digest_of(&definition.to_string());
                match self.check(&definition, &mut tool) {
                    Ok(()) => real_name = definition["name"].as_str().map(str::to_owned),
                    Err(Fault::TooExpensive) => tool.problems.push(TOO_EXPENSIVE.into()),
                    Err(Fault::Invalid(mismatch)) => tool.problems.push(format!(
                        "makes LibreChat drop all of this server's tools: {}",
                        mismatch.describe(self.sanitizer)
                    )),
                }
                tool.problems.extend(hidden_character(&definition).map(|hidden| {
                    format!("contains the invisible character U+{:04X}", u32::from(hidden))
                }));
                definition
            }
            Err(_) => {
                tool.digest = digest_of(json.get());
                tool.problems.push(format!("{TOO_EXPENSIVE}, or is not valid Unicode"));
                json.get().into()
            }
        };
        tool.name = match definition["name"].as_str().filter(|name| !name.is_empty()) {
            Some(name) => self.sanitizer.clean(name, MAX_NAME_LENGTH),
            None => format!("(unnamed {})", &tool.digest[DIGEST_PREFIX.len()..][..8]),
        };
        if self.detail == Detail::Definitions {
            tool.definition = self.sanitizer.reveal(&definition);
        }
        self.tools.push((real_name, tool));
    }

    fn check(&mut self, definition: &Value, tool: &mut Tool) -> Result<(), Fault> {
        self.budget.start_tool();
        Shape::Tool.check(definition).map_err(Fault::Invalid)?;
        if let Some(schema) = definition.get("outputSchema") {
            output_schema::compile(schema, &mut self.budget)
                .map_err(|it| it.under("outputSchema"))?;
        }
        let input = InputSchema::new(&definition["inputSchema"], &mut self.budget)?;
        let length = |key: &str| definition[key].as_str().map_or(0, str::len);
        tool.context_bytes = length("name") + length("description") + input.bytes;
        tool.problems = input.problems(self.sanitizer);
        Ok(())
    }

    /// The tools, sorted by name. What LibreChat calls one depends on the names of all.
    pub fn finish(self) -> Vec<Tool> {
        let (names, mut tools): (Vec<_>, Vec<_>) = self.tools.into_iter().unzip();
        let all = BTreeSet::from_iter(names.iter().flatten().map(String::as_str));
        let shortened = self.naming.shortened(&all);
        for (name, tool) in names.iter().zip(&mut tools) {
            let Some(name) = name.as_deref() else { continue };
            let short = shortened.get(name).copied();
            tool.short_name = short.map(|short| self.sanitizer.clean(short, MAX_NAME_LENGTH));
            let problem = self.naming.problem(short.unwrap_or(name));
            let problem = problem.map(|problem| match &tool.short_name {
                Some(short) => {
                    format!("is shortened by LibreChat to `{short}`, and then {problem}")
                }
                None => problem,
            });
            tool.problems.splice(..0, problem);
        }
        tools.sort_by(|a, b| (&a.name, &a.digest).cmp(&(&b.name, &b.digest)));
        tools
    }
}

fn digest_of(text: &str) -> String {
    format!("{DIGEST_PREFIX}{}", hex(digest(&SHA256, text.as_bytes()).as_ref()))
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

/// Everything that is wrong with a server's tools, as sentences. `tools` is sorted by name.
pub fn problems(tools: &[Tool]) -> Vec<String> {
    let mut found = Vec::new();
    if tools.len() > MAX_TOOLS_FOR_OPENAI {
        let count = tools.len();
        found.push(format!(
            "it offers {count} tools, and OpenAI refuses more than {MAX_TOOLS_FOR_OPENAI}"
        ));
    }
    for namesakes in tools.chunk_by(|one, next| one.name == next.name) {
        let name = &namesakes[0].name;
        if namesakes.len() > 1 {
            found.push(format!("`{name}` is listed more than once, and LibreChat keeps only one"));
        }
        let own = namesakes.iter().flat_map(|tool| &tool.problems);
        found.extend(own.map(|problem| format!("`{name}` {problem}")));
    }
    found
}
