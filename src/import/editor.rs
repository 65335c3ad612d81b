//! Rewrites an editor's servers as LibreChat's, so that they mean what they meant in the editor.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

use super::{
    names::slug,
    note::{Level, Note},
};
use crate::{
    librechat::{Environment, config::SERVERS, is_title, variables},
    text::quoted,
    yaml::{Entry, Node, Place},
};

/// `${NAME}`, `${env:NAME}`, `${input:id}` or `${NAME:-default}`.
static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\$\{(?:env:|(input):)?([^}:]+)(?::-([^}]*))?\}").expect("a valid regex")
});

/// The entries of `mcpServers`, and for each its `tools.deny`, which has no key in an entry.
pub fn rewrite(
    servers: &Value,
    inputs: &Value,
    environment: &Environment,
    notes: &mut Vec<Note>,
) -> (Vec<Entry>, Vec<Vec<String>>) {
    let rewrite_one = |(key, server): (&String, &Value)| {
        let name = slug(key);
        let at = Place::default().missing(SERVERS).missing(&name);
        let mut keys = server.as_object().cloned().unwrap_or_default();
        let (disabled, enabled) = (keys.shift_remove("disabled"), keys.shift_remove("enabled"));
        if disabled.is_some_and(|it| it != false && !it.is_null())
            || enabled.is_some_and(|it| it != true)
        {
            notes.push(Note::new(Level::Note, &at, "left out, because it is disabled"));
            return None;
        }
        if keys.shift_remove("timeout").is_some() {
            let why = "editors disagree on its unit; set timeoutMs in the MCPServer";
            notes.push(Note::dropped(&at.missing("timeout"), why));
        }
        let lists =
            ["disabledTools", "excludeTools"].map(|key| keys.shift_remove(key).unwrap_or_default());
        let mut denied_tools = lists.iter().flat_map(texts).collect();
        keys.values_mut().for_each(|value| rename_variables(value, inputs, environment));
        unwrap_bridge(&mut keys, &mut denied_tools, &at, notes);
        set_transport(&mut keys);
        if name != key.to_lowercase() && is_title(key) {
            keys.entry("title").or_insert(json!(key));
        }
        let value = Node::from(&Value::Object(keys));
        Some((Entry { key: name.into(), key_span: 0..0, value }, denied_tools))
    };
    servers.as_object().into_iter().flatten().filter_map(rewrite_one).collect()
}

/// The variable that stands for an input, such as `API_KEY` for `api-key`.
pub fn variable_name(id: &str) -> String {
    id.to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

fn rename_variables(value: &mut Value, inputs: &Value, environment: &Environment) {
    let rename = |found: &Captures| {
        let (mut name, mut default) = (found[2].to_owned(), found.get(3).map(|it| it.as_str()));
        if found.get(1).is_some() {
            let input = inputs.as_array().into_iter().flatten().find(|input| input["id"] == name);
            (name, default) = (variable_name(&name), input.and_then(|it| it["default"].as_str()));
        }
        default
            .filter(|_| environment.get(&name).is_none())
            .map_or(format!("${{{name}}}"), Into::into)
    };
    match value {
        Value::String(text) => *text = VARIABLE.replace_all(text, rename).into_owned(),
        Value::Array(items) => {
            items.iter_mut().for_each(|it| rename_variables(it, inputs, environment))
        }
        Value::Object(keys) => {
            keys.values_mut().for_each(|it| rename_variables(it, inputs, environment))
        }
        _ => {}
    }
}

/// Editors try streamable HTTP first, whereas LibreChat would assume sse.
fn set_transport(keys: &mut Map<String, Value>) {
    for (alias, key) in [("serverUrl", "url"), ("httpUrl", "url"), ("transport", "type")] {
        if !keys.contains_key(key)
            && let Some(value) = keys.shift_remove(alias)
        {
            keys.insert(key.into(), value);
        }
    }
    let text = |key: &str| keys.get(key).and_then(Value::as_str).unwrap_or_default();
    let path = text("url").split('?').next().unwrap_or_default().trim_end_matches('/');
    let transport = match &*text("type").to_lowercase().replace(['-', '_'], "") {
        "" | "local" if keys.contains_key("command") => "stdio",
        "" if path.starts_with("ws") => "websocket",
        "" if path.ends_with("/sse") => "sse",
        "" | "remote" | "http" | "streamablehttp" => "streamable-http",
        _ => text("type"),
    };
    keys.insert("type".into(), transport.into());
    if keys.contains_key("command") {
        keys.entry("args").or_insert(json!([]));
    }
}

/// mcp-remote only lets an editor that knows just stdio reach a URL.
fn unwrap_bridge(
    keys: &mut Map<String, Value>,
    denied_tools: &mut Vec<String>,
    at: &Place,
    notes: &mut Vec<Note>,
) {
    let words = ["command", "args"].into_iter().filter_map(|key| keys.get(key)).flat_map(texts);
    let mut words = words.skip_while(|word| word.split('@').next() != Some("mcp-remote")).skip(1);
    let env = keys.get("env").and_then(Value::as_object).into_iter().flatten();
    let env =
        Environment::from_iter(env.filter_map(|(name, value)| Some((&**name, value.as_str()?))));
    let (mut remote, mut used, mut dropped) = (json!({}), Vec::new(), Vec::new());
    while let Some(word) = words.next() {
        match &*word {
            "--header" => {
                let header = words.next().unwrap_or_default();
                used.extend(variables::names(&header).map(str::to_owned));
                match header.split_once(':') {
                    Some((name, value)) => {
                        remote["headers"][name.trim()] = env.fill(value.trim()).into()
                    }
                    None => dropped.push(word),
                }
            }
            "--transport" => {
                let is_sse = words.next().is_some_and(|order| order.starts_with("sse"));
                remote["type"] = json!(if is_sse { "sse" } else { "http" });
            }
            "--ignore-tool" => denied_tools.extend(words.next()),
            "--allow-http" | "--debug" | "--silent" => {}
            _ if word.starts_with("--") => dropped.extend(word.split('=').next().map(Into::into)),
            _ if remote["url"].is_null()
                && (word.starts_with("http") || word.starts_with("${")) =>
            {
                used.extend(variables::names(&word).map(str::to_owned));
                remote["url"] = env.fill(&word).into();
            }
            // The port for its OAuth callback, or the value of a flag that is dropped.
            _ => {}
        }
    }
    let Some(remote) = remote.as_object().filter(|it| it.contains_key("url")) else { return };
    dropped.extend(env.into_pairs().map(|(name, _)| name).filter(|name| !used.contains(name)));
    for name in dropped {
        notes.push(Note::dropped(at, format!("{} is a setting of mcp-remote", quoted(&name))));
    }
    notes.push(Note::new(Level::Note, at, "connects to its URL directly, without mcp-remote"));
    keys.retain(|key, _| {
        !["type", "transport", "command", "args", "env", "cwd"].contains(&key.as_str())
    });
    keys.extend(remote.clone());
}

/// A string, or the items of a list.
fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::String(text) => vec![text.clone()],
        _ => Vec::new(),
    }
}
