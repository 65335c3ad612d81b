//! What the API server lets each ServiceAccount do.

use serde_json::{Value, json};

use super::{CHART, helm, remove_hooks};
use crate::harness::{Api, Cluster, RECONCILER, Reply, WEBHOOK, path, run, until};

fn acting_as(cluster: &Cluster, account: &str) -> Api {
    cluster.api.as_user(&format!("system:serviceaccount:navique-system:{account}"), &[])
}

#[test]
fn the_webhook_reads_no_secret_but_the_license_and_its_ca() {
    let cluster = Cluster::shared();
    let (webhook, team) = (acting_as(cluster, WEBHOOK), cluster.namespace());
    let own = path("Secret", "navique-system");
    webhook.get(&format!("{own}/navique-license")).ok();
    for forbidden in [
        team.path("Secret", "navique-license"),
        path("Secret", &team.name),
        path("Secret", ""),
        format!("{own}/other"),
        own,
    ] {
        assert_eq!(webhook.get(&forbidden).code, 403, "{forbidden}");
    }
}

#[test]
fn the_webhook_writes_nothing_but_its_ca_and_its_own_registration() {
    let cluster = Cluster::bare();
    helm(&cluster, "install", &format!("{CHART} --create-namespace")).ok();
    let webhook = acting_as(&cluster, WEBHOOK);
    let is_stopped = |reply: Reply| reply.message().contains("mcp-webhook-limits");

    let create = |name: &str, type_: &str| {
        let data = json!({"tls.crt": "", "tls.key": ""});
        let secret = json!({"metadata": {"name": name}, "type": type_, "data": data});
        webhook.post(&format!("{}?dryRun=All", path("Secret", "navique-system")), &secret)
    };
    until("the policy is in force", || is_stopped(create("navique-license", "kubernetes.io/tls")));
    assert!(is_stopped(create("mcp-webhook-ca", "Opaque")));
    create("mcp-webhook-ca", "kubernetes.io/tls").ok();

    for (kind, name) in [
        ("MutatingWebhookConfiguration", "mcp-gate"),
        ("ValidatingWebhookConfiguration", "mcp-gate"),
        ("ValidatingWebhookConfiguration", "mcp-gate-private"),
    ] {
        let patch = |op: &str, field: &str, value: Value| {
            let patch = json!([{"op": op, "path": format!("/webhooks/0/{field}"), "value": value}]);
            let url = format!("{}/{name}?dryRun=All", path(kind, ""));
            webhook.send("PATCH", &url, "application/json-patch+json", patch.to_string().into())
        };
        let rules = |group| json!([{"apiGroups": [group], "apiVersions": ["*"], "resources": ["*"], "operations": ["*"]}]);
        patch("add", "clientConfig/caBundle", json!("Cg==")).ok();
        assert!(is_stopped(patch("add", "rules", rules(""))));
        assert!(is_stopped(patch("replace", "clientConfig/service/name", json!("other"))));
        assert!(is_stopped(patch("replace", "clientConfig", json!({"url": "https://a.invalid"}))));
        assert!(is_stopped(patch("replace", "failurePolicy", json!("Ignore"))));

        let is_private = name == "mcp-gate-private";
        let is_public = kind.starts_with("Validating") && !is_private;
        for (reply, is_allowed) in [
            (patch("add", "rules", rules("core.navique.com")), is_private),
            (patch("add", "clientConfig/service/path", json!("/validate/1")), is_private),
            (patch("remove", "matchConditions", Value::Null), is_public),
        ] {
            assert!(if is_allowed { reply.is_ok() } else { is_stopped(reply) }, "{kind} {name}");
        }
    }
}

#[test]
fn a_confined_reconciler_works_with_roles_alone() {
    let cluster = Cluster::bare();
    let [a, b, other] = ["team-a", "team-b", "other"].map(|name| cluster.namespace_named(name));
    let confined = "--set reconciler.watchNamespaces={team-a,team-b}";
    helm(&cluster, "install", &format!("{CHART} --create-namespace {confined}")).ok();
    remove_hooks(&cluster);
    let mut keygen = cluster.command("kubectl-mcp");
    keygen.args(["license", "keygen", "--key", "license.key", "--public-key", "license.pub"]);
    run(keygen.current_dir(cluster.file("")), "").ok();
    // It has no Role in `gone`, which must not stall the others.
    cluster.start_daemon(RECONCILER, &["--watch-namespaces=gone,team-a,team-b"]);

    for team in [&other, &a, &b] {
        team.apply(
            "apiVersion: core.navique.com/v1alpha1
kind: MCPServer
metadata: {name: docs}
spec: {mode: external, external: {url: 'https://docs.example.com/mcp'}}
---
apiVersion: core.navique.com/v1alpha1
kind: ChatUI
metadata: {name: chat}
spec: {mcpRefs: [{name: docs}]}",
        );
    }
    for team in [&a, &b] {
        team.wait_for("MCPServer", "docs", |server| server["status"]["phase"] == "Ready");
        team.wait_for("ConfigMap", "chat-librechat", |it| {
            it.to_string().contains("docs.example.com")
        });
    }

    let reconciler = acting_as(&cluster, RECONCILER);
    for kind in ["Secret", "ConfigMap", "Deployment", "MCPServer", "ChatUI"] {
        reconciler.get(&path(kind, &a.name)).ok();
        assert_eq!(reconciler.get(&path(kind, &other.name)).code, 403, "{kind}");
    }
    let log = cluster.log(RECONCILER);
    let mut elsewhere = log.lines().filter(|line| !line.contains("gone"));
    assert!(!elsewhere.any(|line| line.to_lowercase().contains("forbidden")), "{log}");
}
