//! A failed rollout costs only the change that caused it. No crash here waits for the timeout, whose
//! default is longer than a test's patience.

use std::{array, thread, time::Duration};

use serde_json::json;

use super::chat::{CHART, CRASH, Chat, assert_always_served, await_live, items};
use crate::harness::{Cluster, PodHistory, ensure, eventually, kubectl, server};

pub fn one_bad_change_among_eight_costs_only_itself(cluster: &Cluster) {
    const BAD: usize = 5;
    let chat = Chat::start(cluster, "eight");
    let teams: [_; 8] = array::from_fn(|number| cluster.namespace(&format!("team-{number}")));
    chat.set_rollout(json!({"minInterval": null}));
    // So that all go out together.
    chat.pause();
    let servers = teams.iter().enumerate().map(|(number, team)| {
        let path = if number == BAD { CRASH.into() } else { format!("good-{number}") };
        let mut server = chat.attached_server("wiki");
        server["metadata"]["namespace"] = json!(team.name);
        server["spec"]["external"]["url"] = json!(format!("https://wiki.example.com/{path}"));
        server.to_string()
    });
    kubectl("apply -f -").input(String::from_iter(servers)).ok();
    teams.iter().for_each(|team| drop(await_live(team, "wiki", "Waiting")));
    eventually("the ChatUI has them all", || ensure(chat.status()["wiredServers"] == "9/9", ""));
    chat.await_one_pod();
    let (mut history, generation) = (PodHistory::record(&chat), chat.generation());
    chat.resume();

    for (number, team) in teams.iter().enumerate() {
        await_live(team, "wiki", if number == BAD { "RolloutFailed" } else { "Live" });
    }
    let view = chat.await_serving("first-path");
    assert_eq!(view.matches("wiki.example.com/good-").count(), 7, "{view}");
    assert_eq!(chat.await_condition("Ready", "Ready")["status"], "True");
    assert_always_served(&mut history);
    // All eight, and then both halves of each of the three splits.
    let (rollbacks, changes) = (chat.rollbacks(), chat.generation() - generation);
    println!(
        "eight changes took {changes} changes to the Deployment, {rollbacks} of them rollbacks"
    );
    assert!(rollbacks == 4 && changes <= 7 + 4, "{rollbacks} rollbacks in {changes} changes");
}

pub fn teams_that_keep_failing_hold_up_nobody(cluster: &Cluster) {
    let chat = Chat::start(cluster, "failing-teams");
    let [first, second, innocent] = ["first", "second", "innocent"].map(|it| cluster.namespace(it));
    chat.await_one_pod();
    let (mut history, serving) = (PodHistory::record(&chat), chat.ready_pods());

    // The second bad change is due at the very moment of the first rollback.
    let generation = chat.generation();
    chat.attach(&first, "bad", CRASH);
    eventually("the first is on trial", || ensure(chat.generation() > generation, ""));
    chat.attach(&second, "bad", CRASH);
    await_live(&first, "bad", "RolloutFailed");
    await_live(&second, "bad", "RolloutFailed");
    assert_eq!((chat.rollbacks(), chat.ready_pods()), (2, serving));

    // The first team makes another bad edit whenever we look.
    let mut edits = 0;
    for token in ["innocent-1", "innocent-2", "innocent-3"] {
        let rollbacks = chat.rollbacks();
        innocent.apply(&chat.wiki_with_token(token)).ok();
        eventually(&format!("{token} is served"), || {
            edits += 1;
            chat.attach(&first, "bad", &format!("{CRASH}-{edits}"));
            let view = chat.view_from(chat.ready_pods().first().ok_or("no pod is ready")?)?;
            ensure(view.contains(token), view)
        });
        let failed = chat.rollbacks() - rollbacks;
        assert!(failed <= 2, "{token} waited for {failed} failed rollouts");
    }

    chat.patch("chatui chat", json!({"spec": {"mcpRefs": []}}));
    first.kubectl("delete mcpserver bad").ok();
    second.kubectl("delete mcpserver bad").ok();
    assert!(chat.await_serving_without("docs.example.com").contains("innocent-3"));
    chat.await_complete("innocent-3");
    assert_always_served(&mut history);
}

/// The pods are slow to start, so each retry is due before the rollout before it is complete.
pub fn a_base_is_not_blamed_for_a_server(cluster: &Cluster) {
    let chat = Chat::start_with(cluster, "two-changes", "helm", "--set replicas=2,startSeconds=2");
    chat.pause();
    chat.set_welcome("second-welcome");
    chat.apply(&server("bad", &format!("https://bad.example.com/{CRASH}"))).ok();
    chat.patch("chatui chat", json!({"spec": {"mcpRefs": [{"name": "docs"}, {"name": "bad"}]}}));
    chat.await_config("second-welcome");
    chat.await_config(CRASH);
    chat.resume();

    await_live(&chat, "bad", "RolloutFailed");
    assert!(chat.await_serving("second-welcome").contains("first-path"));
    assert_eq!(chat.rollbacks(), 2);
}

pub fn the_owners_bad_rollouts_blame_nobody(cluster: &Cluster) {
    const TIMEOUT: Duration = Duration::from_secs(8);
    let chat = Chat::start(cluster, "bad-image");
    let serving = chat.ready_pods();
    let await_no_blame = || {
        let failed = chat.await_condition("RolledOut", "Failed");
        assert!(failed["message"].as_str().unwrap().contains("no change is to blame"), "{failed}");
        assert_eq!(chat.status()["servers"][0]["wired"], true);
    };
    chat.set_rollout(json!({"timeout": format!("{}s", TIMEOUT.as_secs())}));
    chat.helm("upgrade chat").arg(CHART).args("--set image=missing:1").ok();
    let generation = chat.generation();
    thread::sleep(2 * TIMEOUT);
    assert_eq!((chat.rollbacks(), chat.generation()), (0, generation), "nothing of ours changed");

    // LibreChat never gets to run, so the trial waits.
    chat.set_docs_path("second-path");
    eventually("the change is on trial", || ensure(chat.generation() > generation, ""));
    await_no_blame();
    assert_eq!((chat.rollbacks(), chat.generation()), (0, generation + 1));

    // Now it crashes, and so does the last good revision.
    chat.set_rollout(json!({"timeout": null}));
    chat.helm("upgrade chat").arg(CHART).arg(format!("--set=greeting={CRASH}")).ok();
    eventually("it is rolled back", || ensure(chat.rollbacks() == 1, chat.status()));
    await_no_blame();
    assert_eq!(chat.ready_pods(), serving);

    chat.helm("rollback chat 1").ok();
    chat.await_complete("second-path");
    assert_eq!(chat.rollbacks(), 1);
}

pub fn scaling_up_late_in_a_rollout_blames_nobody(cluster: &Cluster) {
    let chat = Chat::start_with(cluster, "scaled", "helm", "--set startSeconds=8");
    chat.kubectl("scale deployment chat --replicas 2").ok();
    chat.await_serving("first-path");
    let old = chat.ready_pods();
    chat.set_docs_path("second-path");
    eventually("a new pod is ready", || ensure(!chat.ready_pods().is_subset(&old), ""));
    // Each pod from now on needs longer than this.
    chat.set_rollout(json!({"timeout": "1s"}));
    chat.kubectl("scale deployment chat --replicas 3").ok();

    chat.await_complete("second-path");
    assert_eq!(chat.rollbacks(), 0);
    let status = chat.status();
    assert!(items(&status["history"]).all(|it| it["result"] == "Succeeded"), "{status}");
}
