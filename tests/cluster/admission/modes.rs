//! Enforce, warn and audit: what the user, the audit log and the metrics each get to see.

use serde_json::{Value, json};

use super::{URL, bad_server, good_server};
use crate::harness::{Cluster, Namespace, WEBHOOK, eventually, objects::server, path};

/// Our annotations on the API server's audit event for an object.
fn audited(team: &Namespace, name: &str) -> Value {
    let event = eventually("the audit event", || {
        let is_ours = |event: &Value| {
            event["objectRef"]["namespace"] == team.name && event["objectRef"]["name"] == name
        };
        team.cluster.audit_log().into_iter().find(is_ours)
    });
    let annotations = event["annotations"].as_object().unwrap().iter();
    annotations
        .filter_map(|(key, value)| {
            Some((key.strip_prefix("validate.core.navique.com/")?, value.clone()))
        })
        .collect()
}

#[test]
fn every_mode_records_a_fault_and_only_enforce_denies_it() {
    let cluster = Cluster::exclusive();
    for (mode, decision) in [("enforce", "denied"), ("warn", "warned"), ("audit", "audited")] {
        cluster.set_platform(json!({"admission": {"mode": mode}}));
        let counts = || {
            let labels = [r#"rule="url-scheme""#, &format!(r#"mode="{mode}""#)];
            let decision = format!(r#"decision="{decision}""#);
            [
                cluster
                    .try_metric(WEBHOOK, "mcp_gate_admission_findings_total", &labels)
                    .unwrap_or(0.0),
                cluster.metric(WEBHOOK, "mcp_gate_admission_reviews_total", &[&decision]),
            ]
        };
        let (team, before) = (cluster.namespace(), counts());

        let reply = team.try_apply(&bad_server("bad"));
        match mode {
            "enforce" => assert_eq!(reply.denied(), [(URL, "url-scheme")]),
            "warn" => assert_eq!((reply.code, reply.warned()), (201, vec!["url-scheme"])),
            _ => assert_eq!((reply.code, reply.warned()), (201, vec![])),
        }
        let record = audited(&team, "bad");
        assert_eq!(
            [&record["mode"], &record["decision"], &record["rules"]],
            [mode, decision, "url-scheme"]
        );
        assert!(record["findings"].as_str().unwrap().starts_with(URL), "{record}");
        assert_eq!(counts(), before.map(|count| count + 1.0));
    }
}

#[test]
fn a_clean_spec_leaves_no_annotation() {
    let team = Cluster::shared().namespace();
    team.apply(good_server("docs"));
    assert_eq!(audited(&team, "docs"), json!({}));
}

#[test]
fn audit_mode_returns_not_even_warnings() {
    let cluster = Cluster::exclusive();
    let (loud, quiet) = (cluster.namespace(), cluster.namespace());
    cluster.set_platform(json!({"admission": {"namespaces": {&quiet.name: "audit"}}}));
    let mut hasty = good_server("hasty");
    hasty["spec"]["external"]["timeoutMs"] = json!(600);

    assert_eq!(loud.try_apply(&hasty).warned(), ["timeout-short"]);
    assert_eq!(quiet.try_apply(&hasty).warned(), [""; 0]);
    assert_eq!(audited(&quiet, "hasty")["rules"], "timeout-short");
}

#[test]
fn warnings_survive_the_api_servers_limits() {
    let cluster = Cluster::exclusive();
    cluster.set_platform(json!({"admission": {"mode": "warn"}}));
    let team = cluster.namespace();
    let with_headers = |name, headers: Value| {
        let external = json!({"url": "https://a.example.com/mcp", "headers": headers});
        let server = server(name, json!({"mode": "external", "external": external}));
        cluster.api.post(&path("MCPServer", &team.name), &server)
    };

    // It drops a warning that holds a control character.
    assert_eq!(with_headers("odd", json!({"X\n\u{1b}\u{85}": "1"})).warned(), ["header-invalid"]);

    // Past 4096 characters in all, it cuts each one short and drops the rest without a word.
    let many = with_headers("many", (0..200).map(|n| (format!("X {n}"), "1")).collect());
    let (last, shown) = many.warnings.split_last().unwrap();
    assert!(shown.len() > 10 && shown.iter().all(|text| text.ends_with("[header-invalid]")));
    assert!(last.starts_with(&format!("and {} more", 200 - shown.len())), "{last}");
}

#[test]
fn a_password_in_a_url_reaches_no_message_and_no_log() {
    let cluster = Cluster::exclusive();
    let mut leaky = good_server("leaky");
    leaky["spec"]["external"]["url"] = json!("https://bob:hunter2@a.example.com/mcp");
    let team = cluster.namespace();
    let reply = team.try_apply(&leaky);
    assert_eq!(reply.denied(), [(URL, "url-credentials")]);
    assert_eq!(audited(&team, "leaky")["rules"], "url-credentials");
    for text in [format!("{reply:?}"), cluster.log("audit"), cluster.log(WEBHOOK)] {
        assert!(!text.contains("hunter2"));
    }
}
