//! The reconciler on a real API server, under the shipped RBAC. No controller manager runs here, so
//! a test that needs a Deployment to be available writes that status itself.

mod agreement;
mod attachment;
#[cfg(target_os = "linux")]
mod audiences;
mod catalog;
mod chaos;
mod compatibility;
pub mod control;
mod deployment;
mod diff;
mod faults;
mod isolation;
mod leader;
mod librechat;
mod license;
pub mod pods;
mod probes;
mod rendering;
mod reports;
mod rollouts;
mod runbook;
mod team_page;
mod visibility;

use serde_json::{Value, json};

use crate::harness::{
    Cluster, Namespace, RECONCILER, documents, eventually, objects::resource, until,
};

/// A server at `http://<name>/mcp`, with more fields under `external`.
fn server(name: &str, fields: Value) -> Value {
    let mut external = json!({"url": format!("http://{name}/mcp")});
    json_patch::merge(&mut external, &fields);
    resource("MCPServer", name, json!({"mode": "external", "external": external}))
}

fn websearch() -> Value {
    resource("MCPServer", "search", json!({"mode": "catalog", "catalog": "websearch"}))
}

/// The ChatUI `chat`, with more fields in its spec.
fn chat_ui(references: &[&str], mut spec: Value) -> Value {
    spec["mcpRefs"] = references.iter().map(|name| json!({"name": name})).collect();
    resource("ChatUI", "chat", spec)
}

fn secret(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": data})
}

fn config_map(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": data})
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Waits until a condition has this reason for the current generation, and returns the condition.
#[track_caller]
fn await_reason(team: &Namespace, kind: &str, name: &str, type_: &str, reason: &str) -> Value {
    let find = |object: &Value| {
        let generation = &object["metadata"]["generation"];
        let wanted = |found: &&Value| {
            found["type"] == type_
                && found["reason"] == reason
                && found["observedGeneration"] == *generation
        };
        items(&object["status"]["conditions"]).find(wanted).cloned()
    };
    find(&team.wait_for(kind, name, |object| find(object).is_some())).unwrap()
}

#[track_caller]
fn await_server(team: &Namespace, name: &str, phase: &str, reason: &str) -> Value {
    let ready = await_reason(team, "MCPServer", name, "Ready", reason);
    assert_eq!(team.get("MCPServer", name).unwrap()["status"]["phase"], phase);
    ready
}

/// Waits until the references of `chat` have these reasons, `wired` standing for none.
#[track_caller]
fn await_wiring(team: &Namespace, reasons: &[&str]) -> Value {
    team.wait_for("ChatUI", "chat", |chat| {
        let reason =
            |s: &'_ Value| if s["wired"] == true { json!("wired") } else { s["reason"].clone() };
        chat["status"]["observedGeneration"] == chat["metadata"]["generation"]
            && items(&chat["status"]["servers"]).map(reason).eq(reasons.iter().copied())
    })
}

fn config_of(config_map: &Value) -> Value {
    documents(config_map["data"]["librechat.yaml"].as_str().unwrap()).remove(0)
}

fn wired_names(team: &Namespace) -> Vec<String> {
    let config = config_of(&team.get("ConfigMap", "chat-librechat").unwrap());
    config["mcpServers"].as_object().unwrap().keys().cloned().collect()
}

fn version(team: &Namespace, kind: &str, name: &str) -> Value {
    team.get(kind, name).unwrap()["metadata"]["resourceVersion"].take()
}

/// The reconciler's requests on objects other than its Lease, as `verb URL`.
fn requests(cluster: &Cluster) -> Vec<String> {
    let ours = cluster.audit_log().into_iter().filter(|event| {
        event["user"]["username"] == "system:serviceaccount:navique-system:mcp-reconciler"
            && event["objectRef"]["resource"].as_str().is_some_and(|resource| resource != "leases")
    });
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    ours.map(|event| format!("{} {}", text(&event["verb"]), text(&event["requestURI"]))).collect()
}

fn writes(cluster: &Cluster) -> Vec<String> {
    let is_read =
        |line: &String| ["get ", "list ", "watch "].iter().any(|verb| line.starts_with(verb));
    requests(cluster).into_iter().filter(|line| !is_read(line)).collect()
}

/// Waits until the reconciler leads and has made no pass for longer than it delays a rollout.
fn await_rest(cluster: &Cluster) {
    let passes =
        || cluster.try_metric(RECONCILER, "mcp_gate_reconciliations_total", &[]).unwrap_or(0.0);
    until("the reconciler to rest", || {
        let before = passes();
        std::thread::sleep(std::time::Duration::from_millis(2500));
        before > 0.0 && passes() == before
    });
}
