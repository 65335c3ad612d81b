//! Rollouts whose pods never become available.

use std::{thread, time::Duration};

use serde_json::json;

use super::chat::{CHART, CRASH, Chat};
use crate::harness::{Cluster, ensure, eventually};

pub fn a_base_that_crashes_the_pod_is_held_back(cluster: &Cluster) {
    let chat = Chat::start_with(cluster, "bad-base", "helm", "--set replicas=2");
    is_held_back_until_corrected(cluster, &chat, Chat::set_welcome, "the base config");
}

pub fn a_server_that_crashes_the_pod_is_held_back(cluster: &Cluster) {
    let chat = Chat::start(cluster, "bad-server");
    is_held_back_until_corrected(cluster, &chat, Chat::set_docs_path, "docs");
}

/// `edit` puts a text into the part of the config that the status calls `suspect`.
fn is_held_back_until_corrected(
    cluster: &Cluster,
    chat: &Chat,
    edit: fn(&Chat, &str),
    suspect: &str,
) {
    let is_as_before = |view: &str| {
        !view.contains(CRASH) && view.contains("first-welcome") && view.contains("first-path")
    };
    let (good, generation) = (chat.status()["revision"].take(), chat.generation());
    edit(chat, CRASH);
    chat.await_crash();
    assert_eq!(chat.await_condition("Ready", "Progressing")["status"], "False");
    assert_ne!(chat.status()["revision"], good);
    assert_eq!(chat.status()["availableRevision"], good);
    for view in chat.replace_ready_pods() {
        assert!(is_as_before(&view), "{view}");
    }

    let serving = chat.ready_pods();
    chat.time_out();
    let rolled_back = chat.await_condition("RolledOut", "RolledBack");
    assert!(rolled_back["message"].as_str().unwrap().ends_with(suspect), "{rolled_back}");
    chat.await_serving("first-path");
    assert_eq!(chat.ready_pods(), serving, "the rollback restarted pods");
    let status = chat.status();
    assert_eq!(status["revision"], good);
    assert_eq!(status["servers"][0]["reason"] == "RolloutFailed", suspect == "docs", "{status}");

    let team = cluster.namespace("other-team");
    team.apply(&chat.attached_server("wiki").to_string()).ok();
    let view = chat.await_serving("wiki.example.com");
    assert!(is_as_before(&view), "{view}");
    assert!(chat.condition("Ready", "Ready").is_err());

    edit(chat, "corrected");
    assert!(chat.await_complete("corrected").contains("wiki.example.com"));
    assert_eq!(chat.rollbacks(), 1);
    // The bad change, the rollback, the new server and the correction.
    assert_eq!(chat.generation(), generation + 4);
    chat.await_one_revision();
}

pub fn the_owners_bad_image_causes_one_rollback(cluster: &Cluster) {
    const TIMEOUT: Duration = Duration::from_secs(8);
    let chat = Chat::start(cluster, "bad-image");
    let serving = chat.ready_pods();
    chat.set_rollout(json!({"timeout": format!("{}s", TIMEOUT.as_secs())}));
    chat.helm("upgrade chat").arg(CHART).args("--set image=missing:1").ok();
    let generation = chat.generation();
    thread::sleep(2 * TIMEOUT);
    assert_eq!((chat.rollbacks(), chat.generation()), (0, generation), "nothing of ours changed");

    // The first change is suspected. The rollback fails too, which clears the second.
    chat.set_docs_path("second-path");
    eventually("it is rolled back", || ensure(chat.rollbacks() > 0, chat.status()));
    chat.await_condition("RolledOut", "Failed");
    chat.set_docs_path("third-path");
    chat.await_condition("RolledOut", "Progressing");
    chat.await_condition("RolledOut", "Failed");
    thread::sleep(2 * TIMEOUT);
    assert_eq!((chat.rollbacks(), chat.generation()), (1, generation + 3));
    assert_eq!(chat.ready_pods(), serving);

    chat.set_rollout(json!({"timeout": null}));
    chat.helm("upgrade chat").arg(CHART).arg("--reset-values").ok();
    chat.await_complete("third-path");
    assert_eq!(chat.rollbacks(), 1);
}

pub fn a_deleted_server_does_not_come_back(cluster: &Cluster) {
    let chat = Chat::start(cluster, "deleted-server");
    chat.set_welcome(CRASH);
    chat.await_crash();
    let generation = chat.generation();
    chat.kubectl("delete mcpserver docs").ok();
    chat.await_condition("MCPWired", "ServersLeftOut");

    chat.time_out();
    let revision = eventually("the rollback is complete", || {
        let status = chat.condition("RolledOut", "RolledBack").map(|_| chat.status())?;
        ensure(status["revision"] == status["availableRevision"], &status)?;
        Ok(status["revision"].clone())
    });
    let view = chat.await_serving("first-welcome");
    assert!(!view.contains("docs.example.com") && !view.contains("first-token"), "{view}");
    assert_eq!(chat.generation(), generation + 1, "revision {revision} was not the only step");
}

/// The base is suspected first, though here the server is at fault. The pods that lack a deleted
/// server are slow to start, so the server's change is due again before the rollback is complete.
pub fn a_second_culprit_is_rolled_back_too(cluster: &Cluster) {
    let chat = Chat::start_with(cluster, "two-changes", "helm", "--set replicas=2,startSeconds=4");
    chat.apply(&chat.attached_server("wiki").to_string()).ok();
    chat.await_complete("wiki.example.com");
    chat.set_rollout(json!({"paused": true}));
    chat.await_condition("RolledOut", "Complete");
    chat.set_welcome("second-welcome");
    chat.set_docs_path(CRASH);
    chat.kubectl("delete mcpserver wiki").ok();
    chat.await_config(CRASH);
    chat.set_rollout(json!({"paused": null}));

    chat.await_crash();
    let generation = chat.generation();
    chat.time_out();
    eventually("the server goes out alone", || ensure(chat.generation() == generation + 2, ""));
    chat.time_out();
    let view = chat.await_serving("first-path");
    assert!(!view.contains("wiki.example.com"), "{view}");
    assert_eq!(chat.status()["servers"][0]["reason"], "RolloutFailed");
    assert_eq!(chat.rollbacks(), 2);
}
