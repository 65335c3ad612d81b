//! An admin cuts a server off, and a team sees what is live.

use std::collections::BTreeSet;

use jiff::{Timestamp, tz::TimeZone};
use serde_json::json;

use super::chat::{Chat, HANG, await_live, is_ready, name_of};
use crate::harness::{Cluster, Namespace, PodHistory, ensure, eventually};

const SERVERS: [&str; 3] = ["wiki", "crm", "maps"];

pub fn a_block_waits_for_nothing_and_takes_nothing_along(cluster: &Cluster) {
    let (chat, team) = (Chat::start(cluster, "blocks"), cluster.namespace("blocked"));
    SERVERS.iter().for_each(|name| chat.attach(&team, name, "mcp"));
    SERVERS.iter().for_each(|name| drop(await_live(&team, name, "Live")));

    chat.pause();
    chat.set_docs_path("second-path");
    chat.await_condition("RolledOut", "Paused");
    block(&chat, &team, &SERVERS[..1]);
    chat.await_condition("RolledOut", "Paused");

    let hour = (TimeZone::UTC.to_datetime(Timestamp::now()).hour() + 12) % 24;
    let window =
        json!({"schedule": format!("0 {hour} * * *"), "duration": "1h", "timeZone": "UTC"});
    chat.set_rollout(json!({"paused": null, "windows": [window]}));
    chat.await_condition("RolledOut", "Deferred");
    block(&chat, &team, &SERVERS[..2]);
    chat.await_condition("RolledOut", "Deferred");

    chat.set_welcome(HANG);
    chat.await_config(HANG);
    chat.set_rollout(json!({"windows": null}));
    chat.await_hanging_pod();
    block(&chat, &team, &SERVERS);

    team.kubectl("delete mcpserver wiki").ok();
    chat.attach(&team, "wiki", "recreated");
    await_live(&team, "wiki", "Blocked");
    // The changes that the block displaced are on trial again.
    chat.await_hanging_pod();
    chat.set_welcome("corrected");
    chat.time_out();
    chat.await_serving("corrected");
    let view = chat.await_complete("second-path");
    assert!(!view.contains("wiki.example.com"), "{view}");
}

/// Blocks these servers, of which the last is still served.
#[track_caller]
fn block(chat: &Chat, team: &Namespace, names: &[&str]) {
    let name = names.last().unwrap();
    let mut history = PodHistory::record(chat);
    let old = BTreeSet::from_iter(chat.list("pods").iter().map(name_of));
    let view = chat.view_from(chat.ready_pods().first().unwrap()).unwrap();
    assert!(view.contains(&format!("{name}.example.com")), "{view}");
    let block = |name| json!({"namespace": team.name, "name": name, "reason": "incident 4711"});
    let blocks = Vec::from_iter(names.iter().map(block));
    chat.patch("chatui chat", json!({"spec": {"blockedServers": blocks}}));

    let blocked = await_live(team, name, "Blocked");
    for pod in chat.unfinished_pods() {
        assert!(!old.contains(&name_of(&pod)), "it is shown as blocked while a pod has it: {pod}");
    }
    assert!(blocked["message"].as_str().unwrap().contains("incident 4711"), "{blocked}");
    let first_new = history.states().iter().map(name_of).find(|pod| !old.contains(pod)).unwrap();
    assert_eq!(chat.ready_pods(), [first_new.clone()].into(), "it took more than one pod start");
    let view = chat.view_from(&first_new).unwrap();
    for server in SERVERS {
        assert_eq!(view.contains(&format!("{server}.example.com")), !names.contains(&server));
    }
    assert!(view.contains("first-path") && view.contains("first-welcome"), "{view}");
}

pub fn a_team_can_wait_until_its_rotation_is_live(cluster: &Cluster) {
    let chat = Chat::start_with(cluster, "live", "helm", "--set replicas=2,startSeconds=2");
    let team = cluster.namespace("rotating");
    team.kubectl("create rolebinding edit --clusterrole edit --user dev").ok();
    let dev = |args: &str| team.kubectl("--as dev").args(args);
    let wait = |timeout| dev("wait mcp/wiki --for condition=Live --timeout").arg(timeout);
    // A new Secret does not change the MCPServer, so the annotation marks which status is newer.
    let rotate = |token: &str| {
        let patch = json!({"stringData": {"Authorization": token}});
        dev("patch secret wiki-auth --patch").arg(patch.to_string()).ok();
        dev(&format!("annotate mcp/wiki --overwrite core.navique.com/requested-at={token}")).ok();
        dev(&format!("wait mcp/wiki --timeout 3m --for jsonpath={{.status.requestedAt}}={token}"))
            .ok();
    };
    let assert_every_pod_has = |token| {
        let pods = chat.unfinished_pods();
        assert!(pods.iter().any(is_ready));
        for pod in pods {
            assert!(pod["metadata"]["deletionTimestamp"].is_null(), "{pod}");
            let view = eventually("the pod runs", || chat.view_from(&name_of(&pod)));
            assert!(view.contains(token), "{view}");
        }
    };
    eventually("the team may apply", || {
        dev("apply -f -").input(chat.wiki_with_token("value-1")).attempt()
    });
    wait("3m").ok();
    assert_every_pod_has("value-1");

    rotate("value-2");
    wait("3m").ok();
    assert_every_pod_has("value-2");

    chat.pause();
    rotate("value-3");
    wait("3s").fails_with(&["timed out"]);
    eventually("the team is told why", || {
        let waiting = await_live(&team, "wiki", "Waiting");
        ensure(waiting["message"].as_str().unwrap().contains("paused"), waiting)
    });
    chat.resume();
    wait("3m").ok();
    assert_every_pod_has("value-3");
}
