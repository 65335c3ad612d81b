//! Rewrites an editor's servers as LibreChat's, so that they mean what they meant in the editor.

use regex::{Captures, regex};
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

const ALL_TOOLS: &str =
    "users get every tool; list the unwanted ones in the MCPServer's tools.deny";
/// Editors' keys that have no counterpart, and what to do instead.
const UNSUPPORTED: [(&str, &str); 5] = [
    ("timeout", "editors disagree on its unit; set timeoutMs in the MCPServer"),
    ("includeTools", ALL_TOOLS),
    ("tools", ALL_TOOLS),
    ("auth", "users will not be asked to sign in; set oauth.interactive in the MCPServer"),
    ("envFile", "its variables are not set; put them in the Secret that envSecretRef names"),
];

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
        keys.retain(|key, value| key != "tools" || *value != json!(["*"]));
        for (key, why) in UNSUPPORTED {
            notes.extend(keys.shift_remove(key).map(|_| Note::dropped(&at.missing(key), why)));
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
    // `${NAME}`, `${env:NAME}`, `${input:id}` or `${NAME:-default}`.
    let variable = regex!(r"\$\{(?:env:|(input):)?([^}:]+)(?::-([^}]*))?\}");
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
        Value::String(text) => *text = variable.replace_all(text, rename).into_owned(),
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
    if keys.contains_key("httpUrl") {
        keys.entry("type").or_insert(json!("http"));
    }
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
    let [command, args] =
        ["command", "args"].map(|key| keys.get(key).map(texts).unwrap_or_default());
    let words = command.iter().flat_map(|it| it.split_whitespace()).map(str::to_owned).chain(args);
    let is_bridge = |word: &str| word.split(['/', '\\', '@']).any(|part| part == "mcp-remote");
    let mut words = words.skip_while(|word| !is_bridge(word) || word.contains("://")).skip(1);
    let env = keys.get("env").and_then(Value::as_object).into_iter().flatten();
    let env =
        Environment::from_iter(env.filter_map(|(name, value)| Some((&**name, value.as_str()?))));
    let (mut remote, mut used, mut dropped) = (json!({}), Vec::new(), Vec::new());
    let (mut urls, mut may_be_value) = (Vec::new(), false);
    while let Some(word) = words.next() {
        let follows_flag = std::mem::take(&mut may_be_value);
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
            "--transport" => match words.next().as_deref() {
                Some("sse-only" | "sse-first") => remote["type"] = json!("sse"),
                Some("http-only") => remote["type"] = json!("http"),
                _ => {}
            },
            "--ignore-tool" => denied_tools.extend(words.next()),
            "--allow-http" | "--debug" | "--silent" => {}
            _ if word.starts_with("--") => {
                may_be_value = !word.contains('=');
                dropped.extend(word.split('=').next().map(Into::into));
            }
            _ if word.starts_with("http") || word.starts_with("${") => {
                urls.push((follows_flag, word))
            }
            // The port for its OAuth callback, or the value of a flag that is dropped.
            _ => {}
        }
    }
    let Some((_, url)) = urls.into_iter().min_by_key(|(follows_flag, _)| *follows_flag) else {
        return;
    };
    used.extend(variables::names(&url).map(str::to_owned));
    remote["url"] = env.fill(&url).into();
    dropped.extend(env.into_pairs().map(|(name, _)| name).filter(|name| !used.contains(name)));
    for name in dropped {
        notes.push(Note::dropped(at, format!("{} is a setting of mcp-remote", quoted(&name))));
    }
    notes.push(Note::new(Level::Note, at, "connects to its URL directly, without mcp-remote"));
    keys.retain(|key, _| {
        !["type", "transport", "command", "args", "env", "cwd"].contains(&key.as_str())
    });
    keys.extend(remote.as_object().cloned().unwrap_or_default());
}

/// A string, or the items of a list.
fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::String(text) => vec![text.clone()],
        _ => Vec::new(),
    }
}
