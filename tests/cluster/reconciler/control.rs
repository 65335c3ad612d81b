//! Blocks, approvals and `disabled`, and the edits that admission stops.

use super::{
    attachment::{Team, await_names, share},
    deployment::deployment,
    *,
};
use crate::harness::{Reply, objects::server_at};

pub const URL: &str = "https://example.com/mcp";

/// A new namespace with the ChatUI `chat`, whose one pod runs these servers. It has no pace.
pub fn running_chat<'a>(cluster: &'a Cluster, servers: &[Value], mut spec: Value) -> Namespace<'a> {
    let chat = cluster.namespace();
    let names = servers.iter().map(|server| server["metadata"]["name"].as_str().unwrap());
    servers.iter().for_each(|server| _ = chat.apply(server));
    chat.apply(deployment("librechat", json!({})));
    spec["librechat"]["deploymentRef"] = json!({"name": "librechat"});
    spec["librechat"]["rollout"]["minInterval"] = json!("0s");
    chat.apply(chat_ui(&Vec::from_iter(names), spec));
    await_reason(&chat, "ChatUI", "chat", "DeploymentWired", "Wired");
    rollouts::complete(&chat);
    chat
}

/// A ChatUI's spec that admits every namespace, with more fields in that entry.
pub fn open_to_teams(mut entry: Value) -> Value {
    entry["namespaceSelector"] = json!({});
    json!({"allowedServers": [entry]})
}

/// Waits for `status.summary`, and returns the status.
#[track_caller]
pub fn await_summary(team: &Namespace, name: &str, summary: &str) -> Value {
    let mut server = team.wait_for("MCPServer", name, |it| {
        it["status"]["observedGeneration"] == it["metadata"]["generation"]
            && it["status"]["summary"] == summary
    });
    server["status"].take()
}

pub fn at(url: &str) -> Value {
    json!({"external": {"url": url}})
}

fn edit(team: &Team, name: &str, spec: Value) -> Reply {
    team.user.patch(&team.namespace.path("MCPServer", name), &json!({"spec": spec}))
}

fn set(chat: &Namespace, field: &str, value: Value) {
    chat.patch("ChatUI", "chat", json!({"spec": {field: value}}));
}

#[test]
fn an_edit_that_would_unwire_is_denied_unless_it_is_meant_to() {
    let chat = Cluster::shared().namespace();
    let team = Team::of(&chat);
    chat.apply(server_at("own", URL));
    let mut spec = open_to_teams(json!({"requireApproval": true}));
    spec["approvedServers"] = json!([{"namespace": team.name(), "name": "wiki", "url": URL}]);
    chat.apply(chat_ui(&["own"], spec));
    team.attach("wiki", at(URL));
    await_wiring(&chat, &["wired", "wired"]);

    let try_edit = |owner: &Namespace, name, spec: Value| {
        let path = format!("{}?dryRun=All", owner.path("MCPServer", name));
        owner.cluster.api.patch(&path, &json!({"spec": spec}))
    };
    let try_wiki = |spec| try_edit(&team.namespace, "wiki", spec);
    // The webhook's cache may be a moment behind the status.
    let denial = eventually("the denial", || {
        Some(try_wiki(at("http://metrics:8080/mcp"))).filter(|reply| !reply.is_ok())
    });
    assert_eq!(denial.denied(), [("spec.chatUIRefs[0]", "would-unwire")]);
    assert!(denial.message().contains(&format!("metrics.{}.svc", team.name())), "{denial:?}");
    let denial = try_edit(&chat, "own", json!({"tools": {"deny": ["delete_*"]}}));
    assert_eq!(denial.denied(), [("spec", "would-unwire")]);

    for (spec, warnings) in [
        (json!({"disabled": true}), &[][..]),
        (json!({"chatUIRefs": null}), &[]),
        (at("https://example.com/v2"), &["not-attached"]),
        (json!({"serverName": "docs"}), &["server-renamed"]),
        (json!({"serverName": "wiki"}), &[]),
    ] {
        let reply = try_wiki(spec.clone());
        assert!(reply.is_ok() && reply.warned() == warnings, "{spec}: {reply:?}");
    }
}

#[test]
fn an_approval_holds_for_one_server_and_if_it_names_one_for_one_url() {
    let chat = Cluster::shared().namespace();
    let (team, trusted) = (Team::of(&chat), Team::of(&chat));
    let entries = json!([
        {"namespace": team.name(), "requireApproval": true},
        {"namespace": trusted.name(), "requireApproval": true},
        {"namespace": trusted.name()},
    ]);
    chat.apply(chat_ui(&[], json!({"allowedServers": entries})));
    trusted.attach("free", at(URL));
    trusted.await_entry("free", "wired");
    for name in ["any", "exact", "other"] {
        team.attach(name, at(URL));
        let status = await_summary(&team.namespace, name, "ApprovalRequired");
        assert!(!status.to_string().contains("Stalled"), "{status}");
    }

    let approvals = json!([
        {"namespace": team.name(), "name": "any"},
        {"namespace": team.name(), "name": "exact", "url": URL},
        {"namespace": trusted.name(), "name": "other"},
    ]);
    set(&chat, "approvedServers", approvals);
    for name in ["any", "exact"] {
        team.await_entry(name, "wired");
        edit(&team, name, at("https://example.com/mcp/")).ok();
    }
    let entry = team.await_entry("exact", "ApprovalRequired");
    assert!(entry["message"].as_str().unwrap().contains("approved for another URL"));
    await_names(&chat, &[&format!("{}_any", team.name()), &format!("{}_free", trusted.name())]);

    set(&chat, "approvedServers", Value::Null);
    team.await_entry("any", "ApprovalRequired");
}

#[test]
fn a_block_outlasts_its_server_and_can_cover_a_namespace() {
    let chat = Cluster::shared().namespace();
    share(&chat, &[], json!([]), json!({}));
    let (a, b) = (Team::of(&chat), Team::of(&chat));
    for (team, name) in [(&a, "wiki"), (&a, "docs"), (&b, "wiki")] {
        team.attach(name, at(URL));
        team.await_entry(name, "wired");
    }
    let (docs, of_b) = (format!("{}_docs", a.name()), format!("{}_wiki", b.name()));
    let block = json!({"namespace": a.name(), "name": "wiki", "reason": "incident 4711"});
    set(&chat, "blockedServers", json!([block]));
    let entry = a.await_entry("wiki", "Blocked");
    assert!(entry["message"].as_str().unwrap().contains("incident 4711"));
    await_names(&chat, &[&docs, &of_b]);

    a.user.delete(&a.namespace.path("MCPServer", "wiki")).ok();
    await_wiring(&chat, &["wired", "wired"]);
    a.attach("wiki", at(URL));
    await_summary(&a.namespace, "wiki", "Blocked");
    await_names(&chat, &[&docs, &of_b]);

    set(&chat, "blockedServers", json!([{"namespace": a.name()}]));
    a.attach("new", json!({"disabled": true}));
    for name in ["wiki", "docs", "new"] {
        await_summary(&a.namespace, name, "Blocked");
    }
    await_names(&chat, &[&of_b]);
    await_reason(&chat, "ChatUI", "chat", "Ready", "Ready");
}

#[test]
fn a_disabled_server_keeps_its_name() {
    let chat = Cluster::shared().namespace();
    let team = Team::of(&chat);
    share(&chat, &[], json!([{"namespace": team.name(), "serverNames": ["wiki"]}]), json!({}));
    team.attach("wiki", at(URL));
    await_names(&chat, &["wiki"]);

    edit(&team, "wiki", json!({"disabled": true})).ok();
    assert_eq!(
        await_summary(&team.namespace, "wiki", "Disabled")["chatUIs"][0]["serverName"],
        "wiki"
    );
    team.attach("taker", json!({"serverName": "wiki"}));
    team.await_entry("taker", "DuplicateServerName");
    await_names(&chat, &[]);
    edit(&team, "wiki", json!({"disabled": false})).ok();
    assert_eq!(team.await_entry("wiki", "wired")["serverName"], "wiki");
}

#[test]
fn a_bad_window_is_denied_with_its_cause() {
    let chat = Cluster::shared().namespace();
    let try_window = |fields: Value| {
        let mut window = json!({"schedule": "0 2 * * *", "duration": "2h"});
        json_patch::merge(&mut window, &fields);
        chat.try_apply(&chat_ui(&[], json!({"librechat": {"rollout": {"windows": [window]}}})))
    };
    for (field, value, cause) in [
        ("schedule", "0 25 * * *", "not a valid cron schedule: "),
        ("schedule", "0 2 30 2 *", "no date matches it"),
        ("duration", "2", "`2` is not a duration"),
        ("timeZone", "Warsaw", "`Warsaw` is not a time zone"),
    ] {
        let reply = try_window(json!({field: value}));
        let field = format!("spec.librechat.rollout.windows[0].{field}");
        assert_eq!(reply.denied(), [(&*field, "rollout-window")]);
        assert!(reply.message().contains(cause), "{reply:?}");
    }
    try_window(json!({"timeZone": "Europe/Warsaw"})).ok();
}

#[test]
fn every_command_and_the_reports_know_blocks_approvals_and_disabled() {
    let cluster = Cluster::start(&[RECONCILER]);
    reports::install(&cluster, "openreports.io", "v1alpha1", "Report");
    let (chat, team) = (cluster.namespace_named("chat"), cluster.namespace_named("team"));
    let manifests = |spec: &Value, disabled: bool| {
        let servers = ["approved", "blocked", "off", "pending"].map(|name| {
            let mut server = server_at(name, URL);
            server["metadata"]["namespace"] = json!("team");
            server["spec"]["chatUIRefs"] = json!([{"namespace": "chat", "name": "chat"}]);
            server["spec"]["disabled"] = json!(disabled && name == "off");
            server
        });
        let rest = [deployment("librechat", json!({})), chat_ui(&[], spec.clone())];
        String::from_iter(servers.iter().chain(&rest).map(|object| format!("---\n{object}\n")))
    };
    let mcp = |args: &[&str], input: &str| {
        cluster.kubectl(&[&["mcp"], args, &["-n", "chat"]].concat(), input)
    };
    let mut spec = json!({
        "allowedServers": [{"namespace": "team"}], "librechat": {"deploymentRef": {"name": "librechat"}},
    });
    chat.apply(manifests(&spec, false));
    await_wiring(&chat, &["wired"; 4]);

    spec["allowedServers"][0]["requireApproval"] = json!(true);
    spec["approvedServers"] = json!(
        ["approved", "blocked", "off"].map(|name| json!({"namespace": "team", "name": name}))
    );
    spec["blockedServers"] = json!([{"namespace": "team", "name": "blocked"}]);
    spec["librechat"]["rollout"] =
        json!({"windows": [{"schedule": "0 2 * * *", "duration": "1h"}]});
    let files = manifests(&spec, true);
    let left_out = [("blocked", "Blocked"), ("off", "Disabled"), ("pending", "ApprovalRequired")];

    let (diff, render) = (mcp(&["diff", "-"], &files), mcp(&["render", "-"], &files));
    for (name, reason) in left_out {
        let lost = format!("lost: team_{name} (MCPServer/team/{name}): {reason}");
        assert!(diff.stdout.contains(&lost), "{diff:?}");
        assert!(
            render.stderr.contains(&format!("`team/{name}` is left out ({reason})")),
            "{render:?}"
        );
    }
    let restarts = "restart at once, to remove team_blocked, team_pending\n  \
                    any other change starts in a rollout window\n";
    assert!(diff.stdout.contains(restarts), "{diff:?}");

    chat.apply(&files);
    await_wiring(&chat, &["wired", "Blocked", "Disabled", "ApprovalRequired"]);
    assert_eq!(wired_names(&chat), ["team_approved"]);
    assert_eq!(
        documents(&render.ok())[0],
        config_of(&chat.get("ConfigMap", "chat-librechat").unwrap())
    );

    // A server that its own team has switched off needs no warning.
    let is_expected = |findings: &Value| {
        let warnings = items(findings).filter(|it| it["rule"] == "not-attached");
        let messages = Vec::from_iter(warnings.map(|it| it["message"].as_str().unwrap()));
        matches!(messages[..], [a, b] if a.contains("Blocked") && b.contains("ApprovalRequired"))
    };
    for output in [mcp(&["lint", "-", "-ojson"], &files), mcp(&["audit", "-A", "-ojson"], "")] {
        let report = documents(&output.ok()).remove(0);
        assert!(is_expected(&report["findings"]), "{report}");
    }
    team.wait_for("Report", "mcp-gate", |report| is_expected(&report["results"]));

    // No webhook runs here, so a bad window is stored.
    spec["librechat"]["rollout"]["windows"][0]["timeZone"] = json!("Warsaw");
    let files = manifests(&spec, true);
    for command in ["lint", "render", "diff"] {
        let output = mcp(&[command, "-"], &files);
        assert!(
            output.code > Some(0) && format!("{output:?}").contains("rollout-window"),
            "{output:?}"
        );
    }
    chat.apply(&files);
    assert!(mcp(&["audit"], "").stdout.contains("[rollout-window]"));
    chat.wait_for("Report", "mcp-gate", |report| report["results"][0]["rule"] == "rollout-window");
}
