//! Runs every command of docs/runbook.md as it is written, with this test's names in its variables.

use std::thread;

use super::{
    attachment::Team,
    control::{await_summary, open_to_teams, running_chat},
    pods::State,
    rollouts::{complete, roll, running_config},
    *,
};
use crate::harness::run;

const PAGE: &str = include_str!("../../../docs/runbook.md");

#[test]
fn the_runbook_leads_through_an_incident() {
    let blocks = PAGE.split("```").skip(1).step_by(2).map(|it| it.strip_prefix("sh\n").unwrap());
    let [names, see, block_server, block_team, confirm, pause, resume, lift, no_pod] =
        Vec::from_iter(blocks)[..]
    else {
        panic!("the runbook has other blocks than this test runs");
    };
    let chat = running_chat(Cluster::shared(), &[], open_to_teams(json!({})));
    let (a, b) = (Team::of(&chat), Team::of(&chat));
    // Each block has a shell of its own here, so each needs the page's functions.
    let functions = &block_server[..block_server.rfind("\nblock ").unwrap()];
    let sh = |team: &Team, block: &str| {
        let own = format!("NAMESPACE={} CHAT=chat TEAM={}", chat.name, team.name());
        let script = format!("{names}\n{own}\n{functions}\n{block}");
        run(chat.cluster.command("sh").arg("-eu"), &script).ok()
    };
    let running = || {
        let servers = running_config(&chat)["mcpServers"].take();
        Vec::from_iter(servers.as_object().unwrap().keys().cloned())
    };
    let [of_a, of_b] = [&a, &b].map(|team| format!("{}_wiki", team.name()));
    for team in [&a, &b] {
        roll(&chat, || {
            team.attach("wiki", json!({"external": {"url": "https://example.com/mcp"}}))
        });
        complete(&chat);
    }
    await_summary(&b.namespace, "wiki", "Live");
    until("the rows", || sh(&a, see).matches(" Live ").count() == 2);

    sh(&a, pause);
    await_reason(&chat, "ChatUI", "chat", "RolledOut", "Complete");
    b.namespace.patch("MCPServer", "wiki", json!({"spec": {"description": "waits"}}));
    await_reason(&chat, "ChatUI", "chat", "RolledOut", "Paused");

    roll(&chat, || sh(&a, block_server));
    assert_eq!(running(), [&*of_b]);
    assert_eq!(running_config(&chat)["mcpServers"][&of_b]["description"], Value::Null);
    thread::scope(|scope| {
        let confirmed = scope.spawn(|| sh(&a, confirm));
        pods::start(&chat, State::Ready);
        await_summary(&a.namespace, "wiki", "Removing");
        assert!(sh(&a, see).contains("(incident 4711)"));
        assert!(!confirmed.is_finished(), "the old pod still has the server");
        complete(&chat);
    });

    roll(&chat, || sh(&b, block_team));
    complete(&chat);
    sh(&b, confirm);
    assert_eq!(running(), [""; 0]);

    let listed = sh(&a, lift);
    assert!(listed.starts_with("0 map[name:wiki ") && listed.contains("\n1 map[namespace:"));
    await_summary(&a.namespace, "wiki", "Waiting");
    roll(&chat, || sh(&a, resume));
    assert_eq!(running(), [&*of_a]);

    // The retry must be a new value, and the page's is the time in seconds.
    let resumed_at = jiff::Timestamp::now().as_second();
    // Once it has seen a later edit, the reconciler cannot take that request for a retry.
    chat.patch("ChatUI", "chat", json!({"spec": {"librechat": {"rollout": {"timeout": "10m"}}}}));
    await_reason(&chat, "ChatUI", "chat", "RolledOut", "Progressing");
    rollouts::fail(&chat);
    await_summary(&a.namespace, "wiki", "Removing");
    until("the rollback", || running().is_empty());
    complete(&chat);
    await_summary(&a.namespace, "wiki", "RolloutFailed");
    until("the next second", || jiff::Timestamp::now().as_second() > resumed_at);
    roll(&chat, || sh(&a, resume));
    complete(&chat);
    await_summary(&a.namespace, "wiki", "Live");

    let available = || {
        let label = format!("chatui_namespace=\"{}\"", chat.name);
        chat.cluster.metric(RECONCILER, "mcp_gate_chatui_available", &[&label])
    };
    assert_eq!(available(), 1.0);
    rollouts::fail(&chat);
    await_reason(&chat, "ChatUI", "chat", "RolledOut", "Failed");
    assert_eq!(available(), 0.0);
    let shown = sh(&a, no_pod);
    assert!(shown.contains("RolledOut=False (Failed)") && shown.contains("CrashLoop"), "{shown}");
}
