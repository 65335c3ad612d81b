//! Renders a ChatUI: its librechat.yaml, the variables that the file refers to, and the fields that
//! hand both to a Deployment. Equal inputs give equal bytes.

mod allowlist;
mod base;
pub mod ca_bundle;
pub mod deployment;
mod entry;
mod fingerprint;
mod limits;
mod standalone;
mod subset;
mod tool_rules;
mod variables;
mod wired;

pub use base::{Base, BaseError};
pub use fingerprint::Fingerprint;
pub use limits::BoundedWiring;
use serde_json::{Map, Value, json};
pub use standalone::Standalone;
pub use subset::contains;
pub use variables::Variables;
pub use wired::Wired;

use crate::{
    librechat::config,
    policy::{Chat, Resolved, Unwired},
    text::digest,
    yaml,
};

#[derive(Debug)]
pub struct Rendered {
    pub yaml: String,
    pub ca_bundle: Option<String>,
    /// The base's own `toolApproval` as JSON, if servers have added to it. The file does not show
    /// whose each entry is, and [`Base::recover`] has to know.
    pub base_tool_approval: Option<String>,
    pub variables: Variables,
    /// The wiring that was given, less the servers that did not fit.
    pub wiring: Vec<Result<Wired, Unwired>>,
}

impl Rendered {
    pub fn servers(&self) -> impl Iterator<Item = &Resolved> {
        self.wiring.iter().flatten().map(|wired| &wired.server)
    }

    /// Changes with the files and with any value. The salt keeps a reader from guessing a Secret.
    pub fn checksum(&self, salt: &str) -> String {
        let values = self.variables.exposed().map(|(_, value)| value);
        digest::hex_digest(
            [salt, &self.yaml].into_iter().chain(values).chain(self.ca_bundle.as_deref()),
        )
    }
}

/// `wiring` has one result for each of the ChatUI's members.
pub fn render(chat: &Chat, base: &Base, mut wiring: Vec<Result<Wired, Unwired>>) -> Rendered {
    tool_rules::leave_out_overlapping(&mut wiring);
    let has_references = !wiring.is_empty();
    let write = |servers: Vec<&Wired>| write(chat, base, has_references, servers);
    let (mut yaml, mut variables) = write(wiring.iter().flatten().collect());
    let ca_bytes = base.ca_bundle.as_ref().map_or(0, String::len);
    if limits::CONFIG.is_exceeded_by(yaml.len() + ca_bytes)
        || limits::ENVIRONMENT.is_exceeded_by(variables.size())
    {
        limits::ENVIRONMENT.enforce_on_sum(chat, &mut wiring);
        limits::CONFIG.enforce(chat, &mut wiring, |servers| write(servers).0.len() + ca_bytes);
        (yaml, variables) = write(wiring.iter().flatten().collect());
    }
    let has_rules = wiring.iter().flatten().any(|wired| wired.server.tools.has_rules());
    let base_tool_approval = has_rules.then(|| base.tool_approval().to_string());
    Rendered { yaml, ca_bundle: base.ca_bundle.clone(), base_tool_approval, variables, wiring }
}

fn write(
    chat: &Chat,
    base: &Base,
    has_references: bool,
    mut servers: Vec<&Wired>,
) -> (String, Variables) {
    let mut config = base.with_switches(chat.allows_native_tools, has_references);
    let (mut entries, mut variables) = (Map::new(), Variables::default());
    // Sorted, so that reordering the references restarts nothing.
    servers.sort_by_key(|wired| &wired.server.server_name);
    for wired in &servers {
        let (entry, own_variables) = entry::entry(wired, chat);
        entries.insert(wired.server.server_name.clone(), entry);
        variables.merge(own_variables);
    }
    tool_rules::add(&mut config, &servers);
    if let Some(lists) = allowlist::settings(chat, servers.iter().map(|wired| &wired.server)) {
        base::section(&mut config, config::SETTINGS).extend(lists);
    }
    config.insert(config::SERVERS.into(), json!(entries));
    (yaml::write(&Value::Object(config)), variables)
}

#[cfg(test)]
mod tests;
