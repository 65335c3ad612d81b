//! Turns a librechat.yaml into resources. Everything that is dropped, changed or missing is
//! reported in a note.
//!
//! Every server that comes out has passed the schema and the rule engine, given the settings that
//! the notes name. No note contains a value from the file or the environment that could be a
//! secret.

mod base;
mod chat;
mod draft;
mod entry;
mod names;
mod note;
mod options;
mod preview;
mod remote;
mod secrets;
mod verify;

pub use note::{Level, Note};
pub use options::Options;
pub use preview::{Cluster, preview};
use serde_json::{Value, json};

use crate::{
    api::CONFIG_KEY,
    lint::{Place, Resource},
    text::quoted,
    yaml::{self, Node},
};
use draft::Draft;
use verify::Requirements;

pub struct Import {
    /// Ordered so that each object comes after the objects that it references.
    pub manifests: Vec<Value>,
    pub notes: Vec<Note>,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "there is no server under a top-level mcpServers; check its spelling and indentation. A config \
     without servers needs no import: put it in a ConfigMap, and reference the ConfigMap in a \
     ChatUI's spec.librechat.baseConfigRef"
)]
pub struct NoServers;

/// `config` is the document that `text` holds.
pub fn import(text: &str, config: &Node, options: &Options) -> Result<Import, NoServers> {
    let servers = config.get("mcpServers").map_or(&[][..], Node::entries);
    if servers.is_empty() {
        return Err(NoServers);
    }
    let parent = Place::root(config).missing("mcpServers");
    let (mut drafts, mut notes, mut needs) = (Vec::new(), Vec::new(), Requirements::default());
    let mut left_out = Vec::new();
    for (entry, names) in servers.iter().zip(names::assign(servers)) {
        let draft = Draft::new(text, entry, parent.key(entry), names, Some(options.environment));
        match draft
            .and_then(|mut draft| verify::verify(&mut draft, options, &mut needs).map(|()| draft))
        {
            Ok(mut draft) => {
                notes.append(&mut draft.notes);
                drafts.push(draft);
            }
            Err(why) => {
                let text = format!("server {} is left out: {}", quoted(&entry.key), why.text);
                notes.push(Note { text, ..why });
                left_out.push(quoted(&entry.key));
            }
        }
    }
    let base = base::base_config(text, config, &drafts, &mut notes);
    let chat_ui = chat::chat_ui(config, &mut drafts, options, &mut notes);
    let (native_tools, note) = base::native_tools(&base, options.environment);
    needs.native_tools = native_tools;
    notes.push(note);
    notes.extend(needs.notes(options));
    // The count comes last, because a server that was left out is easy to miss among many notes.
    let tally = format!("servers imported: {} of {}", drafts.len(), servers.len());
    notes.push(if left_out.is_empty() {
        Note::general(Level::Note, tally)
    } else {
        Note::general(Level::Warning, format!("{tally}; left out: {}", left_out.join(", ")))
    });

    let mut manifests = Vec::new();
    for draft in &drafts {
        let secret = |(name, values): (&String, _)| {
            options.manifest("v1", "Secret", name, "stringData", json!(values))
        };
        manifests.extend(draft.secrets.iter().map(secret));
        manifests.push(options.resource(
            Resource::McpServer,
            &draft.names.object,
            json!(draft.spec),
        ));
    }
    let base = json!({CONFIG_KEY: yaml::write(&base)});
    manifests.push(options.manifest("v1", "ConfigMap", &options.base_name(), "data", base));
    manifests.push(options.resource(Resource::ChatUi, options.name, json!(chat_ui)));
    Ok(Import { manifests, notes })
}
