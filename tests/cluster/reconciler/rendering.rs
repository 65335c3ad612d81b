use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use regex::Regex;

use super::*;
use crate::harness::{WEBHOOK, librechat_verdict, repository};

#[test]
fn the_worked_example_renders_loads_and_leaks_nothing() {
    let cluster = Cluster::shared();
    let team = cluster.namespace_named("forge");
    let example = |name| fs::read_to_string(repository("tests/cases/example").join(name)).unwrap();
    team.kubectl(&["apply", "-f", "-"], &example("input.yaml")).ok();
    team.kubectl(&["wait", "--for=condition=Ready", "--timeout=120s", "mcp", "--all"], "").ok();
    let chat = team.wait_for("ChatUI", "forge-ui", |chat| {
        items(&chat["status"]["servers"]).filter(|server| server["wired"] == true).count() == 4
            && chat["status"]["servers"][4]["reason"] == "SSORequired"
    });
    let callback = "https://chat.example.com/api/mcp/crm/oauth/callback";
    assert_eq!(chat["status"]["servers"][2]["oauthCallbackURL"], callback);

    let config_map = team.get("ConfigMap", "forge-ui-librechat").unwrap();
    let text = config_map["data"]["librechat.yaml"].as_str().unwrap();
    let digests = Regex::new(r"_[0-9A-F]{8,}\}").unwrap();
    let data = |text: &str| documents(&digests.replace_all(text, "}"));
    assert_eq!(data(text), data(&example("expected-librechat.yaml")));
    let verdict = librechat_verdict(text, &[]);
    assert_eq!((&verdict["startup"], &verdict["dropped"]), (&json!("loads"), &json!([])));

    let env = team.get("Secret", "forge-ui-mcp-env").unwrap();
    let reference =
        &config_of(&config_map)["mcpServers"]["internal-docs"]["headers"]["Authorization"];
    let variable = reference.as_str().unwrap().trim_matches(['$', '{', '}']);
    assert_eq!(env["data"][variable], BASE64_STANDARD.encode("Bearer docs-token-1"));
    for output in [&config_map, &env] {
        assert_eq!(output["metadata"]["ownerReferences"][0]["uid"], chat["metadata"]["uid"]);
    }

    let visible = ["ConfigMap", "MCPServer", "ChatUI", "Event"].map(|kind| json!(team.list(kind)));
    let visible = format!("{}{}{}", json!(visible), cluster.log(RECONCILER), cluster.log(WEBHOOK));
    for value in ["docs-token-1", "crm-client-1", "crm-secret-1"] {
        assert!(!visible.contains(value), "{value} has leaked");
    }
}

#[test]
fn what_is_missing_is_picked_up_when_it_arrives() {
    let team = Cluster::shared().namespace();
    team.apply(chat_ui(&["docs"], json!({})));
    await_wiring(&team, &["ServerNotFound"]);
    team.apply(server("docs", json!({"headersSecretRef": {"name": "auth"}})));
    await_wiring(&team, &["SecretNotFound"]);
    await_server(&team, "docs", "Pending", "SecretNotFound");

    team.apply(secret("auth", json!({"X-Key": "hunter2 {{LIBRECHAT_OPENID_TOKEN}}"})));
    let chat = await_wiring(&team, &["InvalidSecret"]);
    await_server(&team, "docs", "Refused", "InvalidSecret");
    team.apply(secret("auth", json!({"X-Key": "hunter3"})));
    await_wiring(&team, &["wired"]);
    await_server(&team, "docs", "Ready", "Ready");
    assert_eq!(wired_names(&team), ["docs"]);

    // An edit that changes no condition is no transition.
    team.patch("MCPServer", "docs", json!({"spec": {"description": "new"}}));
    await_server(&team, "docs", "Ready", "Ready");
    team.delete("Secret", "auth");
    await_wiring(&team, &["SecretNotFound"]);
    assert_eq!(team.get("Secret", "chat-mcp-env").unwrap()["data"], Value::Null);
    let events = || {
        let events = team.list("Event").into_iter();
        events.filter(|event| event["involvedObject"]["name"] == "docs").collect::<Vec<_>>()
    };
    until("the last Event", || {
        events().iter().filter(|e| e["reason"] == "SecretNotFound").count() == 2
    });
    let mut reasons: Vec<_> = events().iter().map(|event| event["reason"].to_string()).collect();
    reasons.sort();
    assert_eq!(reasons.concat(), r#""InvalidSecret""Ready""SecretNotFound""SecretNotFound""#);
    assert!(!json!([chat, events()]).to_string().contains("hunter2"));
}

#[test]
fn one_refused_malformed_or_oversized_server_leaves_the_others_wired() {
    // With no webhook, the API server stores whatever the schema allows.
    let cluster = Cluster::start(&[]);
    let team = cluster.namespace();
    team.apply(server("good", json!({})));
    team.apply(server("leaky", json!({"url": "https://a.example.com/?k=${OPENAI_API_KEY}"})));
    let headers: Value = (0..130).map(|index| (format!("X-{index}"), "x".repeat(8000))).collect();
    team.apply(server("huge", json!({"headers": headers})));
    // Deeper than a JSON parser follows, once in the first list and once in a watch event.
    let create_deep = |name| {
        let nested = format!("{}1{}", r#"{"a":"#.repeat(200), "}".repeat(200));
        let mut deep = server(name, json!({}));
        deep["spec"]["serverInstructions"] = json!("NESTED");
        let text = deep.to_string().replace(r#""NESTED""#, &nested);
        team.kubectl(&["create", "-f", "-"], &text).ok();
    };
    create_deep("deep");
    cluster.start_daemon(RECONCILER, &[]);
    team.apply(chat_ui(&["huge", "leaky", "deep", "deeper", "good", "later"], json!({})));
    create_deep("deeper");
    team.apply(server("later", json!({})));

    let invalid = "InvalidSpec";
    await_wiring(&team, &["ConfigTooLarge", invalid, invalid, invalid, "wired", "wired"]);
    assert_eq!(wired_names(&team), ["good", "later"]);
    let refusal = await_server(&team, "leaky", "Refused", invalid);
    let message = refusal["message"].as_str().unwrap();
    assert!(message.starts_with("spec.external.url: ") && message.ends_with("[env-reference]"));
    let refused = "--for=jsonpath={.status.phase}=Refused";
    team.kubectl(&["wait", refused, "--timeout=120s", "mcp/deep", "mcp/deeper"], "").ok();
    until("the gauges", || {
        cluster.try_metric(RECONCILER, "mcp_gate_servers", &[r#"phase="Refused""#]) == Some(3.0)
            && cluster.metric(RECONCILER, "mcp_gate_unwired_references", &[]) == 4.0
    });
}

#[test]
fn servers_go_on_being_rendered_over_the_last_good_base() {
    let team = Cluster::shared().namespace();
    let with_base = || json!({"librechat": {"baseConfigRef": {"name": "base"}}});
    let set_base = |text| team.apply(config_map("base", json!({"librechat.yaml": text})));
    let config = || config_of(&team.get("ConfigMap", "chat-librechat").unwrap());
    team.apply(server("docs", json!({})));
    team.apply(server("wiki", json!({})));
    team.apply(chat_ui(&["docs"], with_base()));
    await_reason(&team, "ChatUI", "chat", "ConfigRendered", "BaseConfigNotFound");
    await_wiring(&team, &["ConfigNotRendered"]);
    assert_eq!(team.get("ConfigMap", "chat-librechat"), None);

    set_base("version: '1.3.5'\nfuture: 1");
    let rendered = await_reason(&team, "ChatUI", "chat", "ConfigRendered", "UnknownBaseKeys");
    assert!(rendered["message"].as_str().unwrap().ends_with("`future`"));
    set_base("version: '1.3.6'\nmcpServers: {own: {url: 'http://own'}}");
    await_reason(&team, "ChatUI", "chat", "ConfigRendered", "BaseConfigInvalid");
    team.apply(chat_ui(&["docs", "wiki"], with_base()));
    await_wiring(&team, &["wired", "wired"]);
    assert_eq!(wired_names(&team), ["docs", "wiki"]);
    assert_eq!((&config()["version"], &config()["future"]), (&json!("1.3.5"), &json!(1)));

    // An edit of the output must not pass for the last good base.
    let edit = json!({"data": {"librechat.yaml": "version: edited"}});
    team.patch("ConfigMap", "chat-librechat", edit);
    await_wiring(&team, &["ConfigNotRendered", "ConfigNotRendered"]);
    assert_eq!(config(), json!({"version": "edited"}));

    set_base("version: '1.3.6'");
    await_reason(&team, "ChatUI", "chat", "ConfigRendered", "Rendered");
    assert_eq!((&config()["version"], &config()["future"]), (&json!("1.3.6"), &Value::Null));
}

#[test]
fn objects_that_are_not_ours_are_never_overwritten() {
    let theirs = json!({"theirs": "1"});
    for taken in [config_map("chat-librechat", theirs.clone()), secret("chat-mcp-env", theirs)] {
        let team = Cluster::shared().namespace();
        let before = team.apply(&taken);
        let (kind, name) =
            (taken["kind"].as_str().unwrap(), taken["metadata"]["name"].as_str().unwrap());
        team.apply(chat_ui(&[], json!({})));
        await_reason(&team, "ChatUI", "chat", "ConfigRendered", "NameConflict");
        assert_eq!(team.get(kind, name), Some(before));
        team.delete(kind, name);
        await_reason(&team, "ChatUI", "chat", "ConfigRendered", "Rendered");
    }
}

#[test]
fn our_output_is_repaired_and_passes_to_a_recreated_chat_ui() {
    let team = Cluster::shared().namespace();
    team.apply(chat_ui(&[], json!({})));
    let original = team.wait_for("ConfigMap", "chat-librechat", |_| true);
    let edit = json!({"metadata": {"labels": {"team": "a"}}, "data": {"librechat.yaml": "a: 1"}});
    team.patch("ConfigMap", "chat-librechat", edit);
    let repaired =
        team.wait_for("ConfigMap", "chat-librechat", |now| now["data"] == original["data"]);
    assert_eq!(repaired["metadata"]["labels"]["team"], "a");
    team.delete("Secret", "chat-mcp-env");
    team.wait_for("Secret", "chat-mcp-env", |_| true);

    team.delete("ChatUI", "chat");
    let uid = team.apply(chat_ui(&[], json!({})))["metadata"]["uid"].take();
    team.wait_for("ConfigMap", "chat-librechat", |now| {
        items(&now["metadata"]["ownerReferences"]).map(|owner| &owner["uid"]).eq([&uid])
    });
}

#[test]
fn a_chat_ui_keeps_the_fields_that_we_do_not_own() {
    let team = Cluster::shared().namespace();
    let spec = json!({
        "gateway": {"replicas": 2},
        "ingress": {"host": "chat.example.com", "className": "edge"},
        "librechat": {"deploymentRef": {"name": "librechat"}},
    });
    let mut chat = chat_ui(&["docs"], spec);
    chat["metadata"]["finalizers"] = json!(["example.com/theirs"]);
    team.apply(&chat);
    let condition = json!({
        "type": "MongoReady", "status": "True", "reason": "Up", "message": "",
        "lastTransitionTime": "2026-01-01T00:00:00Z",
    });
    team.patch("ChatUI", "chat/status", json!({"status": {"url": "u", "conditions": [condition]}}));
    team.apply(server("docs", json!({})));
    let stored = await_wiring(&team, &["wired"]);
    assert_eq!((&stored["spec"], &stored["status"]["url"]), (&chat["spec"], &json!("u")));
    assert!(items(&stored["status"]["conditions"]).any(|found| *found == condition));
    let finalizers = json!(["example.com/theirs", "core.navique.com/release-deployment"]);
    assert_eq!(stored["metadata"]["finalizers"], finalizers);
}
