//! `kubectl mcp diff`, held against what the reconciler then does.

use super::{deployment::deployment, rollouts::roll, *};
use crate::harness::Output;

fn text_of(objects: &[Value]) -> String {
    objects.iter().map(|object| format!("---\n{object}\n")).collect()
}

fn diff(team: &Namespace, objects: &[Value], flags: &[&str]) -> Output {
    team.cluster
        .kubectl(&[&["mcp", "diff", "-", "-n", &team.name], flags].concat(), &text_of(objects))
}

#[track_caller]
fn assert_shows(output: &Output, code: i32, parts: &[&str]) {
    let text = format!("{}{}", output.stdout, output.stderr);
    assert!(output.code == Some(code) && parts.iter().all(|it| text.contains(it)), "{output:?}");
    assert!(!text.contains("canary"), "{output:?}");
}

fn spec(team: &Namespace) -> Value {
    let librechat =
        json!({"deploymentRef": {"name": "librechat"}, "baseConfigRef": {"name": "base"}});
    json!({"allowedServers": [{"namespace": team.name}], "librechat": librechat})
}

/// A wired chat with the servers `docs` and `wiki`, a team that it admits, and its manifests.
fn wired() -> (Namespace<'static>, Namespace<'static>, Vec<Value>) {
    let (chat, team) = (Cluster::shared().namespace(), Cluster::shared().namespace());
    let manifests = vec![
        config_map("base", json!({"librechat.yaml": "cache: true"})),
        secret("auth", json!({"X-Key": "canary-1"})),
        server("docs", json!({"headersSecretRef": {"name": "auth"}})),
        server("wiki", json!({})),
        deployment("librechat", json!({})),
        chat_ui(&["docs", "wiki"], spec(&team)),
    ];
    chat.apply(text_of(&manifests));
    await_wiring(&chat, &["wired", "wired"]);
    await_reason(&chat, "ChatUI", "chat", "DeploymentWired", "Wired");
    (chat, team, manifests)
}

#[test]
fn the_lines_that_it_shows_are_those_that_the_reconciler_then_changes() {
    let (chat, team, manifests) = wired();
    assert_eq!(diff(&chat, &manifests, &[]).ok(), "");

    let change = [
        config_map("base", json!({"librechat.yaml": "cache: false"})),
        server("crm", json!({})),
        server("docs", json!({"headersSecretRef": {"name": "auth"}, "timeoutMs": 90_000})),
        chat_ui(&["docs", "crm"], spec(&team)),
    ];
    let output = diff(&chat, &change, &[]);
    let restart = format!("the pods of Deployment/{}/librechat restart", chat.name);
    assert_shows(&output, 1, &["gained: crm", "lost: wiki", "changed: docs", &restart]);

    let stored = || {
        let config_map = chat.get("ConfigMap", "chat-librechat").unwrap();
        config_map["data"]["librechat.yaml"].as_str().unwrap().to_owned()
    };
    let before = stored();
    roll(&chat, || chat.apply(text_of(&change)));
    await_wiring(&chat, &["wired", "wired"]);
    let hunks = similar::TextDiff::from_lines(before, stored()).unified_diff().to_string();
    assert!(
        hunks.contains("+cache: false") && output.stdout.ends_with(&hunks),
        "{output:?}\n{hunks}"
    );
    assert_eq!(diff(&chat, &change, &[]).ok(), "");
}

#[test]
fn a_secret_a_held_name_an_attached_server_and_a_denial_are_each_foreseen() {
    let (chat, team, _) = wired();
    let rotated = diff(&chat, &[secret("auth", json!({"X-Key": "canary-2"}))], &[]);
    assert_shows(&rotated, 1, &["new credential: docs", "restart"]);
    assert!(!rotated.stdout.contains("@@"), "{rotated:?}");
    let emptied = diff(&chat, &[secret("auth", json!({"X-Key": ""}))], &[]);
    assert_shows(&emptied, 1, &["lost: docs", "InvalidSecret"]);

    let mut rival = server("rival", json!({}));
    rival["spec"]["serverName"] = json!("wiki");
    let first = chat_ui(&["rival", "docs", "wiki"], spec(&team));
    assert_shows(&diff(&chat, &[rival, first], &[]), 0, &["rival (DuplicateServerName)"]);

    let external =
        json!({"url": "https://crm.example.com/mcp", "headersSecretRef": {"name": "later"}});
    let mut attached = [server("crm", external)];
    attached[0]["spec"]["chatUIRefs"] = json!([{"namespace": chat.name, "name": "chat"}]);
    assert_shows(&diff(&team, &attached, &[]), 0, &["SecretNotFound"]);
    let gained = format!("gained: {}_crm", team.name);
    assert_shows(&diff(&team, &attached, &["--assume-secrets"]), 1, &[&gained]);
    assert_shows(&diff(&chat.cluster.namespace(), &attached, &[]), 0, &["NotAllowedByChatUI"]);

    let denied = diff(&chat, &[server("wiki", json!({"url": "ftp://wiki"}))], &[]);
    assert_shows(&denied, 2, &["url-scheme"]);
    assert_eq!(denied.stdout, "");
}

#[test]
fn a_base_that_is_invalid_or_required_is_foreseen() {
    let (chat, team, _) = wired();
    let refers_to_missing = |mut spec: Value| {
        spec["librechat"]["baseConfigRef"] = json!({"name": "missing"});
        [chat_ui(&["docs", "wiki"], spec)]
    };
    let kept = diff(&chat, &refers_to_missing(spec(&team)), &[]);
    assert_shows(&kept, 0, &["keeps its last good base"]);
    assert_eq!(kept.stdout, "");

    let own = json!({"volumeMounts": [{"name": "own", "mountPath": "/app/librechat.yaml"}]});
    let mut with_own_config = deployment("librechat", own);
    with_own_config["spec"]["template"]["spec"]["volumes"] =
        json!([{"name": "own", "emptyDir": {}}]);
    chat.apply(with_own_config);
    let mut without_base = spec(&team);
    without_base["librechat"].as_object_mut().unwrap().remove("baseConfigRef");
    let unwired = diff(&chat, &[chat_ui(&["docs", "wiki"], without_base)], &[]);
    assert_shows(&unwired, 1, &["is unwired", "a librechat.yaml of its own"]);
}

#[test]
fn a_user_who_may_view_one_namespace_and_no_secret_gets_a_diff() {
    let (chat, _, _) = wired();
    for role in ["system:aggregate-to-view", "mcp-gate-view"] {
        let args = ["create", "rolebinding", role, "--clusterrole", role, "--user", &chat.name];
        chat.kubectl(&args, "").ok();
    }
    let reader = ["create", "clusterrole", &chat.name, "--verb=get", "--resource=platformconfigs"];
    chat.kubectl(&reader, "").ok();
    let args = [
        "create",
        "clusterrolebinding",
        &chat.name,
        "--clusterrole",
        &chat.name,
        "--user",
        &chat.name,
    ];
    chat.kubectl(&args, "").ok();
    let mut config = documents(&std::fs::read_to_string(chat.cluster.file("kubeconfig")).unwrap());
    config[0]["users"][0]["user"]["as"] = json!(chat.name);
    let file = chat.cluster.file(&format!("{}.kubeconfig", chat.name));
    std::fs::write(&file, config[0].to_string()).unwrap();

    let change = [server("wiki", json!({"timeoutMs": 90_000}))];
    let flags = ["--kubeconfig", file.to_str().unwrap(), "--assume-secrets"];
    until("the roles", || diff(&chat, &change, &flags).code != Some(2));
    assert_shows(&diff(&chat, &change, &flags), 1, &["changed: wiki"]);
    assert_shows(&diff(&chat, &change, &flags[..2]), 2, &["--assume-secrets", "forbidden"]);
}
