//! Install, upgrade and uninstall, and what they must leave alone.

use std::{fs, process::Command};

use serde_json::{Value, json};

use super::{CHART, helm, remove_hooks};
use crate::harness::{Cluster, path, run};

const USERS_DATA: &str = "
apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: docs, namespace: default}
spec: {mode: external, external: {url: 'https://docs.example.com/mcp'}}
---
apiVersion: core.navique.com/v1alpha1
kind: ChatUI
metadata: {name: chat, namespace: default}
spec: {mcpRefs: [{name: docs}]}
---
apiVersion: core.navique.com/v1alpha1
kind: PlatformConfig
metadata: {name: default}
spec: {}
---
apiVersion: v1
kind: Secret
metadata: {name: navique-license, namespace: navique-system}
stringData: {license: token}
";

fn crd(cluster: &Cluster, plural: &str) -> Value {
    let crds = path("CustomResourceDefinition", "");
    cluster.api.get(&format!("{crds}/{plural}.core.navique.com")).ok()
}

/// Stores the users' data, and returns a check that it is as it was and is not about to go.
fn store_users_data(cluster: &Cluster) -> impl Fn() {
    cluster
        .kubectl(&["wait", "--for=condition=Established", "--timeout=2m", "crds", "--all"], "")
        .ok();
    cluster.kubectl(&["create", "-f", "-"], USERS_DATA).ok();
    let read = || cluster.kubectl(&["get", "-o", "yaml", "-f", "-"], USERS_DATA).ok();
    let stored = read();
    move || {
        assert_eq!(read(), stored);
        let holders = cluster.kubectl(&["get", "-o", "yaml", "crds,namespaces"], "").ok();
        assert!(!holders.contains("deletionTimestamp"));
    }
}

fn assert_operator_is_gone(cluster: &Cluster) {
    let kinds = "deployments,services,poddisruptionbudgets,serviceaccounts,roles,rolebindings,\
                 clusterroles,clusterrolebindings,validatingadmissionpolicies,\
                 mutatingwebhookconfigurations,validatingwebhookconfigurations";
    let get = ["get", kinds, "-A", "-o", "name", "-l", "app.kubernetes.io/name=mcp-gate"];
    let names = cluster.kubectl(&get, "").ok();
    // On Kubernetes 1.30, kubectl prints an empty list of admission policies as a nameless object.
    assert!(names.lines().all(|name| name.ends_with("/<unknown>")), "{names}");
}

#[test]
fn helm_upgrades_the_crds_and_never_deletes_them_or_the_license() {
    let cluster = Cluster::bare();
    let earlier = tempfile::tempdir().unwrap();
    run(Command::new("cp").arg("-R").arg(CHART).arg(earlier.path()), "").ok();
    let earlier = earlier.path().join("chart");
    let definition = earlier.join("definitions/mcpservers.yaml");
    fs::write(&definition, fs::read_to_string(&definition).unwrap().replace("nmcp", "old"))
        .unwrap();
    let short_names = || crd(&cluster, "mcpservers")["spec"]["names"]["shortNames"].take();

    helm(&cluster, "install", &format!("{} --create-namespace", earlier.display())).ok();
    assert_eq!(short_names(), json!(["mcp", "old"]));
    remove_hooks(&cluster);
    let assert_data_is_whole = store_users_data(&cluster);

    helm(&cluster, "upgrade", &format!("{CHART} --set crds.chatUI=false")).ok();
    assert_eq!(short_names(), json!(["mcp", "nmcp"]));
    assert_data_is_whole();

    helm(&cluster, "uninstall", "").ok();
    assert_operator_is_gone(&cluster);
    assert_data_is_whole();

    helm(&cluster, "install", CHART).ok();
    assert_data_is_whole();
}

#[test]
fn a_crd_that_another_operator_owns_can_be_left_out() {
    let cluster = Cluster::bare();
    cluster.kubectl(&["create", "-f", "manifests/crds/platformconfigs.yaml"], "").ok();
    let theirs = || crd(&cluster, "platformconfigs")["metadata"].take();

    let install = format!("{CHART} --create-namespace");
    assert!(helm(&cluster, "install", &install).failed().contains("platformconfigs"));
    helm(&cluster, "install", &format!("{install} --set crds.platformConfig=false")).ok();

    assert_eq!(theirs()["labels"], Value::Null);
    assert_eq!(
        crd(&cluster, "chatuis")["metadata"]["labels"]["app.kubernetes.io/name"],
        "mcp-gate"
    );
}

#[test]
fn the_base_is_removed_by_its_component_label_without_users_data() {
    let cluster = Cluster::bare();
    // Its own namespace is restricted, so a pod template that is not would be warned of.
    let apply = ["apply", "--server-side", "--warnings-as-errors", "-k", "manifests/base"];
    cluster.kubectl(&apply, "").ok();
    remove_hooks(&cluster);
    let assert_data_is_whole = store_users_data(&cluster);
    cluster.kubectl(&apply, "").ok();

    cluster
        .kubectl(&["delete", "-k", "manifests/base", "-l", "app.kubernetes.io/component"], "")
        .ok();
    assert_operator_is_gone(&cluster);
    assert_data_is_whole();
}
