//! The warnings on a server come from watched ChatUIs and Namespaces.

use std::thread;

use serde_json::{Value, json};

use super::{api_calls, good_server};
use crate::harness::{Cluster, Namespace, Reply, WEBHOOK, objects::resource, path, until};

fn attach(team: &Namespace, chat: &Namespace) -> Reply {
    let mut server = good_server();
    server["spec"]["serverName"] = json!("wiki");
    server["spec"]["chatUIRefs"] = json!([{"namespace": chat.name, "name": "main"}]);
    team.cluster.api.post(&(path("MCPServer", &team.name) + "?dryRun=All"), &server)
}

fn shared_chat() -> Value {
    let selector = json!({"matchLabels": {"chat": "yes"}});
    resource("ChatUI", "main", json!({"allowedServers": [{"namespaceSelector": selector}]}))
}

#[test]
fn warnings_follow_the_cluster_and_a_burst_of_them_makes_no_api_call() {
    let cluster = Cluster::exclusive();
    let (chat, team) = (cluster.namespace(), cluster.namespace());
    let label = |value| {
        team.patch("Namespace", &team.name, json!({"metadata": {"labels": {"chat": value}}}))
    };
    let is_warned = || attach(&team, &chat).warned() == ["not-attached"];
    label("yes");
    until("the warning that there is no such ChatUI", is_warned);
    chat.apply(shared_chat());
    until("the ChatUI to be seen", || !is_warned());
    chat.delete("ChatUI", "main");
    until("its deletion to be seen", is_warned);
    chat.apply(shared_chat());
    until("the ChatUI to be seen again", || !is_warned());
    label("no");
    until("the label to be seen", is_warned);

    let before = api_calls(&cluster);
    assert!(before > 0, "the audit log has the webhook's first lists");
    thread::scope(|scope| {
        for _ in 0..32 {
            scope.spawn(|| assert!((0..4).all(|_| is_warned())));
        }
    });
    assert_eq!(api_calls(&cluster), before);
}

#[cfg(target_os = "linux")]
#[test]
fn large_chat_uis_of_one_team_neither_fill_the_memory_nor_cost_others_their_warnings() {
    let cluster = Cluster::start(&[WEBHOOK]);
    let [chat, team, hoarder] = [(); 3].map(|()| cluster.namespace());
    let idle = cluster.memory(WEBHOOK, "VmRSS");
    // Parsed, each of these takes 1.4 MB.
    let spec = json!({"sso": {"padding": vec![0; 19_000]}});
    for number in 0..60 {
        let large = resource("ChatUI", &format!("large-{number}"), spec.clone());
        cluster.api.post(&path("ChatUI", &hoarder.name), &large).ok();
    }
    until("the warning", || attach(&team, &chat).warned() == ["not-attached"]);
    chat.apply(resource("ChatUI", "main", json!({"allowedServers": [{"namespace": team.name}]})));
    until("the watch to catch up", || attach(&team, &chat).warnings.is_empty());

    let growth = cluster.memory(WEBHOOK, "VmRSS") - idle;
    assert!(growth < 50.0, "it grew by {growth} MB");
}
