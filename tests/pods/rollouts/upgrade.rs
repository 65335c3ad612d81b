//! Deployments that an earlier release wired, and whose pods are running.

use std::fs;

use aws_lc_rs::digest::{SHA256, digest};
use serde_json::{Value, json};

use super::chat::{CHART, Chat, assert_always_served, await_live};
use crate::harness::{Cluster, Namespace, PodHistory, helm, kubectl};

pub fn a_chat_of_0_1_0_restarts_once(cluster: &Cluster) {
    let chat = wired_by_0_1_0(cluster);
    let (mut history, generation) = (PodHistory::record(&chat), chat.generation());
    chat.apply(&Chat::unshared_manifest().to_string()).ok();
    await_live(&chat, "docs", "Live");
    assert!(chat.await_complete("first-token").contains("first-welcome"));
    assert_eq!(chat.generation(), generation + 1);
    assert_always_served(&mut history);
}

pub fn a_chat_of_0_2_0_does_not_restart(cluster: &Cluster) {
    let (chat, chat_ui) = wired_by_0_2_0(cluster, "0.2.0-held");
    let before = (chat.ready_pods(), chat.generation());
    chat.apply(&chat_ui).ok();
    await_live(&chat, "crm", "Live");
    chat.await_condition("DeploymentWired", "Wired");
    chat.await_condition("RolledOut", "RolledBack");
    assert_eq!((chat.ready_pods(), chat.generation()), before);
}

pub fn a_shared_chat_of_0_2_0_restarts_once(cluster: &Cluster) {
    let team = Namespace::named("team-b");
    let (chat, chat_ui) = wired_by_0_2_0(cluster, "0.2.0-held-shared");
    let (mut history, generation) = (PodHistory::record(&chat), chat.generation());
    chat.apply(&chat_ui).ok();
    await_live(&team, "maps", "Live");
    chat.await_condition("DeploymentWired", "Wired");
    let view = chat.await_serving_without("allowedDomains");
    assert!(view.contains("wiki.example.com/first-path"), "{view}");
    assert_eq!(chat.generation(), generation + 1);
    assert_always_served(&mut history);
}

/// Restores a folder of tests/released, with the stand-in in its container. The ChatUI is returned
/// and not yet created, which keeps today's reconciler away until the pod runs.
fn wired_by_0_2_0(cluster: &Cluster, release: &str) -> (Chat, String) {
    let (chat, mut chat_ui) = (Chat(cluster.namespace("upgrade")), String::new());
    let ours: Value = serde_saphyr::from_str(&helm("template").arg(CHART).ok()).unwrap();
    let stand_in = &ours["spec"]["template"]["spec"]["containers"][0];
    let mut objects = String::new();
    for file in ["inputs.yaml", "outputs.yaml"] {
        let text = fs::read_to_string(format!("tests/released/{release}/{file}")).unwrap();
        let stored: Vec<Value> =
            serde_saphyr::from_multiple(&text.replace("team-a", &chat.name)).unwrap();
        for mut object in stored.into_iter().filter(|it| it["kind"] != "Namespace") {
            object["metadata"]["ownerReferences"].take();
            if let Some(pod) = object.pointer_mut("/spec/template/spec") {
                pod["terminationGracePeriodSeconds"] = json!(1);
                for field in ["image", "command", "readinessProbe"] {
                    pod["containers"][0][field] = stand_in[field].clone();
                }
            }
            let list = if object["kind"] == "ChatUI" { &mut chat_ui } else { &mut objects };
            list.push_str(&object.to_string());
        }
    }
    kubectl("create -f -").input(objects).ok();
    chat.await_serving("first-token");
    (chat, chat_ui)
}

/// All that 0.1.0 left in a namespace, in the form of tests/released/0.1.0. The ChatUI itself is
/// missing, which keeps today's reconciler away until the pod runs.
fn wired_by_0_1_0(cluster: &Cluster) -> Chat {
    let chat = Chat(cluster.namespace("upgrade"));
    chat.helm("install chat").arg(CHART).ok();
    chat.apply(include_str!("inputs.yaml")).ok();

    // Today's reconciler writes the same two outputs as 0.1.0, which tests/cluster checks.
    let mut unwired = Chat::unshared_manifest();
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
    chat.await_one_pod();
    chat
}

fn checksum_of_0_1_0(parts: [&str; 3]) -> String {
    let framed = parts.map(|part| [&(part.len() as u64).to_be_bytes(), part.as_bytes()].concat());
    digest(&SHA256, &framed.concat()).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}
