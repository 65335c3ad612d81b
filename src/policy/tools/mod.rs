//! The tools that a server offers: their digests, what is wrong with them, and how they differ from
//! the approved ones. Everything here comes from a server, so none of it is trusted.

mod changes;
mod checks;
mod credentials;
mod findings;
mod text;

use aws_lc_rs::digest::{SHA256, digest};
pub use changes::Changes;
pub use findings::{RULES, against_approved, changed, invalid, refusal};
use serde_json::{Value, value::RawValue};
pub use text::Sanitizer;

use crate::api::{self, McpServerSpec};

/// How a digest starts. 64 hexadecimal digits follow.
pub const DIGEST_PREFIX: &str = "sha256:";

/// The longest name that the protocol allows.
const LONGEST_NAME: usize = 128;
const LONGEST_SUMMARY: usize = 60;

/// The patterns of the tools that LibreChat must refuse, or ask the user about.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ToolRules {
    pub deny: Vec<String>,
    pub ask: Vec<String>,
}

impl ToolRules {
    pub(super) fn of(spec: &McpServerSpec) -> Self {
        let tools = spec.tools.as_ref();
        tools.map(|it| Self { deny: it.deny.clone(), ask: it.ask.clone() }).unwrap_or_default()
    }

    pub fn has_rules(&self) -> bool {
        !self.deny.is_empty() || !self.ask.is_empty()
    }
}

/// One tool, in a form that is safe to show.
#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub name: String,
    /// Of the whole definition, including fields that the protocol does not know.
    pub digest: String,
    /// The start of its description.
    pub summary: String,
    /// Each continues a sentence that starts with the tool's name.
    pub problems: Vec<String>,
}

impl Tool {
    /// Reads an item of `tools/list`. The model sees the tool under a name that ends in `server_name`.
    pub fn read(json: &RawValue, server_name: &str, sanitizer: &Sanitizer) -> Self {
        let Ok(mut definition) = api::parse::<Value>(json) else {
            let digest = digest_of(json.get());
            let problems = vec!["is too large or too deeply nested to check".into()];
            return Self { name: unnamed(&digest), digest, summary: String::new(), problems };
        };
        definition.sort_all_objects();
        let digest = digest_of(&definition.to_string());
        let name = definition["name"].as_str().filter(|name| !name.is_empty());
        let description = definition["description"].as_str().unwrap_or_default().trim();
        let first_line = description.lines().next().unwrap_or_default();
        Self {
            name: name.map_or_else(|| unnamed(&digest), |name| sanitizer.clean(name, LONGEST_NAME)),
            summary: sanitizer.clean(first_line, LONGEST_SUMMARY),
            problems: checks::problems(&definition, server_name, sanitizer),
            digest,
        }
    }
}

fn digest_of(text: &str) -> String {
    let hash = digest(&SHA256, text.as_bytes());
    let digits: String = hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{DIGEST_PREFIX}{digits}")
}

pub(super) fn is_digest(text: &str) -> bool {
    let is_digit = |byte: u8| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
    text.strip_prefix(DIGEST_PREFIX).is_some_and(|hex| hex.len() == 64 && hex.bytes().all(is_digit))
}

fn unnamed(digest: &str) -> String {
    format!("(unnamed {})", &digest[DIGEST_PREFIX.len()..][..8])
}

/// Everything that is wrong with a server's tools, as sentences. `tools` is sorted by name.
pub fn problems(tools: &[Tool]) -> Vec<String> {
    let mut found = Vec::new();
    if tools.len() > checks::MOST_TOOLS_FOR_OPENAI {
        let (count, most) = (tools.len(), checks::MOST_TOOLS_FOR_OPENAI);
        found.push(format!("it offers {count} tools, and OpenAI refuses more than {most}"));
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

#[cfg(test)]
mod tests;
