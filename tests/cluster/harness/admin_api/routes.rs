//! The stand-in's answers.

use std::collections::HashMap;

use axum::{
    Json,
    response::{IntoResponse, Response},
};
use http::{HeaderMap, StatusCode};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use url::form_urlencoded;

use super::{Call, Database, EMAIL, PASSWORD};

const MAX_LOGINS: usize = 7;

pub fn answer(database: &mut Database, call: &Call, headers: &HeaderMap) -> Response {
    let (method, target) = call.line.split_once(" /api/admin/").unwrap();
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let query: HashMap<_, _> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    let path: Vec<_> =
        path.split('/').map(|it| percent_decode_str(it).decode_utf8_lossy()).collect();
    let path: Vec<&str> = path.iter().map(|segment| &**segment).collect();
    let body = sanitized(serde_json::from_str(&call.body).unwrap_or_default());
    let token =
        headers.get("authorization").and_then(|it| it.to_str().ok()?.strip_prefix("Bearer "));

    let result = match (method, &path[..]) {
        ("POST", ["login", "local"]) if database.logins >= MAX_LOGINS => {
            return (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "300")]).into_response();
        }
        ("POST", ["login", "local"]) => log_in(database, &body),
        _ if !token.is_some_and(|token| database.tokens.contains(token)) => Err(401),
        ("GET", ["groups"]) => Ok(search_groups(database, &query)),
        ("GET", ["groups", id]) => database
            .groups
            .get(*id)
            .map(|name| json!({"group": {"_id": id, "name": name}}))
            .ok_or(404),
        ("GET", ["roles", name @ ("ADMIN" | "USER")]) => Ok(json!({"role": {"name": name}})),
        ("GET", ["config"]) => {
            let configs = database.overrides.keys().map(|principal| config(database, principal));
            Ok(json!({"configs": Value::from_iter(configs)}))
        }
        ("PATCH", ["config", kind, id, "fields"]) => {
            let entry = &body["entries"][0];
            let name = server_name(entry["fieldPath"].as_str().unwrap());
            name.and_then(|name| {
                edit(database, call, &format!("{kind}/{id}"), name, Some(&entry["value"]))
            })
        }
        ("DELETE", ["config", kind, id, "fields"]) => server_name(&query["fieldPath"])
            .and_then(|name| edit(database, call, &format!("{kind}/{id}"), name, None)),
        _ => Err(404),
    };
    result.map(Json).map_err(|code| StatusCode::from_u16(code).unwrap()).into_response()
}

fn log_in(database: &mut Database, body: &Value) -> Result<Value, u16> {
    database.logins += 1;
    if body["email"] != EMAIL || body["password"] != PASSWORD {
        return Err(404);
    }
    let token = format!("session-token-{}", fastrand::u64(..));
    database.tokens.insert(token.clone());
    Ok(json!({"token": token}))
}

fn search_groups(database: &Database, query: &HashMap<String, String>) -> Value {
    let search = query["search"].to_lowercase();
    let mut found: Vec<_> =
        database.groups.iter().filter(|(_, name)| name.to_lowercase().contains(&search)).collect();
    found.sort_by_key(|(_, name)| *name);
    let number = |key, default| query.get(key).map_or(default, |text| text.parse().unwrap());
    let page = found.iter().skip(number("offset", 0)).take(number("limit", 50));
    let groups = Value::from_iter(page.map(|(id, name)| json!({"_id": id, "name": name})));
    json!({"groups": groups, "total": found.len()})
}

fn server_name(field_path: &str) -> Result<&str, u16> {
    field_path.strip_prefix("mcpServers.").filter(|name| !name.starts_with("__")).ok_or(400)
}

fn edit(
    database: &mut Database,
    call: &Call,
    principal: &str,
    name: &str,
    value: Option<&Value>,
) -> Result<Value, u16> {
    match value {
        Some(value) => database
            .overrides
            .entry(principal.into())
            .or_default()
            .insert(name.into(), value.clone()),
        None => database.overrides.get_mut(principal).ok_or(404_u16)?.remove(name),
    };
    database.caches.remove(&call.pod);
    Ok(json!({"config": config(database, principal)}))
}

fn config(database: &Database, principal: &str) -> Value {
    let (kind, id) = principal.split_once('/').unwrap();
    json!({
        "principalType": kind,
        "principalId": id,
        "isActive": !database.inactive.contains(principal),
        "overrides": {"mcpServers": database.overrides[principal]},
    })
}

/// Without the keys that MongoDB would take for an operator or a path.
fn sanitized(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(sanitized).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(key, _)| !key.starts_with('$') && !key.contains('.'))
            .map(|(key, value)| (key, sanitized(value)))
            .collect(),
        other => other,
    }
}
