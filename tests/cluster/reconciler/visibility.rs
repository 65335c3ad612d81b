//! What teams and admins see: summaries, columns, metrics and `kubectl mcp status`.

use super::{
    attachment::{Team, share},
    control::{URL, at, await_summary, open_to_teams, running_chat},
    rollouts::{complete, roll},
    *,
};
use crate::harness::{
    Output,
    mcp::{Behaviour, MockServers, mcp_tool},
    objects::server_at,
    run,
};

/// Runs the plugin as the user who has `edit` in the team's namespace.
fn plugin_as(team: &Team, args: &[&str]) -> Output {
    let plugin = team.namespace.cluster.file("bin/kubectl-mcp");
    run(team.command(plugin).args(args), "")
}

fn words(text: &str) -> Vec<String> {
    text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

fn series(team: &Namespace, metric: &str, label: &str) -> Option<f64> {
    let namespace = format!("server_namespace=\"{}\"", team.name);
    team.cluster.try_metric(RECONCILER, &format!("mcp_gate_{metric}"), &[&namespace, label])
}

#[test]
fn a_missing_service_or_port_is_shown_and_unwires_nothing() {
    let chat = Cluster::shared().namespace();
    share(&chat, &[], json!([]), json!({}));
    let team = Team::of(&chat);
    let own = &team.namespace;
    let set_port = |port: u16| {
        let spec = json!({"selector": {"app": "wiki"}, "ports": [{"port": port}]});
        own.apply(json!({"apiVersion": "v1", "kind": "Service", "metadata": {"name": "wiki"}, "spec": spec}));
    };
    let unreachable = || series(own, "server_conditions", r#"status="False""#);

    team.attach("wiki", json!({}));
    await_summary(own, "wiki", "ServiceNotFound");
    team.await_entry("wiki", "wired");
    until("the gauge", || unreachable() == Some(1.0));
    let url = format!("http://wiki.{}.svc/mcp", own.name);
    let table = words(&own.kubectl(&["get", "mcp"], "").ok());
    assert_eq!(table[0], "NAME STATUS REACHABLE TOOLS URL AGE");
    assert!(
        table[1].starts_with(&format!("wiki ServiceNotFound ServiceNotFound {url} ")),
        "{table:?}"
    );
    let wide = words(&own.kubectl(&["get", "mcp", "-o", "wide"], "").ok());
    assert_eq!(wide[0], format!("{} MODE PHASE REASON CHAT TRANSPORT", table[0]));
    assert!(wide[1].ends_with(" external Ready Ready Wired streamable-http"), "{wide:?}");

    set_port(8080);
    let condition = await_reason(own, "MCPServer", "wiki", "Reachable", "ServicePortNotFound");
    assert_eq!(condition["status"], "False");
    assert!(condition["message"].as_str().unwrap().contains("no port 80; use one of 8080"));
    await_wiring(&chat, &["wired"]);

    // A server that is switched off counts for no alert.
    let blocks =
        |list: Value| chat.patch("ChatUI", "chat", json!({"spec": {"blockedServers": list}}));
    blocks(json!([{"namespace": own.name}]));
    until("the block", || series(own, "unwired_references", r#"reason="Blocked""#) == Some(1.0));
    until("the gauge to go", || unreachable().is_none());
    team.attach("wiki", json!({"disabled": true}));
    blocks(Value::Null);
    await_summary(own, "wiki", "Disabled");
    until("the reason", || series(own, "unwired_references", r#"reason="Disabled""#) == Some(1.0));
    assert_eq!((series(own, "unwired_references", ""), unreachable()), (Some(1.0), None));

    set_port(80);
    team.attach("wiki", json!({}));
    assert!(!await_summary(own, "wiki", "Wired").to_string().contains("Reachable"));
    assert_eq!(series(own, "servers", r#"phase="Ready""#), Some(1.0));
    own.delete("MCPServer", "wiki");
    until("the namespace's series to go", || {
        !own.cluster.probe(RECONCILER, "/metrics").1.contains(&format!("\"{}\"", own.name))
    });
}

#[test]
fn a_server_is_not_live_while_one_of_its_chats_refuses_it() {
    let staging = running_chat(Cluster::shared(), &[], open_to_teams(json!({})));
    let (production, team) = (Cluster::shared().namespace(), Team::of(&staging));
    production.apply(chat_ui(&[], json!({"allowedServers": [{"namespace": "another"}]})));
    let attach = |name, chats: &[&Namespace]| {
        let mut spec = at(URL);
        spec["chatUIRefs"] =
            chats.iter().map(|it| json!({"namespace": it.name, "name": "chat"})).collect();
        team.attach(name, spec);
    };
    roll(&staging, || attach("both", &[&staging, &production]));
    attach("nowhere", &[&production]);
    complete(&staging);
    team.namespace.wait_for("MCPServer", "both", |it| it["status"]["chatUIs"][0]["live"] == true);
    for name in ["both", "nowhere"] {
        await_summary(&team.namespace, name, "NotAllowedByChatUI");
        for (type_, status) in [("Live", "False"), ("Stalled", "True")] {
            let found =
                await_reason(&team.namespace, "MCPServer", name, type_, "NotAllowedByChatUI");
            let names_it =
                found["message"].as_str().unwrap().contains(&format!("{}/chat", production.name));
            assert!(found["status"] == status && names_it, "{found}");
        }
    }

    attach("both", &[&staging]);
    assert!(!await_summary(&team.namespace, "both", "Live").to_string().contains("Stalled"));
}

#[test]
fn status_shows_a_chat_as_far_as_the_user_may_read_it() {
    let spec = open_to_teams(json!({"requireApproval": true}));
    let chat = running_chat(Cluster::shared(), &[server_at("docs", URL)], spec);
    let team = Team::of(&chat);
    let (ours, theirs) = (&chat.name, team.name());
    let status =
        |args: &[&str]| chat.cluster.kubectl(&[&["mcp", "status", "-n", ours], args].concat(), "");
    team.attach("crm", at(URL));
    await_summary(&team.namespace, "crm", "ApprovalRequired");
    chat.patch("ChatUI", "chat", json!({"spec": {"librechat": {"rollout": {"paused": true}}}}));
    await_wiring(&chat, &["wired", "ApprovalRequired"]);
    chat.patch("MCPServer", "docs", json!({"spec": {"description": "new"}}));

    let waits = format!(
        "{ours}/docs (Waiting): this change waits for the ChatUI's rollouts, which are paused"
    );
    let screen = eventually("the wait", || Some(status(&[]).ok()).filter(|it| it.contains(&waits)));
    for row in [
        format!("{ours} docs Waiting everybody -"),
        format!("{theirs} crm ApprovalRequired everybody -"),
    ] {
        assert!(words(&screen).contains(&row), "{screen}");
    }
    assert!(
        words(&screen).iter().any(|it| it.contains(" Succeeded ") && it.contains("docs")),
        "{screen}"
    );
    let shown = documents(&status(&["chat", "-o", "json"]).ok()).remove(0);
    assert_eq!(
        shown["approvalRequests"],
        json!([{"namespace": theirs, "name": "crm", "url": URL}])
    );
    assert_eq!((&shown["current"], &shown["omittedServers"]), (&json!(true), &json!(0)));

    // The chat's admin has `edit` in its namespace, and the team has nothing there.
    let admin = Team::editing(chat.cluster.namespace_named(ours), &chat);
    let limited = plugin_as(&admin, &["status", "-n", ours]).ok();
    assert!(words(&limited).contains(&format!("{theirs} crm ApprovalRequired - -")), "{limited}");
    assert!(
        limited.contains(&format!("may not list the MCPServers in {theirs},"))
            && !limited.contains(URL)
    );
    assert!(plugin_as(&team, &["status", "chat", "-n", ours]).failed().contains("kubectl get mcp"));

    let pasted = screen.split_once("approves any:\n").unwrap().1.split_once("\n\n").unwrap().0;
    chat.patch("ChatUI", "chat", json!({"spec": {"approvedServers": documents(pasted)[0]}}));
    team.await_entry("crm", "wired");

    chat.apply(resource("ChatUI", "second", json!({})));
    assert!(status(&[]).failed().contains("name one of chat, second"));
    assert!(status(&["../chat"]).failed().contains("there is no ChatUI `../chat`"));
}

#[test]
fn a_team_probes_and_audits_its_servers_with_only_edit() {
    let (cluster, mocks) = (Cluster::exclusive(), MockServers::start());
    cluster.set_platform(json!({"security": {"allowLoopback": true}}));
    let chat = cluster.namespace();
    share(&chat, &[], json!([]), json!({}));
    let team = Team::of(&chat);
    assert_eq!(team.user.get(&chat.path("PlatformConfig", "default")).code, 403);
    team.attach("docs", at(&mocks.set("docs", Behaviour::Lists(vec![mcp_tool("search", "")]))));

    let probe =
        plugin_as(&team, &["probe", "--cluster", "docs", "--allow-loopback", "-n", team.name()]);
    assert!(probe.stderr.contains("you may not read the PlatformConfig"), "{probe:?}");
    assert!(probe.ok().contains("search"));
    let table = words(&plugin_as(&team, &["audit", "-n", team.name()]).ok());
    assert!(
        table[1].starts_with(&format!("{} MCPServer docs admit yes ", team.name())),
        "{table:?}"
    );
}
