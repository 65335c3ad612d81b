//! certs/cert-manager. cert-manager itself does not run in the tests.

use std::{collections::BTreeMap, process::Command};

use serde_json::Value;

use crate::harness::{documents, run, tool};

fn objects(program: &str, args: &str) -> BTreeMap<String, Value> {
    let manifests = run(Command::new(tool(program)).args(args.split(' ')), "").ok();
    let id = |object: &Value| format!("{} {}", object["kind"], object["metadata"]["name"]);
    documents(&manifests).into_iter().map(|object| (id(&object), object)).collect()
}

#[test]
fn the_overlay_gives_the_same_objects_as_the_charts_value() {
    let overlay = objects("kubectl", "kustomize certs/cert-manager");
    let chart = objects(
        "helm",
        "template mcp-gate manifests/chart --namespace default --kube-version 1.34.0 \
         --set certificates.provider=cert-manager",
    );
    assert!(overlay.values().any(|object| object["kind"] == "Certificate"));
    for id in overlay.keys().chain(chart.keys()) {
        assert_eq!(overlay.get(id), chart.get(id), "fix certs/cert-manager for {id}");
    }
}
