//! Helm as the owner of the Deployment, and of the ChatUI.

use super::chat::{CHART, CRASH, Chat, is_ready, mounts_config, name_of};
use crate::harness::{Cluster, PodHistory, ensure, eventually};

/// Leaves `volumes:` and `volumeMounts:` bare.
const BARE: &str = "--set uploads=false";

pub fn helm_4_keeps_the_wiring_of_a_chart_with_bare_volumes(cluster: &Cluster) {
    let chat = Chat::start_with(cluster, "helm-4", "helm", BARE);
    let without_config = upgrade_three_times(&chat, "helm", BARE);
    assert_eq!(without_config, Vec::<String>::new());
}

/// Helm 3 removes our volume with each upgrade. The reconciler must put it back sooner than a pod
/// can start, for which LibreChat needs longer than the stand-in does here.
pub fn helm_3_gets_no_pod_ready_without_a_config(cluster: &Cluster) {
    let flags = format!("{BARE} --set startSeconds=8");
    let chat = Chat::start_with(cluster, "helm-3", "helm3", &flags);
    let generation = chat.generation();
    let without_config = upgrade_three_times(&chat, "helm3", &flags);
    println!("Helm 3 caused {} pods without a config", without_config.len());
    assert_eq!(chat.generation(), generation + 6, "each upgrade needs one repair");
}

/// Upgrades with no change, with a new variable, and with a sidecar as well. Returns the names of
/// the pods that were created without a config, none of which may become ready.
fn upgrade_three_times(chat: &Chat, helm: &str, flags: &str) -> Vec<String> {
    chat.await_one_pod();
    let mut history = PodHistory::record(chat);
    let serving = chat.ready_pods();
    let upgrade = |values: &str, expected: &str| {
        chat.helm_program(helm, "upgrade chat").arg(CHART).args(flags).args(values).ok();
        eventually("the pod template has our volume", || {
            let pod_spec = &chat.list("deployments")[0]["spec"]["template"]["spec"];
            ensure(mounts_config(pod_spec), pod_spec)
        });
        assert!(chat.await_complete(expected).contains("first-path"));
    };
    upgrade("", "GREETING=hello");
    assert_eq!(chat.ready_pods(), serving, "an upgrade with no change restarted pods");
    upgrade("--set greeting=second", "GREETING=second");
    upgrade("--set greeting=third,sidecar=true", "GREETING=third");

    let states = history.states();
    let last = chat.ready_pods();
    assert!(states.iter().any(|pod| last.contains(&name_of(pod))), "the watch missed pods");
    let mut names = Vec::new();
    for pod in states.iter().filter(|pod| !mounts_config(&pod["spec"])) {
        assert!(!is_ready(pod), "a pod became ready without a config: {pod}");
        names.push(name_of(pod));
    }
    names.sort();
    names.dedup();
    assert_eq!(chat.rollbacks(), 0);
    names
}

pub fn wait_fails_on_a_broken_chat_ui(cluster: &Cluster) {
    let chat = Chat(cluster.namespace("helm-wait"));
    chat.helm("install chat").arg(CHART).arg("--wait").ok();
    chat.apply(include_str!("inputs.yaml")).ok();
    chat.set_welcome(CRASH);
    let release = |command| chat.helm(command).args("chat-ui tests/pods/chat-ui-chart --wait");

    let serving = chat.ready_pods();
    release("install --timeout 25s").fails_with(&["ChatUI"]);
    assert_eq!(chat.await_condition("Ready", "RolledBack")["status"], "False");
    // A first wiring returns to the container's own config.
    let pod_spec = &chat.list("deployments")[0]["spec"]["template"]["spec"];
    assert!(!mounts_config(pod_spec), "{pod_spec}");
    assert_eq!(chat.ready_pods(), serving);

    chat.set_welcome("corrected");
    eventually("the edit is seen", || ensure(chat.condition("Ready", "RolledBack").is_err(), ""));
    release("upgrade --timeout 3m").ok();
    let views = Vec::from_iter(chat.ready_pods().iter().map(|pod| chat.view_from(pod).unwrap()));
    assert!(views.len() == 1 && views[0].contains("corrected"), "{views:?}");
}
