//! The webhook registers its secret path, and no tool that installs it conflicts with that or undoes
//! it. Nothing calls the webhook here; tests/pods has the upgrade under load.

use std::process::Command;

use serde_json::{Value, json};

use super::{CHART, helm};
use crate::harness::{Cluster, documents, path, run, tool, until};

const REPLICA: &str = "mcp-webhook.1";
const NAMES: [&str; 2] = ["mcp-gate", "mcp-gate-private"];

fn url(name: &str) -> String {
    format!("{}/{name}", path("ValidatingWebhookConfiguration", ""))
}

fn configuration(cluster: &Cluster, name: &str) -> Value {
    cluster.api.get(&url(name)).ok()
}

fn is_on(cluster: &Cluster, name: &str) -> bool {
    let webhook = &configuration(cluster, name)["webhooks"][0];
    let mut conditions = webhook["matchConditions"].as_array().unwrap().iter();
    webhook["rules"].is_array() && conditions.all(|it| it["expression"] != "false")
}

fn start_replica(cluster: &Cluster) {
    let mut keygen = cluster.command("kubectl-mcp");
    keygen.args(["license", "keygen", "--key", "license.key", "--public-key", "license.pub"]);
    run(keygen.current_dir(cluster.file("")), "").ok();
    cluster.start_daemon(REPLICA, &[]);
}

/// The replica serves a certificate from files, so this stands in for cert-manager's injector.
fn inject_ca(cluster: &Cluster) {
    let patch =
        json!([{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": "Cg=="}]);
    let url = url(NAMES[1]) + "?fieldManager=injector";
    cluster.api.send("PATCH", &url, "application/json-patch+json", patch.to_string().into()).ok();
}

fn await_handover(cluster: &Cluster) {
    until("the private configuration to take over", || {
        NAMES.map(|name| is_on(cluster, name)) == [false, true]
            && !configuration(cluster, NAMES[0]).to_string().contains("mcp-webhook-registrar")
    });
}

#[test]
fn with_cert_manager_it_waits_for_older_pods_and_then_shows_no_drift() {
    let cluster = Cluster::bare();
    let overlay = run(Command::new(tool("kubectl")).args(["kustomize", "certs/cert-manager"]), "");
    let mut items = documents(&overlay.ok());
    items.retain(|object| object["apiVersion"] != "cert-manager.io/v1");
    let list = json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string();
    cluster.kubectl(&["apply", "--server-side", "-f", "-"], &list).ok();
    inject_ca(&cluster);

    let system = cluster.namespace_named("navique-system");
    let mut pod = system.get("Deployment", "mcp-webhook").unwrap()["spec"]["template"].take();
    for name in ["old", "new"] {
        pod["metadata"]["name"] = json!(name);
        pod["metadata"]["labels"]["pod-template-hash"] = json!(name);
        cluster.api.post(&path("Pod", &system.name), &pod).ok();
    }
    until("the CRDs", || cluster.api.get(&path("ChatUI", "")).is_ok());
    start_replica(&cluster);
    until("the replica to wait", || cluster.log(REPLICA).contains("older pods"));
    assert_eq!(NAMES.map(|name| is_on(&cluster, name)), [true, false]);
    system.delete("Pod", "old");
    await_handover(&cluster);

    let stored = || NAMES.map(|name| configuration(&cluster, name)["webhooks"].take());
    let before = stored();
    cluster.kubectl(&["diff", "--server-side", "-f", "-"], &list).ok();
    for flag in ["--server-side=true", "--server-side=false"] {
        cluster.kubectl(&["apply", flag, "-f", "-"], &list).ok();
        assert_eq!(stored(), before, "{flag}");
    }
}

#[test]
fn helm_keeps_it_on_an_upgrade_and_ends_it_on_a_rollback_to_a_chart_without_it() {
    let cluster = Cluster::bare();
    let folder = tempfile::tempdir().unwrap();
    run(Command::new("tests/stack/public-path-chart.sh").arg(folder.path()), "").ok();
    helm(&cluster, "install", &format!("{} --create-namespace", folder.path().display())).ok();
    let conditions = || configuration(&cluster, NAMES[0])["webhooks"][0]["matchConditions"].take();
    let original = conditions();

    helm(&cluster, "upgrade", CHART).ok();
    inject_ca(&cluster);
    start_replica(&cluster);
    await_handover(&cluster);

    // With no replica running, nothing could repair what Helm breaks.
    cluster.stop_daemon(REPLICA);
    let secret_path = cluster.secret_path();
    helm(&cluster, "upgrade", &format!("{CHART} --set webhook.failurePolicy=Ignore")).ok();
    helm(&cluster, "rollback", "2").ok();
    assert_eq!(NAMES.map(|name| is_on(&cluster, name)), [false, true]);
    assert_eq!(cluster.secret_path(), secret_path);

    helm(&cluster, "rollback", "1").ok();
    assert_eq!(conditions(), original);
    assert_eq!(cluster.api.get(&url(NAMES[1])).code, 404);
}
