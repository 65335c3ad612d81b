//! The alerts and the dashboard, judged by promtool and by what the binaries really export.

use std::{collections::BTreeSet, fs, process::Command};

use regex::Regex;
use serde_json::{Value, json};

use super::rendering::{find, objects, template};
use crate::{
    harness::{
        ALL_FEATURES, Cluster, RECONCILER, WEBHOOK, documents,
        mcp::{Behaviour, MockServers, mcp_tool},
        objects::{chat_ui, server_at},
        path, run, tool, until,
    },
    reconciler::{control::running_chat, pods},
};

const CASES: &str = include_str!("alert-cases.yaml");

/// The PrometheusRule's spec, which has the form of a rule file.
fn rules(mut values: Value) -> Value {
    values["prometheusRule"]["enabled"] = json!(true);
    find(&objects(&values), "PrometheusRule", "mcp-gate")["spec"].take()
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn of_each_rule(rules: &Value, field: &str) -> Vec<String> {
    each(&rules["groups"][0]["rules"]).map(|rule| rule[field].as_str().unwrap().into()).collect()
}

fn dashboard_queries() -> Vec<String> {
    let objects = objects(&json!({"grafanaDashboard": {"enabled": true}}));
    let config_map = find(&objects, "ConfigMap", "mcp-gate-dashboard");
    assert_eq!(config_map["metadata"]["labels"]["grafana_dashboard"], "1");
    let text = config_map["data"]["mcp-gate.json"].as_str().unwrap();
    let dashboard: Value = serde_json::from_str(text).unwrap();
    let targets = each(&dashboard["panels"]).flat_map(|panel| each(&panel["targets"]));
    targets.map(|it| it["expr"].as_str().unwrap().replace("$__rate_interval", "5m")).collect()
}

fn promtool(args: [&str; 3], files: &[(&str, &Value)]) {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        fs::write(folder.path().join(name), content.to_string()).unwrap();
    }
    run(Command::new(tool("promtool")).args(args).current_dir(&folder), "").ok();
}

/// A case as promtool's test of `ALERTS`, so that it also fails if any other alert fires.
fn promtool_test(healthy: &Value, case: &Value) -> Value {
    let mut series = healthy.clone();
    json_patch::merge(&mut series, &case["series"]);
    let series = series.as_object().unwrap().iter();
    let series = series.map(|(series, values)| json!({"series": series, "values": values}));
    let checks = case["firing"].as_object().unwrap().iter().map(|(time, alerts)| {
        let samples = each(alerts).map(|labels| json!({"labels": labels, "value": 1}));
        json!({
            "expr": r#"count without (alertstate, severity) (ALERTS{alertstate="firing"})"#,
            "eval_time": time,
            "exp_samples": Vec::from_iter(samples),
        })
    });
    json!({
        "interval": "1m",
        "input_series": Vec::from_iter(series),
        "promql_expr_test": Vec::from_iter(checks),
    })
}

#[test]
fn each_alert_fires_for_its_fault_and_for_no_other() {
    let (cases, shipped) = (documents(CASES).remove(0), rules(json!({})));
    for alert in of_each_rule(&shipped, "alert") {
        assert!(CASES.contains(&format!("alertname=\"{alert}\"")), "add a case for {alert}");
    }
    let tests = each(&cases["cases"]).map(|case| promtool_test(&cases["healthy"], case));
    let tests = json!({"rule_files": ["rules.json"], "tests": Vec::from_iter(tests)});
    let file = fs::read_to_string("manifests/chart/monitoring/alerts.yaml").unwrap();
    for rules in [shipped, documents(&file).remove(0)] {
        promtool(
            ["test", "rules", "tests.json"],
            &[("rules.json", &rules), ("tests.json", &tests)],
        );
    }
}

#[test]
fn a_chat_without_a_pod_is_critical() {
    let rules = rules(json!({}));
    let down = each(&rules["groups"][0]["rules"]).find(|it| it["alert"] == "MCPGateChatDown");
    assert_eq!(down.unwrap()["labels"]["severity"], "critical");
}

#[test]
fn the_certificate_alert_follows_the_lifetime() {
    let queries = of_each_rule(&rules(json!({"certificates": {"lifetime": "2h"}})), "expr");
    assert!(queries.iter().any(|query| query.ends_with("- time() < 1800")), "{queries:?}");
}

#[test]
fn an_alert_is_disabled_by_its_exact_name() {
    let without = |name| json!({"prometheusRule": {"enabled": true, "disabledAlerts": [name]}});
    let mut expected = of_each_rule(&rules(json!({})), "alert");
    expected.retain(|name| name != "MCPGateNoLeader");
    assert_eq!(of_each_rule(&rules(without("MCPGateNoLeader")), "alert"), expected);
    assert!(template(&without("NoLeader")).failed().contains("no alert is called NoLeader"));
}

#[test]
fn prometheus_can_read_the_dashboards_queries() {
    let queries = dashboard_queries().into_iter().enumerate();
    let rules =
        queries.map(|(number, query)| json!({"record": format!("q{number}"), "expr": query}));
    let file = json!({"groups": [{"name": "dashboard", "rules": Vec::from_iter(rules)}]});
    promtool(["check", "rules", "rules.json"], &[("rules.json", &file)]);
}

/// The selectors of a query that no exported series satisfies. A series must also have the labels
/// that the query groups by.
fn unmatched(query: &str, exported: &str) -> Vec<String> {
    let regex = |pattern: &str| Regex::new(pattern).unwrap();
    let (matcher, grouping) = (regex(r#"(\w+)=~?"([^"]*)""#), regex(r"by \(([^)]*)\)"));
    let groups = grouping.captures(query).map_or("", |found| found.get(1).unwrap().as_str());
    let selector = regex(r"((?:mcp_gate|apiserver)_\w+)(\{[^}]*\})?");
    assert!(selector.is_match(query), "{query} names no metric");
    let missing = selector.captures_iter(query).filter(|found| {
        let matchers = matcher.captures_iter(&found[0]);
        let labels = matchers.map(|label| format!(r#"[{{,]{}="(?:{})""#, &label[1], &label[2]));
        let groups = groups.split(", ").filter(|it| !it.is_empty()).map(|it| format!("[{{,]{it}="));
        let wanted: Vec<_> = labels.chain(groups).map(|pattern| regex(&pattern)).collect();
        let mut series =
            exported.lines().filter(|it| it.split(['{', ' ']).next() == Some(&found[1]));
        !series.any(|line| wanted.iter().all(|label| label.is_match(line)))
    });
    missing.map(|found| found[0].to_owned()).collect()
}

#[test]
fn every_metric_and_label_of_the_alerts_and_the_dashboard_is_exported() {
    // Some series appear only with their first event: a finding, a probe, a failed call.
    let (cluster, mocks) = (Cluster::start(&[WEBHOOK, RECONCILER]), MockServers::start());
    let team = cluster.namespace();
    cluster.install_license(ALL_FEATURES);
    cluster.set_platform(
        json!({"security": {"allowLoopback": true}, "probes": {"namespaces": [team.name]}}),
    );
    team.apply(server_at("docs", &mocks.set("docs", Behaviour::Lists(vec![mcp_tool("a", "")]))));
    team.apply(chat_ui("chat", &["docs", "missing"]));
    // Its pod crashes, with no change to blame.
    let chat = running_chat(&cluster, &[], json!({}));
    pods::start(&chat, pods::State::Crashed);
    let mut exported = cluster.probe(WEBHOOK, "/metrics").1;

    cluster.stop_daemon(WEBHOOK);
    assert!(team.try_apply(&chat_ui("other", &["docs"])).message().contains("failed calling"));
    let hooks = format!("{}/mcp-gate-private", path("ValidatingWebhookConfiguration", ""));
    let ignore = json!([{"op": "replace", "path": "/webhooks/0/failurePolicy", "value": "Ignore"}]);
    cluster
        .api
        .send("PATCH", &hooks, "application/json-patch+json", ignore.to_string().into())
        .ok();
    until("a call fails open", || team.try_apply(&chat_ui("other", &["docs"])).is_ok());
    exported += &cluster.kubectl(&["get", "--raw", "/metrics"], "").ok();

    team.wait_for("MCPServer", "docs", |it| it["status"].to_string().contains("ToolsUsable"));
    let queries = [of_each_rule(&rules(json!({})), "expr"), dashboard_queries()].concat();
    until("every series", || {
        let exported = format!("{exported}{}", cluster.probe(RECONCILER, "/metrics").1);
        let missing = BTreeSet::from_iter(queries.iter().flat_map(|it| unmatched(it, &exported)));
        println!("not exported: {missing:?}");
        missing.is_empty()
    });
    for wrong in
        ["mcp_gate_admission_review_total", r#"mcp_gate_admission_errors_total{reason="x"}"#]
    {
        assert_eq!(unmatched(wrong, &exported), [wrong]);
    }
}
