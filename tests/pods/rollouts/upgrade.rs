//! A Deployment that release 0.1.0 wired, whose pods mount the mutable ConfigMap and Secret.

use aws_lc_rs::digest::{SHA256, digest};
use serde_json::{Value, json};

use super::chat::{CHART, CRASH, Chat};
use crate::harness::Cluster;

pub fn pods_of_0_1_0_are_not_restarted_and_never_see_a_bad_change(cluster: &Cluster) {
    let chat = wired_by_0_1_0(cluster);
    let (serving, generation) = (chat.ready_pods(), chat.generation());
    chat.apply(&Chat::manifest().to_string()).ok();
    chat.await_complete("first-token");
    assert_eq!((chat.ready_pods(), chat.generation()), (serving, generation));

    chat.set_rollout(json!({"paused": true}));
    chat.await_condition("RolledOut", "Complete");
    chat.set_welcome(CRASH);
    chat.set_token("second-token");
    chat.await_condition("RolledOut", "Paused");
    chat.set_rollout(json!({"paused": null}));
    chat.await_crash();
    let view = &chat.replace_ready_pods()[0];
    assert!(view.contains("first-welcome") && view.contains("first-token"), "{view}");

    chat.time_out();
    assert!(chat.await_serving("second-token").contains("first-welcome"));
    chat.set_welcome("corrected");
    chat.await_complete("corrected");
    // With the old pods gone, the mutable ConfigMap follows again.
    chat.await_config("corrected");
    assert_eq!(chat.rollbacks(), 1);
}

/// All that 0.1.0 left in a namespace, in the form of tests/released/0.1.0. The ChatUI itself is
/// missing, which keeps today's reconciler away until the pod runs.
fn wired_by_0_1_0(cluster: &Cluster) -> Chat {
    let chat = Chat(cluster.namespace("upgrade"));
    chat.helm("install chat").arg(CHART).ok();
    chat.apply(include_str!("inputs.yaml")).ok();

    // Today's reconciler writes the same two outputs as 0.1.0, which tests/cluster checks.
    let mut unwired = Chat::manifest();
    unwired["spec"]["librechat"]["deploymentRef"] = Value::Null;
    chat.apply(&unwired.to_string()).ok();
    let config = chat.await_config("first-path");
    chat.await_condition("MCPWired", "AllServersWired");
    const OUTPUTS: [&str; 2] = ["configmap/chat-librechat", "secret/chat-mcp-env"];
    let [config_map, secret] = OUTPUTS.map(|output| {
        let mut copy = chat.kubectl("get").arg(output).json();
        for field in ["ownerReferences", "resourceVersion", "uid"] {
            copy["metadata"][field].take();
        }
        copy
    });
    chat.kubectl("delete chatui chat --timeout 3m").ok();
    chat.kubectl("delete --ignore-not-found configmap/chat-mcp-state")
        .args(&OUTPUTS.join(" "))
        .ok();
    chat.kubectl("create -f -").input(format!("{config_map}\n{secret}")).ok();

    let salt = secret["metadata"]["annotations"]["core.navique.com/checksum-salt"].as_str();
    let checksum = checksum_of_0_1_0([salt.unwrap(), &config, "first-token"]);
    let variable = secret["data"].as_object().unwrap().keys().next().unwrap();
    let wiring = include_str!("wiring-of-0.1.0.yaml");
    let wiring = wiring.replace("$CHECKSUM", &checksum).replace("$VARIABLE", variable);
    chat.apply(&wiring).args("--server-side --field-manager mcp-gate/chat").ok();
    chat.await_serving("first-token");
    chat.await_unwired_pod_gone();
    chat
}

fn checksum_of_0_1_0(parts: [&str; 3]) -> String {
    let framed = parts.map(|part| [&(part.len() as u64).to_be_bytes(), part.as_bytes()].concat());
    digest(&SHA256, &framed.concat()).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
