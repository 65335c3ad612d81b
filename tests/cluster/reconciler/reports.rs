//! The two CRDs here are stand-ins with the real names and no schema.

use super::*;

pub fn install(cluster: &Cluster, group: &str, version: &str, kind: &str) {
    let plural = format!("{}s", kind.to_lowercase());
    let schema = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": version, "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}],
        },
    });
    cluster.api.apply("", &definition).ok();
}

#[test]
fn each_namespace_has_one_report_that_is_rewritten_only_on_change() {
    let cluster = Cluster::start(&[RECONCILER]);
    let team = cluster.namespace();
    team.apply(server("good", json!({})));
    team.apply(server("sidecar", json!({"url": "http://localhost/mcp"})));
    team.apply(chat_ui(&["good", "sidecar"], json!({})));
    install(&cluster, "wgpolicyk8s.io", "v1alpha2", "PolicyReport");
    let report = team.wait_for("PolicyReport", "mcp-gate", |_| true);
    assert_eq!(report["summary"], json!({"pass": 1, "fail": 1, "warn": 1, "error": 0, "skip": 0}));
    let results = items(&report["results"])
        .map(|r| json!([r["result"], r["rule"], r["resources"][0]["name"]]));
    assert_eq!(
        results.collect::<Value>(),
        json!([
            ["fail", "host-forbidden", "sidecar"],
            ["warn", "ref-unwired", "chat"],
            ["pass", null, "good"]
        ])
    );
    assert!(report["results"][0]["message"].as_str().unwrap().starts_with("spec.external.url: "));

    team.patch("MCPServer", "good", json!({"spec": {"description": "new"}}));
    await_rest(&cluster);
    assert_eq!(writes(&cluster).iter().filter(|write| write.contains("policyreports")).count(), 1);
    cluster.set_platform(json!({"security": {"allowLoopback": true}}));
    team.wait_for("PolicyReport", "mcp-gate", |report| report["summary"]["pass"] == 3);

    install(&cluster, "openreports.io", "v1alpha1", "Report");
    team.wait_for("Report", "mcp-gate", |report| report["summary"]["pass"] == 3);
    until("the older format to go", || team.get("PolicyReport", "mcp-gate").is_none());
    team.kubectl(&["delete", "mcp,chatui", "--all"], "").ok();
    until("the empty report to go", || team.get("Report", "mcp-gate").is_none());
}

#[test]
fn a_server_that_is_not_attached_is_in_its_teams_report_and_in_an_audit() {
    let cluster = Cluster::start(&[RECONCILER]);
    install(&cluster, "openreports.io", "v1alpha1", "Report");
    let (chat, team) = (cluster.namespace_named("chat"), cluster.namespace_named("team"));
    let selector = json!({"namespaceSelector": {"matchLabels": {"chat": "yes"}}});
    chat.apply(chat_ui(&[], json!({"allowedServers": [selector]})));
    let mut wiki = server("wiki", json!({"url": "http://wiki.team.svc/mcp"}));
    wiki["spec"]["chatUIRefs"] = json!([{"namespace": "chat", "name": "chat"}]);
    team.apply(wiki);
    // The first sees the ChatUI, and the second only the server's status.
    let audits = || {
        ["-A", "--namespace=team"].map(|scope| {
            let table = cluster.kubectl(&["mcp", "audit", scope], "").ok();
            let row = table.lines().find(|line| line.starts_with("team ")).unwrap();
            Vec::from_iter(row.split_whitespace().skip(5)).join(" ")
        })
    };

    let report = team.wait_for("Report", "mcp-gate", |report| report["summary"]["warn"] == 1);
    assert_eq!(report["results"][0]["rule"], "not-attached");
    assert!(report["results"][0]["message"].as_str().unwrap().starts_with("spec.chatUIRefs[0]: "));
    assert_eq!(audits(), ["- not-attached"; 2]);

    team.patch("Namespace", "team", json!({"metadata": {"labels": {"chat": "yes"}}}));
    team.wait_for("Report", "mcp-gate", |report| report["summary"]["pass"] == 1);
    await_reason(&team, "MCPServer", "wiki", "InUse", "Wired");
    assert_eq!(audits(), ["chat/chat -"; 2]);
}
