//! Turns a librechat.yaml or a vendor's JSON into resources. Everything that is dropped, changed or missing is
//! reported in a note.
//!
//! Every server that comes out has passed the schema and the rule engine, given the settings that
//! the notes name. No note contains a value from the file or the environment that could be a
//! secret.

mod base;
mod chat;
mod draft;
mod editor;
mod entry;
mod json;
mod names;
mod note;
mod options;
mod preview;
mod registry;
mod remote;
mod secrets;
mod verify;

pub use json::Json;
pub use names::slug;
pub use note::{Level, Note};
pub use options::Options;
pub use preview::{Cluster, preview};
use serde_json::{Value, json};

use crate::{
    api::{CONFIG_KEY, Tools},
    librechat::config::SERVERS,
    lint::{Place, Resource},
    text::quoted,
    yaml::{self, Entry, Node},
};
use draft::Draft;
use verify::Requirements;

pub struct Import {
    /// The settings that the servers need of the cluster, if they need any.
    pub platform_config: Option<Value>,
    pub secrets: Vec<Value>,
    pub servers: Vec<Value>,
    /// The base config and the ChatUI.
    pub chat: Vec<Value>,
    pub notes: Vec<Note>,
    /// How many servers were imported, and which were left out.
    pub tally: Note,
}

#[derive(Debug, thiserror::Error)]
pub enum NoServers {
    #[error(
        "there is no server under a top-level mcpServers; check its spelling and indentation, and \
         put a vendor's entry inside {{\"mcpServers\": ...}}. A config without servers needs no import: put it in a ConfigMap, and reference the ConfigMap in a \
         ChatUI's spec.librechat.baseConfigRef"
    )]
    LibreChat,
    #[error(
        "it lists no server that is enabled; of a list from the registry, import one server at a time"
    )]
    Editor,
    #[error(
        "this server.json has no remote, and no npm or PyPI package that uses stdio; run the server in \
         a pod, and then use `kubectl mcp create`"
    )]
    Registry,
}

/// `config` is the librechat.yaml that `text` holds.
pub fn import(text: &str, config: &Node, options: &Options) -> Result<Import, NoServers> {
    let entries = config.entries_of(SERVERS);
    if entries.is_empty() {
        return Err(NoServers::LibreChat);
    }
    let mut servers = Conversion::convert(text, entries, &[], options);
    let (Conversion { drafts, needs, notes, .. }, mut chat) = (&mut servers, Vec::new());
    if options.chat.is_some() {
        chat::mark_private_hosts(config, drafts);
        notes.push(Note::general(Level::Note, "with --chat, only the servers are imported"));
    } else {
        let base = base::base_config(text, config, drafts, notes);
        let chat_ui = chat::chat_ui(config, drafts, options, notes);
        let (native_tools, note) = base::native_tools(&base, options.environment);
        needs.native_tools = native_tools;
        notes.push(note);
        let base = json!({CONFIG_KEY: yaml::write(&base)});
        chat.push(options.manifest("v1", "ConfigMap", &options.base_name(), "data", base));
        chat.push(options.resource(Resource::ChatUi, options.name, json!(chat_ui)));
    }
    Ok(Import { chat, ..servers.finish(options) })
}

/// A vendor's JSON describes no chat, so it gives only servers and their Secrets.
pub fn import_json(json: &Json, options: &Options) -> Result<Import, NoServers> {
    let mut notes = Vec::new();
    let (servers, inputs) = match json {
        Json::Editor { servers, inputs } => (servers, inputs),
        Json::Registry(server) => (
            &registry::servers(server, options.environment, &mut notes)
                .ok_or(NoServers::Registry)?,
            &Value::Null,
        ),
    };
    let (entries, denied_tools) = editor::rewrite(servers, inputs, options.environment, &mut notes);
    if entries.is_empty() {
        return Err(NoServers::Editor);
    }
    let mut servers = Conversion::convert("", &entries, &denied_tools, options);
    servers.notes.splice(..0, notes);
    if options.chat.is_none() {
        let text = "no chat has these servers yet; pass --chat NAMESPACE/NAME, or list them in a ChatUI's spec.mcpRefs";
        servers.notes.push(Note::general(Level::Note, text));
    }
    Ok(servers.finish(options))
}

#[derive(Default)]
struct Conversion<'a> {
    drafts: Vec<Draft<'a>>,
    left_out: Vec<String>,
    needs: Requirements,
    notes: Vec<Note>,
}

impl<'a> Conversion<'a> {
    fn convert(
        text: &str,
        entries: &'a [Entry],
        denied_tools: &[Vec<String>],
        options: &Options<'a>,
    ) -> Self {
        let (mut servers, parent) = (Self::default(), Place::default().missing(SERVERS));
        for (index, (entry, names)) in entries.iter().zip(names::assign(entries)).enumerate() {
            let draft =
                Draft::new(text, entry, parent.key(entry), names, Some(options.environment));
            let verified = draft.and_then(|mut draft| {
                if let Some(deny) = denied_tools.get(index).filter(|tools| !tools.is_empty()) {
                    draft.spec.tools = Some(Tools { deny: deny.clone(), ..Tools::default() });
                    let text = "its disabled tools become tools.deny, which needs librechat.toolRules in the ChatUI";
                    draft.note(Level::Warning, "", text);
                }
                draft.spec.chat_ui_refs.extend(options.chat.cloned());
                verify::verify(&mut draft, options, &mut servers.needs).map(|()| draft)
            });
            match verified {
                Ok(mut draft) => {
                    servers.notes.append(&mut draft.notes);
                    servers.drafts.push(draft);
                }
                Err(why) => {
                    let text = format!("server {} is left out: {}", quoted(&entry.key), why.text);
                    servers.notes.push(Note { text, ..why });
                    servers.left_out.push(quoted(&entry.key));
                }
            }
        }
        servers
    }

    fn finish(self, options: &Options) -> Import {
        let Self { drafts, left_out, needs, mut notes } = self;
        notes.extend(chat::undetected_oauth(&drafts));
        let platform_config = needs.platform_config(options, &mut notes);
        let tally =
            format!("servers imported: {} of {}", drafts.len(), drafts.len() + left_out.len());
        let tally = if left_out.is_empty() {
            Note::general(Level::Note, tally)
        } else {
            Note::general(Level::Warning, format!("{tally}; left out: {}", left_out.join(", ")))
        };
        let secret = |(name, values): (&String, _)| {
            options.manifest("v1", "Secret", name, "stringData", json!(values))
        };
        let server = |draft: &Draft| {
            options.resource(Resource::McpServer, &draft.names.object, json!(draft.spec))
        };
        let secrets = drafts.iter().flat_map(|draft| &draft.secrets).map(secret).collect();
        Import {
            platform_config,
            secrets,
            servers: drafts.iter().map(server).collect(),
            chat: Vec::new(),
            notes,
            tally,
        }
    }
}
