use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::*;
use crate::api::Rollout;

fn second(count: i64) -> Timestamp {
    Timestamp::UNIX_EPOCH + SignedDuration::from_secs(count)
}

fn read<T: serde::de::DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// A state in which `good` has been complete, and `next` was applied at second 0.
fn on_trial() -> RolloutState {
    let mut state = RolloutState::default();
    state.adopt("good");
    state.observe(Progress::Complete, &Rollout::default(), second(0));
    state.begin("next");
    state.mark_applied(second(0));
    state
}

/// The seconds at which rollouts begin, if a change is always waiting.
fn pace(rollout: Value, seconds: i64) -> Vec<i64> {
    let (rollout, mut state) = (read(rollout), RolloutState::default());
    let begins = |now: &i64| {
        // As after a restart at every step.
        state = read(json!(state));
        let is_due = state.wait(&rollout, Health::Complete, false, second(*now)).is_none();
        if is_due {
            state.begin(&now.to_string());
            state.mark_applied(second(*now));
        }
        is_due
    };
    (0..seconds).step_by(3).filter(begins).collect()
}

#[test]
fn the_pace_is_five_in_ten_minutes_or_one_in_each_interval() {
    assert_eq!(pace(json!({}), 604), [0, 3, 6, 9, 12, 600, 603]);
    assert_eq!(pace(json!({"minInterval": "1m"}), 130), [0, 60, 120]);
}

#[test]
fn a_deployment_that_is_paused_empty_or_unseen_has_not_failed() {
    let (mut state, rollout) = (on_trial(), Rollout::default());
    let mut observe = |progress, at| state.observe(progress, &rollout, second(at));
    for progress in [Progress::Unobserved, Progress::Paused, Progress::ScaledToZero] {
        assert_eq!(observe(progress, 9000), Health::Pending(progress));
    }
    assert_eq!(observe(Progress::NoPodAvailable, 9000), Health::Starting(second(9300)));
    observe(Progress::Paused, 9100);
    assert_eq!(observe(Progress::NoPodAvailable, 9400), Health::Starting(second(9700)));
    assert_eq!(observe(Progress::NoPodAvailable, 9700), Health::Failed);
}

#[test]
fn only_one_fix_may_replace_a_revision_that_is_starting() {
    let (mut state, rollout) = (on_trial(), Rollout::default());
    let health = state.observe(Progress::NoPodAvailable, &rollout, second(1));
    assert_eq!(state.wait(&rollout, health, false, second(2)), Some(Wait::ForCurrentRevision));
    assert_eq!(state.wait(&rollout, health, true, second(2)), None);
    state.begin("fix");
    state.mark_applied(second(2));
    let health = state.observe(Progress::NoPodAvailable, &rollout, second(3));
    assert_eq!(state.wait(&rollout, health, true, second(4)), Some(Wait::ForCurrentRevision));
}

/// Each server is `name: [object, config]`.
fn record(base: &str, servers: Value) -> Record {
    let servers = servers.as_object().unwrap().iter();
    let servers =
        servers.map(|(name, it)| (name.clone(), json!({"object": it[0], "config": it[1]})));
    read(json!({"base": base, "servers": serde_json::Map::from_iter(servers)}))
}

#[test]
fn a_correction_brings_no_other_change_along() {
    let good = record("base", json!({"a": ["a", "1"], "b": ["b", "1"]}));
    let on_trial = record("base", json!({"a": ["a", "2"], "b": ["b", "1"]}));
    for (base, servers, is_correction) in [
        ("base", json!({"a": ["a", "3"], "b": ["b", "1"]}), true),
        ("base", json!({"b": ["b", "1"]}), true),
        ("base", json!({"a": ["a", "3"]}), true),
        ("base", json!({"a": ["a", "3"], "b": ["b", "2"]}), false),
        ("base", json!({"a": ["a", "2"]}), false),
        ("other", json!({"a": ["a", "3"], "b": ["b", "1"]}), false),
    ] {
        let next = record(base, servers.clone());
        let earlier = Changes::between(&good, &on_trial);
        let found = Changes::between(&on_trial, &next).only_correct(&earlier);
        assert_eq!(found, is_correction, "{base} {servers}");
    }
}

#[test]
fn a_server_whose_name_another_has_taken_counts_as_dropped() {
    let earlier = record("", json!({"wiki": ["first", "1"]}));
    assert!(record("", json!({"wiki": ["second", "1"]})).drops_any_of(&earlier));
    assert!(!record("", json!({"wiki": ["first", "2"]})).drops_any_of(&earlier));
}

#[test]
fn a_second_rollback_needs_a_pod_to_have_started_since_the_first() {
    for (progress, may_roll_back) in
        [(Progress::NoPodAvailable, false), (Progress::SomePodsAvailable, true)]
    {
        let mut state = on_trial();
        state.roll_back(&Record::default(), &Record::default(), "rollback");
        state.observe(progress, &Rollout::default(), second(1));
        state.begin("later");
        assert_eq!(state.may_roll_back(), may_roll_back);
    }
}

#[test]
fn progress_counts_only_pods_that_must_be_new() {
    let progress = |[all, updated, available]: [i32; 3]| {
        let status = json!({
            "observedGeneration": 2, "replicas": all, "updatedReplicas": updated, "availableReplicas": available,
        });
        let spec = json!({"replicas": 2, "selector": {}, "template": {}});
        Progress::of(&read(json!({"metadata": {"generation": 2}, "spec": spec, "status": status})))
    };
    assert_eq!(progress([3, 1, 2]), Progress::NoPodAvailable);
    assert_eq!(progress([3, 2, 2]), Progress::SomePodsAvailable);
    assert_eq!(progress([2, 2, 1]), Progress::SomePodsAvailable);
    assert_eq!(progress([2, 2, 2]), Progress::Complete);
}

#[test]
fn a_record_that_would_not_fit_loses_its_largest_inputs() {
    let server =
        |bytes: usize| json!({"object": "a", "config": "b", "inputs": {"spec": "x".repeat(bytes)}});
    let servers = json!({"large": server(600_000), "small": server(10), "medium": server(300_000)});
    let variables = [("A".into(), "x".repeat(400_000))].into();
    let revision = Revision {
        config: String::new(),
        ca_bundle: None,
        variables,
        record: read(json!({"servers": servers})),
    };
    let (config_map, secret) = revision.to_objects();
    let stored = Revision::read(&config_map, &secret).unwrap();
    let kept = stored.record.servers.iter().filter(|(_, server)| server.inputs.is_some());
    assert_eq!(Vec::from_iter(kept.map(|(name, _)| name)), ["medium", "small"]);
    assert!(stored.variables == revision.variables);
}

#[test]
fn a_revisions_name_is_valid_for_the_longest_chat_ui_name() {
    let name = object_name(&format!("{}.{}", "a".repeat(241), "b".repeat(11)), "0123456789");
    assert!(crate::api::is_dns_name(&name), "{name}");
}
