//! The binaries behind an API server that fails, lags or hangs.

use std::{collections::BTreeSet, process::Command};

use super::*;
use crate::harness::{
    ALL_FEATURES, WEBHOOK,
    proxy::{Fault, Proxy},
    run,
};

fn behind_proxy() -> (Cluster, Proxy) {
    let cluster = Cluster::start_with(&[("STACK_DAEMONS", ""), ("MCP_GATE_LEASE_DURATION", "6s")]);
    let proxy = Proxy::start(&cluster);
    (cluster, proxy)
}

fn with_secret(name: &str, secret: &str) -> Value {
    server(name, json!({"headersSecretRef": {"name": secret}}))
}

fn variables(team: &Namespace) -> Value {
    team.get("Secret", "chat-mcp-env").unwrap()["data"].take()
}

#[test]
fn failing_reads_cost_no_progress_and_unwire_nothing() {
    let (cluster, proxy) = behind_proxy();
    let team = cluster.namespace();
    let names: Vec<_> = (0..60).map(|index| format!("s{index}")).collect();
    for name in &names {
        team.apply(secret(name, json!({"X-Key": "value"})));
        team.apply(with_secret(name, name));
    }
    team.apply(chat_ui(&Vec::from_iter(names.iter().map(String::as_str)), json!({})));
    // No reconcile could read sixty Secrets in a row.
    let mut count = 0;
    proxy.inject(move |request| {
        count += usize::from(request.contains("/secrets/s"));
        if request.contains("/secrets/s") && count % 5 == 0 {
            Fault::Status(500)
        } else {
            Fault::None
        }
    });
    cluster.start_daemon_behind(&proxy, RECONCILER);
    await_wiring(&team, &["wired"; 60]);
    team.delete("MCPServer", "s59");
    await_wiring(&team, &[vec!["wired"; 59], vec!["ServerNotFound"]].concat());

    let reads = proxy.forwarded().into_iter().filter(|(request, _)| request.contains("/secrets/s"));
    assert!(reads.count() == 60 && proxy.faults() > 10);
    assert!(!proxy.forwarded().iter().any(|(_, body)| body.contains("SecretNotFound")));
}

#[test]
fn a_secret_that_the_watch_has_not_shown_yet_is_not_missing_and_no_variable_goes_before_its_use() {
    let (cluster, proxy) = behind_proxy();
    let team = cluster.namespace();
    cluster.start_daemon_behind(&proxy, RECONCILER);
    team.apply(secret("old", json!({"X-Old": "1"})));
    team.apply(with_secret("docs", "old"));
    team.apply(with_secret("early", "new"));
    team.apply(chat_ui(&["docs"], json!({})));
    await_wiring(&team, &["wired"]);
    await_server(&team, "early", "Pending", "SecretNotFound");

    proxy.delay_watches(Some("/secrets?"));
    let is_file = |request: &str| request.starts_with("PUT") && request.contains("chat-librechat");
    proxy.inject(move |request| if is_file(request) { Fault::Status(500) } else { Fault::None });
    let seen = proxy.forwarded().len();
    team.apply(secret("new", json!({"X-New": "2"})));
    team.apply(with_secret("docs", "new"));
    await_reason(&team, "ChatUI", "chat", "Ready", "ReconcileFailed");
    assert_eq!(variables(&team).as_object().unwrap().len(), 2);

    proxy.inject(|_| Fault::None);
    await_reason(&team, "ChatUI", "chat", "Ready", "Ready");
    assert!(variables(&team).as_object().unwrap().values().eq(["Mg=="]));
    let later = proxy.forwarded().split_off(seen);
    let about_docs = later.iter().filter(|(request, _)| !request.contains("/early/"));
    assert!(!about_docs.into_iter().any(|(_, body)| body.contains("SecretNotFound")));
}

#[test]
fn a_leader_that_was_paused_past_its_lease_writes_nothing() {
    const STANDBY: &str = "mcp-reconciler.2";
    let (cluster, proxy) = behind_proxy();
    let team = cluster.namespace();
    team.apply(server("docs", json!({})));
    team.apply(chat_ui(&["docs"], json!({})));
    cluster.start_daemon_behind(&proxy, RECONCILER);
    await_wiring(&team, &["wired"]);
    cluster.start_daemon(STANDBY, &[]);
    let signal = |name| {
        run(Command::new("kill").arg(name).arg(cluster.pid(RECONCILER).unwrap().to_string()), "")
            .ok()
    };

    // It will hear that the ConfigMap has changed, but not that the server has.
    proxy.delay_watches(Some("/mcpservers?"));
    signal("-STOP");
    team.patch("MCPServer", "docs", json!({"spec": {"description": "new"}}));
    team.wait_for("ConfigMap", "chat-librechat", |now| {
        config_of(now)["mcpServers"]["docs"]["description"] == "new"
    });
    let (seen, written) = (proxy.forwarded().len(), version(&team, "ConfigMap", "chat-librechat"));
    signal("-CONT");
    until("it to stand by", || cluster.metric(RECONCILER, "mcp_gate_leader", &[]) == 0.0);
    let later = proxy.forwarded().split_off(seen);
    assert!(later.iter().all(|(request, _)| request.starts_with("GET")), "{later:?}");
    assert_eq!(version(&team, "ConfigMap", "chat-librechat"), written);
}

#[test]
fn a_call_that_hangs_at_the_start_is_given_up_and_made_again() {
    let (cluster, proxy) = behind_proxy();
    let mut hung = BTreeSet::new();
    proxy.inject(move |request| {
        let is_chosen =
            request.contains("/mcp-gate-state") || request.contains("/apis/openreports.io");
        let is_first = is_chosen && request.starts_with("GET") && hung.insert(request.to_owned());
        if is_first { Fault::Hang } else { Fault::None }
    });
    cluster.start_daemon_behind(&proxy, RECONCILER);
    until("the second discovery", || {
        proxy.forwarded().iter().any(|(it, _)| it.contains("/apis/openreports.io"))
    });
    assert_eq!(proxy.faults(), 2);
    assert_eq!(cluster.metric(RECONCILER, "mcp_gate_working", &[]), 1.0);
}

#[test]
fn the_webhook_sees_what_was_deleted_during_an_outage() {
    let cluster = Cluster::start(&[WEBHOOK]);
    cluster.install_license(ALL_FEATURES);
    let (proxy, team) = (Proxy::start(&cluster), cluster.namespace());
    cluster.stop_daemon(WEBHOOK);
    cluster.start_daemon_behind(&proxy, WEBHOOK);
    proxy.inject(|_| Fault::Status(500));
    proxy.drop_watches();
    cluster.namespace_named("navique-system").delete("Secret", "navique-license");
    until("several retries", || proxy.faults() > 8);
    let crm = server("crm", json!({"oauth": {"interactive": {}}}));
    let create = || {
        cluster
            .api
            .post(&format!("{}?dryRun=All", crate::harness::path("MCPServer", &team.name)), &crm)
    };
    create().ok();
    proxy.inject(|_| Fault::None);
    let reply = eventually("the denial", || Some(create()).filter(|reply| !reply.is_ok()));
    assert_eq!(reply.denied(), [("spec.external.oauth", "license-oauth")]);
}
