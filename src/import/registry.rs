//! Rewrites the MCP registry's server.json as an editor's config.

use regex::{Captures, regex};
use serde_json::{Map, Value, json};

use super::{
    editor::variable_name,
    note::{Level, Note},
};
use crate::{librechat::Environment, text::quoted};

/// A mapping with one server: a remote if there is one, else a package that npx or uvx can run.
pub fn servers(server: &Value, environment: &Environment, notes: &mut Vec<Note>) -> Option<Value> {
    let remote = list(&server["remotes"]).min_by_key(|remote| remote["type"] == "sse");
    let others =
        list(&server["remotes"]).filter(|it| Some(&it["type"]) == remote.map(|it| &it["type"]));
    if others.count() > 1 {
        let text = "it has several remotes, and the first is used; remove the others to choose one";
        notes.push(Note::general(Level::Warning, text));
    }
    let mut entry = match remote {
        Some(remote) => json!({
            "type": remote.get("type").unwrap_or(&remote["transport_type"]),
            "url": with_variables(remote["url"].as_str()?, remote),
            "headers": named(&remote["headers"], environment, notes),
        }),
        None => {
            list(&server["packages"]).find_map(|package| process(package, environment, notes))?
        }
    };
    entry["title"] = server["title"].clone();
    entry["description"] = server["description"].clone();
    entry.as_object_mut()?.retain(|_, value| !value.is_null());
    // Many servers are called just `com.example/mcp`.
    let mut words = server["name"].as_str()?.rsplit(['/', '.']);
    let name = words.find(|word| !["mcp", "mcp-server", "server"].contains(word));
    Some(json!({name.unwrap_or("server"): entry}))
}

fn process(package: &Value, environment: &Environment, notes: &mut Vec<Note>) -> Option<Value> {
    // Without its own registry, a private package's name would fetch somebody else's public one.
    let registry = package["registryBaseUrl"].as_str().map(|url| url.trim_end_matches('/'));
    let (command, mut args) = match package["registryType"].as_str()? {
        _ if package["transport"]["type"] != "stdio" => return None,
        "npm" => {
            let registry = registry.map(|url| format!("--registry={url}"));
            ("npx", Vec::from_iter(["-y".into()].into_iter().chain(registry)))
        }
        "pypi" => ("uvx", Vec::from_iter(registry.map(|url| format!("--index-url={url}/simple")))),
        _ => return None,
    };
    let mut arguments = |key: &str| {
        Vec::from_iter(list(&package[key]).flat_map(|it| words_of(it, environment, notes)))
    };
    args.extend(arguments("runtimeArguments"));
    let version = package["version"].as_str().unwrap_or("latest");
    args.push(format!("{}@{version}", package["identifier"].as_str()?));
    args.extend(arguments("packageArguments"));
    Some(
        json!({"command": command, "args": args, "env": named(&package["environmentVariables"], environment, notes)}),
    )
}

fn words_of(argument: &Value, environment: &Environment, notes: &mut Vec<Note>) -> Vec<String> {
    let flag = argument["name"].as_str().filter(|_| argument["type"] == "named");
    let is_switch = argument["format"] == "boolean" && argument["value"].is_null();
    let is_on = argument["isRequired"] == true || argument["default"] == "true";
    match (flag, value_of(argument, environment)) {
        (Some(flag), _) if is_switch && is_on => vec![flag.into()],
        (_, Some(value)) if flag.is_none() || !is_switch => {
            flag.map(str::to_owned).into_iter().chain([value]).collect()
        }
        _ => {
            let name = quoted(flag.or(argument["valueHint"].as_str()).unwrap_or_default());
            let text = format!(
                "the optional argument {name} is left out; add it to spec.stdio.args if you need it"
            );
            notes.push(Note::general(Level::Warning, text));
            Vec::new()
        }
    }
}

fn named(inputs: &Value, environment: &Environment, notes: &mut Vec<Note>) -> Map<String, Value> {
    let entry = |input: &Value| {
        let Some(name) = input["name"].as_str() else {
            let text = "a header or a variable has no name, so it is left out";
            notes.push(Note::general(Level::Warning, text));
            return None;
        };
        let value = value_of(input, environment);
        if value.is_none() {
            let text = format!(
                "{} is optional; to set it, give {} a value with --env-file",
                quoted(name),
                variable_name(name)
            );
            notes.push(Note::general(Level::Note, text));
        }
        Some((name.into(), value?.into()))
    };
    list(inputs).filter_map(entry).collect()
}

/// A header's, a variable's or an argument's value. `None` for an optional one that nobody has set.
fn value_of(input: &Value, environment: &Environment) -> Option<String> {
    if let Some(value) = input["value"].as_str() {
        return Some(with_variables(value, input));
    }
    let name = input["valueHint"].as_str().or(input["name"].as_str())?.trim_start_matches('-');
    let is_wanted = input["isRequired"] == true
        || input["is_required"] == true
        || input["default"].is_string()
        || environment.get(&variable_name(name)).is_some();
    is_wanted.then(|| reference(name, input))
}

fn with_variables(text: &str, owner: &Value) -> String {
    let variable = regex!(r"\{([\w-]+)\}");
    variable
        .replace_all(text, |found: &Captures| reference(&found[1], &owner["variables"][&found[1]]))
        .into_owned()
}

fn reference(name: &str, input: &Value) -> String {
    let default = input["default"].as_str().map(|default| format!(":-{default}"));
    format!("${{{}{}}}", variable_name(name), default.unwrap_or_default())
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
