//! The rest of the file, which becomes the base config.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;
use serde_json::{Map, Value};

use super::{
    draft::Draft,
    note::{Level, Note},
};
use crate::{
    librechat::config::top_level_keys,
    lint::{Place, librechat::template_escapes},
    policy::detector,
    render::Base,
    yaml::{self, Kind, Node},
};

static ANCHOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[:-]\s+&\w").expect("a valid regex"));

pub fn rest_of(text: &str, config: &Node, drafts: &[Draft], notes: &mut Vec<Note>) -> Value {
    let (root, entries) = (Place::root(config), config.entries());
    let mut base = Map::new();
    for (index, entry) in entries.iter().enumerate() {
        let (at, mut value) = (root.value(entry), entry.value.to_value());
        let end = entries.get(index + 1).map_or(text.len(), |next| next.key_span.start);
        let holds_anchors =
            || text.get(entry.key_span.start..end).is_some_and(|part| ANCHOR.is_match(part));
        match &*entry.key {
            "mcpServers" | "mcpSettings" => continue,
            "version" if !value.is_string() || matches!(entry.value.kind, Kind::Date(_)) => {
                value = text.get(entry.value.span.clone()).unwrap_or_default().into();
                notes.push(Note::new(Level::Note, &at, "quoted, since LibreChat needs a string"));
            }
            key if top_level_keys().any(|known| known == key) => {}
            _ if holds_anchors() => {
                notes.push(Note::dropped(
                    &at,
                    "its anchors are written out, and LibreChat exits on this key",
                ));
                continue;
            }
            _ => notes.push(Note::new(
                Level::Warning,
                &at,
                "kept, but LibreChat 0.8.8 exits on this key; remove it unless yours is newer",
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
        let text = "is missing, and is rendered as the newest that the operator knows";
        notes.push(Note::new(Level::Note, &root.missing("version"), text));
    }
    let mut base = Value::Object(base);
    follow_renames(&mut base, config, drafts, notes);
    if let Err(fault) = Base::parse(&yaml::write(&base)) {
        notes.push(Note::general(
            Level::Error,
            format!("the rest of the file is no usable base config: {fault}"),
        ));
    }
    let text = "the base config keeps no comments, and is rendered with Agents and their tools on, \
                and LibreChat's own Web Search, Code Interpreter and adding of servers off";
    notes.push(Note::general(Level::Note, text));
    base
}

fn is_credential(field: &str, value: &str) -> bool {
    let key = field.rsplit('.').next().unwrap_or(field);
    // `user_provided` has each user enter their own.
    let is_literal = !(value.is_empty()
        || value == "user_provided"
        || value.contains("${")
        || value.contains("{{"));
    // A prompt may well speak of a token.
    let holds_one = || !value.contains('\n') && !detector::marked(value).is_empty();
    (is_literal && detector::is_credential_name(key)) || holds_one()
}

/// A model spec names servers by their keys.
fn follow_renames(base: &mut Value, config: &Node, drafts: &[Draft], notes: &mut Vec<Note>) {
    let names: BTreeMap<_, _> =
        drafts.iter().map(|draft| (&*draft.entry.key, &*draft.names.server)).collect();
    let specs = base.pointer_mut("/modelSpecs/list").and_then(Value::as_array_mut);
    for (spec, servers) in specs.into_iter().flatten().enumerate() {
        let servers = servers.get_mut("mcpServers").and_then(Value::as_array_mut);
        for (index, server) in servers.into_iter().flatten().enumerate() {
            let Some(name) =
                server.as_str().and_then(|key| names.get(key).filter(|name| **name != key))
            else {
                continue;
            };
            let at = Place::root(config)
                .below(config, &format!("modelSpecs.list[{spec}].mcpServers[{index}]"));
            notes.push(Note::new(
                Level::Note,
                &at,
                format!("changed to the server's new key, {name}"),
            ));
            *server = Value::from(*name);
        }
    }
}
