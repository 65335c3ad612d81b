//! Changes that have to wait.

use std::{
    thread,
    time::{Duration, Instant},
};

use jiff::{SignedDuration, Timestamp};
use regex::Regex;
use serde_json::json;

use super::chat::Chat;
use crate::harness::{Cluster, ensure, eventually};

const LAST_TOKEN: &str = "token-20";

fn edit_every_three_seconds_for_a_minute(chat: &Chat) {
    let start = Instant::now();
    for edit in 1..=20 {
        chat.set_token(&format!("token-{edit}"));
        thread::sleep((edit * Duration::from_secs(3)).saturating_sub(start.elapsed()));
    }
}

pub fn constant_edits_keep_to_the_default_pace(cluster: &Cluster) {
    let (start, chat) = (Instant::now(), Chat::start(cluster, "default-pace"));
    chat.set_rollout(json!({"minInterval": null}));
    let generation = chat.generation();
    edit_every_three_seconds_for_a_minute(&chat);
    // If the pods start slowly, the last edit may be among those that go out.
    eventually("no more goes out", || {
        chat.condition("RolledOut", "Deferred").or(chat.condition("RolledOut", "Complete"))
    });
    // Three, of which the first wiring was one, and then one every two minutes.
    let allowed = 2 + start.elapsed().as_secs() as i64 / 120;
    let rollouts = chat.generation() - generation;
    println!("20 edits caused {rollouts} rollouts");
    assert!((1..=allowed).contains(&rollouts), "{rollouts} rollouts");

    chat.request_rollout();
    chat.await_complete(LAST_TOKEN);
    chat.await_one_revision();
}

pub fn constant_edits_cause_one_rollout_with_min_interval(cluster: &Cluster) {
    const INTERVAL: SignedDuration = SignedDuration::from_secs(90);
    let chat = Chat::start(cluster, "min-interval");
    let generation = chat.generation();
    // The interval runs from the last rollout, so begin one just before the edits.
    chat.set_token("token-0");
    eventually("the rollout has begun", || ensure(chat.generation() > generation, ""));
    chat.set_rollout(json!({"minInterval": format!("{}s", INTERVAL.as_secs())}));
    edit_every_three_seconds_for_a_minute(&chat);
    assert_eq!(chat.await_condition("RolledOut", "Deferred")["status"], "False");
    assert_eq!(chat.generation(), generation + 1);

    chat.await_complete(LAST_TOKEN);
    assert_eq!(chat.generation(), generation + 2);
    let created = chat.list("replicasets").into_iter().map(|mut set| {
        serde_json::from_value::<Timestamp>(set["metadata"]["creationTimestamp"].take()).unwrap()
    });
    let mut created: Vec<_> = created.collect();
    created.sort_by(|a, b| b.cmp(a));
    let gap = created[0].duration_since(created[1]);
    println!("the last edit went out {gap:#} after the rollout before it");
    // The Deployment controller may have been late with the earlier ReplicaSet.
    assert!(gap >= INTERVAL - SignedDuration::from_secs(10), "{gap:#}");
}

pub fn a_pod_that_starts_before_the_rollout_has_matching_variables(cluster: &Cluster) {
    let chat = Chat::start(cluster, "between");
    chat.pause();
    // Another header is another variable.
    let headers = json!({"data": {"Authorization": null}, "stringData": {"X-Key": "second-token"}});
    chat.patch("secret docs-auth", headers);
    chat.await_config("X-Key");
    chat.await_condition("RolledOut", "Paused");

    assert_eq!(headers_in(&chat.replace_ready_pods()[0]), ["Authorization: first-token"]);
    chat.resume();
    assert_eq!(headers_in(&chat.await_complete("X-Key")), ["X-Key: second-token"]);
}

/// The headers of a pod's config, with the pod's variables filled in as LibreChat does it.
fn headers_in(view: &str) -> Vec<String> {
    let header = Regex::new(r"(\S+): \$\{(\w+)\}").unwrap();
    let filled = header.captures_iter(view).map(|found| {
        let value = view.lines().find_map(|line| line.strip_prefix(&found[2])?.strip_prefix('='));
        format!("{}: {}", &found[1], value.unwrap_or("(unset)"))
    });
    filled.collect()
}
