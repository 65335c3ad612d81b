//! The rest of the file, which becomes the base config.

use std::collections::BTreeMap;

use regex::regex;
use serde_json::{Map, Value};

use super::{
    draft::Draft,
    note::{Level, Note},
};
use crate::{
    detector::{self, Context},
    librechat::{
        Environment,
        config::{ALLOWLISTS, SCHEMA, SERVERS, SETTINGS, top_level_keys},
        config_schema::check,
        fields, server_references, tool_suffix,
    },
    lint::{Place, librechat::template_escapes, locate},
    policy::{self, Finding},
    render::Base,
    yaml::{self, Kind, Node},
};

pub fn base_config(text: &str, config: &Node, drafts: &[Draft], notes: &mut Vec<Note>) -> Value {
    let anchor = regex!(r"[:-]\s+&\w");
    let (root, entries) = (Place::root(config), config.entries());
    let mut base = Map::new();
    for (index, entry) in entries.iter().enumerate() {
        let (at, mut value) = (root.value(entry), entry.value.to_value());
        let end = entries.get(index + 1).map_or(text.len(), |next| next.key_span.start);
        let holds_anchors =
            || text.get(entry.key_span.start..end).is_some_and(|part| anchor.is_match(part));
        match &*entry.key {
            SERVERS => continue,
            SETTINGS => {
                let mut settings = value.as_object().cloned().unwrap_or_default();
                settings.retain(|key, _| !ALLOWLISTS.contains(&key.as_str()));
                let found = check(&SCHEMA["properties"][SETTINGS], &entry.value, &at);
                for wrong in found.iter().filter(|it| !it.is_ignored) {
                    let key = wrong.path.split(['.', '[']).nth(1).unwrap_or_default();
                    if settings.shift_remove(key).is_some() {
                        let why = format!("{}: {}; {}", wrong.path, wrong.problem, wrong.remedy);
                        notes.push(Note::dropped(&at.below(&entry.value, key), why));
                    }
                }
                if settings.is_empty() {
                    continue;
                }
                value = settings.into();
            }
            "version" if !value.is_string() || matches!(entry.value.kind, Kind::Date(_)) => {
                value = text.get(entry.value.span.clone()).unwrap_or_default().into();
                notes.push(Note::new(
                    Level::Note,
                    &at,
                    "put in quotes, because LibreChat needs a string",
                ));
            }
            key if top_level_keys().any(|known| known == key) => {}
            _ if holds_anchors() => {
                notes.push(Note::dropped(
                    &at,
                    "LibreChat exits on this unknown key, and its YAML anchors have been expanded \
                     where they are used",
                ));
                continue;
            }
            _ => notes.push(Note::new(
                Level::Warning,
                &at,
                "kept, but LibreChat 0.8.8 exits on this unknown key; remove it unless your \
                 LibreChat is newer",
            )),
        }
        let escapes = template_escapes(&entry.value, &at).into_iter();
        notes.extend(escapes.map(|escape| Note::of(Level::Warning, &escape)));
        at.each_string(&entry.value, &mut |at, value| {
            if is_credential(&at.field, value) {
                let text = "this seems to be a credential, and goes into a ConfigMap; write ${VAR} instead";
                notes.push(Note::new(Level::Warning, at, text));
            }
        });
        base.insert(entry.key.to_string(), value);
    }
    if !base.contains_key("version") {
        let text = "is missing, so the operator will use the newest config version that it knows";
        notes.push(Note::new(Level::Note, &root.missing("version"), text));
    }
    let mut base = Value::Object(base);
    update_server_references(&mut base, config, drafts, notes);
    match Base::parse(&yaml::write(&base)) {
        Ok(parsed) => {
            // Unknown top-level keys have their notes already.
            let is_new = |finding: &Finding| {
                finding.is_error()
                    || base.get(&finding.field).is_none()
                    || top_level_keys().any(|key| key == finding.field)
            };
            for finding in parsed.schema_findings(false).into_iter().filter(is_new) {
                let level = if finding.is_error() { Level::Error } else { Level::Warning };
                notes.push(Note::of(level, &locate(config, finding)));
            }
        }
        Err(fault) => notes.push(Note::general(
            Level::Error,
            format!("the rest of the file is not a usable base config: {fault}"),
        )),
    }
    notes.extend(overridden_access(config));
    notes.push(Note::general(Level::Note, "comments are not copied to the base config"));
    base
}

/// The settings about users' access that the rendered config overrides.
fn overridden_access(config: &Node) -> Vec<Note> {
    const AGENTS: &str =
        "USERS WILL GET Agents: the operator turns them on, because they run the servers' tools";
    const OWN: &str =
        "USERS WILL LOSE their own MCP servers: the operator lets nobody add or share one";
    let value = config.to_value();
    let tools = "endpoints.agents.capabilities";
    let lacks_tools = fields::get(&value, tools)
        .and_then(Value::as_array)
        .is_some_and(|it| !it.contains(&"tools".into()));
    let switches = [
        ("interface.agents", false, AGENTS),
        ("interface.agents.use", false, AGENTS),
        (
            "interface.mcpServers.use",
            false,
            "USERS WILL GET the MCP servers: the operator lets every role use them",
        ),
        ("interface.mcpServers.create", true, OWN),
        ("interface.mcpServers.share", true, OWN),
        ("interface.mcpServers.public", true, OWN),
    ];
    let overridden = switches
        .into_iter()
        .filter(|(path, is_on, _)| fields::get(&value, path).is_some_and(|it| it == is_on));
    let added = lacks_tools.then_some((
        tools,
        "USERS WILL GET tools in Agents: the operator adds the capability `tools`",
    ));
    let warning =
        |(path, text)| Note::new(Level::Warning, &Place::root(config).below(config, path), text);
    overridden.map(|(path, _, text)| (path, text)).chain(added).map(warning).collect()
}

fn is_credential(field: &str, value: &str) -> bool {
    let key = field.rsplit('.').next().unwrap_or(field);
    let context =
        if detector::is_credential_name(key) { Context::Named(key) } else { Context::Text };
    // Skip multi-line values: they are usually prompts, which may mention a token without
    // containing one.
    !value.contains('\n') && !detector::find(context, value).is_empty()
}

/// Model specs and tool rules name servers, so they must change with a server's key.
fn update_server_references(
    base: &mut Value,
    config: &Node,
    drafts: &[Draft],
    notes: &mut Vec<Note>,
) {
    let new_name = |draft: &Draft| draft.names.server.clone();
    let by_key: BTreeMap<_, _> =
        drafts.iter().map(|draft| (draft.entry.key.to_string(), new_name(draft))).collect();
    // If two keys have the same tool suffix, the server that kept that name sorts last, and so wins
    // in the map.
    let mut by_suffix: Vec<_> =
        drafts.iter().map(|draft| (tool_suffix(&draft.entry.key), new_name(draft))).collect();
    by_suffix.sort_by_key(|(suffix, name)| suffix == name);
    let by_suffix = BTreeMap::from_iter(by_suffix);

    let original = base.clone();
    for reference in server_references(&original) {
        let names = if reference.prefix.is_empty() { &by_key } else { &by_suffix };
        let name = names.get(reference.name).filter(|name| *name != reference.name);
        let Some((name, value)) = name.zip(base.pointer_mut(&reference.pointer)) else { continue };
        *value = format!("{}{name}", reference.prefix).into();
        let at = Place::root(config).below(config, &reference.path);
        notes.push(Note::new(Level::Note, &at, format!("changed to the server's new key, {name}")));
    }
    let keys = drafts.iter().map(|draft| draft.names.server.as_str()).collect();
    let unknown = policy::check_server_references(base, &keys).into_iter();
    notes.extend(unknown.map(|finding| Note::of(Level::Warning, &locate(config, finding))));
}

/// Whether the config or the environment sets up a tool that the operator turns off, and a note on it.
pub fn native_tools(base: &Value, environment: &Environment) -> (bool, Note) {
    let capabilities = base["endpoints"]["agents"]["capabilities"].as_array();
    let is_used = |switch: &str, capability: &str, variables: &[&str]| {
        let is_listed = capabilities.map(|listed| listed.iter().any(|item| item == capability));
        let is_set_up = base["interface"][switch] == true
            || is_listed == Some(true)
            || base[switch].is_object()
            || variables.iter().any(|name| environment.get(name).is_some());
        is_set_up && base["interface"][switch] != false && is_listed != Some(false)
    };
    let tools = [
        (
            "Web Search",
            is_used("webSearch", "web_search", &["SERPER_API_KEY", "SEARXNG_INSTANCE_URL"]),
        ),
        (
            "Code Interpreter",
            is_used(
                "runCode",
                "execute_code",
                &["LIBRECHAT_CODE_API_KEY", "LIBRECHAT_CODE_BASEURL"],
            ),
        ),
    ];
    let used =
        Vec::from_iter(tools.into_iter().filter_map(|(name, is_used)| is_used.then_some(name)));
    let (level, subject) = match used.is_empty() {
        true => (Level::Note, "LibreChat's own Web Search and Code Interpreter".to_owned()),
        false => (
            Level::Warning,
            format!("USERS WILL LOSE {}: LibreChat's own tools", used.join(" and ")),
        ),
    };
    let text = format!(
        "{subject} are turned off, unless the PlatformConfig has `spec.mcp.security.allowNativeTools: true`"
    );
    (!used.is_empty(), Note::general(level, text))
}
