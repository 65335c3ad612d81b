//! The upgrade from a release whose webhook has no secret path, and the rollback to it, under load.
//!
//! `PODS_OLD_RELEASE` may name a checkout of 0.2.0 in which `cargo build` has run. Otherwise today's
//! programs stand in for it, under a chart that registers them as 0.2.0 does. Unlike 0.2.0, they
//! would answer at a secret path; tests/cluster/chart/secret_path.rs shows that none is registered
//! while older pods run.

use std::{env, path::PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    harness::{
        Cluster, Image, Namespace, Run, built, ensure, eventually, helm, helm_program,
        load::failures_during, operator,
    },
    rollouts::chat::{Chat, await_live},
};

const OLD_TAG: &str = "old";

/// Loads the old image, and returns the old chart.
fn old_release(folder: &TempDir) -> PathBuf {
    let checkout = env::var_os("PODS_OLD_RELEASE").map(PathBuf::from);
    let programs = ["mcp-webhook", "mcp-reconciler"].map(|name| match &checkout {
        Some(checkout) => checkout.join("target/debug").join(name).display().to_string(),
        None => built(name),
    });
    Image::with_programs(&[&programs[0], &programs[1]]).load(&format!("mcp-gate:{OLD_TAG}"), &[]);
    checkout.map(|checkout| checkout.join("manifests/chart")).unwrap_or_else(|| {
        Run::new("tests/stack/public-path-chart.sh").arg(folder.path()).ok();
        folder.path().into()
    })
}

fn is_old(pod: &Value) -> bool {
    pod["spec"]["containers"][0]["image"].as_str().unwrap().ends_with(OLD_TAG)
}

/// Whether each replica tells a pod that the cluster's admin may read a Secret.
fn answers_any_pod(cluster: &Cluster, team: &Namespace) -> Vec<bool> {
    let external = json!({"url": "https://a.example.com/mcp", "headersSecretRef": {"name": "a"}});
    let request = json!({
        "uid": "1",
        "kind": {"kind": "MCPServer"},
        "namespace": team.name,
        "userInfo": {"username": "admin", "groups": ["system:masters"]},
        "object": {"metadata": {"name": "a"}, "spec": {"mode": "external", "external": external}},
    });
    let body =
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request});
    let length = body.to_string().len();
    let call = format!("POST /validate HTTP/1.0\r\nContent-Length: {length}\r\n\r\n{body}");
    let ask = |pod: &Value| {
        let address = pod["status"]["podIP"].as_str().unwrap();
        let client = format!("openssl s_client -quiet -connect {address}:8443 || true");
        let answer = team.shell(&client).input(&call).ok();
        let is_allowed = answer.contains(r#""allowed":true"#);
        assert!(is_allowed || answer.contains("[secret-access]"), "{answer}");
        is_allowed
    };
    cluster.pods("webhook").iter().map(ask).collect()
}

#[test]
fn no_apply_fails_while_the_secret_path_is_introduced_or_rolled_back() {
    let cluster = Cluster::install(&[]);
    let (team, folder) = (cluster.namespace("upgrade"), TempDir::new().unwrap());
    team.start_toolbox();
    let old_chart = old_release(&folder);

    // Each round takes minutes. `make test-oldest` has the same steps with Helm 3, without pods.
    let helm3 = env::var_os("PODS_OLD_RELEASE").map(|_| "helm3");
    for program in helm3.into_iter().chain(["helm"]) {
        let release = |command: &str| {
            helm_program(program, command).args("--namespace navique-system --wait --timeout 10m")
        };
        helm("uninstall mcp-gate --namespace navique-system --wait").ok();
        operator("wait pods --all --for delete --timeout 3m").ok();
        let install = release("install mcp-gate").arg(&old_chart);
        let install = install.args(&format!("--set image.tag={OLD_TAG}"));
        // The CRDs outlive a release, and their fields belong to the other Helm.
        install.args(if program == "helm" { "--force-conflicts" } else { "" }).ok();
        cluster.await_rollout();
        assert_eq!(answers_any_pod(&cluster, &team), [true, true]);
        let chats = [Chat::manifest(), Chat::unshared_manifest()].map(|chat_ui| {
            let chat = Chat::start_as(&chat_ui, cluster.namespace("upgraded"), "helm", "");
            (chat.generation(), chat)
        });

        let failures = failures_during(&team, || {
            release("upgrade mcp-gate manifests/chart --reset-values").ok();
            cluster.await_rollout();
            eventually("no replica answers a pod", || {
                let answers = answers_any_pod(&cluster, &team);
                ensure(answers == [false, false], answers)
            });
            release("upgrade mcp-gate manifests/chart --set networkPolicy.enabled=true").ok();
            assert_eq!(answers_any_pod(&cluster, &team), [false, false]);
            // 0.2.0 does not write Live. The ChatUIs go before the old one is back.
            let restarts = chats.map(|(generation, chat)| {
                await_live(&chat, "docs", "Live");
                chat.await_complete("first-token");
                let restarts = chat.generation() - generation;
                chat.kubectl("delete chatui chat --timeout 3m").ok();
                restarts
            });
            println!("the shared chat and the other one restarted {restarts:?} times");
            assert!(restarts[0] <= 1 && restarts[1] == 0, "{restarts:?}");

            release("rollback mcp-gate 1").ok();
            cluster.await_rollout();
            assert!(cluster.pods("webhook").iter().all(is_old));
        });
        assert_eq!(failures, [""; 0], "{program}");
    }
}
