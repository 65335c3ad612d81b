//! The health checks, in the Lua version that Argo CD runs, and the account that it impersonates.

use std::{path::PathBuf, process::Command, sync::LazyLock};

use serde_json::{Value, json};

use super::example;
use crate::{
    harness::{
        Cluster, Namespace,
        objects::{chat_ui, resource, server_at},
        run, tool, until,
    },
    reconciler::{control::running_chat, pods},
};

const URL: &str = "https://docs.example.com/mcp";

fn lua_literal(value: &Value) -> String {
    let table = |entries: Vec<String>| format!("{{{}}}", entries.join(", "));
    match value {
        Value::Null => "nil".into(),
        Value::String(text) => format!(" [==[{text}]==] "),
        Value::Array(items) => table(items.iter().map(lua_literal).collect()),
        Value::Object(fields) => table(
            fields
                .iter()
                .map(|(key, it)| format!("[ [==[{key}]==] ] = {}", lua_literal(it)))
                .collect(),
        ),
        other => other.to_string(),
    }
}

/// The status and the message, as `status: message`.
fn health(object: &Value) -> String {
    static LUA: LazyLock<PathBuf> = LazyLock::new(|| tool("lua"));
    let kind = object["kind"].as_str().unwrap();
    let key = format!("resource.customizations.health.core.navique.com_{kind}");
    let script = example("argocd-health.yaml")[0]["data"][key].take();
    // Argo CD withholds most of Lua's library, the string functions included.
    let program = format!(
        "local check = assert(loadstring({}))
         getmetatable('').__index = nil
         local health = setfenv(check, {{obj = {}, ipairs = ipairs}})()
         print(health.status .. ': ' .. health.message)",
        lua_literal(&script),
        lua_literal(object),
    );
    run(Command::new(&*LUA).arg("-"), &program).ok()
}

#[track_caller]
fn assert_health(object: &Value, expected: &str) {
    let health = health(object);
    assert!(health.starts_with(expected), "{health} for {}", object["status"]);
}

/// How Flux and `helm --wait` see a custom resource. These are the rules of kstatus, a Go library
/// that does not run here.
fn kstatus(object: &Value) -> &'static str {
    let (status, generation) = (&object["status"], &object["metadata"]["generation"]);
    let has = |type_: &str, value: &str| {
        let mut conditions = status["conditions"].as_array().into_iter().flatten();
        conditions.any(|it| it["type"] == type_ && it["status"] == value)
    };
    if status.get("observedGeneration").is_some_and(|seen| seen != generation) {
        "InProgress"
    } else if has("Stalled", "True") {
        "Failed"
    } else if has("Ready", "False") || has("Ready", "Unknown") {
        "InProgress"
    } else {
        "Current"
    }
}

/// Waits for a reason of `Ready`, or for one that is written as `Type=Reason`.
#[track_caller]
fn await_health(team: &Namespace, kind: &str, name: &str, reason: &str, expected: &str) -> Value {
    let (type_, reason) = reason.split_once('=').unwrap_or(("Ready", reason));
    let object = team.wait_for(kind, name, |object| {
        let mut conditions = object["status"]["conditions"].as_array().into_iter().flatten();
        conditions.any(|it| {
            (&it["type"], &it["reason"]) == (&json!(type_), &json!(reason))
                && it["observedGeneration"] == object["metadata"]["generation"]
        })
    });
    assert_health(&object, expected);
    object
}

fn server_using(secret: &str) -> Value {
    let mut server = server_at("docs", URL);
    server["spec"]["external"]["headersSecretRef"] = json!({"name": secret});
    server
}

#[test]
fn health_follows_what_the_reconciler_writes() {
    let team = Cluster::shared().namespace();
    let set_header = |value: &str| {
        let (metadata, data) = (json!({"name": "headers"}), json!({"X-Key": value}));
        team.apply(
            json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}),
        );
    };
    for (object, kind, name, reason) in [
        (chat_ui("chat", &["docs"]), "ChatUI", "chat", "ServersLeftOut"),
        (server_using("headers"), "MCPServer", "docs", "SecretNotFound"),
    ] {
        // The reply to a create is the object before the reconciler has seen it.
        let new = team.apply(object);
        assert_health(&new, "Progressing: waiting");
        let waiting = await_health(&team, kind, name, reason, "Progressing");
        assert_eq!([kstatus(&new), kstatus(&waiting)], ["InProgress"; 2], "{kind}");
    }

    set_header("one");
    let server = await_health(&team, "MCPServer", "docs", "Live=Wired", "Healthy");
    let chat = await_health(&team, "ChatUI", "chat", "Ready", "Healthy");
    for mut edited in [server, chat] {
        edited["metadata"]["generation"] = json!(2);
        assert_health(&edited, "Progressing: waiting");
    }

    set_header("two\nlines");
    let server = await_health(&team, "MCPServer", "docs", "InvalidSecret", "Degraded");
    let chat = await_health(&team, "ChatUI", "chat", "ServersLeftOut", "Degraded");
    assert_eq!([kstatus(&server), kstatus(&chat)], ["Failed"; 2]);

    set_header("three");
    for (kind, name, reason) in [("MCPServer", "docs", "Live=Wired"), ("ChatUI", "chat", "Ready")] {
        let fixed = await_health(&team, kind, name, reason, "Healthy");
        assert!(!fixed["status"].to_string().contains("Stalled"), "{fixed}");
        assert_eq!(kstatus(&fixed), "Current");
    }

    let later = json!({"librechat": {"deploymentRef": {"name": "later"}}});
    team.apply(resource("ChatUI", "early", later));
    await_health(&team, "ChatUI", "early", "DeploymentNotFound", "Progressing");
}

#[test]
fn a_server_is_healthy_only_once_it_is_live() {
    let team = running_chat(Cluster::shared(), &[server_at("docs", URL)], json!({}));
    let expect = |reason: &str, health| {
        await_health(&team, "MCPServer", "docs", &format!("Live={reason}"), health)
    };
    expect("Live", "Healthy");
    team.patch("MCPServer", "docs", json!({"spec": {"description": "crashes"}}));
    expect("RollingOut", "Progressing");
    pods::start(&team, pods::State::Crashed);
    expect("Removing", "Progressing");
    until("its removal", || {
        pods::replace_all(&team);
        team.get("MCPServer", "docs").unwrap()["status"]["summary"] == "RolloutFailed"
    });
    assert_eq!(kstatus(&expect("RolloutFailed", "Degraded")), "Failed");
}

/// These states need pods, probes or other teams, so their statuses are written here.
#[test]
fn health_tells_a_rollout_that_waits_from_one_that_failed() {
    let with = |mut object: Value, conditions: &[(&str, &str, &str)]| {
        let conditions = conditions.iter().map(|(type_, status, reason)| {
            json!({"type": type_, "status": status, "reason": reason, "message": reason})
        });
        object["metadata"] = json!({"namespace": "chat", "generation": 1});
        object["status"] =
            json!({"observedGeneration": 1, "conditions": Vec::from_iter(conditions)});
        object
    };
    let chat = |reason| with(chat_ui("chat", &["docs"]), &[("Ready", "False", reason)]);
    for (reason, expected) in [
        ("Progressing", "Progressing"),
        ("Deferred", "Progressing"),
        ("Paused", "Suspended"),
        ("RolledBack", "Degraded"),
        ("Failed", "Degraded"),
        ("ConsentRequired", "Degraded"),
    ] {
        assert_health(&chat(reason), &format!("{expected}: {reason}"));
    }

    let (ready, live) = (("Ready", "True", "Ready"), ("Live", "True", "Live"));
    let server = |conditions: &[_]| with(server_at("docs", URL), conditions);
    for (reason, expected) in [
        ("Waiting", "Progressing"),
        ("Blocked", "Suspended"),
        ("ApprovalRequired", "Suspended"),
        ("Disabled", "Healthy"),
        ("NotReferenced", "Healthy"),
    ] {
        let server = server(&[ready, ("Live", "False", reason)]);
        assert_health(&server, &format!("{expected}: {reason}"));
    }
    for (reason, expected) in [
        ("Timeout", "Healthy"),
        ("ServiceNotFound", "Progressing"),
        ("ServicePortNotFound", "Degraded"),
    ] {
        let server = server(&[ready, live, ("Reachable", "False", reason)]);
        assert_health(&server, &format!("{expected}: {reason}"));
    }
    assert_health(&server(&[("Ready", "False", "ReconcileFailed"), live]), "Degraded");
}

#[test]
fn the_impersonated_account_may_use_only_the_secret_that_its_role_names() {
    let settings = &example("argocd-impersonation.yaml")[0]["data"];
    assert_eq!(settings["application.sync.impersonation.enabled"], "true");

    let mut objects = example("argocd-project.yaml");
    let destination = objects.remove(0)["spec"]["destinationServiceAccounts"][0].take();
    let [namespace, account] =
        ["namespace", "defaultServiceAccount"].map(|key| destination[key].as_str().unwrap());
    let team = Cluster::shared().namespace_named(namespace);
    for object in &objects {
        team.apply(object);
    }
    let argo =
        team.cluster.api.as_user(&format!("system:serviceaccount:{namespace}:{account}"), &[]);
    until("the role applies", || argo.apply(namespace, &server_using("docs-headers")).is_ok());
    let reply = argo.apply(namespace, &server_using("database"));
    assert_eq!(reply.denied(), [("spec.external.headersSecretRef", "secret-access")]);
}
