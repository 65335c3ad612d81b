//! Rollouts whose pods never become available.

use serde_json::Value;

use super::chat::{CRASH_LATER, Chat, HANG, await_live, items};
use crate::harness::{Cluster, ensure, eventually};

pub fn a_base_that_fails_is_held_back(cluster: &Cluster) {
    let chat = Chat::start_with(cluster, "bad-base", "helm", "--set replicas=2");
    let (good, generation) = (chat.status()["revision"].take(), chat.generation());
    chat.set_welcome(HANG);
    assert_old_pods_can_be_replaced(&chat, &good);
    let serving = chat.ready_pods();
    roll_back(&chat, "the base config");
    chat.await_serving("first-welcome");
    assert_eq!(chat.ready_pods(), serving, "the rollback restarted pods");
    assert_eq!(chat.status()["revision"], good);
    await_live(&chat, "docs", "Live");

    assert_others_go_on_until_corrected(cluster, &chat, Chat::set_welcome);
    // The bad change, the rollback, the new server and the correction.
    assert_eq!(chat.generation(), generation + 4);
}

pub fn a_server_that_fails_is_left_out(cluster: &Cluster) {
    let chat = Chat::start(cluster, "bad-server");
    let (good, generation) = (chat.status()["revision"].take(), chat.generation());
    chat.set_docs_path(HANG);
    assert_old_pods_can_be_replaced(&chat, &good);
    roll_back(&chat, "docs");
    await_live(&chat, "docs", "RolloutFailed");
    assert!(!chat.await_serving("first-welcome").contains("docs.example.com"));

    assert_others_go_on_until_corrected(cluster, &chat, Chat::set_docs_path);
    // As for a base, and the removal of the earlier version.
    assert_eq!(chat.generation(), generation + 5);
}

fn assert_old_pods_can_be_replaced(chat: &Chat, good: &Value) {
    chat.await_hanging_pod();
    assert_eq!(chat.await_condition("Ready", "Progressing")["status"], "False");
    assert_ne!(chat.status()["revision"], *good);
    assert_eq!(chat.status()["availableRevision"], *good);
    for view in chat.replace_ready_pods() {
        assert!(view.contains("first-welcome") && view.contains("first-path"), "{view}");
    }
}

fn roll_back(chat: &Chat, culprit: &str) {
    chat.time_out();
    let rolled_back = chat.await_condition("RolledOut", "RolledBack");
    assert!(rolled_back["message"].as_str().unwrap().ends_with(culprit), "{rolled_back}");
}

fn assert_others_go_on_until_corrected(cluster: &Cluster, chat: &Chat, edit: fn(&Chat, &str)) {
    let team = cluster.namespace("other-team");
    chat.attach(&team, "wiki", "mcp");
    let view = chat.await_serving("wiki.example.com");
    assert!(view.contains("first-welcome") && !view.contains(HANG), "{view}");
    assert!(chat.condition("Ready", "Ready").is_err());

    edit(chat, "corrected");
    assert!(chat.await_complete("corrected").contains("wiki.example.com"));
    assert_eq!(chat.rollbacks(), 1);
    chat.await_one_revision();
}

pub fn a_deleted_server_does_not_come_back(cluster: &Cluster) {
    let chat = Chat::start(cluster, "deleted-server");
    chat.set_welcome(HANG);
    chat.await_hanging_pod();
    let generation = chat.generation();
    chat.kubectl("delete mcpserver docs").ok();
    chat.await_condition("MCPWired", "ServersLeftOut");

    roll_back(&chat, "the base config");
    let view = chat.await_serving_without("docs.example.com");
    assert!(view.contains("first-welcome") && !view.contains("first-token"), "{view}");
    // The rollback, and the removal once the server has not been recreated.
    assert_eq!(chat.generation(), generation + 2);
    chat.await_one_revision();
}

/// Such a pod is ready while it runs, so the Deployment's counters show a complete rollout.
pub fn without_a_readiness_probe_a_crashing_revision_is_not_good(cluster: &Cluster) {
    let chat = Chat::start_with(cluster, "no-probe", "helm", "--set readinessProbe=false");
    chat.await_condition("DeploymentSuitable", "ReadinessProbeMissing");
    let good = chat.status()["revision"].take();
    chat.set_welcome(CRASH_LATER);
    eventually("it is rolled back", || {
        assert_eq!(chat.status()["availableRevision"], good);
        ensure(chat.rollbacks() == 1, chat.status())
    });
    chat.await_serving("first-welcome");
    chat.await_condition("RolledOut", "RolledBack");
    let status = chat.status();
    let results = Vec::from_iter(items(&status["history"]).map(|it| &it["result"]));
    assert_eq!(status["revision"], good);
    assert_eq!(results, ["Succeeded", "Failed"]);
}
