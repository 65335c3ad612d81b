use super::*;
use crate::harness::{WEBHOOK, path};

const WIRED: &str = "DeploymentWired";

/// A Deployment that consents to `chat`, with more fields in its container.
pub fn deployment(name: &str, mut container: Value) -> Value {
    json_patch::merge(&mut container, &json!({"name": "librechat", "image": "librechat"}));
    json!({
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": name, "annotations": {"core.navique.com/chat-ui": "chat"}},
        "spec": {
            "selector": {"matchLabels": {"app": name}},
            "template": {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container]}},
        },
    })
}

pub(super) fn aimed_at(name: &str) -> Value {
    json!({
        "ingress": {"host": "chat.example.com"},
        "sso": {"issuer": "https://sso.example.com"},
        "librechat": {"deploymentRef": {"name": name}},
    })
}

pub(super) fn pod(team: &Namespace, name: &str) -> Value {
    team.get("Deployment", name).unwrap()["spec"]["template"]["spec"].take()
}

/// The container's variables with a literal value, as `NAME=value`.
pub(super) fn literals(team: &Namespace) -> Vec<String> {
    let pod = pod(team, "librechat");
    let line = |v: &Value| Some(format!("{}={}", v["name"].as_str()?, v["value"].as_str()?));
    let mut lines: Vec<_> = items(&pod["containers"][0]["env"]).filter_map(line).collect();
    lines.sort();
    lines
}

pub fn generation(team: &Namespace) -> i64 {
    team.get("Deployment", "librechat").unwrap()["metadata"]["generation"].as_i64().unwrap()
}

#[test]
fn a_real_change_rolls_once_and_anything_else_writes_nothing() {
    let cluster = Cluster::start(&[WEBHOOK, RECONCILER]);
    cluster.set_platform(json!({}));
    let (team, bystander) = (cluster.namespace(), cluster.namespace());
    bystander.apply(server("docs", json!({})));
    bystander.apply(chat_ui(&["docs"], json!({})));
    team.apply(deployment("librechat", json!({})));
    team.apply(secret("auth", json!({"X-Key": "one"})));
    team.apply(server("docs", json!({"headersSecretRef": {"name": "auth"}})));
    team.apply(chat_ui(&["docs"], aimed_at("librechat")));
    await_reason(&team, "ChatUI", "chat", WIRED, "Wired");
    await_rest(&cluster);
    assert_eq!(literals(&team), ["CONFIG_PATH=/etc/mcp-gate/librechat.yaml"]);
    let wired = pod(&team, "librechat");
    let revision = team.get("ChatUI", "chat").unwrap()["status"]["revision"].take();
    let name = format!("chat-{}", revision.as_str().unwrap());
    assert_eq!(wired["volumes"][0]["configMap"]["name"], name);
    let key = &wired["containers"][0]["env"][1]["valueFrom"]["secretKeyRef"];
    assert_eq!(key["name"], name);
    let env = team.get("Secret", &name).unwrap();
    assert!(env["data"][key["key"].as_str().unwrap()].is_string() && key["optional"] == true);

    let (before, seen) = (generation(&team), requests(&cluster).len());
    team.apply(secret("auth", json!({"X-Key": "two"})));
    until("the rollout", || generation(&team) > before);
    await_rest(&cluster);
    assert_eq!(generation(&team), before + 1);
    let touched = &requests(&cluster)[seen..];
    assert!(touched.iter().any(|request| request.starts_with("get ")));
    let elsewhere = format!("/namespaces/{}/", bystander.name);
    assert!(!touched.iter().any(|request| request.contains(&elsewhere)), "{touched:#?}");

    let before = generation(&team);
    for edit in 0..20 {
        team.patch("MCPServer", "docs", json!({"spec": {"description": edit.to_string()}}));
    }
    until("the rollout", || generation(&team) > before);
    await_rest(&cluster);
    assert!(generation(&team) <= before + 2);

    let written = writes(&cluster).len();
    let labelled = ["mcp/docs", "chatui/chat", "secret/auth", "deployment/librechat"];
    team.kubectl(&[&["label"], &labelled[..], &["team=a"]].concat(), "").ok();
    team.kubectl(&["rollout", "restart", "deployment/librechat"], "").ok();
    await_rest(&cluster);
    cluster.stop_daemon(RECONCILER);
    cluster.start_daemon(RECONCILER, &[]);
    await_rest(&cluster);
    assert_eq!(writes(&cluster)[written..], [""; 0]);
}

#[test]
fn needs_consent_and_lets_go_on_withdrawal_retargeting_and_deletion() {
    let team = Cluster::shared().namespace();
    team.apply(chat_ui(&[], aimed_at("librechat")));
    await_reason(&team, "ChatUI", "chat", WIRED, "DeploymentNotFound");
    let consent = |to: &str| json!({"metadata": {"annotations": {"core.navique.com/chat-ui": to}}});
    let mut unwilling = deployment("librechat", json!({}));
    json_patch::merge(&mut unwilling, &consent("another"));
    team.apply(unwilling);
    let untouched = pod(&team, "librechat");
    await_reason(&team, "ChatUI", "chat", WIRED, "ConsentRequired");
    assert_eq!(generation(&team), 1);

    for (to, reason) in [("chat", "Wired"), ("another", "ConsentRequired"), ("chat", "Wired")] {
        team.patch("Deployment", "librechat", consent(to));
        await_reason(&team, "ChatUI", "chat", WIRED, reason);
        assert_eq!(pod(&team, "librechat") == untouched, to != "chat");
    }

    team.apply(deployment("next", json!({})));
    team.apply(chat_ui(&[], aimed_at("next")));
    await_reason(&team, "ChatUI", "chat", WIRED, "Wired");
    assert_eq!(pod(&team, "librechat"), untouched);
    assert_ne!(pod(&team, "next"), untouched);
    team.kubectl(&["delete", "chatui/chat", "--timeout=120s"], "").ok();
    assert_eq!(pod(&team, "next"), untouched);
}

#[test]
fn never_takes_a_config_or_a_field_from_the_owner() {
    let team = Cluster::shared().namespace();
    team.apply(deployment(
        "librechat",
        json!({"env": [{"name": "CONFIG_PATH", "value": "/own.yaml"}]}),
    ));
    team.apply(chat_ui(&[], aimed_at("librechat")));
    await_reason(&team, "ChatUI", "chat", WIRED, "BaseConfigRequired");

    // A base that does not exist yet would replace the owner's config with nothing.
    let mut spec = aimed_at("librechat");
    spec["librechat"]["baseConfigRef"] = json!({"name": "base"});
    team.apply(chat_ui(&[], spec));
    await_reason(&team, "ChatUI", "chat", WIRED, "BaseConfigRequired");
    team.apply(config_map("base", json!({"librechat.yaml": "cache: true"})));
    let conflict = await_reason(&team, "ChatUI", "chat", WIRED, "FieldConflict");
    assert!(conflict["message"].as_str().unwrap().contains("CONFIG_PATH"));
    assert_eq!(generation(&team), 1);

    team.apply(deployment("librechat", json!({})));
    await_reason(&team, "ChatUI", "chat", WIRED, "Wired");
}

#[test]
fn sets_what_oauth_needs_unless_the_owner_supplies_it() {
    const CONFIG: &str = "CONFIG_PATH=/etc/mcp-gate/librechat.yaml";
    let team = Cluster::shared().namespace();
    let from = json!([{"secretRef": {"name": "settings"}, "prefix": "DOMAIN_"}]);
    team.apply(deployment("librechat", json!({"envFrom": from})));
    team.apply(server("crm", json!({"oauth": {"interactive": {}}})));
    team.apply(server("graph", json!({"oauth": {"onBehalfOf": {"scopes": ["s"]}}})));
    team.apply(chat_ui(&["crm", "graph"], aimed_at("librechat")));
    let reuse = "OPENID_REUSE_TOKENS=true";
    until("both", || literals(&team) == [CONFIG, "DOMAIN_SERVER=https://chat.example.com", reuse]);

    team.apply(secret("settings", json!({"SERVER": "https://hunter2.example.com"})));
    let state = await_reason(&team, "ChatUI", "chat", WIRED, "EnvironmentDisagrees");
    let message = "the Deployment sets DOMAIN_SERVER; set it to https://chat.example.com";
    assert_eq!(state["message"], message);
    assert_eq!(literals(&team), [CONFIG, reuse]);

    // The owner edits an entry that we made.
    team.kubectl(&["set", "env", "deployment/librechat", "OPENID_REUSE_TOKENS=false"], "").ok();
    let before = generation(&team);
    team.patch("MCPServer", "crm", json!({"spec": {"description": "new"}}));
    until("the rollout", || generation(&team) > before);
    assert_eq!(literals(&team), [CONFIG, "OPENID_REUSE_TOKENS=false"]);
}

#[test]
fn a_variable_that_the_owner_has_edited_stays_however_we_let_go_of_it() {
    const CONFIG: &str = "CONFIG_PATH=/etc/mcp-gate/librechat.yaml";
    const THEIR_CONFIG: &str = "CONFIG_PATH=/own.yaml";
    const THEIR_DOMAIN: &str = "DOMAIN_SERVER=https://own.example.com";
    let edited = |variable, reason| {
        let team = Cluster::shared().namespace();
        team.apply(deployment("librechat", json!({})));
        team.apply(server("crm", json!({"oauth": {"interactive": {}}})));
        team.apply(chat_ui(&["crm"], aimed_at("librechat")));
        until("both variables", || literals(&team).len() == 2);
        team.kubectl(&["set", "env", "deployment/librechat", variable], "").ok();
        await_reason(&team, "ChatUI", "chat", WIRED, reason);
        team
    };

    let team = edited(THEIR_CONFIG, "BaseConfigRequired");
    assert_eq!(literals(&team), [THEIR_CONFIG]);
    assert_eq!(pod(&team, "librechat")["volumes"], Value::Null);

    let team = edited(THEIR_DOMAIN, "EnvironmentDisagrees");
    team.patch("Deployment", "librechat", json!({"metadata": {"annotations": null}}));
    await_reason(&team, "ChatUI", "chat", WIRED, "ConsentRequired");
    assert_eq!(literals(&team), [THEIR_DOMAIN]);

    let team = edited(THEIR_DOMAIN, "EnvironmentDisagrees");
    team.kubectl(&["delete", "chatui/chat", "--timeout=120s"], "").ok();
    assert_eq!(literals(&team), [THEIR_DOMAIN]);

    let team = edited(THEIR_DOMAIN, "EnvironmentDisagrees");
    team.apply(chat_ui(&[], aimed_at("librechat")));
    await_reason(&team, "ChatUI", "chat", WIRED, "Wired");
    assert_eq!(literals(&team), [CONFIG, THEIR_DOMAIN]);
}

#[test]
fn asks_which_container_of_several_keeps_it_through_a_typo_and_repairs_a_replaced_deployment() {
    let team = Cluster::shared().namespace();
    let mut two = deployment("librechat", json!({}));
    let containers = two["spec"]["template"]["spec"]["containers"].as_array_mut().unwrap();
    containers.push(json!({"name": "sidecar", "image": "sidecar"}));
    team.apply(&two);
    team.apply(chat_ui(&[], aimed_at("librechat")));
    await_reason(&team, "ChatUI", "chat", WIRED, "ContainerNotFound");
    for (name, reason) in [
        (Some("librechat"), "Wired"),
        (Some("typo"), "ContainerNotFound"),
        (None, "Wired"),
        (Some("librechat"), "Wired"),
    ] {
        let named = json!({"spec": {"librechat": {"deploymentRef": {"container": name}}}});
        team.patch("ChatUI", "chat", named);
        await_reason(&team, "ChatUI", "chat", WIRED, reason);
        assert_eq!(generation(&team), 2);
    }

    let replaced = team.cluster.api.put(&team.path("Deployment", "librechat"), &two).ok();
    assert_eq!(replaced["spec"]["template"]["spec"]["volumes"], Value::Null);
    until("the repair", || literals(&team).len() == 1);
}

#[test]
fn goes_on_wiring_a_deployment_that_was_rolled_back_or_restored_from_a_copy() {
    let team = Cluster::shared().namespace();
    team.apply(deployment("librechat", json!({})));
    team.apply(server("docs", json!({})));
    team.apply(chat_ui(&["docs"], aimed_at("librechat")));
    await_reason(&team, "ChatUI", "chat", WIRED, "Wired");
    let annotations =
        |object: &Value| object["spec"]["template"]["metadata"]["annotations"].clone();
    let mut copy = team.get("Deployment", "librechat").unwrap();
    let wired = annotations(&copy);

    // What `kubectl rollout undo` does to the checksum.
    let undone = json!({"annotations": {"core.navique.com/config-checksum": "earlier"}});
    team.patch("Deployment", "librechat", json!({"spec": {"template": {"metadata": undone}}}));
    team.wait_for("Deployment", "librechat", |now| annotations(now) == wired);

    copy["metadata"] = deployment("librechat", json!({}))["metadata"].take();
    team.delete("Deployment", "librechat");
    team.cluster.api.post(&path("Deployment", &team.name), &copy).ok();
    team.patch("MCPServer", "docs", json!({"spec": {"description": "new"}}));
    team.wait_for("Deployment", "librechat", |now| annotations(now) != wired);
    await_reason(&team, "ChatUI", "chat", WIRED, "Wired");
}

#[test]
fn consent_can_be_withdrawn_while_nothing_is_rendered() {
    let team = Cluster::shared().namespace();
    let untouched = team.apply(deployment("librechat", json!({})))["spec"].take();
    team.apply(chat_ui(&[], aimed_at("librechat")));
    await_reason(&team, "ChatUI", "chat", WIRED, "Wired");
    team.patch(
        "ConfigMap",
        "chat-librechat",
        json!({"metadata": {"ownerReferences": null, "labels": null}}),
    );
    await_reason(&team, "ChatUI", "chat", "ConfigRendered", "NameConflict");
    team.patch("Deployment", "librechat", json!({"metadata": {"annotations": null}}));
    team.wait_for("Deployment", "librechat", |now| now["spec"] == untouched);
}
