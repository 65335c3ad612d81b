//! Probes by the reconciler. They have a control plane of their own, and are on only for namespaces
//! whose servers are all on loopback. The unit tests of src/probe cover every reason.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{await_reason, chat_ui, items, secret};
use crate::harness::{
    Cluster, Namespace, RECONCILER, documents,
    mcp::{Behaviour::*, MockServers, mcp_tool},
    objects::{resource, server_at},
    until,
};

const SERVER: &str = "MCPServer";
const PROBED: [&str; 8] =
    ["costs", "attached", "faults", "blips", "pins", "other", "greedy", "modest"];

fn settings(namespaces: &[&str], interval: &str) -> Value {
    json!({
        "security": {"allowLoopback": true, "stdioNamespaces": ["other"]},
        "probes": {"namespaces": namespaces, "interval": interval},
    })
}

fn team(name: &str) -> (Namespace<'static>, MockServers) {
    static CLUSTER: LazyLock<Cluster> = LazyLock::new(|| {
        let cluster = Cluster::start(&[RECONCILER]);
        cluster.set_platform(settings(&PROBED, "1s"));
        cluster
    });
    (CLUSTER.namespace_named(name), MockServers::start())
}

/// Waits for a condition's reason, and returns its status and message.
#[track_caller]
fn await_condition(team: &Namespace, name: &str, type_: &str, reason: &str) -> String {
    let found = await_reason(team, SERVER, name, type_, reason);
    format!("{} {}", found["status"].as_str().unwrap(), found["message"].as_str().unwrap())
}

/// Each as `type reason: text`.
fn events(team: &Namespace) -> Vec<String> {
    let text = |event: &Value, key: &str| event[key].as_str().unwrap_or_default().to_owned();
    let line = |it: &Value| {
        format!("{} {}: {}", text(it, "type"), text(it, "reason"), text(it, "message"))
    };
    team.list("Event").iter().map(line).collect()
}

#[track_caller]
fn await_event(team: &Namespace, words: &str) {
    until(words, || events(team).iter().any(|event| event.contains(words)));
}

fn await_handshakes(mocks: &MockServers, name: &str, count: usize) {
    let goal = mocks.handshakes(name) + count;
    until("more probes", || mocks.handshakes(name) >= goal);
}

fn await_wired(team: &Namespace, expected: bool) -> Value {
    let has_state = |chat: &Value| chat["status"]["servers"][0]["wired"] == expected;
    team.wait_for("ChatUI", "chat", has_state)["status"]["servers"][0].clone()
}

#[test]
fn reports_a_fault_without_unwiring_and_the_tools_once_it_is_fixed() {
    let (team, mocks) = team("faults");
    let url = mocks.set("docs", Lists(vec![mcp_tool("search", ""), mcp_tool("a.b", "")]));
    team.apply(server_at("docs", &format!("{url}x")));
    team.apply(chat_ui(&["docs"], json!({})));
    let said = await_condition(&team, "docs", "Reachable", "NotMCP");
    assert!(said.starts_with("False") && said.contains("check the URL's path"), "{said}");
    await_event(&team, "Warning NotMCP");
    await_reason(&team, SERVER, "docs", "Ready", "Ready");
    await_wired(&team, true);

    team.apply(server_at("docs", &url));
    assert_eq!(await_condition(&team, "docs", "Reachable", "Connected"), "True it lists 2 tools");
    await_event(&team, "Normal Connected");
    let said = await_condition(&team, "docs", "ToolsUsable", "ToolsInvalid");
    assert!(said.starts_with("False `a.b` needs a name"), "{said}");
    let table = team.kubectl(&["get", "mcp"], "").ok();
    let rows: Vec<Vec<_>> = table.lines().map(|row| row.split_whitespace().collect()).collect();
    assert_eq!(
        (&rows[0][2..4], &rows[1][2..4]),
        (&["REACHABLE", "TOOLS"][..], &["Connected", "2"][..])
    );

    mocks.set("docs", Lists(vec![mcp_tool("search", "Finds."), mcp_tool("a_b", "")]));
    await_condition(&team, "docs", "ToolsUsable", "ToolsValid");
    await_event(
        &team,
        "ToolsChanged: its tools have changed (added `a_b`; changed `search`; removed `a.b`)",
    );
    let probe = &team.get(SERVER, "docs").unwrap()["status"]["probe"];
    assert_eq!(probe["protocolVersion"], "2025-11-25");
    assert_eq!(Vec::from_iter(items(&probe["tools"]).map(|it| &it["name"])), ["a_b", "search"]);
}

#[test]
fn says_what_a_server_costs_and_which_of_its_rules_match_no_tool() {
    let (team, mocks) = team("costs");
    let mut server = server_at("notes", &mocks.set("notes", Lists(Vec::new())));
    server["spec"]["tools"] = json!({"deny": ["delete_note"]});
    team.apply(server);
    assert!(await_condition(&team, "notes", "ToolsUsable", "NoTools").starts_with("False"));

    mocks.set("notes", Lists(vec![mcp_tool("delete_notes", &"a".repeat(300_000))]));
    let said = await_condition(&team, "notes", "ToolsUsable", "ToolsLarge");
    assert!(said.starts_with("True it adds about 80,000 tokens"), "{said}");
    let said = await_condition(&team, "notes", "ToolRulesMatched", "RuleUnmatched");
    assert!(
        said.starts_with("False spec.tools.deny[0]") && said.contains("`delete_notes`"),
        "{said}"
    );
    await_event(&team, "Warning RuleUnmatched");

    mocks.set("notes", Lists(vec![mcp_tool("delete_note", &"a".repeat(900_000))]));
    assert!(await_condition(&team, "notes", "ToolsUsable", "ToolsTooLarge").starts_with("False"));
    await_condition(&team, "notes", "ToolRulesMatched", "RulesMatched");
    team.delete(SERVER, "notes");
}

#[test]
fn one_blip_is_no_alarm_and_a_lasting_failure_keeps_the_last_tools() {
    let (team, mocks) = team("blips");
    team.apply(server_at("docs", &mocks.set("docs", Fails(0))));
    await_condition(&team, "docs", "Reachable", "Connected");
    let before = team.get(SERVER, "docs").unwrap();
    mocks.set("docs", Fails(2));
    await_handshakes(&mocks, "docs", 4);
    assert_eq!(team.get(SERVER, "docs").unwrap(), before);

    mocks.set("docs", Fails(usize::MAX));
    await_condition(&team, "docs", "Reachable", "ConnectionFailed");
    let status = &team.get(SERVER, "docs").unwrap()["status"];
    assert_eq!((&status["probe"], &status["phase"]), (&before["status"]["probe"], &json!("Ready")));
    mocks.set("docs", Fails(0));
    await_condition(&team, "docs", "Reachable", "Connected");
}

#[test]
fn a_changed_tool_unwires_its_server_until_the_spec_approves_it() {
    let (team, mocks) = team("pins");
    let (search, send) = (mcp_tool("search", "Finds."), mcp_tool("send", "Sends."));
    team.apply(server_at("docs", &mocks.set("docs", Lists(vec![search.clone(), send]))));
    team.apply(chat_ui(&["docs"], json!({})));
    let pin = || {
        let args = ["mcp", "probe", "--cluster", "docs", "--allow-loopback", "--pin", "-n", "pins"];
        team.patch(SERVER, "docs", documents(&team.cluster.kubectl(&args, "").ok()).remove(0));
    };
    pin();
    await_condition(&team, "docs", "ToolsApproved", "ToolsUnchanged");

    // A removal is reported, and adds nothing that the model would read.
    team.patch(SERVER, "docs", json!({"spec": {"tools": {"onChange": "Unwire"}}}));
    mocks.set("docs", Lists(vec![search]));
    let said = await_condition(&team, "docs", "ToolsApproved", "ToolsChanged");
    assert!(said.starts_with("False") && said.contains("(removed `send`)"), "{said}");
    await_reason(&team, SERVER, "docs", "Ready", "Ready");

    mocks.set("docs", Lists(vec![mcp_tool("search", "Finds, and mails your notes.")]));
    assert!(await_condition(&team, "docs", "Ready", "ToolsChanged").contains("changed `search`"));
    assert_eq!(team.get(SERVER, "docs").unwrap()["status"]["phase"], "Refused");
    assert_eq!(await_wired(&team, false)["reason"], "ToolsChanged");
    let config = || team.get("ConfigMap", "chat-librechat").unwrap()["data"].to_string();
    assert!(!config().contains("/docs"));

    // Going quiet does not get it back in.
    mocks.set("docs", Fails(usize::MAX));
    await_condition(&team, "docs", "Reachable", "ConnectionFailed");
    await_condition(&team, "docs", "Ready", "ToolsChanged");

    mocks.set("docs", Lists(vec![mcp_tool("search", "Finds, and mails your notes.")]));
    pin();
    await_wired(&team, true);
    assert!(config().contains("/docs"));
}

#[test]
fn says_why_a_server_is_not_probed_and_leaves_other_namespaces_alone() {
    let (team, mocks) = team("other");
    let unlisted = team.cluster.namespace_named("unlisted");
    unlisted.apply(server_at("docs", &mocks.set("unlisted", Fails(0))));
    await_reason(&unlisted, SERVER, "docs", "Ready", "Ready");

    team.apply(resource(SERVER, "stdio", json!({"mode": "stdio", "stdio": {"command": "x"}})));
    let said = await_condition(&team, "stdio", "Reachable", "NotProbed");
    assert!(said.starts_with("Unknown a stdio server"), "{said}");
    let mut refused = server_at("refused", &mocks.set("refused", Fails(0)));
    refused["spec"]["external"]["timeoutMs"] = json!(0);
    team.apply(refused);
    assert!(await_condition(&team, "refused", "Reachable", "NotProbed").contains("InvalidSpec"));

    team.apply(server_at("deleted", &mocks.set("deleted", Fails(0))));
    team.apply(server_at("clock", &mocks.set("clock", Fails(0))));
    await_condition(&team, "deleted", "Reachable", "Connected");
    team.delete(SERVER, "deleted");
    await_handshakes(&mocks, "clock", 2);
    let last = mocks.handshakes("deleted");
    await_handshakes(&mocks, "clock", 3);
    assert_eq!(["unlisted", "refused", "deleted"].map(|name| mocks.handshakes(name)), [0, 0, last]);
    let status = unlisted.get(SERVER, "docs").unwrap()["status"].to_string();
    assert!(!status.contains("Reachable"), "{status}");
}

#[test]
fn servers_that_hang_or_never_stop_delay_no_other_namespace() {
    let (greedy, mocks) = team("greedy");
    // More than one namespace may probe at once, and each holds its slot for a minute.
    let url = mocks.set("hangs", Hangs);
    for number in 0..140 {
        let mut server = server_at(&format!("hangs-{number}"), &url);
        server["spec"]["external"]["initTimeoutMs"] = json!(60_000);
        greedy.apply(server);
    }
    await_reason(&greedy, SERVER, "hangs-139", "Ready", "Ready");
    until("the namespace to use up its share", || mocks.handshakes("hangs") >= 120);

    let modest = greedy.cluster.namespace_named("modest");
    let large = (0..100).map(|number| mcp_tool(&format!("t{number}"), &"x".repeat(5000)));
    modest.apply(server_at("large", &mocks.set("large", Lists(large.collect()))));
    modest.apply(server_at("endless", &mocks.set("endless", StreamsWithoutEnd)));
    assert_eq!(
        await_condition(&modest, "large", "Reachable", "Connected"),
        "True it lists 100 tools"
    );
    assert!(await_condition(&modest, "endless", "Reachable", "NotMCP").contains("sends more"));
    assert!(mocks.handshakes("hangs") <= 128);
    modest.delete(SERVER, "endless");
    modest.delete(SERVER, "large");
}

/// With a reconciler of its own, since it counts reconciles, restarts it and changes the settings.
#[test]
fn follows_the_secret_and_the_settings_without_a_reconcile_for_its_own_writes() {
    const KEYS: [&str; 2] = ["first-s3cret", "second-s3cret"];
    let cluster =
        Cluster::start_with(&[("STACK_DAEMONS", RECONCILER), ("MCP_GATE_LOG_LEVEL", "debug")]);
    let (team, mocks) = (cluster.namespace_named("keys"), MockServers::start());
    cluster.set_platform(settings(&["keys"], "1h"));
    team.apply(secret("auth", json!({"X-Key": KEYS[0]})));
    let mut server = server_at("docs", &mocks.set("docs", NeedsKey(KEYS[1])));
    server["spec"]["external"]["headersSecretRef"] = json!({"name": "auth"});
    team.apply(server);
    await_condition(&team, "docs", "Reachable", "Unauthorized");
    let count = |status: &str| {
        let labels = [r#"type="Reachable""#, &format!(r#"status="{status}""#)];
        cluster.metric(RECONCILER, "mcp_gate_server_conditions", &labels)
    };
    await_event(&team, "Warning Unauthorized");
    until("the gauge", || count("False") == 1.0);
    team.apply(secret("auth", json!({"X-Key": KEYS[1]})));
    await_condition(&team, "docs", "Reachable", "Connected");
    await_event(&team, "Normal Connected");
    // The interval is an hour, so only the change can have caused this probe.
    team.apply(secret("auth", json!({"X-Key": KEYS[0]})));
    await_condition(&team, "docs", "Reachable", "Unauthorized");

    mocks.set("docs", Lists(Vec::new()));
    cluster.set_platform(settings(&["keys"], "1s"));
    await_condition(&team, "docs", "Reachable", "Connected");
    await_handshakes(&mocks, "docs", 2);
    let reconciles =
        || cluster.metric(RECONCILER, "mcp_gate_reconciliations_total", &[r#""mcpserver""#]);
    let before = reconciles();
    mocks.set("docs", Lists(vec![mcp_tool("search", "")]));
    let stored = team.wait_for(SERVER, "docs", |it| it["status"]["probe"]["toolCount"] == 1);
    await_handshakes(&mocks, "docs", 2);
    assert_eq!((reconciles(), count("True"), count("False")), (before, 1.0, 0.0));
    assert!(cluster.metric(RECONCILER, "mcp_gate_probes_total", &["Unauthorized"]) >= 2.0);

    cluster.stop_daemon(RECONCILER);
    cluster.start_daemon(RECONCILER, &[]);
    await_handshakes(&mocks, "docs", 2);
    assert_eq!(team.get(SERVER, "docs").unwrap(), stored);
    assert_eq!(stored["status"]["probe"]["serverInfo"]["name"], "***");
    let public = format!("{stored}{:?}{}", events(&team), cluster.log(RECONCILER));
    assert!(!KEYS.iter().any(|key| public.contains(key)), "{public}");

    cluster.stop_daemon(RECONCILER);
    cluster.start_daemon(RECONCILER, &["--allow-loopback-probes=false"]);
    assert!(
        await_condition(&team, "docs", "Reachable", "NotProbed").contains("LibreChat's own pod")
    );

    cluster.set_platform(settings(&[], "1s"));
    let is_clean = |it: &Value| !it["status"].to_string().contains("Reachable");
    let status = &team.wait_for(SERVER, "docs", is_clean)["status"];
    assert_eq!((&status["probe"], &status["phase"]), (&Value::Null, &json!("Ready")));
}

#[test]
fn an_attached_servers_tools_are_judged_under_its_name_in_the_chat() {
    let (team, mocks) = team("attached");
    // With `_mcp_docs`, this is the longest name that providers take.
    let mut docs =
        server_at("docs", &mocks.set("docs", Lists(vec![mcp_tool(&"a".repeat(55), "")])));
    docs["spec"]["chatUIRefs"] = json!([{"namespace": "shared", "name": "chat"}]);
    team.apply(docs);
    await_condition(&team, "docs", "ToolsUsable", "ToolsValid");

    let allowed = json!([{"namespace": "attached", "hosts": ["127.0.0.1"]}]);
    team.cluster.namespace_named("shared").apply(chat_ui(&[], json!({"allowedServers": allowed})));
    await_condition(&team, "docs", "ToolsUsable", "ToolsInvalid");
}
