//! One entry on its way to an MCPServer: the spec, its Secrets, and what there is to say about them.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use super::{
    entry::{Reader, Server, Texts},
    names::Names,
    note::{Level, Note},
};
use crate::{
    api::{McpServerSpec, Mode, SecretKeyRef, SecretRef, Stdio},
    endpoint::after_origin,
    librechat::{Environment, Transport, tool_suffix, variables},
    lint::{Place, librechat::template_escapes},
    policy::detector,
    text::quoted,
    yaml::{Entry, Node},
};

/// What LibreChat waits when no timeout is set. The resource's default for stdio is shorter.
const LIBRECHAT_TIMEOUT_MS: i64 = 60_000;

/// Words and versions, as in `/api/v2/mcp`. A path is often kept in .env because it holds a token.
static PLAIN_PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[/._-]+(?:[a-z]{1,15}|v?[0-9]{1,4}))*/*$").expect("a valid regex")
});

pub struct Draft<'a> {
    pub entry: &'a Entry,
    pub at: Place,
    pub names: Names,
    pub spec: McpServerSpec,
    /// The values of each Secret, by its name.
    pub secrets: BTreeMap<String, Texts>,
    pub notes: Vec<Note>,
    /// Whether LibreChat was left to find out if the server needs OAuth.
    pub relies_on_detection: bool,
    pub redirect_uri: Option<String>,
    pub(super) environment: &'a Environment,
}

impl<'a> Draft<'a> {
    /// Fails with the reason to leave the server out.
    pub fn new(
        text: &str,
        entry: &'a Entry,
        at: Place,
        names: Names,
        environment: &'a Environment,
    ) -> Result<Self, Note> {
        let node = &entry.value;
        if let Some(escape) = template_escapes(node, &at).into_iter().next() {
            return Err(Note::of(Level::Error, &escape));
        }
        let transport = transport_in_effect(node, environment);
        let mut notes = Vec::new();
        let server = Reader { text, transport, notes: &mut notes }.read(node, &at)?;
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
        };
        draft.describe(&server);
        if transport == Transport::Stdio {
            draft.spec.mode = Mode::Stdio;
            draft.spec.stdio = Some(draft.stdio(server)?);
        } else {
            draft.spec.external = Some(draft.external(server, transport)?);
        }
        Ok(draft)
    }

    fn describe(&mut self, server: &Server) {
        let (key, name) = (&*self.entry.key, self.names.server.clone());
        self.spec = McpServerSpec {
            server_name: Some(name.clone()).filter(|name| *name != self.names.object),
            // Without a title users see the key.
            display_name: server.title.clone().or_else(|| (name != key).then(|| key.to_owned())),
            description: server.description.clone(),
            icon_path: server.icon_path.clone(),
            server_instructions: server.server_instructions.clone(),
            chat_menu: server.chat_menu,
            startup: server.startup,
            custom_user_vars: server.custom_user_vars.clone(),
            ..McpServerSpec::default()
        };
        let (level, tools) = match name == tool_suffix(key) {
            true if name == key => return,
            true => (Level::Note, "its tools keep their names"),
            false => {
                (Level::Warning, "its tools are renamed too, so add them to saved agents anew")
            }
        };
        let text = format!(
            "the key becomes {}; {tools}. Any OAuth callback changes, and users sign in or enter their values again",
            quoted(&name)
        );
        self.notes.push(Note::new(level, &self.at, text));
    }

    fn stdio(&mut self, server: Server) -> Result<Stdio, Note> {
        if Transport::declared(&self.entry.value)
            .is_some_and(|declared| declared != Transport::Stdio)
        {
            self.note(
                Level::Warning,
                "type",
                "becomes stdio: LibreChat runs a command whatever the type",
            );
        }
        self.keep_in_spec("command", &server.command, "pass it in env")?;
        let mut previous = "";
        for (index, argument) in server.args.iter().enumerate() {
            let is_flags_value =
                previous.starts_with("--") && !previous.contains('=') && !argument.starts_with('-');
            let in_context =
                if is_flags_value { format!("{previous}={argument}") } else { argument.clone() };
            self.keep_in_spec(&format!("args[{index}]"), &in_context, "pass it in env")?;
            previous = argument;
        }
        let (env, env_secret_ref) = self.split("env", server.env, "environment")?;
        Ok(Stdio {
            command: server.command,
            args: server.args,
            env,
            env_secret_ref,
            stderr: server.stderr,
            timeout_ms: server.timeout.or(Some(LIBRECHAT_TIMEOUT_MS)),
            init_timeout_ms: server.init_timeout,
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

    fn cannot_keep(&self, field: &str, what: &str, remedy: &str) -> Note {
        let text = format!("{what}, and no Secret can stand in for it here; {remedy}");
        Note::new(Level::Warning, &self.place(field), text)
    }

    /// Fails if a text that must be written into the spec has a credential or a `${VAR}` in it.
    fn keep_in_spec(&mut self, field: &str, text: &str, remedy: &str) -> Result<(), Note> {
        if let Some(name) = variables::names(text).next() {
            return Err(self.cannot_keep(
                field,
                &format!("{} may be a secret", reference(name)),
                remedy,
            ));
        }
        if !detector::marked(text).is_empty() {
            return Err(self.cannot_keep(field, "this seems to hold a credential", remedy));
        }
        if detector::random(text).next().is_some() {
            let text = "if part of this is a token, whoever may read the MCPServer can use it";
            self.note(Level::Warning, field, text);
        }
        Ok(())
    }

    /// The URL with the variables of its start filled in.
    pub(super) fn url(&mut self, field: &str, template: &str) -> Result<String, Note> {
        const REMEDY: &str = "write it out if it is none, or send it in a header";
        let template = template.trim();
        let rest = after_origin(template);
        let start = &template[..template.len() - rest.len()];
        if let Some(name) = self.environment.unset(start).first() {
            let text = format!(
                "{} has no value; give it one with --env-file, or write it out",
                reference(name)
            );
            return Err(Note::new(Level::Warning, &self.place(field), text));
        }
        let filled = self.environment.fill(start);
        let is_suspect = |name: &&str| {
            detector::is_credential_name(name) || !PLAIN_PATH.is_match(after_origin(&filled))
        };
        if let Some(name) = variables::names(start).find(is_suspect) {
            let what = format!("the value of {} may hold a secret", reference(name));
            return Err(self.cannot_keep(field, &what, REMEDY));
        }
        if filled != start {
            self.note(
                Level::Note,
                field,
                "its start is filled in from the env file, and now stands in the spec",
            );
        }
        let url = filled + rest;
        self.keep_in_spec(field, after_origin(&url), REMEDY)?;
        Ok(url)
    }

    /// Splits headers or variables into those that stay in the spec and those that go into a Secret.
    pub(super) fn split(
        &mut self,
        field: &str,
        values: Texts,
        purpose: &str,
    ) -> Result<(Texts, Option<SecretRef>), Note> {
        let (mut plain, mut secret) = (Texts::new(), None);
        for (name, value) in values {
            let field = format!("{field}.{name}");
            if value.contains("{{") {
                const REMEDY: &str = "send it apart from the placeholder";
                self.keep_in_spec(&field, &value, REMEDY)?;
                if detector::is_credential_name(&name) && has_own_token(&value) {
                    return Err(self.cannot_keep(
                        &field,
                        "this seems to hold a credential",
                        REMEDY,
                    ));
                }
            } else if value.contains("${") || may_be_credential(&name, &value) {
                secret = Some(SecretRef { name: self.store(&field, purpose, &name, &value).name });
                continue;
            }
            plain.insert(name, value);
        }
        Ok((plain, secret))
    }

    /// Puts a value into the server's Secret for `purpose`, with its variables filled in.
    pub(super) fn store(
        &mut self,
        field: &str,
        purpose: &str,
        key: &str,
        template: &str,
    ) -> SecretKeyRef {
        let name = format!("mcp-{}-{purpose}", self.names.object);
        let target = format!("key {} of Secret {name}", quoted(key));
        let unset: Vec<_> = self.environment.unset(template).into_iter().map(reference).collect();
        if let Some((problem, _)) = variables::fault(template) {
            self.note(Level::Warning, field, format!("was sent unexpanded: {problem}"));
        }
        if unset.is_empty() {
            self.note(Level::Note, field, format!("moved to {target}"));
        } else {
            let unset = unset.join(" and ");
            let text = format!(
                "still to be supplied: {unset} in {target}; use --env-file, or edit the Secret"
            );
            self.note(Level::Warning, field, text);
        }
        let value = self.environment.fill(template.trim());
        self.secrets.entry(name.clone()).or_default().insert(key.to_owned(), value);
        SecretKeyRef { name, key: key.to_owned() }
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

/// A false positive does no harm: the server gets the same value from a Secret as from the spec.
fn may_be_credential(name: &str, value: &str) -> bool {
    !value.trim().is_empty()
        && (name.split(['-', '_']).any(detector::is_credential_name)
            || name.to_ascii_lowercase().ends_with("key")
            || !detector::marked(value).is_empty()
            || detector::random(value).next().is_some())
}

/// Whether more stands beside the placeholders than words such as `Bearer` or `session=`.
fn has_own_token(template: &str) -> bool {
    let literals = template.split("}}").filter_map(|part| part.split("{{").next());
    let mut words = literals.flat_map(|text| text.split(|c: char| !c.is_ascii_alphanumeric()));
    words.any(|word| word.len() > 6 && word.contains(|c: char| c.is_ascii_digit()))
}

fn reference(name: &str) -> String {
    quoted(&format!("${{{name}}}"))
}
