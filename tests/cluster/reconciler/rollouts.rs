//! Revisions, rollbacks and pace. The tests write the pods' statuses themselves; tests/pods has the
//! same with real pods.

use super::{
    deployment::{aimed_at, deployment, generation},
    pods::State,
    *,
};

const ROLLED_OUT: &str = "RolledOut";

fn set_chat(team: &Namespace, references: &[&str], rollout: Value) {
    let librechat = json!({
        "deploymentRef": {"name": "librechat"}, "baseConfigRef": {"name": "base"}, "rollout": rollout,
    });
    team.apply(chat_ui(references, json!({"librechat": librechat})));
}

fn set_base(team: &Namespace, version: &str) {
    team.apply(config_map("base", json!({"librechat.yaml": format!("version: '{version}'")})));
}

/// A chat whose pods run the servers `docs` and `wiki` over the base `good`.
fn running(rollout: Value) -> Namespace<'static> {
    running_in(Cluster::shared(), rollout)
}

fn running_in(cluster: &Cluster, rollout: Value) -> Namespace<'_> {
    let team = cluster.namespace();
    set_base(&team, "good");
    team.apply(secret("auth", json!({"X-Key": "first-value"})));
    team.apply(server("docs", json!({"headersSecretRef": {"name": "auth"}})));
    team.apply(server("wiki", json!({})));
    team.apply(deployment("librechat", json!({})));
    set_chat(&team, &["docs", "wiki"], rollout);
    await_reason(&team, "ChatUI", "chat", "DeploymentWired", "Wired");
    complete(&team);
    team
}

/// The name of the revision in the pod template.
pub fn revision(team: &Namespace) -> String {
    let found = team.get("Deployment", "librechat").unwrap();
    let name = &found["spec"]["template"]["spec"]["volumes"][0]["configMap"]["name"];
    name.as_str().unwrap_or_default().into()
}

pub fn running_config(team: &Namespace) -> Value {
    config_of(&team.get("ConfigMap", &revision(team)).unwrap())
}

/// Makes a change, and returns the revision that follows from it.
#[track_caller]
pub fn roll<T>(team: &Namespace, change: impl FnOnce() -> T) -> String {
    let before = revision(team);
    change();
    eventually("a rollout", || Some(revision(team)).filter(|now| *now != before))
}

/// All pods run the pod template, and the ChatUI has seen that.
#[track_caller]
pub fn complete(team: &Namespace) {
    pods::replace_all(team);
    let name = revision(team);
    team.wait_for("ChatUI", "chat", |chat| {
        chat["status"]["availableRevision"].as_str().is_some_and(|id| name.ends_with(id))
    });
}

pub fn fail(team: &Namespace) {
    pods::start(team, State::Crashed);
}

/// The new pod crashes, and goes once the pod template is as it was.
fn roll_back(team: &Namespace) {
    roll(team, || fail(team));
    pods::replace_all(team);
}

fn describe(team: &Namespace, name: &str, text: &str) {
    team.patch("MCPServer", name, json!({"spec": {"description": text}}));
}

fn request(team: &Namespace, value: &str) {
    let annotations = json!({"core.navique.com/requested-at": value});
    team.patch("ChatUI", "chat", json!({"metadata": {"annotations": annotations}}));
}

fn events(team: &Namespace, reason: &str) -> Vec<String> {
    let events = team.list("Event").into_iter().filter(|event| event["reason"] == reason);
    events.map(|event| event["message"].as_str().unwrap().to_owned()).collect()
}

fn running_names(team: &Namespace) -> Vec<String> {
    running_config(team)["mcpServers"].as_object().unwrap().keys().cloned().collect()
}

fn history(team: &Namespace) -> Vec<Value> {
    let chat = team.get("ChatUI", "chat").unwrap();
    items(&chat["status"]["history"]).map(|record| record["result"].clone()).collect()
}

fn count(team: &Namespace, metric: &str) -> f64 {
    team.cluster.metric(RECONCILER, metric, &[&format!("chatui_namespace=\"{}\"", team.name)])
}

#[test]
fn a_revision_is_immutable_recorded_and_deleted_once_no_pod_can_need_it() {
    let team = running(json!({}));
    let ready = await_reason(&team, "ChatUI", "chat", "Ready", "Ready");
    assert_eq!(ready["status"], "True");
    let table = team.kubectl(&["get", "chatui", "--no-headers"], "").ok();
    assert_eq!(Vec::from_iter(table.split_whitespace())[..4], ["chat", "True", "2/2", "Complete"]);
    let first = revision(&team);
    for kind in ["ConfigMap", "Secret"] {
        assert_eq!(team.get(kind, &first).unwrap()["immutable"], true);
    }

    let second = roll(&team, || {
        team.apply(secret("auth", json!({"X-Key": "second-value"})));
        team.apply(server("new", json!({})));
        describe(&team, "docs", "edited");
        team.patch("MCPServer", "wiki", json!({"spec": {"disabled": true}}));
        set_chat(&team, &["docs", "wiki", "new"], json!({}));
    });
    await_reason(&team, "ChatUI", "chat", "Ready", "Progressing");
    let id = second.strip_prefix("chat-").unwrap();
    let record = format!(
        "rolling out revision {id}: added new; removed wiki; changed docs; a credential changed for docs"
    );
    until("the Event", || events(&team, "RolloutStarted").contains(&record));
    assert!(team.cluster.log(RECONCILER).contains(record.split_once(": ").unwrap().1));
    assert_eq!(count(&team, "mcp_gate_rollouts_total"), 2.0);

    pods::start(&team, State::Ready);
    until("the verdict", || history(&team) == ["Succeeded"; 2]);
    assert!(team.get("ConfigMap", &first).is_some(), "a pod still has it");
    complete(&team);
    await_reason(&team, "ChatUI", "chat", ROLLED_OUT, "Complete");
    until("the gauge", || count(&team, "mcp_gate_chatui_ready") == 1.0);
    until("the old revision to go", || {
        let parts = team.get("Secret", &format!("{first}-parts"));
        team.get("ConfigMap", &first).or(team.get("Secret", &first)).or(parts).is_none()
    });

    let visible = ["ConfigMap", "ChatUI", "Deployment", "Event"].map(|kind| team.list(kind));
    assert!(!json!(visible).to_string().contains("-value"));
}

#[test]
fn a_base_that_fails_alone_is_held_back_until_it_is_edited() {
    let team = running(json!({"timeout": "1s", "minInterval": "0s"}));
    let good = revision(&team);
    roll(&team, || (set_base(&team, "crashes"), describe(&team, "wiki", "innocent")));
    for _ in ["together", "the base alone"] {
        assert_eq!(running_config(&team)["version"], "crashes");
        pods::start(&team, State::Starting);
        let failed = revision(&team);
        until("the next try", || ![&good, &failed].contains(&&revision(&team)));
    }
    let held = await_reason(&team, "ChatUI", "chat", ROLLED_OUT, "RolledBack");
    assert!(held["message"].as_str().unwrap().ends_with(": the base config"));
    await_reason(&team, "ChatUI", "chat", "Ready", "RolledBack");
    until("the Event", || !events(&team, "RollbackStarted").is_empty());
    assert!(events(&team, "RollbackStarted")[0].contains(good.strip_prefix("chat-").unwrap()));

    assert_eq!(running_config(&team)["mcpServers"]["wiki"]["description"], "innocent");
    assert_eq!(running_config(&team)["version"], "good");
    assert_eq!(config_of(&team.get("ConfigMap", "chat-librechat").unwrap())["version"], "crashes");
    complete(&team);
    await_wiring(&team, &["wired", "wired"]);

    roll(&team, || set_base(&team, "fixed"));
    assert_eq!(running_config(&team)["version"], "fixed");
    complete(&team);
    await_reason(&team, "ChatUI", "chat", "Ready", "Ready");
    assert_eq!(history(&team), ["Succeeded", "Failed", "Failed", "Succeeded", "Succeeded"]);
    assert_eq!(count(&team, "mcp_gate_rollbacks_total"), 2.0);
}

#[test]
fn a_server_that_fails_alone_is_left_out_with_its_credential_until_a_request_retries_it() {
    let team = running(json!({"minInterval": "0s"}));
    roll(&team, || describe(&team, "docs", "crashes"));
    roll_back(&team);
    await_wiring(&team, &["RolloutFailed", "wired"]);
    await_reason(&team, "MCPServer", "docs", "InUse", "RolloutFailed");
    until("its removal", || running_names(&team) == ["wiki"]);
    assert_eq!(team.get("Secret", &revision(&team)).unwrap()["data"], Value::Null);
    complete(&team);
    await_reason(&team, "MCPServer", "docs", "Live", "RolloutFailed");
    await_reason(&team, "MCPServer", "docs", "Stalled", "RolloutFailed");

    roll(&team, || request(&team, "1"));
    assert_eq!(running_config(&team)["mcpServers"]["docs"]["description"], "crashes");
    await_wiring(&team, &["wired", "wired"]);
}

#[test]
fn nobody_is_blamed_for_the_owners_bad_image_or_once_a_pod_has_been_available() {
    let team = running(json!({"minInterval": "0s", "timeout": "1s"}));
    let set_image = |image: &str| {
        team.kubectl(&["set", "image", "deployment/librechat", &format!("librechat={image}")], "")
            .ok()
    };
    set_image("absent");
    let edited = roll(&team, || describe(&team, "docs", "innocent"));
    pods::start(&team, State::BadImage);
    await_reason(&team, "ChatUI", "chat", ROLLED_OUT, "Failed");
    assert_eq!(revision(&team), edited);

    set_image("crashes");
    roll(&team, || fail(&team));
    fail(&team);
    await_reason(&team, "MCPServer", "docs", "Live", "Waiting");
    team.wait_for("ChatUI", "chat", |chat| {
        chat["status"].to_string().contains("does not start with")
    });
    await_wiring(&team, &["wired", "wired"]);

    set_image("librechat");
    pods::start(&team, State::Ready);
    request(&team, "the pods that this test leaves behind would hold the next rollout up");
    until("the change to go again", || revision(&team) == edited);
    let pod = pods::start(&team, State::Ready);
    until("the verdict", || history(&team).last().unwrap() == "Succeeded");
    pods::set_state(&team, &pod, State::Crashed);
    await_reason(&team, "ChatUI", "chat", ROLLED_OUT, "Failed");
    assert_eq!((revision(&team), count(&team, "mcp_gate_rollbacks_total")), (edited, 1.0));
}

#[test]
fn a_blame_is_taken_back_if_a_new_pod_fails_without_the_change_too() {
    let team = running(json!({"minInterval": "0s"}));
    let edited = roll(&team, || describe(&team, "docs", "innocent"));
    roll_back(&team);
    until("its removal", || running_names(&team) == ["wiki"]);
    let pod = pods::start(&team, State::Crashed);
    await_wiring(&team, &["wired", "wired"]);
    pods::set_state(&team, &pod, State::Ready);
    pods::replace_all(&team);
    until("the change to go again", || revision(&team) == edited);
}

#[test]
fn a_block_goes_out_while_the_outputs_cannot_be_written() {
    let team = running(json!({}));
    let disowned = json!({"metadata": {"ownerReferences": null, "labels": null}});
    team.patch("ConfigMap", "chat-librechat", disowned);
    await_reason(&team, "ChatUI", "chat", "ConfigRendered", "NameConflict");
    let blocked = json!([{"namespace": team.name, "name": "wiki"}]);
    roll(&team, || team.patch("ChatUI", "chat", json!({"spec": {"blockedServers": blocked}})));
    assert_eq!(running_names(&team), ["docs"]);
}

#[test]
fn a_lost_state_is_rebuilt_in_the_middle_of_a_rollout_that_then_fails() {
    let team = running(json!({"minInterval": "0s"}));
    let bad = roll(&team, || describe(&team, "docs", "crashes"));
    await_reason(&team, "MCPServer", "docs", "Live", "RollingOut");
    team.patch("ConfigMap", "chat-mcp-state", json!({"data": {"state.json": "{"}}));
    team.wait_for("ConfigMap", "chat-mcp-state", |state| {
        state["data"].to_string().contains("trial")
    });
    roll_back(&team);
    await_wiring(&team, &["RolloutFailed", "wired"]);
    until("its removal", || running_names(&team) == ["wiki"]);
    complete(&team);
    until("the old revision to go", || team.get("Secret", &bad).is_none());
}

#[test]
fn a_secret_that_is_recreated_and_an_object_that_is_renamed_restart_nothing() {
    let team = running(json!({"minInterval": "0s"}));
    let before = generation(&team);
    team.delete("Secret", "auth");
    await_reason(&team, "MCPServer", "docs", "Live", "Removing");
    await_reason(&team, "ChatUI", "chat", ROLLED_OUT, "Deferred");
    team.apply(secret("auth", json!({"X-Key": "first-value"})));
    await_reason(&team, "MCPServer", "docs", "Live", "Live");

    let mut renamed = server("wiki", json!({}));
    (renamed["metadata"]["name"], renamed["spec"]["serverName"]) = (json!("pages"), json!("wiki"));
    team.apply(renamed);
    set_chat(&team, &["docs", "pages"], json!({"minInterval": "0s"}));
    await_reason(&team, "MCPServer", "pages", "Live", "Live");
    assert_eq!(generation(&team), before);
}

#[test]
fn a_change_waits_for_the_pace_unless_an_admin_removes_a_server_or_asks() {
    let slow = || json!({"minInterval": "1h"});
    let team = running(slow());
    let first = revision(&team);
    describe(&team, "docs", "waits");
    await_reason(&team, "ChatUI", "chat", ROLLED_OUT, "Deferred");
    await_reason(&team, "ChatUI", "chat", "Ready", "Deferred");
    assert_eq!(revision(&team), first);
    roll(&team, || request(&team, "now"));
    complete(&team);
    let removed = roll(&team, || set_chat(&team, &["docs"], slow()));
    complete(&team);

    team.delete("MCPServer", "docs");
    await_wiring(&team, &["ServerNotFound"]);
    await_reason(&team, "ChatUI", "chat", ROLLED_OUT, "Deferred");
    set_chat(&team, &["docs"], json!({"minInterval": "0s", "paused": true}));
    request(&team, "again");
    await_reason(&team, "ChatUI", "chat", ROLLED_OUT, "Paused");
    assert_eq!(revision(&team), removed);
    roll(&team, || set_chat(&team, &[], json!({"paused": true})));
}

#[test]
fn a_change_waits_for_its_window_and_says_until_when() {
    let team = running(json!({}));
    let hour = jiff::Timestamp::now().as_second() / 3600 % 24;
    let window =
        |hour| json!({"windows": [{"schedule": format!("0 {hour} * * *"), "duration": "2h"}]});
    let later = (hour + 12) % 24;
    set_chat(&team, &["docs", "wiki"], window(later));
    await_reason(&team, "ChatUI", "chat", ROLLED_OUT, "Complete");
    describe(&team, "docs", "waits");
    await_reason(&team, "ChatUI", "chat", ROLLED_OUT, "Deferred");
    until("the server to say until when", || {
        let live = await_reason(&team, "MCPServer", "docs", "Live", "Waiting");
        live["message"].to_string().contains(&format!("T{later:02}:00:00Z"))
    });
    await_reason(&team, "MCPServer", "wiki", "Live", "Live");
    roll(&team, || set_chat(&team, &["docs", "wiki"], window(hour)));
}

#[test]
fn what_the_license_or_the_platform_takes_away_goes_at_once_and_no_rollback_brings_it_back() {
    let cluster = Cluster::start(&[RECONCILER]);
    cluster.install_license(&["mcp-oauth"]);
    cluster.set_platform(json!({"security": {"allowLoopback": true}}));
    let slow = || json!({"minInterval": "1h"});
    let team = running_in(&cluster, slow());
    team.apply(server("local", json!({"url": "http://127.0.0.1:8080/mcp"})));
    team.apply(server("login", json!({"oauth": {"interactive": {}}})));
    set_chat(&team, &["docs", "local", "login"], slow());
    team.patch("ChatUI", "chat", json!({"spec": {"ingress": {"host": "chat.example.com"}}}));
    let running = || running_names(&team);
    await_wiring(&team, &["wired"; 3]);
    complete(&team);
    request(&team, "now");
    until("the new servers", || running() == ["docs", "local", "login"]);
    complete(&team);

    roll(&team, || cluster.set_platform(json!({"security": {"allowLoopback": false}})));
    assert_eq!(running(), ["docs", "login"]);
    complete(&team);
    describe(&team, "docs", "crashes");
    roll(&team, || request(&team, "again"));
    roll(&team, || cluster.install_license(&[]));
    assert_eq!(running_config(&team)["mcpServers"]["docs"]["description"], Value::Null);
    assert_eq!(running(), ["docs"]);
    until("the record", || {
        let events = events(&team, "RolloutStarted");
        ["the PlatformConfig changed; removed local", "the license changed; removed login"]
            .iter()
            .all(|text| events.iter().any(|event| event.ends_with(text)))
    });
}

#[test]
fn a_pause_holds_neither_a_rollback_nor_a_block() {
    let team = running(json!({"minInterval": "0s"}));
    let good = revision(&team);
    roll(&team, || describe(&team, "docs", "crashes"));
    set_chat(&team, &["docs", "wiki"], json!({"paused": true}));
    await_reason(&team, "ChatUI", "chat", "DeploymentWired", "Wired");
    assert_eq!(roll(&team, || fail(&team)), good);
    await_wiring(&team, &["RolloutFailed", "wired"]);

    let blocked = json!([{"namespace": team.name, "name": "wiki", "reason": "incident 4711"}]);
    roll(&team, || team.patch("ChatUI", "chat", json!({"spec": {"blockedServers": blocked}})));
    assert_eq!(running_names(&team), ["docs"]);
    await_reason(&team, "MCPServer", "wiki", "Live", "Removing");
    complete(&team);
    let live = await_reason(&team, "MCPServer", "wiki", "Live", "Blocked");
    assert!(live["message"].to_string().contains("incident 4711"), "{live}");
}

#[test]
fn a_deployment_that_lost_its_wiring_is_not_ready_until_its_pods_have_it_again() {
    let team = running(json!({}));
    let wired = revision(&team);
    let mut stripped = team.get("Deployment", "librechat").unwrap();
    stripped["spec"]["template"] = deployment("librechat", json!({}))["spec"]["template"].take();
    let url = team.path("Deployment", "librechat");
    let pod = pods::start(&team, State::Ready);
    team.delete("Pod", &pod);
    team.delete("ReplicaSet", &pod);
    stripped["metadata"]["resourceVersion"].take();
    team.cluster.api.send("PUT", &url, "application/json", stripped.to_string().into()).ok();
    until("the repair", || revision(&team) == wired);
    await_reason(&team, "ChatUI", "chat", "Ready", "Progressing");
    fail(&team);
    await_reason(&team, "ChatUI", "chat", "Ready", "Failed");
    assert!(events(&team, "RevisionReapplied")[0].ends_with("had lost some of its fields"));
    complete(&team);
    await_reason(&team, "ChatUI", "chat", "Ready", "Ready");
}

#[test]
fn a_change_of_variables_alone_obeys_the_pause_and_is_recorded() {
    let team = Cluster::shared().namespace();
    let settings = |data| team.apply(config_map("settings", data));
    settings(json!({}));
    team.apply(deployment(
        "librechat",
        json!({"envFrom": [{"configMapRef": {"name": "settings"}}]}),
    ));
    team.apply(server("login", json!({"oauth": {"interactive": {}}})));
    team.apply(chat_ui(&["login"], aimed_at("librechat")));
    await_reason(&team, "ChatUI", "chat", "DeploymentWired", "Wired");
    let pause = |paused: bool| {
        let rollout = json!({"spec": {"librechat": {"rollout": {"paused": paused}}}});
        team.patch("ChatUI", "chat", rollout);
    };
    pause(true);
    await_reason(&team, "ChatUI", "chat", "DeploymentWired", "Wired");
    let before = generation(&team);
    settings(json!({"DOMAIN_SERVER": "https://chat.example.com"}));
    await_reason(&team, "ChatUI", "chat", ROLLED_OUT, "Paused");
    assert_eq!(generation(&team), before);
    pause(false);
    until("the Event", || events(&team, "RevisionReapplied").len() == 1);
    assert_eq!(generation(&team), before + 1);
}

#[test]
fn sso_tokens_need_sso_and_never_turn_on_a_setting_that_would_lock_users_out() {
    let cluster = Cluster::start(&[RECONCILER]);
    cluster.install_license(&["mcp-oauth"]);
    cluster.set_platform(json!({"security": {"tokenHosts": ["crm", "graph"]}}));
    let team = cluster.namespace();
    let settings = |data| team.apply(config_map("settings", data));
    settings(json!({"OPENID_SCOPE": "openid profile"}));
    let probe = json!({"httpGet": {"path": "/health", "port": 3080}});
    let container =
        json!({"envFrom": [{"configMapRef": {"name": "settings"}}], "readinessProbe": probe});
    team.apply(deployment("librechat", container));
    team.apply(server("crm", json!({"headers": {"X-Token": "{{LIBRECHAT_OPENID_TOKEN}}"}})));
    team.apply(server("graph", json!({"oauth": {"onBehalfOf": {"scopes": ["s"]}}})));
    let mut spec = json!({"librechat": {"deploymentRef": {"name": "librechat"}}});
    team.apply(chat_ui(&["crm", "graph"], spec.clone()));
    await_wiring(&team, &["SSORequired", "SSORequired"]);
    await_reason(&team, "ChatUI", "chat", "DeploymentSuitable", "ReadinessProbeTooEarly");

    spec["sso"] = json!({"issuer": "https://sso.example.com"});
    team.apply(chat_ui(&["crm", "graph"], spec.clone()));
    await_wiring(&team, &["OfflineAccessRequired", "OfflineAccessRequired"]);
    await_reason(&team, "ChatUI", "chat", "DeploymentWired", "Wired");
    let reuses_tokens = || {
        team.get("Deployment", "librechat").unwrap()["spec"].to_string().contains("REUSE_TOKENS")
    };
    assert!(!reuses_tokens());

    team.apply(chat_ui(&["crm"], spec.clone()));
    settings(json!({"OPENID_SCOPE": "openid offline_access"}));
    await_wiring(&team, &["wired"]);
    until("the variable", reuses_tokens);

    team.apply(server("login", json!({"oauth": {"interactive": {}}})));
    spec["ingress"] = json!({"host": "chat.example.com"});
    team.apply(chat_ui(&["login"], spec));
    let probe = json!({"httpGet": {"path": "/readyz", "port": 3080}});
    let mut two = deployment(
        "librechat",
        json!({"envFrom": [{"configMapRef": {"name": "settings"}}], "readinessProbe": probe}),
    );
    two["spec"]["replicas"] = json!(2);
    team.apply(two);
    await_reason(&team, "ChatUI", "chat", "DeploymentSuitable", "RedisRequired");
    settings(json!({"USE_REDIS": "true"}));
    team.wait_for("ChatUI", "chat", |chat| {
        !chat["status"].to_string().contains("DeploymentSuitable")
    });
}

#[test]
fn another_operators_ready_condition_is_left_alone() {
    let team = Cluster::shared().namespace();
    team.apply(chat_ui(&[], json!({})));
    await_reason(&team, "ChatUI", "chat", "Ready", "Ready");
    let theirs = json!({
        "type": "Ready", "status": "False", "reason": "MongoDown", "message": "",
        "lastTransitionTime": "2026-01-01T00:00:00Z",
    });
    let mut patch = resource("ChatUI", "chat", json!({}));
    patch["status"] = json!({"conditions": [theirs]});
    let url = format!("{}?fieldManager=other&force=true", team.path("ChatUI", "chat/status"));
    team.cluster
        .api
        .send("PATCH", &url, "application/apply-patch+yaml", patch.to_string().into())
        .ok();
    team.apply(chat_ui(&["missing"], json!({})));
    let chat = await_wiring(&team, &["ServerNotFound"]);
    assert!(items(&chat["status"]["conditions"]).any(|condition| *condition == theirs));
}
