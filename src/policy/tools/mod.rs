//! The tools that a server offers: their digests, what is wrong with them, and how they differ from
//! the approved ones. Everything here comes from a server, so none of it is trusted.

mod budget;
mod changes;
pub mod cost;
mod credentials;
mod findings;
mod input_schema;
mod names;
mod output_schema;
mod reader;
mod shape;
mod text;

pub(super) use changes::is_digest;
pub use changes::{ANY_DIGEST, Changes, DIGEST_PREFIX};
pub use findings::{against_approved, changed, invalid, refusal};
pub use names::Naming;
pub(super) use names::{entries, unmatched};
pub use reader::{Detail, Reader, Tool, problems};
pub use shape::Shape;
pub use text::Sanitizer;

use crate::api::McpServerSpec;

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

#[cfg(test)]
mod tests;
