//! Kills the reconciler while one chat stands at each step of a rollout.
//!
//! The steps between two writes are too short to hit by chance, so an admission policy refuses the
//! second write until the reconciler is dead.

use serde_json::json;

use super::chat::{Chat, HANG};
use crate::harness::{Cluster, ensure, eventually, kubectl, node, side_by_side};

/// Brings a chat to a step, and returns the check of what the next reconciler makes of it.
type Step = fn(&Chat) -> fn(&Chat);

const STEPS: [(&str, Step); 8] = [
    ("before the revision's Secret", |chat| stop_a_change_at(chat, "CREATE-secrets")),
    ("before the revision's ConfigMap", |chat| stop_a_change_at(chat, "CREATE-configmaps")),
    ("before the Deployment is changed", |chat| stop_a_change_at(chat, "UPDATE-deployments")),
    ("while a good revision starts", good_revision_starting),
    ("while a bad revision starts", bad_revision_starting),
    ("before the rollback is applied", rollback_decided),
    ("while an old revision is deleted", old_revision_half_deleted),
    ("while a change is deferred", change_deferred),
];

#[test]
fn every_rollout_converges_when_the_reconciler_is_killed() {
    let cluster = Cluster::install(&[]);
    kubectl("apply -f -").input(include_str!("refuse-writes.yaml")).ok();
    let stopped = side_by_side(STEPS, |step| {
        let chat = Chat::start(&cluster, "killed");
        let check = step(&chat);
        (chat, check)
    });

    cluster.pods("reconciler").iter().for_each(node::kill);
    kubectl("delete -f -").input(include_str!("refuse-writes.yaml")).ok();

    side_by_side(stopped, |(chat, check)| {
        check(&chat);
        chat.await_one_revision();
    });
}

fn refuse(chat: &Chat, write: &str) {
    kubectl("label namespace").arg(&chat.name).arg(format!("refuse={write}")).ok();
}

fn await_refusal(chat: &Chat) {
    let refused = chat.await_condition("DeploymentWired", "WriteRefused");
    assert!(refused["message"].as_str().unwrap().contains("refused by the test"), "{refused}");
}

/// One ReplicaSet is Helm's, one has the first revision, and one the change.
fn has_rolled_out_once(chat: &Chat) {
    chat.await_complete("second-token");
    assert_eq!((chat.list("replicasets").len(), chat.rollbacks()), (3, 0));
}

fn has_rolled_back_once(chat: &Chat) {
    chat.await_condition("RolledOut", "RolledBack");
    chat.await_serving("first-welcome");
    eventually("the rollback is recorded", || ensure(chat.rollbacks() == 1, chat.rollbacks()));
    // Helm's, the first revision, the bad one and the rollback.
    assert_eq!(chat.generation(), 4);
}

fn stop_a_change_at(chat: &Chat, write: &str) -> fn(&Chat) {
    refuse(chat, write);
    chat.set_token("second-token");
    await_refusal(chat);
    has_rolled_out_once
}

fn good_revision_starting(chat: &Chat) -> fn(&Chat) {
    // No pod can be created, until the check lifts this.
    chat.kubectl("create quota no-pods --hard pods=0").ok();
    chat.set_token("second-token");
    eventually("the rollout has begun", || ensure(chat.list("replicasets").len() == 3, ""));
    chat.set_rollout(json!({"timeout": "1h"}));
    |chat| {
        chat.kubectl("delete quota no-pods").ok();
        // Ends the ReplicaSet controller's back-off.
        chat.kubectl("annotate replicasets --all retry=now").ok();
        has_rolled_out_once(chat);
    }
}

fn bad_revision_starting(chat: &Chat) -> fn(&Chat) {
    chat.set_rollout(json!({"timeout": "1h"}));
    chat.set_welcome(HANG);
    chat.await_hanging_pod();
    |chat| {
        chat.time_out();
        has_rolled_back_once(chat);
    }
}

fn rollback_decided(chat: &Chat) -> fn(&Chat) {
    chat.set_welcome(HANG);
    chat.await_hanging_pod();
    refuse(chat, "UPDATE-deployments");
    chat.set_rollout(json!({"timeout": "15s"}));
    await_refusal(chat);
    has_rolled_back_once
}

/// A revision that cannot be deleted must not hold up the next rollout either.
fn old_revision_half_deleted(chat: &Chat) -> fn(&Chat) {
    refuse(chat, "DELETE-secrets");
    chat.set_token("token-between");
    chat.await_complete("token-between");
    eventually("only the old Secret of variables is left", || {
        let left = ["secrets", "configmaps"].map(|resource| chat.revisions(resource).len());
        ensure(left == [3, 1], left)
    });
    chat.set_token("second-token");
    chat.await_complete("second-token");
    |chat| drop(chat.await_complete("second-token"))
}

fn change_deferred(chat: &Chat) -> fn(&Chat) {
    chat.set_rollout(json!({"minInterval": "1h"}));
    chat.await_condition("RolledOut", "Complete");
    chat.set_token("second-token");
    chat.await_condition("RolledOut", "Deferred");
    |chat| {
        let deferred = chat.condition("RolledOut", "Deferred").unwrap();
        // Only the next reconciler can report on this edit.
        chat.set_rollout(json!({"timeout": "1h"}));
        assert_eq!(chat.await_condition("RolledOut", "Deferred")["message"], deferred["message"]);
        assert_eq!(chat.list("replicasets").len(), 2);
        chat.request_rollout();
        has_rolled_out_once(chat);
    }
}
