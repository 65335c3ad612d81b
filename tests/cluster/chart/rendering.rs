//! What `helm template` prints.

use std::process::Command;

use serde_json::{Value, json};

use super::{CHART, HELM};
use crate::harness::{Cluster, Output, documents, run};

const PUBLIC_KEY: &str = "-----BEGIN PUBLIC KEY-----\nMCow\n-----END PUBLIC KEY-----\n";

pub fn template(values: &Value) -> Output {
    template_with(values, &[])
}

pub fn template_with(values: &Value, flags: &[&str]) -> Output {
    let mut helm = Command::new(&*HELM);
    helm.args(["template", "mcp-gate", CHART, "--kube-version=1.30.0", "--values=-"]);
    run(helm.args(flags), &values.to_string())
}

pub fn objects(values: &Value) -> Vec<Value> {
    documents(&template(values).ok())
}

pub fn find(objects: &[Value], kind: &str, name: &str) -> Value {
    let found = objects.iter().find(|it| it["kind"] == kind && it["metadata"]["name"] == name);
    found.unwrap_or_else(|| panic!("no {kind} {name}")).clone()
}

pub fn every_option() -> Value {
    json!({
        "image": {"repository": "registry.example.com:5000/gate", "tag": "1.10", "pullSecrets": ["no"]},
        "license": {"publicKey": PUBLIC_KEY},
        "certificates": {"provider": "cert-manager"},
        "reconciler": {"watchNamespaces": ["default", "kube-public"], "extraArgs": ["--x=a: b #'\""]},
        "catalog": {"searxngImage": "registry.example.com/searxng:1"},
        "webhook": {"port": 10250},
        "podLabels": {"team": "010", "app.kubernetes.io/name": "other"},
        "podAnnotations": {"example.com/inject": "false"},
        "affinity": {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {
            "nodeSelectorTerms": [{"matchExpressions": [{"key": "system", "operator": "Exists"}]}],
        }}},
        "podSecurityContext": {"runAsUser": 1000, "runAsGroup": 0},
        "securityContext": {"readOnlyRootFilesystem": false},
        "prometheusRule": {"enabled": true, "labels": {"release": "010"}},
        "grafanaDashboard": {"enabled": true, "annotations": {"grafana_folder": "Platform"}},
        "nodeSelector": {"system": "true"},
        "tolerations": [{"operator": "Exists"}],
        "priorityClassName": "system-cluster-critical",
        "serviceMonitor": {"enabled": true, "labels": {"release": "010"}},
        "networkPolicy": {"enabled": true, "webhookFrom": [{"ipBlock": {"cidr": "192.0.2.0/24"}}]},
    })
}

#[test]
fn renders_the_same_bytes_twice_and_no_certificate() {
    for values in [json!({}), every_option()] {
        let text = template(&values).ok();
        assert_eq!(text, template(&values).ok());
        for trace in ["CERTIFICATE", "PRIVATE KEY", "caBundle:", "kind: Secret"] {
            assert!(!text.contains(trace), "{trace}");
        }
    }
}

#[test]
fn no_role_has_a_wildcard() {
    for values in [json!({}), every_option()] {
        let objects = objects(&values);
        let roles: Vec<_> = objects.iter().filter_map(|object| object.get("rules")).collect();
        assert!(!roles.is_empty());
        roles.iter().for_each(|rules| assert!(!rules.to_string().contains('*'), "{rules}"));
    }
}

#[test]
fn the_api_server_accepts_every_option() {
    let cluster = Cluster::shared();
    let is_built_in = |object: &&Value| {
        !["Issuer", "Certificate", "ServiceMonitor", "PrometheusRule"]
            .iter()
            .any(|kind| object["kind"] == *kind)
    };
    let objects = objects(&every_option());
    let items: Vec<_> = objects.iter().filter(is_built_in).collect();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": items});
    let create = ["create", "--dry-run=server", "--warnings-as-errors", "-f", "-"];
    let Output { stdout, stderr, .. } = cluster.kubectl(&create, &list.to_string());
    assert_eq!(stdout.lines().count() + stderr.lines().count(), items.len(), "{stdout}{stderr}");
    // An object is validated before its name is found to be taken.
    assert!(stderr.lines().all(|line| line.ends_with("already exists")), "{stderr}");
}

#[test]
fn values_reach_the_pod_as_the_text_that_was_given() {
    let deployment = find(&objects(&every_option()), "Deployment", "mcp-reconciler");
    let pod = &deployment["spec"]["template"]["spec"];
    assert_eq!(pod["imagePullSecrets"], json!([{"name": "no"}]));
    assert_eq!(pod["containers"][0]["image"], "registry.example.com:5000/gate:1.10");
    let args = [
        "--log-level=info",
        "--license-public-key=/etc/mcp-gate/license/license.pub",
        "--websearch-image=registry.example.com:5000/gate-websearch:1.10",
        "--searxng-image=registry.example.com/searxng:1",
        "--watch-namespaces=default,kube-public",
        "--x=a: b #'\"",
    ];
    assert_eq!(pod["containers"][0]["args"], json!(args));
}

#[test]
fn with_cert_manager_the_webhook_mounts_its_certificate_and_may_write_no_secret() {
    let objects = objects(&json!({"certificates": {"provider": "cert-manager"}}));
    let certificate = &find(&objects, "Certificate", "mcp-webhook")["spec"];
    assert_eq!(certificate["dnsNames"], json!(["mcp-webhook.navique-system.svc"]));
    let pod = &find(&objects, "Deployment", "mcp-webhook")["spec"]["template"]["spec"];
    assert_eq!(pod["volumes"][0]["secret"]["secretName"], certificate["secretName"]);
    let configurations: Vec<_> = objects.iter().filter(|it| it["webhooks"].is_array()).collect();
    assert_eq!(configurations.len(), 3);
    for configuration in configurations {
        let annotations = &configuration["metadata"]["annotations"];
        assert_eq!(annotations["cert-manager.io/inject-ca-from"], "navique-system/mcp-webhook");
    }
    let rules = |kind| find(&objects, kind, "mcp-webhook")["rules"].to_string();
    assert!(!rules("ClusterRole").contains("mutatingwebhookconfigurations"));
    assert!(!rules("Role").contains("create") && !rules("Role").contains("update"));
}

#[test]
fn a_bad_value_is_refused_by_name() {
    for (values, name) in [
        (json!({"webhook": {"replica": 3}}), "replica"),
        (json!({"webhook": {"replicas": 0}}), "/webhook/replicas"),
        (json!({"webhook": {"failurePolicy": "fail"}}), "/webhook/failurePolicy"),
        (json!({"webhook": {"port": 443}}), "/webhook/port"),
        (json!({"webhook": {"port": 8081}}), "webhook.port and webhook.metricsPort"),
        (json!({"webhook": {"port": 10250, "hostNetwork": true}}), "webhook.hostNetwork"),
        (json!({"webhook": {"port": null}}), "port"),
        (json!({"openShift": "yes"}), "/openShift"),
        (json!({"image": {"repository": "mcp-gate:1"}}), "/image/repository"),
        (json!({"certificates": {"lifetime": "30d"}}), "/certificates/lifetime"),
        (json!({"certificates": {"lifetime": "1s"}}), "/certificates/lifetime"),
        (json!({"reconciler": {"watchNamespaces": ["a,b"]}}), "/reconciler/watchNamespaces/0"),
        (json!({"license": {"publicKey": "license.pub"}}), "license"),
    ] {
        let error = template(&values).failed();
        assert!(error.contains(name), "{error}");
    }
}

#[test]
fn a_private_key_is_refused_without_being_shown() {
    let private = rcgen::KeyPair::generate_for(&rcgen::PKCS_ED25519).unwrap().serialize_pem();
    let hidden = private.lines().nth(1).unwrap();
    for key in [private.clone(), format!("{PUBLIC_KEY}{private}")] {
        let error = template(&json!({"license": {"publicKey": key}})).failed();
        assert!(error.contains("license.publicKey") && !error.contains(hidden), "{error}");
    }
}
