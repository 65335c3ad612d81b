//! The conversion of one `mcpServers` entry to an MCPServer: its spec, its Secrets and its notes.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    entry::{ConvertedKeys, Reader, Texts},
    names::Names,
    note::{Level, Note},
};
use crate::{
    api::{McpServerSpec, Mode, Stdio},
    detector::Context,
    librechat::{
        Environment, Transport,
        fields::{self, FIELDS},
        tool_suffix,
    },
    lint::{Place, librechat::template_escapes},
    text::quoted,
    yaml::{Entry, Node},
};

/// LibreChat's default timeout. An MCPServer's default for stdio is shorter, so this is set
/// explicitly.
const LIBRECHAT_TIMEOUT_MS: i64 = 60_000;

pub struct Draft<'a> {
    pub entry: &'a Entry,
    pub at: Place,
    pub names: Names,
    pub spec: McpServerSpec,
    /// The values of each Secret, by its name.
    pub secrets: BTreeMap<String, Texts>,
    /// The first field that went into each Secret, by its name.
    pub secret_origins: BTreeMap<String, String>,
    pub notes: Vec<Note>,
    /// Whether the entry relied on LibreChat auto-detecting that the server needs OAuth.
    pub relies_on_detection: bool,
    pub redirect_uri: Option<String>,
    pub(super) environment: &'a Environment,
    /// For `lint`, which has no environment and converts what it can.
    pub(super) is_preview: bool,
}

impl<'a> Draft<'a> {
    /// Fails with the reason to leave the server out. Without an environment, it is a preview.
    pub fn new(
        text: &str,
        entry: &'a Entry,
        at: Place,
        names: Names,
        environment: Option<&'a Environment>,
    ) -> Result<Self, Note> {
        static NONE: Environment = Environment::EMPTY;
        let (is_preview, environment) = (environment.is_none(), environment.unwrap_or(&NONE));
        let node = &entry.value;
        if let Some(escape) = template_escapes(node, &at).into_iter().next() {
            return Err(Note::of(Level::Error, &escape));
        }
        let transport = transport_in_effect(node, environment);
        let mut notes = Vec::new();
        let values = Reader { text, transport, notes: &mut notes }.read(node, &at)?;
        let server = ConvertedKeys::deserialize(&values).map_err(|_| {
            Note::new(
                Level::Error,
                &at,
                "this entry cannot be read; run `kubectl mcp lint` on the file",
            )
        })?;
        let mut draft = Self {
            entry,
            at,
            names,
            spec: McpServerSpec::default(),
            secrets: BTreeMap::new(),
            notes,
            relies_on_detection: false,
            redirect_uri: None,
            environment,
            is_preview,
            secret_origins: BTreeMap::new(),
        };
        draft.describe(&server);
        if transport == Transport::Stdio {
            draft.spec.mode = Mode::Stdio;
            draft.spec.stdio = Some(draft.stdio(server)?.into());
        } else {
            draft.spec.external = Some(draft.external(server, transport)?);
        }
        draft.copy_plain_keys(&values)?;
        Ok(draft)
    }

    /// Copies each plain key into its block of the spec, if the spec has that block.
    fn copy_plain_keys(&mut self, values: &Value) -> Result<(), Note> {
        let mut spec = json!(self.spec);
        for field in FIELDS.iter().filter(|field| field.is_plain) {
            let block = field.path.rsplit_once('.').map(|(block, _)| block);
            if let Some(value) = fields::get(values, field.key)
                && block.is_none_or(|block| fields::get(&spec, block).is_some())
            {
                fields::set(&mut spec, field.path, value.clone());
            }
        }
        self.spec = serde_path_to_error::deserialize(spec).map_err(|error| {
            let at = self.place(&fields::key_of(&error.path().to_string()));
            Note::new(Level::Error, &at, "this is out of range; write a smaller number")
        })?;
        Ok(())
    }

    fn describe(&mut self, server: &ConvertedKeys) {
        let (key, name) = (&*self.entry.key, self.names.server.clone());
        self.spec = McpServerSpec {
            server_name: Some(name.clone()).filter(|name| *name != self.names.object),
            // Without a title users see the key.
            display_name: server.title.clone().or_else(|| (name != key).then(|| key.to_owned())),
            custom_user_vars: server.custom_user_vars.clone(),
            ..McpServerSpec::default()
        };
        let (level, tools) = match name == tool_suffix(key) {
            true if name == key => return,
            true => (Level::Note, "its tools keep their names"),
            false => {
                (Level::Warning, "its tools are renamed too, so add them to saved agents again")
            }
        };
        let text = format!(
            "the key becomes {}; {tools}. The OAuth callback URL changes too, and users must sign \
             in or enter their variables again",
            quoted(&name)
        );
        self.notes.push(Note::new(level, &self.at, text));
    }

    fn stdio(&mut self, server: ConvertedKeys) -> Result<Stdio, Note> {
        if Transport::declared(&self.entry.value)
            .is_some_and(|declared| declared != Transport::Stdio)
        {
            self.note(
                Level::Warning,
                "type",
                "becomes stdio, because LibreChat ignores the type if there is a command",
            );
        }
        self.keep_in_spec("command", &server.command, "pass it in env")?;
        if server.args.iter().any(|argument| argument.split('@').next() == Some("mcp-remote")) {
            let text = "mcp-remote only bridges to a URL; an MCPServer in mode external can connect to \
                 that URL directly";
            self.note(Level::Note, "args", text);
        }
        let (mut args, mut previous) = (Vec::new(), "");
        for (index, argument) in server.args.iter().enumerate() {
            let field = format!("args[{index}]");
            let filled = self.fill_own_variables(&field, argument, &server.env);
            args.push(self.extract_secrets(&field, &filled, Context::Argument { previous }));
            previous = argument;
        }
        let (env, env_secret_ref) = self.split("env", server.env, "environment");
        Ok(Stdio {
            args,
            env,
            env_secret_ref,
            timeout_ms: Some(LIBRECHAT_TIMEOUT_MS),
            ..Stdio::default()
        })
    }

    pub(super) fn place(&self, field: &str) -> Place {
        self.at.below(&self.entry.value, field)
    }

    pub(super) fn note(&mut self, level: Level, field: &str, text: impl Into<String>) {
        self.notes.push(Note::new(level, &self.place(field), text));
    }

    pub(super) fn drop(&mut self, field: &str, why: &str) {
        self.notes.push(Note::dropped(&self.place(field), why));
    }
}

/// LibreChat runs a command whatever the type says.
fn transport_in_effect(server: &Node, environment: &Environment) -> Transport {
    let inferred =
        Transport::inferred_from(&environment.fill(server.text("url").unwrap_or_default()));
    match Transport::declared(server) {
        _ if server.get("command").is_some() => Transport::Stdio,
        declared => declared.unwrap_or(inferred),
    }
}
